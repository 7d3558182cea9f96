// Tells running figures (prices, counts, clocks) from numbers that name something (ids, dates).
import { anyOf, lazyPattern } from '../../../language/words.js';

const NUMBER = /(?<![\p{L}\p{N}#_/.-])(?:[▲▼↑↓] ?)?[-+−]?(\p{Sc} ?[-+−]?)?(\d(?:[\d.,:'/-]*\d)?)/gu;
const DECIMAL = /^(\d{1,3}([,.']\d{3})+([.,]\d+)?|\d+[.,]\d+)$/;
const CLOCK = /^\d+(:\d\d)+([.,]\d+)?$/;
const MONEY_OR_SHARE = /^ ?[%\p{Sc}]/u;
const UNIT = /^ ?(\p{Ll}|\p{Lu}{1,3}(?!\p{L}))/u;
const span = (): string => String.raw`(?:\d+ ?|${anyOf('oneOrFew')} ?)\p{L}{1,12}?`;
const agePattern = lazyPattern(
  () =>
    String.raw`(?<![a-z\d])(?:${anyOf('justNow')}|${span()}(?: |(?![a-z]))${anyOf('agoAfter')}|${anyOf('agoBefore')} ${span()})(?!\p{L})`,
  'giu',
);
/** A longer whole number is more often an id or a year than a count. */
const COUNT = /^\d{1,3}$/;
const MARK = '\ufffc';

function isRunning(digits: string, before: string, after: string, hasCurrency: boolean): boolean {
  if (DECIMAL.test(digits) || CLOCK.test(digits)) return true;
  if (/\D/.test(digits)) return false;
  if (hasCurrency || MONEY_OR_SHARE.test(after)) return true;
  return COUNT.test(digits) && (UNIT.test(after) || /[:(] ?$/.test(before) || before + after === '');
}

/** The text with a mark in place of each running figure. */
export function withoutFigures(text: string): string {
  return text
    .replace(agePattern(), MARK)
    .replace(NUMBER, (number, currency: string | undefined, digits: string, at: number, whole: string) =>
      isRunning(digits, whole.slice(0, at), whole.slice(at + number.length), currency !== undefined) ? MARK : number,
    );
}

export const isFigure = (text: string): boolean => withoutFigures(text) === MARK;

/** Whether two texts are equal apart from their running figures. */
export function differInFigures(before: string, now: string): boolean {
  return withoutFigures(before) === withoutFigures(now);
}

/** Whether two texts are equal apart from their digits. */
export function differInDigits(before: string, now: string): boolean {
  return before.replace(/\d+/g, MARK) === now.replace(/\d+/g, MARK);
}
