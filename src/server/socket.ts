import { lstatSync, rmSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import net from 'node:net';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { pidFile } from '../runtime/daemon/protocol.js';
import { LONGEST_SOCKET_PATH } from '../session/sockets.js';
import { lockFile } from '../session/process-lock.js';

/** Another daemon that is starting holds the lock only until it listens. */
const CLAIM_MS = 20_000;

export class AlreadyRunning extends SidehandError {
  constructor(socket: string) {
    super('daemon_unavailable', `A daemon is already running at ${socket}.`, 'Use it, or end it with sidehand stop.');
  }
}

function isListening(socket: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = net.connect(socket);
    probe.once('connect', () => {
      probe.destroy();
      resolve(true);
    });
    // After any other error, such as a full queue, the owner may still be alive.
    probe.once('error', (error: NodeJS.ErrnoException) =>
      resolve(!['ECONNREFUSED', 'ENOENT'].includes(error.code ?? '')),
    );
  });
}

/** A pipe goes with its process, and Windows lets only one process make it. */
async function claimPipe(pipe: string, listen: () => Promise<unknown>): Promise<void> {
  await listen().catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new AlreadyRunning(pipe) : error;
  });
}

/** Runs `listen` if no other daemon has the socket, and makes the socket its user's alone. */
export async function claimSocket(socket: string, listen: () => Promise<unknown>): Promise<void> {
  await (process.platform === 'win32' ? claimPipe(socket, listen) : claimFile(socket, listen));
  // Only for a message, so a full disk is no reason to stop.
  await mkdir(path.dirname(pidFile(socket)), { recursive: true })
    .then(() => writeFile(pidFile(socket), String(process.pid)))
    .catch(ignore("writing the daemon's pid"));
}

/** A killed daemon leaves its socket file behind. The lock keeps two new daemons from both replacing it. */
async function claimFile(socket: string, listen: () => Promise<unknown>): Promise<void> {
  if (Buffer.byteLength(socket) > LONGEST_SOCKET_PATH) {
    throw invalidArguments(`A socket's path has at most ${LONGEST_SOCKET_PATH} bytes.`, 'Give a shorter --socket.');
  }
  const unlock = await lockFile(`${socket}.claim`, () => new AlreadyRunning(socket), CLAIM_MS);
  const umask = process.umask(0o177);
  try {
    if (lstatSync(socket, { throwIfNoEntry: false })?.isSocket() === false) {
      throw invalidArguments(`${socket} exists and is not a socket.`, 'Give another --socket.');
    }
    if (await isListening(socket)) throw new AlreadyRunning(socket);
    rmSync(socket, { force: true });
    await listen();
  } finally {
    process.umask(umask);
    unlock();
  }
}
