// The saved jobs of one state folder. Only one daemon at a time may open them, so that no schedule runs twice.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { Mutex, Semaphore } from 'async-mutex';
import { messageOf, SidehandError } from '../contract/errors.js';
import { foldSpace, quote } from '../contract/text.js';
import { loadFlow } from '../flow/file/load.js';
import { RUN_FILES, STAGING_FOLDER } from '../flow/journal/run-folder.js';
import { lockFile, type Unlock } from '../session/process-lock.js';
import { partsBelow, realPath } from '../session/real-path.js';
import type { Settings } from '../session/settings.js';
import { Job } from './job.js';
import { requireTarget } from './notices.js';
import { busyWith, JobError } from './problem.js';
import { Runner, type RunnerContext } from './runner.js';
import { timesAfter } from './schedule.js';
import { readShared } from './share.js';
import { jobsFolder, newJob, pathsOf, readJson, settingsOf, writeAtomically, type SavedJob } from './store.js';
import type { JobSettings } from './views.js';

export interface JobsSetUp {
  /** The daemon's launch flags. */
  settings: Settings;
  /** Serves the demo's site, and gives its address. */
  demoSite(): Promise<string>;
}

const POLL_MS = 1_000;
const MOST_UNATTENDED_RUNS = 3;
const LONGEST_NAME = 100;
/** What a run writes into its folder for Sidehand itself. */
const OWN_FILES = new Set([...Object.values(RUN_FILES), STAGING_FOLDER, '.lock']);

const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();
const complain = (what: string) => (error: unknown) => console.error(`sidehand: ${what}: ${messageOf(error)}`);

export const newJobId = (): string => randomBytes(6).toString('hex');

export class Jobs {
  private readonly runners = new Map<string, Runner>();
  /** By id: why a job's folder could not be opened. */
  readonly damaged = new Map<string, string>();
  private readonly context: JobsSetUp & RunnerContext;
  private readonly demoTurns = new Mutex();
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    setUp: JobsSetUp,
    private readonly unlock: Unlock,
  ) {
    this.context = { ...setUp, unattended: new Semaphore(MOST_UNATTENDED_RUNS), exclusive: new Map() };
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
        const saved = readJson<SavedJob>(pathsOf(id).job);
        if (!saved) continue;
        if (saved.version !== 1) throw new Error(`${pathsOf(id).job} is of a newer Sidehand.`);
        const runner = await jobs.newRunner(id, saved);
        jobs.runners.set(id, runner);
        await runner.recover();
      } catch (error) {
        jobs.damaged.set(id, messageOf(error));
        complain('A job cannot be opened')(error);
      }
    }
    jobs.timer = setInterval(() => jobs.poll(), POLL_MS).unref();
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

  /** The name itself if it is free, or else with the lowest number that makes it so. */
  freeName(wanted: string): string {
    const stem = foldSpace(wanted.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')).slice(0, LONGEST_NAME - 4) || 'Job';
    for (let count = 1; ; count++) {
      const name = count > 1 ? `${stem} ${count}` : stem;
      if (!this.all.some(({ job }) => sameName(job.saved.name, name))) return name;
    }
  }

  /** Nothing is kept of a job that is refused. `prepare` is awaited before the job can run. */
  async add(saved: SavedJob, id = newJobId(), prepare?: (job: Job) => Promise<void>): Promise<Runner> {
    // The folder and the schedule are set by `change`, which notes the files and the time from which they count.
    const runner = await this.newRunner(id, { ...saved, folder: null, schedule: null });
    try {
      // Throws if the flow or the secrets file has a mistake.
      void runner.job.secrets;
      await prepare?.(runner.job);
      await this.change(runner, settingsOf(saved));
    } catch (error) {
      rmSync(pathsOf(id).root, { recursive: true, force: true });
      throw error;
    }
    this.runners.set(id, runner);
    return runner;
  }

  async import(file: string, { name, launch = {} }: { name?: string; launch?: Settings } = {}): Promise<Runner> {
    const shared = readShared(file);
    const id = newJobId();
    const flow = path.join(pathsOf(id).files, 'flow.yaml');
    writeAtomically(flow, shared.flow);
    const { schedule, timezone, reading, secret_sites: secretSites } = shared;
    const job = newJob(name ?? this.freeName(shared.name), flow);
    return this.add({ ...job, schedule, timezone, reading, secretSites, launch, imported: { accepted: false } }, id);
  }

  accept({ job }: Runner): void {
    if (job.saved.imported?.accepted !== false) return;
    job.saved.imported.accepted = true;
    job.saved.scheduledThrough = new Date().toISOString();
    job.save();
  }

  /** The demo's job, which is added if there is none. */
  demo(copyFiles: (folder: string) => Promise<{ flow: string; rows: string }>): Promise<Runner> {
    return this.demoTurns.runExclusive(async () => {
      const known = this.all.find(({ job }) => job.saved.isDemo);
      if (known) return known;
      const id = newJobId();
      const [{ flow, rows }, origin] = await Promise.all([copyFiles(pathsOf(id).files), this.context.demoSite()]);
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
    // Throws if the schedule is not valid.
    if (schedule && (changes.schedule || changes.timezone)) timesAfter({ schedule, timezone }, new Date());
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

  /** Files that its runs saved are the person's, so they stay. Returns their folder, if there are any. */
  async remove(runner: Runner): Promise<string | undefined> {
    if (runner.current) throw busyWith('This job is running.');
    this.runners.delete(runner.job.id);
    await runner.close();
    await runner.job.forgetSecrets();
    const { root, out } = runner.job.paths;
    const listed = (folder: string): string[] =>
      existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
    const saved = listed(out).filter((file) => !OWN_FILES.has(path.basename(file)));
    const kept = new Set([out, ...saved]);
    const removed = saved.length > 0 ? [...listed(root), ...listed(out)].filter((file) => !kept.has(file)) : [root];
    for (const file of removed) rmSync(file, { recursive: true, force: true, maxRetries: 5 });
    return saved.length > 0 ? out : undefined;
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.allSettled(this.all.map((runner) => runner.close()));
    this.unlock();
  }

  private async newRunner(id: string, saved: SavedJob): Promise<Runner> {
    return new Runner(await Job.open(id, saved, this.context.settings), this.context);
  }

  private poll(): void {
    for (const runner of this.runners.values())
      runner.poll().catch(complain('A schedule or a folder cannot be followed'));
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

  /** Files that are in a folder when it is chosen are never run, as they may have been entered by hand long ago. */
  private async alreadyIn(runner: Runner, folder: string): Promise<SavedJob['seen']> {
    if (!path.isAbsolute(folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new JobError('bad_folder', `There is no folder ${folder}.`, 'Make it first.');
    if (partsBelow(realPath(jobsFolder()), realPath(folder)))
      throw new JobError('bad_folder', `${folder} is Sidehand's own.`, 'Give another folder.');
    const files = await runner.filesInFolder(folder);
    return Object.fromEntries(files.map(({ file, stamp }) => [path.basename(file), { stamp }]));
  }
}
