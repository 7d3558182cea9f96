// What an app's windows show: predicates, values and messages. All of it is pure.
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { sightings } from '../../contract/labels.js';
import {
  containsName,
  described,
  descriptionIn,
  namesElement,
  sameName,
  type Description,
} from '../../contract/names.js';
import { partsOfText } from '../../contract/part.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { findWhole, linesOf } from '../../contract/whole-text.js';
import { sameValue } from '../../language/compare.js';
import { anyOf } from '../../language/words.js';
import type { Predicate } from '../../library/predicates.js';
import { cellsOf, has, inside, linesIn, textOf, type Control } from '../../native/controls/controls.js';
import { inPlace, isTable, locate, matchesOf } from '../../native/controls/locate.js';
import { tableText } from '../steps/clipboard.js';
import { quoteLines } from '../steps/page-words.js';
import type { View } from './app.js';

export interface Judgement {
  /** Undefined if the part of the app that could not be read would decide it. */
  holds: boolean | undefined;
  /** The texts that bear it out. A predicate about a state, or about something that is absent, has none. */
  witnesses: string[];
}

const TIMES = new RegExp(String.raw`\d+(?:[:∶]\d\d)+|\d+\s*${anyOf('shortSpan')}`, 'giu');
const MESSAGES = new Set(['text', 'status', 'alert', 'heading', 'textbox', 'tooltip']);
const VALUES_LISTED = 8;

/** A clock or an age changes with no action behind it. */
export const withoutTimes = (text: string): string => text.replace(TIMES, '');

export const linesOfView = (view: View): string[] => view.flatMap(({ controls }) => linesIn(controls));

function linesWith({ text, text_is }: Predicate, lines: string[]): string[] {
  const wanted = foldSpace(text ?? '');
  // A message may be wrapped over several lines.
  const found = lines.filter((line) => foldSpace(line).includes(wanted));
  const containing = found.length === 0 && foldSpace(lines.join(' ')).includes(wanted) ? [wanted] : found;
  return text_is === undefined
    ? containing
    : containing.filter((line) => findWhole(linesOf(line), text_is) !== undefined);
}

/** For one window: undefined if it has nothing that the predicate is about. */
function judgeIn(controls: Control[], predicate: Predicate): Judgement | undefined {
  const { text, text_is, value, state } = predicate;
  const wanted = descriptionIn(predicate);
  const hasText = (text ?? text_is) !== undefined;
  if (!namesElement(wanted)) {
    const witnesses = linesWith(predicate, linesIn(inPlace(controls, wanted)));
    return witnesses.length > 0 ? { holds: true, witnesses } : undefined;
  }
  const isAboutState = state !== undefined && state !== 'visible';
  const read = value !== undefined || hasText ? matchesOf(controls, wanted, 'read') : [];
  const matches = (value !== undefined || read.length > 0 ? read : matchesOf(controls, wanted, 'any')).filter(
    ({ role }) => !isAboutState || role !== 'text',
  );
  if (matches.length === 0) return undefined;
  const textsOf = (control: Control): string[] => linesWith(predicate, textOf(controls, control).split('\n'));
  if (value === undefined && !isAboutState) {
    const witnesses = matches.flatMap((control) =>
      hasText ? textsOf(control) : [control.name || textOf(controls, control)],
    );
    return witnesses.length > 0 ? { holds: true, witnesses } : undefined;
  }
  const passing = matches.filter((control) => {
    const shown = textOf(controls, control);
    const hasValue = value === undefined || shown === value || (shown !== '' && sameValue(value, shown) === 'yes');
    return hasValue && (!isAboutState || has(control, state)) && (!hasText || textsOf(control).length > 0);
  });
  const isMixed = passing.length > 0 && passing.length < matches.length;
  return { holds: isMixed ? undefined : passing.length > 0, witnesses: [] };
}

