// The outcome of each job, in memory and in the journal.
import { invalidArguments, type SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { counted } from '../record/report.js';
import { columnKey, type Flow } from './flow.js';
import { hasher, JobList, type NumberedRow } from './jobs.js';
import {
  Journal,
  reachedCommit,
  ROW_STATUSES,
  type Header,
  type History,
  type Outcome,
  type RowRecord,
  type RowStatus,
} from './journal.js';
import { PackedList } from './packed-list.js';
import { wantedBy } from './rows/read.js';
import type { Table } from './rows/table.js';
import type { RunFolder } from './run-folder.js';
import { hasCommit } from './tree.js';

export interface StateOptions {
  /** The file of the rows. */
  rows?: string;
  /** Stop each row before its commit, and note nothing in the journal. */
  dryRun?: boolean;
  /** Only write the results and the report of the run in `out`, as after a kill. */
  reportOnly?: boolean;
  /** Keys, or row numbers, of unknown or mismatched rows that are to be entered again. */
  retry?: string[];
  /** Keys, or row numbers, of unknown, mismatched or incomplete rows that the site turned out to have. */
  markDone?: string[];
  onWarning?: (message: string) => void;
}

/** A row, or a group of rows, that goes through the flow once. */
export interface Job {
  index: number;
  /** Of its first row, counted from 1. */
  number: number;
  /** Its id in the journal. */
  key: string;
  /** Its cells outside `lines` and `each`. */
  row: NumberedRow;
  rows: NumberedRow[];
  outcome: Outcome;
}

/** A job of an earlier run that is not among these rows. */
export interface EarlierJob {
  line: number;
  /** In the columns of these rows. */
  cells: string[][];
  outcome: Outcome;
  source?: string;
}

export type Counts = Record<RowStatus, number>;

const LINES_NAMED = 10;

export class RunState {
  readonly jobs: JobList;
  readonly earlier = new Map<string, EarlierJob>();
  private readonly outcomes = new PackedList<Outcome>();
  /** For each job, its place in `outcomes`, or -1. */
  private readonly latest: Int32Array;
  private journal: Journal | undefined;

  /** Throws if the rows are at odds with themselves. */
  constructor(
    private readonly flow: Flow,
    readonly table: Table,
    private readonly options: StateOptions,
  ) {
    this.jobs = new JobList(flow, table);
    this.latest = new Int32Array(this.jobs.length).fill(-1);
  }

  /** Takes up the journal of a folder. Throws, with nothing written, if the rows are at odds with it. */
  async resume({ history, journalFile }: RunFolder): Promise<void> {
    const { flow, jobs, table, options } = this;
    if (history.hasRecords) await this.replay(history);
    const settled = [...this.settle(options.retry, 'retry'), ...this.settle(options.markDone, 'mark-done')];
    if (options.reportOnly && settled.length === 0) return;
    const { header } = history;
    // A dry run only shows that the folder is ours.
    if (options.dryRun && header) return;
    const run = { flow: flow.fingerprint, identity: jobs.identity, source: options.rows, columns: table.columns };
    const isNewIdentity = history.hasRecords && JSON.stringify(header?.identity) !== JSON.stringify(jobs.identity);
    const journal = await Journal.open(journalFile, run, isNewIdentity ? this.restated() : undefined);
    if (options.dryRun) return journal.close();
    this.journal = journal;
    // Only the journal can tell later what a list on the site held.
    const listed = flow.rows ? [...this.latest.keys()].filter((index) => this.latest[index] === -1) : [];
    const noted = [...settled, ...listed];
    for (const index of noted) journal.append([recordOf(this.job(index))]);
  }

  job(index: number): Job {
    const rows = this.jobs.rowsOf(index);
    const row = this.jobs.merged(rows);
    return { index, number: row.number, key: this.jobs.idOf(index), row, rows, outcome: this.outcomeOf(index) };
  }

  outcomeOf(index: number): Outcome {
    return this.outcomes.at(this.latest[index] ?? -1) ?? { status: 'pending' };
  }

  /** The jobs that are safe to enter. */
  get open(): Uint32Array {
    return Uint32Array.from(this.latest.keys()).filter((index) => !reachedCommit(this.outcomeOf(index)));
  }

  /** Of these rows, then of earlier ones. */
  *allOutcomes(): Generator<Outcome> {
    for (const index of this.latest.keys()) yield this.outcomeOf(index);
    for (const { outcome } of this.earlier.values()) yield outcome;
  }

  get counts(): Counts {
    const counts = Object.fromEntries(ROW_STATUSES.map((status) => [status, 0])) as Counts;
    for (const { status } of this.allOutcomes()) counts[status]++;
    return counts;
  }

  /** Why no more rows may be entered. */
  get failure(): SidehandError | undefined {
    return this.journal?.failure;
  }

  /** Safe from a kill on return. A power cut may lose it, and leave the row `unknown` or to be entered again. */
  record(job: Job, outcome: Outcome): void {
    job.outcome = outcome;
    this.latest[job.index] = this.outcomes.push(outcome);
    this.journal?.append([recordOf(job)]);
  }

  async flush(): Promise<void> {
    await this.journal?.flush();
  }

  async close(): Promise<void> {
    await this.journal?.close();
  }

  private async replay(history: History): Promise<void> {
    const { jobs, flow, options } = this;
    const find = jobs.finder(history.header?.identity);
    const contentOf = hasher(this.table.columns, { columns: wantedBy(flow), isKey: false });
    const edited = new Set<number>();
    const take = ({ row, line, cells: written, ...outcome }: RowRecord, header: Header | undefined): void => {
      const cells = this.inOurColumns(written ?? [], header?.columns ?? []);
      const index = find(row);
      if (index === undefined) {
        if (reachedCommit(outcome) || options.reportOnly)
          this.earlier.set(row, { line, cells, outcome, source: header?.source });
        else this.earlier.delete(row);
        return;
      }
      this.latest[index] = this.outcomes.push(outcome);
      if (!jobs.identity.isKey || !written || flow.rows) return;
      const [then, now] = [cells, jobs.rowsOf(index).map((one) => one.cells)].map((all) => all.map(contentOf).sort());
      if (reachedCommit(outcome) && String(then) !== String(now)) edited.add(index);
      else edited.delete(index);
    };
    // A record is followed by another of its row far more often than not, and only the last one counts.
    let held: [RowRecord, Header | undefined] | undefined;
    for await (const next of history.records()) {
      if (held && held[0].row !== next[0].row) take(...held);
      held = next;
    }
    if (held) take(...held);

    this.checkEarlier(history);
    if (edited.size === 0) return;
    const names = [...edited].slice(0, LINES_NAMED).map((index) => quote(jobs.nameOf(index)));
    options.onWarning?.(
      `${counted(edited.size, 'row')} changed after being entered, and will not be entered again: ${names.join(', ')}.`,
    );
  }

  /** Without a key, an edited row looks like a new one, and would be entered a second time. */
  private checkEarlier({ header }: History): void {
    const { flow, table, options, jobs } = this;
    // A row that failed, and was then corrected, has left its record behind.
    for (const [id, { outcome }] of this.earlier) if (!reachedCommit(outcome) && !flow.rows) this.earlier.delete(id);
    const keptItsKey = jobs.identity.isKey && JSON.stringify(header?.identity) === JSON.stringify(jobs.identity);
    if (keptItsKey || flow.rows || options.reportOnly) return;
    const isRetryFile = table.enteredBefore === 0;
    const lost = [...this.earlier.values()].filter(
      ({ outcome, source }) =>
        !outcome.taught &&
        !(isRetryFile && source !== options.rows) &&
        (hasCommit(flow.steps) || outcome.status !== 'done'),
    );
    if (lost.length === 0) return;
    const lines = lost.slice(0, LINES_NAMED).map(({ line }) => line);
    throw invalidArguments(
      `The rows have changed: ${lost.length} that reached their commit were edited or removed (then at line ${lines.join(', ')}).`,
      'Put them back as they were. Failed and pending rows may be edited, and new ones added.',
    );
  }

  private inOurColumns(rows: string[][], columns: string[]): string[][] {
    const keys = columns.map(columnKey);
    const places = this.table.columns.map((name) => keys.indexOf(columnKey(name)));
    return rows.map((cells) => places.map((place) => cells[place] ?? ''));
  }

  /** Settles jobs that a person has looked up on the site, and returns them. */
  private settle(names: string[] = [], how: 'retry' | 'mark-done'): number[] {
    const { jobs } = this;
    return names.map((name) => {
      const index = this.latest.findIndex((place, job) => place >= 0 && jobs.nameOf(job) === name.trim());
      const outcome = this.outcomeOf(index);
      const settles =
        outcome.status === 'unknown' ||
        outcome.status === 'mismatch' ||
        (how === 'mark-done' && outcome.status === 'incomplete');
      if (!settles) {
        const known = jobs.identity.isKey ? `its key (${jobs.identity.columns.join(',')})` : 'its number in the report';
        const found = index < 0 ? 'No row that was tried goes by that name' : `That row is ${outcome.status}`;
        throw invalidArguments(
          `--${how} ${quote(name)}: ${found}.`,
          `Name a row that is unknown or a mismatch, by ${known}.`,
        );
      }
      this.latest[index] = this.outcomes.push({
        ...outcome,
        status: how === 'retry' ? 'pending' : 'done',
        error: undefined,
        check: undefined,
      });
      return index;
    });
  }

  private *restated(): Generator<RowRecord> {
    for (const [index, place] of this.latest.entries()) if (place >= 0) yield recordOf(this.job(index));
    const hash = hasher(this.table.columns, this.jobs.identity);
    const find = this.earlier.size > 0 ? this.jobs.finder(this.jobs.identity) : undefined;
    const taken = new Set<string>();
    for (const [old, { line, cells, outcome }] of [...this.earlier]) {
      const base = cells[0] ? hash(cells[0]) : old.replace(/\.\d+$/, '');
      let occurrence = 1;
      while (taken.has(`${base}.${occurrence}`)) occurrence++;
      const row = `${base}.${occurrence}`;
      taken.add(row);
      const index = find?.(row);
      if (index !== undefined && reachedCommit(this.outcomeOf(index))) continue;
      // Under its new id, it may turn out to be one of these rows after all.
      if (index !== undefined) {
        this.latest[index] = this.outcomes.push(outcome);
        this.earlier.delete(old);
      }
      yield { row, line, ...outcome, cells };
    }
  }
}

function recordOf({ key, row, rows, outcome }: Job): RowRecord {
  return { row: key, line: row.line, ...outcome, cells: rows.map(({ cells }) => cells) };
}
