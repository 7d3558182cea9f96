// How messages point to a row, and how a person names one to settle it.
import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { JobList } from './jobs.js';
import type { RowStatus } from '../journal/journal.js';

export type Settlement = 'retry' | 'mark-done';

const SETTLES: Record<Settlement, RowStatus[]> = {
  retry: ['unknown', 'mismatch'],
  'mark-done': ['unknown', 'mismatch', 'incomplete'],
};
const NAMES_LISTED = 10;

export class RowNames {
  constructor(
    private readonly jobs: JobList,
    private readonly rowsFile: string | undefined,
  ) {}

  /** Such as `line 4 of rows.csv`, with its key if it has one. A document has no line, and a row from a site or a call no file. */
  placeOf(job: number): string {
    const { file, line, number } = this.originOf(job);
    const key = this.jobs.keyOf(job);
    if (file) return `${line ? `line ${line} of ` : ''}${file}${key ? ` (${cut(key, 60)})` : ''}`;
    return key ? `the row ${quote(cut(key, 60))}` : `row ${number}`;
  }

  /** What `--retry` and `--mark-done` take: its key, or else `rows.csv:4`, which is not mistaken for a row's number. */
  nameOf(job: number): string {
    return this.namesOf(job)[0] as string;
  }

  /** The one job that goes by this name and can be settled in this way. */
  find(given: string, how: Settlement, statusOf: (job: number) => RowStatus): number {
    const all = Array.from({ length: this.jobs.length }, (_, job) => job);
    const isOpen = (job: number): boolean => SETTLES[how].includes(statusOf(job));
    const isNamed = (job: number): boolean => this.namesOf(job).includes(given.trim());
    const open = all.filter(isOpen);
    const [job, second] = open.filter(isNamed);
    if (job !== undefined && second === undefined) return job;
    const named = all.find(isNamed);
    let cause = 'No row goes by that name';
    if (second !== undefined) cause = 'Several rows go by that name';
    else if (named !== undefined) cause = `That is ${this.placeOf(named)}, which is ${statusOf(named)}`;
    const names = open.slice(0, NAMES_LISTED).map((one) => this.nameOf(one));
    const hint = names.length > 0 ? `It can settle: ${names.join(', ')}.` : 'No row needs it.';
    throw invalidArguments(`--${how} ${quote(given)}: ${cause}.`, hint);
  }

  private namesOf(job: number): string[] {
    const { file, line, number } = this.originOf(job);
    const key = this.jobs.keyOf(job);
    const names = [
      key,
      file && (line ? `${file}:${line}` : file),
      key === undefined && number !== undefined && String(number),
      this.jobs.idOf(job),
    ];
    return names.filter((name) => typeof name === 'string' && name !== '') as string[];
  }

  private originOf(job: number): { file?: string; line?: number; number?: number } {
    const [row] = this.jobs.rowsOf(job);
    const { file, number } = row?.origin ?? { file: this.rowsFile, number: job + 1 };
    return { file: file && path.basename(file), line: row?.line, number };
  }
}
