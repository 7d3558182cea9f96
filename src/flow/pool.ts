import { setTimeout as sleep } from 'node:timers/promises';
import type { InlineImage } from '../contract/result.js';
import { duration } from '../recordings/report.js';
import type { Activity, RunEntry } from '../session/activity.js';
import { explained } from './steps/explain.js';
import { hasCommit } from './file/tree.js';
import { ROW_STATUSES, type Outcome } from './journal/journal.js';
import { Pacing, type PacingOptions } from './pacing.js';
import type { Progress } from './results/progress.js';
import type { Repairs, RepairSummary } from './steps/repairs.js';
import type { RowHooks } from './row-run.js';
import type { Counts, Job, RunState } from './journal/run-state.js';
import { RunStop } from './sign-in/sign-ins.js';
import { isConfirmed, isKept } from './journal/stage-outcomes.js';
import type { RunPlan } from './plan.js';
import { RunTrace } from './results/run-trace.js';
import { StageRun } from './stage-run.js';
import { Worker } from './worker.js';

export interface PoolOptions extends PacingOptions {
  /** How many browsers enter rows side by side. Default: 1. */
  workers?: number;
  /** Takes this job alone, counted from 0. */
  only?: number;
  /** Takes only the open jobs for which this holds. */
  takes?(job: number): boolean;
  /** While a row waits at an `ask`, another worker takes the next ones, up to this many. */
  spareWorkers?: number;
  /** A worker begins a row, or its next stage. */
  onRow?(job: Job, session: string): void;
  /** What the tab showed of a row that went wrong, or of a record that differs. */
  onPicture?(job: number, picture: InlineImage): void;
  /** Takes no more rows. Those under way are finished. */
  signal?: AbortSignal;
  /** Finds an element that a step's name no longer does. */
  repairs?: Repairs;
  onProgress?(progress: Progress): void;
  onWarning?: (message: string) => void;
  /** Where the live view learns of the run. Default: that of the client, if it is a runtime in this process. */
  activity?: Activity;
}

/** Shares the open rows among workers, and keeps what the report shows of them. */
export class WorkerPool {
  readonly trace = new RunTrace((job, picture) => this.options.onPicture?.(job, picture));
  /** Why rows were left untried. */
  stopped: string | undefined;
  finished = 0;
  /** The rows of a dry run that got as far as their commit. */
  passed = 0;
  readonly only: number | undefined;

  private readonly queue: number[];
  private readonly stages: StageRun[];
  /** The jobs that are in the queue, or with a worker. */
  private readonly isTaken: Uint8Array;
  /** For each job, the status that it has in `counts`, and its place in the run once it has been taken. */
  private readonly counted: Uint8Array;
  private readonly turns: Int32Array;
  /** The jobs that have yet to get their first verdict. */
  private readonly isDue: Uint8Array;
  private readonly lanes: Promise<void>[] = [];
  /** The workers whose row has come to an `ask`. */
  private readonly asking = new Set<Worker>();
  private working = 0;
  /** Nothing more can be asked of the site or the journal. */
  private isBroken = false;
  private readonly counts: Counts;
  private readonly shown: RunEntry;
  private readonly starting = new Set<Worker>();
  /** When the first row began, so that a slow launch does not count against the rate. */
  private startedAt: number | undefined;
  private begun = 0;
  private taken = 0;
  private readonly pacing: Pacing;
  private readonly halting = new AbortController();

  constructor(
    private readonly plan: RunPlan,
    private readonly state: RunState,
    private readonly options: PoolOptions,
  ) {
    const { stages } = plan;
    const settlesDoubts = stages.every(({ check, steps }) => check ?? (stages.length > 1 && !hasCommit(steps)));
    this.pacing = new Pacing(options, settlesDoubts);
    this.only = options.only;
    this.queue = [...state.open].filter((job) => job === (this.only ?? job) && (options.takes?.(job) ?? true));
    this.counted = new Uint8Array(state.jobs.length).map((_, job) => ROW_STATUSES.indexOf(state.outcomeOf(job).status));
    this.turns = new Int32Array(state.jobs.length).fill(-1);
    this.stages = plan.stages.map(
      (stage, at) =>
        new StageRun(plan, stage, state, {
          holdsUpRows: at < plan.stages.length - 1,
          conclude: ({ index }) => this.afterCheck(index, at),
          notePicture: ({ index }, visitor) => this.trace.noteFinding(visitor, index),
          enterAgain: ({ index }) => this.enqueue(index, this.queue.length),
          onOutage: (retry_after_ms) => this.afterTry({ status: 'failed', site_down: true, retry_after_ms }),
          afterTry: (outcome) => this.afterTry(outcome),
          rest: (ms) => this.paused(Date.now() + ms),
          wouldStop: (rows, inARow) => this.hasWork && this.pacing.wouldStop(rows, inARow),
          warn: (message) => options.onWarning?.(message),
        }),
    );
    this.isTaken = new Uint8Array(state.jobs.length);
    for (const job of this.queue) this.isTaken[job] = 1;
    this.isDue = this.isTaken.slice();
    for (const { checker } of this.stages) for (const job of checker?.resumed ?? []) this.isDue[job] = 1;
    this.counts = state.counts;
    this.shown = {
      name: plan.flow.name,
      startedAt: Date.now(),
      sessions: [],
      rows: {},
      problems: [],
      finished: 0,
      total: this.isDue.reduce((sum, isDue) => sum + isDue, 0),
      troubled: 0,
    };
  }

