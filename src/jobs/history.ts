// A job's past runs. The latest ones keep a copy of their results, because each run overwrites the originals.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { withSemicolons } from '../browser/files/sheets.js';
import { RUN_FILES } from '../flow/journal/run-folder.js';
import { readJson, writeJson, type JobPaths, type SavedRun } from './store.js';
import type { Download, RunRecord } from './views.js';

const KEPT = { runs: 100, withFiles: 10 };

const isIdle = ({ ok, entered, trigger }: RunRecord): boolean => ok && entered === 0 && trigger === 'schedule';
export const isUnattended = ({ trigger }: Pick<RunRecord, 'trigger'>): boolean =>
  trigger === 'schedule' || trigger === 'catch_up' || trigger === 'folder';

export class History {
  /** Newest first. */
  runs: SavedRun[];

  constructor(private readonly paths: JobPaths) {
    this.runs = readJson(paths.history) ?? [];
  }

  /** Unattended runs that stopped early, unless a later run has gone through the same rows. */
  get unfinished(): SavedRun[] {
    return this.runs.filter((run, index) => {
      if (!run.problem || run.problem.code === 'stopped' || run.dismissed || !isUnattended(run)) return false;
      const hasSameRows = (later: SavedRun): boolean =>
        later.trigger !== 'inbox' && !later.trial && (run.trigger !== 'folder' || later.file === run.file);
      return !this.runs.slice(0, index).some(hasSameRows);
    });
  }

  /** Copies the results that a run has just written. `delimiter` is that of its file of rows. */
  keepResults(id: string, delimiter: string | undefined): Download[] {
    const folder = path.join(this.paths.runs, id);
    mkdirSync(folder, { recursive: true });
    return (['workbook', 'results', 'report'] as const).flatMap((kind) => {
      const name = RUN_FILES[kind];
      const [original, copy] = [path.join(this.paths.out, name), path.join(folder, name)];
      if (!existsSync(original)) return [];
      // An Excel that saves with semicolons opens a file with commas as one column.
      if (kind === 'results' && delimiter === ';') writeFileSync(copy, withSemicolons(readFileSync(original, 'utf8')));
      else copyFileSync(original, copy);
      return { kind, name, path: `runs/${id}/${name}` };
    });
  }

  /** The run whose results follow what is done in the inbox. */
  get latestWithResults(): SavedRun | undefined {
    return this.runs.find(({ downloads }) => downloads.length > 0);
  }

  /** For when a row's status changes outside a listed run, as when it is marked as done. */
  refreshResults(delimiter: string | undefined): void {
    const latest = this.latestWithResults;
    if (latest) this.keepResults(latest.id, delimiter);
  }

  /** Of consecutive scheduled runs that found nothing to do, only the last is kept. */
  add(run: RunRecord): void {
    if (isIdle(run) && this.runs[0] && isIdle(this.runs[0])) this.runs.shift();
    this.runs = [run, ...this.runs].slice(0, KEPT.runs);
    const withFiles = this.runs.filter(({ downloads }) => downloads.length > 0);
    for (const old of withFiles.splice(KEPT.withFiles)) old.downloads = [];
    for (const id of existsSync(this.paths.runs) ? readdirSync(this.paths.runs) : [])
      if (!withFiles.some((kept) => kept.id === id))
        rmSync(path.join(this.paths.runs, id), { recursive: true, force: true });
    this.save();
  }

  save(): void {
    writeJson(this.paths.history, this.runs);
  }
}
