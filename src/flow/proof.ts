import { hasCode, SidehandError } from '../contract/errors.js';
import { verdictsIn, type Predicate } from '../library/predicates.js';
import type { Tab } from '../library/tab.js';
import type { StepOf } from './flow.js';
import type { Scope } from './scope.js';
import { predicatesOf } from './steps.js';

/** How long a sign of success that is there before the commit gets to go away. */
const FADE_MS = 1_000;

/** For each expect, the predicate that last did not hold. Trying it first spares the wait on the others. */
const telling = new WeakMap<object, number>();

async function holds(tab: Tab, predicate: Predicate, timeoutMs?: number): Promise<boolean> {
  try {
    await tab.expect({ ...predicate, absent: !predicate.absent }, { timeoutMs });
    return false;
  } catch (error) {
    if (hasCode(error, 'operation_timeout') && timeoutMs) return holds(tab, predicate);
    if (!hasCode(error, 'expectation_failed')) throw error;
    return verdictsIn(error)[0]?.status === 'unsatisfied';
  }
}

/** An expect that holds before the commit would call the row done whatever became of it. */
export async function requireUnproven(proof: StepOf<'expect'>, tab: Tab, scope: Scope): Promise<void> {
  const first = telling.get(proof);
  const predicates = [...predicatesOf(proof, scope).entries()].sort(([a], [b]) => +(b === first) - +(a === first));
  for (const [index, predicate] of predicates) {
    if (await holds(tab, predicate, FADE_MS)) continue;
    telling.set(proof, index);
    return;
  }
  throw new SidehandError(
    'expectation_failed',
    `Not sent: the expect at line ${proof.line} holds already, so it could not show that the commit went through.`,
    'Expect something that only a successful commit brings.',
  );
}
