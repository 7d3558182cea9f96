import { setTimeout as delay } from 'node:timers/promises';

const PAUSE_MS = 25;

/** The first thing that `find` finds within `ms`. A desktop does not say when a window has come or changed. */
export async function poll<T>(
  signal: AbortSignal,
  ms: number,
  find: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const end = performance.now() + ms;
  for (;;) {
    const found = await find();
    if (found !== undefined || signal.aborted || performance.now() >= end) return found;
    await delay(PAUSE_MS);
  }
}
