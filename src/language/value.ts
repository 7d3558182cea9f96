// A text with all that it can mean. Which meaning counts is for the field that takes it, or the value it is compared with.
import { dateReadings, isDotted, type DateReading } from './dates.js';
import { dateOrderOf, decimalMarkOf, plainText, type DateOrder, type DecimalMark } from './locale.js';
import { isoOf, type Moment } from './moment.js';
import { mayBeOneCurrency, numberReadings } from './numbers.js';
import { foldWords, wordsFor } from './words.js';

export interface Value {
  text: string;
  /** In plain digits, such as "-1234.50". More than one where the notation leaves a doubt. */
  numbers: string[];
  currency?: string;
  /** Its column has other currencies too, so the number alone does not say how much it is. */
  amongCurrencies?: boolean;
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
const LONGEST_VALUE = 80;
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
  /** Dates such as 4.3.2027 mostly come with decimal commas. */
  hasDottedDates = false;
  /** Only such as 1.2 and 1,2 show a mark, which may be versions or lists. */
  isSlight = true;
  private readonly currencies = new Set<string>();
  private readonly datesSeen = new Set<string>();
  private isEastAsian = false;
  private hasTicks = false;

  constructor(texts: Iterable<string> = []) {
    for (const text of texts) this.add(text);
  }

  add(given: string): void {
    if (/^\d*$|^\d{4}-\d\d-/.test(given)) return;
    this.isEastAsian ||= EAST_ASIAN.test(given);
    const text = given.length > LONGEST_VALUE ? '' : plainText(given);
    if (text.length === 1 && !/[x1]/i.test(text)) this.hasTicks ||= TICKS.has(text) || text.toLowerCase() === 'o';
    if (!/\d/.test(text)) return;
    const [number, otherNumber] = numberReadings(text);
    if (number?.currency) this.currencies.add(number.currency);
    if (number && !otherNumber && (!number.unit || number.unit === '%')) {
      this.decimals.add(number.mark);
      this.isSlight &&= /^\d[.,]\d$/.test(text);
    }
    // Digits alone show the order, and what follows them is mostly a time.
    const [digits] = /^\D*\d\d?([./-]) ?\d\d?\1 ?(?:\d\d){1,2}\.?(?![\d./-])/.exec(text) ?? [];
    if (!digits || this.datesSeen.has(digits)) return;
    this.datesSeen.add(digits);
    const [date, otherDate] = dateReadings(digits);
    this.hasDottedDates ||= date !== undefined && isDotted(date);
    // 10-45-12 may be a code as well as a date.
    if (date?.order && !otherDate && /\/|\d{4}/.test(digits)) this.dateOrders.add(date.order);
  }

  get mixesCurrencies(): boolean {
    const all = [...this.currencies];
    return all.some((one) => all.some((other) => !mayBeOneCurrency(one, other)));
  }

  /** What they agree on. Where they show nothing it is `usual`, and where they disagree it is unknown. */
  notation(usual: Notation = {}): Notation {
    const agreed = <T>(shown: Set<T>, otherwise?: T): T | undefined =>
      shown.size > 1 ? undefined : ([...shown][0] ?? otherwise);
    return {
      dateOrder: agreed(this.dateOrders, usual.dateOrder),
      decimal: agreed(this.decimals, usual.decimal),
      mayBeYearFirst: this.isEastAsian || usual.mayBeYearFirst,
      xIsNo: this.hasTicks,
    };
  }
}

/** The notation that a page's language speaks for. Templates say en-US on sites all over the world. */
export function notationOfPage(language: string): Notation {
  return language === 'en-US' ? { decimal: 'point' } : notationOfLocale(language);
}

/** How a page writes: as its own texts show, or else as its language does. */
export function notationShownBy(texts: Iterable<string>, language?: string): Notation {
  return new Evidence(texts).notation(language ? notationOfPage(language) : {});
}
