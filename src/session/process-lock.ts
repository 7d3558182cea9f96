// The one lock between processes. The system holds it, so it is freed however its process ends.
import { closeSync, constants, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { readUntil } from '../contract/poll.js';

/** Windows lets nobody read a locked range, so the lock lies past the holder's pid. */
const LOCKED_BYTE = 16;

export type Unlock = () => void;

/**
 * Locks a file, waiting up to `waitMs` for it. Otherwise throws what `inUse` makes of the holder's pid.
 * The file is never removed: if it were, two processes could each lock a different file of that name.
 */
export async function lockFile(file: string, inUse: (pid?: number) => Error, waitMs = 0): Promise<Unlock> {
  const { tryLock } = await import('fs-native-extensions');
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const fd = openSync(file, constants.O_RDWR | constants.O_CREAT);
  try {
    const take = (): Promise<boolean> => Promise.resolve(tryLock(fd, LOCKED_BYTE, 1));
    if (!(await readUntil(take, Boolean, waitMs))) throw inUse(holderOf(fd));
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  try {
    writeSync(fd, String(process.pid).padEnd(LOCKED_BYTE), 0);
  } catch (error) {
    // The pid is only for messages, so a full disk is no reason to refuse.
    ignore("writing a lock's pid")(error);
  }
  let isHeld = true;
  return () => {
    if (isHeld) closeSync(fd);
    isHeld = false;
  };
}

function holderOf(fd: number): number | undefined {
  const buffer = Buffer.alloc(LOCKED_BYTE);
  readSync(fd, buffer, 0, LOCKED_BYTE, 0);
  return parseInt(buffer.toString()) || undefined;
}
