// The rows of an XLSX file.
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { counted } from '../../recordings/report.js';
import { Grid, type GridRow } from './sheet.js';
import {
  columnKey,
  betterHeader,
  findHeader,
  HEADER_SEARCH_ROWS,
  ReadingDoubt,
  TableBuilder,
  type Row,
  type Table,
} from './table.js';
import { Workbook, type Sheet } from './xlsx.js';

export interface WorkbookOptions {
  sheet?: string;
  /** What to do with rows that are hidden or filtered out. */
  hiddenRows?: 'skip' | 'include';
  /** Which value is meant of a cell that shows fewer digits than it holds. */
  numbers?: 'shown' | 'exact';
}

/** A sheet that may hold the rows, with its header. */
type Candidate = ReturnType<typeof findHeader> & { name: string; grid: Grid; row?: Row };

const LINES_NAMED = 10;

function unreadable(error: unknown): never {
  throw invalidArguments(`It is not a readable workbook (${messageOf(error)}).`, 'Save it as XLSX, with no password.');
}

function topOf(grid: Grid): Row[] {
  const top: Row[] = [];
  for (const row of grid) if (top.push(row) === HEADER_SEARCH_ROWS) break;
  return top;
}

function problemIn(
  { uncalculated, cut, cells }: GridRow,
  names: string[],
  isUsed: (column: number) => boolean,
): string | undefined {
  const formula = uncalculated?.find(isUsed);
  if (formula !== undefined)
    return `The formula in its ${quote(names[formula] ?? '')} was never calculated. Open the workbook in a spreadsheet program, and save it.`;
  const long = cut?.find(isUsed);
  if (long === undefined) return undefined;
  return `Its ${quote(names[long] ?? '')} is the number ${cells[long]}, of which a spreadsheet keeps only 15 digits. Format the column as text, and type it again.`;
}

function tableIn(
  grid: Grid,
  header: Row | undefined,
  wanted: string[],
  { hiddenRows, numbers }: WorkbookOptions,
): Table {
  const builder = new TableBuilder(header, wanted);
  const names = header?.cells.map((name) => name.trim()) ?? [];
  const isUsed = (column: number): boolean => wanted.includes(columnKey(names[column] ?? ''));
  const hidden: number[] = [];
  const rounded = new Map<number, { name: string; shown: string; exact: string }>();
  for (const row of grid) {
    const { line, cells, isHidden, exact = [], texts = [] } = row;
    if (line <= (header?.line ?? 0)) continue;
    if (isHidden && hiddenRows !== 'include') {
      if (cells.some((cell) => cell.trim())) hidden.push(line);
      continue;
    }
    const meant = exact.filter(({ isRounded }) => !isRounded || numbers === 'exact');
    const textAt = (shown: string, index: number): string =>
      meant.find(({ column }) => column === index)?.text ?? shown;
    builder.add({
      line,
      cells: cells.map(textAt),
      shown: meant.length > 0 ? cells : undefined,
      problem: problemIn(row, names, isUsed),
    });
    for (const column of texts) builder.noteText(column, cells[column] ?? '');
    const doubt = !numbers && exact.find(({ column, isRounded }) => isRounded && isUsed(column));
    if (doubt)
      rounded.set(line, { name: names[doubt.column] ?? '', shown: cells[doubt.column] ?? '', exact: doubt.text });
  }
  if (hidden.length > 0 && !hiddenRows) {
    const lines = `${hidden.slice(0, LINES_NAMED).join(', ')}${hidden.length > LINES_NAMED ? '…' : ''}`;
    throw new ReadingDoubt(
      `It has ${counted(hidden.length, 'row')} hidden or filtered out (line ${lines}).`,
      'Give --hidden-rows skip or --hidden-rows include.',
      'hiddenRows',
      ['skip', 'include'].map((value) => ({ value, sample: lines })),
    );
  }
  const table = { ...builder.finish('typed'), units: grid.units };
  // A row that is set aside, such as one with averages, is not entered either way.
  for (const { line, problem } of rounded.size > 0 ? table.rows : []) {
    const cell = !problem && rounded.get(line);
    if (!cell) continue;
    throw new ReadingDoubt(
      `${quote(cell.name)} shows ${cell.shown} at line ${line}, but holds ${cell.exact}.`,
      'Give --numbers shown or --numbers exact.',
      'numbers',
      (['shown', 'exact'] as const).map((value) => ({ value, sample: cell[value] })),
    );
  }
  return table;
}

const listed = (sheets: { name: string }[]): string => sheets.map(({ name }) => quote(name)).join(', ');

/** The sheet of this name, or else the visible ones. Throws if there is none. */
function sheetsOf(book: Workbook, name: string | undefined, hint: string): Sheet[] {
  const sheets = book.sheets.filter((sheet) => (name ? columnKey(sheet.name) === columnKey(name) : !sheet.isHidden));
  if (sheets.length === 0) throw invalidArguments(`It has no such sheet. Its sheets are ${listed(book.sheets)}.`, hint);
  return sheets;
}

/** Without a sheet's name, it is the one visible sheet that has the flow's columns. */
export async function readWorkbook(bytes: Buffer, wanted: string[], options: WorkbookOptions): Promise<Table> {
  const book = await Workbook.open(bytes).catch(unreadable);
  const candidates: Candidate[] = [];
  for (const sheet of sheetsOf(book, options.sheet, 'Name one with --sheet.')) {
    const grid = await Grid.read(book, sheet).catch(unreadable);
    const top = topOf(grid);
    const header = findHeader(top, wanted);
    candidates.push({ name: sheet.name, grid, row: top[header.index], ...header });
  }
  const [best] = candidates.sort(betterHeader) as [Candidate];
  const fitting = candidates.filter(({ matches, index, grid }) => matches === wanted.length && grid.length > index + 1);
  if (fitting.length > 1) {
    throw new ReadingDoubt(
      `The sheets ${listed(fitting)} all have the flow's columns.`,
      'Choose one with --sheet.',
      'sheet',
      fitting.map(({ name }) => ({ value: name, sample: name })),
    );
  }
  const { grid, row } = fitting[0] ?? best;
  return tableIn(grid, row, wanted, options);
}

/** Every row of each visible sheet, or of the one that is named, with all the digits that its cells hold. */
export async function workbookCells(bytes: Buffer, name: string | undefined): Promise<string[][][]> {
  const book = await Workbook.open(bytes).catch(unreadable);
  const sheets = sheetsOf(book, name, 'Name one of them.');
  const grids = await Promise.all(sheets.map((sheet) => Grid.read(book, sheet).catch(unreadable)));
  return grids.map((grid) =>
    Array.from(grid, ({ cells, exact }) =>
      cells.map((shown, at) => exact?.find(({ column }) => column === at)?.text ?? shown),
    ),
  );
}
