// One run of a job. It has a runtime of its own, so no caller of the daemon can see or drive its browsers.
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { InlineImage } from '../contract/result.js';
import type { Table } from '../documents/sheets/table.js';
import type { Flow } from '../flow/file/flow.js';
import { reachedCommit } from '../flow/journal/journal.js';
import type { Job as RowJob, RunState } from '../flow/journal/run-state.js';
import type { Progress } from '../flow/results/progress.js';
import { runFlow, type RunOptions } from '../flow/run.js';
import { Runtime } from '../runtime/runtime.js';
import type { Host } from '../session/host.js';
import { sessionsOf } from '../session/sessions.js';
import type { Job } from './job.js';
import { ID_COLUMN, labelOf } from './ledger.js';
import { errorOf, problemOf, problemOfStop } from './problem.js';
import { reachOf } from './reach.js';
import { isAmong, noCounts } from './sheet.js';
import type { Download, Problem, RowPlace, RunProgress, RunRecord, Trigger } from './views.js';
import { nameForRun, workOf, type RunRequest, type Work } from './work.js';

/** How many rows may wait for a person while the others go on. */
const SPARE_WORKERS = 4;
const MOST_DOWNLOADS = 200;
const MOST_PICTURES = 100;

export class JobRun {
  readonly id = randomUUID().slice(0, 13);
  readonly stopping = new AbortController();
  /** The last hand-over, with the link at which a person with no app does it. */
  asking: { message: string; url: string } | undefined;
  /** It has opened the journal. */
  hasWritten = false;
  private startedAt = new Date();
  private runtime: Runtime | undefined;
  private state: RunState | undefined;
  private work: Work | undefined;
  private elapsedMs = 0;
  /** By session. */
  private readonly rows = new Map<string, RowPlace & { index: number }>();
  private readonly concluded = new Set<number>();
  private wasDone = new Uint8Array();
  private wasOpen = new Set<number>();
  private readonly pictured = new Set<number>();

  constructor(
    private readonly job: Job,
    readonly request: RunRequest,
  ) {}

  get trigger(): Trigger {
    return this.request.trigger;
  }

  get host(): Host | undefined {
    return this.runtime?.host;
  }

  get heading(): Pick<RunRecord, 'id' | 'trigger' | 'file' | 'started_at'> {
    const file = this.work?.file ?? this.request.file;
    return {
      id: this.id,
      trigger: this.trigger,
      file: file && path.basename(file),
      started_at: this.startedAt.toISOString(),
    };
  }

  get progress(): RunProgress {
    const { finished = 0, total = 0, troubled = 0 } = this.host?.activity.runs.at(-1) ?? {};
    const { elapsedMs, host } = this;
    const sessions = [...this.rows].flatMap(([session, row]) => ({
      session,
      row,
      open: host && sessionsOf(host).find(session),
    }));
    const isWaiting = sessions.some(({ open }) => open?.control.openHandOver);
    const hasBegun = finished > 0 || this.rows.size > 0;
    return {
      ...this.heading,
      ...{ finished, total, troubled },
      phase: this.stopping.signal.aborted ? 'stopping' : hasBegun ? 'running' : 'starting',
      left_ms: finished > 0 && !isWaiting ? Math.round(((total - finished) * elapsedMs) / finished) : undefined,
      working: sessions
        .filter(({ open }) => open)
        .map(({ session, row: { line, label } }) => ({ session, line, label })),
    };
  }

  rowIn(session: string): RowPlace | undefined {
    return this.rows.get(session);
  }

  /** Never throws: what goes wrong is the record's problem. */
  async perform(onAsk: () => void): Promise<RunRecord> {
    this.startedAt = new Date();
    let problem: Problem | undefined;
    try {
      problem = await this.enterRows(onAsk);
    } catch (error) {
      problem = problemOf(error);
    } finally {
      if (this.work?.sheet) this.work.sheet.isRunning = false;
      await this.abandon();
    }
    const record = this.recordOf(problem);
    const wasStopped = this.stopping.signal.aborted && !record.ok;
    return wasStopped ? { ...record, problem: { code: 'stopped', detail: 'The run was stopped.' } } : record;
  }

  /** Closes its browsers. The journal knows of any row that this cuts off. */
  async abandon(): Promise<void> {
    await this.runtime?.close();
  }

