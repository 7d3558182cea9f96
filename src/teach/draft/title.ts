import path from 'node:path';
import { textsOfWithin, type Description } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import { entriesOf, fieldsOf, subjectOf, type DraftStep, type EnteredField } from './step.js';

export function targetTitle({ role, name_contains, name = name_contains, column, within }: Description): string {
  const places = [column ?? [], textsOfWithin(within)].flat().map((place) => `in ${quote(cut(place, 60))}`);
  return [name ? quote(cut(name, 60)) : role, ...places].filter(Boolean).join(' ');
}

/** The element's name as the page has it, with no English added. */
export function labelOf({ name, name_contains, column, role }: Description): string {
  return cut(name ?? name_contains ?? column ?? role ?? '', 80);
}

export const fieldLabel = ({ line, target }: EnteredField): string => line?.name ?? labelOf(target);

/** The name of its element, the address that it opens, or the text that it waits for. */
export function stepLabel(step: DraftStep): string {
  if (step.action === 'navigate') return typeof step.to === 'string' ? step.to : step.to.history;
  if (step.action === 'expect') {
    const [{ text_is, text, name, url_contains } = {}] = step.predicates;
    return [text_is, text, name, url_contains].find((one) => typeof one === 'string') ?? '';
  }
  if (step.action === 'press') return step.key;
  if (step.action === 'menu') return step.path.join(' > ');
  return labelOf((subjectOf(step) ?? entriesOf(step).at(-1))?.target ?? {});
}

function fieldTitle({ target, values, secret }: EnteredField): string {
  const quoted = values.map((value) => quote(cut(value, 60))).join(', ') || '""';
  return `${targetTitle(target)} with ${secret ? `the secret ${secret}` : quoted}`;
}

/** A step on one line, for a person. */
export function titleOf(step: DraftStep): string {
  const on = subjectOf(step)?.target;
  switch (step.action) {
    case 'fill':
    case 'lines':
    case 'type':
      return `${step.action} ${fieldsOf(step).map(fieldTitle).join(', ')}`;
    case 'navigate':
      return typeof step.to === 'string' ? `open ${cut(step.to, 120)}` : `go ${step.to.history}`;
    case 'press':
      return `press ${step.key}${on ? ` in ${targetTitle(on)}` : ''}`;
    case 'menu':
      return `menu ${step.path.join(' > ')}`;
    case 'read':
      return `read ${quote(step.as)}`;
    case 'raw':
      return step.title;
    case 'ask':
      return `ask ${quote(cut(step.message, 60))}`;
    case 'upload':
      return `upload ${step.files.map((file) => quote(path.basename(file))).join(', ')} to ${targetTitle(step.on.target)}`;
    default:
      return `${step.action.replace('_', ' ')} ${on ? targetTitle(on) : ''}`.trim();
  }
}
