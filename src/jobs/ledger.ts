// The latest outcome of every row that a job has ever had, read from its journal.
import { cut } from '../contract/text.js';
import { columnKey } from '../flow/file/flow.js';
import { reachedCommit, recoverJournal, type History, type Outcome, type RowRecord } from '../flow/journal/journal.js';
import type { Job as RowJob } from '../flow/journal/run-state.js';

/** Added to a job's rows. A row keeps its id when it comes in another file or order, or the flow is edited. */
export const ID_COLUMN = 'sidehand_id';

/** A row, or a group of rows. */
export interface Entry {
  /** Its id in the journal, which changes if its key column is corrected. */
  key: string;
  /** Its `ID_COLUMN`, which never changes. */
  id: string;
  columns: string[];
  cells: string[][];
  source?: string;
  line: number;
  outcome: Outcome;
}

const DONE: Outcome = { status: 'done' };
const NOT_TRIED_AGAIN: Outcome = { status: 'failed', error: 'It was to be tried again, but the run ended first.' };

/** A row's key, or else its first cells. */
export function labelOf(columns: string[], cells: string[], key?: string[]): string {
  const wanted = key?.map(columnKey);
  const telling = cells.filter((cell, index) => {
    const name = columnKey(columns[index] ?? '');
    return cell && name !== columnKey(ID_COLUMN) && (wanted?.includes(name) ?? true);
  });
  return cut(telling.slice(0, 2).join(', '), 80);
}

export class Ledger {
  /** By key. */
  readonly entries = new Map<string, Entry>();
  /** Those that need a person, by their id. */
  readonly open = new Map<string, Entry>();
  /** The one that was written last. */
  last: Entry | undefined;

  private constructor(readonly history: History) {}

  /** Must not be called while a run has the journal open. */
  static async read(journal: string): Promise<Ledger> {
    const ledger = new Ledger(await recoverJournal(journal));
    for await (const [record, header] of ledger.history.records())
      ledger.take(record, header?.columns ?? [], header?.source);
    return ledger;
  }

  /** Adds an outcome from the run in progress. */
  note({ key, row, rows, outcome }: RowJob, columns: string[], source: string | undefined): void {
    const record = { ...outcome, row: key, line: row.line, source: row.origin?.file };
    this.take({ ...record, cells: rows.map(({ cells }) => cells) }, columns, source);
  }

  private take(record: RowRecord, columns: string[], file: string | undefined): void {
    const { row: key, line, number, source, cells = [], ...written } = record;
    const id = cells[0]?.[columns.indexOf(ID_COLUMN)] || key;
    const before = this.entries.get(key);
    const uncorrected = this.open.get(id);
    if (before) this.open.delete(before.id);
    if (uncorrected && !reachedCommit(uncorrected.outcome)) this.entries.delete(uncorrected.key);
    let outcome: Outcome = written;
    if (uncorrected && written.status === 'pending') outcome = NOT_TRIED_AGAIN;
    // Done rows share one object, as there may be a great many.
    else if (written.status === 'done' && !written.read_only) outcome = DONE;
    // A run also records unfinished rows of earlier files, in its own columns. Those may be fewer, so keep the old cells.
    const isCarried = before !== undefined && source !== undefined && source === before.source && line > 0;
    const entry = isCarried
      ? { ...before, outcome }
      : { key, id, columns, cells, source: source ?? file, line, outcome };
    this.entries.set(key, entry);
    this.last = entry;
    if (outcome.status === 'done' || outcome.status === 'pending') this.open.delete(id);
    else this.open.set(id, entry);
  }
}
