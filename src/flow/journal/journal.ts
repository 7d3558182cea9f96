import { appendFileSync, createReadStream, existsSync, rmSync, statSync, truncateSync } from 'node:fs';
import { copyFile, open, rm, writeFile, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { storageCause } from '../../session/storage-error.js';
import { renamePatiently } from '../../session/rename.js';

const VERSION = 1;
/** Disk space that a run holds for its journal's last records. */
const RESERVE_BYTES = 32 * 1024;
const reserveOf = (journal: string): string => `${journal}.reserve`;

export const ROW_STATUSES = ['done', 'failed', 'mismatch', 'unknown', 'incomplete', 'pending'] as const;
export type RowStatus = (typeof ROW_STATUSES)[number];

/** What reading a record back has shown. */
const CHECK_RESULTS = ['matches', 'differs', 'missing', 'duplicate', 'unreadable'] as const;
export type CheckResult = (typeof CHECK_RESULTS)[number];

const texts = z.array(z.string());

const stageOutcomeSchema = z.object({
  status: z.enum(ROW_STATUSES),
  error: z.string().optional(),
  /** Left out if the record has not been read back. */
  check: z.enum(CHECK_RESULTS).optional(),
  /** With `matches`: the fields that the row set and the check did not compare. */
  uncompared: texts.optional(),
  /** With a check: the verdict of the row's steps, which each reading back starts from, and when they ended. */
  entry: z.object({ status: z.enum(ROW_STATUSES), error: z.string().optional(), at: z.number() }).optional(),
  /** The id of a check that found it straight after its commit. */
  witness: z.string().optional(),
  /** When an earlier commit of this row was sent that left no record of its own. It may have hit another's. */
  strayed_at: z.number().optional(),
  /** The site had the record already, so nothing was sent. */
  existed: z.boolean().optional(),
  /** The site turned this row down, which says nothing of the next. */
  rejected: z.boolean().optional(),
  /** The site could not serve the row, and how long it asked to be left alone. */
  site_down: z.boolean().optional(),
  retry_after_ms: z.number().optional(),
  /** With `unknown`: steps were left out, so finding the record does not finish the row. */
  unfinished: z.boolean().optional(),
  /** The steps that it did not get to only look or save a file, so later stages need not wait for them. */
  input_done: z.boolean().optional(),
  /** With `unknown`: no write of its commit can still be under way. */
  answered: z.boolean().optional(),
  /** With `done`: it only read or downloaded. */
  read_only: z.boolean().optional(),
  /** A person worked in its tab. */
  person: z.boolean().optional(),
  /** With `done`: a person marked it so, in place of the verdict that it had. */
  marked: z.boolean().optional(),
  /** A person said no to one of its steps. */
  declined: z.boolean().optional(),
  read: z.record(z.string(), z.string()).optional(),
  /** What the steps that it did not get to would have read. */
  unread: texts.optional(),
  /** The way that each `if` went. */
  branches: texts.optional(),
  skipped: texts.optional(),
  /** What was saved, by its path from the output folder. */
  files: texts.optional(),
  /** For each of those that is a table, the rows below its header. */
  file_rows: z.record(z.string(), z.number()).optional(),
  /** A dry run took it as far as its commit. */
  passed: z.boolean().optional(),
  /** It was entered while the flow was being taught, so it may be removed from the rows. */
  taught: z.boolean().optional(),
});
export type StageOutcome = z.infer<typeof stageOutcomeSchema>;

const outcomeSchema = stageOutcomeSchema.extend({
  /** In a flow with several stages: the one that the status is about, and the outcome of each that was begun. */
  stage: z.string().optional(),
  stages: z.record(z.string(), stageOutcomeSchema).optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** What a row's id is made from. A journal that does not say used all of its columns. */
const identitySchema = z.object({ columns: texts, isKey: z.boolean() });
export type Identity = z.infer<typeof identitySchema>;

/** Each run starts with one. */
const headerSchema = z.object({
  version: z.literal(VERSION),
  flow: z.string(),
  at: z.string(),
  identity: identitySchema.optional(),
  /** The file of the rows, and the names of the cells in the records that follow. */
  source: z.string().optional(),
  columns: texts.optional(),
  /** Each run brings other rows, so one that is gone was not edited. */
  lasting: z.boolean().optional(),
  /** The records that follow replace all those before, under new ids. */
  restates: z.boolean().optional(),
});
export type Header = z.infer<typeof headerSchema>;
export type RunDescription = Omit<Header, 'version' | 'at'>;

const recordSchema = outcomeSchema.extend({
  row: z.string(),
  line: z.number(),
  /** Its place among the jobs of its file, counted from 1. */
  number: z.number().optional(),
  /** The file that it came from, where that is not the run's. */
  source: z.string().optional(),
  cells: z.array(texts).optional(),
});
export type RowRecord = z.infer<typeof recordSchema>;

const lineSchema = z.union([recordSchema, headerSchema]);

export interface History {
  /** That of the last run. */
  header?: Header;
  hasRecords: boolean;
  /** In the order in which they were written, so the last one of a row holds. */
  records(): AsyncGenerator<[RowRecord, Header | undefined]>;
}

/** Whether the row's commit may have reached the site. */
export function reachedCommit({ status }: Outcome): boolean {
  return status !== 'failed' && status !== 'pending';
}

/** An outcome leaves out its empty lists and records. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** Undefined if the line is not JSON. */
function parseLine(latin1: string): unknown {
  try {
    return JSON.parse(Buffer.from(latin1, 'latin1').toString());
  } catch {
    return undefined;
  }
}

async function* linesOf(file: string): AsyncGenerator<{ text: string; number: number; isEnded: boolean }> {
  if (!existsSync(file)) return;
  let rest = '';
  let number = 0;
  // In Latin-1 each character is one byte, so the length of a torn last line says how much to truncate.
  for await (const chunk of createReadStream(file, 'latin1')) {
    const lines = (rest + (chunk as string)).split('\n');
    rest = lines.pop() ?? '';
    for (const text of lines) yield { text, number: ++number, isEnded: true };
  }
  if (rest) yield { text: rest, number: number + 1, isEnded: false };
}

/** Checks a journal. A last line that a kill cut short is removed: nothing was done on the strength of it. */
export async function recoverJournal(file: string): Promise<History> {
  let header: Header | undefined;
  let hasRecords = false;
  let firstLine = 0;
  for await (const { text, number, isEnded } of linesOf(file)) {
    const value = parseLine(text);
    if (!isEnded && value === undefined) {
      truncateSync(file, statSync(file).size - text.length);
      break;
    }
    if (!text.trim()) continue;
    const line = lineSchema.safeParse(value).data;
    if (!line) {
      throw invalidArguments(
        `${file}:${number}: This is not a line of a version ${VERSION} journal, so it is not known which rows were entered.`,
        'Resume with the Sidehand that wrote it, or check the site and run the remaining rows in a new folder.',
      );
    }
    if ('version' in line) header = line;
    else hasRecords = true;
    if ('version' in line && line.restates) firstLine = number;
    if (!isEnded) appendFileSync(file, '\n');
  }
  return {
    header,
    hasRecords,
    async *records() {
      let current: Header | undefined;
      for await (const { text, number } of linesOf(file)) {
        const line = number >= firstLine ? (parseLine(text) as Header | RowRecord | undefined) : undefined;
        if (line && 'version' in line) current = line;
        else if (line) yield [line, current];
      }
    },
  };
}

function unwritable(error: unknown): SidehandError {
  const message = `The journal cannot be written: ${storageCause(error) ?? messageOf(error)}.`;
  return new SidehandError('storage_unavailable', message, 'Free some space, then use --resume.');
}

/** An append-only file. Each record says what a row's status is if the run dies before the next one. */
export class Journal {
  /** Set once a write has failed. No commit may follow. */
  failure: SidehandError | undefined;
  private size: number;
  /** A write failed midway. The file is truncated before the next, which would otherwise join the torn line. */
  private endsInHalfALine = false;

  private constructor(
    private readonly file: string,
    private readonly handle: FileHandle,
  ) {
    this.size = statSync(file).size;
  }

  /** `restated` are all the records under new ids. They take effect together or not at all. */
  static async open(file: string, run: RunDescription, restated?: Iterable<RowRecord>): Promise<Journal> {
    const header: Header = { version: VERSION, ...run, at: new Date().toISOString() };
    try {
      if (restated) await Journal.restate(file, header, restated);
      await Journal.addTo(file, [header]);
      if (process.platform !== 'win32') {
        // A new file survives a power cut only once its folder has been synced too.
        const folder = await open(path.dirname(file));
        await folder.sync().finally(() => folder.close());
      }
      await writeFile(reserveOf(file), Buffer.alloc(RESERVE_BYTES, ' ')).catch(ignore('reserving disk space'));
      return new Journal(file, await open(file, 'a'));
    } catch (error) {
      throw error instanceof SidehandError ? error : unwritable(error);
    }
  }

  private static async addTo(file: string, ...parts: Iterable<Header | RowRecord>[]): Promise<void> {
    const journal = new Journal(file, await open(file, 'a'));
    try {
      for (const lines of parts) journal.append(lines);
      await journal.flush();
    } finally {
      await journal.handle.close();
    }
  }

  private static async restate(file: string, header: Header, records: Iterable<RowRecord>): Promise<void> {
    const part = `${file}.part`;
    try {
      await copyFile(file, part);
      await Journal.addTo(part, [{ ...header, restates: true }], records);
      await renamePatiently(part, file);
    } finally {
      await rm(part, { force: true });
    }
  }

  /** Safe from a kill on return. On a full disk, the reserve makes room for what became of the rows under way. */
  append(lines: Iterable<Header | RowRecord>): void {
    for (const line of lines) {
      const text = `${JSON.stringify(line)}\n`;
      if (this.write(text)) continue;
      rmSync(reserveOf(this.file), { force: true });
      if (!this.write(text)) throw this.failure as SidehandError;
    }
  }

  /** Makes what was appended safe from a power cut too. */
  async flush(): Promise<void> {
    await this.handle.datasync().catch((error: unknown) => (this.failure ??= unwritable(error)));
    if (this.failure) throw this.failure;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.flush(), rm(reserveOf(this.file), { force: true })]);
    await this.handle.close();
  }

  private write(text: string): boolean {
    try {
      if (this.endsInHalfALine) truncateSync(this.file, this.size);
      this.endsInHalfALine = true;
      appendFileSync(this.handle.fd, text);
      this.endsInHalfALine = false;
      this.size += Buffer.byteLength(text);
      return true;
    } catch (error) {
      this.failure ??= unwritable(error);
      return false;
    }
  }
}
