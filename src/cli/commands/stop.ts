import type { Command } from 'commander';
import { askHolder } from '../../browser/own/holder-client.js';
import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import { NoAnswer } from '../../runtime/daemon/request.js';
import { addSocketFlags, ifRunning, type SocketFlags } from '../daemon-call.js';
import { printJson } from '../output.js';

const LEAVING_MS = 15_000;

/** So that the next command finds the socket free. A new daemon may have taken it already. */
async function awaitExit(flags: SocketFlags, pid: number): Promise<void> {
  const isThere = (): Promise<boolean> =>
    ifRunning(flags, (daemon) => daemon.status()).then(
      (status) => status?.pid === pid,
      (error: unknown) => error instanceof NoAnswer,
    );
  if (await readUntil(isThere, (there) => !there, LEAVING_MS)) {
    throw new SidehandError('operation_timeout', 'The daemon has not stopped.', `End process ${pid}.`);
  }
}

export function define(command: Command): void {
  addSocketFlags(command).action(async (flags: SocketFlags) => {
    const stopped = await ifRunning(flags, (daemon) => daemon.stop());
    if (stopped) await awaitExit(flags, stopped.pid);
    // The connection to the person's browser is shared by all their daemons, so stopping a named one leaves it.
    const holder = flags.socket ? undefined : await askHolder('stop');
    if (flags.json) return printJson({ stopped: (stopped ?? holder) !== undefined });
    if (stopped ?? !holder) console.log(stopped ? 'The daemon has stopped.' : 'No daemon is running.');
    if (holder) console.log('The connection to your own browser has ended.');
  });
}
