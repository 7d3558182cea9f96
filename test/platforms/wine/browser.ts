// No Chromium for Windows is to be had here, so a relay is installed in its place, and Linux's Chromium answers.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { findBrowser } from '../../../src/browser/launch/find.js';
import { launchFlags } from '../../../src/browser/launch/flags.js';
import { linuxPath, type Wine } from './wine.js';

export const CHROME = 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe';

const withLinuxPaths = (_: string, value: unknown) =>
  typeof value === 'string' && /^[CZ]:\\/.test(value) ? linuxPath(value) : value;

export async function installBrowser({ x }: Wine) {
  mkdirSync(path.dirname(linuxPath(CHROME)), { recursive: true });
  execFileSync('x86_64-w64-mingw32-gcc', [
    'test/platforms/wine/relay.c',
    '-o',
    linuxPath(CHROME),
    '-municode',
    '-lws2_32',
  ]);
  const server = createServer({ noDelay: true }, (relay) => {
    const flags = launchFlags({ profile: mkdtempSync(path.join(x.home, 'profile-')), headless: true });
    const { stdio } = x.spawn(findBrowser(), flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    const [commands, answers] = [stdio[3] as Writable, stdio[4] as Readable];
    for (const stream of [relay, commands, answers]) stream.on('error', () => commands.destroy());
    let unfinished = '';
    relay.setEncoding('utf8').on('end', () => commands.end());
    relay.on('data', (chunk) => {
      const messages = (unfinished + chunk).split('\0');
      unfinished = messages.pop()!;
      for (const message of messages) commands.write(`${JSON.stringify(JSON.parse(message, withLinuxPaths))}\0`);
    });
    answers.pipe(relay);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.env.RELAY_PORT = String((server.address() as AddressInfo).port);
  return () => {
    server.close();
    rmSync(linuxPath(CHROME));
  };
}
