// A person's eyes in any application and in the bar: a connection of the test's own to the browser that records.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import CDP from 'chrome-remote-interface';
import { findBrowser } from '../../src/browser/launch/find.js';
import { freePort } from '../real-app/gitea.js';
import type { TestDesktop } from '../support/desktop.js';
import { eventually, type Site } from '../support/site.js';

/** In place of an address, for the bar's floating window. */
export const BAR = 'bar';

/** A slip in the address bar would be sent to a search engine. */
const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

export async function openEyes() {
  const port = await freePort();

  /** In the tab whose address starts with `url`. A page that is leaving gives no answer. */
  async function evaluate(url: string, expression: string) {
    const isIt = (target) =>
      target.type === 'page' &&
      (url === BAR ? target.url === 'about:blank' && target.title.startsWith('Sidehand') : target.url.startsWith(url));
    const target = await eventually(async () => (await CDP.List({ port })).find(isIt));
    const client = await CDP({ port, target, local: true });
    try {
      const answer = await client.send('Runtime.evaluate', { expression, returnByValue: true }).catch(() => undefined);
      return answer?.result.value;
    } finally {
      await client.close();
    }
  }

  return {
    /** What a Person looks through. */
    site: { probe: { evaluate } } as unknown as Site,
    evaluate,
    /** By the address bar. Ctrl+L goes through the page first, and keys that follow it at once may be lost there. */
    async openInNewTab(desktop: TestDesktop, from: string, url: string) {
      const [x, y] = await evaluate(from, '[screenX + 600, screenY + 62]');
      await desktop.run('xdotool', 'mousemove', String(x), String(y), 'click', '1', 'sleep', '0.3', 'type', url);
      await desktop.run('xdotool', 'key', 'alt+Return');
    },
    /** For SIDEHAND_BROWSER: the same browser, with a port for these eyes while it has a window. */
    browserIn(folder: string) {
      const file = path.join(folder, 'browser');
      const opened = `case "$*" in *--headless*|*--version*) ;; *) set -- --remote-debugging-port=${port} '${ONLY_LOOPBACK}' "$@";; esac`;
      writeFileSync(file, `#!/bin/sh\n${opened}\nexec '${findBrowser()}' "$@"\n`, { mode: 0o755 });
      return file;
    },
  };
}
