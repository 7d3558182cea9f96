// The results or the retry file of a run, given back as rows.
import { columnKey, type Flow } from '../file/flow.js';
import { reachedCommit, ROW_STATUSES, type RowStatus } from '../journal/journal.js';
import { mapList } from '../../documents/packed-list.js';
import type { Row, Table } from '../../documents/sheets/table.js';

/** In front of an input column that has the name of one of the results'. */
export const INPUT_PREFIX = 'input_';
/** Holds a row whose cells don't fit the header. */
export const AS_WRITTEN = 'as_written';
const DETAIL_COLUMNS = [
  'stage',
  'check',
  'not_compared',
  'person',
  'dry_run',
  'branch',
  'skipped',
  'files',
  AS_WRITTEN,
];
const STILL_MALFORMED = 'Its cells do not fit the header. Put each value under its column';

const statusIn = (cell: string | undefined): RowStatus | undefined =>
  ROW_STATUSES.find((status) => status === (cell || 'pending'));

/** The table as it was before a run added its columns. What that run read stays, unless this flow reads it anew. */
export function withoutResults(table: Table, flow: Pick<Flow, 'columns' | 'reads'>): Table {
  const { columns, rows } = table;
  const start = columns.lastIndexOf('status');
  if (start < 0 || columns[start + 1] !== 'error') return table;
  let enteredBefore = 0;
  // A malformed row has pushed its status to the right. Once a spreadsheet has saved the file, only that shows it.
  const isShifted = ({ cells, malformed = cells }: Row): boolean =>
    !(cells[start] && statusIn(cells[start])) && malformed.includes('failed', start + 1);
  for (const row of rows) {
    const status = isShifted(row) ? 'failed' : statusIn(row.cells[start]);
    if (!status) return table;
    if (reachedCommit({ status })) enteredBefore++;
  }

  const keys = columns.map(columnKey);
  const used = flow.columns.map(({ name }) => columnKey(name));
  const ours = ['status', 'error', ...DETAIL_COLUMNS, ...flow.reads].map(columnKey);
  const isAdded = (key: string, index: number): boolean =>
    index >= start && ours.includes(key) && (!used.includes(key) || keys.includes(columnKey(INPUT_PREFIX + key)));
  const added = keys.filter(isAdded);
  const kept = [...columns.entries()].filter(([index, name]) => !isAdded(columnKey(name), index));
  const firstName = (name: string): string => {
    const bare = name.slice(INPUT_PREFIX.length);
    const wasRenamed = name.startsWith(INPUT_PREFIX) && added.includes(columnKey(bare));
    return wasRenamed && !used.includes(columnKey(name)) ? bare : name;
  };
  const original = (row: Row): Row => {
    const cells = kept.map(([index]) => row.cells[index] ?? '');
    if (isShifted(row)) {
      const written = row.malformed ?? row.cells;
      const malformed = written.slice(0, written.indexOf('failed', start));
      return { ...row, cells, malformed, problem: `${STILL_MALFORMED}.` };
    }
    if (!row.cells[columns.indexOf(AS_WRITTEN, start)]) return { ...row, cells };
    return { ...row, cells, problem: `${STILL_MALFORMED}, and empty its "${AS_WRITTEN}".` };
  };
  return {
    ...table,
    columns: kept.map(([, name]) => firstName(name)),
    rows: mapList(rows, original),
    // What showed in the first file whether 1.234 has a decimal point may not be in this one.
    numbers: table.numbers === 'typed' ? 'typed' : 'unsure',
    enteredBefore,
  };
}
