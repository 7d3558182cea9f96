// Starts a job's runs, one at a time: on request, by its schedule, and for the files that arrive in its folder.
import path from 'node:path';
import { Mutex, type Semaphore } from 'async-mutex';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import { messageOf } from '../contract/errors.js';
import { noCounts } from '../flow/journal/run-state.js';
import { filesIn, ROW_EXTENSIONS, stampOf, WriteWatcher, type Arrival } from './arrivals.js';
import { isUnattended } from './history.js';
import type { Job } from './job.js';
import { sendNotice, type Notice } from './notices.js';
import { problemOf } from './problem.js';
import { reachOf } from './reach.js';
import { JobRun } from './run.js';
import { dueAt, nextTime } from './schedule.js';
import type { Problem, RunRecord, Trigger } from './views.js';
import type { RunRequest, Settlement } from './plan.js';

export interface RunnerContext {
  /** Limits the runs that start by themselves: when a machine wakes, every job may be due at once. */
  unattended: Semaphore;
  /** Locks for what only one run at a time can use: the desktop, and each profile. */
  exclusive: Map<string, Mutex>;
  demoSite(): Promise<string>;
}

/** How long a row under way gets to finish when the daemon stops. */
const CLOSING_MS = 6_000;
/** A scheduled run waits this long for its file to be written completely, and then fails. */
const WRITING_MS = 10 * 60_000;
/** A spreadsheet program keeps its file open for writing. If it is unchanged for this long, it is run all the same. */
const LEFT_OPEN_MS = 60_000;
/** A run waits this long for its notices, so that a command's end mostly comes after them. */
const NOTICE_MS = 3_000;
/** A network share may be unreachable for a while, so a missing folder is reported only after this long. */
const FOLDER_GONE_MS = 5 * 60_000;

export class Runner {
  /** The first is under way, or about to be. */
  readonly queue: JobRun[] = [];
  private readonly turns = new Mutex();
  private readonly writeWatcher = new WriteWatcher();
  /** The id of the last run that sent a notice of a question. Each run sends only one. */
  private announced: string | undefined;
  /** A scheduled run that waits for the current run to end, or for its file. */
  private due: (RunRequest & { since: number }) | undefined;
  /** Infinity once it has been reported. */
  private folderGoneSince: number | undefined;
  private isPolling = false;
  private isClosed = false;

  constructor(
    readonly job: Job,
    private readonly context: RunnerContext,
  ) {}

  get current(): JobRun | undefined {
    return this.queue[0];
  }

  get nextRun(): Date | undefined {
    const { schedule, timezone, imported } = this.job.saved;
    return schedule && imported?.accepted !== false ? nextTime({ schedule, timezone }, new Date()) : undefined;
  }

  start(request: RunRequest): { run: JobRun; ended: Promise<RunRecord> } {
    const run = new JobRun(this.job, request);
    this.queue.push(run);
    this.job.revision++;
    const ended = this.turns.runExclusive(() => this.inTurn(run));
    ended.catch((error: unknown) => console.error(`sidehand: A run of a job could not be noted: ${messageOf(error)}`));
    return { run, ended };
  }

  /** Joins a run that waits, where there is one for rows of the same file, so that one browser serves them all. */
  settle(settlement: Settlement): void {
    const sourceOf = ({ entry }: Settlement): string =>
      JSON.stringify([entry.source, entry.columns, entry.id.split('-')[0]]);
    const waiting = this.queue
      .slice(1)
      .find(({ request }) => request.settlements?.every((one) => sourceOf(one) === sourceOf(settlement)));
    if (waiting) waiting.request.settlements?.push(settlement);
    else this.start({ trigger: 'inbox', settlements: [settlement] });
  }

  /** Repeats an unattended run that stopped early. */
  repeat({ file }: RunRecord): void {
    const { folder } = this.job.saved;
    if (folder && !file) this.folderGoneSince = undefined;
    else this.start({ trigger: 'person', file: folder && file ? path.join(folder, file) : undefined });
  }

  stop(): void {
    if (this.due) this.advanceSchedule(new Date());
    this.due = undefined;
    for (const run of this.queue) if (run === this.current || run.trigger !== 'inbox') run.stopping.abort();
    this.job.revision++;
  }

