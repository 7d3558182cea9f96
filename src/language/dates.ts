// Reads written dates and times, in any language.
import type { Format } from './date-format.js';
import { monthNamed, plainText, weekdaysNamed, type DateOrder } from './locale.js';
import { inCenturies, isValid, type Moment, type Part } from './moment.js';
import { timeIn } from './times.js';
import { foldWords, wordsFor } from './words.js';
import { ERAS, FIRST_YEAR } from './words/signs.js';

/** One way to understand a text as a date or time. */
export interface DateReading {
  moment: Moment;
  format: Format;
  /** Set where nothing in the text but the size of its numbers says which is the day. */
  order?: DateOrder;
}

export interface DateOptions {
  /** Its names for months come first. */
  language?: string;
  /** For the text of a field that is known to hold a date: it may have other words in it, and no year. */
  lenient?: boolean;
}

const ORDERS: Record<number, [Part[], DateOrder?][]> = {
  3: [
    [['day', 'month', 'year'], 'dmy'],
    [['month', 'day', 'year'], 'mdy'],
    [['year', 'month', 'day'], 'ymd'],
  ],
  2: [[['month', 'year']], [['year', 'month']], [['day', 'month'], 'dmy'], [['month', 'day'], 'mdy']],
  0: [[[]]],
};
const SIGNS = [
  ['year', 'yearSign'],
  ['month', 'monthSign'],
  ['day', 'daySign'],
] as const;
const ERA = new RegExp(String.raw`^(${Object.keys(ERAS).join('|')}) ?(\d{1,3}|${FIRST_YEAR})(?=\D{1,2}\d\d?\D{1,2}\d)`);
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|[ T]\d)/;
const YEAR = /^(\d\d|[1-9]\d{3})$/;
/** Beside a month alone, any other four digits are more likely a code. */
const LIKELY_YEAR = /^(\d\d|[12]\d{3})$/;
const SEPARATORS = /^[\s.,/()°-]+$/;
const LONGEST = 80;

/** The part that a sign such as 年 marks. A weekday may follow it with no space, or itself begin with such a sign. */
function partSigned(word = ''): Part | undefined {
  const part = SIGNS.find(([, sign]) => wordsFor(sign).includes(word[0] ?? ''))?.[0];
  return part && word.length > 2 && weekdaysNamed(word).length > 0 ? undefined : part;
}

function weekdayOf(moment: Moment): number[] {
  return inCenturies(moment).map(({ year = 0, month = 1, day }) =>
    new Date(Date.UTC(year, month - 1, day)).getUTCDay(),
  );
}

/** The weekdays that the pieces name, if any. Undefined if one of them has no place in a date. */
function weekdaysIn(others: string[], language?: string): number[] | undefined {
  const days: number[] = [];
  for (const piece of others) {
    if (!piece || SEPARATORS.test(piece) || wordsFor('dateFiller').includes(foldWords(piece))) continue;
    const named = weekdaysNamed(piece, language);
    if (named.length === 0) return undefined;
    days.push(...named);
  }
  return days;
}

