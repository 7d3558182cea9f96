import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { showToPerson } from '../../browser/desktop/presence.js';
import { SIGN_IN_OUTLIVES_WINDOW } from '../../browser/launch/profile.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { Caller } from '../../library/caller.js';
import { Runtime } from '../../runtime/runtime.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { openLink } from '../open-link.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { announceHandOver, terminalAsk } from '../terminal-ask.js';
import { sessionsOf } from '../../session/sessions.js';

const SESSION = 'login';

/** Where there is no window, the person signs in in the live view. */
async function doneOnPage(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const ask = async (message: string, _moot: AbortSignal, url = ''): Promise<undefined> => {
    announceHandOver(message, url);
    await openLink(url);
  };
  const request = { session: SESSION, message: 'Sign in, then press Done.', timeout_ms: LIMITS.maxCallMs };
  for (;;) {
    const result = await runtime.call('browser_hand_over', request, { ask, signal });
    if (result.status === 'ok') return;
    if (result.error.code !== 'operation_timeout') throw SidehandError.from(result.error);
  }
}

async function signIn(runtime: Runtime, name: string, url: string, signal: AbortSignal): Promise<void> {
  const tools = new Caller(runtime, SESSION);
  await tools.call('browser_prepare', { profile: { name }, url });
  const { browser } = bindingsOf(sessionsOf(runtime.host).open(SESSION)).binding({});
  const endings: Promise<unknown>[] = [
    browser.changed.until(() => !browser.alive || browser.tabs.length === 0, signal),
    once(createInterface({ input: process.stdin, terminal: false, signal }), 'line', { signal }),
    ...STOP_SIGNALS.map((stop) => once(process, stop, { signal })),
  ];
  if (browser.facts.headless) endings.push(doneOnPage(runtime, signal));
  else {
    const ending = SIGN_IN_OUTLIVES_WINDOW ? 'close it, or press Enter here' : 'leave it open, and press Enter here';
    console.error(`Sign in in the window that has opened. Then ${ending}.`);
    if (browser.tabs[0]) await showToPerson(browser, browser.tabs[0]);
    const passOnSignIns = (): boolean => {
      for (const { dialog } of browser.tabs) dialog?.showInWindow?.();
      return false;
    };
    endings.push(browser.changed.until(passOnSignIns, signal));
  }
  await Promise.race(endings);
}

async function login(name: string, url: string, flags: LaunchFlags): Promise<void> {
  if (flags.grid ?? flags.browserEndpoint)
    throw invalidArguments('A remote browser keeps no named profile.', "Sign in with the flow's setup instead.");
  const runtime = new Runtime(settingsFrom(flags), { ask: terminalAsk() });
  const ended = new AbortController();
  try {
    await signIn(runtime, name, url, ended.signal);
  } finally {
    ended.abort();
    process.stdin.destroy();
    await runtime.close();
  }
  console.log(`The profile ${quote(name)} is saved. Use it with: sidehand run FLOW --profile ${name}`);
}

export function define(command: Command): void {
  command.argument('<profile>', 'its name; it is made if it is new').argument('<url>', "the site's sign-in page");
  addLaunchFlags(command).action(login);
}