  /** A run that this cuts off is resumed at the next start, as after a kill. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const run of this.queue) run.stopping.abort();
    await within(CLOSING_MS, this.turns.waitForUnlock());
    await this.current?.abandon();
    await within(CLOSING_MS / 3, this.turns.waitForUnlock());
  }

  /** Adds a killed run to the history. A scheduled one becomes due again, and a folder's file still counts as new. */
  async recover(): Promise<void> {
    const { job } = this;
    const { file } = job.saved;
    if (!job.saved.running) return;
    const { row, ...running } = job.saved.running;
    const sheet = running.file && file && !job.blocked ? await job.sheet : undefined;
    const problem: Problem = { code: 'interrupted', detail: 'Sidehand or the machine stopped during this run.' };
    void this.conclude({ ...emptyRecord(problem), ...running, counts: sheet?.counts ?? noCounts() });
    if (running.trigger === 'schedule') this.due = { trigger: 'catch_up', row, since: performance.now() };
  }

  /** Called about once a second. */
  async poll(): Promise<void> {
    if (this.isPolling || this.isClosed || this.job.saved.imported?.accepted === false) return;
    this.isPolling = true;
    try {
      await this.pollSchedule(new Date());
      if (this.job.saved.folder && !this.current) await this.pollFolder(this.job.saved.folder);
    } finally {
      this.isPolling = false;
    }
  }

  filesInFolder(folder: string): Promise<Arrival[]> {
    const pattern = this.job.blocked?.code === 'bad_flow' ? undefined : this.job.flow.documents?.files;
    const extension = path.extname(pattern ?? '').toLowerCase();
    return filesIn(folder, pattern ? [/^\.\w+$/.test(extension) ? extension : '.pdf'] : ROW_EXTENSIONS);
  }

  private async pollSchedule(now: Date): Promise<void> {
    const { saved } = this.job;
    const { schedule, timezone, rows, folder } = saved;
    if (!schedule) {
      this.due = undefined;
      return;
    }
    const before = new Date(saved.scheduledThrough ?? now);
    const { through, run } = dueAt({ schedule, timezone }, before, now);
    if (run) this.due ??= { trigger: run, since: performance.now() };
    else if (through !== before || !saved.scheduledThrough) this.advanceSchedule(through);
    if (!this.due || this.current) return;
    const isComplete = !rows || (await this.isComplete(rows));
    // The job may have been stopped, started or closed meanwhile.
    if (!this.due || this.current || this.isClosed) return;
    if (!isComplete && performance.now() - this.due.since < WRITING_MS) return;
    const { since, ...request } = this.due;
    this.due = undefined;
    // The files of a folder are run as they come. The schedule tries again those whose run did not finish.
    if (folder) saved.seen = Object.fromEntries(Object.entries(saved.seen).filter(([, { problem }]) => !problem));
    // Saved in one write with the schedule's time, so that a kill cannot lose a run that still waits for its turn.
    else if (isComplete) saved.running = { ...this.start(request).run.heading, row: request.row };
    else
      void this.conclude(
        emptyRecord({ code: 'bad_file', detail: `A program is still writing ${rows}.` }, request.trigger),
      );
    this.advanceSchedule(through);
  }

  /** A file that is missing or unreadable counts as complete, so that its run starts and reports that. */
  private async isComplete(file: string): Promise<boolean> {
    const stamp = await stampOf(file);
    return (
      !stamp || this.writeWatcher.isComplete({ file, stamp }, LEFT_OPEN_MS).catch(ignore('looking at the rows', true))
    );
  }

  private advanceSchedule(through: Date): void {
    this.job.saved.scheduledThrough = through.toISOString();
    this.job.save();
  }

  private async pollFolder(folder: string): Promise<void> {
    const { saved } = this.job;
    let files;
    try {
      files = await this.filesInFolder(folder);
      this.folderGoneSince = undefined;
    } catch (error) {
      this.folderGoneSince ??= performance.now();
      if (performance.now() - this.folderGoneSince < FOLDER_GONE_MS) return;
      this.folderGoneSince = Infinity;
      return this.conclude(
        emptyRecord({ code: 'bad_folder', detail: `${folder} cannot be read: ${messageOf(error)}` }),
      );
    }
    const fresh = files.filter(({ file, stamp }) => {
      const seen = saved.seen[path.basename(file)];
      const wasBlocked = seen?.problem === 'needs_password' || seen?.problem === 'bad_flow';
      return seen?.stamp !== stamp || (wasBlocked && !this.job.blocked);
    });
    this.writeWatcher.keepOnly(fresh.map(({ file }) => file));
    const areComplete = await Promise.all(
      fresh.map((one) => this.writeWatcher.isComplete(one).catch(ignore('looking at a new file'))),
    );
    const next = fresh[areComplete.indexOf(true)];
    if (!next || this.isClosed || saved.folder !== folder) return;
    const names = new Set(files.map(({ file }) => path.basename(file)));
    const isBlocked = this.job.blocked !== undefined;
    const record = await this.start({ trigger: 'folder', ...next }).ended.catch(ignore('noting a run'));
    // A file is run again once its job has a password. If the keychain has only lost it, that would repeat for ever.
    const problem = record && (isBlocked || record.problem?.code !== 'needs_password') ? record.problem?.code : 'other';
    if (this.isClosed) return;
    const stillThere = Object.entries(saved.seen).filter(([name]) => names.has(name));
    saved.seen = { ...Object.fromEntries(stillThere), [path.basename(next.file)]: { stamp: next.stamp, problem } };
    this.job.save();
  }

