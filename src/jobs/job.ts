// One saved job: its settings, flow, journal, passwords and current file of rows.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { quote } from '../contract/text.js';
import type { Flow } from '../flow/file/flow.js';
import { loadFlow } from '../flow/file/load.js';
import { withOrigin } from '../flow/file/origin.js';
import type { Outcome } from '../flow/journal/journal.js';
import { RUN_FILES } from '../flow/journal/run-folder.js';
import { noCounts } from '../flow/journal/run-state.js';
import { markEntered, type Checked } from '../flow/run.js';
import { explained } from '../flow/steps/explain.js';
import { renamePatientlySync } from '../session/rename.js';
import { Secrets, SIGN_IN_NAME } from '../session/secrets.js';
import type { JobAccess, Settings } from '../session/settings.js';
import { History } from './history.js';
import { deletePassword, getPassword, setPassword } from './keychain.js';
import { Ledger, type Entry } from './ledger.js';
import { errorOf, JobError, problemOf } from './problem.js';
import { secretSitesOf } from './reach.js';
import { Sheet, type SheetOwner } from './sheet.js';
import { pathsOf, writeJson, type Layout, type JobPaths, type SavedJob } from './store.js';
import type { JobDetail, Problem, SecretView } from './views.js';

const readLedger = ({ out }: JobPaths): Promise<Ledger> => Ledger.read(path.join(out, RUN_FILES.journal));

/** Changes when the file is written or replaced. */
const stampOf = (file: string): string => {
  const { size, mtimeMs, ino } = statSync(file, { throwIfNoEntry: false }) ?? {};
  return [file, size, mtimeMs, ino].join();
};

export class Job implements SheetOwner {
  readonly paths: JobPaths;
  readonly history: History;
  /** Raised on every change, so that the page knows when to ask again. */
  revision = Date.now();
  private cachedFlow: { stamp: string; flow: Flow | JobError } | undefined;
  private cachedSheet: { stamp: string; sheet: Promise<Sheet>; isRunning?: boolean } | undefined;
  /** By name: the secrets that are kept only until the daemon stops, with the sites that they were given for. */
  private readonly inMemory = new Map<string, { value: string; sites: string[] }>();

  private constructor(
    readonly id: string,
    readonly saved: SavedJob,
    public ledger: Ledger,
    private readonly daemonSettings: Settings,
  ) {
    this.paths = pathsOf(id);
    this.history = new History(this.paths);
  }

  static async open(id: string, saved: SavedJob, daemonSettings: Settings): Promise<Job> {
    return new Job(id, saved, await readLedger(pathsOf(id)), daemonSettings);
  }

  save(): void {
    writeJson(this.paths.job, this.saved);
    this.revision++;
  }

  /** Loaded again whenever its file has changed. Throws if that has a mistake. */
  get flow(): Flow {
    const { flow: file, run } = this.saved;
    const stamp = `${stampOf(file)} ${run.origin}`;
    if (this.cachedFlow?.stamp !== stamp) {
      this.revision++;
      try {
        this.cachedFlow = { stamp, flow: withOrigin(loadFlow(file), run.origin) };
      } catch (error) {
        this.cachedFlow = { stamp, flow: new JobError('bad_flow', explained(error)) };
      }
    }
    if (this.cachedFlow.flow instanceof JobError) throw this.cachedFlow.flow;
    return this.cachedFlow.flow;
  }

  get takes(): JobDetail['takes'] {
    const { rows, documents, columns } = this.flow;
    if (rows ?? documents) return rows ? 'site' : 'documents';
    return columns.length > 0 || this.saved.rows || this.saved.folder || this.saved.file ? 'file' : 'none';
  }

  get readsBack(): boolean {
    const { flow } = this;
    return [flow, ...Object.values(flow.sites ?? {})].some(({ check }) => check);
  }

