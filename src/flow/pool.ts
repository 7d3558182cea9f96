import { setTimeout as sleep } from 'node:timers/promises';
import type { InlineImage } from '../contract/result.js';
import { duration } from '../recordings/report.js';
import type { Activity, RunEntry } from '../session/activity.js';
import { Checker } from './check/checker.js';
import { Finder } from './check/finder.js';
import { explained } from './steps/explain.js';
import type { Step } from './file/flow.js';
import { reachedCommit, ROW_STATUSES, type Outcome } from './journal/journal.js';
import { Pacing, type PacingOptions } from './pacing.js';
import type { Progress } from './results/progress.js';
import type { Repairs, RepairSummary } from './steps/repairs.js';
import type { RowHooks } from './row-run.js';
import type { Counts, Job, RunState } from './journal/run-state.js';
import { RunStop } from './sign-in/sign-ins.js';
import { Worker, type RunPlan } from './worker.js';

export interface PoolOptions extends PacingOptions {
  /** How many browsers enter rows side by side. Default: 1. */
  workers?: number;
  /** Takes this job alone, counted from 0. */
  only?: number;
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
  readonly only: number | undefined;

  private readonly queue: number[];
  private readonly checker: Checker | undefined;
  /** For each job, the status that it has in `counts`, and its place in the run once it has been taken. */
  private readonly counted: Uint8Array;
  private readonly turns: Int32Array;
  /** The jobs that have yet to get their first verdict. */
  private readonly isDue: Uint8Array;
  private working = 0;
  private hasRehearsed = false;
  /** Nothing more can be asked of the site or the journal. */
  private isBroken = false;
  private readonly counts: Counts;
  private readonly shown: RunEntry;
  private readonly starting = new Set<Worker>();
  /** From the first row on, so that a slow launch does not count against the rate. */
  private startedAt: number | undefined;
  private pictureChars = 0;
  private pictured = 0;
  private taken = 0;
  private readonly pacing: Pacing;
  private readonly halting = new AbortController();

