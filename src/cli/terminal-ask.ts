import { openSync } from 'node:fs';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';
import { abortable } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import type { Ask } from '../runtime/client.js';
import { printable } from './output.js';

/** The terminal itself, as stdin may be a pipe that carried the arguments. */
const TERMINAL = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';

const oneLine = (text: string): string => printable(text).replaceAll('\n', ' ');
const isYes = (reply = ''): boolean => /^y(es)?$/i.test(reply.trim());

export function announceHandOver(message: string, url: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}Your turn: ${oneLine(message)}\nOpen ${url}\n`);
}

/** Undefined if the input ends first, or the question becomes moot. */
export type ReadLine = (prompt: string, moot: AbortSignal) => Promise<string | undefined>;

const readLine: ReadLine = (prompt, moot) => {
  if (moot.aborted) return Promise.resolve(undefined);
  const input = new ReadStream(openSync(TERMINAL, 'r+'));
  const lines = createInterface({ input, terminal: false, signal: moot });
  process.stderr.write(`${oneLine(prompt)} `);
  return new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve);
    lines.once('close', () => resolve(undefined));
  }).finally(() => {
    lines.close();
    input.destroy();
  });
};

/** Undefined where there is no terminal. */
export const terminalLine = (): ReadLine | undefined => (process.stderr.isTTY ? readLine : undefined);

/** Asks the person at this terminal, one question at a time. Undefined where there is no terminal. */
export function terminalAsk(): Ask | undefined {
  if (!process.stderr.isTTY) return undefined;
  let last = Promise.resolve(false);
  return async (question, moot, url) => {
    if (url) return void announceHandOver(question, url);
    last = last.then(async () => isYes(await readLine(`${question} [y/N]`, moot))).catch(ignore('asking', false));
    return last;
  };
}

/** Takes each answer from a line of standard input. The end of input is a no. */
function stdinAsk(): Ask {
  let lines: AsyncIterator<string> | undefined;
  return async (question, moot) => {
    console.error(`${printable(question)} [y/N]`);
    lines ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    // Between questions, a pipe that stays open must not keep the process alive.
    const pipe = process.stdin as Partial<Socket>;
    pipe.ref?.();
    const next = await abortable(lines.next(), moot).finally(() => pipe.unref?.());
    return !next.done && isYes(next.value);
  };
}

export const askPerson = (): Ask => terminalAsk() ?? stdinAsk();