  /** The rows that need a person. */
  get openEntries(): Entry[] {
    return [...this.ledger.open.values()].filter(({ id, outcome }) => !this.isDismissed(id, outcome));
  }

  /** Whether a person has said in the inbox that this row is to be left out. */
  isDismissed(id: string, { status }: Outcome): boolean {
    return status === 'failed' && this.saved.notes[id]?.dismissed === true;
  }

  requireReady(): void {
    const { blocked } = this;
    if (blocked) throw errorOf(blocked);
  }

  /** What keeps it from running. */
  get blocked(): Problem | undefined {
    if (this.saved.imported?.accepted === false) {
      const detail = `It was imported, and has not been accepted. See what it touches with: sidehand job accept ${quote(this.saved.name)}`;
      return { code: 'needs_acceptance', detail };
    }
    try {
      const missing = this.secrets.filter(({ kept }) => kept === 'missing').map(({ name }) => name);
      // In the person's own browser they are signed in already.
      if (missing.length === 0 || this.saved.ownBrowser) return undefined;
      return {
        code: 'needs_password',
        detail: `It needs ${missing.join(' and ')}. Give that in the app, or with sidehand job secret.`,
      };
    } catch (error) {
      return problemOf(error, 'needs_password');
    }
  }

  get secrets(): SecretView[] {
    const { secretsFile } = this.launch;
    const wanted = [...secretSitesOf(this.flow, this.saved)];
    const inFile = wanted.length > 0 && secretsFile ? new Secrets(secretsFile).names : [];
    return wanted.map(([name, sites]) => {
      // A password that was given for one site is asked for again before it goes to another.
      const covers = (given?: string[]): boolean => given !== undefined && sites.every((site) => given.includes(site));
      let kept: SecretView['kept'] = inFile.includes(name) ? 'file' : 'missing';
      if (covers(this.inMemory.get(name)?.sites)) kept = 'memory';
      else if (covers(this.saved.inKeychain[name])) kept = 'keychain';
      return { name, sites, kept, isUserName: name.endsWith(SIGN_IN_NAME) };
    });
  }

  /** An empty value forgets it. */
  async setSecret(name: string, value: string, keep: 'keychain' | 'memory'): Promise<void> {
    const { saved } = this;
    const sites = secretSitesOf(this.flow, saved).get(name);
    if (!sites) throw new JobError('other', `This job enters no secret named ${quote(name)}.`);
    if (value && keep === 'keychain') {
      await setPassword(this.accountOf(name), value);
      this.inMemory.delete(name);
      saved.inKeychain[name] = sites;
    } else {
      await this.forgetSecret(name);
      if (value) this.inMemory.set(name, { value, sites });
    }
    this.save();
  }

  /** What a run is launched with. Headless by default, because a scheduled run must not take the person's focus. */
  async settingsFor(given: string[]): Promise<Settings> {
    const { saved, paths, launch } = this;
    const secrets: JobAccess['secrets'] = {};
    for (const { name, sites: origins, kept } of this.secrets) {
      if (kept !== 'keychain' && kept !== 'memory') continue;
      const value = this.inMemory.get(name)?.value ?? (await getPassword(this.accountOf(name)));
      if (value === undefined)
        throw new JobError('needs_password', `The keychain no longer has ${name}.`, 'Give it again.');
      secrets[name] = { value, origins };
    }
    const job = { places: [paths.files, paths.out, ...given], isConfined: saved.imported !== undefined, secrets };
    return { headless: true, ...launch, ownBrowser: saved.ownBrowser, flows: undefined, idleMs: undefined, job };
  }

  layoutNumber(layout: Layout): number {
    const { layouts } = this.saved;
    // Drop undefined members, as the stored layouts have none.
    const plain = JSON.parse(JSON.stringify(layout)) as Layout;
    const known = layouts.findIndex((one) => isDeepStrictEqual(one, plain));
    if (known >= 0) return known;
    layouts.push(plain);
    this.save();
    return layouts.length - 1;
  }

