// An enterprise policy silently overrides a flag, so each launch checks that the profile and proxy flags took effect.
import { once } from 'node:events';
import { lstatSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { evaluate } from '../protocol/runtime.js';
import type { Browser } from '../tab/browser.js';
import { ManagedBrowserError } from './policies.js';

/** A browser writes these in its profile before it responds: the first on Linux and macOS, the second on Windows. */
const SIGNS_OF_USE = ['SingletonCookie', 'lockfile', 'Last Version'];

/** Call before the launch. The function that it returns throws unless the browser has started in this folder. */
export function watchProfile(executable: string, profile: string): () => void {
  const stamps = (): (number | undefined)[] =>
    SIGNS_OF_USE.map((name) => lstatSync(path.join(profile, name), { throwIfNoEntry: false })?.mtimeMs);
  const before = stamps();
  return () => {
    // The headless shell has no personal profile, reads no policies, and writes none of these files.
    if (/headless.shell/i.test(path.basename(executable))) return;
    if (stamps().some((stamp, index) => stamp !== undefined && stamp !== before[index])) return;
    throw new ManagedBrowserError(
      executable,
      "it did not take the profile that it was given, and may have opened the person's own, so it was ended. The policy UserDataDir does that, and so does a script that starts it with another --user-data-dir",
    );
  };
}

/** The proxy for all but the listed origins. It hangs up on every request. */
export class Fence {
  private wasProbed = false;
  private readonly server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', (request) => {
      this.wasProbed ||= request.toString('latin1').startsWith(`CONNECT ${this.address} `);
      socket.destroy();
    });
  }).unref();

  static async open(): Promise<Fence> {
    const fence = new Fence();
    await once(fence.server.listen(0, '127.0.0.1'), 'listening');
    return fence;
  }

  get address(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo | null)?.port}`;
  }

  /** A WebSocket to the fence's own address arrives as a CONNECT request only if the browser uses the fence as its proxy. */
  async prove(executable: string, browser: Browser): Promise<void> {
    const tab = await browser.openTab({ helper: true });
    await evaluate(tab.cdp, `new Promise((done) => (new WebSocket('ws://${this.address}').onclose = () => done()))`);
    tab.destroy();
    if (this.wasProbed) return;
    throw new ManagedBrowserError(
      executable,
      'it did not take the proxy that holds it to the list of origins, so it was ended. The policy ProxySettings does that',
    );
  }

  close(): void {
    this.server.close();
  }
}