  /** `first` is a worker that has a browser already. */
  async run(first?: Worker): Promise<void> {
    const { workers = 1, signal } = this.options;
    const interrupt = (): void => this.halt('The run was interrupted.');
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    this.options.activity?.addRun(this.shown);
    const lanes = Math.min(workers, this.queue.length || Math.min(1, this.shown.total));
    for (let lane = 0; lane < lanes; lane++) this.addLane(lane === 0 ? first : undefined);
    // A lane may add another while this loop runs.
    for (const lane of this.lanes) await lane;
    for (const { checker } of this.stages) checker?.abandon();
    // Count the rows that were left between two stages.
    for (const job of this.queue.slice(this.taken)) if (this.turns[job] !== -1) this.conclude(job);
    signal?.removeEventListener('abort', interrupt);
    if (this.taken === this.queue.length && !this.halted) this.stopped = undefined;
    this.show({ ending: this.stopped ?? 'Finished' });
    await this.plan.signIns.forget();
  }

  private addLane(worker = new Worker(this.plan)): void {
    this.lanes.push(this.work(worker, this.lanes.length));
  }

  private onAsk(worker: Worker): void {
    const { workers = 1, spareWorkers = 0 } = this.options;
    this.asking.add(worker);
    if (this.hasWork && this.working < workers + Math.min(spareWorkers, this.asking.size)) this.addLane();
  }

  private show(update: Partial<RunEntry>): void {
    Object.assign(this.shown, update);
    this.options.activity?.changed();
  }

  get repaired(): RepairSummary | undefined {
    return this.options.repairs?.summary;
  }

  private get hasWork(): boolean {
    return !this.halted && this.taken < this.queue.length;
  }

  private get halted(): boolean {
    return this.halting.signal.aborted;
  }

  private halt(reason: string): void {
    this.stopped = reason;
    this.halting.abort();
    this.cancelLaunches();
  }

  private cancelLaunches(): void {
    for (const worker of this.starting) void worker.close();
  }

  private async work(worker: Worker, lane: number): Promise<void> {
    this.shown.sessions.push(worker.session);
    this.working++;
    try {
      do await this.takeRows(worker, lane);
      while ((await this.freeWaitingRows(worker)) || (this.working === 1 && (await this.finishChecks(worker))));
    } catch (error) {
      this.breakOff(error);
    } finally {
      this.working--;
      await worker.close();
    }
  }

  private async takeRows(worker: Worker, lane: number): Promise<void> {
    while (this.hasWork && (await this.paused()) && (await this.prepare(worker)) && this.hasWork) {
      this.startedAt ??= performance.now();
      for (const stage of this.stages) await stage.checker?.lookAtDue(stage.visitor(worker));
      if (!(await this.paused()) || !this.hasWork) return;
      const job = this.queue[this.taken++] as number;
      if (this.turns[job] === -1) this.turns[job] = this.begun++;
      if (!this.hasWork) this.cancelLaunches();
      await this.enter(worker, job, lane);
      this.asking.delete(worker);
    }
  }

  /** Reads back the rows that wait for that between two stages, or for a worker that a person holds up. Returns whether any can go on. */
  private async freeWaitingRows(worker: Worker): Promise<boolean> {
    if (this.halted || this.hasWork || !worker.isReady) return false;
    for (const stage of this.stages.slice(0, this.asking.size > 0 ? undefined : -1))
      await stage.checker?.lookAtNew(stage.visitor(worker));
    return this.hasWork;
  }

  /** The last worker reads back what is left. Returns whether that has brought rows to enter. */
  private async finishChecks(worker: Worker): Promise<boolean> {
    const hasStarted = this.taken > 0 || (this.queue.length === 0 && !this.halted);
    if (this.isBroken || !hasStarted) return false;
    const { length } = this.queue;
    for (const stage of this.stages.filter(({ checker }) => checker)) {
      this.startedAt ??= performance.now();
      await stage.checker?.finish(stage.visitor(worker));
      if (this.queue.length > length && this.hasWork) return true;
    }
    return false;
  }

  private enqueue(job: number, place: number): void {
    if (this.isTaken[job]) return;
    this.isTaken[job] = 1;
    this.queue.splice(place, 0, job);
  }

