// Infers the format that turned a cell into the entered value, so that other rows are written in the same way.
import { SidehandError } from '../../contract/errors.js';
import { plainText } from '../../contract/names.js';
import { formatter } from '../../flow/file/formats.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { monthNamed, weekdaysNamed, type DecimalMark } from '../../language/locale.js';
import { agrees, type Moment } from '../../language/moment.js';
import { numberReadings } from '../../language/numbers.js';
import { parseValue, type Notation, type Value } from '../../language/value.js';
import { isClearlyDate, writtenAs, type Form } from '../../language/written.js';
import type { EnteredField } from './step.js';
import { standsIn } from './words.js';

/** A cell, with its column. */
export interface Cell {
  text: string;
  /** Of the whole column. */
  cells: string[];
  /** Reads a cell of that column as a run would. */
  parse: (text: string) => Value;
}

/** The site's notation of dates and numbers, as far as its pages show it. */
export interface SiteNotation extends Notation {
  language?: string;
}

export interface Conversion {
  /** The format after the bar in `{{column | format}}`, and the fixed text around that template. */
  format?: string;
  before?: string;
  after?: string;
  /** Options for reading the rows that were ambiguous, and that the entered value settles. */
  notation?: NotationOptions;
  /** A conversion with day and month swapped that fits equally well. */
  rival?: Conversion;
}

const GUESSES: NotationOptions[] = [
  { dateOrder: 'dmy' },
  { dateOrder: 'mdy' },
  { dateOrder: 'ymd' },
  { decimal: 'point' },
  { decimal: 'comma' },
];
const FORMS: Partial<Record<EnteredField['kind'], Form>> = {
  date: 'date',
  time: 'time',
  month: 'month',
  'datetime-local': 'datetime-local',
  number: 'number',
  range: 'number',
  checkbox: 'answer',
};

const bare = (text: string): string => plainText(text).replace(/[^\p{L}\p{N}]/gu, '');
const isSameNumber = (one: string, other: string): boolean => Number(one) === Number(other);

/** Undefined if the value has no such form. */
export function formatted(format: string, value: Value, locale?: string): string | undefined {
  try {
    return formatter(format, locale)(value).text;
  } catch (error) {
    if (error instanceof SidehandError) return undefined;
    throw error;
  }
}

/** The readings of a cell. If it is ambiguous, each comes with the option that would select it. */
function meaningsOf({ text, parse }: Cell): [Value, NotationOptions][] {
  const own = parse(text);
  if (own.numbers.length < 2 && own.moments.length < 2) return [[own, {}]];
  return GUESSES.map((guess): [Value, NotationOptions] => [parseValue(text, guess), guess]).filter(
    ([{ numbers, moments }, { decimal }]) => (decimal ? numbers : moments).length === 1,
  );
}

