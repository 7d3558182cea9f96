import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { invalidArguments } from '../contract/errors.js';
import { columnKey, type Flow } from './flow.js';
import { lockFolder } from './folder-lock.js';
import {
  Journal,
  reachedCommit,
  recoverJournal,
  ROW_STATUSES,
  type History,
  type Outcome,
  type RowStatus,
} from './journal.js';
import type { Row, Table } from './rows/table.js';

export const RUN_FILES = { journal: 'journal.jsonl', results: 'results.csv', report: 'report.html' };

export interface ResumeOptions {
  resume?: boolean;
  /** Resume although the flow has changed. */
  acceptChangedFlow?: boolean;
  /** Stop each row before its commit, and note nothing in the journal. */
  dryRun?: boolean;
}

export interface Entry {
  /** Counted from 1. */
  number: number;
  key: string;
  row: Row;
  outcome: Outcome;
}

export type Counts = Record<RowStatus, number>;

/** A row is known by what it holds, so that sorting the file, or adding rows to it, confuses nothing. */
function entriesOf({ columns, rows }: Table, history: History): Entry[] {
  const names = columns.map(columnKey);
  const seen = new Map<string, number>();
  return rows.map((row, index) => {
    const content = row.cells.flatMap((cell, column) => (cell ? [`${names[column]}\0${cell}`] : [])).sort();
    const hash = createHash('sha256').update(JSON.stringify(content)).digest('base64url').slice(0, 22);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    const key = `${hash}.${seen.get(hash)}`;
    return { number: index + 1, key, row, outcome: history.rows.get(key) ?? { status: 'pending' } };
  });
}

function checkResumable(folder: string, flow: Flow, entries: Entry[], history: History, options: ResumeOptions): void {
  if (history.rows.size === 0) return;
  if (!options.resume) {
    throw invalidArguments(
      `${folder} already holds a run.`,
      'Go on with it with --resume, or give another --out folder to enter every row again.',
    );
  }
  if (history.flow !== flow.fingerprint && !options.acceptChangedFlow) {
    throw invalidArguments(
      `The flow ${flow.file} has changed since the run in ${folder}.`,
      'Undo the change, or add --accept-changed-flow: rows that reached their commit are still not repeated.',
    );
  }
  // An edited row looks like a new one, and would be entered a second time.
  const keys = new Set(entries.map(({ key }) => key));
  const lost = [...history.rows].filter(([key, outcome]) => reachedCommit(outcome) && !keys.has(key));
  if (lost.length === 0) return;
  const lines = lost.slice(0, 10).map(([, { line }]) => line);
  throw invalidArguments(
    `The rows have changed: ${lost.length} that reached their commit were edited or removed (then at line ${lines.join(', ')}).`,
    'Put them back as they were. Failed and pending rows may be edited, and new ones added.',
  );
}

/** An output folder, held by one run: which rows are where, in memory and in the journal. */
export class Ledger {
  private constructor(
    readonly entries: Entry[],
    private readonly journal: Journal | undefined,
    private readonly unlock: () => void,
  ) {}

  static async open(folder: string, flow: Flow, table: Table, options: ResumeOptions): Promise<Ledger> {
    mkdirSync(folder, { recursive: true });
    const unlock = await lockFolder(folder);
    try {
      const journalFile = path.join(folder, RUN_FILES.journal);
      const summaries = [RUN_FILES.results, RUN_FILES.report].map((name) => path.join(folder, name));
      const foreign = !existsSync(journalFile) && summaries.find((file) => existsSync(file));
      if (foreign) throw invalidArguments(`${foreign} exists, with no journal beside it.`, 'Give a new --out folder.');

      const history = recoverJournal(journalFile);
      const entries = entriesOf(table, history);
      checkResumable(folder, flow, entries, history, options);
      const journal = await Journal.open(journalFile, (options.dryRun && history.flow) || flow.fingerprint);
      if (options.dryRun) await journal.close();
      // If this run is killed, an old results.csv would call rows failed that have been entered since.
      for (const file of summaries) rmSync(file, { force: true });
      return new Ledger(entries, options.dryRun ? undefined : journal, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** The rows that are safe to enter. */
  get open(): Entry[] {
    return this.entries.filter(({ outcome }) => !reachedCommit(outcome));
  }

  get counts(): Counts {
    const counts = Object.fromEntries(ROW_STATUSES.map((status) => [status, 0])) as Counts;
    for (const { outcome } of this.entries) counts[outcome.status]++;
    return counts;
  }

  async record(entry: Entry, outcome: Outcome): Promise<void> {
    entry.outcome = outcome;
    await this.journal?.record(entry.key, entry.row.line, outcome);
  }

  async close(): Promise<void> {
    try {
      await this.journal?.close();
    } finally {
      this.unlock();
    }
  }
}
