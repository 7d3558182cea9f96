// Whether what a field holds is what was typed.
import { numberReadings, shortest, type NumberReading } from '../../language/numbers.js';

export type Match = 'exact' | 'reformatted' | 'different';

const SIGNIFICANT = /[\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/u;
const HIRAGANA_TO_KATAKANA = 0x60;
const PLAIN_NUMBER = /^[+-]?\d+(\.\d+)?$/;

export function withPlainBreaks(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Forms convert between full and half width, and from hiragana to katakana. */
function inOneWidth(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + HIRAGANA_TO_KATAKANA));
}

function onlyAddsSeparators(wanted: string, held: string): boolean {
  const characters = [...wanted.toLowerCase()];
  let matched = 0;
  for (const character of held.toLowerCase()) {
    if (character === characters[matched]) matched++;
    else if (SIGNIFICANT.test(character)) return false;
  }
  return matched === characters.length;
}

export function compareText(wanted: string, held: string): Match {
  if (held === wanted) return 'exact';
  if (wanted === '') return SIGNIFICANT.test(held) ? 'different' : 'reformatted';
  const amountsIn = (text: string): NumberReading[] => numberReadings(text).filter(({ unit = '%' }) => unit === '%');
  const meant = amountsIn(wanted).filter(
    ({ mark }) => mark === 'point' || !PLAIN_NUMBER.test(wanted) || !wanted.includes('.'),
  );
  const values = meant.length > 0 ? amountsIn(held) : [];
  if (values.length === 0)
    return onlyAddsSeparators(inOneWidth(wanted), inOneWidth(held)) ? 'reformatted' : 'different';
  // "1,234" may be a thousand times the "1.234" that was typed, so a different mark counts only if it is unambiguous.
  const isClear = values.every(({ digits }) => digits === values[0]?.digits);
  const agrees = values.some(({ digits, mark }) =>
    meant.some((one) => shortest(one.digits) === shortest(digits) && (isClear || one.mark === mark)),
  );
  return agrees ? 'reformatted' : 'different';
}

/** How many characters of `typed` are in the field, from `offset` on. */
export function deliveredCount(typed: string, held: string, offset: number): number {
  const there = [...held.slice(offset)];
  const count = [...typed].findIndex((character, index) => character !== there[index]);
  return count < 0 ? [...typed].length : count;
}

/** The same choices, in any order. */
export function compareChoices(wanted: string[], held: string[]): Match {
  const sorted = (texts: string[]): string => JSON.stringify([...new Set(texts.filter(Boolean))].sort());
  return sorted(held) === sorted(wanted) ? 'exact' : 'different';
}

/** Whether a field's `aria-valuenow` shows that it read its text as another number than was meant: 2125 for "2.125". */
export function isTakenOtherwise(wanted: string, held: string, now?: string): boolean {
  if (!now || !PLAIN_NUMBER.test(wanted) || Number(now) === Number(wanted)) return false;
  return numberReadings(held).some(({ digits }) => Number(digits) === Number(now));
}
