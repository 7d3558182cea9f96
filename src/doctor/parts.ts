import { findBrowser } from '../browser/launch/find.js';
import { briefly } from '../contract/deadline.js';
import { desktopOf } from '../native/platform/index.js';
import type { Runtime } from '../runtime/runtime.js';
import { check, succeeded, type Finding } from './finding.js';

/** A browser that is installed may still lack a library, or be held back by a policy, so it is started. */
export function checkBrowser(runtime: Runtime): Promise<Finding> {
  return check('browser', async () => {
    const executable = findBrowser(runtime.host.settings.browser);
    const session = 'doctor';
    await succeeded(runtime.call('browser_prepare', { session, allow_launch: true, headless: true }));
    await runtime.call('end_session', { session });
    return executable;
  });
}

export async function checkDesktop({ host }: Runtime): Promise<Finding[]> {
  const found = await briefly(async (deadline) => (await desktopOf(host)).probe(deadline));
  return found.map(({ name, available, detail, remedy }) => ({
    name,
    status: available ? 'ok' : 'missing',
    detail,
    remedy,
  }));
}
