// The outcome of each job, in memory and in the journal.
import { invalidArguments, type SidehandError } from '../../contract/errors.js';
import { amended, editsIn, isRetryFile, originalOf, type RecordedJob } from '../rows/changed-rows.js';
import { columnKey, type Flow } from '../file/flow.js';
import { hasher, JobList, type NumberedRow } from '../rows/jobs.js';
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
import { PackedList } from '../../documents/packed-list.js';
import { RowNames, type Settlement } from '../rows/row-names.js';
import { wantedBy } from '../rows/read.js';
import type { Table } from '../../documents/sheets/table.js';
import type { RunFolder } from './run-folder.js';
import { afterEdit, settled, storedColumns, type Column } from './settle.js';
import { nextStage, type StageIds } from './stage-outcomes.js';
import { stagesOf, type Stage } from '../file/stages.js';
import { hasCommit } from '../file/tree.js';

export interface StateOptions {
  /** The file of the rows. */
  rows?: string;
  /** Stop each row before its commit, and note nothing in the journal. */
  dryRun?: boolean;
  /** Enter nothing: look each row up by the flow's `check`, and note nothing in the journal. */
  checkOnly?: boolean;
  /** Only write the results and the report of the run in `out`, as after a kill. */
  reportOnly?: boolean;
  /** Keys, or places such as `rows.csv:4`, of unknown or mismatched rows that are to be entered again. */
  retry?: string[];
  /** Keys, or places such as `rows.csv:4`, of unknown, mismatched or incomplete rows that the site turned out to have. */
  markDone?: string[];
  /** The folder serves for good: each run brings its own rows, and those that are new are entered. */
  lasting?: boolean;
  onWarning?: (message: string) => void;
}

/** A row, or a group of rows, that goes through the flow once. */
export interface Job {
  index: number;
  /** Of its first row, counted from 1. */
  number: number;
  /** Where a person finds it, such as `line 4 of rows.csv`. */
  place: string;
  /** Its id in the journal. */
  key: string;
  /** Its cells outside `lines` and `each`. */
  row: NumberedRow;
  rows: NumberedRow[];
  outcome: Outcome;
}

export type Counts = Record<RowStatus, number>;

export const noCounts = (): Counts => Object.fromEntries(ROW_STATUSES.map((status) => [status, 0])) as Counts;

const LINES_NAMED = 10;

export class RunState {
  jobs: JobList;
  readonly stageIds: StageIds;
  /** Jobs of earlier runs that are not among these rows. */
  readonly earlier = new Map<string, RecordedJob>();
  private readonly stages: Stage[];
  private readonly outcomes = new PackedList<Outcome>();
  /** For each job, its place in `outcomes`, or -1. */
  private latest: Int32Array;
  private journal: Journal | undefined;

  /** Throws if the rows are at odds with themselves. */
  constructor(
    private readonly flow: Flow,
    table: Table,
    private readonly options: StateOptions,
  ) {
    this.stages = stagesOf(flow);
    this.stageIds = this.stages.map(({ id }) => id);
    this.jobs = new JobList(flow, table);
    this.latest = new Int32Array(this.jobs.length).fill(-1);
  }

  get table(): Table {
    return this.jobs.table;
  }

  get names(): RowNames {
    return new RowNames(this.jobs, this.options.rows);
  }

  /** Takes up the journal of a folder. Throws, with nothing written, if the rows are at odds with it. */
  async resume({ history, journalFile }: RunFolder): Promise<void> {
    const moved = history.hasRecords ? await this.takeUp(history) : [];
    const { flow, jobs, table, options } = this;
    const named = [...this.settle(options.retry, 'retry'), ...this.settle(options.markDone, 'mark-done')];
    if (options.reportOnly && named.length === 0) return;
    const { header } = history;
    // A dry run or a check records no rows. It writes only a header, which marks the folder as ours.
    const isUnrecorded = options.dryRun || options.checkOnly;
    if (isUnrecorded && header) return;
    const run = { flow: flow.fingerprint, identity: jobs.identity, source: options.rows, columns: table.columns };
    if (this.isLasting(history)) Object.assign(run, { lasting: true });
    const isNewIdentity = history.hasRecords && JSON.stringify(header?.identity) !== JSON.stringify(jobs.identity);
    const journal = await Journal.open(journalFile, run, isNewIdentity ? this.restated() : undefined);
    if (isUnrecorded) return journal.close();
    this.journal = journal;
    // Only the journal can tell later what a list on the site held.
    const listed = flow.rows ? [...this.latest.keys()].filter((index) => this.latest[index] === -1) : [];
    journal.append(moved);
    for (const index of [...named, ...listed]) journal.append([recordOf(this.job(index))]);
  }

