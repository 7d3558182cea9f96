// Whether something holds now, as opposed to waiting until it does.
import { hasCode, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { verdictsIn, type Predicate } from '../library/predicates.js';
import type { Tab } from '../library/tab.js';
import type { StepOf } from './flow.js';
import type { Scope } from './scope.js';
import { predicatesOf } from './steps.js';

const GLANCE_MS = 300;

/** Whether all of these come to hold within a moment. Undefined if the page could not tell in that time. */
export async function glance(tab: Tab, predicates: Predicate[], timeoutMs = GLANCE_MS): Promise<boolean | undefined> {
  try {
    await tab.expect(predicates, { timeoutMs });
    return true;
  } catch (error) {
    if (!hasCode(error, 'expectation_failed', 'operation_timeout')) throw error;
    return verdictsIn(error).some(({ status }) => status === 'unsatisfied') ? false : undefined;
  }
}

export async function conditionHolds(
  conditions: StepOf<'if'>['argument'],
  tab: Tab,
  scope: Scope,
  timeoutMs: number = LIMITS.callMs,
): Promise<boolean> {
  const ofPage: StepOf<'expect'>['argument'] = [];
  for (const { filled, equals, any, ...predicate } of conditions) {
    const { absent = false } = predicate;
    if (any?.some((one) => (one.filled ?? one.equals) !== undefined)) {
      let holds = false;
      for (const one of any) holds ||= await conditionHolds([one], tab, scope, timeoutMs);
      if (holds === absent) return false;
    } else if (filled !== undefined) {
      if ((scope.isBlank(filled) || scope.text(filled).trim() === '') !== absent) return false;
    } else if (equals) {
      const [one, other] = equals.map((text) => scope.text(text).trim());
      if ((one === other) === absent) return false;
    } else ofPage.push({ ...predicate, any });
  }
  if (ofPage.length === 0) return true;
  const endAt = performance.now() + timeoutMs;
  await tab.tools.call('browser_settle', { timeout_ms: timeoutMs });
  do {
    const holds = await glance(tab, predicatesOf(ofPage, scope));
    if (holds !== undefined) return holds;
  } while (performance.now() < endAt);
  const message = 'The page could not be read well enough to choose a branch.';
  throw new SidehandError('expectation_failed', message, 'Look at the page, or allow more time.');
}
