import { existsSync, readdirSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { stateFolder } from '../../session/settings.js';
import { ManagedBrowserError } from './policies.js';

const COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
];
const LINUX_PROGRAMS = [
  '/opt/google/chrome/chrome',
  '/opt/microsoft/msedge/msedge',
  '/usr/bin/chromium',
  '/snap/bin/chromium',
];
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const DOWNLOADED = /^chromium-\d+[\\/][^\\/]+[\\/](chrome(\.exe)?|[^\\/]+\.app[\\/]Contents[\\/]MacOS[\\/][^\\/]+)$/;

/** Where `sidehand install` puts a browser. */
export function downloadedBrowsersFolder(): string {
  return path.join(stateFolder(), 'browsers');
}

export function usualPlaces(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (platform === 'win32') {
    // MCP hosts pass on few variables, and often not PROGRAMFILES(X86), where Edge is installed.
    const programs = env.PROGRAMFILES ?? `${env.SYSTEMDRIVE ?? 'C:'}\\Program Files`;
    const local = env.LOCALAPPDATA ?? path.win32.join(os.homedir(), 'AppData', 'Local');
    const roots = [programs, env['PROGRAMFILES(X86)'] ?? `${programs} (x86)`, local];
    return WINDOWS_PROGRAMS.flatMap((program) => roots.map((root) => path.win32.join(root, program)));
  }
  if (platform !== 'darwin') return [...COMMANDS, ...LINUX_PROGRAMS];
  const roots = ['/Applications', path.posix.join(os.homedir(), 'Applications')];
  return MAC_APPS.flatMap((app) => roots.map((root) => `${root}/${app}.app/Contents/MacOS/${app}`));
}

function downloaded(): string | undefined {
  const folder = downloadedBrowsersFolder();
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const newest = files
    .filter((file) => DOWNLOADED.test(file))
    .sort()
    .at(-1);
  return newest && path.join(folder, newest);
}

/** The executable that was asked for, else each Chrome, Edge and Chromium where they are usually installed. */
export function* browsers(asked = process.env.SIDEHAND_BROWSER): Generator<string> {
  const seen = new Set<string>();
  for (const place of asked ? [asked] : usualPlaces(process.platform, process.env)) {
    const executable = which.sync(place, { nothrow: true });
    if (!executable || seen.has(realpathSync(executable))) continue;
    seen.add(realpathSync(executable));
    yield executable;
  }
  const executable = asked ? undefined : downloaded();
  if (executable) yield executable;
}

export function findBrowser(asked = process.env.SIDEHAND_BROWSER): string {
  const [executable] = browsers(asked);
  if (executable) return executable;
  throw noBrowser(asked);
}

function noBrowser(asked: string | undefined): SidehandError {
  return new SidehandError(
    'browser_requires_setup',
    asked ? `There is no browser at ${quote(asked)}.` : 'No Chrome, Edge or Chromium was found.',
    "Run `sidehand install`, or set SIDEHAND_BROWSER to a browser's executable.",
  );
}

/**
 * Tries each browser in turn until one is not blocked by a policy. With `anyFailure`, one that fails to start is skipped
 * too. That is for new profiles only, because another browser cannot read a named profile's sign-ins.
 */
export async function withUsableBrowser<T>(
  asked: string | undefined,
  work: (executable: string) => Promise<T>,
  { anyFailure = false } = {},
): Promise<T> {
  const failures: SidehandError[] = [];
  for (const executable of browsers(asked)) {
    try {
      return await work(executable);
    } catch (error) {
      if (!hasCode(error, 'browser_requires_setup') || !(anyFailure || error instanceof ManagedBrowserError))
        throw error;
      failures.push(error);
    }
  }
  const [first] = failures;
  if (!first) throw noBrowser(asked ?? process.env.SIDEHAND_BROWSER);
  throw new SidehandError(first.code, failures.map(({ message }) => message).join('\n'), first.hint);
}
