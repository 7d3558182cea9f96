// A spreadsheet of any format, as a table.
import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';
import { readInputFile } from '../input-file.js';
import { decodeRows } from './encodings.js';
import type { Table } from './table.js';
import type { WorkbookOptions } from './workbook.js';

export interface SheetOptions extends WorkbookOptions {
  /** Of a text file that is not UTF-8 and has no byte-order mark, such as windows-1252. */
  encoding?: string;
}

function formatOf(file: string): 'workbook' | 'json' | 'delimited' {
  const extension = path.extname(file).toLowerCase();
  if (['.xls', '.xlsb', '.ods', '.numbers'].includes(extension)) {
    throw invalidArguments(`Sidehand does not read ${extension} files.`, 'Save it as XLSX or CSV.');
  }
  if (['.xlsx', '.xlsm'].includes(extension)) return 'workbook';
  return ['.json', '.jsonl', '.ndjson'].includes(extension) ? 'json' : 'delimited';
}

/** The cells of each sheet, as they stand. */
export async function readCells(file: string, { sheet, encoding }: SheetOptions): Promise<string[][][]> {
  if (formatOf(file) === 'workbook') return (await import('./workbook.js')).workbookCells(readInputFile(file), sheet);
  return [(await import('./delimited.js')).delimitedCells(decodeRows(readInputFile(file), file, encoding))];
}

/** `wanted`: the keys of the columns that are used, by which the header is known. */
export async function readTable(file: string, wanted: string[], options: SheetOptions): Promise<Table> {
  const format = formatOf(file);
  if (format === 'workbook') return (await import('./workbook.js')).readWorkbook(readInputFile(file), wanted, options);
  const text = decodeRows(readInputFile(file), file, options.encoding);
  return format === 'json'
    ? (await import('./json.js')).readJson(text, wanted)
    : (await import('./delimited.js')).readDelimited(text, wanted);
}