  private async inTurn(run: JobRun): Promise<RunRecord> {
    const { job, context } = this;
    const releases: (() => void)[] = [];
    try {
      if (isUnattended(run)) {
        const [, release] = await context.unattended.acquire();
        releases.push(release);
      }
      for (const name of this.exclusives()) {
        if (!context.exclusive.has(name)) context.exclusive.set(name, new Mutex());
        releases.push(await (context.exclusive.get(name) as Mutex).acquire());
      }
      if (job.saved.isDemo) job.saved.run.origin = await context.demoSite();
      if (!this.isClosed)
        job.saved.running = {
          ...run.heading,
          row: run.request.row,
          file: path.basename(run.request.file ?? job.saved.rows ?? job.saved.file ?? '') || undefined,
        };
      job.save();
      const record = await run.perform(() => this.onAsk(run));
      await job.afterRun(run.hasWritten);
      if (this.isClosed && !record.ok) return record;
      if (run.hasWritten) record.downloads.unshift(...job.history.keepResults(run.id, run.delimiter));
      await within(NOTICE_MS, this.conclude(record, run));
      if (run.trigger === 'inbox') await job.recount();
      return record;
    } finally {
      for (const release of releases) release();
      this.queue.shift();
      job.revision++;
    }
  }

  private exclusives(): string[] {
    const { job } = this;
    const usesDesktop = !job.blocked && reachOf(job.flow, job.saved).apps.length > 0;
    const { profile } = job.saved.run;
    return [...(usesDesktop ? ['desktop'] : []), ...(profile ? [`profile ${profile}`] : [])];
  }

  /** Records a run and sends its notices. A webhook hears of every run. A person hears only of trouble, and of the same trouble only once. */
  private async conclude(record: RunRecord, run?: JobRun): Promise<void> {
    const { job } = this;
    const { saved, history } = job;
    const { ok, counts, file, problem, trigger } = record;
    const isReported = trigger !== 'inbox' && !record.trial;
    const trouble = ok
      ? undefined
      : JSON.stringify([problem?.code, problem && file, [...job.ledger.open.keys()].sort().slice(0, 200)]);
    const isNews =
      trouble !== undefined && trouble !== saved.told && trigger !== 'person' && problem?.code !== 'stopped';
    if (isReported) saved.told = trouble;
    saved.running = undefined;
    // Marking a row as done takes a run, but the person would not expect it in the history.
    if (trigger !== 'inbox' || !ok || record.entered > 0) history.add(record);
    else if (run?.hasWritten) history.refreshResults(run.delimiter);
    job.save();
    if (!isReported) return;
    const targets = saved.notify.filter((target) => isNews || /^https?:/i.test(target));
    await sendNotice(targets, { job: saved.name, ok, counts, event: 'run', file, problem: problem?.code }).catch(
      (error: unknown) => {
        if (this.isClosed) return;
        record.notice_problem = problemOf(error);
        saved.told = undefined;
        history.save();
        job.save();
      },
    );
  }

  private onAsk(run: JobRun): void {
    const { saved } = this.job;
    this.job.revision++;
    if (!isUnattended(run) || this.announced === run.id) return;
    this.announced = run.id;
    const notice: Notice = { job: saved.name, ok: false, counts: noCounts(), event: 'question' };
    sendNotice(saved.notify, notice).catch(ignore('telling of a question'));
  }
}

function emptyRecord(problem: Problem, trigger: Trigger = 'folder'): RunRecord {
  const now = new Date().toISOString();
  const totals = { counts: noCounts(), entered: 0, already: 0, not_read_back: 0, downloads: [] };
  return {
    id: Date.now().toString(36),
    trigger,
    started_at: now,
    ended_at: now,
    ok: false,
    ...totals,
    problem,
  };
}
