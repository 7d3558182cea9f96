// A value in a spreadsheet's date or number format, such as dd/mm/yyyy, TT.MM.JJJJ or #.##0,00.
import { createRequire } from 'node:module';
import type * as Numfmt from 'numfmt';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { orderOf } from '../../language/date-format.js';
import { dayPeriodsOf, decimalMarkOf, monthNames, weekdayNames } from '../../language/locale.js';
import { shifted, shortest } from '../../language/numbers.js';
import { formatOfPattern, inEnglishLetters, numberPatternOf } from '../../language/patterns.js';
import { parseValue, type Value } from '../../language/value.js';
import { writtenAs, type Form } from '../../language/written.js';

/** What a spreadsheet keeps of a number. */
const MOST_DIGITS = 15;
/** As in 0.00#*: at least these decimals, and all that the value has. */
const ALL_DECIMALS = /([.,])(0*)#\*$/;
const DAYS_FROM_1900_TO_1970 = 25_569;

let library: typeof Numfmt | undefined;
/** Loaded on first use: it takes 35 ms to set itself up, and most flows have no format. */
const numfmt = (): typeof Numfmt => (library ??= createRequire(import.meta.url)('numfmt') as typeof Numfmt);

/** The value in that form. Throws if it has none, or more than one. */
export function requireForm(form: Form, value: Value): string {
  const written = writtenAs(form, value);
  if (typeof written === 'string') return written;
  throw invalidArguments(written.message, written.hint);
}

/** numfmt takes names and marks only from a locale that is registered, so one is written anew for each use. */
function optionsWith(settings: Record<string, string | string[]>): Parameters<typeof Numfmt.format>[2] {
  numfmt().addLocale(settings, 'zz');
  return { locale: 'zz', leap1900: false, nbsp: false };
}

/** The pattern with as many decimals as these digits need. It has one to begin with. */
function widened(english: string, least: number, digits: string): string {
  const [, fraction = ''] = digits.split('.');
  const places = Math.max(least, /[1-9]/.test(fraction) ? fraction.length : 0);
  return english.replace(/\.0$/, places > 0 ? `.${'0'.repeat(places)}` : '');
}

function numberWriter(pattern: string, locale?: string): (value: Value) => Value {
  const least = ALL_DECIMALS.exec(pattern)?.[2]?.length;
  const found = numberPatternOf(pattern.replace(ALL_DECIMALS, '$10'), locale ? decimalMarkOf(locale) : undefined);
  if (!found) {
    const hint = 'For thousands write #,##0 or #.##0. For three decimals, give the flow the locale that has this mark.';
    throw invalidArguments(`The mark in ${quote(pattern)} could stand for decimals or for thousands. ${hint}`);
  }
  const { english, decimal, group } = found;
  return (value) => {
    const isPercent = value.unit === '%' && numfmt().isPercentFormat(english);
    const digits = isPercent
      ? shifted(requireForm('number', { ...value, unit: undefined }), -2)
      : requireForm('number', value);
    const kept = least === undefined ? digits.replace(/\..*/, '') : shortest(digits).replace('.', '');
    if (kept.replace(/^-?0*/, '').length > MOST_DIGITS)
      throw invalidArguments(`${quote(value.text)} has more digits than a format keeps.`, 'Leave out the format.');
    const exact = least === undefined ? english : widened(english, least, digits);
    const text = numfmt().format(
      exact,
      Number(digits),
      optionsWith({ decimal: decimal === 'comma' ? ',' : '.', group }),
    );
    return parseValue(text, { decimal });
  };
}

function dateWriter(pattern: string, locale?: string): (value: Value) => Value {
  const [english = pattern, other] = inEnglishLetters(pattern, locale);
  const hasNames = /mmm|ddd/i.test(english);
  if (other || (hasNames && !locale && english.toLowerCase() !== pattern.toLowerCase()))
    throw invalidArguments(
      `The language of the format ${quote(pattern)} is not clear. Give the flow a locale, such as de-DE.`,
    );
  const names = locale &&
    !locale.startsWith('en') && {
      mmmm: monthNames(locale, /d/i.test(english) ? 'beside a day' : 'long'),
      mmm: monthNames(locale, 'short'),
      dddd: weekdayNames(locale, 'long'),
      ddd: weekdayNames(locale, 'short'),
      ampm: dayPeriodsOf(locale),
    };
  const form: Form = /d/i.test(english) ? 'datetime-local' : 'moment';
  return (value) => {
    const iso = requireForm(form, value);
    const isTime = /^\d\d:/.test(iso);
    if (isTime && /y|mmm/i.test(english))
      throw invalidArguments(`${quote(value.text)} is not a date.`, 'Write it as 2027-04-03.');
    const dated = isTime ? `2000-01-01T${iso}` : iso;
    const days = Date.parse(dated.includes('T') ? `${dated}Z` : dated) / 86_400_000;
    const text = numfmt().format(english, days + DAYS_FROM_1900_TO_1970, optionsWith(names || {}));
    return parseValue(text, { dateOrder: orderOf(formatOfPattern(english, 'en')) });
  };
}

/** Those that have been found valid. */
const patterns = new Set<string>();

/** Refuses what is a date or number format in no language. */
export function requirePattern(pattern: string): void {
  if (patterns.has(pattern)) return;
  const isNumber = /^[0#]/.test(pattern);
  const english = isNumber
    ? numberPatternOf(pattern.replace(ALL_DECIMALS, '$10'), 'point')?.english
    : inEnglishLetters(pattern)[0];
  if (!english || !numfmt().isValidFormat(english) || numfmt().isDateFormat(english) === isNumber)
    throw invalidArguments(
      `${quote(pattern)} is not a date or number format, such as dd/mm/yyyy or 0.00, nor split or text.`,
    );
  patterns.add(pattern);
}

const writers = new Map<string, (value: Value) => Value>();

/** Throws if the pattern could be read in two ways. `locale` is the one that it is written in. */
export function formatter(pattern: string, locale?: string): (value: Value) => Value {
  const key = `${locale} ${pattern}`;
  const write = writers.get(key) ?? (/^[0#]/.test(pattern) ? numberWriter : dateWriter)(pattern, locale);
  writers.set(key, write);
  return (value) => ({ ...(value.text === '' ? value : write(value)), verbatim: true });
}
