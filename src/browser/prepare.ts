import { invalidArguments, SidehandError } from '../contract/errors.js';
import { cut, quote } from '../contract/text.js';
import type { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import { bindingsOf, type Binding } from './bindings.js';
import type { Browser } from './browser.js';
import { launchBrowser, type LaunchRequest } from './launch/launch.js';

export interface PrepareRequest extends LaunchRequest {
  allow_launch?: boolean;
  pid?: number;
  window_id?: number;
  strategy?: { kind: 'existing_profile' };
  permissions?: string[];
}

/** The binding of a browser that this session launched. */
export function bindByPid(session: Session, pid: number): Binding {
  const binding = bindingsOf(session).live.find(({ browser }) => browser.facts.pid === pid);
  if (binding) return binding;
  throw new SidehandError(
    'browser_requires_setup',
    `Process ${pid} is not a browser of this session.`,
    'Call browser_prepare.',
  );
}

async function grant(browser: Browser, name: string): Promise<void> {
  await browser.cdp
    .send('Browser.setPermission', { permission: { name }, setting: 'granted' })
    .catch((error: unknown) => {
      if (error instanceof SidehandError) throw error;
      throw invalidArguments(
        `There is no permission ${quote(cut(name, 40))}.`,
        'Use names such as geolocation, notifications, camera or microphone.',
      );
    });
}

export async function prepare(session: Session, call: Call, request: PrepareRequest): Promise<Binding> {
  const { allow_launch, pid, strategy, permissions = [] } = request;
  if (strategy) session.host.policy.requireGrant('existing-profile');
  if (pid !== undefined && (strategy ?? !allow_launch)) return bindByPid(session, pid);
  if (strategy) throw invalidArguments("An existing profile needs the browser's pid.");
  if (allow_launch === false)
    throw new SidehandError(
      'browser_requires_setup',
      'There is no browser to use, and allow_launch is false.',
      'Give allow_launch:true.',
    );
  const browser = await launchBrowser(session, request, call.deadline);
  try {
    await call.deadline.race(Promise.all(permissions.map((name) => grant(browser, name))));
    return bindingsOf(session).add(browser);
  } catch (error) {
    await browser.close();
    throw error;
  }
}
