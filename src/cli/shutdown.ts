import { within } from '../contract/deadline.js';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const CLOSING_MS = 10_000;

/** Aborts on a stop signal, which from now on no longer ends the process. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort());
  return controller.signal;
}

/** Closes and exits on a signal. Returns a function that does the same, for the other reasons to stop. */
export function exitOnSignal(close: () => Promise<void>): () => void {
  let stopping = false;
  const stop = (): void => {
    if (stopping) return;
    stopping = true;
    void within(CLOSING_MS, close()).finally(() => process.stdout.write('', () => process.exit()));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return stop;
}

/** In a server, one call's stray rejection must not end every session. Its message could hold a page's text. */
export function surviveStrayRejections(): void {
  process.on('unhandledRejection', (reason) => {
    const frames = reason instanceof Error ? reason.stack?.match(/(?<=^ {4}at ).*/gm) : undefined;
    console.error(JSON.stringify({ level: 50, time: Date.now(), msg: 'unhandled rejection', frames }));
  });
}
