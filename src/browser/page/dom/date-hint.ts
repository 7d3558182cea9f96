// What a text field says about the dates that it takes.
import { datePatternIn } from '../../../language/patterns.js';
import { foldWords, hasWord, wordsFor } from '../../../language/words.js';
import { labelsOf } from './roles.js';
import { lineage, referenced } from './tree.js';

/** "Select a date" asks for one, but a sentence may only mention it. */
const PROMPT_CHARS = 20;
const WRITTEN_DATE = /^(\d{4}([./-])\d\d?\2\d\d?|\d\d?([./-])\d\d?\3\d{4})( |$)/;

/** A pattern such as "dd/mm/yyyy", from the field's mask, placeholder, label or description. */
export function datePatternOf(field: Element): string | undefined {
  const texts = [
    (field as HTMLInputElement).value,
    ...['placeholder', 'aria-placeholder', 'title', 'aria-label'].map((name) => field.getAttribute(name)),
    ...[...labelsOf(field), ...referenced(field, 'aria-describedby')].map((element) => element.textContent),
  ];
  return texts.map((text) => datePatternIn(text?.slice(0, 200) ?? '')).find(Boolean);
}

/** A long word counts inside another too, as in "calendar.gif". */
const namesCalendar = (text: string): boolean =>
  hasWord('calendar', text) || wordsFor('calendar').some((word) => word.length > 6 && foldWords(text).includes(word));

/** The control beside a field that opens its calendar. */
export function calendarButtonOf(field: Element): Element | undefined {
  const isNamed = (part: Element): boolean =>
    ['aria-label', 'title', 'alt'].some((name) => namesCalendar(part.getAttribute(name) ?? ''));
  for (const level of lineage(field).slice(0, 3)) {
    const next = level.nextElementSibling;
    if (level.matches('td,li,form,body') || next?.matches('input,label,:has(input,select,textarea)')) break;
    const named = next && [next, ...next.querySelectorAll('[aria-label],[title],[alt]')].find(isNamed);
    if (named) return named.closest('a,button,[role=button]') ?? named;
  }
  return undefined;
}

/** For a text input that is seen to take a date: its pattern, or "unknown". */
export function dateFormatOf(input: HTMLInputElement): string | undefined {
  const pattern = datePatternOf(input);
  if (pattern) return pattern;
  const isDate =
    WRITTEN_DATE.test(input.value) ||
    (input.placeholder.length <= PROMPT_CHARS && hasWord('calendar', input.placeholder)) ||
    calendarButtonOf(input) !== undefined;
  return isDate ? 'unknown' : undefined;
}
