// Sign-ins of named profiles, in and out as Playwright's storageState. Playwright itself reads and writes the format.
import { appendFileSync, existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { ignore } from '../../contract/debug.js';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { foldSpace, quote } from '../../contract/text.js';
import type { Browser } from '../tab/browser.js';
import { withUsableBrowser } from './find.js';
import { obstaclesOf, refuseLosses } from './policies.js';
import { watchProfile } from './proof.js';
import { KEEP_SESSION_COOKIES } from './flags.js';
import { lockProfile, namedProfileFolder, profilesFolder, removeFolder, seedProfile } from './profile.js';
import type { Sender } from '../protocol/connection.js';
import { bypassServiceWorkers, onPaused } from '../protocol/fetch.js';
import { renamePatiently } from '../../session/rename.js';

export type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

/** A browser cannot be asked which origins have storage, so a profile lists those that it has visited. */
const ORIGINS_FILE = 'Sidehand Origins';

const stateSchema = z.object({
  cookies: z.array(z.looseObject({ name: z.string(), value: z.string(), expires: z.number().optional() })),
  origins: z
    .array(
      z.looseObject({
        origin: z.url({ protocol: /^https?$/ }),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
      }),
    )
    .default([]),
});

async function originsOf(profile: string): Promise<Set<string>> {
  const text = await readFile(path.join(profile, ORIGINS_FILE), 'utf8').catch(
    ignore("reading a profile's origins", ''),
  );
  return new Set(text.split('\n').filter((origin) => URL.canParse(origin)));
}

function addOrigin(profile: string, origin: string): void {
  appendFileSync(path.join(profile, ORIGINS_FILE), `${origin}\n`);
}

/** Notes each origin as it is first visited, so that a runtime that is killed loses none. */
export async function trackOrigins(browser: Browser, profile: string): Promise<void> {
  const known = await originsOf(profile);
  onPaused(browser.cdp, ({ url, isDocument }) => {
    if (!isDocument || !/^https?:/.test(url) || !URL.canParse(url)) return;
    const { origin } = new URL(url);
    if (known.has(origin)) return;
    try {
      addOrigin(profile, origin);
      known.add(origin);
    } catch (error) {
      // A full disk must not stop the page from loading. The next visit tries again.
      ignore('noting an origin')(error);
    }
  });
}

/** Opens a profile in a headless browser that reaches no site. */
function inProfile<T>(
  profile: string,
  browser: string | undefined,
  work: (context: BrowserContext) => Promise<T>,
): Promise<T> {
  return withUsableBrowser(browser, async (executablePath) => {
    refuseLosses(executablePath, await obstaclesOf(executablePath), ['profile', 'control', 'headless']);
    const { chromium } = await import('playwright-core');
    await seedProfile(profile);
    const proveProfile = watchProfile(executablePath, profile);
    const context = await chromium.launchPersistentContext(profile, {
      executablePath,
      args: [KEEP_SESSION_COOKIES, '--host-resolver-rules=MAP * ~NOTFOUND'],
    });
    try {
      proveProfile();
      return await work(context);
    } finally {
      await context.close();
    }
  });
}

/** The old folder is removed only once the new one is in its place. */
async function replaceFolder(folder: string, draft: string): Promise<void> {
  const old = `${draft}.old`;
  await renamePatiently(folder, old);
  try {
    await renamePatiently(draft, folder);
  } catch (error) {
    await renamePatiently(old, folder);
    throw error;
  }
  await removeFolder(old);
}

async function whileLocked<T>(profile: string, work: () => Promise<T>): Promise<T> {
  const unlock = await lockProfile(profile);
  return work().finally(unlock);
}

function existingProfile(name: string): string {
  const profile = namedProfileFolder(name);
  if (existsSync(profile)) return profile;
  throw new SidehandError('file_not_found', `There is no profile ${quote(name)}.`, 'See sidehand profile list.');
}

export async function listProfiles(): Promise<string[]> {
  const entries = existsSync(profilesFolder()) ? await readdir(profilesFolder(), { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith('.')).map(({ name }) => name);
}

export async function removeProfile(name: string): Promise<void> {
  const profile = existingProfile(name);
  await whileLocked(profile, () => removeFolder(profile));
}

/** A named profile's cookies and localStorage, and if asked its IndexedDB. */
export async function exportStorageState(
  name: string,
  options: { browser?: string; indexedDB?: boolean } = {},
): Promise<StorageState> {
  const profile = existingProfile(name);
  return whileLocked(profile, () =>
    inProfile(profile, options.browser, async (context) => {
      // Playwright reads the origins that it has seen, so it is shown an empty page of each.
      const page = await context.newPage();
      await bypassServiceWorkers((await context.newCDPSession(page)) as Sender);
      await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
      for (const origin of await originsOf(profile)) await page.goto(origin);
      return context.storageState({ indexedDB: options.indexedDB });
    }),
  );
}

export interface Imported {
  cookies: number;
  origins: number;
  /** The names of cookies that had expired, or that the browser would not keep. */
  skipped: string[];
}

function parseState(given: unknown): StorageState {
  const { data, error } = stateSchema.safeParse(given);
  if (data) return data as StorageState;
  const causes = error.issues.slice(0, 3).map((issue) => `${toDotPath(issue.path) || 'top level'}: ${issue.message}`);
  throw invalidArguments(
    `That is not a storageState: ${causes.join('; ')}.`,
    'Give {"cookies":[…],"origins":[…]}, as Playwright writes it.',
  );
}

async function applyState(context: BrowserContext, state: StorageState): Promise<Imported> {
  await context.setStorageState(state).catch((error: unknown) => {
    // Playwright puts its method's name in front, and for a cookie has the cause on the second line.
    const cause = foldSpace(messageOf(error).replace(/^[\w.]+: (Error setting storage state:)?|\s*Call log:.*/gs, ''));
    throw invalidArguments(`The browser would not take that storageState: ${cause}`, 'Correct it, or export it again.');
  });
  const kept = await context.cookies();
  const skipped = state.cookies.filter(
    ({ name, value }) => !kept.some((one) => one.name === name && one.value === value),
  );
  return { cookies: kept.length, origins: state.origins.length, skipped: skipped.map(({ name }) => name) };
}

/** Makes a named profile from a storageState. One that it replaces stays as it was until the new one is whole. */
export async function importStorageState(
  name: string,
  given: unknown,
  options: { browser?: string; replace?: boolean } = {},
): Promise<Imported> {
  const state = parseState(given);
  const profile = namedProfileFolder(name);
  const isNew = !existsSync(profile);
  if (!isNew && !options.replace)
    throw invalidArguments(`There is a profile ${quote(name)} already.`, 'Give another name, or --replace.');
  return whileLocked(profile, async () => {
    const draft = await mkdtemp(path.join(profilesFolder(), '.import-'));
    try {
      const imported = await inProfile(draft, options.browser, (context) => applyState(context, state));
      for (const { origin } of state.origins) addOrigin(draft, new URL(origin).origin);
      await replaceFolder(profile, draft);
      return imported;
    } catch (error) {
      await Promise.all([removeFolder(draft), isNew && removeFolder(profile)]);
      throw error;
    }
  });
}
