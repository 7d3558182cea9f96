import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { columnKey, mistakesIn, type Flow } from '../file/flow.js';
import { readTable, type SheetOptions } from '../../documents/sheets/read.js';
import { withoutResults } from './own-file.js';
import type { Table } from '../../documents/sheets/table.js';

type ColumnUser = Pick<Flow, 'file' | 'columns' | 'reads'>;

type InputRow = Record<string, string | number | boolean>;

export interface RowOptions extends SheetOptions {
  /** One row, or the rows of one group, in place of a file. */
  inputs?: InputRow | InputRow[];
}

/** The keys of the columns that a flow uses. */
export function wantedBy(flow: ColumnUser): string[] {
  return [...new Set(flow.columns.map(({ name }) => columnKey(name)))];
}

/** Refuses a table that lacks a column of the flow's. `source` is where it came from. */
export function requireColumns(flow: ColumnUser, table: Table, source: string | undefined): void {
  const keys = table.columns.map(columnKey);
  const mistakes = flow.columns
    .filter(({ name }) => !keys.includes(columnKey(name)))
    .map(({ name, line }) => ({ line, message: `There is no column ${quote(name)}${source ? ` in ${source}` : ''}.` }));
  if (mistakes.length === 0) return;
  const present = cut(table.columns.map(quote).join(', '), 600);
  throw mistakesIn(flow.file, mistakes, source ? `Its columns are ${present}.` : 'Give the rows with --rows FILE.');
}

/** The rows for a flow, which has each column that it uses. With no file, a flow runs once. */
export async function readRows(flow: ColumnUser, file: string | undefined, options: RowOptions = {}): Promise<Table> {
  if (options.inputs && Object.keys(options.inputs).length > 0) {
    if (file) throw invalidArguments('Give rows or inputs, not both.');
    const row = (await import('../../documents/sheets/json.js')).readJson(
      JSON.stringify([options.inputs].flat()),
      wantedBy(flow),
    );
    if (row.rows.length === 0) throw invalidArguments('Every value of inputs is empty.');
    requireColumns(flow, row, 'inputs');
    return row;
  }
  const table: Table = file
    ? await readTable(file, wantedBy(flow), options).catch((error: unknown) => {
        if (!(error instanceof SidehandError) || error.message.includes(file)) throw error;
        throw new SidehandError(error.code, `${file}: ${error.message}`, error.hint);
      })
    : { columns: [], rows: [{ line: 1, cells: [] }], numbers: 'typed' };
  // A file with a header alone, or an empty JSON list, is a day on which there is nothing to enter.
  if (table.columns.length > 0 || table.rows.length > 0) requireColumns(flow, table, file);
  return withoutResults(table, flow);
}
