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

/** CSV or TSV. Its separator is the one under which a row names the flow's columns. */
export function readDelimited(text: string, wanted: string[]): Table {
  const bytes = Buffer.from(text);
  const [best] = DELIMITERS.map((delimiter) => {
    const top: Row[] = [];
    eachRow(bytes, { delimiter, to: HEADER_SEARCH_ROWS, skip_records_with_error: true }, (row) => top.push(row));
    const header = findHeader(top, wanted);
    return { ...header, delimiter, row: top[header.index] };
  }).sort(betterHeader);
  const builder = new TableBuilder(best?.row, wanted);
  try {
    eachRow(bytes, { delimiter: best?.delimiter }, (row) => row.line > (best?.row?.line ?? 0) && builder.add(row));
  } catch (error) {
    throw invalidArguments(`${messageOf(error)}.`, 'Look for a quotation mark that is not closed.');
  }
  return builder.finish(best?.delimiter === ',' && best.width > 1 ? 'point-unless-shown' : 'unsure');
}
