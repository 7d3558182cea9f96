// How a cell became the value that was entered.
import { foldSpace } from '../../contract/text.js';
import { Columns, type NotationOptions } from '../../flow/rows/columns.js';
import { formatter, requireForm } from '../../flow/file/formats.js';
import type { Value } from '../../language/value.js';
import type { Form } from '../../language/written.js';
import type { EnteredField } from './step.js';

export interface Column {
  name: string;
  /** Of every row, the first row's first. */
  cells: string[];
}

export interface Conversion {
  /** What follows the bar in the template. */
  format?: string;
  /** 3: the same text. 2: the same date, number or choice. 1: it may be. */
  certainty: 1 | 2 | 3;
  /** The column does not show how it writes dates or numbers, but what was entered does. */
  notation?: NotationOptions;
  doubt?: string;
}

const NUMERIC_DATES = ['/', '.', '-'].flatMap((mark) =>
  ['dd mm yyyy', 'mm dd yyyy', 'yyyy mm dd', 'd m yyyy', 'm d yyyy', 'yyyy m d', 'dd mm yy', 'mm dd yy', 'm d yy'].map(
    (order) => order.replaceAll(' ', mark),
  ),
);
const DATES = [
  ...NUMERIC_DATES,
  'd mmm yyyy',
  'dd mmm yyyy',
  'd mmmm yyyy',
  'mmm d, yyyy',
  'mmmm d, yyyy',
  'dd-mmm-yyyy',
  'yyyymmdd',
  'mm/yyyy',
];
const TIMES = ['hh:mm', 'hh:mm:ss', 'h:mm AM/PM', 'hh:mm AM/PM'];
const MOMENTS = [...DATES, ...TIMES, ...DATES.flatMap((date) => TIMES.map((time) => `${date} ${time}`))];
const NOTATIONS: NotationOptions[] = [
  {},
  { dateOrder: 'dmy', decimal: 'point' },
  { dateOrder: 'mdy', decimal: 'comma' },
];
const FORMS: Partial<Record<string, Form>> = {
  date: 'date',
  time: 'time',
  month: 'month',
  'datetime-local': 'datetime-local',
  number: 'number',
  checkbox: 'answer',
};

const plain = (text: string): string => foldSpace(text).normalize('NFKC').toLowerCase();
const bare = (text: string): string => plain(text).replace(/[^\p{L}\p{N}]/gu, '');

function attempt(convert: () => string): string | undefined {
  try {
    return convert();
  } catch {
    return undefined;
  }
}

/** Reads a cell of the column as a run would. */
function parserOf({ name, cells }: Column, options: NotationOptions): (text: string) => Value {
  const rows = cells.map((cell, line) => ({ line, cells: [cell] }));
  const columns = new Columns({ columns: [name], rows, numbers: 'point-unless-shown' }, options);
  return (text) => columns.parse(name, text);
}

/** The number format that the value is written in, widened so that it rounds no row. */
function numberFormat(
  value: string,
  cell: string,
  { cells }: Column,
  parse: (text: string) => Value,
): string | undefined {
  const [, whole, decimals = ''] = /^-?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?$/.exec(value) ?? [];
  const numberIn = (text: string): string | undefined => attempt(() => requireForm('number', parse(text)));
  if (!whole || Number(numberIn(cell) || NaN) !== Number(value.replaceAll(',', ''))) return undefined;
  const places = cells.reduce(
    (most, one) => Math.max(most, /\.(\d*[1-9])/.exec(numberIn(one) ?? '')?.[1]?.length ?? 0),
    decimals.length,
  );
  const digits = whole.includes(',') ? '#,##0' : whole.startsWith('0') ? '0'.repeat(whole.length) : '0';
  return places > 0 ? `${digits}.${'0'.repeat(places)}` : digits;
}

function converted(field: EnteredField, column: Column, options: NotationOptions): Conversion | undefined {
  const [[cell = ''], [value = '']] = [column.cells, field.values];
  const parse = parserOf(column, options);
  const formatted = (pattern: string): string | undefined => attempt(() => formatter(pattern)(parse(cell)).text);
  const isDate = field.kind !== 'number' && field.kind !== 'checkbox';
  const settled = (asDate: boolean): NotationOptions =>
    asDate ? { dateOrder: options.dateOrder } : { decimal: options.decimal };
  const form = FORMS[field.kind];
  if (form) {
    const taken = attempt(() => requireForm(form, parse(cell)));
    const isSame = taken === value || (field.kind === 'number' && taken && value && Number(taken) === Number(value));
    return isSame ? { certainty: 2, notation: settled(isDate) } : undefined;
  }
  if (!/\d/.test(cell) || !/\d/.test(value)) return undefined;
  const number = numberFormat(value, cell, column, parse);
  if (number) return { format: number, certainty: 2, notation: settled(false) };
  if (attempt(() => requireForm('moment', parse(cell))) === undefined) return undefined;
  const [format, ...others] = MOMENTS.filter((one) => plain(formatted(one) ?? '') === plain(value));
  if (!format) return undefined;
  const isEitherOrder = format.startsWith('d') && others.some((other) => other.startsWith('m'));
  const doubt = isEitherOrder ? 'its day and month are the same, so check which comes first' : undefined;
  // A date that cannot be typed is picked from its calendar, which takes it as ISO.
  return {
    format: field.kind === 'picked' && DATES.includes(format) ? 'yyyy-mm-dd' : format,
    certainty: 2,
    notation: settled(true),
    doubt,
  };
}

/** Undefined if the column's first cell is not what the field was given. */
export function conversionOf(field: EnteredField, column: Column, options: NotationOptions): Conversion | undefined {
  const [cell = ''] = column.cells;
  const [value = ''] = field.values;
  if (field.values.length > 1 || field.kind === 'choices') {
    const sorted = (items: string[]): string => items.map(plain).filter(Boolean).sort().join('\n');
    if (sorted(cell.split(/[,;\n]/)) === sorted(field.values)) return { format: 'split', certainty: 3 };
    if (field.values.length > 1) return undefined;
  }
  if ([value, ...(field.spellings ?? [])].some((one) => plain(one) === plain(cell))) return { certainty: 3 };
  // The column's own notation goes first. Another is tried only where that leaves the cell ambiguous.
  const own = parserOf(column, options)(cell);
  const isSettled = (['date', 'number'] as const).some((form) => attempt(() => requireForm(form, own)) !== undefined);
  for (const guess of isSettled ? [{}] : NOTATIONS) {
    for (const one of [value, ...(field.spellings ?? [])]) {
      const conversion = converted({ ...field, values: [one] }, column, { ...guess, ...options });
      if (conversion) return conversion;
    }
  }
  if (!bare(cell) || field.kind === 'checkbox') return undefined;
  // A mask adds separators to a telephone number. In an amount they would mean something.
  if (bare(cell) === bare(value) && !/^[-\d.,]+$/.test(value)) return { certainty: 2 };
  if (/^-?\d+,\d+$/.test(value) && Number(value.replace(',', '.')) === Number(cell)) {
    return { certainty: 1, doubt: 'it was entered with a decimal comma, so write the column that way' };
  }
  const isChoice = field.kind.startsWith('choice');
  if (isChoice && cell.length > 2 && plain(value).includes(plain(cell))) {
    return { certainty: 1, doubt: "the cell is only a part of the option's label, and a choice needs all of it" };
  }
  return undefined;
}
