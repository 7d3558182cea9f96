// Whether something holds now, as opposed to waiting until it does.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { foldSpace } from '../../contract/text.js';
import { findWhole, linesOf } from '../../contract/whole-text.js';
import { verdictsIn, type Predicate } from '../../library/predicates.js';
import type { Tab } from '../../library/tab.js';
import { awaitFinished, requireServed } from './finished-page.js';
import type { StepOf } from '../file/flow.js';
import type { InRow } from './performer.js';
import type { Scope } from '../rows/scope.js';
import { withRowValues } from './targets.js';

export const GLANCE_MS = 300;

export type Condition = StepOf<'if'>['argument'][number];

export function predicatesOf(written: StepOf<'expect'>['argument'], scope: Scope): Predicate[] {
  return written.map((one) => withRowValues(one as Predicate, scope));
}

/** Whether one of these alerts has the words that a predicate looks for, `absent` aside. */
function isAlerted({ absent: _, any, text, text_is, role = 'alert', ...rest }: Predicate, alerts: string[]): boolean {
  if (role !== 'alert' || Object.values(rest).some((value) => value !== undefined)) return false;
  if (any) return (text ?? text_is) === undefined && any.some((one) => !one.absent && isAlerted(one, alerts));
  return alerts.some(
    (alert) =>
      (text === undefined || foldSpace(alert).includes(foldSpace(text))) &&
      (text_is === undefined || findWhole([alert, ...linesOf(alert)], text_is) !== undefined),
  );
}

/** The predicates that the page must still bear out, given its alerts. None if an alert has words that must be absent. */
export function beyondAlerts(predicates: Predicate[], alerts: string[]): Predicate[] | undefined {
  const alerted = predicates.filter((one) => isAlerted(one, alerts));
  return alerted.some(({ absent }) => absent) ? undefined : predicates.filter((one) => !alerted.includes(one));
}

/** Whether all of these come to hold within a moment. Undefined if the page could not tell in that time. */
export async function glance(tab: Tab, predicates: Predicate[], timeoutMs = GLANCE_MS): Promise<boolean | undefined> {
  const { alerts } = tab.tools;
  const rest = beyondAlerts(predicates, alerts);
  if (!rest || rest.length === 0) return rest !== undefined;
  const holds = await tab.expect(rest, { timeoutMs }).then(
    () => true,
    (error: unknown) => {
      if (!hasCode(error, 'expectation_failed', 'operation_timeout')) throw error;
      return verdictsIn(error).some(({ status }) => status === 'unsatisfied') ? false : undefined;
    },
  );
  const isSettledByAlert = beyondAlerts(predicates, tab.tools.alerts)?.length !== rest.length;
  return isSettledByAlert ? glance(tab, predicates, timeoutMs) : holds;
}

export interface ConditionOptions {
  timeoutMs?: number;
  /** The mark of the last input, whose requests the page needed. */
  since?: number;
  inRow?: InRow;
}

/** Whether a `filled` or an `equals` holds. Undefined for a condition that only the page can decide. */
export function holdsInRow({ filled, equals, absent = false }: Condition, scope: Scope): boolean | undefined {
  if (filled !== undefined) return (scope.isBlank(filled) || scope.text(filled).trim() === '') === absent;
  if (!equals) return undefined;
  const [one, other] = equals.map((text) => scope.text(text).trim());
  return (one === other) !== absent;
}

/** Judges what conditions say of the row's values, and has `areShown` judge the rest. */
export async function conditionsHold(
  conditions: Condition[],
  scope: Scope,
  areShown: (predicates: StepOf<'expect'>['argument']) => Promise<boolean>,
): Promise<boolean> {
  const shown: StepOf<'expect'>['argument'] = [];
  for (const { filled, equals, any, ...predicate } of conditions) {
    const { absent = false } = predicate;
    if (any?.some((one) => (one.filled ?? one.equals) !== undefined)) {
      let holds = false;
      for (const one of any) holds ||= await conditionsHold([one], scope, areShown);
      if (holds === absent) return false;
    } else {
      const holds = holdsInRow({ filled, equals, absent }, scope);
      if (holds === false) return false;
      if (holds === undefined) shown.push({ ...predicate, any });
    }
  }
  return shown.length === 0 || areShown(shown);
}

export function conditionHolds(
  conditions: Condition[],
  tab: Tab,
  scope: Scope,
  options: ConditionOptions = {},
): Promise<boolean> {
  const { inRow = (written) => written } = options;
  return conditionsHold(conditions, scope, (written) => {
    const narrowed = written.map((predicate) => inRow({ ...predicate, any: predicate.any?.map(inRow) }));
    return holdsOnPage(tab, predicatesOf(narrowed, scope), options);
  });
}

async function holdsOnPage(tab: Tab, predicates: Predicate[], options: ConditionOptions): Promise<boolean> {
  const { timeoutMs = LIMITS.callMs, since } = options;
  const endAt = performance.now() + timeoutMs;
  await awaitFinished(tab, timeoutMs, 'quiet');
  do {
    const holds = await glance(tab, predicates);
    if (holds === undefined) continue;
    await requireServed(tab, since);
    return holds;
  } while (performance.now() < endAt);
  const message = 'The page could not be read well enough to choose a branch.';
  throw new SidehandError('expectation_failed', message, 'Look at the page, or allow more time.');
}
