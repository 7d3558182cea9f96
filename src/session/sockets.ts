// Where this user's background processes listen.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { SidehandError } from '../contract/errors.js';
import { stateFolder } from './settings.js';

/** The least that any system allows for a socket's path. */
export const LONGEST_SOCKET_PATH = 103;

/** Where that folder's path is too long, it is in the temporary folder. On Windows it is a named pipe. */
export function socketInStateFolder(file: string, pipeSuffix = `-${file}`): string {
  const folder = stateFolder();
  const name = `sidehand-${createHash('sha256').update(folder).digest('hex').slice(0, 16)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}${pipeSuffix}`;
  const fitting = [folder, path.join(os.tmpdir(), name)]
    .map((place) => path.join(place, file))
    .find((socket) => Buffer.byteLength(socket) <= LONGEST_SOCKET_PATH);
  return fitting ?? path.join('/tmp', name, file);
}

/** Another user could have put a socket in a shared folder, to be sent what is typed. */
export function checkOwner(socket: string): void {
  const user = process.getuid?.();
  if (user === undefined || (statSync(socket, { throwIfNoEntry: false })?.uid ?? user) === user) return;
  throw new SidehandError('policy_denied', `${socket} belongs to another user.`, 'Give another --socket.');
}
