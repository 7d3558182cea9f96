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

/** `wanted`: the keys of the columns that are used, by which the header is known. */
export async function readTable(file: string, wanted: string[], options: SheetOptions): Promise<Table> {
  const extension = path.extname(file).toLowerCase();
  if (['.xls', '.xlsb', '.ods', '.numbers'].includes(extension)) {
    throw invalidArguments(`Sidehand does not read ${extension} files.`, 'Save it as XLSX or CSV.');
  }
  if (['.xlsx', '.xlsm'].includes(extension)) {
    return (await import('./workbook.js')).readWorkbook(readInputFile(file), wanted, options);
  }
  const text = decodeRows(readInputFile(file), file, options.encoding);
  return ['.json', '.jsonl', '.ndjson'].includes(extension)
    ? (await import('./json.js')).readJson(text, wanted)
    : (await import('./delimited.js')).readDelimited(text, wanted);
}
