import { spawn } from 'node:child_process';
import type { X509Certificate } from 'node:crypto';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { within } from '../../contract/deadline.js';
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Call } from '../../session/call.js';
import { environmentOf } from '../../session/display.js';
import type { Session } from '../../session/session.js';
import { hasDisplay } from '../../session/settings.js';
import { Browser, type TabOptions } from '../tab/browser.js';
import { Connection } from '../protocol/connection.js';
import { trackOrigins } from './storage-state.js';
import type { BrowserDesktop } from '../desktop/desktop.js';
import { Presence } from '../desktop/presence.js';
import type { Environment } from '../tab/environment.js';
import type { BrowserFacts } from '../tab/facts.js';
import type { Tab } from '../tab/tab.js';
import { sharedFolderFor, turnsOutConfined } from './confinement.js';
import { withUsableBrowser } from './find.js';
import { launchFlags, parseProxy } from './flags.js';
import { BrowserGroup, inGroup, NoContexts } from './group.js';
import { killTree } from './kill.js';
import { ManagedBrowserError, obstaclesOf, refuseLosses } from './policies.js';
import { Fence, watchProfile } from './proof.js';
import { browserEnvironment, LOG_CHARS, startFailure } from './process.js';
import {
  lockProfile,
  makeScratchFolder,
  namedProfileFolder,
  removeFolder,
  removeSocketFolder,
  seedProfile,
  keepSignInsOnClose,
} from './profile.js';
import { setTrust } from './trust.js';
import { BROWSER_EXIT_MS } from '../timing.js';
import { quit } from '../protocol/browser.js';
import { Downloads } from '../files/downloads.js';

export interface LaunchRequest {
  profile?: { mode?: 'isolated_new' | 'isolated_named'; name?: string };
  headless?: boolean;
  environment?: Environment;
  /** Sessions that give the same name share one process. */
  browser_group?: string;
}

type Launch = LaunchRequest & { headless: boolean; announce?: (group: BrowserGroup) => void };

interface Folders {
  profile: string;
  scratch: string;
  giveBack: () => Promise<unknown>;
}

/** A profile that is ready for a browser, and a private folder. If that fails, neither is kept. */
async function takeFolders(
  named: string | undefined,
  certificates: X509Certificate[],
  parent?: string,
): Promise<Folders> {
  const unlock = named === undefined ? undefined : await lockProfile(named);
  let scratch: string | undefined;
  const giveBack = async (): Promise<void> => {
    unlock?.();
    if (scratch) await removeFolder(scratch);
  };
  try {
    scratch = await makeScratchFolder(parent);
    const profile = named ?? path.join(scratch, 'profile');
    await seedProfile(profile);
    if (named) await keepSignInsOnClose(profile);
    await setTrust(profile, certificates);
    return { profile, scratch, giveBack };
  } catch (error) {
    await giveBack();
    throw error;
  }
}

export async function launchBrowser(
  session: Session,
  request: LaunchRequest,
  call: Call,
  desktop: () => Promise<BrowserDesktop>,
): Promise<Browser> {
  const { settings } = session.host;
  const env = environmentOf(session);
  const headless = request.headless ?? settings.headless ?? !hasDisplay(env);
  if (!headless && !hasDisplay(env)) {
    throw new SidehandError(
      'browser_requires_setup',
      'There is no display for a window.',
      'Give headless:true, set DISPLAY, or first call start_session with desktop:"private".',
    );
  }
  const isNamed = request.profile?.mode === 'isolated_named';
  const launch = (announce?: Launch['announce']): Promise<Browser> => {
    const one = (executable: string): Promise<Browser> =>
      launchOne(executable, session, { ...request, headless, announce }, call, desktop);
    return withUsableBrowser(settings.browser, one, { anyFailure: !isNamed });
  };
  if (request.browser_group === undefined || isNamed) return launch();
  const { signal } = call.deadline;
  const join = async (group: BrowserGroup): Promise<Browser> => {
    const browser = await group.join(session, request.environment, signal);
    try {
      await openWindow(browser, await start(browser, call, desktop), call);
      return browser;
    } catch (error) {
      await browser.close();
      throw error;
    }
  };
  const name = JSON.stringify([request.browser_group, headless || env.DISPLAY]);
  return inGroup(session.host, name, signal, { join, launch });
}

