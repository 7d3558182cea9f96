import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** For scripts: a headless daemon on a free port, with its state, its log and its temporary files inside `folder`. */
export async function startDaemon(folder, flags = []) {
  const [state, tmp, log] = ['state', 'tmp', 'daemon.log'].map((name) => path.join(folder, name));
  const token = randomUUID();
  mkdirSync(tmp);
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--headless', ...flags], {
    env: {
      ...process.env,
      HOME: folder,
      SIDEHAND_HOME: state,
      SIDEHAND_SOCKET: '',
      SIDEHAND_TOKEN: token,
      TMPDIR: tmp,
    },
    stdio: ['ignore', 'pipe', openSync(log, 'w')],
  });
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill());
  const stop = () => (child.kill(), exited);
  for await (const line of createInterface(child.stdout)) {
    const url = /http:[^,]+/.exec(line)?.[0];
    if (url) return { pid: child.pid, url, token, state, tmp, log, stop };
  }
  throw new Error(`The daemon did not start: see ${log}.`);
}
