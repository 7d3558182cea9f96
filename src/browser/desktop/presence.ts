import { within } from '../../contract/deadline.js';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import type { DeliveryMode } from '../../contract/result.js';
import type { Call } from '../../session/call.js';
import { bindingsOf } from '../tab/bindings.js';
import type { Browser, TabOptions } from '../tab/browser.js';
import type { Tab, TabHost } from '../tab/tab.js';
import type { BrowserDesktop } from './desktop.js';
import { Prompts } from './prompts.js';
import { BrowserWindows } from './windows.js';
import { userAgentOf } from '../protocol/browser.js';
import { FIRST_WINDOW_MS, POPUP_WINDOW_MS, WINDOW_QUERY_MS } from '../timing.js';

const presences = new WeakMap<TabHost, Presence>();

/** Undefined for a browser that has no windows on a desktop that can be reached. */
export function presenceOf(browser: TabHost): Presence | undefined {
  return presences.get(browser);
}

/** A browser as the desktop sees it: its windows, which must not get in the person's way, and what it shows in them. */
export class Presence {
  readonly windows: BrowserWindows;
  readonly prompts: Prompts;

  private constructor(
    private readonly browser: Browser,
    private readonly desktop: BrowserDesktop,
    private readonly pid: number,
    private readonly release: () => Promise<void>,
  ) {
    this.windows = new BrowserWindows(browser, desktop, pid);
    this.prompts = new Prompts(desktop, pid);
    presences.set(browser, this);
    browser.addHooks({ requireUsable: (tab) => this.requireUnmoved(tab) });
  }

  /** Undefined where the desktop cannot be reached, which the page tools can do without. */
  static async attach(browser: Browser, desktop: BrowserDesktop): Promise<Presence | undefined> {
    const { pid, owned, headless } = browser.facts;
    if (pid === undefined || headless) return undefined;
    const release = await desktop
      .windows()
      .then(() => desktop.adopt(pid, { keepBehind: owned }))
      .catch(ignore('reaching the desktop'));
    if (!release) return undefined;
    let leaving: Promise<void> | undefined;
    const leave = (): Promise<void> => (leaving ??= release().catch(ignore("releasing the browser's windows")));
    if (browser.alive) browser.cdp.ended.addEventListener('abort', () => void leave());
    else void leave();
    return new Presence(browser, desktop, pid, leave);
  }

  /** Opens a launched browser's first window behind the person's, and waits until the desktop has it. */
  async openFirstWindow(call: Call, open: (options: TabOptions) => Promise<Tab>): Promise<void> {
    const turn = this.browser.facts.group?.firstWindows.acquire();
    const endTurn = (): void => void turn?.then((release) => release());
    const meanwhile = (tab: Tab): Promise<unknown> =>
      readUntil(() => this.windows.nativeOf(tab), Boolean, FIRST_WINDOW_MS, call.deadline).finally(endTurn);
    try {
      if (turn) await call.deadline.waitFor("the other sessions' windows to open", turn);
      await this.desktop.deliver(call, 'background', { pid: this.pid }, () => open({ meanwhile }));
    } finally {
      endTurn();
    }
  }

  /** Stops keeping the browser's windows behind, and gives the tab's window the focus. */
  async comeForward(tab: Tab): Promise<void> {
    await this.release();
    const windowId = await this.windows.nativeOf(tab);
    if (windowId !== undefined) await this.desktop.bringToFront(windowId);
  }

  /** Refuses a call on a tab that has been dragged out of a bound window. */
  private async requireUnmoved(tab: Tab): Promise<void> {
    const scoped = bindingsOf(this.browser.session).live.some((one) => one.browser === this.browser && one.scoped);
    if (!scoped || !(await this.windows.hasMoved(tab))) return;
    throw new SidehandError(
      'browser_binding_stale',
      'The tab has been moved to another window.',
      'Find that window with list_windows, and bind it.',
    );
  }

  /** The desktop may report a popup's window before CDP does. A round trip lets the pending CDP events arrive first. */
  private async hasNewPopup(): Promise<boolean> {
    await within(WINDOW_QUERY_MS, userAgentOf(this.browser.cdp)).catch(ignore('asking for popups'));
    return this.browser.msSincePopup < POPUP_WINDOW_MS;
  }

  /** Runs `work`, which might make the browser activate the tab's window. */
  async deliver<T>(
    call: Call,
    tab: Tab | undefined,
    work: (windowId?: number) => Promise<T>,
    mode: DeliveryMode = 'background',
  ): Promise<T> {
    const { guest } = this.browser.facts;
    const inWindow = (windowId: number | undefined, run = () => work(windowId)): Promise<T> => {
      const mayBeOurs = async (): Promise<boolean> => windowId !== undefined || this.hasNewPopup();
      const subject = { pid: this.pid, windowId, mayBeOurs: guest ? mayBeOurs : undefined };
      return this.desktop.deliver(call, mode, subject, run);
    };
    // An unselected tab never takes the focus, and the person must be able to go on using its window.
    if (!tab || (guest && mode === 'background' && !(await call.deadline.race(this.windows.isApart(tab)))))
      return inWindow(undefined);
    const known = mode === 'background' ? this.windows.lastSeenIn(tab) : undefined;
    const lookup = call.deadline.race(this.windows.nativeOf(tab));
    if (known === undefined) return inWindow(await lookup);
    // A tab seldom changes windows, so its last window is prepared while the browser is asked for the current one.
    lookup.catch(ignore("looking up a tab's window"));
    return inWindow(known, () => lookup.then((now) => (now === known ? work(now) : inWindow(now))));
  }
}

/** `work` in the background, on a browser that may have no windows. */
export function quietly<T>(browser: TabHost, call: Call, tab: Tab | undefined, work: () => Promise<T>): Promise<T> {
  return presenceOf(browser)?.deliver(call, tab, work) ?? work();
}

/** For a person who is to work in the tab. */
export async function showToPerson(browser: Browser, tab: Tab): Promise<void> {
  await browser.select(tab);
  await presenceOf(browser)?.comeForward(tab);
}