  /** The file that was dropped or run last. */
  get sheet(): Promise<Sheet> {
    const { file, reading } = this.saved;
    if (!file) throw new JobError('needs_rows', 'This job has no file of rows yet.', 'Give it one.');
    const { flow } = this;
    const stamp = JSON.stringify([stampOf(file), this.cachedFlow?.stamp, reading]);
    if (this.cachedSheet?.stamp !== stamp && !this.cachedSheet?.isRunning)
      this.cachedSheet = { stamp, sheet: Sheet.read(file, flow, this) };
    return this.cachedSheet.sheet;
  }

  /** Reads a file afresh for a run, and keeps to that reading until `afterRun`. */
  sheetToRun(file: string): Promise<Sheet> {
    this.saved.file = file;
    this.save();
    this.cachedSheet = undefined;
    const { sheet } = this;
    this.cachedSheet = { stamp: '', sheet, isRunning: true };
    return sheet;
  }

  /** Reads the journal again, because it may have records that the run did not report. */
  async afterRun(wasWritten: boolean): Promise<void> {
    try {
      if (wasWritten) this.ledger = await readLedger(this.paths);
    } finally {
      this.cachedSheet = undefined;
      this.revision++;
    }
  }

  /** After an action in the inbox, which is about some rows only. The results that go with these counts have all. */
  async recount(): Promise<void> {
    const run = this.history.latestWithResults;
    if (!run || this.blocked?.code === 'bad_flow') return;
    const sheet = this.takes === 'file' && this.saved.file ? await this.sheet : undefined;
    if (sheet?.rows) run.counts = sheet.counts;
    else {
      run.counts = { ...noCounts(), done: run.counts.done, pending: run.counts.pending };
      for (const { outcome } of this.openEntries) run.counts[outcome.status]++;
    }
    this.history.save();
    this.revision++;
  }

  /** Records that the person entered the file's first row themselves, while teaching. */
  async noteFirstAsTaught(checked?: Checked): Promise<void> {
    const { rows, problem, file } = await this.sheet;
    if (!rows) throw errorOf(problem as Problem);
    await markEntered({ flow: this.saved.flow, table: rows.table, rows: file, out: this.paths.out, checked });
    await this.afterRun(true);
  }

  /** Moves a file in, in place of the one that was dropped before. */
  drop(upload: string): void {
    const { rows } = this.paths;
    rmSync(rows, { recursive: true, force: true });
    mkdirSync(rows, { recursive: true });
    this.saved.file = path.join(rows, path.basename(upload));
    renamePatientlySync(upload, this.saved.file);
    this.save();
  }

  /** The picture of the page on which a row went wrong, relative to the job's folder. */
  pictureOf(id: string): string {
    return `pictures/${createHash('sha256').update(id).digest('hex').slice(0, 24)}.png`;
  }

  hasPicture(id: string): boolean {
    return existsSync(path.join(this.paths.root, this.pictureOf(id)));
  }

  removePicture(id: string): void {
    rmSync(path.join(this.paths.root, this.pictureOf(id)), { force: true });
  }

  async forgetSecrets(): Promise<void> {
    for (const name of [...this.inMemory.keys(), ...Object.keys(this.saved.inKeychain)]) await this.forgetSecret(name);
  }

  private async forgetSecret(name: string): Promise<void> {
    if (name in this.saved.inKeychain) await deletePassword(this.accountOf(name));
    this.inMemory.delete(name);
    delete this.saved.inKeychain[name];
  }

  private accountOf(secret: string): string {
    return `${this.id}/${secret}`;
  }

  /** An imported job gets none of the daemon's secrets and folders. */
  private get launch(): Settings {
    const { secretsFile, allowDirs, ...shared } = this.daemonSettings;
    return { ...shared, ...(!this.saved.imported && { secretsFile, allowDirs }), ...this.saved.launch };
  }
}
