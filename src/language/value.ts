// A text with all that it can mean. Which meaning counts is for the field that takes it, or the value it is compared with.
import { dateReadings, isDotted, type DateReading } from './dates.js';
import { dateOrderOf, decimalMarkOf, plainText, type DateOrder, type DecimalMark } from './locale.js';
import { isoOf, type Moment } from './moment.js';
import { numberReadings } from './numbers.js';
import { foldWords, wordsFor } from './words.js';

export interface Value {
  text: string;
  /** In plain digits, such as "-1234.50". More than one where the notation leaves a doubt. */
  numbers: string[];
  currency?: string;
  /** Any other sign or word beside the number, such as "%" or "kg". */
  unit?: string;
  /** More than one where the notation leaves a doubt. */
  moments: Moment[];
  /** As a yes or a no. An empty text is a no. */
  answer?: boolean;
  /** Its author wrote it for the site, so a field for text takes it as it is. */
  verbatim?: boolean;
}

/** How dates and numbers are written, as far as that is known. */
export interface Notation {
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
  /** Among East Asian text, 27.03.04 may begin with its year. */
  mayBeYearFirst?: boolean;
  /** An x is a tick, but among other ticks it is a cross. */
  xIsNo?: boolean;
}

const TICKS = new Set('1x✓✔☑✅√○◯〇⭕●');
const CROSSES = new Set('0-–—×✗✘✕✖❌❎☐');
const EAST_ASIAN = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

export function answerIn(text: string, { xIsNo }: Notation = {}): boolean | undefined {
  if (text.length > 20) return undefined;
  const word = foldWords(plainText(text));
  if (word === '' || CROSSES.has(word) || (xIsNo && word === 'x') || wordsFor('no').includes(word)) return false;
  return TICKS.has(word) || wordsFor('yes').includes(word) || undefined;
}

/** The readings that people use, where the order is not stated. */
function usualReadings(text: string, mayBeYearFirst = false): DateReading[] {
  // Korean ends a date with a dot: "27. 3. 4."
  const allowsYearFirst = mayBeYearFirst || EAST_ASIAN.test(text) || /^\d\d\. ?\d\d?\. ?\d\d?\.(?!\d)/.test(text);
  return dateReadings(text).filter(
    (reading) =>
      !reading.order || !isDotted(reading) || reading.order === 'dmy' || (reading.order === 'ymd' && allowsYearFirst),
  );
}

function momentsOf(text: string, { dateOrder, mayBeYearFirst }: Notation): Moment[] {
  const readings = dateOrder ? dateReadings(text) : usualReadings(text, mayBeYearFirst);
  const fitting = readings.filter(({ order }) => !order || !dateOrder || order === dateOrder);
  // That years come first says nothing of a date that ends with one.
  const kept =
    dateOrder === 'ymd' && fitting.length === 0
      ? usualReadings(text).filter(({ moment }) => (moment.year ?? 0) > 99)
      : fitting;
  return [...new Map(kept.map(({ moment }) => [isoOf(moment), moment])).values()];
}

export function parseValue(text: string, notation: Notation = {}): Value {
  const readings = numberReadings(text).filter(({ mark }) => mark === (notation.decimal ?? mark));
  const { currency, unit } = readings[0] ?? {};
  const numbers = [...new Set(readings.map(({ digits }) => digits))];
  return { text, numbers, currency, unit, moments: momentsOf(text, notation), answer: answerIn(text, notation) };
}

export function notationOfLocale(locale: string): Notation {
  return { dateOrder: dateOrderOf(locale), decimal: decimalMarkOf(locale) };
}

/** What texts show of their own notation: one 25/12/2027 settles 03/04/2027. */
export class Evidence {
  readonly dateOrders = new Set<DateOrder>();
  readonly decimals = new Set<DecimalMark>();
  readonly currencies = new Set<string>();
  private isEastAsian = false;
  private hasTicks = false;

  constructor(texts: Iterable<string> = []) {
    for (const text of texts) this.add(text);
  }

  add(text: string): void {
    this.isEastAsian ||= EAST_ASIAN.test(text);
    if (text.length <= 2 && !/[x1]/i.test(text.normalize('NFKC')))
      this.hasTicks ||= /^[^\p{L}]|^o$/iu.test(text) && answerIn(text) === true;
    if (!/\p{Nd}/u.test(text) || /^\d+$/.test(text)) return;
    const [number, otherNumber] = numberReadings(text);
    if (number?.currency) this.currencies.add(number.currency);
    if (number && !otherNumber && (!number.unit || number.unit === '%')) this.decimals.add(number.mark);
    if (number || !/(?<!\d)\d\d?[./ -]+\d\d?[./ -]+\d\d/.test(text.normalize('NFKC'))) return;
    const [date, otherDate] = dateReadings(text);
    if (date?.order && !otherDate) this.dateOrders.add(date.order);
  }

  /** Only what they agree on. */
  get notation(): Notation {
    const agreed = <T>(shown: Set<T>): T | undefined => (shown.size === 1 ? [...shown][0] : undefined);
    return {
      dateOrder: agreed(this.dateOrders),
      decimal: agreed(this.decimals),
      mayBeYearFirst: this.isEastAsian,
      xIsNo: this.hasTicks,
    };
  }
}

/** How a page writes: as its own texts show, or else as its language does. */
export function notationShownBy(texts: Iterable<string>, language?: string): Notation {
  const evidence = new Evidence(texts);
  const usual = language ? notationOfLocale(language) : {};
  const { dateOrder, decimal, ...others } = evidence.notation;
  return {
    ...others,
    // Templates say en-US on sites all over the world.
    dateOrder: evidence.dateOrders.size > 0 || language === 'en-US' ? dateOrder : usual.dateOrder,
    decimal: evidence.decimals.size > 0 ? decimal : usual.decimal,
  };
}
