// Starts a job's runs, one at a time: on request, by its schedule, and for the files that arrive in its folder.
import path from 'node:path';
import { Mutex, type Semaphore } from 'async-mutex';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import { messageOf } from '../contract/errors.js';
import { filesIn, ROW_EXTENSIONS, stampOf, Stillness, type Arrival } from './arrivals.js';
import { isUnattended } from './history.js';
import type { Job } from './job.js';
import type { Notice, Notices } from './notices.js';
import { problemOf } from './problem.js';
import { reachOf } from './reach.js';
import { JobRun } from './run.js';
import { dueAt, nextTime } from './schedule.js';
import { noCounts } from './sheet.js';
import type { Problem, RunRecord, Trigger } from './views.js';
import type { RunRequest, Settlement } from './work.js';

export interface RunnerContext {
  notices: Notices;
  /** Limits the runs that start by themselves, as all do when a machine wakes. */
  unattended: Semaphore;
  /** By what only one run at a time can use: the desktop, or a profile. */
  exclusive: Map<string, Mutex>;
  /** Serves the demo's site, and gives its address. */
  demoSite(): Promise<string>;
}

/** How long a row under way gets to finish when the daemon stops. */
const CLOSING_MS = 6_000;
/** A scheduled run waits this long for its file to be whole, and then says so. */
const WHOLE_MS = 10 * 60_000;
/** A spreadsheet keeps the file that it shows open to write. */
const LEFT_OPEN_MS = 60_000;
/** A run waits this long for its notices, so that a command's end mostly comes after them. */
const NOTICE_MS = 3_000;
/** A share may be away for a moment. */
const FOLDER_GONE_MS = 5 * 60_000;

export class Runner {
  /** The first is under way, or about to be. */
  readonly queue: JobRun[] = [];
  private readonly turns = new Mutex();
  private readonly stillness = new Stillness();
  /** The runs of whose questions a notice has gone out. */
  private readonly announced = new WeakSet<JobRun>();
  private due: (RunRequest & { since: number }) | undefined;
  private folderGoneSince: number | undefined;
  private isLooking = false;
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

  /** Runs again what a run that nobody watched could not finish. */
  repeat({ file }: RunRecord): void {
    const { folder } = this.job.saved;
    if (folder && !file) this.folderGoneSince = undefined;
    else this.start({ trigger: 'person', file: folder && file ? path.join(folder, file) : undefined });
  }

  stop(): void {
    if (this.due) this.passTime(new Date());
    this.due = undefined;
    for (const run of this.queue) if (run === this.current || run.trigger !== 'inbox') run.stopping.abort();
    this.job.revision++;
  }

  /** A run that this cuts off is taken up like one that was killed. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const run of this.queue) run.stopping.abort();
    await within(CLOSING_MS, this.turns.waitForUnlock());
    await this.current?.abandon();
    await within(CLOSING_MS / 3, this.turns.waitForUnlock());
  }

  /** Notes a run that was cut off, and has the schedule's next look take it up. A folder's file is simply still new. */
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
  async look(now = new Date()): Promise<void> {
    if (this.isLooking || this.isClosed || this.job.saved.imported?.accepted === false) return;
    this.isLooking = true;
    try {
      await this.lookAtClock(now);
      if (this.job.saved.folder && !this.current) await this.lookInFolder(this.job.saved.folder);
    } finally {
      this.isLooking = false;
    }
  }

  filesInFolder(folder: string): Promise<Arrival[]> {
    const pattern = this.job.blocked?.code === 'bad_flow' ? undefined : this.job.flow.documents?.files;
    const extension = path.extname(pattern ?? '').toLowerCase();
    return filesIn(folder, pattern ? [/^\.\w+$/.test(extension) ? extension : '.pdf'] : ROW_EXTENSIONS);
  }

  private async lookAtClock(now: Date): Promise<void> {
    const { saved } = this.job;
    const { schedule, timezone, rows, folder } = saved;
    if (!schedule) return void (this.due = undefined);
    const before = new Date(saved.scheduledThrough ?? now);
    const { through, run } = dueAt({ schedule, timezone }, before, now);
    if (run) this.due ??= { trigger: run, since: performance.now() };
    else if (through !== before || !saved.scheduledThrough) this.passTime(through);
    if (!this.due || this.current) return;
    const stamp = rows && (await stampOf(rows));
    const isWhole =
      !rows || !stamp || (await this.stillness.isWhole({ file: rows, stamp }, LEFT_OPEN_MS).catch(() => true));
    if (!this.due || this.current || this.isClosed || (!isWhole && performance.now() - this.due.since < WHOLE_MS))
      return;
    const { since, ...request } = this.due;
    this.due = undefined;
    // The files of a folder are run as they come. The schedule tries again those whose run did not finish.
    if (folder) saved.seen = Object.fromEntries(Object.entries(saved.seen).filter(([, { problem }]) => !problem));
    // Noted together with the time, so that a stop cannot lose a run that still waits for its turn.
    else if (isWhole) saved.running = { ...this.start(request).run.heading, row: request.row };
    else
      void this.conclude(
        emptyRecord({ code: 'bad_file', detail: `A program is still writing ${rows}.` }, request.trigger),
      );
    this.passTime(through);
  }

  private passTime(through: Date): void {
    this.job.saved.scheduledThrough = through.toISOString();
    this.job.save();
  }

  private async lookInFolder(folder: string): Promise<void> {
    const { saved } = this.job;
    let files;
    try {
      files = await this.filesInFolder(folder);
      this.folderGoneSince = undefined;
    } catch (error) {
      if (performance.now() - (this.folderGoneSince ??= performance.now()) < FOLDER_GONE_MS) return;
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
    this.stillness.keepOnly(fresh.map(({ file }) => file));
    const areWhole = await Promise.all(
      fresh.map((one) => this.stillness.isWhole(one).catch(ignore('looking at a new file'))),
    );
    const next = fresh[areWhole.indexOf(true)];
    if (!next || this.isClosed || saved.folder !== folder) return;
    const names = new Set(files.map(({ file }) => path.basename(file)));
    const isBlocked = this.job.blocked !== undefined;
    const record = await this.start({ trigger: 'folder', ...next }).ended.catch(ignore('noting a run'));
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
      if (isUnattended(run)) releases.push((await context.unattended.acquire())[1]);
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
      if (run.hasWritten) record.downloads.unshift(...job.history.keepResults(run.id));
      await within(NOTICE_MS, this.conclude(record));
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

  /** A webhook hears of every run. A person hears of a trouble, and of the same one only once. */
  private async conclude(record: RunRecord): Promise<void> {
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
    // Marking a row as done is no run to a person.
    if (trigger !== 'inbox' || !ok || record.entered > 0) history.add(record);
    else history.refreshResults();
    job.save();
    if (!isReported) return;
    const targets = saved.notify.filter((target) => isNews || /^https?:/i.test(target));
    await this.context.notices
      .send(targets, { job: saved.name, ok, counts, event: 'run', file, problem: problem?.code })
      .catch((error: unknown) => {
        if (this.isClosed) return;
        record.notice_problem = problemOf(error);
        saved.told = undefined;
        history.save();
        job.save();
      });
  }

  private onAsk(run: JobRun): void {
    const { saved } = this.job;
    this.job.revision++;
    if (!isUnattended(run) || this.announced.has(run)) return;
    this.announced.add(run);
    const notice: Notice = { job: saved.name, ok: false, counts: noCounts(), event: 'question' };
    this.context.notices.send(saved.notify, notice).catch(ignore('telling of a question'));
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