  job(index: number): Job {
    const rows = this.jobs.rowsOf(index);
    const row = this.jobs.merged(rows);
    const key = this.jobs.idOf(index);
    const place = this.names.placeOf(index);
    return { index, number: row.number, place, key, row, rows, outcome: this.outcomeOf(index) };
  }

  outcomeOf(index: number): Outcome {
    return this.outcomes.at(this.latest[index] ?? -1) ?? { status: 'pending' };
  }

  /** The stage at which a job is safe to enter. */
  nextStage(index: number): number | undefined {
    return nextStage(this.outcomeOf(index), this.stageIds);
  }

  /** The jobs that can be entered. */
  get open(): Uint32Array {
    return Uint32Array.from(this.latest.keys()).filter((index) => this.nextStage(index) !== undefined);
  }

  /** The outcomes of this run's rows, then those of rows that only earlier runs had. */
  *allOutcomes(): Generator<Outcome> {
    for (const index of this.latest.keys()) yield this.outcomeOf(index);
    for (const { outcome } of this.earlier.values()) yield outcome;
  }

  get counts(): Counts {
    const counts = noCounts();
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

  /** Applies the journal to the rows. Runs may alternate between the first file and its retry file, so it completes each. */
  private async takeUp(history: History): Promise<RowRecord[]> {
    const { flow, options } = this;
    const corrections = await this.replay(history);
    const isRetry = this.table.enteredBefore === 0;
    const isLasting = this.isLasting(history);
    const carried = [...this.earlier.values()].filter(({ outcome, cells, isCarried }) => {
      if (!cells[0]?.some(Boolean) || outcome.status === 'done') return false;
      // Its first stage may have taken it off the site's list.
      if (flow.rows) return outcome.stages !== undefined && reachedCommit(outcome) && !options.reportOnly;
      if (!reachedCommit(outcome)) return isRetry && isCarried;
      // It would be turned down again in every later run, until it comes back corrected.
      if (isLasting && outcome.stages && outcome.rejected && outcome.status === 'incomplete') return false;
      return isRetry || isLasting || this.keptItsKey(history);
    });
    if (corrections.size + carried.length > 0) {
      this.jobs = new JobList(this.flow, amended(this.table, corrections, carried));
      this.latest = new Int32Array(this.jobs.length).fill(-1);
      this.earlier.clear();
      await this.replay(history);
    }
    const moved = this.jobs.identity.isKey || isLasting || flow.rows ? [] : this.adoptCorrected();
    this.checkEarlier(history);
    return moved;
  }

  /** Returns the cells, by row, that were entered from the retry file in place of those that failed here. */
  private async replay(history: History): Promise<Map<number, string[]>> {
    const { jobs, flow, usedColumns: used } = this;
    const find = jobs.finder(history.header?.identity);
    const cellsOf = (job: number): string[][] => jobs.rowsOf(job).map(({ cells }) => cells);
    const corrections = new Map<number, string[]>();
    /** The jobs that failed as they stand here, and that the retry file did not have unchanged. */
    const failed = new Set<number>();
    const correct = (job: number, cells: string[][]): void =>
      jobs.rowIndexes(job).forEach((row, line) => corrections.set(row, cells[line] ?? []));
    const take = ({ row, line, number, source, cells: written, ...outcome }: RowRecord, header?: Header): void => {
      const cells = this.inOurColumns(written ?? [], header?.columns ?? []);
      const index = find(row);
      const from = source ?? header?.source;
      if (index === undefined) {
        this.earlier.set(row, { line, number, cells, outcome, source: from, isCarried: source !== undefined });
        return;
      }
      // A row that only reads is run again when it is given again, to get a fresh answer.
      if (outcome.read_only && !(flow.rows ?? flow.documents) && this.isLasting(history)) {
        this.latest[index] = this.outcomes.push({ status: 'pending', files: outcome.files });
        return;
      }
      const edits = jobs.identity.isKey && written && !flow.rows ? editsIn(cells, cellsOf(index), used) : undefined;
      const isCorrection = isRetryFile(from) && failed.has(index) && cells.length === jobs.rowIndexes(index).length;
      if (!edits && outcome.status === 'failed' && !isRetryFile(from)) failed.add(index);
      else if (!edits) failed.delete(index);
      if (edits && reachedCommit(outcome) && isCorrection) correct(index, cells);
      this.latest[index] = this.outcomes.push(
        edits ? afterEdit(outcome, { then: cells, now: cellsOf(index) }, this.stages, used) : outcome,
      );
    };
    // A row usually has several records one after another, of which only the last counts.
    let held: [RowRecord, Header | undefined] | undefined;
    for await (const next of history.records()) {
      if (held && (held[0].row !== next[0].row || held[1] !== next[1])) take(...held);
      held = next;
    }
    if (held) take(...held);

    if (jobs.identity.isKey || flow.rows) return corrections;
    const candidates = new Map([...failed].map((job) => [job, cellsOf(job)[0] ?? []]));
    for (const { source, outcome, cells } of this.earlier.values()) {
      const job = isRetryFile(source) && reachedCommit(outcome) ? originalOf(cells[0] ?? [], candidates) : undefined;
      if (job !== undefined && candidates.delete(job)) correct(job, cells);
    }
    return corrections;
  }

  private get usedColumns(): Column[] {
    // A document may be renamed.
    const wanted = wantedBy(this.flow).filter((key) => !this.flow.documents || key !== 'file');
    return [...this.table.columns.entries()].filter(([, name]) => wanted.includes(columnKey(name)));
  }

  /**
   * Without a key, a row that was corrected for its next stage looks like a new one. It is known by what it has stored.
   * Returns the records that move it to its new id.
   */
  private adoptCorrected(): RowRecord[] {
    return [...this.earlier].flatMap(([id, { line, cells, outcome }]) => {
      const stored = storedColumns(outcome, this.stages, this.usedColumns);
      if (!stored) return [];
      const candidates = new Map<number, string[]>();
      for (const [job, place] of this.latest.entries()) {
        const now = place === -1 ? this.jobs.rowsOf(job).map((row) => row.cells) : undefined;
        if (now && !editsIn(cells, now, stored)) candidates.set(job, now[0] ?? []);
      }
      const job = originalOf(cells[0] ?? [], candidates);
      if (job === undefined) return [];
      this.latest[job] = this.outcomes.push(outcome);
      this.earlier.delete(id);
      return [recordOf(this.job(job)), { row: id, line, status: 'pending' as const }];
    });
  }

  private isLasting({ header }: History): boolean {
    return this.options.lasting === true || header?.lasting === true || this.flow.documents !== undefined;
  }

  private keptItsKey({ header }: History): boolean {
    const { identity } = this.jobs;
    return identity.isKey && JSON.stringify(header?.identity) === JSON.stringify(identity);
  }

  /** Without a key, an edited row looks like a new one, and would be entered a second time. */
  private checkEarlier(history: History): void {
    const { flow, table, options } = this;
    // A row that failed, and was then corrected, has left its record behind. Only a report of a site's list keeps it.
    for (const [id, { outcome }] of this.earlier)
      if (!reachedCommit(outcome) && !(flow.rows && options.reportOnly)) this.earlier.delete(id);
    if (this.keptItsKey(history) || flow.rows || options.reportOnly || table.rows.length === 0) return;
    if (this.isLasting(history)) return;
    const isRetry = table.enteredBefore === 0;
    const lost = [...this.earlier.values()].filter(
      ({ outcome, source }) =>
        !outcome.taught &&
        !(isRetry && source !== options.rows) &&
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
  private settle(names: string[] = [], how: Settlement): number[] {
    return names.map((name) => {
      const index = this.names.find(name, how, (job) => this.outcomeOf(job).status);
      this.latest[index] = this.outcomes.push(settled(this.outcomeOf(index), how, this.stages));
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

function recordOf({ index, key, row, rows, outcome }: Job): RowRecord {
  const { file, number } = row.origin ?? { number: index + 1 };
  return { row: key, line: row.line, number, source: file, ...outcome, cells: rows.map(({ cells }) => cells) };
}
