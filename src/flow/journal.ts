import { appendFileSync, existsSync, readFileSync, truncateSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { invalidArguments, messageOf, SidehandError } from '../contract/errors.js';

const VERSION = 1;

export const ROW_STATUSES = ['done', 'failed', 'unknown', 'incomplete', 'pending'] as const;
export type RowStatus = (typeof ROW_STATUSES)[number];

const outcomeSchema = z.object({
  status: z.enum(ROW_STATUSES),
  error: z.string().optional(),
  read: z.record(z.string(), z.string()).optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

const entrySchema = z.union([
  z.object({ version: z.literal(VERSION), flow: z.string(), at: z.string() }),
  outcomeSchema.extend({ row: z.string(), line: z.number() }),
]);

export interface History {
  /** The fingerprint of the flow that last ran. */
  flow?: string;
  rows: Map<string, Outcome & { line: number }>;
}

/** Whether the row's commit may have reached the site. */
export function reachedCommit({ status }: Outcome): boolean {
  return status !== 'failed' && status !== 'pending';
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The last word on each row. A last line that a kill cut short is removed: nothing was done on the strength of it. */
export function recoverJournal(file: string): History {
  const history: History = { rows: new Map() };
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  const tail = lines.pop();
  const isTorn = tail && parseLine(tail) === undefined;
  if (tail && !isTorn) lines.push(tail);
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const entry = entrySchema.safeParse(parseLine(line)).data;
    if (!entry) {
      throw invalidArguments(
        `${file}:${index + 1}: This is not a line of a version ${VERSION} journal, so it is not known which rows were entered.`,
        'Resume with the Sidehand that wrote it, or check the site and run the remaining rows in a new folder.',
      );
    }
    if ('version' in entry) history.flow = entry.flow;
    else history.rows.set(entry.row, entry);
  }
  if (isTorn) truncateSync(file, readFileSync(file).lastIndexOf('\n') + 1);
  else if (tail) appendFileSync(file, '\n');
  return history;
}

/** An append-only file. Each entry says what a row's status is if the run dies before the next one. */
export class Journal {
  private failure: SidehandError | undefined;

  private constructor(private readonly handle: FileHandle) {}

  static async open(file: string, flow: string): Promise<Journal> {
    const journal = new Journal(await open(file, 'a'));
    await journal.append({ version: VERSION, flow, at: new Date().toISOString() });
    if (process.platform !== 'win32') {
      // A new file is only as safe from a power cut as the folder that names it.
      const folder = await open(path.dirname(file));
      await folder.sync().finally(() => folder.close());
    }
    return journal;
  }

  /** Safe from a kill on return, and from a power cut once the promise resolves. */
  record(row: string, line: number, outcome: Outcome): Promise<void> {
    return this.append({ row, line, ...outcome });
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  private async append(entry: z.infer<typeof entrySchema>): Promise<void> {
    // After half a line, a further one would be lost with it.
    if (this.failure) throw this.failure;
    try {
      appendFileSync(this.handle.fd, `${JSON.stringify(entry)}\n`);
      await this.handle.datasync();
    } catch (error) {
      const message = `The journal cannot be written (${messageOf(error)}).`;
      throw (this.failure = new SidehandError('internal_error', message, 'Free some space, then use --resume.'));
    }
  }
}
