// What there is of one saved job: its settings, flow, journal, passwords and the file in hand.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { quote } from '../contract/text.js';
import type { Flow } from '../flow/file/flow.js';
import { loadFlow } from '../flow/file/load.js';
import { withOrigin } from '../flow/file/origin.js';
import { RUN_FILES } from '../flow/journal/run-folder.js';
import { markEntered } from '../flow/run.js';
import { explained } from '../flow/steps/explain.js';
import { renamePatientlySync } from '../session/rename.js';
import { Secrets, SIGN_IN_NAME } from '../session/secrets.js';
import type { JobAccess, Settings } from '../session/settings.js';
import { History } from './history.js';
import type { Keychain } from './keychain.js';
import { Ledger } from './ledger.js';
import { errorOf, JobError, problemOf } from './problem.js';
import { secretSitesOf } from './reach.js';
import { Sheet, type SheetOwner } from './sheet.js';
import { placesOf, writeJson, type Layout, type Places, type SavedJob } from './store.js';
import type { JobDetail, Problem, SecretView } from './views.js';

export interface JobContext {
  /** The daemon's launch flags. */
  settings: Settings;
  keychain: Keychain;
}

const stampOf = (file: string): string => {
  const { size, mtimeMs, ino } = statSync(file, { throwIfNoEntry: false }) ?? {};
  return [file, size, mtimeMs, ino].join();
};

export class Job implements SheetOwner {
  readonly places: Places;
  readonly history: History;
  revision = Date.now();
  private loaded: { stamp: string; flow: Flow | JobError } | undefined;
  private inHand: { stamp: string; sheet: Promise<Sheet>; isRunning?: boolean } | undefined;
  /** By name: the sites that a password in memory was given for. */
  private readonly inMemory = new Map<string, string[]>();

  private constructor(
    readonly id: string,
    readonly saved: SavedJob,
    public ledger: Ledger,
    private readonly context: JobContext,
  ) {
    this.places = placesOf(id);
    this.history = new History(this.places);
  }

  static async open(id: string, saved: SavedJob, context: JobContext): Promise<Job> {
    return new Job(id, saved, await Ledger.read(path.join(placesOf(id).out, RUN_FILES.journal)), context);
  }

  save(): void {
    writeJson(this.places.job, this.saved);
    this.revision++;
  }

  /** As its file is now. Throws if that has a mistake. */
  get flow(): Flow {
    const { flow: file, run } = this.saved;
    const stamp = `${stampOf(file)} ${run.origin}`;
    if (this.loaded?.stamp !== stamp) {
      this.revision++;
      try {
        this.loaded = { stamp, flow: withOrigin(loadFlow(file), run.origin) };
      } catch (error) {
        this.loaded = { stamp, flow: new JobError('bad_flow', explained(error)) };
      }
    }
    if (this.loaded.flow instanceof JobError) throw this.loaded.flow;
    return this.loaded.flow;
  }

