// Reads written numbers. They stay strings of digits throughout, so that none is lost.
import { plainText, type DecimalMark } from './locale.js';
import { wordsFor } from './words.js';
import { CURRENCY_WORDS } from './words/signs.js';

/** One way to understand a text as a number. */
export interface NumberReading {
  /** Such as "-1234.50". */
  digits: string;
  mark: DecimalMark;
  currency?: string;
  /** Any other sign or word beside it, such as "%" or "kg". */
  unit?: string;
}

const FORMS: [DecimalMark, RegExp][] = [
  ['point', /^(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?:[ '’]\d{3})+))(?:\.(\d*))?$/],
  ['comma', /^(\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ '’]\d{3})+))(?:,(\d*))?$/],
];
const PARTS =
  /^(?<before>\D*?)(?<body>(?:(?<!\p{L})[.,])?\d(?:[\d.,'’ ]*\d)?[.,]?)(?:e(?<exponent>[+-]?\d{1,3}))?(?<after>\D*[23]?)$/iu;
/** Japanese accounts write a triangle for a minus. */
const MINUS = /[-−–▲△]/g;

/** East Asian signs such as 万, with their powers of ten. */
const MULTIPLIERS = [
  ['tenThousand', 4],
  ['hundredMillion', 8],
] as const;

let currencyCodes: Set<string> | undefined;

const signsOfWords = new Map(
  Object.entries(CURRENCY_WORDS).flatMap(([sign, words]) => words.split('|').map((word) => [word, sign])),
);

/** Its ISO code if that is what is written, else its sign. */
function currencyIn(written: string): string | undefined {
  if (/^(?:[A-Z]{0,3} ?\p{Sc}|\p{Sc} ?[A-Z]{2,3})$/u.test(written)) return /\p{Sc}/u.exec(written)?.[0];
  const isCode =
    /^[A-Z]{3}$/.test(written) && (currencyCodes ??= new Set(Intl.supportedValuesOf('currency'))).has(written);
  return isCode ? written : signsOfWords.get(written.toLowerCase());
}

/** Whether two currencies may be one: a sign stands for several. */
export function mayBeOneCurrency(one: string, other: string): boolean {
  if (one === other) return true;
  const [code, sign] = /^[A-Z]{3}$/.test(one) ? [one, other] : [other, one];
  if (!/^[A-Z]{3}$/.test(code)) return false;
  return (0)
    .toLocaleString('en', { style: 'currency', currency: code, currencyDisplay: 'narrowSymbol' })
    .includes(sign);
}

/** The digits, times ten to that power. */
export function shifted(digits: string, power: number): string {
  const [, sign = '', whole = '', fraction = ''] = /^(-?)(\d*)\.?(\d*)$/.exec(digits) ?? [];
  const point = whole.length + power;
  const all = '0'.repeat(Math.max(0, 1 - point)) + (whole + fraction).padEnd(point, '0');
  const at = Math.max(point, 1);
  return sign + all.slice(0, at).replace(/^0+(?=\d)/, '') + (at < all.length ? `.${all.slice(at)}` : '');
}

/** Without the zeros that end a fraction. Those in front stay, as they belong to a code. */
export function shortest(digits: string): string {
  return digits
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '')
    .replace(/^-(?=0$)/, '');
}

/** What the text around the digits says. Undefined if that is more than a sign, a currency and a unit. */
function surroundings(
  before: string,
  after: string,
): (Pick<NumberReading, 'currency' | 'unit'> & { isNegative: boolean; power: number }) | undefined {
  const isBracketed = before.includes('(') && after.includes(')');
  const minuses = (before + after).match(MINUS)?.length ?? 0;
  const bare = (text: string): string =>
    (isBracketed ? text.replace(/[()]/, '') : text)
      .replace(MINUS, '')
      .replace(/^\+|\+$|\.$/, '')
      .trim();
  const prefix = bare(before.trim());
  const rest = bare(after.trim());
  const [, power = 0] = MULTIPLIERS.find(([concept]) => wordsFor(concept).includes(rest[0] ?? '')) ?? [];
  const suffix = power ? rest.slice(1).trim() : rest;
  const currency = currencyIn(prefix) ?? currencyIn(suffix);
  const [unit, other] = [prefix, suffix].filter((sign) => sign && !currencyIn(sign));
  // The dash of "A-5" or "USD-5A" joins a code.
  if (
    other ||
    minuses + Number(isBracketed) > 1 ||
    (unit && ((minuses > 0 && !/^[-−–▲△]/.test(before)) || !/^[\p{L}%‰°][\p{L}°/.]*[23]?$/u.test(unit)))
  )
    return undefined;
  if (/^\d/.test(unit ?? '') || (unit === prefix && unit.length > 3)) return undefined;
  return { isNegative: isBracketed || minuses > 0, power, currency, unit };
}

/** Every way to understand a text as a number: "1,234" has two, and so has "12", which agree. */
export function numberReadings(given: string): NumberReading[] {
  if (given.length > 60 || !/\p{Nd}/u.test(given) || /\d[²³]/.test(given)) return [];
  // "5,-" is a price with no cents, not a debt.
  const text = plainText(given).replace(/(?<=\d)([.,])[-–—]{1,2}(?!\d)/, (_, mark: string) => `${mark}00`);
  const { before = '', body, exponent, after = '' } = PARTS.exec(text)?.groups ?? {};
  const around = body && surroundings(before, after);
  if (!around) return [];
  const { isNegative, power, ...signs } = around;
  return FORMS.flatMap(([mark, form]) => {
    const [, whole, fraction] = form.exec(body) ?? [];
    if (whole === undefined) return [];
    const plain = `${isNegative ? '-' : ''}${whole.replace(/\D/g, '') || '0'}${fraction ? `.${fraction}` : ''}`;
    const places = power + Number(exponent ?? 0);
    return [{ digits: places ? shifted(plain, places) : plain, mark, ...signs }];
  });
}
