// On Windows a rename fails while a virus scanner, the indexer or OneDrive has a look at the file, as they do at any new one.
import { renameSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';

/** Nothing signals that a file is free again. One that is held for longer is open in a program. */
const PAUSES_MS = [10, 25, 50, 100, 200, 400, 800, 1600];

function isHeld(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'EBUSY' || (process.platform === 'win32' && (code === 'EPERM' || code === 'EACCES'));
}

export async function renamePatiently(from: string, to: string): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isHeld(error)) throw error;
      await delay(pause);
    }
  }
  return rename(from, to);
}

export function renamePatientlySync(from: string, to: string): void {
  for (const pause of PAUSES_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!isHeld(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
