// What became of a commit, as the expect after it tells.
import { hasCode, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { namesElement } from '../contract/names.js';
import { foldSpace } from '../contract/text.js';
import type { Predicate } from '../library/predicates.js';
import type { Tab } from '../library/tab.js';
import { glance } from './conditions.js';
import type { StepOf } from './flow.js';
import type { PageText } from './page-words.js';
import type { Scope } from './scope.js';
import { predicatesOf } from './steps.js';

/** How long a sign of the outcome that is there before the commit gets to go away. */
const FADE_MS = 1_000;
/** The least that the last look at the page gets, to say what it sees. */
const LAST_LOOK_MS = 1_000;

/** The site said no to a commit. */
export class Rejection extends Error {}

/** For each list of predicates, the one that last did not hold. Trying it first spares the wait on the others. */
const lastUnmet = new WeakMap<object, number>();

function lacksText({ lines, isWhole }: PageText, predicate: Predicate): boolean {
  const { text, within, absent } = predicate;
  if (!isWhole || text === undefined || absent || namesElement(predicate) || within !== undefined) return false;
  return !lines.join(' ').toLowerCase().includes(foldSpace(text).toLowerCase());
}

/** Whether one of them is seen not to hold, at once or after a moment. A `page` that was just read may spare the look. */
async function isUnmet(
  written: StepOf<'expect'>['argument'],
  tab: Tab,
  scope: Scope,
  page?: PageText,
): Promise<boolean> {
  const first = lastUnmet.get(written);
  const predicates = [...predicatesOf(written, scope).entries()].sort(([a], [b]) => +(b === first) - +(a === first));
  if (page && predicates.some(([, predicate]) => lacksText(page, predicate))) return true;
  for (const [index, predicate] of predicates) {
    const opposite: Predicate[] = [{ ...predicate, absent: !predicate.absent }];
    const isAbsent = (await glance(tab, opposite, FADE_MS)) ?? (await glance(tab, opposite, 3 * FADE_MS));
    if (isAbsent === false) continue;
    lastUnmet.set(written, index);
    return true;
  }
  return false;
}

/** What holds before the commit would call the row done, or rejected, whatever became of it. */
export async function requireUndecided(
  { argument, rejected, line }: StepOf<'expect'>,
  tab: Tab,
  scope: Scope,
  page: PageText,
): Promise<void> {
  if (!(await isUnmet(argument, tab, scope, page))) {
    throw new SidehandError(
      'expectation_failed',
      `Not sent: the expect at line ${line} holds already, so it could not show that the commit went through.`,
      'Expect something that only a successful commit brings.',
    );
  }
  if (!rejected || (await isUnmet(rejected, tab, scope, page))) return;
  throw new SidehandError(
    'expectation_failed',
    `Not sent: the rejected of the expect at line ${line} holds already.`,
    'Correct the row, or name something that only a rejection brings.',
  );
}

/** Waits for the expect, and throws a Rejection as soon as its `rejected` holds instead. */
export async function awaitConfirmation(
  { argument, rejected = [] }: StepOf<'expect'>,
  tab: Tab,
  scope: Scope,
  timeoutMs: number = LIMITS.callMs,
): Promise<void> {
  const [success, rejection] = [predicatesOf(argument, scope), predicatesOf(rejected, scope)];
  const endAt = performance.now() + timeoutMs;
  let isConfirmed = await glance(tab, success);
  while (!isConfirmed && performance.now() < endAt - LAST_LOOK_MS) {
    const isRejected = await glance(tab, rejection);
    // A rejected row is entered again, so the expect is looked at once more: it may have come meanwhile.
    isConfirmed = await glance(tab, success);
    if (isRejected && isConfirmed === false) throw new Rejection();
  }
  if (!isConfirmed) {
    await tab.expect(success, { timeoutMs: LAST_LOOK_MS }).catch(async (error: unknown) => {
      if (hasCode(error, 'expectation_failed') && (await glance(tab, rejection))) throw new Rejection();
      throw error;
    });
  }
  if (await isUnmet(rejected, tab, scope)) return;
  throw new SidehandError(
    'expectation_failed',
    'Both the expect and its rejected hold, so it is not known whether the commit went through.',
    'Name in each something that only its own outcome brings.',
  );
}
