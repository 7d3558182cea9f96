// How today's rows differ from those that the journal saw.
import path from 'node:path';
import { cut, quote } from '../../contract/text.js';
import { counted } from '../../recordings/report.js';
import type { Outcome } from '../journal/journal.js';
import { mapList, type List } from '../../documents/packed-list.js';
import type { Row, Table } from '../../documents/sheets/table.js';
import { RUN_FILES } from '../journal/run-folder.js';

/** A job as the journal last saw it. */
export interface RecordedJob {
  line: number;
  /** In the columns of today's rows. */
  cells: string[][];
  outcome: Outcome;
  /** The file that it came from, and its place among that file's rows. */
  source?: string;
  number?: number;
  /** Its last run took it from the journal, and not from that file. */
  isCarried?: boolean;
}

const CHANGES_NAMED = 3;

export function isRetryFile(file: string | undefined): boolean {
  return [RUN_FILES.retryText, RUN_FILES.retryWorkbook].includes(path.basename(file ?? ''));
}

/** What was edited in a job's used columns, in words. The order of a group's rows does not count. */
export function editsIn(
  then: string[][],
  now: string[][],
  columns: [index: number, name: string][],
): string | undefined {
  const isSame = (one: string[], other: string[]): boolean => columns.every(([index]) => one[index] === other[index]);
  const gone = [...then];
  const added = now.filter((cells) => {
    const twin = gone.findIndex((old) => isSame(old, cells));
    if (twin >= 0) gone.splice(twin, 1);
    return twin < 0;
  });
  if (gone.length !== added.length) return `It had ${counted(then.length, 'line')}, and now has ${now.length}.`;
  const shown = (cell = ''): string => quote(cut(cell, 80));
  const changes = added.flatMap((cells, row) =>
    columns
      .filter(([index]) => gone[row]?.[index] !== cells[index])
      .map(([index, name]) => `${quote(name)} was ${shown(gone[row]?.[index])}, and is now ${shown(cells[index])}.`),
  );
  return changes.slice(0, CHANGES_NAMED).join(' ') || undefined;
}

/** Of the rows that failed, the one that a corrected row is most like, unless two are equally like it. */
export function originalOf(corrected: string[], failed: Map<number, string[]>): number | undefined {
  const [best, second] = [...failed]
    .map(([job, cells]) => ({ job, equal: cells.filter((cell, index) => cell === corrected[index]).length }))
    .sort((one, other) => other.equal - one.equal);
  return best && best.equal !== second?.equal ? best.job : undefined;
}

/** The table with the corrected cells of some rows, by their index, and with jobs from the journal at its end. */
export function amended(table: Table, corrections: Map<number, string[]>, carried: RecordedJob[]): Table {
  const own = mapList(table.rows, (row, index): Row => {
    const cells = corrections.get(index);
    return cells ? { line: row.line, cells } : row;
  });
  const added = carried.flatMap(({ line, cells: rows, source, number }) =>
    rows.map((cells): Row => ({ line, cells, origin: { file: source, number } })),
  );
  const rows: List<Row> = {
    length: own.length + added.length,
    at: (index) => (index < own.length ? own.at(index) : added[index - own.length]),
    *[Symbol.iterator]() {
      yield* own;
      yield* added;
    },
  };
  return { ...table, rows };
}
