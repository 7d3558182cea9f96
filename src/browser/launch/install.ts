import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { packageFile } from '../../contract/package.js';
import { downloadedBrowsersFolder } from './find.js';

/** Downloads Chromium through playwright-core, which reports its progress on stderr. */
export async function installBrowser(): Promise<void> {
  const playwright = path.dirname(createRequire(packageFile('package.json')).resolve('playwright-core/package.json'));
  const installer = spawn(process.execPath, [path.join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium'], {
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, PLAYWRIGHT_BROWSERS_PATH: downloadedBrowsersFolder() },
  });
  const [code] = (await once(installer, 'exit')) as [number | null];
  if (code === 0) return;
  throw new SidehandError(
    'browser_requires_setup',
    'Chromium could not be downloaded.',
    "Install Chrome, Edge or Chromium with the system's package manager, or set SIDEHAND_BROWSER.",
  );
}
