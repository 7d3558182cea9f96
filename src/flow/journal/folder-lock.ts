import { closeSync, constants, openSync, statSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';

const O_EXLOCK = 0x20;

async function acquire(folder: string): Promise<() => void> {
  if (process.platform === 'darwin') {
    const file = openSync(path.join(folder, '.lock'), constants.O_CREAT | constants.O_NONBLOCK | O_EXLOCK);
    return () => closeSync(file);
  }
  const { dev, ino } = statSync(folder, { bigint: true });
  const namespace = process.platform === 'win32' ? '\\\\.\\pipe\\' : '\0';
  const server = createServer((socket) => socket.destroy()).listen(`${namespace}sidehand-run-${dev}-${ino}`);
  await once(server.unref(), 'listening');
  return () => server.close();
}

/**
 * Keeps a second run out of a folder until the returned function is called. The system holds the lock, so a killed
 * run leaves none behind and can be resumed at once.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  try {
    return await acquire(folder);
  } catch (error) {
    if (!['EADDRINUSE', 'EAGAIN'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw invalidArguments(`Another run is using ${folder}.`, 'Wait for it to end. For more speed, use --workers.');
  }
}
