// A cell as its sheet shows it, less what depends on the reader's country: dates are ISO, and sums are plain numbers.
import { format, getFormatInfo, isValidFormat, tokenize } from 'numfmt';
import { CURRENCY_LABELS } from '../../language/words/signs.js';

const DAYS_FROM_1900_TO_1904 = 1462;
/** Formats that a file gives only by number. Those from 27 on are East Asian and Thai. */
const BUILT_IN: [pattern: string, numbers: number[]][] = [
  ['0', [1]],
  ['0.00', [2]],
  ['#,##0', [3, 5, 6, 37, 38, 41, 42]],
  ['#,##0.00', [4, 7, 8, 39, 40, 43, 44]],
  ['0%', [9]],
  ['0.00%', [10]],
  ['yyyy-mm-dd', [14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81]],
  ['yyyy-mm-dd h:mm', [22, 34, 35, 55, 56, 77]],
  ['h:mm', [18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80]],
  ['[h]:mm', [46, 79]],
];
const NOISE = 1e-9;
const WORDS = ['STRING', 'ESCAPED', 'CHAR'];

/** The 15 digits that a spreadsheet keeps, without the binary noise behind them or an exponent. */
function digitsOf(value: number): string {
  const text = String(Number(value.toPrecision(15)));
  return text.includes('e')
    ? value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 15 })
    : text;
}

/** Without what binary arithmetic leaves behind, as in 1000.1 - 1000, or in 19.9 that was stored in single precision. */
function withoutNoise(value: number): number {
  const near = Number(value.toFixed(6));
  const single = Number(value.toPrecision(6));
  if (Math.abs(near - value) < NOISE && digitsOf(value).replace(/^[-0.]*/, '').length > 12) return near;
  return Math.fround(single) === value && digitsOf(value).length > 14 ? single : value;
}

/** A spreadsheet keeps 15 digits, and writes zeros for the rest. Other programs keep a few more. */
export function mayBeCut(value: number): boolean {
  return Math.abs(value) >= 1e15 && !(Number.isSafeInteger(value) && value % 10 !== 0);
}

export class CellFormat {
  /** What it writes beside a number, such as "kg". */
  readonly unit: string = '';
  private readonly pattern: string;
  private readonly info: ReturnType<typeof getFormatInfo>;
  /** The pattern of its digits alone. None where it shows all that there are, or only a short form. */
  private readonly digits: string | undefined;
  private readonly isSum: boolean;

  constructor(
    given: string | number,
    private readonly countsFrom1904: boolean,
  ) {
    const written = typeof given === 'string' ? given : BUILT_IN.find(([, numbers]) => numbers.includes(given))?.[0];
    this.pattern = written && isValidFormat(written) ? written : 'General';
    this.info = getFormatInfo(this.pattern);
    const all = tokenize(this.pattern);
    const end = all.findIndex(({ type }) => type === 'BREAK');
    const tokens = end < 0 ? all : all.slice(0, end);
    const has = (...types: string[]): boolean => tokens.some(({ type }) => types.includes(type));
    const point = tokens.findIndex(({ type }) => type === 'POINT');
    const decimals = point < 0 ? [] : tokens.slice(point).filter(({ type }) => /ZERO|HASH|QMARK/.test(type));
    const isShortForm = has('EXP', 'SCALE') || this.info.type === 'fraction';
    if (has('ZERO', 'HASH', 'QMARK') && !isShortForm)
      this.digits = `0.${decimals.map(({ type }) => (type === 'ZERO' ? '0' : '#')).join('')}`;
    const texts = tokens.flatMap(({ type, value }) => (WORDS.includes(type) ? String(value) : []));
    const namesCurrency = tokens.some(({ type, value }) => type === 'LOCALE' && /^[^-]/.test(String(value)));
    this.isSum =
      isShortForm ||
      has('GROUP', 'CURRENCY') ||
      namesCurrency ||
      /\p{Sc}/u.test(texts.join('')) ||
      CURRENCY_LABELS.includes(texts.join('').trim());
    if (!this.isSum && /\p{L}/u.test(texts.join(''))) this.unit = texts.join('').trim();
  }

  textOf(value: string | number): string {
    const { pattern, info } = this;
    if (typeof value === 'string') return info.isText && pattern !== '@' && value ? format(pattern, value) : value;
    if (info.isDate) return this.moment(value);
    const plain = this.plain(value) + (info.isPercent ? '%' : '');
    if (this.isSum || info.isPercent || pattern === 'General') return plain;
    const shown = format(pattern, value).trim();
    // A minus shown as brackets or in red, and a zero shown as a dash, are still what they are.
    const keepsSign = value >= 0 || shown.startsWith('-');
    return keepsSign && /[\p{L}\d]/u.test(shown) ? shown.replace(/(?<=\d)\.$/, '') : plain;
  }

  /** The cell with all of its digits and no noise, where `textOf` does not give that. */
  exactOf(value: number): { text: string; isRounded: boolean } | undefined {
    if (this.info.isDate) return undefined;
    if (Number.isInteger(value) && !this.info.isPercent)
      return Math.abs(value) < 1e15 ? undefined : { text: String(value), isRounded: false };
    const held = digitsOf(withoutNoise(this.info.isPercent ? value * 100 : value));
    if (Number(this.plain(value)) === Number(held)) return undefined;
    return {
      text: held + (this.info.isPercent ? '%' : this.unit && ` ${this.unit}`),
      isRounded: this.digits !== undefined,
    };
  }

  private plain(value: number): string {
    const whole = this.info.isPercent ? value * 100 : value;
    return this.digits ? format(this.digits, whole).replace(/\.$/, '') : digitsOf(whole);
  }

  private moment(value: number): string {
    const { type } = this.info;
    const clock = Math.round(value * 86_400) % 60 === 0 ? 'hh:mm' : 'hh:mm:ss';
    if (type === 'time' || (type === 'datetime' && value < 1))
      return format(/\[h/i.test(this.pattern) ? clock.replace('hh', '[hh]') : clock, value);
    const serial = value + (this.countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
    return format(type === 'datetime' && !Number.isInteger(value) ? `yyyy-mm-dd ${clock}` : 'yyyy-mm-dd', serial);
  }
}
