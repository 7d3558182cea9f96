// An X server, a window manager and a session bus for one session. They separate screens, and are no security boundary.
import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../../../contract/debug.js';
import { within, type Deadline } from '../../../contract/deadline.js';
import { unsupported } from '../../../contract/errors.js';
import { cut, foldSpace } from '../../../contract/text.js';
import type { DisplayAccess } from './x11/connection.js';

const SCREEN = '1920x1080x24';
const EXIT_MS = 5_000;
const LOG_CHARS = 300;
const INSTALL = 'Install Xvfb, openbox, D-Bus and AT-SPI: apt install xvfb openbox dbus at-spi2-core.';
/** What would lead a program back to the person's desktop. */
const SHARED_VARIABLES = new Set([
  'WAYLAND_DISPLAY',
  'AT_SPI_BUS_ADDRESS',
  'NO_AT_BRIDGE',
  'SESSION_MANAGER',
  'DESKTOP_STARTUP_ID',
]);

/**
 * Reads process groups until its pipe closes, as it also does when Sidehand is killed. Then it ends them and removes
 * the folder, short of the documents that the portal mounts in it.
 */
const SUPERVISOR = `
  while read group; do groups="-$group $groups"; done
  kill -s TERM -- $groups
  for try in 1 2 3 4 5; do rm -rf --one-file-system "$1" && break; sleep 1; done`;

export interface PrivateDisplay extends DisplayAccess {
  stop(): Promise<void>;
}

/** One Xauthority entry, for any host. */
function authority(displayNumber: string, cookie: Buffer): Buffer {
  const fields = ['', displayNumber, 'MIT-MAGIC-COOKIE-1'].map((text) => Buffer.from(text));
  const counted = [...fields, cookie].flatMap((field) => [Buffer.of(0, field.length), field]);
  return Buffer.concat([Buffer.of(0xff, 0xff), ...counted]);
}

/** What a server prints once it is ready. */
function firstLine(child: ChildProcess): Promise<string> {
  let log = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (log = (log + chunk).slice(-LOG_CHARS)));
  return new Promise((resolve, reject) => {
    const fail = (cause: string): void =>
      reject(unsupported(`A private desktop needs ${child.spawnfile}, which ${cause}.`, INSTALL));
    child.stdout?.on('data', (chunk: Buffer) => resolve(String(chunk).trim()));
    child.on('error', () => fail('is not installed'));
    child.on('close', () => fail(`exited as it started: ${cut(foldSpace(log), LOG_CHARS)}`));
  });
}

export async function startPrivateDisplay(deadline: Deadline): Promise<PrivateDisplay> {
  // Not TMPDIR, which may be too long for the sockets in this folder. X keeps its own socket in /tmp as well.
  const folder = await mkdtemp('/tmp/.sidehand-desktop-');
  const supervisor = spawn('sh', ['-c', SUPERVISOR, 'sidehand-desktop', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  supervisor.stdin.on('error', ignore("writing to the desktop's supervisor"));
  const exits = [once(supervisor, 'exit')];
  const stop = async (): Promise<void> => {
    supervisor.stdin.end();
    await within(EXIT_MS, Promise.allSettled(exits));
  };

  const cookie = randomBytes(16);
  const authorityFile = path.join(folder, 'Xauthority');
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SHARED_VARIABLES.has(name))),
    XAUTHORITY: authorityFile,
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: 'x11',
    XDG_CURRENT_DESKTOP: 'openbox',
  };
  const start = (program: string, ...args: string[]): Promise<string> => {
    const child = spawn(program, args, { env, cwd: '/', detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    if (child.pid) {
      supervisor.stdin.write(`${child.pid}\n`);
      exits.push(once(child, 'exit'));
    }
    return deadline.waitFor(`${program} to start`, firstLine(child));
  };

  try {
    await writeFile(authorityFile, authority('', cookie));
    const screen = ['-screen', '0', SCREEN, '-nolisten', 'tcp', '-noreset'];
    const number = await start('Xvfb', '-displayfd', '1', '-auth', authorityFile, ...screen);
    await writeFile(authorityFile, authority(number, cookie));
    env.DISPLAY = `:${number}`;
    const bus = ['--session', '--nofork', '--print-address', `--address=unix:path=${folder}/bus`];
    env.DBUS_SESSION_BUS_ADDRESS = await start('dbus-daemon', ...bus);
    await start('openbox', '--sm-disable', '--startup', 'echo ready');
    return { env, cookie, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
