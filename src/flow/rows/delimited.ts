import { parse, type Options } from 'csv-parse/sync';
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { betterHeader, findHeader, HEADER_SEARCH_ROWS, tableBelow, type Row, type Table } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];

function split(text: string, delimiter: string, options: Options = {}): Row[] {
  const grid: Row[] = [];
  let line = 1;
  parse(text, {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    ...options,
    on_record: (cells, { lines }) => {
      grid.push({ line, cells });
      line = lines + 1;
      return null;
    },
  });
  return grid;
}

/** CSV or TSV. Its separator is the one under which a row names the flow's columns. */
export function readDelimited(text: string, wanted: string[]): Table {
  const [{ delimiter } = { delimiter: ',' }] = DELIMITERS.map((candidate) => ({
    delimiter: candidate,
    ...findHeader(split(text, candidate, { to: HEADER_SEARCH_ROWS, skip_records_with_error: true }), wanted),
  })).sort(betterHeader);
  let grid;
  try {
    grid = split(text, delimiter);
  } catch (error) {
    throw invalidArguments(`${messageOf(error)}.`, 'Look for a quotation mark that is not closed.');
  }
  return tableBelow(grid, findHeader(grid, wanted), wanted, delimiter === ';' ? 'unsure' : 'point-unless-shown');
}