  constructor(
    private readonly plan: RunPlan,
    private readonly state: RunState,
    private readonly options: PoolOptions,
  ) {
    this.pacing = new Pacing(options, plan.flow.check !== undefined);
    this.only = options.only;
    this.queue = [...state.open].filter((job) => job === (this.only ?? job));
    this.counted = new Uint8Array(state.jobs.length).map((_, job) => ROW_STATUSES.indexOf(state.outcomeOf(job).status));
    this.turns = new Int32Array(state.jobs.length).fill(-1);
    const { check } = plan.flow;
    this.checker =
      check && !plan.dryRun
        ? new Checker(plan, check, state, {
            conclude: (job) => this.conclude(job),
            enterAgain: ({ index }) => this.queue.push(index),
            onOutage: (retry_after_ms) => this.afterTry({ status: 'failed', site_down: true, retry_after_ms }),
            rest: (ms) => this.paused(Date.now() + ms),
            wouldStop: (rows, inARow) => this.hasWork && this.pacing.wouldStop(rows, inARow),
          })
        : undefined;
    const due = [...this.queue, ...(this.checker?.resumed ?? [])];
    this.isDue = new Uint8Array(state.jobs.length);
    for (const job of due) this.isDue[job] = 1;
    this.counts = state.counts;
    this.shown = {
      name: plan.flow.name,
      startedAt: Date.now(),
      sessions: [],
      rows: {},
      problems: [],
      finished: 0,
      total: due.length,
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
    await Promise.all(
      Array.from({ length: Math.min(workers, this.queue.length || Math.min(1, this.shown.total)) }, (_, lane) =>
        this.work((lane === 0 && first) || new Worker(this.plan), lane),
      ),
    );
    this.checker?.abandon();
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
    this.working++;
    try {
      do await this.takeRows(worker, lane);
      while (this.working === 1 && (await this.finishChecks(worker)));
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
      await this.checker?.lookAtDue(worker);
      if (!(await this.paused()) || !this.hasWork) return;
      const job = this.state.job(this.queue[this.taken] as number);
      this.turns[job.index] = this.taken++;
      if (!this.hasWork) this.cancelLaunches();
      this.shown.rows[worker.session] = job.place;
      await this.enter(worker, job, lane);
    }
  }

  /** For the last worker. Returns whether that has brought rows to enter again. */
  private async finishChecks(worker: Worker): Promise<boolean> {
    const hasStarted = this.taken > 0 || (this.queue.length === 0 && !this.halted);
    if (!this.checker || this.isBroken || !hasStarted) return false;
    const { length } = this.queue;
    this.startedAt ??= performance.now();
    await this.checker.finish(worker);
    return this.queue.length > length && this.hasWork;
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

  private async picture(worker: Worker): Promise<InlineImage | undefined> {
    if (this.pictureChars > MOST.pictureChars) return undefined;
    const picture = await worker.picture();
    this.pictureChars += picture?.data.length ?? 0;
    return picture;
  }

  private async enter(worker: Worker, job: Job, lane: number): Promise<void> {
    const repairs = this.options.repairs?.forRow(this.plan.flow);
    const { state, checker } = this;
    const record = (outcome: Outcome): void => state.record(job, checker?.held(job, outcome, false) ?? outcome);
    const hooks: RowHooks = { record, flush: () => state.flush(), repairs };
    if (job.index === this.queue[0]) {
      hooks.afterStep = async (step, durationMs) => {
        if (this.firstRow.length < MOST.steps)
          this.firstRow.push({ step, durationMs, picture: await this.picture(worker) });
      };
    }
    const startMs = this.elapsedMs;
    const found = await checker?.before(worker, job);
    const outcome = found ?? (await this.tryUntilServed(worker, job, hooks));
    const awaitsCheck = checker !== undefined && !found && reachedCommit(outcome);
    const attempt: Attempt = { lane, startMs, durationMs: this.elapsedMs - startMs };
    state.record(job, found ?? checker?.held(job, outcome, true) ?? outcome);
    await repairs?.end(outcome);
    const isPictured = outcome.error !== undefined && this.pictured++ < MOST.failurePictures;
    if (this.attempts.size < MOST.attempts || isPictured) this.attempts.set(job.index, attempt);
    if (isPictured) attempt.picture = await this.picture(worker);
    const stop = state.failure ?? worker.stop;
    if (stop && !this.halted) this.breakOff(stop);
    if (awaitsCheck) checker.add(job);
    else this.conclude(job);
    await worker.tidy(outcome);
    if (outcome.passed) await this.rehearseCheck(worker, job);
  }

  private async rehearseCheck(worker: Worker, job: Job): Promise<void> {
    const { check } = this.plan.flow;
    if (!check || this.hasRehearsed || this.halted) return;
    this.hasRehearsed = true;
    const problem = await new Finder(this.plan, check, this.state).rehearse(worker, job);
    if (problem)
      this.options.onWarning?.(`The check at line ${check.line} may not be able to read the rows back. ${problem}`);
  }

  /** A row that found the site down, and stored nothing, is tried again after a pause. */
  private async tryUntilServed(worker: Worker, job: Job, hooks: RowHooks): Promise<Outcome> {
    for (;;) {
      const enter = (): Promise<Outcome> => worker.enter(job, hooks);
      const outcome = await (this.checker?.entering(enter) ?? enter());
      if (!this.afterTry(outcome) || worker.stop) return outcome;
      hooks.record?.(outcome);
      await worker.tidy(outcome);
      if (!(await this.paused())) return outcome;
    }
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
  private conclude(job: Job): void {
    const { pacing, counts } = this;
    const { outcome, index } = job;
    counts[ROW_STATUSES[this.counted[index] ?? 0] ?? 'pending']--;
    this.counted[index] = ROW_STATUSES.indexOf(outcome.status);
    this.finished += this.isDue[index] ?? 0;
    this.isDue[index] = 0;
    counts[outcome.status]++;
    if (outcome.passed) this.passed++;
    const turn = this.turns[index] ?? -1;
    const wasOnlyRead = outcome.status === 'mismatch' && (this.plan.checkOnly || outcome.existed === true);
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
