// The saved jobs of one state folder. One daemon at a time has them, so that no schedule runs twice.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { Mutex, Semaphore } from 'async-mutex';
import { messageOf, SidehandError } from '../contract/errors.js';
import { foldSpace, quote } from '../contract/text.js';
import { loadFlow } from '../flow/file/load.js';
import { lockFile, type Unlock } from '../session/process-lock.js';
import { partsBelow, realPath } from '../session/real-path.js';
import type { Settings } from '../session/settings.js';
import { Job, type JobContext } from './job.js';
import { Keychain } from './keychain.js';
import { Notices, requireTarget } from './notices.js';
import { busyWith, JobError } from './problem.js';
import { Runner, type RunnerContext } from './runner.js';
import { timesAfter } from './schedule.js';
import { readShared } from './share.js';
import { jobsFolder, newJob, placesOf, readJson, writeWhole, type SavedJob } from './store.js';
import type { JobSettings } from './views.js';

export interface JobsSetUp {
  settings: Settings;
  demoSite(): Promise<string>;
}

const LOOK_MS = 1_000;
const UNATTENDED_RUNS = 3;
const LONGEST_NAME = 100;

const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();
const complain = (what: string) => (error: unknown) => console.error(`sidehand: ${what}: ${messageOf(error)}`);

export const newJobId = (): string => randomBytes(6).toString('hex');

