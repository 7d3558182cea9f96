// Connects to the holder process, and starts it when it is first needed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';
import { text } from 'node:stream/consumers';
import { ignore } from '../../contract/debug.js';
import { abortable, within } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { packageFile } from '../../contract/package.js';
import { cut } from '../../contract/text.js';
import { stateFolder } from '../../session/settings.js';
import { checkOwner } from '../../session/sockets.js';
import { PipeTransport, type Transport } from '../protocol/transport.js';
import { HOLDER_RESPONSE_MS } from '../timing.js';
import { HOLDER, holderSocket, type HolderStatus, type JoinOutcome, type JoinRequest } from './messages.js';

/** An idle holder exits, and may do so just as a client connects. */
const TRIES = 3;

/** Shared, because a run's workers all connect at once. */
let starting: Promise<void> | undefined;

function holderFailed(cause: string): SidehandError {
  const message = `The process that holds the connection to the browser ${cause}`;
  return new SidehandError('daemon_unavailable', message, 'Run sidehand stop, and try again.');
}

async function start(): Promise<void> {
  const child = spawn(process.execPath, [packageFile('dist/server/browser-holder.js')], {
    cwd: os.homedir(),
    env: { ...process.env, SIDEHAND_HOME: stateFolder(), SIDEHAND_DEBUG: '' },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const said = child.stderr ? text(child.stderr).catch(ignore("reading the holder's errors", '')) : '';
  const [word] = (await Promise.race([once(child, 'message'), once(child, 'disconnect')])) as unknown[];
  if (!word) throw holderFailed(`did not start: ${cut(/^\w*Error.*/m.exec(await said)?.[0] ?? '', 300)}`);
  child.stderr?.destroy();
  child.unref();
}

/** Undefined if no holder runs. */
async function reach(): Promise<Transport | undefined> {
  checkOwner(holderSocket());
  const socket = net.connect(holderSocket());
  return once(socket, 'connect').then(() => new PipeTransport(socket, socket), ignore('connecting to the holder'));
}

/** Undefined if the holder goes first. */
function ask<T>(holder: Transport, method: string, params: object = {}): Promise<T | undefined> {
  const gone = new Promise<undefined>((resolve) => holder.on('disconnect', () => resolve(undefined)));
  return Promise.race([holder.send(method, params) as Promise<T>, gone]);
}

/** Returns a transport to that browser. If `signal` ends the wait, the Allow prompt stays open for the next call. */
export async function joinBrowser(request: JoinRequest, signal: AbortSignal): Promise<Transport | JoinOutcome> {
  for (let tries = 0; tries < TRIES; tries++) {
    let holder = await reach();
    if (!holder) {
      await (starting ??= start().finally(() => (starting = undefined)));
      holder = await reach();
    }
    if (!holder) continue;
    let outcome: JoinOutcome | undefined;
    try {
      outcome = (await abortable(ask<{ outcome: JoinOutcome }>(holder, HOLDER.join, request), signal))?.outcome;
    } finally {
      if (outcome !== 'joined') await holder.close();
    }
    if (outcome) return outcome === 'joined' ? holder : outcome;
  }
  throw holderFailed('keeps ending.');
}

/** Resolves once the holder has closed this client's tabs. */
export async function leaveBrowser(holder: Transport): Promise<void> {
  await within(HOLDER_RESPONSE_MS, ask(holder, HOLDER.leave));
}

/** The holder's status, from just before a stop. Undefined if no holder runs. */
export async function askHolder(what: 'status' | 'stop'): Promise<HolderStatus | undefined> {
  const holder = await reach();
  return holder && within(HOLDER_RESPONSE_MS, ask<HolderStatus>(holder, HOLDER[what])).finally(() => holder.close());
}
