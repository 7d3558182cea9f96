import { setTimeout as sleep } from 'node:timers/promises';
import type { InlineImage } from '../contract/result.js';
import { duration } from '../record/report.js';
import type { Activity, RunEntry } from '../session/activity.js';
import { explained } from './explain.js';
import type { Step } from './flow.js';
import type { Outcome } from './journal.js';
import { Pacing, type PacingOptions } from './pacing.js';
import type { Progress } from './progress.js';
import type { Repairs, RepairSummary } from './repairs.js';
import type { RowHooks } from './row-run.js';
import type { Counts, Job, RunState } from './run-state.js';
import { RunStop } from './sign-ins.js';
import { Worker, type RunPlan } from './worker.js';

export interface PoolOptions extends PacingOptions {
  /** How many browsers enter rows side by side. Default: 1. */
  workers?: number;
  /** Takes no more rows. Those under way are finished. */
  signal?: AbortSignal;
  /** Finds an element that a step's name no longer does. */
  repairs?: Repairs;
  onProgress?(progress: Progress): void;
  onWarning?: (message: string) => void;
  /** Where the watch page learns of the run. Default: that of the client, if it is a runtime in this process. */
  activity?: Activity;
}

export interface Attempt {
  lane: number;
  startMs: number;
  durationMs: number;
  picture?: InlineImage;
}

export interface StepSeen {
  step: Step;
  durationMs: number;
  picture?: InlineImage;
}

/** What is kept for the report, however many rows there are. */
const MOST = { failurePictures: 20, steps: 30, attempts: 1_000, pictureChars: 2_500_000 };

/** Shares the open rows among workers, and keeps what the report shows of them. */
export class WorkerPool {
  /** Of the first jobs and the first failures, by the job's index. */
  readonly attempts = new Map<number, Attempt>();
  /** The steps of the first row that this run took. */
  readonly firstRow: StepSeen[] = [];
  /** Why rows were left untried. */
  stopped: string | undefined;
  finished = 0;
  /** In a dry run. */
  passed = 0;

  private readonly queue: Uint32Array;
  private readonly counts: Counts;
  private readonly shown: RunEntry;
  private readonly starting = new Set<Worker>();
  /** From the first row on, so that a slow launch does not count against the rate. */
  private startedAt: number | undefined;
  private pictureChars = 0;
  private taken = 0;
  private readonly pacing: Pacing;
  private readonly halting = new AbortController();

  constructor(
    private readonly plan: RunPlan,
    private readonly state: RunState,
    private readonly options: PoolOptions,
  ) {
    this.pacing = new Pacing(options, plan.flow.check !== undefined);
    this.queue = state.open;
    this.counts = state.counts;
    this.shown = { name: plan.flow.name, sessions: [], finished: 0, total: this.queue.length, troubled: 0 };
  }

  /** `first` is a worker that has a browser already. */
  async run(first?: Worker): Promise<void> {
    const { workers = 1, signal } = this.options;
    const interrupt = (): void => this.halt('The run was interrupted.');
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    this.options.activity?.addRun(this.shown);
    await Promise.all(
      Array.from({ length: Math.min(workers, this.queue.length) }, (_, lane) =>
        this.work((lane === 0 && first) || new Worker(this.plan), lane),
      ),
    );
    signal?.removeEventListener('abort', interrupt);
    if (this.taken === this.queue.length && !this.halted) this.stopped = undefined;
    this.show({ ending: this.stopped ?? 'Finished' });
    await this.plan.signIns.forget();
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
    try {
      while (this.hasWork && (await this.paused()) && (await this.prepare(worker)) && this.hasWork) {
        const job = this.state.job(this.queue[this.taken++] as number);
        if (!this.hasWork) this.cancelLaunches();
        await this.enter(worker, job, lane);
      }
    } catch (error) {
      this.halt(explained(error));
    } finally {
      await worker.close();
    }
  }

  /** Waits out a pause for the site. Returns whether the run goes on. */
  private async paused(): Promise<boolean> {
    const { signal } = this.halting;
    while (!signal.aborted && Date.now() < this.pacing.resumeAt) {
      await sleep(this.pacing.resumeAt - Date.now(), undefined, { signal }).catch((error: unknown) => {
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
      if (this.hasWork && error instanceof RunStop) this.halt(explained(error).trim());
      else if (this.hasWork) this.stopped = explained(error);
      return false;
    } finally {
      this.starting.delete(worker);
    }
  }

  private async picture(worker: Worker): Promise<InlineImage | undefined> {
    if (this.pictureChars > MOST.pictureChars) return undefined;
    const picture = await worker.picture();
    this.pictureChars += picture?.data.length ?? 0;
    return picture;
  }

  private async enter(worker: Worker, job: Job, lane: number): Promise<void> {
    const repairs = this.options.repairs?.forRow(this.plan.flow);
    const { state } = this;
    const hooks: RowHooks = { record: (outcome) => state.record(job, outcome), flush: () => state.flush(), repairs };
    if (job.index === this.queue[0]) {
      hooks.afterStep = async (step, durationMs) => {
        if (this.firstRow.length < MOST.steps)
          this.firstRow.push({ step, durationMs, picture: await this.picture(worker) });
      };
    }
    const [startMs, before] = [this.elapsedMs, job.outcome.status];
    const outcome = await this.tryUntilServed(worker, job, hooks);
    const attempt: Attempt = { lane, startMs, durationMs: this.elapsedMs - startMs };
    state.record(job, outcome);
    await repairs?.end(outcome);
    const isPictured = outcome.error !== undefined && this.pacing.troubled < MOST.failurePictures;
    if (this.attempts.size < MOST.attempts || isPictured) this.attempts.set(job.index, attempt);
    if (isPictured) attempt.picture = await this.picture(worker);
    const stop = state.failure ?? worker.stop;
    if (stop && !this.halted) this.halt(explained(stop).trim());
    this.conclude(job, before);
    await worker.tidy(outcome);
  }

  /** A row that found the site down, and stored nothing, is tried again after a pause. */
  private async tryUntilServed(worker: Worker, job: Job, hooks: RowHooks): Promise<Outcome> {
    for (;;) {
      const outcome = await worker.enter(job, hooks);
      const { resumeAt } = this.pacing;
      const isRepeated = this.pacing.afterTry(outcome, Date.now()) && !worker.stop;
      if (this.pacing.resumeAt > resumeAt && (isRepeated || this.hasWork)) {
        const pause = duration(this.pacing.resumeAt - Date.now());
        this.options.onWarning?.(`The site is unavailable or busy, so the run pauses for ${pause}.`);
      }
      if (!isRepeated) return outcome;
      this.state.record(job, outcome);
      await worker.tidy(outcome);
      if (!(await this.paused())) return outcome;
    }
  }

  /** Counts the outcome that has been recorded for a job, in place of the status that it had `before`. */
  private conclude(job: Job, before: Outcome['status']): void {
    const { pacing, counts } = this;
    const { outcome } = job;
    counts[before]--;
    counts[outcome.status]++;
    if (outcome.passed) this.passed++;
    pacing.afterRow(outcome, job.row.problem !== undefined);
    if (pacing.stop && this.hasWork) this.halt(pacing.stop);
    const progress = { finished: ++this.finished, troubled: pacing.troubled };
    this.show(progress);
    const total = this.queue.length;
    this.options.onProgress?.({ ...progress, total, elapsedMs: this.elapsedMs, last: job, counts: { ...counts } });
  }

  private get elapsedMs(): number {
    this.startedAt ??= performance.now();
    return performance.now() - this.startedAt;
  }
}
