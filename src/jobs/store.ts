// What is stored of a job, in its own folder under Sidehand's state folder.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { DateOrder, DecimalMark } from '../language/locale.js';
import { messageOf } from '../contract/errors.js';
import { renamePatientlySync } from '../session/rename.js';
import { stateFolder, type Settings } from '../session/settings.js';
import { JobError } from './problem.js';
import type { JobSettings, ProblemCode, Reading, RunRecord, Trigger } from './views.js';

/** How the rows of one file were read: by which columns, and in which notation. */
export interface Layout {
  used: string[];
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
}

/** What a person has done to a row in the inbox. */
export interface RowNote {
  /** The row as its file has it, before it was corrected. */
  original?: { columns: string[]; cells: string[][] };
  dismissed?: boolean;
  /** How many times they have settled it. */
  settled: number;
}

export interface SavedJob extends JobSettings {
  version: 1;
  flow: string;
  reading: Reading;
  /** The launch flags of its runs, which override the daemon's. */
  launch: Settings;
  run: { workers?: number; profile?: string; origin?: string };
  /** An imported job is confined to its folder, and runs only once it is accepted. */
  imported?: { accepted: boolean };
  isDemo?: boolean;
  /** By name: the sites where a secret is entered, if the flow doesn't show them, as after a redirect to sign in. */
  secretSites: Record<string, string[]>;
  /** By name: the secrets in the keychain, with the sites that they were given for. */
  inKeychain: Record<string, string[]>;
  /** The file that was dropped or run last. */
  file?: string;
  layouts: Layout[];
  notes: Record<string, RowNote>;
  /** The schedule's times up to this one have been dealt with. */
  scheduledThrough?: string;
  /** By name: the size and time of each file in the folder that has had its run. */
  seen: Record<string, { stamp: string; problem?: ProblemCode }>;
  /** Set during a run. If it is there at start-up, that run was killed. */
  running?: { id: string; trigger: Trigger; file?: string; started_at: string; row?: string };
  /** What the last notice was about, so that a person is not told the same thing twice. */
  told?: string;
}

export type SavedRun = RunRecord & { dismissed?: boolean };

export const jobsFolder = (): string => path.join(stateFolder(), 'jobs');

/** `files` is all that an imported job may read. `out` has the journal, and `runs` the results of single runs. */
export type JobPaths = Record<'root' | 'job' | 'history' | 'files' | 'rows' | 'out' | 'runs' | 'pictures', string>;

export function pathsOf(id: string): JobPaths {
  const root = path.join(jobsFolder(), id);
  const at = (name: string): string => path.join(root, name);
  return {
    root,
    job: at('job.json'),
    history: at('history.json'),
    files: at('files'),
    rows: at('rows'),
    out: at('out'),
    runs: at('runs'),
    pictures: at('pictures'),
  };
}

export function newJob(name: string, flow: string): SavedJob {
  return {
    version: 1,
    name,
    flow,
    schedule: null,
    timezone: null,
    rows: null,
    folder: null,
    notify: [],
    ownBrowser: false,
    reading: {},
    launch: {},
    run: {},
    secretSites: {},
    inKeychain: {},
    layouts: [],
    notes: {},
    seen: {},
  };
}

export function settingsOf({ name, schedule, timezone, rows, folder, notify, ownBrowser }: JobSettings): JobSettings {
  return { name, schedule, timezone, rows, folder, notify, ownBrowser };
}

export function readJson<T>(file: string): T | undefined {
  try {
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : undefined;
  } catch (error) {
    throw new JobError('other', `${file} cannot be read: ${messageOf(error)}.`, 'Restore it from a backup.');
  }
}

export function writeAtomically(file: string, content: string): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.part`, content, { mode: 0o600, flush: true });
  renamePatientlySync(`${file}.part`, file);
}

export const writeJson = (file: string, value: unknown): void => writeAtomically(file, JSON.stringify(value, null, 2));
