// Dates and times in text inputs, and in inputs and buttons that open a calendar.
import { invalidArguments } from '../../../contract/errors.js';
import { partsOf } from '../../../language/date-format.js';
import { momentsIn } from '../../../language/moment.js';
import { formatOfPattern } from '../../../language/patterns.js';
import { formWith, isClearlyDate } from '../../../language/written.js';
import { calendarButtonOf, dateFormatOf, datePatternOf } from '../dom/date-hint.js';
import { isTextInput } from '../dom/roles.js';
import { ancestors, descendants, hasArea, lineage } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { sheetsIn } from './calendar.js';
import { opensPopup } from './choice.js';
import type { Kind } from './kind.js';
import { optionElements } from './list.js';
import { notePopups, popupsOf } from './popup.js';
import { wheelsIn } from './wheels.js';
import { isWritable, languageOf, textsOf, widgetOf } from './widget.js';

const PAIR_LEVELS = 3;
/** As a range's one input shows it. */
const ISO_RANGE = /^\d{4}-\d\d-\d\d\s*\D{1,4}\s*\d{4}-\d\d-\d\d$/;

/** The two inputs of a range, if this is one of them: they lie side by side, and neither has a border of its own. */
export function pairOf(field: Element): HTMLInputElement[] {
  const isBare = (input: Element): boolean =>
    isTextInput(input) && parseFloat(getComputedStyle(input).borderRightWidth) === 0;
  for (const at of isBare(field) ? ancestors(field, PAIR_LEVELS) : []) {
    const inputs = descendants(at, 'input').filter(hasArea) as HTMLInputElement[];
    const [first, second] = inputs.map((input) => input.getBoundingClientRect().top);
    if (inputs.length < 2) continue;
    return inputs.length === 2 && first === second && inputs.every(isBare) && !at.querySelector('label') ? inputs : [];
  }
  return [];
}

const textOf = (field: Element): string => (isTextInput(field) ? field.value : textsOf(field).join(' '));

export const date: Kind = {
  takes(field, cell) {
    if (cell.moments.length === 0 || (cell.verbatim && isWritable(field))) return undefined;
    const pattern = datePatternOf(field);
    if (pattern) return formWith(partsOf(formatOfPattern(pattern, languageOf(field))));
    const isForDates = field instanceof HTMLInputElement && (field.readOnly || dateFormatOf(field) !== undefined);
    return isForDates || isClearlyDate(cell) ? 'moment' : undefined;
  },
  recognizes(field, { typing, values, meaning, isDate }) {
    if (typing || !values) return false;
    const isCellForDate = meaning !== undefined && date.takes?.(field, meaning) !== undefined;
    if (!(isDate || isCellForDate || momentsIn(values) || ISO_RANGE.test(values.join()))) return false;
    const hasList = field.matches('[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]');
    if (hasList && !datePatternOf(field)) return false;
    if (field instanceof HTMLInputElement) return ['text', 'search', 'tel'].includes(field.type) && !field.list;
    return !field.matches('select,[role=listbox]') && (opensPopup(field) || field.matches('[role=combobox]'));
  },
  plan(field, values) {
    const moments = momentsIn(values) ?? [];
    if (moments.length > 1 && moments.some(({ day }) => day === undefined))
      throw invalidArguments('A range takes two dates, such as "2027-03-04/2027-03-09".');
    return { parts: pairOf(field).map(idOf) };
  },
  read: (_, parts) => parts.map(textOf),
  isLocked: () => false,
};

export interface DateView {
  text: string;
  /** Such as "dd/mm/yyyy". */
  pattern?: string;
  placeholder: string;
  language: string;
  /** The page says what its language is. */
  statesLanguage: boolean;
  writable: boolean;
  /** It has selected one part of its text by itself, so it edits by segment and would garble a typed date. */
  bySegment: boolean;
  /** The months that its calendar shows. */
  months: number[];
  /** It has opened something that is full of numbers: a calendar, or the hours of the day. */
  picker: boolean;
  /** It has opened columns of numbers, and no calendar. */
  hasWheels: boolean;
  /** It may be a list whose options happen to be dates. */
  isCombobox: boolean;
  /** Where in a range's two inputs it is, and what the other holds. */
  pair?: { index: number; other: string };
  button?: number;
}

export function viewDate(id: number, byMonth: boolean, first = false): DateView {
  const field = widgetOf(id);
  if (first) notePopups(field);
  const popups = popupsOf(field);
  const language = languageOf(field);
  const pair = pairOf(field);
  const button = calendarButtonOf(field);
  const index = pair.indexOf(field as HTMLInputElement);
  const selected = isTextInput(field) ? (field.selectionEnd ?? 0) - (field.selectionStart ?? 0) : 0;
  const months = sheetsIn(popups, language, byMonth).map((sheet) => sheet.index);
  return {
    text: textOf(field),
    pattern: datePatternOf(field),
    placeholder: field.getAttribute('placeholder') ?? '',
    language,
    statesLanguage: lineage(field).some((at) => at.getAttribute('lang')),
    writable: isWritable(field),
    bySegment: selected > 0 && selected < textOf(field).length,
    months,
    picker: months.length > 0 || popups.some((popup) => (popup.textContent.match(/\d/g)?.length ?? 0) >= 24),
    hasWheels: months.length === 0 && wheelsIn(popups, language).length > 1,
    isCombobox:
      field.matches('[role=combobox]:not([aria-haspopup=dialog]),:not(input)') &&
      (!isWritable(field) || optionElements(field).length > 0),
    pair: index < 0 ? undefined : { index, other: pair[1 - index]?.value ?? '' },
    button: button && hasArea(button) ? idOf(button) : undefined,
  };
}
