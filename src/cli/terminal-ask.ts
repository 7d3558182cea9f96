import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';
import type { Ask } from '../runtime/client.js';

/** The terminal itself, as stdin may be a pipe that carried the arguments. */
const TERMINAL = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';

/** A question holds a page's words, which must not be able to move the cursor or turn the text around. */
function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ');
}

export function announceHandOver(message: string, url: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}Your turn: ${plain(message)}\nOpen ${url}\n`);
}

/** Undefined if the input ends first, or the question becomes moot. */
export type ReadLine = (prompt: string, moot: AbortSignal) => Promise<string | undefined>;

const readLine: ReadLine = (prompt, moot) => {
  if (moot.aborted) return Promise.resolve(undefined);
  const input = new ReadStream(openSync(TERMINAL, 'r+'));
  const lines = createInterface({ input, terminal: false, signal: moot });
  process.stderr.write(`${plain(prompt)} `);
  return new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve);
    lines.once('close', () => resolve(undefined));
  }).finally(() => {
    lines.close();
    input.destroy();
  });
};

async function askOnce(question: string, moot: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await readLine(`${question} [y/N]`, moot))?.trim() ?? '');
}

/** Undefined where there is no terminal. */
export const terminalLine = (): ReadLine | undefined => (process.stderr.isTTY ? readLine : undefined);

/** Asks the person at this terminal, one question at a time. Undefined where there is no terminal. */
export function terminalAsk(): Ask | undefined {
  if (!process.stderr.isTTY) return undefined;
  let last = Promise.resolve(false);
  return async (question, moot, url) => {
    if (url) return void announceHandOver(question, url);
    return (last = last.then(() => askOnce(question, moot)).catch(() => false));
  };
}