function judgeOne(view: View, { absent = false, any, title_contains: title, ...rest }: Predicate): Judgement {
  const isHidden = rest.state === 'hidden';
  const tests: Predicate = isHidden ? { ...rest, state: undefined } : rest;
  const parts: Judgement[] = [];
  if (title !== undefined) {
    const witnesses = view.map((window) => window.title).filter((shown) => containsName(shown, title));
    parts.push({ holds: witnesses.length > 0, witnesses });
  }
  if (any) {
    const each = any.map((one) => judgeOne(view, one));
    const isOpen = each.some(({ holds }) => holds === undefined);
    parts.push({
      holds: each.some(({ holds }) => holds) || (isOpen ? undefined : false),
      witnesses: each.flatMap(({ witnesses }) => witnesses),
    });
  }
  if (Object.values(tests).some((test) => test !== undefined)) {
    const found = view.flatMap(({ controls }) => judgeIn(controls, tests) ?? []);
    const unseen = view.every(({ complete }) => complete) ? false : undefined;
    const part = { holds: found[0] ? found[0].holds : unseen, witnesses: found.flatMap(({ witnesses }) => witnesses) };
    parts.push(isHidden ? negated(part) : part);
  }
  return absent ? negated(allOf(parts)) : allOf(parts);
}

const negated = ({ holds }: Judgement): Judgement => ({
  holds: holds === undefined ? undefined : !holds,
  witnesses: [],
});

function allOf(parts: Judgement[]): Judgement {
  if (parts.some(({ holds }) => holds === false)) return { holds: false, witnesses: [] };
  return {
    holds: parts.every(({ holds }) => holds) || undefined,
    witnesses: parts.flatMap(({ witnesses }) => witnesses),
  };
}

export function judge(view: View, predicates: Predicate[]): Judgement {
  return allOf(predicates.map((predicate) => judgeOne(view, predicate)));
}

/** Those of `now` that `before` does not account for. A line that is there once more is new. */
export function newLines(before: string[], now: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of before.map(withoutTimes)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return now.filter((line) => {
    const left = counts.get(withoutTimes(line)) ?? 0;
    counts.set(withoutTimes(line), left - 1);
    return left <= 0;
  });
}

/** What the app has said since `before`, quoted. Without that, what its dialogs of few words say. */
export function wordsOf(view: View, before?: View): string {
  const said = (windows: View): string[] =>
    windows.flatMap(({ controls }) => linesIn(controls.filter(({ role }) => MESSAGES.has(role))));
  const isMessage = ({ is_dialog, controls }: View[number]): boolean =>
    is_dialog && !controls.some((control) => has(control, 'editable'));
  return quoteLines(before ? newLines(said(before), said(view)) : said(view.filter(isMessage)));
}

function shownBy(controls: Control[], control: Control, name: string | undefined): string {
  if (has(control, 'password')) throw invalidArguments('A password field cannot be read.', 'Remove the step.');
  if (isTable(control)) return tableText(cellsOf(controls, control));
  const isChoice = control.role === 'radio' && name !== undefined && !sameName(control.name, name);
  if (!isChoice) return textOf(controls, control).trim();
  return controls.find((one) => one.group === control.group && has(one, 'checked'))?.name ?? '';
}

/** The value that goes by a description in one window: a field's, a table's, or what stands by a label. */
export function valueIn(controls: Control[], wanted: Description): string | undefined {
  const { role, name, within, column, nth, name_contains } = wanted;
  const control = locate(controls, wanted, 'read');
  if (control) return shownBy(controls, control, name);
  if (name === undefined || (role ?? column ?? nth ?? name_contains) !== undefined) return undefined;
  const isHeader = (one: Control): boolean => one.role === 'columnheader' && sameName(one.name, name);
  const headsColumn = controls.some(isHeader);
  if (headsColumn && within !== undefined) return valueIn(controls, { column: name, within });
  const lines = linesIn(inPlace(controls, { within })).join('\n');
  const seen = sightings(lines, name, { headsColumn }).filter(({ below }) => !below);
  const tables = seen.length > 0 ? [] : controls.filter((one) => isTable(one) && inside(controls, one).some(isHeader));
  return onlyValue(
    [...seen.map(({ value }) => value), ...tables.map((table) => shownBy(controls, table, name))],
    described(wanted),
  );
}

/** What the `*` of a pattern stands for in a window's text. */
export function partIn(controls: Control[], pattern: string): string | undefined {
  return onlyValue(partsOfText(linesIn(controls).join('\n'), pattern), quote(pattern));
}

function onlyValue(found: string[], wanted: string): string | undefined {
  const values = [...new Set(found)];
  if (values.length <= 1) return values[0];
  const listed = values.slice(0, VALUES_LISTED).map((value) => quote(cut(value, 40)));
  throw new SidehandError(
    'target_ambiguous',
    `${values.length} values go by ${wanted}: ${listed.join(', ')}.`,
    'Say more of where it stands.',
  );
}
