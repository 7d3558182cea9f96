// A Wine of the test's own, on a private X desktop, where xdotool and xclip can give a second opinion.
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { vi } from 'vitest';
import { Deadline } from '../../../src/contract/deadline.js';
import type { Desktop } from '../../../src/native/desktop.js';
import { PATIENT, startDesktop } from '../../support/desktop.js';

export type Wine = Awaited<ReturnType<typeof startWine>>;

/** Kept between runs, as making one takes a quarter of a minute. */
const PREFIX = path.resolve('.cache/windows/prefix');

const EXPLORER = 'HKCU\\Software\\Wine\\Explorer';
/** In a virtual desktop Wine manages focus and stacking itself, as Windows does, instead of leaving them to X. */
const SET_UP = [
  ['wineboot', '-i'],
  ['winecfg', '-v', 'win10'],
  ['reg', 'add', EXPLORER, '/v', 'Desktop', '/d', 'Default', '/f'],
  ['reg', 'add', `${EXPLORER}\\Desktops`, '/v', 'Default', '/d', '1280x900', '/f'],
  ['reg', 'add', 'HKCR\\.txt', '/ve', '/d', 'txtfile', '/f'],
];

export const windowsPath = (file: string) => `Z:${path.resolve(file).replaceAll('/', '\\')}`;
/** For a path on drive C, or on Z, which is Linux's root. */
export const linuxPath = (file: string) =>
  path.join(file.startsWith('Z:') ? '/' : `${PREFIX}/drive_c`, file.slice(3).replaceAll('\\', '/'));

function remote(port: number, route: string[]): any {
  async function call(...given: unknown[]) {
    const args = given.map((arg) => (arg instanceof Deadline ? { deadlineMs: arg.remaining } : arg));
    const body = new Uint8Array(serialize({ path: route, args }));
    const response = await fetch(`http://127.0.0.1:${port}`, {
      method: 'POST',
      body,
      headers: { connection: 'close' },
    });
    const { value, error, release } = deserialize(Buffer.from(await response.arrayBuffer()));
    if (error) throw Object.assign(new Error(), error);
    return release === undefined ? value : remote(port, ['releases', `${release}`]);
  }
  return new Proxy(call, {
    get: (_, key) => (typeof key === 'string' && key !== 'then' ? remote(port, [...route, key]) : undefined),
  });
}

export async function startWine() {
  const x = await startDesktop({
    env: {
      WINEPREFIX: PREFIX,
      WINEDEBUG: '-all',
      WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
      SIDEHAND_HOME: 'C:\\Sidehand state',
      NODE_PATH: windowsPath(process.env.SIDEHAND_WINDOWS_MODULES!),
    },
  });
  const ready = path.join(PREFIX, 'ready');
  if (!existsSync(ready) || readFileSync(ready, 'utf8') !== String(SET_UP)) {
    for (const args of SET_UP) await once(x.spawn('wine', args), 'exit');
    await x.run('wineserver', '--wait');
    writeFileSync(ready, String(SET_UP));
  }
  let started = 0;

  /** Its output goes to a file: Windows Node cannot write to a Unix pipe. */
  function node(args: string[], env = {}) {
    const log = path.join(x.home, `node-${++started}.log`);
    const output = openSync(log, 'a');
    const child = x.spawn('wine', [process.env.SIDEHAND_WINDOWS_NODE!, ...args], {
      stdio: ['ignore', output, output],
      env: { ...process.env, ...env },
    });
    closeSync(output);
    return { child, output: () => readFileSync(log, 'utf8') };
  }

  return {
    x,
    async runNode(args: string[], env = {}) {
      const { child, output } = node(args, env);
      const [code] = await once(child, 'exit');
      return { code, output: output() };
    },
    async openDesktop() {
      const { child, output } = node(['test/platforms/wine/bridge.js']);
      await vi.waitUntil(() => output().includes('\n'), { ...PATIENT, timeout: 90_000 });
      if (!output().startsWith('{')) throw new Error(output());
      const { port, pid } = JSON.parse(output());
      return {
        desktop: remote(port, ['desktop']) as Desktop,
        runtime: remote(port, ['runtime']),
        witness: remote(port, ['witness']),
        port,
        pid,
        child,
      };
    },
    async stop() {
      // This ends the programs of our own prefix, and no others.
      await x.run('wineserver', '--kill').catch(() => undefined);
      await x.run('wineserver', '--wait');
      await x.stop();
    },
  };
}