  /** A row goes on to its next stage only once this one has been read back, and then ahead of new rows. */
  private afterCheck(job: number, stage: number): void {
    if (!this.halted && (this.state.nextStage(job) ?? -1) > stage) this.enqueue(job, this.taken);
    else if (!this.isTaken[job]) this.conclude(job);
  }

  private breakOff(error: unknown): void {
    this.isBroken = true;
    this.halt(explained(error).trim());
  }

  /** Waits out a pause for the site. Returns whether the run goes on. */
  private async paused(until = 0): Promise<boolean> {
    const leftMs = (): number => Math.max(until, this.pacing.resumeAt) - Date.now();
    const { signal } = this.halting;
    while (!signal.aborted && leftMs() > 0) {
      await sleep(leftMs(), undefined, { signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    }
    return !signal.aborted;
  }

  /** A worker that gets no browser leaves its rows to the others. */
  private async prepare(worker: Worker): Promise<boolean> {
    this.starting.add(worker);
    try {
      await worker.ready();
      return true;
    } catch (error) {
      if (this.hasWork && error instanceof RunStop) this.breakOff(error);
      else if (this.hasWork) this.stopped = explained(error);
      return false;
    } finally {
      this.starting.delete(worker);
    }
  }

  /** Takes a job through its stages, until one goes wrong or has to be read back. */
  private async enter(worker: Worker, index: number, lane: number): Promise<void> {
    const { state, trace } = this;
    const { flow, checkOnly } = this.plan;
    const startMs = this.elapsedMs;
    const afterStep: RowHooks['afterStep'] =
      this.turns[index] === 0 ? (step, durationMs) => trace.noteStep(worker, step, durationMs) : undefined;
    for (const stage of this.stages.slice(state.nextStage(index) ?? Infinity)) {
      const job = stage.state.job(index);
      // After --retry of an earlier stage, this one may have been entered already.
      if (isKept(job.outcome) && isConfirmed(job.outcome)) continue;
      if (isKept(job.outcome)) break;
      this.shown.rows[worker.session] = job.place;
      this.options.onRow?.(job, worker.session);
      const hooks = { afterStep, onAsk: () => this.onAsk(worker), repairs: this.options.repairs?.forRow(flow) };
      const { outcome, awaitsCheck } = await stage.enter(worker, job, hooks);
      const attempt = { lane, startMs, durationMs: this.elapsedMs - startMs };
      await trace.noteAttempt(worker, index, attempt, outcome.error !== undefined);
      const stop = state.failure ?? worker.stop;
      if (stop && !this.halted) this.breakOff(stop);
      if (awaitsCheck) {
        this.isTaken[index] = 0;
        stage.checker?.add(job);
        return worker.tidy(outcome);
      }
      await worker.tidy(outcome);
      if (outcome.passed && !this.halted) await stage.rehearseCheck(worker, job);
      if (stop || !(isConfirmed(outcome) || outcome.passed || checkOnly)) break;
    }
    this.isTaken[index] = 0;
    this.conclude(index);
  }

  /** Returns whether to try again after a pause. */
  private afterTry(outcome: Outcome): boolean {
    const { resumeAt } = this.pacing;
    const isRepeated = this.pacing.afterTry(outcome, Date.now());
    if (this.pacing.resumeAt > resumeAt && (isRepeated || this.hasWork)) {
      const pause = duration(this.pacing.resumeAt - Date.now());
      this.options.onWarning?.(`The site is unavailable or busy, so the run pauses for ${pause}.`);
    }
    return isRepeated;
  }

  /** Counts the outcome that has been recorded for a job, in place of the one that it had. */
  private conclude(index: number): void {
    const job = this.state.job(index);
    const { pacing, counts } = this;
    const { outcome } = job;
    counts[ROW_STATUSES[this.counted[index] ?? 0] ?? 'pending']--;
    this.counted[index] = ROW_STATUSES.indexOf(outcome.status);
    this.finished += this.isDue[index] ?? 0;
    this.isDue[index] = 0;
    counts[outcome.status]++;
    if (outcome.passed) this.passed++;
    const turn = this.turns[index] ?? -1;
    const wasOnlyRead = outcome.existed === true || (outcome.status === 'mismatch' && this.plan.checkOnly);
    // What an earlier run did is no reason to stop this one.
    if (turn >= 0) pacing.afterRow(outcome, job.row.problem !== undefined || wasOnlyRead, turn);
    if (pacing.stop && this.hasWork) this.halt(pacing.stop);
    const progress = { finished: this.finished, troubled: pacing.troubled };
    this.options.activity?.noteRow(this.shown, { ...outcome, place: job.place });
    this.show(progress);
    const { total } = this.shown;
    this.options.onProgress?.({
      ...progress,
      total,
      elapsedMs: this.elapsedMs,
      last: job,
      isEarlier: turn < 0,
      counts: { ...counts },
    });
  }

  private get elapsedMs(): number {
    this.startedAt ??= performance.now();
    return performance.now() - this.startedAt;
  }
}
