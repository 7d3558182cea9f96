import { browsers } from '../browser/launch/find.js';
import { ASK_ADMINISTRATOR, obstaclesOf } from '../browser/launch/policies.js';
import { bindingsOf } from '../browser/tab/bindings.js';
import { briefly } from '../contract/deadline.js';
import { desktopOf } from '../native/platform/index.js';
import type { Runtime } from '../runtime/runtime.js';
import { sessionsOf } from '../session/sessions.js';
import { check, succeeded, type Finding } from './finding.js';

/** A browser that is installed may still lack a library, or be held back by a policy, so it is started. */
export function checkBrowser(runtime: Runtime): Promise<Finding> {
  return check('browser', async () => {
    const session = 'doctor';
    await succeeded(runtime.call('browser_prepare', { session, allow_launch: true, headless: true }));
    const executable = bindingsOf(sessionsOf(runtime.host).open(session)).tabs()[0]?.browser.facts.executable;
    await runtime.call('end_session', { session });
    return executable ?? 'a remote browser';
  });
}

/** Each policy that takes something away from an installed browser. Whether one can still be used is the browser's check. */
export async function checkPolicies({ host }: Runtime): Promise<Finding[]> {
  const found = [...browsers(host.settings.browser)].map(async (executable) =>
    (await obstaclesOf(executable)).map(({ policy, effect }): Finding => ({
      name: 'policy',
      status: 'missing',
      detail: `${policy} ${effect} (${executable})`,
      remedy: ASK_ADMINISTRATOR,
    })),
  );
  return (await Promise.all(found)).flat();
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
