// How a flow can read a value that the person has pointed at or copied, when the page has another.
import { sightings } from '../../../contract/labels.js';
import { sameName, withoutMarks } from '../../../contract/names.js';
import { partsOfText } from '../../../contract/part.js';
import { foldSpace } from '../../../contract/text.js';
import { literalPattern } from '../../../contract/whole-text.js';
import { cellAround, columnHeaderOf, isHeaderRow, ROWS } from '../dom/columns.js';
import { HEADINGS, isTextInput, roleOf } from '../dom/roles.js';
import { linesOf, visibleText } from '../dom/text.js';
import { lineage } from '../dom/tree.js';
import { fieldValue } from '../observe/labelled.js';
import { fieldAt, isSecret } from './fields.js';
import { listAround } from './lists.js';
import { cellsByHeader, matchesOf, subjectOf } from './naming.js';
import type { KeptValue } from './reports.js';
import { send } from './send.js';
import { labelledValues } from './view.js';

const CONTEXT_CHARS = 40;
/** A number or a code, without the marks of the sentence around it. */
const CODE = /[A-Za-z\d]+(?:[-_./,][A-Za-z\d]+)*/g;

type Reading = Omit<KeptValue, 'value'>;

function inField(field: Element): Reading | undefined {
  const on = subjectOf(field, 'read');
  return on.unsure ? undefined : { label: on.target.name ?? '', on };
}

function inCell(element: Element, value: string): Reading | undefined {
  const row = cellAround(element)?.closest(ROWS);
  const column = columnHeaderOf(element);
  const cells = row && !isHeaderRow(row) ? cellsByHeader(row) : {};
  if (!row || cells[column] !== value) return undefined;
  const others = listAround(row)?.records.filter((record) => record !== row) ?? [];
  const tellsApart = ([header, text]: [string, string]): boolean =>
    header !== column && others.every((other) => cellsByHeader(other)[header] !== text);
  const withins = Object.entries(cells)
    .filter(tellsApart)
    .map(([, text]) => text);
  if (others.length > 0 && withins.length === 0) return undefined;
  const target = { name: column, within: others.length > 0 ? withins[0] : undefined };
  return { label: column, on: { target, cells, column, withins } };
}

function byLabel(text: string, value: string): Reading | undefined {
  const all = labelledValues(text);
  const isOnly = (label: string): boolean =>
    all.every((one) => !sameName(one.label, label) || foldSpace(one.value) === value);
  const marked = all.find((one) => foldSpace(one.value) === value && isOnly(one.label))?.label;
  return marked ? { label: marked, on: { target: { name: marked } } } : undefined;
}

/** The line above is a weak sign of a label, as it may be any text. */
function byLineAbove(text: string, value: string): Reading | undefined {
  const cells = linesOf(text);
  const label = withoutMarks(cells[cells.indexOf(value) - 1] ?? '');
  const seen = label && label.length <= CONTEXT_CHARS && !/\d/.test(label) ? sightings(text, label) : [];
  return seen.length === 1 && seen[0]?.value === value ? { label, on: { target: { name: label } } } : undefined;
}

/** A pattern made of the words before and after the value, as far as they have no digits. */
function byPattern(text: string, line: string, value: string): Reading | undefined {
  const at = line.indexOf(value);
  if (at < 0) return undefined;
  const start = line.slice(0, at);
  const rest = line.slice(at + value.length);
  const cells = linesOf(text);
  const lead = start || `${cells[cells.indexOf(line) - 1] ?? ''} `;
  const before = (/\D*$/.exec(lead)?.[0] ?? '').slice(-CONTEXT_CHARS).trimStart();
  const words = /^\D*/.exec(rest)?.[0] ?? '';
  const endings = [/^\s*[^\s\p{L}\d]/u.exec(rest)?.[0], words.trimEnd(), /^\s/.test(rest) ? ' *' : undefined];
  const pattern = (rest ? endings.filter((ending) => ending) : [''])
    .map((ending = '') => `${literalPattern(before)}*${ending === ' *' ? ending : literalPattern(ending)}`)
    .find((one) => /[\p{L}#№]/u.test(one) && partsOfText(text, one).join('\n') === value);
  return pattern ? { label: before.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, ''), pattern } : undefined;
}

function asHeading(element: Element, value: string): Reading | undefined {
  const heading = element.closest(HEADINGS);
  if (!heading || foldSpace(visibleText(heading)) !== value) return undefined;
  const role = heading.matches('[role]') ? roleOf(heading) : heading.localName;
  const all = matchesOf({ role }, 'read');
  const nth = all.length > 1 ? all.indexOf(heading) + 1 : undefined;
  return nth === 0 ? undefined : { label: '', on: { target: { role, nth } } };
}

/** The line of the page's text that the element is in. */
function lineOf(element: Element, value: string): string {
  const block = lineage(element).find((at) => !getComputedStyle(at).display.startsWith('inline')) ?? element;
  return linesOf(visibleText(block)).find((line) => line.includes(value)) ?? '';
}

export const valueAt = (element: Element): string => foldSpace(fieldValue(element)?.value ?? visibleText(element));

/** `selected` is the part of it that is meant. Undefined if nothing on the page says which value it is. */
export function keptValue(element: Element, selected?: string): KeptValue | undefined {
  if (isSecret(element)) return undefined;
  const value = selected ?? valueAt(element);
  if (fieldAt(element) === element) {
    const reading = value === valueAt(element) ? inField(element) : undefined;
    return reading && { ...reading, value };
  }
  const text = visibleText(document.documentElement);
  const line = lineOf(element, value);
  const whole =
    inCell(element, value) ?? byLabel(text, value) ?? (line === value ? undefined : byPattern(text, line, value));
  if (whole) return { ...whole, value };
  // Pointing at "Reference: R-7" or "Order 1042 was placed" means the part that varies.
  const afterLabel = /^[^:：\d]+[:：]\s*(.+)/.exec(value)?.[1];
  const codes = (value.match(CODE) ?? []).filter((word) => /\d/.test(word));
  for (const part of selected ? [] : [afterLabel, codes.length === 1 ? codes[0] : undefined]) {
    const reading = part && (byLabel(text, part) ?? byPattern(text, line, part));
    if (reading) return { ...reading, value: part };
  }
  const weak = asHeading(element, value) ?? byLineAbove(text, value);
  return weak && { ...weak, value };
}

export function onCopy(target: Element): void {
  const selection = getSelection();
  const around = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  const holder =
    around?.startContainer instanceof Element ? around.startContainer : around?.startContainer.parentElement;
  const isInput = isTextInput(target);
  const value = foldSpace(
    isInput
      ? target.value.slice(target.selectionStart ?? 0, target.selectionEnd ?? undefined)
      : (selection?.toString() ?? ''),
  );
  if (!value || isSecret(target)) return;
  const element = isInput ? target : lineage(holder ?? target).find((at) => valueAt(at).includes(value));
  send({ report: 'copied', value: (element && keptValue(element, value)) ?? { label: '', value } });
}
