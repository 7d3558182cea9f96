import { parse, type Options } from 'csv-parse/sync';
import { unguarded } from '../../browser/files/sheets.js';
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { betterHeader, findHeader, HEADER_SEARCH_ROWS, TableBuilder, type Row, type Table } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];

function eachRow(bytes: Buffer, options: Options, take: (row: Row) => void): void {
  let line = 1;
  parse(bytes, {
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    ...options,
    on_record: (cells, { lines }) => {
      take({ line, cells: cells.map(unguarded) });
      line = lines + 1;
      return null;
    },
  });
}

/** The separator under which a row names most of the columns, or else has most cells, and that row. */
function layoutOf(bytes: Buffer, wanted: string[]): { delimiter: string; width: number; row?: Row } | undefined {
  const [best] = DELIMITERS.map((delimiter) => {
    const top: Row[] = [];
    eachRow(bytes, { delimiter, to: HEADER_SEARCH_ROWS, skip_records_with_error: true }, (row) => top.push(row));
    const header = findHeader(top, wanted);
    return { ...header, delimiter, row: top[header.index] };
  }).sort(betterHeader);
  return best;
}

function eachRowOrThrow(bytes: Buffer, delimiter: string | undefined, take: (row: Row) => void): void {
  try {
    eachRow(bytes, { delimiter }, take);
  } catch (error) {
    throw invalidArguments(`${messageOf(error)}.`, 'Look for a quotation mark that is not closed.');
  }
}

/** Every line of a CSV or TSV file, also those above its header. */
export function delimitedCells(text: string): string[][] {
  const bytes = Buffer.from(text);
  const rows: string[][] = [];
  eachRowOrThrow(bytes, layoutOf(bytes, [])?.delimiter, ({ cells }) => rows.push(cells));
  return rows;
}

/** The rows of a CSV or TSV file below its header. */
export function readDelimited(text: string, wanted: string[]): Table {
  const bytes = Buffer.from(text);
  const best = layoutOf(bytes, wanted);
  const builder = new TableBuilder(best?.row, wanted);
  eachRowOrThrow(bytes, best?.delimiter, (row) => row.line > (best?.row?.line ?? 0) && builder.add(row));
  const delimiter = best && best.width > 1 ? best.delimiter : undefined;
  return { ...builder.finish(delimiter === ',' ? 'point-unless-shown' : 'unsure'), delimiter };
}
