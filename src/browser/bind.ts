// From a native window to the tabs in it, attaching to its browser if the session has not yet.
import { hasCode, SidehandError } from '../contract/errors.js';
import type { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import { bindingsOf, type Binding } from './tab/bindings.js';
import type { Browser } from './tab/browser.js';
import type { BrowserDesktop, NativeWindow } from './desktop/desktop.js';
import { presenceOf } from './desktop/presence.js';
import { attach, ownerOf } from './own/attach.js';
import { runningBrowser } from './own/running.js';

/** A browser in which the session has only its own tabs stands for none of the person's. */
function bindingOf(session: Session, pid: number | undefined): Binding | undefined {
  return bindingsOf(session).live.find(
    ({ browser: { facts } }) => pid !== undefined && facts.pid === pid && !facts.guest,
  );
}

async function bindIn(browser: Browser, call: Call, window: NativeWindow): Promise<Binding> {
  const windows = presenceOf(browser)?.windows;
  if (!windows)
    throw new SidehandError(
      'browser_route_unavailable',
      "The browser's windows cannot be reached.",
      'Run `sidehand doctor`.',
    );
  await call.deadline.race(windows.prove(window, call.deadline));
  const bindings = bindingsOf(browser.session);
  const same = bindings.live.filter((one) => one.browser === browser && one.windowId === window.id);
  // The binding of a launch covers the whole browser, which may be just this window.
  const whole = browser.tabs.every((tab) => windows.isIn(window.id, tab));
  return (
    same.find(({ scoped }) => scoped || whole) ??
    bindings.add(browser, { windowId: window.id, scoped: true, covers: (tab) => windows.holds(window.id, tab) })
  );
}

/** All of a browser's tabs, where its windows cannot be seen. Nothing then keeps it from taking the focus. */
async function bindWhole(session: Session, call: Call, desktop: BrowserDesktop, pid: number): Promise<Binding> {
  const bindings = bindingsOf(session);
  const known = bindingOf(session, pid);
  if (known) return known.scoped ? bindings.add(known.browser) : known;
  const target = { ...(await ownerOf(session, desktop, pid)), ownTabsOnly: false };
  return attach(session, call, desktop, target, (browser) => bindings.add(browser));
}

/** A new tab in the person's browser, where the session sees no tab but those that it opens. */
export async function bindOwnTabs(
  session: Session,
  call: Call,
  desktop: BrowserDesktop,
  request: { pid?: number; timeout_ms?: number },
): Promise<Binding> {
  const { policy, settings } = session.host;
  policy.requireOwnBrowser(request.pid);
  const named = typeof settings.ownBrowser === 'number' ? settings.ownBrowser : undefined;
  const owner = await ownerOf(session, desktop, request.pid ?? named ?? (await runningBrowser(desktop)));
  const target = { ...owner, ownTabsOnly: true, isPatient: request.timeout_ms === undefined };
  return attach(session, call, desktop, target, async (browser) => {
    await call.deadline.waitFor('a new tab', browser.openTab());
    return bindingsOf(session).add(browser);
  });
}

/** There is no native layer, or the window is a Wayland one, which the X server beside it does not list. */
function isOutOfSight(error: unknown): boolean {
  return (
    hasCode(error, 'tool_unsupported') ||
    (Boolean(process.env.WAYLAND_DISPLAY) && hasCode(error, 'window_target_not_found'))
  );
}

/** With neither a pid nor a window, it binds the person's own browser. */
export async function bind(
  session: Session,
  call: Call,
  desktop: BrowserDesktop,
  address: { pid?: number; window_id?: number },
): Promise<Binding> {
  const launched = bindingOf(session, address.pid);
  if (launched?.browser.facts.owned && address.window_id === undefined) return launched;
  const { policy } = session.host;
  if (!launched && address.pid !== undefined) policy.requireGrant('existing-profile');
  if ((address.pid ?? address.window_id) === undefined) {
    policy.requireGrant('existing-profile');
    return bindWhole(session, call, desktop, await runningBrowser(desktop));
  }
  let window;
  try {
    window = await desktop.findWindow(call, address);
  } catch (error) {
    if (address.pid === undefined || address.window_id !== undefined || !isOutOfSight(error)) throw error;
    return bindWhole(session, call, desktop, address.pid);
  }
  const known = bindingOf(session, window.pid)?.browser;
  if (known) return bindIn(known, call, window);

  policy.requireGrant('existing-profile');
  return attach(session, call, desktop, { ...window, ownTabsOnly: false }, (browser) => bindIn(browser, call, window));
}
