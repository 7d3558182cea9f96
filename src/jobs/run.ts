// One run of a job. It has a runtime of its own, so no caller of the daemon can see or drive its browsers.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { InlineImage } from '../contract/result.js';
import type { Flow } from '../flow/file/flow.js';
import { reachedCommit, unlessEmpty } from '../flow/journal/journal.js';
import { noCounts, type Job as RowJob, type RunState } from '../flow/journal/run-state.js';
import type { Progress } from '../flow/results/progress.js';
import { runFlow, type RunOptions } from '../flow/run.js';
import { Runtime } from '../runtime/runtime.js';
import type { Host } from '../session/host.js';
import { sessionsOf } from '../session/sessions.js';
import { actionsIn, rowIdOf } from './inbox-actions.js';
import type { Job } from './job.js';
import { labelOf } from './ledger.js';
import { problemOf, problemOfStop } from './problem.js';
import { reachOf } from './reach.js';
import { isOwnRow } from './sheet.js';
import type { Download, Problem, RowPlace, RunProgress, RunRecord, Trigger } from './views.js';
import { nameForRun, planRun, type RunRequest, type RunPlan } from './plan.js';

/** How many rows may wait for a person while the others go on. */
const SPARE_WORKERS = 4;
const MOST_DOWNLOADS = 200;
const MOST_PICTURES = 100;
/** The first rows include starting a browser and signing in, so they say little of the rest. */
const ROWS_FOR_ESTIMATE = 3;
const STOPPED: Problem = { code: 'stopped', detail: 'The run was stopped.' };

