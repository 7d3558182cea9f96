// Files that arrive in a folder. The folder is polled, because network shares and synced folders send no events.
import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { open, readdir, readFile, readlink, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../contract/debug.js';

export interface Arrival {
  file: string;
  /** `SIZE@MTIME`, which changes when the file is written. */
  stamp: string;
}

export const ROW_EXTENSIONS = ['.csv', '.tsv', '.xlsx', '.xlsm', '.xls', '.ods', '.json', '.jsonl', '.ndjson'];
const LINE_EXTENSIONS = ['.csv', '.tsv'];
/** A download in progress. Firefox also creates the file under its final name at the start. */
const PARTIAL_ENDINGS = ['.part', '.crdownload', '.download', '.partial', '.filepart', '.tmp'];
/** How long a file must stay unchanged to count as complete. It takes longer if its last line has no line break. */
const UNCHANGED_MS = { usual: 2_500, openLine: 12_000 };
/** libuv's UV_FS_O_EXLOCK: on Windows, share the file with nobody. */
const UNSHARED = 0x10000000;

export async function stampOf(file: string): Promise<string | undefined> {
  const found = await stat(file).catch(ignore('looking at a file that may have gone'));
  return found?.isFile() && found.size > 0 ? `${found.size}@${found.mtimeMs}` : undefined;
}

/** Oldest first. Leaves out Excel's `~$` lock files, hidden files and downloads in progress. */
export async function filesIn(folder: string, extensions: string[]): Promise<Arrival[]> {
  const names = new Set(await readdir(folder));
  const isWanted = (name: string): boolean =>
    extensions.includes(path.extname(name).toLowerCase()) &&
    !/^[.~]/.test(name) &&
    !PARTIAL_ENDINGS.some((ending) => names.has(name + ending));
  const files = [...names].filter(isWanted).map((name) => path.join(folder, name));
  const found = await Promise.all(files.map(async (file) => ({ file, stamp: (await stampOf(file)) ?? '' })));
  const timeOf = ({ stamp }: Arrival): number => Number(stamp.split('@')[1]);
  return found.filter(({ stamp }) => stamp).sort((one, other) => timeOf(one) - timeOf(other));
}

async function isWrittenOnLinux(file: string): Promise<boolean> {
  const unseen = ignore("reading another process's files");
  for (const pid of (await readdir('/proc')).filter(Number)) {
    const descriptors = (await readdir(`/proc/${pid}/fd`).catch(unseen)) ?? [];
    const targets = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(unseen)));
    for (const fd of descriptors.filter((_, index) => targets[index] === file)) {
      const info = await readFile(`/proc/${pid}/fdinfo/${fd}`, 'utf8').catch(unseen);
      const [, flags = '0'] = /^flags:\s*(\d+)/m.exec(info ?? '') ?? [];
      if (parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) return true;
    }
  }
  return false;
}

/** Whether a program on this machine has it open to write, as far as the system tells. */
async function isBeingWritten(given: string): Promise<boolean> {
  const file = await realpath(given);
  switch (process.platform) {
    case 'linux':
      return isWrittenOnLinux(file);
    case 'win32':
      return open(file, constants.O_RDONLY | UNSHARED).then(
        (handle) => handle.close().then(() => false),
        (error: NodeJS.ErrnoException) => error.code === 'EBUSY',
      );
    default:
      // lsof exits with an error when nothing has the file open, so only its output counts.
      return new Promise((resolve) =>
        execFile('/usr/sbin/lsof', ['-Fa', '--', file], { timeout: 10_000 }, (_error, found) =>
          resolve(/^a[wu]/m.test(found)),
        ),
      );
  }
}

async function endsInOpenLine({ file, stamp }: Arrival): Promise<boolean> {
  if (!LINE_EXTENSIONS.includes(path.extname(file).toLowerCase())) return false;
  const handle = await open(file);
  const { buffer } = await handle
    .read(Buffer.alloc(2), 0, 2, Math.max(0, parseInt(stamp) - 2))
    .finally(() => handle.close());
  // In UTF-16 a zero byte follows the line break.
  return !/[\r\n]\0?$/.test(buffer.toString('latin1'));
}

/** Tells when a file has been written completely, by polling it. Its mtime won't do: a copy keeps the original's. */
export class WriteWatcher {
  private readonly since = new Map<string, { stamp: string; at: number }>();

  /** Once it has been unchanged for `patienceMs`, it counts as complete even if a program has it open. */
  async isComplete(arrival: Arrival, patienceMs = Infinity, now = performance.now()): Promise<boolean> {
    const { file, stamp } = arrival;
    const seen = this.since.get(file);
    if (seen?.stamp !== stamp) {
      this.since.set(file, { stamp, at: now });
      return false;
    }
    const unchangedMs = now - seen.at;
    if (unchangedMs < UNCHANGED_MS.usual) return false;
    if (unchangedMs < UNCHANGED_MS.openLine && (await endsInOpenLine(arrival))) return false;
    return unchangedMs > patienceMs || !(await isBeingWritten(file));
  }

  keepOnly(files: string[]): void {
    for (const file of this.since.keys()) if (!files.includes(file)) this.since.delete(file);
  }
}