/** The notation of a typed number, as a format that never rounds. */
function numberFormat(typed: string, mark: DecimalMark): Conversion | undefined {
  const [, before = '', body, after = ''] = /^([^\d-]*)-?(\d(?:[\d.,'’\s]*\d)?)(?![.,])(\D*)$/.exec(typed) ?? [];
  if (!body) return undefined;
  const point = mark === 'comma' ? ',' : '.';
  const [whole = '', fraction = ''] = body.split(point);
  const group = /\D/.exec(whole)?.[0];
  const digits = group ? `#${group}##0` : '0'.repeat(whole.startsWith('0') ? whole.length : 1);
  const places = fraction.length === 2 || fraction.endsWith('0') ? fraction.length : 0;
  return { format: `${digits}${point}${'0'.repeat(places)}#*`, before, after };
}

/** A whole number shows no decimal mark, so take the site's, or else the column's. */
function usualMark({ cells }: Cell, site: SiteNotation): DecimalMark {
  const shown = cells.map(numberReadings).find(({ length }) => length === 1);
  return site.decimal ?? shown?.[0]?.mark ?? 'point';
}

function asNumber(typed: string, value: Value, cell: Cell, site: SiteNotation): Conversion | undefined {
  const [digits = ''] = value.numbers;
  const [reading, other] = numberReadings(typed).filter((one) => digits && isSameNumber(one.digits, digits));
  const conversion = reading && numberFormat(typed, other ? usualMark(cell, site) : reading.mark);
  const text = conversion?.format && formatted(conversion.format, value);
  const again = text ? numberReadings(`${conversion.before}${text}${conversion.after}`) : [];
  return again.some((one) => isSameNumber(one.digits, digits)) ? conversion : undefined;
}

/** The format codes that one piece of a written date may stand for, the likeliest first. */
function codesFor(pieces: string[], at: number, moment: Moment, language?: string): string[] {
  const piece = pieces[at] ?? '';
  if (/^[ap]m$/i.test(piece)) return ['AM/PM'];
  if (!/\d/.test(piece)) {
    const names = [
      ...(monthNamed(piece, language) ? ['mmmm', 'mmm'] : []),
      ...(piece.length > 1 && weekdaysNamed(piece, language).length > 0 ? ['dddd', 'ddd'] : []),
    ];
    return [...names, /\p{L}/u.test(piece) ? `"${piece}"` : piece];
  }
  if (pieces[at - 1] === ':') return [pieces[at - 3] === ':' ? 'ss' : 'mm'];
  if (pieces[at + 1] === ':') return piece.length > 1 ? ['hh'] : ['h'];
  if (piece.length > 4) return ['yyyymmdd', 'ddmmyyyy', 'mmddyyyy', 'yyyymm'];
  if (piece.length === 4) return ['yyyy'];
  const isPadded = piece.startsWith('0') || (piece.length > 1 && !pieces.some((one) => /^\d$|\p{L}/u.test(one)));
  const parts = { d: moment.day, m: moment.month, yy: (moment.year ?? NaN) % 100 };
  return Object.entries(parts)
    .filter(([, number]) => number === Number(piece))
    .map(([code]) => (isPadded && code !== 'yy' ? code + code : code));
}

/** Each format that writes the value as it was typed. */
function dateFormats(typed: string, value: Value, { language }: SiteNotation): Conversion[] {
  const [moment] = value.moments;
  if (!moment || typed.length > 40) return [];
  const pieces = typed.match(/\d+|\p{L}+|[^\d\p{L}]+/gu) ?? [];
  const formats = pieces.reduce(
    (starts, _, at) => starts.flatMap((start) => codesFor(pieces, at, moment, language).map((code) => start + code)),
    [''],
  );
  return formats.flatMap((format): Conversion[] => {
    const parts = format.replace(/"[^"]*"|h+:mm|AM\/PM|d{3,}/g, '').match(/d+|m+|y+/g) ?? [];
    const distinct = new Set(parts.map((part) => part[0]));
    const isWhole = parts.length === 0 ? format.includes(':') : distinct.has('m') && distinct.size > 1;
    if (!isWhole || distinct.size < parts.length || /[{}|]/.test(format)) return [];
    const fits = (locale?: string): boolean => plainText(formatted(format, value, locale) ?? '') === plainText(typed);
    if (fits()) return [{ format }];
    return language && fits(language) ? [{ format, notation: { locale: language } }] : [];
  });
}

const isDayFirst = ({ format = '' }: Conversion): boolean => /^[^m]*d/.test(format);

function asDate(field: EnteredField, typed: string, cell: Cell, site: SiteNotation): Conversion | undefined {
  const all = meaningsOf(cell).flatMap(([value, notation]) => {
    const means = ({ moments }: Value): boolean => moments.some((one) => agrees(one, value.moments[0] ?? {}));
    return dateFormats(typed, value, site).map((one) => ({
      ...one,
      notation: { ...notation, ...one.notation },
      // Prefer the usual reading: a date with dots starts with the day, and one such as 27/03/04 seldom with the year.
      likelihood:
        Number(means(parseValue(typed)) && !/^(yy\W|m+\.)/.test(one.format ?? '')) +
        Number(isDayFirst(one) === (site.dateOrder === 'dmy') && site.dateOrder !== undefined),
    }));
  });
  const [best, ...others] = all.toSorted((a, b) => b.likelihood - a.likelihood);
  if (!best) return undefined;
  // A field that can only be picked from a calendar takes an ISO date.
  if (field.kind === 'picked' && /d/.test(best.format ?? '') && !best.format?.includes(':'))
    return { format: 'yyyy-mm-dd', notation: { dateOrder: best.notation.dateOrder } };
  const rival = others.find(
    (one) =>
      one.likelihood === best.likelihood && isDayFirst(one) !== isDayFirst(best) && !best.format?.startsWith('y'),
  );
  const isCopied = rival && best.notation.dateOrder && plainText(typed) === plainText(cell.text);
  return isCopied ? { format: 'text' } : { ...best, rival };
}

/** Inputs of type date, number and the like convert a cell themselves, so they need no format. */
function asForm(form: Form, held: string, cell: Cell): Conversion | undefined {
  const [, notation] =
    meaningsOf(cell).find(([value]) => {
      const written = writtenAs(form, value);
      if (typeof written !== 'string') return false;
      return written === held || (form === 'number' && written && held && isSameNumber(written, held));
    }) ?? [];
  return notation && { notation };
}

/** Whether the column holds decimal amounts. Codes such as 007 or +49 must stay as they are, so they rule it out. */
function hasAmounts({ cells, parse }: Cell): boolean {
  const values = cells.filter(Boolean).map(parse);
  return (
    values.every(({ text, numbers, unit }) => numbers.length === 1 && !unit && !/^(\+|0\d)/.test(text)) &&
    values.some(({ numbers }) => numbers[0]?.includes('.'))
  );
}

/** The conversion for a field whose value differs from the cell. Amounts still get the site's notation. */
export function plainConversion({ kind, values }: EnteredField, cell: Cell, site: SiteNotation): Conversion {
  if (kind === 'choices') return { format: 'split' };
  if (kind !== 'text' || !hasAmounts(cell)) return {};
  const [typed = ''] = values;
  const [reading, other] = numberReadings(typed);
  return (reading && !other && numberFormat(typed, reading.mark)) || (numberFormat('1', usualMark(cell, site)) ?? {});
}

function asText(field: EnteredField, typed: string, cell: Cell, site: SiteNotation): Conversion | undefined {
  const isSame = plainText(typed) === plainText(cell.text);
  const isTyped = field.kind === 'text' || field.kind === 'picked';
  if (!/\d/.test(typed) || (isSame && !isTyped)) return isSame ? {} : undefined;
  // An amount that was typed unchanged gets a format too, since the next file may use another notation.
  if (!isSame || hasAmounts(cell)) {
    for (const [value, notation] of meaningsOf(cell)) {
      const conversion = asNumber(typed, value, cell, site);
      if (conversion) return { ...conversion, notation };
    }
  }
  const hasDates = (): boolean => cell.cells.every((text) => !text || isClearlyDate(cell.parse(text)));
  return (!isSame || hasDates() ? asDate(field, typed, cell, site) : undefined) ?? (isSame ? {} : undefined);
}

/** Undefined if the field's value cannot have come from the cell. */
export function conversionOf(field: EnteredField, cell: Cell, site: SiteNotation): Conversion | undefined {
  const [held = ''] = field.values;
  if (field.values.length > 1 || field.kind === 'choices') {
    const sorted = (items: string[]): string => items.map(plainText).filter(Boolean).sort().join('\n');
    if (sorted(cell.text.split(/[,;\n，；、]/)) === sorted(field.values)) return { format: 'split' };
    if (field.values.length > 1) return undefined;
  }
  const form = FORMS[field.kind];
  if (form) return asForm(form, held, cell) ?? (plainText(held) === plainText(cell.text) ? {} : undefined);
  if (!cell.text)
    return [held, ...(field.spellings ?? [])].includes('') ? plainConversion(field, cell, site) : undefined;
  for (const typed of [held, ...(field.spellings ?? [])]) {
    const conversion = asText(field, typed.trim(), cell, site);
    if (conversion) return conversion;
  }
  // Ignore separators that an input mask adds, as to a telephone number. In an amount they matter.
  if (bare(cell.text) && bare(cell.text) === bare(held) && !/^[-\d.,]+$/.test(held)) return {};
  // A picker finds "K-11 Borg AS" by its code or its name.
  return field.kind === 'choice' && cell.text.length > 2 && standsIn(held, cell.text) ? {} : undefined;
}
