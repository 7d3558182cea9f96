import { setTimeout as pause } from 'node:timers/promises';
import { hasCode } from './errors.js';

const LONGEST_PAUSE_MS = 250;

/** The first thing that `look` finds. Pages give no signal for "this will never appear", so it looks again. */
export async function keepLooking<T>(timeoutMs: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
  const endsAt = performance.now() + timeoutMs;
  for (let wait = 10; ; wait = Math.min(wait * 2, LONGEST_PAUSE_MS)) {
    const found = await look().catch((error: unknown) => {
      // The page went on to another one between two of our calls.
      if (!hasCode(error, 'browser_ref_stale')) throw error;
      return undefined;
    });
    if (found !== undefined || performance.now() >= endsAt) return found;
    await pause(wait);
  }
}
