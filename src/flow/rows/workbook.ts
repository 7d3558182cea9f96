import { convertBinary, type Workbook } from '@borgar/xlsx-convert';
import { format, getFormatInfo, isValidFormat } from 'numfmt';
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { columnKey } from '../flow.js';
import { betterHeader, findHeader, tableBelow, type Row, type Table } from './table.js';

type Sheet = Workbook['sheets'][number];
type Cell = Sheet['cells'][string];

const DAYS_FROM_1900_TO_1904 = 1462;

/** The 15 digits that a spreadsheet shows, without the binary noise behind them or an exponent. */
function digitsOf(value: number): string {
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 15 });
}

function numberText(value: number, pattern: string, book: Workbook): string {
  if (!isValidFormat(pattern)) return digitsOf(value);
  const { type, isDate, isPercent } = getFormatInfo(pattern);
  if (isDate) {
    const clock = Math.round(value * 86_400) % 60 === 0 ? 'hh:mm' : 'hh:mm:ss';
    if (type === 'time') return format(pattern.includes('[h') ? clock.replace('hh', '[hh]') : clock, value);
    const serial = value + (book.calculationProperties?.epoch === 1904 ? DAYS_FROM_1900_TO_1904 : 0);
    return format(type === 'datetime' && !Number.isInteger(value) ? `yyyy-mm-dd ${clock}` : 'yyyy-mm-dd', serial);
  }
  if (isPercent) return `${digitsOf(value * 100)}%`;
  // What the sheet shows is kept where it only pads (00123, 12.50, 012-345), and never where it rounds.
  const shown = format(pattern, value).trim();
  const padded = /^[0\\\- ]+$/.test(pattern) ? Number.isInteger(value) : /^-?[\d.]+$/.test(shown) && +shown === value;
  return padded ? shown : digitsOf(value);
}

function cellText(cell: Cell, book: Workbook): string {
  // A formula that was saved without its result.
  if (cell.v === undefined || cell.v === null) return cell.f === undefined ? '' : '#CALC!';
  if (typeof cell.v !== 'number') return String(cell.v);
  return numberText(cell.v, book.styles?.[cell.s ?? 0]?.numberFormat ?? 'General', book);
}

function position(address: string): { line: number; column: number } {
  const letters = [...address.replace(/\d+$/, '')];
  const column = letters.reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0) - 1;
  return { line: Number(address.slice(letters.length)), column };
}

function gridOf(sheet: Sheet, book: Workbook): Row[] {
  const lines = new Map<number, string[]>();
  let width = 0;
  for (const [address, cell] of Object.entries(sheet.cells)) {
    const text = cellText(cell, book);
    if (!text) continue;
    const { line, column } = position(address);
    const cells = lines.get(line) ?? [];
    cells[column] = text;
    lines.set(line, cells);
    width = Math.max(width, column + 1);
  }
  // A cell that is merged down its column belongs to each of those rows.
  for (const [top, bottom] of (sheet.merges ?? []).map((range) => range.split(':').map(position))) {
    if (!top || !bottom) continue;
    const text = lines.get(top.line)?.[top.column] ?? '';
    for (let line = top.line + 1; line <= bottom.line; line++) {
      const cells = lines.get(line);
      if (cells) cells[top.column] = text;
    }
  }
  return [...lines]
    .sort(([a], [b]) => a - b)
    .map(([line, cells]) => ({ line, cells: Array.from({ length: width }, (_, column) => cells[column] ?? '') }));
}

/** XLSX. Without a sheet's name, it is the one visible sheet that has the flow's columns. */
export async function readWorkbook(bytes: Buffer, wanted: string[], sheetName?: string): Promise<Table> {
  const book = await convertBinary(bytes, 'rows.xlsx').catch((error: unknown) => {
    throw invalidArguments(
      `It is not a readable workbook (${messageOf(error)}).`,
      'Save it as XLSX, with no password.',
    );
  });
  const listed = (sheets: { name: string }[]): string => sheets.map(({ name }) => quote(name)).join(', ');
  const candidates = book.sheets
    .filter((sheet) => (sheetName ? columnKey(sheet.name) === columnKey(sheetName) : !sheet.hidden))
    .map((sheet) => {
      const grid = gridOf(sheet, book);
      return { name: sheet.name, grid, ...findHeader(grid, wanted) };
    })
    .sort(betterHeader);
  const [best] = candidates;
  if (!best) {
    throw invalidArguments(`It has no such sheet. Its sheets are ${listed(book.sheets)}.`, 'Name one with --sheet.');
  }
  const fitting = candidates.filter(({ matches, index, grid }) => matches === wanted.length && grid.length > index + 1);
  if (fitting.length > 1) {
    throw invalidArguments(`The sheets ${listed(fitting)} all have the flow's columns.`, 'Choose one with --sheet.');
  }
  const chosen = fitting[0] ?? best;
  return tableBelow(chosen.grid, chosen, wanted, 'typed');
}
