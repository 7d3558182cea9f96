import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { mapList, PackedList, type List } from '../packed-list.js';
import { totalsIn } from './totals.js';

export interface Row {
  /** Where it starts in its file: a line, or a sheet's row. It is 0 for a row that is a whole file. */
  line: number;
  cells: string[];
  /** The cells as its sheet shows them, where `cells` has more digits. A journal knows the row by these. */
  shown?: string[];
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
  /** What 1.234 means. Commas between cells come with decimal points, and any other separator leaves it `unsure`. */
  numbers: 'typed' | 'point-unless-shown' | 'unsure';
  /** What stands between the cells of a text file. */
  delimiter?: string;
  /** Each row has another author, so none shows how the others write dates and numbers. */
  isMixed?: boolean;
  /** Where the file is one that a run wrote: how many of its rows that run had entered. */
  enteredBefore?: number;
  /** What a workbook's formats write beside numbers, such as "kg". A field for numbers gets them without it. */
  units?: string[];
  /** In a `typed` file: the cells of each column that look like numbers with a point, but are text. */
  textNumbers?: Map<string, Set<string>>;
  /** The column that tells its rows apart, where the flow has no key and its reader knows better than their cells. */
  idColumn?: string;
}

/** A file that can be read in several ways, of which a person has to pick one. */
export class ReadingDoubt extends SidehandError {
  constructor(
    message: string,
    hint: string,
    readonly setting: 'encoding' | 'sheet' | 'numbers' | 'hiddenRows',
    /** Each value of the setting, with how the file then reads. */
    readonly options: { value: string; sample: string }[],
  ) {
    super('invalid_arguments', message, hint);
  }
}

interface Header {
  index: number;
  /** How many of the wanted columns it has, and how many in all. */
  matches: number;
  width: number;
  /** Where no column is wanted: how many rows from it on have as many cells. */
  fits?: number;
}

export const HEADER_SEARCH_ROWS = 100;
const SPREADSHEET_ERROR = /^#(N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/;
const EXPONENT = /^-?(\d(?:[.,]\d+)?)E\+(\d\d)$/i;
/** From this power of ten on, a spreadsheet shows a number in short. */
const SHORTENED_FROM = 11;

/** What names are compared by: "Full Name", "full_name" and "full-name" are one column. */
export function columnKey(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

export function betterHeader(a: Header, b: Header): number {
  return b.matches - a.matches || (b.fits ?? 0) - (a.fits ?? 0) || b.width - a.width;
}

/** With no names to go by, it is the widest row, unless that has figures and a row above it has none. */
function unnamedHeader(grid: Row[], headers: Header[], widest: Header): Header {
  const figuresIn = (index: number): boolean[] =>
    (grid[index]?.cells ?? []).filter(Boolean).map((cell) => /\d/.test(cell));
  const isNames = ({ index, width }: Header): boolean =>
    index <= widest.index && 2 * width > widest.width && !figuresIn(index).includes(true);
  const header = headers.findLast(isNames) ?? widest;
  const { length } = grid[header.index]?.cells ?? [];
  // Cut at its decimal commas, a file's first row of data would pass for a header below a title.
  if (header.index > 0 && !figuresIn(header.index).includes(false)) return { ...header, fits: -1 };
  const fitting = grid.slice(header.index).filter(({ cells }) => cells.length === length);
  return { ...header, fits: length > 1 ? fitting.length : 0 };
}

/** The header is the row that names most of the columns that the flow uses, whatever stands above it. */
export function findHeader(grid: Row[], wanted: string[]): Header {
  const headers = grid.slice(0, HEADER_SEARCH_ROWS).map(({ cells }, index) => {
    const keys = cells.map(columnKey).filter(Boolean);
    return { index, matches: wanted.filter((key) => keys.includes(key)).length, width: keys.length };
  });
  const [best = { index: 0, matches: 0, width: 0 }] = headers.toSorted(betterHeader);
  if (wanted.length === 0) return unnamedHeader(grid, headers, best);
  // A row of data that repeats the header's word must not win by being wider. Only a title, alone in its row, loses.
  return headers.find(({ matches, width }) => matches > 0 && matches === best.matches && width > 1) ?? best;
}

function isMalformed(cells: string[], columns: string[], used: number[]): boolean {
  return cells.slice(columns.length).some(Boolean) || used.some((index) => index >= cells.length);
}

function isShortened(cell: string): boolean {
  const [, digits = '', power = 0] = EXPONENT.exec(cell) ?? [];
  return Number(power) >= SHORTENED_FROM && digits.replace(/\D/, '').length <= Number(power);
}

function problemWith(cells: string[], columns: string[], used: number[]): string | undefined {
  if (isMalformed(cells, columns, used)) {
    return `It has ${cells.length} cell(s) where the header has ${columns.length}. Look for a missing quote or separator, or a note that is not a row.`;
  }
  const cut = used.find((index) => isShortened(cells[index] ?? ''));
  if (cut !== undefined) {
    return `Its ${quote(columns[cut] ?? '')} is ${cells[cut]}, a long number whose last digits a spreadsheet has dropped. Take it again from its source, into a column that is formatted as text.`;
  }
  const broken = used.find((index) => SPREADSHEET_ERROR.test(cells[index] ?? ''));
  if (broken === undefined) return undefined;
  return `Its ${quote(columns[broken] ?? '')} holds the spreadsheet error ${cells[broken]}.`;
}

const tidy = (cells: string[]): string[] => cells.map((cell) => cell.trim().normalize('NFC'));

/** Gathers the rows below a header: trimmed, without blank rows and without columns that have neither name nor content. */
export class TableBuilder {
  private readonly names: string[];
  private readonly used: number[];
  private readonly kept: boolean[];
  private readonly textNumbers = new Map<string, Set<string>>();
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
    this.body.push({
      line: row.line,
      cells,
      problem: row.problem ?? problem,
      malformed,
      shown: row.shown && tidy(row.shown),
    });
  }

  /** For a file that has numbers of its own: a cell that it holds as text. */
  noteText(column: number, text: string): void {
    if (!/^\s*-?\d+\.\d+\D*$/.test(text)) return;
    const key = columnKey(this.names[column] ?? '');
    this.textNumbers.set(key, (this.textNumbers.get(key) ?? new Set<string>()).add(text.trim()));
  }

  finish(numbers: Table['numbers']): Table {
    const { names, body } = this;
    const kept = [...names.keys()].filter((index) => this.kept[index]);
    const totals = totalsIn(body);
    const rows = mapList(body, (row, position): Row => ({
      ...row,
      cells: kept.map((index) => row.cells[index] ?? ''),
      shown: row.shown && kept.map((index) => row.shown?.[index] ?? ''),
      malformed: row.malformed?.filter((_, index) => this.kept[index] ?? true),
      ...(totals.has(position) && { problem: 'It looks like a row of totals. Delete it.' }),
    }));
    return {
      columns: kept.map((index) => names[index] || `column ${index + 1}`),
      rows,
      numbers,
      textNumbers: this.textNumbers,
    };
  }
}