  private async enterRows(onAsk: () => void): Promise<Problem | undefined> {
    const { job, request } = this;
    if (this.stopping.signal.aborted) return { code: 'stopped', detail: 'The run was stopped.' };
    const { blocked, saved, places } = job;
    if (blocked) throw errorOf(blocked);
    const { flow } = job;
    const given = flow.documents && request.file ? [request.file] : [];
    const client = (this.runtime = new Runtime(await job.settingsFor(given)));
    const work = (this.work = await workOf(job, request, client));
    if (work.sheet?.rows) this.begin(work.sheet.rows.state);
    if (work.isIdle) return undefined;
    const { dateOrder, decimal, locale } = saved.reading;
    const options: RunOptions = {
      ...saved.run,
      ...(work.sheet ? {} : { dateOrder, decimal, locale }),
      ...{ flow: saved.flow, out: places.out, client, ownBrowser: saved.ownBrowser, signal: this.stopping.signal },
      ...{ resume: true, acceptChangedFlow: true, lasting: true, ownRowsOnly: job.takes === 'file' },
    };
    mkdirSync(places.out, { recursive: true });
    this.hasWritten = true;
    if (work.before) await runFlow({ ...options, ...work.before });
    const summary = await runFlow({
      ...options,
      ...work.options,
      // A desktop has one window of each program.
      spareWorkers: reachOf(flow, saved).apps.length > 0 ? 0 : SPARE_WORKERS,
      onState: (state) => {
        work.prepare?.(state);
        this.begin(state);
        work.sheet?.follow(state);
      },
      takes: (index) => work.takes(this.state as RunState, index),
      onRow: (row, session) => this.onRow(flow, row, session),
      onPicture: (index, picture) => this.keepPicture(index, picture),
      onProgress: (progress) => this.onProgress(progress),
      onAsk: (message, url) => {
        this.asking = { message, url };
        onAsk();
      },
    });
    if (request.settlements) await this.writeWholeResults(options);
    const [unwritten] = summary.unwritten ?? [];
    if (unwritten) return { code: 'other', detail: `${unwritten.file} could not be written: ${unwritten.cause}.` };
    return summary.stopped ? problemOfStop(summary.stopped) : undefined;
  }

  /** After a few rows from the inbox, the results are again those of the job's file. */
  private async writeWholeResults(options: RunOptions): Promise<void> {
    const { job } = this;
    if (job.takes !== 'file' || !job.saved.file) return;
    await job.afterRun(true);
    const { rows, file } = await job.sheet;
    if (rows)
      await runFlow({ ...options, ...rows.notation, table: rows.table, rows: nameForRun(file), reportOnly: true });
  }

  private begin(state: RunState): void {
    this.state = state;
    this.wasOpen = new Set(state.open);
    this.wasDone = new Uint8Array(state.jobs.length).map((_, index) =>
      Number(state.outcomeOf(index).status === 'done'),
    );
  }

  private onRow(flow: Flow, { index, row }: RowJob, session: string): void {
    const { sheet, file } = this.work ?? {};
    const label = labelOf(
      this.state?.table.columns ?? [],
      row.cells,
      flow.key ?? (flow.groupBy ? [flow.groupBy] : undefined),
    );
    sheet?.active.delete(this.rows.get(session)?.index ?? -1);
    this.rows.set(session, { index, line: row.line, label, file: file && path.basename(file) });
    const isWaiting = (): boolean => Boolean(this.host && sessionsOf(this.host).find(session)?.control.openHandOver);
    sheet?.active.set(index, () => (isWaiting() ? 'waiting' : 'working'));
    this.pictured.delete(index);
    rmSync(this.pictureFile(index), { force: true });
    this.job.revision++;
  }

  private onProgress({ last, elapsedMs }: Progress): void {
    this.elapsedMs = elapsedMs;
    this.concluded.add(last.index);
    this.work?.sheet?.active.delete(last.index);
    for (const [session, { index }] of this.rows) if (index === last.index) this.rows.delete(session);
    this.job.ledger.note(last, this.state?.table.columns ?? [], this.work?.options.rows);
    if (last.outcome.status === 'done') rmSync(this.pictureFile(last.index), { force: true });
    this.job.revision++;
  }

  private pictureFile(index: number): string {
    const { jobs, table } = this.state as RunState;
    const id = jobs.rowsOf(index)[0]?.cells[table.columns.indexOf(ID_COLUMN)] || jobs.idOf(index);
    return path.join(this.job.places.root, this.job.pictureOf(id));
  }

  private keepPicture(index: number, { data }: InlineImage): void {
    // The form that a row went wrong on says more than the list in which it is looked for afterwards.
    if (this.pictured.has(index) || this.pictured.size >= MOST_PICTURES) return;
    this.pictured.add(index);
    mkdirSync(this.job.places.pictures, { recursive: true });
    writeFileSync(this.pictureFile(index), Buffer.from(data, 'base64'));
  }

  private recordOf(problem: Problem | undefined): RunRecord {
    const { state, work, request, concluded } = this;
    const record = { ...this.heading, ended_at: new Date().toISOString(), problem, trial: request.trial };
    const totals = { counts: noCounts(), entered: 0, already: 0, not_read_back: 0, in_doubt: 0 };
    const saved: Download[] = [];
    let isDone = true;
    for (let index = 0; state && index < state.jobs.length; index++) {
      const outcome = state.outcomeOf(index);
      const table: Table = work?.options.table ?? state.table;
      if (!isAmong(table, state, index) || (work?.isSkipped?.(state, index) ?? false)) continue;
      totals.counts[outcome.status]++;
      if (outcome.status !== 'done' && (!request.trial || concluded.has(index))) isDone = false;
      if (outcome.status !== 'done' && reachedCommit(outcome) && !outcome.existed && this.wasOpen.has(index))
        totals.in_doubt++;
      if (outcome.status !== 'done') continue;
      totals[this.wasDone[index] ? 'already' : 'entered']++;
      if (this.wasDone[index]) continue;
      if (!outcome.check && !outcome.read_only) totals.not_read_back++;
      for (const name of saved.length < MOST_DOWNLOADS ? (outcome.files ?? []) : [])
        saved.push({ kind: 'saved', name, path: `out/${name}` });
    }
    const hasTried = !request.trial || concluded.size > 0 || (work?.isIdle ?? false);
    return { ...record, ...totals, ok: isDone && hasTried && !problem, downloads: saved };
  }
}
