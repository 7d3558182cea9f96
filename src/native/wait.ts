import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from '../contract/deadline.js';

const FIRST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 100;

/**
 * Reads until `done` holds or `ms` have passed, and answers the last reading. Other processes act on a request in their
 * own time, and not every platform says when.
 */
export async function readUntil<T>(
  read: () => Promise<T>,
  done: (value: T) => boolean,
  ms: number,
  deadline?: Deadline,
): Promise<T> {
  const end = performance.now() + ms;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const last = performance.now() >= end;
    const value = await read();
    if (last || done(value)) return value;
    await delay(pause);
    deadline?.check();
  }
}