export class JobRun {
  readonly id = randomUUID().slice(0, 13);
  readonly stopping = new AbortController();
  /** The last question. A hand-over has a link, at which a person with no app does it. */
  asking: { message: string; url?: string } | undefined;
  /** It has opened the journal. */
  hasWritten = false;
  /** Of the file whose rows are in its results. */
  delimiter: string | undefined;
  private startedAt = new Date();
  private runtime: Runtime | undefined;
  private state: RunState | undefined;
  private plan: RunPlan | undefined;
  private elapsedMs = 0;
  /** By session. */
  private readonly rows = new Map<string, RowPlace & { index: number }>();
  /** By index, as are the next three: the rows that this run has finished, and their state at its start. */
  private readonly concluded = new Set<number>();
  private wasDone = new Uint8Array();
  private wasOpen = new Set<number>();
  private readonly pictured = new Set<number>();
  private readonly questionIds = new WeakMap<object, string>();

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
    const file = this.plan?.file ?? this.request.file;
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
    const working = [...this.rows].filter(([session]) => host && sessionsOf(host).find(session));
    const isWaiting = working.some(([session]) => this.isWaiting(session));
    const phase = finished > 0 || this.rows.size > 0 ? 'running' : 'starting';
    return {
      ...this.heading,
      finished,
      total,
      troubled,
      phase: this.stopping.signal.aborted ? 'stopping' : phase,
      left_ms:
        finished >= ROWS_FOR_ESTIMATE && !isWaiting
          ? Math.round(((total - finished) * elapsedMs) / finished)
          : undefined,
      working: working.map(([, { line, label }]) => ({ line, label })),
    };
  }

  rowIn(session: string): RowPlace | undefined {
    return this.rows.get(session);
  }

  /** The inbox's id for a hand-over or a request for permission. */
  idOfQuestion(question: object): string {
    const id = this.questionIds.get(question) ?? randomUUID();
    this.questionIds.set(question, id);
    return id;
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
      if (this.plan?.sheet) this.plan.sheet.isRunning = false;
      await this.abandon();
    }
    const record = this.recordOf(problem);
    const wasStopped = this.stopping.signal.aborted && !record.ok;
    return wasStopped ? { ...record, problem: STOPPED } : record;
  }

  /** Closes its browsers. The journal knows of any row that this cuts off. */
  async abandon(): Promise<void> {
    await this.runtime?.close();
  }

  private async enterRows(onAsk: () => void): Promise<Problem | undefined> {
    const { job, request } = this;
    if (this.stopping.signal.aborted) return STOPPED;
    job.requireReady();
    const { flow, saved, paths } = job;
    const given = flow.documents && request.file ? [request.file] : [];
    const client = new Runtime(await job.settingsFor(given));
    this.runtime = client;
    if (client.host.settings.confirm) this.attend(client.host, onAsk);
    const plan = await planRun(job, request, client);
    this.plan = plan;
    if (plan.sheet?.rows) this.begin(plan.sheet.rows.state);
    this.delimiter = plan.sheet?.rows?.table.delimiter;
    const { dateOrder, decimal, locale } = saved.reading;
    const options: RunOptions = {
      ...saved.run,
      ...(plan.sheet ? {} : { dateOrder, decimal, locale }),
      flow: saved.flow,
      out: paths.out,
      client,
      ownBrowser: saved.ownBrowser,
      signal: this.stopping.signal,
      resume: true,
      acceptChangedFlow: true,
      lasting: true,
      ownRowsOnly: job.takes === 'file',
      inbox: { actionsIn: (state) => actionsIn(state, job) },
    };
    if (plan.isIdle) {
      if (request.settlements) await this.writeWholeResults(options);
      return undefined;
    }
    mkdirSync(paths.out, { recursive: true });
    this.hasWritten = true;
    if (plan.before) await runFlow({ ...options, ...plan.before });
    const summary = await runFlow({
      ...options,
      ...plan.options,
      // Workers cannot share a desktop program's window.
      spareWorkers: reachOf(flow, saved).apps.length > 0 ? 0 : SPARE_WORKERS,
      onState: (state) => {
        plan.prepare?.(state);
        this.begin(state);
        plan.sheet?.follow(state);
      },
      takes: (index) => plan.takes(this.state as RunState, index),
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

  /** A request for permission is refused unless somebody can be asked. For a job, the inbox is always there. */
  private attend({ activity }: Host, onAsk: () => void): void {
    activity.attend();
    activity.onChange(() => {
      const [question] = activity.questions;
      if (!question) return;
      this.asking = { message: question.text };
      onAsk();
    });
  }

  /** A run of rows from the inbox leaves results of only those rows. This writes the whole file's again. */
  private async writeWholeResults(options: RunOptions): Promise<void> {
    const { job } = this;
    if (job.takes !== 'file' || !job.saved.file) return;
    await job.afterRun(true);
    const { rows, file } = await job.sheet;
    this.delimiter = rows?.table.delimiter;
    if (!rows) return;
    this.hasWritten = true;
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
    const { sheet, file } = this.plan ?? {};
    const label = labelOf(
      this.state?.table.columns ?? [],
      row.cells,
      flow.key ?? (flow.groupBy ? [flow.groupBy] : undefined),
    );
    sheet?.active.delete(this.rows.get(session)?.index ?? -1);
    this.rows.set(session, { index, line: row.line, label, file: file && path.basename(file) });
    sheet?.active.set(index, () => (this.isWaiting(session) ? 'waiting' : 'working'));
    this.pictured.delete(index);
    this.job.removePicture(this.idOf(index));
    this.job.revision++;
  }

  private onProgress({ last, elapsedMs }: Progress): void {
    this.elapsedMs = elapsedMs;
    this.concluded.add(last.index);
    this.plan?.sheet?.active.delete(last.index);
    for (const [session, { index }] of this.rows) if (index === last.index) this.rows.delete(session);
    this.job.ledger.note(last, this.state?.table.columns ?? [], this.plan?.options.rows);
    if (last.outcome.status === 'done') this.job.removePicture(this.idOf(last.index));
    this.job.revision++;
  }

  private isWaiting(session: string): boolean {
    return Boolean(this.host && sessionsOf(this.host).find(session)?.control.openHandOver);
  }

  private idOf(index: number): string {
    return rowIdOf(this.state as RunState, index);
  }

  private keepPicture(index: number, { data }: InlineImage): void {
    // Keep a row's first picture, which shows its form. A later one shows only the list that the check searched.
    if (this.pictured.has(index) || this.pictured.size >= MOST_PICTURES) return;
    this.pictured.add(index);
    mkdirSync(this.job.paths.pictures, { recursive: true });
    writeFileSync(path.join(this.job.paths.root, this.job.pictureOf(this.idOf(index))), Buffer.from(data, 'base64'));
  }

  private recordOf(problem: Problem | undefined): RunRecord {
    const { state, plan, request, concluded } = this;
    const record = { ...this.heading, ended_at: new Date().toISOString(), problem, trial: request.trial };
    const totals = { counts: noCounts(), entered: 0, already: 0, not_read_back: 0, in_doubt: 0, marked: 0 };
    const notCompared = new Set<string>();
    const saved: Download[] = [];
    const reading: Pick<RunRecord, 'only_read' | 'copied'> = {};
    let isDone = true;
    for (let index = 0; state && index < state.jobs.length; index++) {
      const outcome = state.outcomeOf(index);
      const table = plan?.options.table ?? state.table;
      if (!isOwnRow(table, state, index) || (plan?.isSkipped?.(state, index) ?? false)) continue;
      totals.counts[outcome.status]++;
      if (outcome.status !== 'done') {
        if (!request.trial || concluded.has(index)) isDone = false;
        if (reachedCommit(outcome) && !outcome.existed && this.wasOpen.has(index)) totals.in_doubt++;
        continue;
      }
      totals[this.wasDone[index] || outcome.existed ? 'already' : 'entered']++;
      if (outcome.marked && this.wasDone[index]) totals.marked++;
      if (this.wasDone[index]) continue;
      for (const field of outcome.uncompared ?? []) notCompared.add(field);
      if (!outcome.check && !outcome.read_only) totals.not_read_back++;
      if (!outcome.check && outcome.read_only) {
        reading.only_read = (reading.only_read ?? 0) + 1;
        for (const name of outcome.files ?? [])
          (reading.copied ??= { files: 0, name, rows: outcome.file_rows?.[name] }).files++;
      }
      for (const name of saved.length < MOST_DOWNLOADS ? (outcome.files ?? []) : [])
        saved.push({ kind: 'saved', name, path: `out/${name}` });
    }
    const hasTried = !request.trial || concluded.size > 0 || (plan?.isIdle ?? false);
    const not_compared = unlessEmpty([...notCompared]);
    return { ...record, ...totals, ...reading, not_compared, ok: isDone && hasTried && !problem, downloads: saved };
  }
}
