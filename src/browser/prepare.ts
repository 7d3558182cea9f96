import { invalidArguments, SidehandError } from '../contract/errors.js';
import { cut, quote } from '../contract/text.js';
import type { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import { bindingsOf, type Binding } from './tab/bindings.js';
import type { Browser } from './tab/browser.js';
import type { BrowserDesktop } from './desktop/desktop.js';
import { launchBrowser, type LaunchRequest } from './launch/launch.js';
import { grantPermission } from './protocol/browser.js';
import { presenceOf } from './desktop/presence.js';

export interface PrepareRequest extends LaunchRequest {
  allow_launch?: boolean;
  own_browser?: boolean;
  pid?: number;
  window_id?: number;
  strategy?: { kind: 'existing_profile' };
  permissions?: string[];
  timeout_ms?: number;
}

async function grant(browser: Browser, name: string): Promise<void> {
  await grantPermission(browser.cdp, name).catch((error: unknown) => {
    if (error instanceof SidehandError) throw error;
    throw invalidArguments(
      `There is no permission ${quote(cut(name, 40))}.`,
      'Use names such as geolocation, notifications, camera or microphone.',
    );
  });
}

export async function prepare(
  session: Session,
  call: Call,
  request: PrepareRequest,
  desktop: () => Promise<BrowserDesktop>,
): Promise<Binding> {
  const { allow_launch, pid, window_id, strategy, permissions = [] } = request;
  const { policy } = session.host;
  const inOwnTabs = policy.usesOwnBrowser(request);
  if (strategy && !inOwnTabs) policy.requireGrant('existing-profile');
  if (inOwnTabs || strategy || ((pid ?? window_id) !== undefined && !allow_launch)) {
    // Each of these would hold for the person's other tabs too.
    const profile = inOwnTabs ? request.profile?.name : undefined;
    const given = Object.entries({ permissions: permissions[0], profile, ...request.environment }).find(
      ([, value]) => value,
    );
    if (given) throw invalidArguments(`Only a browser that is launched takes ${given[0]}.`, 'Leave it out.');
    const { bind, bindOwnTabs } = await import('./bind.js');
    return (inOwnTabs ? bindOwnTabs : bind)(session, call, await desktop(), request);
  }
  if (allow_launch === false)
    throw new SidehandError(
      'browser_requires_setup',
      'There is no browser to use, and allow_launch is false.',
      'Give allow_launch:true.',
    );
  const { grid, browserEndpoint } = session.host.settings;
  const browser =
    (grid ?? browserEndpoint)
      ? await (await import('./remote/connect.js')).connectRemote(session, request, call.deadline)
      : await launchBrowser(session, request, call, desktop);
  try {
    await call.deadline.race(Promise.all(permissions.map((name) => grant(browser, name))));
    const [first] = browser.tabs;
    return bindingsOf(session).add(browser, {
      windowId: first && (await presenceOf(browser)?.windows.nativeOf(first)),
    });
  } catch (error) {
    await browser.close();
    throw error;
  }
}