/** Every valid way to understand a text: "04/03/2027" has two. A year of two digits is kept as it is. */
export function dateReadings(given: string, { language, lenient }: DateOptions = {}): DateReading[] {
  if (given.length > LONGEST && !lenient) return [];
  const plain = plainText(given).replace(ERA, (_, era: string, year: string) =>
    String((ERAS[era] ?? 0) + (Number(year) || 1)),
  );
  const text = plain.replace(COMPACT, '$1-$2-$3').replace(/(?<=\d)(?:st|nd|rd|th)\b/g, '');
  const time = timeIn(text);
  const isTimeFirst = time !== undefined && !/\d/.test(text.slice(0, time.start));
  const beforeTime = text.slice(0, time?.start);
  const afterTime = time ? text.slice(time.end) : '';
  const date = isTimeFirst ? afterTime : beforeTime;
  const rest = isTimeFirst ? beforeTime : afterTime;
  const split = (part: string): string[] => part.match(/\d+|[\p{L}\p{M}]+|[^\d\p{L}]+/gu) ?? [];
  const pieces = split(date);
  const numbers = [...pieces.keys()].filter((index) => /^\d/.test(pieces[index] ?? ''));
  const hasLongYear = numbers.some((index) => pieces[index]?.length === 4);
  if (numbers.length > 3 || (numbers.length === 0 && !time) || (numbers.length === 1 && !hasLongYear && !lenient))
    return [];
  // The nearest to the numbers, as a weekday may be spelled like a month: "mar. 4 mai".
  const words =
    numbers.length % 3 === 0
      ? []
      : [...pieces.keys()].filter(
          (index) => /\p{L}/u.test(pieces[index] ?? '') && monthNamed(pieces[index] ?? '', language),
        );
  const named = words.findLast((index) => index < (numbers.at(-1) ?? 0)) ?? words[0] ?? -1;
  const slots = [...pieces.keys()].filter((index) => index === named || numbers.includes(index));
  const signed = slots.map((index) => (index === named ? undefined : partSigned(pieces[index + 1])));
  const others = pieces.flatMap((piece, index) =>
    slots.includes(index) ? [] : signed[slots.indexOf(index - 1)] ? piece.slice(1) : piece,
  );
  const weekdays = lenient ? [] : weekdaysIn([...others, ...split(rest)], language);
  if (!weekdays) return [];
  const isUnpadded =
    slots.some((index) => pieces[index]?.length === 1) ||
    (named >= 0 && !slots.some((index) => pieces[index]?.startsWith('0')));
  const isCompact = COMPACT.test(plain);

  return (ORDERS[slots.length] ?? []).flatMap(([parts, order]) => {
    const moment: Moment = { ...time?.moment };
    const format: Format = pieces.map((piece) => (isCompact && piece === '-' ? '' : piece));
    for (const [position, index] of slots.entries()) {
      const part = parts[position] as Part;
      const piece = pieces[index] ?? '';
      const name = index === named ? monthNamed(piece, language) : undefined;
      const fitsAsNumber = part === 'year' ? (slots.length === 3 ? YEAR : LIKELY_YEAR).test(piece) : piece.length <= 2;
      const fits = name ? part === 'month' : fitsAsNumber;
      if (!fits || (signed[position] ?? part) !== part) return [];
      moment[part] = name?.month ?? Number(piece);
      format[index] = { part, width: part === 'year' ? piece.length : isUnpadded ? 1 : 2, names: name?.names };
      // The dot of "janv." is the name's own, and "mars" has none.
      if (name?.names[name.month - 1]?.endsWith('.') && pieces[index + 1]?.startsWith('.'))
        format[index + 1] = pieces[index + 1]?.slice(1) ?? '';
    }
    const isShortYearFirst = order === 'ymd' && !hasLongYear;
    if (!isValid(moment) || (slots.length === 2 && !hasLongYear && !lenient) || (isShortYearFirst && named >= 0))
      return [];
    if (weekdays.length > 0 && moment.day && !weekdayOf(moment).some((day) => weekdays.includes(day))) return [];
    const ofDate = slots.length > 0 ? format.slice(slots[0]) : [];
    const whole = isTimeFirst && slots.length > 0 ? [...time.format, ...format] : [...ofDate, ...(time?.format ?? [])];
    const isSaid = named >= 0 || signed.some(Boolean) || (order === 'ymd' && hasLongYear);
    return [{ moment, format: whole, ...(order && !isSaid && { order }) }];
  });
}

/** Whether its day and month have a dot between them. Nobody who writes that way puts the month first. */
export const isDotted = ({ format }: DateReading): boolean =>
  format.some((token, index) => index === 1 && typeof token === 'string' && token.startsWith('.'));
