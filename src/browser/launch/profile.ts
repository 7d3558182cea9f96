import { mkdir, mkdtemp, readdir, readFile, readlink, rm, rmdir, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { lockFile, type Unlock } from '../../session/process-lock.js';
import { stateFolder } from '../../session/settings.js';
import { renamePatiently } from '../../session/rename.js';

// A dot folder, which the path policy keeps tools from reading, although they may read the temporary folder.
const SCRATCH = /^\.sidehand-(\d+)-/;
const PROFILE_NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

const SAVED_TABS = ['Sessions', 'Sessions_Encrypted'];
const CONTINUE_SESSION = 1;

interface Preferences {
  session?: { restore_on_startup?: number };
}

const PREFERENCES = {
  credentials_enable_service: false,
  profile: {
    password_manager_enabled: false,
    password_manager_leak_detection: false,
    default_content_setting_values: { automatic_downloads: 1 },
  },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  translate: { enabled: false },
  browser: { check_default_browser: false, enable_spellchecking: false, show_hub_popup_on_download_start: false },
  // Edge would send the address of an Office file to its online viewer, and download nothing.
  download: { allow_office_viewer_for_download: false },
  download_bubble: { partial_view_enabled: false },
  plugins: { always_open_pdf_externally: true },
  net: { network_prediction_options: 2 },
  alternate_error_pages: { enabled: false },
  safebrowsing: { enabled: false },
  search: { suggest_enabled: false },
  signin: { allowed: false },
};

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Chromium keeps a socket in a temporary folder of its own, which it cannot remove when it is killed. */
export async function removeSocketFolder(profile: string): Promise<void> {
  const socket = await readlink(path.join(profile, 'SingletonSocket')).catch(ignore("reading a profile's socket"));
  if (socket === undefined) return;
  const folder = path.dirname(socket);
  await Promise.allSettled(['SingletonSocket', 'SingletonCookie'].map((name) => rm(path.join(folder, name))));
  await rmdir(folder).catch(ignore('removing an empty folder'));
}

/** Removes the scratch folders of Sidehand processes that were killed. */
async function sweep(parent: string): Promise<void> {
  const abandoned = (await readdir(parent)).filter(
    (name) => SCRATCH.test(name) && !isRunning(Number(SCRATCH.exec(name)?.[1])),
  );
  await Promise.allSettled(abandoned.map((name) => removeFolder(path.join(parent, name))));
}

/** A private folder for one browser's temporary profile and unfinished downloads. */
export async function makeScratchFolder(parent = os.tmpdir()): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const [folder] = await Promise.all([mkdtemp(path.join(parent, `.sidehand-${process.pid}-`)), sweep(parent)]);
  return folder;
}

export function profilesFolder(): string {
  return path.join(stateFolder(), 'profiles');
}

export function namedProfileFolder(name: string | undefined): string {
  if (name && PROFILE_NAME.test(name)) return path.join(profilesFolder(), name);
  throw invalidArguments('A named profile needs a name of at most 64 letters, digits, - and _.');
}

export async function lockProfile(folder: string): Promise<Unlock> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const inUse = (pid?: number): Error =>
    new SidehandError(
      'browser_profile_in_use',
      `The profile ${quote(path.basename(folder))} is in use${pid ? ` by process ${pid}` : ''}.`,
      'End the session that has it, or use another profile.',
    );
  return lockFile(`${folder}.lock`, inUse);
}

/** Turns prompts off in a new profile. A used one loses its saved tabs, which KEEP_SESSION_COOKIES would reopen. */
export async function seedProfile(folder: string): Promise<void> {
  const isNew = await mkdir(path.join(folder, 'Default'), { recursive: true });
  if (isNew) await writeFile(path.join(folder, 'Default', 'Preferences'), JSON.stringify(PREFERENCES));
  else await Promise.all(SAVED_TABS.map((name) => removeFolder(path.join(folder, 'Default', name))));
}

/**
 * Merges the result of `change` into a profile's preferences, unless that is undefined. `change` is given undefined if
 * the file is missing or broken.
 */
export async function updatePreferences(
  profile: string,
  change: (current: Preferences | undefined) => object | undefined,
): Promise<void> {
  const file = path.join(profile, 'Default', 'Preferences');
  const current = await readFile(file, 'utf8')
    .then((json) => JSON.parse(json) as Preferences)
    .catch(ignore("reading a profile's preferences"));
  const changes = change(current);
  if (!changes) return;
  await writeFile(`${file}.new`, JSON.stringify({ ...current, ...changes }));
  await renamePatiently(`${file}.new`, file);
}

/** On Windows and macOS the browser signs the setting `restore_on_startup`, and undoes a change from outside. */
export const SIGN_IN_OUTLIVES_WINDOW = process.platform === 'linux';

/** KEEP_SESSION_COOKIES has no effect when a person closes the last window. This setting does. */
export async function keepSignInsOnClose(profile: string): Promise<void> {
  if (!SIGN_IN_OUTLIVES_WINDOW) return;
  // The browser replaces a file that is missing or broken, and the next launch sets it.
  await updatePreferences(profile, (current) =>
    current && current.session?.restore_on_startup !== CONTINUE_SESSION
      ? { session: { ...current.session, restore_on_startup: CONTINUE_SESSION } }
      : undefined,
  );
}