export class Jobs {
  readonly keychain = new Keychain();
  readonly notices = new Notices(this.keychain);
  private readonly runners = new Map<string, Runner>();
  /** By id: why a job's folder could not be opened. */
  readonly damaged = new Map<string, string>();
  private readonly context: JobContext & RunnerContext;
  private readonly demoTurns = new Mutex();
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    setUp: JobsSetUp,
    private readonly unlock: Unlock,
  ) {
    const { keychain, notices } = this;
    this.context = { ...setUp, keychain, notices, unattended: new Semaphore(UNATTENDED_RUNS), exclusive: new Map() };
  }

  static async open(setUp: JobsSetUp): Promise<Jobs> {
    const inUse = (pid?: number): Error =>
      new SidehandError(
        'daemon_unavailable',
        `Another daemon${pid ? `, with pid ${pid},` : ''} runs the jobs.`,
        'Give its --socket, or stop it.',
      );
    // A daemon that has been told to stop may still be closing.
    const jobs = new Jobs(setUp, await lockFile(path.join(jobsFolder(), 'lock'), inUse, 3_000));
    for (const id of readdirSync(jobsFolder()).filter((name) => /^[\da-f]{12}$/.test(name))) {
      try {
        const saved = readJson<SavedJob>(placesOf(id).job);
        if (saved && saved.version !== 1) throw new Error(`${placesOf(id).job} is of a newer Sidehand.`);
        if (saved) await (await jobs.take(id, saved)).recover();
      } catch (error) {
        jobs.damaged.set(id, messageOf(error));
        complain('A job cannot be opened')(error);
      }
    }
    jobs.timer = setInterval(() => jobs.look(), LOOK_MS).unref();
    return jobs;
  }

  get all(): Runner[] {
    return [...this.runners.values()].sort((one, other) => one.job.saved.name.localeCompare(other.job.saved.name));
  }

  /** By its id or its name. */
  find(wanted: string): Runner {
    const runner = this.runners.get(wanted) ?? this.all.find(({ job }) => sameName(job.saved.name, foldSpace(wanted)));
    if (runner) return runner;
    const names = this.all.map(({ job }) => quote(job.saved.name)).join(', ');
    throw new JobError(
      'no_such_job',
      `There is no job ${quote(wanted)}.`,
      names ? `The jobs are ${names}.` : 'Add one first.',
    );
  }

  /** The name, or the first like it that no job has. */
  freeName(wanted: string): string {
    const stem = foldSpace(wanted.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')).slice(0, LONGEST_NAME - 4) || 'Job';
    for (let count = 1; ; count++) {
      const name = count > 1 ? `${stem} ${count}` : stem;
      if (!this.all.some(({ job }) => sameName(job.saved.name, name))) return name;
    }
  }

  /** Nothing is kept of a job that is refused. `prepare` goes before it can be run. */
  async add(saved: SavedJob, id = newJobId(), prepare?: (job: Job) => Promise<void>): Promise<Runner> {
    const runner = new Runner(
      await Job.open(id, { ...saved, folder: null, schedule: null }, this.context),
      this.context,
    );
    try {
      void [runner.job.flow, runner.job.secrets];
      await prepare?.(runner.job);
      const { name, schedule, timezone, rows, folder, notify, ownBrowser } = saved;
      await this.change(runner, { name, schedule, timezone, rows, folder, notify, ownBrowser });
    } catch (error) {
      rmSync(placesOf(id).root, { recursive: true, force: true });
      throw error;
    }
    this.runners.set(id, runner);
    return runner;
  }

  async import(file: string, { name, launch = {} }: { name?: string; launch?: Settings } = {}): Promise<Runner> {
    const shared = readShared(file);
    const id = newJobId();
    const flow = path.join(placesOf(id).files, 'flow.yaml');
    writeWhole(flow, shared.flow);
    const { schedule, timezone, reading, secret_sites: secretSites } = shared;
    const job = newJob(name ?? this.freeName(shared.name), flow);
    return this.add({ ...job, schedule, timezone, reading, secretSites, launch, imported: { accepted: false } }, id);
  }

  accept(runner: Runner): Runner {
    const { job } = runner;
    if (job.saved.imported?.accepted !== false) return runner;
    Object.assign(job.saved, { imported: { accepted: true }, scheduledThrough: new Date().toISOString() });
    job.save();
    return runner;
  }

  /** The demo's job, which is added if there is none. */
  demo(copyFiles: (folder: string) => Promise<{ flow: string; rows: string }>): Promise<Runner> {
    return this.demoTurns.runExclusive(async () => {
      const known = this.all.find(({ job }) => job.saved.isDemo);
      if (known) return known;
      const id = newJobId();
      const [{ flow, rows }, origin] = await Promise.all([copyFiles(placesOf(id).files), this.context.demoSite()]);
      return this.add(
        { ...newJob(this.freeName(loadFlow(flow).name), flow), isDemo: true, file: rows, run: { origin } },
        id,
      );
    });
  }

  async change(runner: Runner, changes: Partial<JobSettings>): Promise<void> {
    const { job } = runner;
    const { saved } = job;
    const next = { ...saved, ...changes, name: foldSpace(changes.name ?? saved.name) };
    const { name, schedule, timezone, rows, folder } = next;
    if (changes.schedule || (schedule && changes.timezone))
      timesAfter({ schedule: schedule as string, timezone }, new Date());
    next.notify.forEach(requireTarget);
    if (next.ownBrowser && saved.run.profile)
      throw new JobError('other', 'A job uses a profile or your own browser, not both.');
    if (rows && folder) throw new JobError('bad_folder', 'A job reads one file or watches a folder, not both.');
    if ((changes.rows && job.takes !== 'file' && job.takes !== 'none') || (changes.folder && job.takes === 'site'))
      throw new JobError('bad_file', 'This job finds its own rows.', 'Give it no others.');
    if (changes.rows && (!path.isAbsolute(changes.rows) || !existsSync(path.dirname(changes.rows))))
      throw new JobError('file_missing', `There is no folder for the file ${changes.rows}.`, 'Check the path.');
    const seen = folder && folder !== saved.folder ? await this.alreadyIn(runner, folder) : saved.seen;
    this.requireName(name, job);
    const isRetimed = schedule !== saved.schedule || timezone !== saved.timezone;
    Object.assign(saved, changes, { name, seen }, isRetimed && { scheduledThrough: new Date().toISOString() });
    job.save();
  }

  /** Its journal goes with it. A flow or rows outside its own folder stay. */
  async remove(runner: Runner): Promise<void> {
    if (runner.current) throw busyWith('This job is running.');
    this.runners.delete(runner.job.id);
    await runner.close();
    await runner.job.forgetSecrets();
    rmSync(runner.job.places.root, { recursive: true, force: true, maxRetries: 5 });
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.allSettled(this.all.map((runner) => runner.close()));
    this.unlock();
  }

  private async take(id: string, saved: SavedJob): Promise<Runner> {
    const runner = new Runner(await Job.open(id, saved, this.context), this.context);
    this.runners.set(id, runner);
    return runner;
  }

  private look(): void {
    for (const runner of this.runners.values())
      runner.look().catch(complain('A schedule or a folder cannot be followed'));
  }

  private requireName(name: string, own: Job): void {
    if (!name || name.length > LONGEST_NAME || /[\p{Cc}\p{Bidi_Control}]/u.test(name))
      throw new JobError('bad_name', `A job's name is one line of 1 to ${LONGEST_NAME} characters.`);
    if (this.all.some(({ job }) => job !== own && sameName(job.saved.name, name)))
      throw new JobError(
        'name_taken',
        `There is a job ${quote(name)} already.`,
        'Give another name, or remove that one.',
      );
  }

  /** What lies in a folder when it is chosen has not arrived, and may long have been entered by hand. */
  private async alreadyIn(runner: Runner, folder: string): Promise<SavedJob['seen']> {
    if (!path.isAbsolute(folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new JobError('bad_folder', `There is no folder ${folder}.`, 'Make it first.');
    if (partsBelow(realPath(jobsFolder()), realPath(folder)))
      throw new JobError('bad_folder', `${folder} is Sidehand's own.`, 'Give another folder.');
    const files = await runner.filesInFolder(folder);
    return Object.fromEntries(files.map(({ file, stamp }) => [path.basename(file), { stamp }]));
  }
}
