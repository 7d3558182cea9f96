// The output folder, held by one run at a time.
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { reserve } from '../../browser/files/save.js';
import { invalidArguments } from '../../contract/errors.js';
import type { Flow } from '../file/flow.js';
import { recoverJournal, type History } from './journal.js';
import { lockFile } from '../../session/process-lock.js';
import { renamePatientlySync } from '../../session/rename.js';

export const RUN_FILES = {
  journal: 'journal.jsonl',
  results: 'results.csv',
  report: 'report.html',
  workbook: 'results.xlsx',
  retryText: 'retry.csv',
  retryWorkbook: 'retry.xlsx',
};
/** Where a file is until it has its name. */
export const STAGING_FOLDER = 'sidehand-saving.part';

export interface ResumeOptions {
  resume?: boolean;
  /** Resume although the flow has changed. */
  acceptChangedFlow?: boolean;
  reportOnly?: boolean;
  checkOnly?: boolean;
  rows?: string;
  onWarning?: (message: string) => void;
}

export function isSameFile(one: string | undefined, other: string): boolean {
  const [a, b] = [one, other].map((file) => file && statSync(file, { bigint: true, throwIfNoEntry: false }));
  return Boolean(a && b && a.dev === b.dev && a.ino === b.ino);
}

function checkResumable(folder: string, flow: Flow, history: History, options: ResumeOptions): void {
  if (!history.hasRecords) return;
  if (options.checkOnly)
    throw invalidArguments(`${folder} holds a run, whose results a check would replace.`, 'Give another --out folder.');
  if (!options.resume && !options.reportOnly) {
    throw invalidArguments(
      `${folder} already holds a run.`,
      'Go on with it with --resume, or give another --out folder to enter every row again.',
    );
  }
  if (history.header?.flow !== flow.fingerprint && !options.acceptChangedFlow) {
    throw invalidArguments(
      `The flow ${flow.file} has changed since the run in ${folder}.`,
      'Undo the change, or add --accept-changed-flow: rows that are done or unknown are still not repeated.',
    );
  }
}

export class RunFolder {
  readonly journalFile: string;

  private constructor(
    readonly path: string,
    readonly history: History,
    private readonly options: ResumeOptions,
    private readonly unlock: () => void,
  ) {
    this.journalFile = this.file('journal');
  }

  static async open(folder: string, flow: Flow, options: ResumeOptions): Promise<RunFolder> {
    const [journal = '', ...summaries] = [RUN_FILES.journal, RUN_FILES.results, RUN_FILES.report].map((name) =>
      path.join(folder, name),
    );
    if (!existsSync(journal)) {
      if (options.reportOnly) throw invalidArguments(`${folder} holds no run.`, 'Give the --out folder of one.');
      const foreign = summaries.find((file) => existsSync(file));
      if (foreign) throw invalidArguments(`${foreign} exists, with no journal beside it.`, 'Give a new --out folder.');
      // No error: a run can be killed before it has a journal.
      if (options.resume) options.onWarning?.(`${folder} holds no run to resume, so every row is entered.`);
    }
    mkdirSync(folder, { recursive: true });
    // A killed run holds no lock, so it can be resumed at once.
    const unlock = await lockFile(path.join(folder, '.lock'), () =>
      invalidArguments(`Another run is using ${folder}.`, 'Wait for it to end. For more speed, use --workers.'),
    );
    try {
      const history = await recoverJournal(journal);
      checkResumable(folder, flow, history, options);
      return new RunFolder(folder, history, options, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  file(name: keyof typeof RUN_FILES): string {
    return path.join(this.path, RUN_FILES[name]);
  }

  /** Removes the last run's results. If this run were killed, they would list rows as failed that it has entered. */
  async clearSummaries(): Promise<void> {
    const writtenAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    // The report is written last, so a newer file has a person's edits. A journal with no identity is from a release
    // that wrote no workbook or retry file, so those are a person's too.
    const oursUntil = this.history.header?.identity ? writtenAt(this.file('report')) || Infinity : 0;
    for (const name of ['workbook', 'retryText', 'retryWorkbook', 'results', 'report'] as const) {
      const file = this.file(name);
      if (!existsSync(file) || isSameFile(this.options.rows, file)) continue;
      try {
        if (name === 'results' || name === 'report' || writtenAt(file) <= oursUntil) rmSync(file);
        else await this.setAside(file);
      } catch {
        this.options.onWarning?.(`${file} cannot be replaced, and is out of date. If a program has it open, close it.`);
      }
    }
  }

  close(): void {
    try {
      rmSync(path.join(this.path, STAGING_FOLDER), { recursive: true, force: true });
    } finally {
      this.unlock();
    }
  }

  private async setAside(file: string): Promise<void> {
    const aside = await reserve(this.path, path.basename(file));
    renamePatientlySync(file, aside);
    this.options.onWarning?.(`${file} is not as a run left it, so it is kept as ${path.basename(aside)}.`);
  }
}
