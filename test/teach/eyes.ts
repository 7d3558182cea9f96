// A person's eyes in any application and in the bar: a connection of the test's own to the browser that records.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import CDP from 'chrome-remote-interface';
import { findBrowser } from '../../src/browser/launch/find.js';
import { freePort } from '../real-app/gitea.js';
import { eventually, type Site } from '../support/site.js';

/** In place of an address, for the bar's floating window. */
export const BAR = 'bar';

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
    /** For SIDEHAND_BROWSER: the same browser, with a port for these eyes while it has a window. */
    browserIn(folder: string) {
      const file = path.join(folder, 'browser');
      const opened = `case "$*" in *--headless*|*--version*) ;; *) set -- --remote-debugging-port=${port} "$@";; esac`;
      writeFileSync(file, `#!/bin/sh\n${opened}\nexec '${findBrowser()}' "$@"\n`, { mode: 0o755 });
      return file;
    },
  };
}
