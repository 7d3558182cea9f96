// What `Intl` knows of how a language writes numbers and dates.
import { foldWords } from './words.js';
import { LANGUAGES } from './words/entry.js';

export type DecimalMark = 'point' | 'comma';
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** Those whose months and weekdays are known in any text. */
const NAMING_LANGUAGES = [...LANGUAGES, 'zh-TW', 'de-AT', 'fr-CA', 'sv', 'da', 'nb', 'fi', 'cs'];

/** The tag as `Intl` takes it, if it knows that language. */
export function localeNamed(tag: string): string | undefined {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag.replace('_', '-'))[0];
  } catch {
    // A malformed tag throws a RangeError.
    return undefined;
  }
}

/** A language tag that `Intl` takes, whatever a page wrote. */
export const usableLanguage = (tag: string): string => localeNamed(tag) ?? 'en';

/** Without differences of width and spacing, and without the marks that only set the direction of writing. */
export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u200b\u200e\u200f\u061c\u2066-\u2069]|\ufe0e|\ufe0f/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function memoized<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

export const decimalMarkOf = memoized((locale): DecimalMark =>
  (1.5).toLocaleString(locale).includes(',') ? 'comma' : 'point',
);

/** None for English with no region, as its regions differ. */
export const dateOrderOf = memoized((locale): DateOrder | undefined => {
  if (locale === 'en') return undefined;
  const parts = new Intl.DateTimeFormat(locale, { calendar: 'gregory' }).formatToParts(0);
  const first = parts.find(({ type }) => type === 'day' || type === 'month' || type === 'year')?.type;
  if (first === 'year') return 'ymd';
  return first === 'month' ? 'mdy' : 'dmy';
});

function namesOf(
  language: string,
  part: 'month' | 'weekday' | 'dayPeriod',
  style: Intl.DateTimeFormatOptions,
  dates: number[],
): string[] {
  const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
  return dates.map((date) => format.formatToParts(date).find(({ type }) => type === part)?.value ?? '');
}

const nameKey = (word: string): string => foldWords(word).replace(/\.$|-.*/, '');
/** Also without accents, which capitals and exports often lack. */
const looseKey = (word: string): string => nameKey(word).normalize('NFD').replace(/\p{M}/gu, '');

export interface MonthName {
  /** 1 to 12. */
  month: number;
  /** All twelve, written the same way. */
  names: string[];
}

/** Long, short, and the forms that some languages have beside a day's number. */
const monthLists = memoized((language) => {
  const dates = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month, 15));
  const styles = [
    { month: 'long' },
    { month: 'short' },
    { month: 'long', day: 'numeric' },
    { month: 'short', day: 'numeric' },
  ] as const;
  return styles.map((style) => namesOf(language, 'month', style, dates));
});

const monthsByName = memoized((language) => {
  const lists = monthLists(language);
  const cutTo = (length: number): string[] => (lists[0] ?? []).map((name) => name.slice(0, length));
  const found = new Map<string, MonthName>();
  for (const names of [...lists, cutTo(3), cutTo(4)]) {
    const keys = names.map(looseKey);
    // "jui" begins two French months.
    for (const [index, key] of keys.entries())
      if (!found.has(key) && keys.indexOf(key) === keys.lastIndexOf(key)) found.set(key, { month: index + 1, names });
  }
  // Excel's German March, which `Intl` does not have.
  if (language === 'de') found.set('mrz', { month: 3, names: lists[1] ?? [] });
  return found;
});

export function monthNamed(word: string, language = 'en'): MonthName | undefined {
  if (word.length < 3 || /\d/.test(word)) return undefined;
  const key = looseKey(word);
  for (const tag of [language, ...NAMING_LANGUAGES]) {
    const found = monthsByName(tag).get(key);
    if (found) return found;
  }
  return undefined;
}

export function monthNames(language: string, style: 'long' | 'short' | 'beside a day'): string[] {
  return monthLists(language)[['long', 'short', 'beside a day'].indexOf(style)] ?? [];
}

/** From Sunday on. */
export function weekdayNames(language: string, weekday: 'long' | 'short'): string[] {
  const week = Array.from({ length: 7 }, (_, day) => Date.UTC(2001, 0, 7 + day));
  return namesOf(language, 'weekday', { weekday }, week);
}

const weekdayLists = memoized((language) =>
  (['long', 'short'] as const).map((style) => weekdayNames(language, style).map(looseKey)),
);

/** The days, from 0 for Sunday, that a word can name: "do" is Thursday in German and Sunday in Spanish. */
export function weekdaysNamed(word: string, language = 'en'): number[] {
  const key = looseKey(word);
  const isName = (name: string): boolean => name === key || (key.length > 2 && name.startsWith(key));
  return [language, ...NAMING_LANGUAGES]
    .flatMap((tag) => weekdayLists(tag).map((names) => names.findIndex(isName)))
    .filter((day) => day >= 0);
}

/** A language's words for before and after noon. */
export const dayPeriodsOf = memoized((language) => {
  const times = [9, 15].map((hour) => hour * 3_600_000);
  return namesOf(language, 'dayPeriod', { hour: 'numeric', hour12: true }, times);
});
