// The rows that a flow is drafted for: from a file, from a caller, or made up from what was entered.
import { withoutMarks } from '../../contract/names.js';
import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { Columns, type NotationOptions } from '../../flow/rows/columns.js';
import { columnKey } from '../../flow/file/flow.js';
import { readRows, type RowOptions } from '../../flow/rows/read.js';
import { today as todaysDate } from '../../flow/rows/scope.js';
import type { Row } from '../../documents/sheets/table.js';
import { usableLanguage } from '../../language/locale.js';
import type { Value } from '../../language/value.js';
import type { Cell } from './formats.js';
import type { Answer } from './questions.js';
import { entriesOf, type DraftStep, type EnteredField } from './step.js';
import { unusedName } from './words.js';

export interface Column {
  name: string;
  /** One for each row, starting with the demonstrated row. */
  cells: string[];
}

export interface Rows {
  columns: Column[];
  notation: NotationOptions;
  /** Where a flow looks for a file that a cell names. */
  folders: string[];
  /** The folder that the flow's relative paths start from. */
  flowFolder?: string;
  /** The rows come from a list on the site, so unused columns are expected. */
  isListed?: true;
  /** Reads a cell as a run over their file would. */
  parse?: (column: string, text: string) => Value;
}

/** Enough rows to infer how a column writes its dates and numbers. */
const ROWS_SAMPLED = 2_000;
const MOST_LINES_SHOWN = 20;
/** A template cannot name a column with one of these in it. */
export const UNWRITABLE = /[{}|]/;

export const firstCell = ({ cells }: Column): string => cells[0] ?? '';
export const firstCells = ({ columns }: Rows): string[] => columns.map(firstCell);
export const isUnique = ({ cells }: Column): boolean => !cells.includes('') && new Set(cells).size === cells.length;
export const columnAnswer = (column: Column): Answer => ({
  kind: 'column',
  column: column.name,
  sample: firstCell(column),
});
export const today = (): Column => ({ name: '$today', cells: [todaysDate()] });

export function findColumn(columns: Column[], name = ''): Column | undefined {
  return columns.find((column) => columnKey(column.name) === columnKey(name));
}

export function columnNamed(columns: Column[], name: string): Column {
  const column = findColumn(columns, name);
  if (column) return column;
  const names = columns.map((one) => quote(one.name)).join(', ');
  throw invalidArguments(`There is no column ${quote(name)}.`, `The columns are ${names}.`);
}

export function cellIn(rows: Rows, column: Column, row = 0): Cell {
  const { name, cells } = column;
  let alone: Columns | undefined;
  const parse = (text: string): Value => {
    if (rows.parse && rows.columns.includes(column)) return rows.parse(name, text);
    const table = { columns: [name], rows: cells.map((cell, line) => ({ line, cells: [cell] })) };
    return (alone ??= new Columns({ ...table, numbers: 'point-unless-shown' }, rows.notation)).parse(name, text);
  };
  return { text: cells[row] ?? cells[0] ?? '', cells, parse };
}

export async function rowsInFile(file: string, flowFile: string, options: RowOptions & NotationOptions): Promise<Rows> {
  const table = await readRows({ file: flowFile, columns: [], reads: [] }, file, options);
  const { columns, rows } = table;
  const sample = Array.from({ length: Math.min(rows.length, ROWS_SAMPLED) }, (_, index) => rows.at(index) as Row);
  const [first] = sample;
  if (!first) throw invalidArguments(`${file} has no rows below a header.`, 'Teaching needs a first row.');
  if (first.problem) throw invalidArguments(`${file}, line ${first.line}: ${first.problem}`, 'Correct the first row.');
  const { dateOrder, decimal, locale } = options;
  const notation = {
    ...(dateOrder && { dateOrder }),
    ...(decimal && { decimal }),
    ...(locale && { locale: usableLanguage(locale) }),
  };
  const meanings = new Columns(table, notation);
  return {
    columns: columns
      .map((name, index) => ({ name, cells: sample.map(({ cells }) => cells[index] ?? '') }))
      .filter(({ name }) => !UNWRITABLE.test(name)),
    notation,
    parse: (name, text) => meanings.parse(name, text),
    flowFolder: path.dirname(path.resolve(flowFile)),
    folders: [...[file, flowFile].map((one) => path.dirname(path.resolve(one))), process.cwd()],
  };
}

export function rowsOfInputs(inputs: Record<string, string | number | boolean>, flowFile: string): Rows {
  const bad = Object.keys(inputs).find((name) => UNWRITABLE.test(name) || !name.trim());
  if (bad !== undefined) throw invalidArguments(`${quote(bad)} cannot name a column.`, 'Leave out braces and bars.');
  const columns = Object.entries(inputs).map(([name, value]) => ({ name, cells: [String(value).trim()] }));
  return { columns, notation: {}, folders: [path.dirname(flowFile)], flowFolder: path.dirname(flowFile) };
}

/**
 * For the person to enter: the next rows that share the first cell, as line items do, with only the cells that differ.
 */
export function likelyLinesOf({ columns }: Rows): Record<string, string> {
  const { cells = [] } = columns[0] ?? {};
  const count = cells.findIndex((cell) => cell !== cells[0]);
  const own = (row: number): string[] =>
    columns.flatMap((column) =>
      new Set(column.cells.slice(0, count)).size > 1 ? `${column.name}: ${column.cells[row]}` : [],
    );
  const later = Array.from({ length: cells[0] && count <= MOST_LINES_SHOWN ? count - 1 : 0 }, (_, index) => index + 1);
  return Object.fromEntries(later.map((row) => [`+ ${row + 1}`, own(row).join('; ')]));
}

export function firstRowOf({ columns }: Rows): Record<string, string> {
  return Object.fromEntries(columns.map(({ name, cells }) => [name, cells[0] ?? '']));
}

function cellOf({ kind, values }: EnteredField): string {
  if (kind !== 'checkbox') return values.join(', ');
  return values[0] === 'true' ? 'yes' : 'no';
}

/** A column for each field that was filled and each file that was uploaded, named after its label. */
export function rowsOfSteps(steps: DraftStep[], flowFile: string): Rows {
  const folder = path.dirname(path.resolve(flowFile));
  const columns: Column[] = [];
  const add = (label: string, cell: string): void => {
    const base =
      withoutMarks(label)
        .replace(/[{}|]/g, '')
        .replace(/^[\s*$]+|[\s:*]+$/g, '') || 'Value';
    columns.push({ name: unusedName(base, (name) => findColumn(columns, name) !== undefined), cells: [cell] });
  };
  for (const step of steps) {
    for (const field of entriesOf(step).filter(({ secret }) => !secret))
      add(field.kind === 'option' ? 'Option' : (field.target.name ?? ''), cellOf(field));
    if (typeof step.dialog === 'object') add('Answer', step.dialog.accept);
    if (step.action !== 'upload') continue;
    for (const file of step.files)
      add(
        step.on.target.name ?? 'File',
        file.startsWith(folder + path.sep) ? path.relative(folder, file) : path.basename(file),
      );
  }
  return { columns, notation: {}, folders: [folder], flowFolder: folder };
}
