// A window that takes no input and stays in the bottom layer cannot be focused or raised, whatever its app asks for.
// This is the "No Input" focus model: https://tronche.com/gui/x/icccm/sec-4.html#s-4.1.7
import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { Mutex } from 'async-mutex';
import { ignore } from '../../../../contract/debug.js';
import { packageFile } from '../../../../contract/package.js';
import type { Release } from '../../../desktop.js';
import { managerCaughtUp, ping } from './catch-up.js';
import type { XConnection } from './connection.js';
import { placeBelow, withDialogs } from './restack.js';
import { hasState, setState, stackingOrder } from './windows.js';

/** Kept on the window itself, so that another process can undo the block: [pid, input, takes focus, below]. */
const NOTE = '_SIDEHAND_FOCUS_BLOCK';
const INPUT_HINT_IS_SET = 1;
const HINTS_LENGTH = 9;
const LAST_REQUESTS_MS = 1_000;

/** What a block changes, read in one round trip. */
async function readFacts(x: XConnection, id: number) {
  const [note, hints, protocols, takeFocus, below] = await Promise.all([
    x.numbers(id, NOTE),
    x.numbers(id, 'WM_HINTS'),
    x.numbers(id, 'WM_PROTOCOLS'),
    x.atom('WM_TAKE_FOCUS'),
    hasState(x, id, 'BELOW'),
  ]);
  return { note, hints, protocols, takeFocus, below };
}

type Facts = Awaited<ReturnType<typeof readFacts>>;

function setFocusable(x: XConnection, id: number, facts: Facts, input: number, takesFocus: number): Promise<unknown> {
  const { hints, protocols, takeFocus } = facts;
  const rest = Array.from({ length: HINTS_LENGTH - 2 }, (_, index) => hints[index + 2] ?? 0);
  const others = protocols.filter((protocol) => protocol !== takeFocus);
  return Promise.all([
    x.setNumbers(id, 'WM_HINTS', 'WM_HINTS', [(hints[0] ?? 0) | INPUT_HINT_IS_SET, input, ...rest]),
    protocols.includes(takeFocus) !== Boolean(takesFocus) &&
      x.setNumbers(id, 'WM_PROTOCOLS', 'ATOM', takesFocus ? [...others, takeFocus] : others),
  ]);
}

/** The manager is not waited for: it hears of this before anything that the app asks of it afterwards. */
async function applyBlock(x: XConnection, id: number, facts: Facts, lower: boolean): Promise<void> {
  const { note, protocols, takeFocus, below } = facts;
  const [flags = 0, input = 1] = facts.hints;
  const original = [flags & INPUT_HINT_IS_SET ? input : 1, Number(protocols.includes(takeFocus)), Number(below)];
  await Promise.all([
    x.setNumbers(id, NOTE, 'CARDINAL', [process.pid, ...(note.length > 0 ? note.slice(1) : original)]),
    setFocusable(x, id, facts, 0, 0),
    lower && setState(x, id, 'BELOW', true),
  ]);
}

/** Undoes the block that the process with this pid put up, if there is one. */
export async function removeBlock(x: XConnection, id: number, pid: number): Promise<void> {
  const facts = await readFacts(x, id);
  const [owner, input = 1, takesFocus = 0, below] = facts.note;
  if (owner !== pid) return;
  await Promise.all([setFocusable(x, id, facts, input, takesFocus), !below && setState(x, id, 'BELOW', false)]);
  x.post('DeleteProperty', id, await x.atom(NOTE));
  await managerCaughtUp(x);
}

/** A shell that reads a pipe. If the pipe closes with no line written, this process has died, and it undoes the blocks. */
function startWatchdog(env: NodeJS.ProcessEnv): ChildProcess {
  const cleanUp = [
    process.execPath,
    packageFile('dist/native/platform/linux/x11/unblock-focus.js'),
    String(process.pid),
  ];
  const child = spawn('sh', ['-c', 'read _ || exec "$@"', 'sidehand-watchdog', ...cleanUp], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', ignore('starting the watchdog')).unref();
  (child.stdin as Socket).on('error', ignore('writing to the watchdog')).unref();
  return child;
}

/** Counts the holders of each window's block, and leaves the window where it was in the stack. */
export class FocusBlocks {
  private readonly held = new Map<number, { holders: number; beneath?: number }>();
  private readonly turns = new Mutex();
  private watchdog: ChildProcess | undefined;

  constructor(private readonly x: XConnection) {
    x.closed.addEventListener('abort', () => this.watchdog?.stdin?.end(this.held.size === 0 ? '\n' : ''));
  }

  covers(id: number): boolean {
    return this.held.has(id);
  }

  async hold(id: number): Promise<Release> {
    this.watchdog ??= startWatchdog(this.x.access.env);
    await this.inTurn(async () => {
      const block = this.held.get(id) ?? { holders: 0 };
      this.held.set(id, block);
      if (block.holders++ > 0) return;
      const [order, facts] = await Promise.all([stackingOrder(this.x), readFacts(this.x, id)]);
      const family = await withDialogs(this.x, [id], order);
      if (order.includes(id)) block.beneath = order.slice(order.indexOf(id)).find((other) => !family.includes(other));
      await applyBlock(this.x, id, facts, block.beneath !== undefined);
    });
    let released: Promise<void> | undefined;
    return () => (released ??= this.inTurn(() => this.drop(id)));
  }

  private async drop(id: number): Promise<void> {
    const block = this.held.get(id)!;
    if (--block.holders > 0) return;
    try {
      // The app may have answered its caller first, and be about to activate the window.
      await ping(this.x, id, LAST_REQUESTS_MS);
      await managerCaughtUp(this.x);
      await removeBlock(this.x, id, process.pid);
      if (block.beneath !== undefined) await placeBelow(this.x, [id], block.beneath);
    } finally {
      this.held.delete(id);
    }
  }

  /** A window that has closed needs no block, so failing to reach it is no error. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.turns.runExclusive(work).catch(ignore("changing a window's focus block"));
  }
}
