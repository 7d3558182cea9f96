// Which cells of a saved workbook are numbers and dates. A column has them only if its texts leave no doubt.
import { inCenturies } from '../../language/moment.js';
import { shifted } from '../../language/numbers.js';
import { Evidence, parseValue, type Notation, type Value } from '../../language/value.js';
import { hasWord, isWord } from '../../language/words.js';
import { isClearlyDate } from '../../language/written.js';

export interface TypedCell {
  number: string;
  /** A spreadsheet's format that shows all of it. */
  format: string;
}
/** What a cell of a run's own rows means, by its column. */
export type CellParser = (column: string, text: string) => Value;
export type CellTyper = (text: string) => TypedCell | undefined;

/** The significant digits that a spreadsheet keeps. */
const MOST_DIGITS = 15;
const DAY_MS = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
/** A leading zero, a plus, an exponent or a long run of digits makes it a code. */
const CODE = /^\D*0\d|^\+\d[\d ]*$|\de[+-]?\d|^\d{10}\d*$/i;
/** What reads back from a workbook as the same text. */
const PLAIN = /^(?:(?!-[0.]*$)-?\d+(?:\.\d+)?|\d{4}-\d\d-\d\d(?: (?!00:00)\d\d:\d\d)?)$/;

function numberCell({ text, numbers: [digits, other], currency, unit }: Value): TypedCell | undefined {
  if (!digits || other || (unit && unit !== '%') || CODE.test(text)) return undefined;
  if (digits.replace(/\D/g, '').length > MOST_DIGITS) return undefined;
  const places = digits.split('.')[1]?.replace(/./g, '0');
  const shape = (currency ? '#,##0' : '0') + (places ? `.${places}` : '');
  if (unit) return { number: shifted(digits, -2), format: `${shape}%` };
  if (!currency) return { number: digits, format: shape };
  const sign = `[$${currency}]`;
  return { number: digits, format: /\d\)?$/.test(text) ? sign + shape : `${shape} ${sign}` };
}

function dateCell(value: Value): TypedCell | undefined {
  const [moment, other] = value.moments.flatMap((one) => inCenturies(one));
  if (!moment || other) return undefined;
  const { year = 1899, month = 12, day = 30, hour, minute = 0, second = 0 } = moment;
  const isTime = moment.year === undefined && /\d:\d\d/.test(value.text);
  // Spreadsheets disagree on the days of 1900, and have none before it.
  if (!Number.isInteger(second) || !(isTime || (isClearlyDate(value) && year > 1900))) return undefined;
  const clock = hour === undefined ? '' : `hh:mm${second ? ':ss' : ''}`;
  return {
    number: String((Date.UTC(year, month - 1, day, hour ?? 0, minute, second) - DAY_ZERO) / DAY_MS),
    format: isTime ? clock : `yyyy-mm-dd ${clock}`.trim(),
  };
}

function holdsIds(header: string, texts: string[]): boolean {
  if (isWord('identifier', header) || /^[#№]$/.test(header.trim())) return true;
  if (!texts.every((text) => /^[\d ]+$/.test(text))) return false;
  const isOneLength = texts.every(({ length }) => length >= 5 && length === texts[0]?.length);
  return (
    hasWord('identifier', header.replaceAll('_', ' ')) || (isOneLength && texts.some((text) => !text.endsWith('0')))
  );
}

function typerOf(header: string, cells: string[], usual: Notation, parseOwn?: CellParser): CellTyper | undefined {
  const texts = cells.filter((text) => /\d/.test(text));
  const evidence = new Evidence(texts);
  const notation = evidence.notation(usual);
  const by =
    (cellOf: (value: Value) => TypedCell | undefined): CellTyper =>
    (text) => {
      if (!parseOwn) return cellOf(parseValue(text, notation));
      const value = PLAIN.test(text) && parseOwn(header, text);
      return value && value.numbers.every((digits) => digits === text) ? cellOf(value) : undefined;
    };
  const asNumber = by(numberCell);
  const asDate = by(dateCell);
  const mayBeTyped = texts.length > 0 && !evidence.mixesCurrencies && !holdsIds(header, texts);
  const typer = mayBeTyped ? [asNumber, asDate].find((one) => texts.every(one)) : undefined;
  // Saved as text, a run's own 2.125 could be read back as 2125.
  return typer ?? (parseOwn && ((text) => (/\.\d{3}$/.test(text) ? asNumber(text) : undefined)));
}

/** A typer for each column that is not text. A run's own rows may be input again, so they must read back unchanged. */
export function cellTypers([headers = [], ...rows]: string[][], parseOwn?: CellParser): (CellTyper | undefined)[] {
  const usual = new Evidence(parseOwn ? [] : rows.flat()).notation();
  const column = (index: number): string[] => rows.map((cells) => cells[index] ?? '');
  return headers.map((header, index) => typerOf(header, column(index), usual, parseOwn));
}