  get takes(): JobDetail['takes'] {
    const { rows, documents, columns } = this.flow;
    if (rows ?? documents) return rows ? 'site' : 'documents';
    return columns.length > 0 || this.saved.rows || this.saved.folder || this.saved.file ? 'file' : 'none';
  }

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
      const own = covers(this.inMemory.get(name)) ? 'memory' : covers(this.saved.inKeychain[name]) && 'keychain';
      return {
        name,
        sites,
        kept: own || (inFile.includes(name) ? 'file' : 'missing'),
        isUserName: name.endsWith(SIGN_IN_NAME),
      };
    });
  }

  /** An empty value forgets it. */
  async setSecret(name: string, value: string, keep: 'keychain' | 'memory'): Promise<void> {
    const { saved, context } = this;
    const sites = secretSitesOf(this.flow, saved).get(name);
    if (!sites) throw new JobError('other', `This job enters no secret named ${quote(name)}.`);
    if (value && keep === 'keychain') {
      await context.keychain.set(`${this.id}/${name}`, value, keep);
      this.inMemory.delete(name);
      saved.inKeychain[name] = sites;
    } else {
      await this.forgetSecret(name);
      if (value) await context.keychain.set(`${this.id}/${name}`, value, keep);
      if (value) this.inMemory.set(name, sites);
    }
    this.save();
  }

  /** What a run is launched with. It has no window unless it was asked for, as it may start while the person types. */
  async settingsFor(given: string[]): Promise<Settings> {
    const { saved, places, launch } = this;
    const secrets: JobAccess['secrets'] = {};
    for (const { name, sites: origins, kept } of this.secrets) {
      if (kept !== 'keychain' && kept !== 'memory') continue;
      const value = await this.context.keychain.get(`${this.id}/${name}`);
      if (value === undefined)
        throw new JobError('needs_password', `The keychain no longer has ${name}.`, 'Give it again.');
      secrets[name] = { value, origins };
    }
    const job = { places: [places.files, places.out, ...given], isConfined: saved.imported !== undefined, secrets };
    return { headless: true, ...launch, ownBrowser: saved.ownBrowser, flows: undefined, idleMs: undefined, job };
  }

  layoutNumber(layout: Layout): number {
    const { layouts } = this.saved;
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
    const stamp = JSON.stringify([stampOf(file), this.loaded?.stamp, reading]);
    if (this.inHand?.stamp !== stamp && !this.inHand?.isRunning)
      this.inHand = { stamp, sheet: Sheet.read(file, flow, this) };
    return this.inHand.sheet;
  }

  /** Reads a file afresh for a run, and keeps to that reading until `afterRun`. */
  sheetToRun(file: string): Promise<Sheet> {
    this.saved.file = file;
    this.save();
    this.inHand = undefined;
    const { sheet } = this;
    this.inHand = { stamp: '', sheet, isRunning: true };
    return sheet;
  }

  /** The journal may have more than the run has told. */
  async afterRun(wasWritten: boolean): Promise<void> {
    try {
      if (wasWritten) this.ledger = await Ledger.read(path.join(this.places.out, RUN_FILES.journal));
    } finally {
      this.inHand = undefined;
      this.revision++;
    }
  }

  /** A person entered the first row of its file while they taught it. */
  async noteFirstAsTaught(): Promise<void> {
    const { rows, problem, file } = await this.sheet;
    if (!rows) throw errorOf(problem as Problem);
    await markEntered({ flow: this.saved.flow, table: rows.table, rows: file, out: this.places.out });
    await this.afterRun(true);
  }

  /** Moves a file in, in place of the one that was dropped before. */
  drop(upload: string): void {
    const { rows } = this.places;
    rmSync(rows, { recursive: true, force: true });
    mkdirSync(rows, { recursive: true });
    renamePatientlySync(upload, (this.saved.file = path.join(rows, path.basename(upload))));
    this.save();
  }

  /** From the job's folder. */
  pictureOf(id: string): string {
    return `pictures/${createHash('sha256').update(id).digest('hex').slice(0, 24)}.png`;
  }

  hasPicture(id: string): boolean {
    return existsSync(path.join(this.places.root, this.pictureOf(id)));
  }

  async forgetSecrets(): Promise<void> {
    for (const name of [...this.inMemory.keys(), ...Object.keys(this.saved.inKeychain)]) await this.forgetSecret(name);
  }

  private async forgetSecret(name: string): Promise<void> {
    await this.context.keychain.forget(`${this.id}/${name}`, name in this.saved.inKeychain);
    this.inMemory.delete(name);
    delete this.saved.inKeychain[name];
  }

  /** An imported job gets none of the daemon's secrets and folders. */
  private get launch(): Settings {
    const { secretsFile, allowDirs, ...shared } = this.context.settings;
    return { ...shared, ...(!this.saved.imported && { secretsFile, allowDirs }), ...this.saved.launch };
  }
}
