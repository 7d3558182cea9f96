// Polling, for state that has no change event: that of other processes, or of a page as seen through the tools.
import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from './deadline.js';
import { hasCode } from './errors.js';

const FIRST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 100;
/** A look at a page is a whole tool call. */
const LONGEST_PAGE_PAUSE_MS = 250;

/** Reads until `done` holds or `ms` have passed, and returns the last reading. */
export async function readUntil<T>(
  read: () => Promise<T>,
  done: (value: T) => boolean,
  ms: number,
  deadline?: Deadline,
  longestPauseMs = LONGEST_PAUSE_MS,
): Promise<T> {
  const end = performance.now() + ms;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, longestPauseMs)) {
    const last = performance.now() >= end;
    const value = await read();
    if (last || done(value)) return value;
    await delay(pause);
    deadline?.check();
  }
}

/** The first thing that `look` finds through the tools. The page may go on to another between two of its calls. */
export function keepLooking<T>(ms: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
  const read = (): Promise<T | undefined> =>
    look().catch((error: unknown) => {
      if (!hasCode(error, 'browser_ref_stale')) throw error;
      return undefined;
    });
  return readUntil(read, (found) => found !== undefined, ms, undefined, LONGEST_PAGE_PAUSE_MS);
}
