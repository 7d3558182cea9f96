import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { columnKey } from '../flow.js';
import { mapList, PackedList, type List } from '../packed-list.js';

export interface Row {
  /** Where it starts in its file: a line, or a sheet's row. */
  line: number;
  cells: string[];
  /** Why it cannot be entered as it is. */
  problem?: string;
  /** The cells as they were written, where they don't fit the header. */
  malformed?: string[];
  /** Where a row from the journal once stood: its file, and its place among that file's rows. */
  origin?: { file?: string; number?: number };
}

export interface Table {
  columns: string[];
  rows: List<Row>;
  /** What 1.234 means. It is `unsure` in a file with semicolons, which come with decimal commas. */
  numbers: 'typed' | 'point-unless-shown' | 'unsure';
  /** Where the file is one that a run wrote: how many of its rows that run had entered. */
  enteredBefore?: number;
  /** What a workbook's formats write beside numbers, such as "kg". A field for numbers gets them without it. */
  units?: string[];
  warnings?: string[];
}

interface Header {
  index: number;
  /** How many of the wanted columns it has, and how many in all. */
  matches: number;
  width: number;
}

export const HEADER_SEARCH_ROWS = 100;
const SPREADSHEET_ERROR = /^#(N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/;
const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt|合计|合計):?$/i;

export function betterHeader(a: Header, b: Header): number {
  return b.matches - a.matches || b.width - a.width;
}

/** The header is the row that names most of the columns that the flow uses, whatever stands above it. */
export function findHeader(grid: Row[], wanted: string[]): Header {
  const headers = grid.slice(0, HEADER_SEARCH_ROWS).map(({ cells }, index) => {
    const keys = cells.map(columnKey).filter(Boolean);
    return { index, matches: wanted.filter((key) => keys.includes(key)).length, width: keys.length };
  });
  const [best = { index: 0, matches: 0, width: 0 }] = headers.toSorted(betterHeader);
  // A row of data that repeats the header's word must not win by being wider. Only a title, alone in its row, loses.
  return headers.find(({ matches, width }) => matches > 0 && matches === best.matches && width > 1) ?? best;
}

function isMalformed(cells: string[], columns: string[], used: number[]): boolean {
  return cells.slice(columns.length).some(Boolean) || used.some((index) => index >= cells.length);
}

function problemWith(cells: string[], columns: string[], used: number[]): string | undefined {
  if (isMalformed(cells, columns, used)) {
    return `It has ${cells.length} cell(s) where the header has ${columns.length}. Look for a missing quote or separator, or a note that is not a row.`;
  }
  const broken = used.find((index) => SPREADSHEET_ERROR.test(cells[index] ?? ''));
  if (broken === undefined) return undefined;
  return `Its ${quote(columns[broken] ?? '')} holds the spreadsheet error ${cells[broken]}.`;
}

function isTotals({ cells }: Row): boolean {
  const [label = '', ...others] = cells.filter(Boolean);
  return TOTAL.test(label) && others.every((cell) => !/\p{L}/u.test(cell));
}

const tidy = (cells: string[]): string[] => cells.map((cell) => cell.trim().normalize('NFC'));

/** Gathers the rows below a header: trimmed, without blank rows and without columns that have neither name nor content. */
export class TableBuilder {
  private readonly names: string[];
  private readonly used: number[];
  private readonly kept: boolean[];
  private readonly body = new PackedList<Row>();

  constructor(header: Row | undefined, wanted: string[]) {
    this.names = tidy(header?.cells ?? []);
    const keys = this.names.map(columnKey);
    const twice = wanted.find((key) => keys.indexOf(key) !== keys.lastIndexOf(key));
    if (twice) throw invalidArguments(`Line ${header?.line} has two columns named ${quote(twice)}.`, 'Rename one.');
    this.used = wanted.map((key) => keys.indexOf(key));
    this.kept = this.names.map(Boolean);
  }

  add(row: Row): void {
    const { names, kept } = this;
    const cells = tidy(row.cells);
    if (!cells.some(Boolean) && !row.problem) return;
    for (const index of kept.keys()) kept[index] ||= Boolean(cells[index]);
    const repeatsHeader = cells.every((cell, index) => cell === (names[index] ?? ''));
    const problem = repeatsHeader ? 'It repeats the header. Delete it.' : problemWith(cells, names, this.used);
    const malformed = isMalformed(cells, names, this.used) ? cells : undefined;
    this.body.push({ line: row.line, cells, problem: row.problem ?? problem, malformed });
  }

  finish(numbers: Table['numbers']): Table {
    const { names, body } = this;
    const kept = [...names.keys()].filter((index) => this.kept[index]);
    const rows = mapList(body, (row, position): Row => {
      const isLast = position > 0 && position === body.length - 1;
      return {
        ...row,
        cells: kept.map((index) => row.cells[index] ?? ''),
        malformed: row.malformed?.filter((_, index) => this.kept[index] ?? true),
        ...(isLast && isTotals(row) && { problem: 'It looks like a row of totals. Delete it.' }),
      };
    });
    return { columns: kept.map((index) => names[index] || `column ${index + 1}`), rows, numbers };
  }
}