async function start(
  browser: Browser,
  call: Call,
  desktop: () => Promise<BrowserDesktop>,
): Promise<Presence | undefined> {
  Downloads.attach(browser);
  const arriving = browser.facts.headless ? undefined : desktop().then((reached) => Presence.attach(browser, reached));
  const [presence] = await call.deadline.waitFor('the browser to start', Promise.all([arriving, browser.start()]));
  return presence;
}

async function openWindow(browser: Browser, presence: Presence | undefined, call: Call): Promise<void> {
  const open = (options?: TabOptions): Promise<Tab> =>
    call.deadline.waitFor('the browser to start', browser.openTab({ ...options, newWindow: true }));
  await (presence?.openFirstWindow(call, open) ?? open());
}

async function launchOne(
  executable: string,
  session: Session,
  request: Launch,
  call: Call,
  desktop: () => Promise<BrowserDesktop>,
): Promise<Browser> {
  const { deadline } = call;
  const { headless, announce } = request;
  const { settings, policy } = session.host;
  const env = environmentOf(session);
  const proxy = settings.proxy ? parseProxy(settings.proxy) : undefined;
  const obstacles = await deadline.waitFor("the browser's policies", obstaclesOf(executable));
  // These policies would do harm silently. The others make the launch fail, and are looked at only then.
  const isFenced = policy.origins !== undefined;
  refuseLosses(executable, obstacles, ['profile', (isFenced || proxy !== undefined) && 'proxy', isFenced && 'fence']);
  const named = request.profile?.mode === 'isolated_named' ? namedProfileFolder(request.profile.name) : undefined;
  const shared = await sharedFolderFor(executable, named);
  const { profile, scratch, giveBack } = await takeFolders(named, session.host.certificates, shared);
  const proveProfile = watchProfile(executable, profile);
  const fence = isFenced ? await Fence.open() : undefined;

  const flags = launchFlags({
    profile,
    named: named !== undefined,
    grouped: announce !== undefined,
    headless,
    display: env.DISPLAY,
    proxy,
    origins: policy.origins,
    fence: fence?.address,
  });
  const child = spawn(executable, flags, {
    env: browserEnvironment(env, scratch, headless),
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    // In a process group of its own, so that Ctrl+C reaches only Sidehand, which then closes the browser cleanly.
    detached: process.platform !== 'win32',
  });
  let log = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (log = (log + chunk).slice(-LOG_CHARS)));
  const exited = new Promise<void>((resolve) => {
    child.on('exit', () => resolve());
    child.on('error', (error) => {
      log = error.message;
      resolve();
    });
  });
  // Loaded while the browser starts.
  const { PipeTransport } = await import('../protocol/transport.js');
  const transport = new PipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable);
  let browser: Browser | undefined;
  const facts: BrowserFacts = {
    pid: child.pid,
    executable,
    headless,
    owned: true,
    confined: shared !== undefined,
    scratch,
    profile,
    environment: request.environment,
    proxyCredentials: proxy?.credentials,
    async release() {
      if (named && browser) {
        quit(browser.cdp);
        await within(BROWSER_EXIT_MS, exited);
      }
      await killTree(child);
      await exited;
      fence?.close();
      await removeSocketFolder(profile);
      await giveBack();
    },
  };
  try {
    const group = announce && new BrowserGroup(transport, facts);
    browser = group
      ? await deadline.log.during('the browser to start', group.join(session, request.environment, deadline.signal))
      : new Browser(new Connection(transport), session, facts);
    if (named) await trackOrigins(browser, named);
    const presence = await start(browser, call, desktop);
    if (!shared && (await turnsOutConfined(executable, child.pid, scratch))) {
      await browser.close();
      return await launchOne(executable, session, request, call, desktop);
    }
    proveProfile();
    if (group && !fence) announce(group);
    await openWindow(browser, presence, call);
    if (fence)
      await deadline.waitFor('the browser to show that it keeps to the origins', fence.prove(executable, browser));
    if (group) announce(group);
    return browser;
  } catch (error) {
    await browser?.close();
    if (error instanceof NoContexts)
      return launchOne(executable, session, { ...request, announce: undefined }, call, desktop);
    if (error instanceof ManagedBrowserError || deadline.signal.aborted) throw error;
    refuseLosses(executable, obstacles, ['control', headless && 'headless']);
    if (hasCode(error, 'browser_tab_not_found')) {
      const cause = 'it lets no tab be controlled, as under the policy DeveloperToolsAvailability';
      throw new ManagedBrowserError(executable, cause);
    }
    throw hasCode(error, 'browser_binding_stale') ? startFailure(executable, log) : error;
  }
}
