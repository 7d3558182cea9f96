// A job's past runs. The latest keep a copy of their results, as the next run writes those anew.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { RUN_FILES } from '../flow/journal/run-folder.js';
import { readJson, writeJson, type Places, type SavedRun } from './store.js';
import type { Download, RunRecord } from './views.js';

const KEPT = { runs: 100, withFiles: 10 };

const isIdle = ({ ok, entered, trigger }: RunRecord): boolean => ok && entered === 0 && trigger === 'schedule';
export const isUnattended = ({ trigger }: Pick<RunRecord, 'trigger'>): boolean =>
  trigger === 'schedule' || trigger === 'catch_up' || trigger === 'folder';

export class History {
  /** Newest first. */
  runs: SavedRun[];

  constructor(private readonly places: Places) {
    this.runs = readJson(places.history) ?? [];
  }

  /** Runs that stopped while nobody watched, and that no later run has made up for. */
  get troubled(): SavedRun[] {
    return this.runs.filter((run, index) => {
      if (!run.problem || run.problem.code === 'stopped' || run.dismissed || !isUnattended(run)) return false;
      const isOfItsRows = (later: SavedRun): boolean =>
        later.trigger !== 'inbox' && !later.trial && (run.trigger !== 'folder' || later.file === run.file);
      return !this.runs.slice(0, index).some(isOfItsRows);
    });
  }

  /** Copies the results that a run has just written. */
  keepResults(id: string): Download[] {
    const folder = path.join(this.places.runs, id);
    mkdirSync(folder, { recursive: true });
    return (['workbook', 'results', 'report'] as const).flatMap((kind) => {
      const name = RUN_FILES[kind];
      if (!existsSync(path.join(this.places.out, name))) return [];
      copyFileSync(path.join(this.places.out, name), path.join(folder, name));
      return { kind, name, path: `runs/${id}/${name}` };
    });
  }

  /** A row's status has changed without a run of its own. */
  refreshResults(): void {
    const latest = this.runs.find(({ downloads }) => downloads.length > 0);
    if (latest) this.keepResults(latest.id);
  }

  /** Of scheduled runs in a row that found nothing to do, the last stands for all. */
  add(run: RunRecord): void {
    if (isIdle(run) && this.runs[0] && isIdle(this.runs[0])) this.runs.shift();
    this.runs = [run, ...this.runs].slice(0, KEPT.runs);
    const withFiles = this.runs.filter(({ downloads }) => downloads.length > 0);
    for (const old of withFiles.splice(KEPT.withFiles)) old.downloads = [];
    for (const id of existsSync(this.places.runs) ? readdirSync(this.places.runs) : [])
      if (!withFiles.some((kept) => kept.id === id))
        rmSync(path.join(this.places.runs, id), { recursive: true, force: true });
    this.save();
  }

  save(): void {
    writeJson(this.places.history, this.runs);
  }
}
