// What is left for a row to do once a person has submitted it.
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Tab } from '../../library/tab.js';
import { glance, predicatesOf } from '../steps/conditions.js';
import type { Step, StepOf } from '../file/flow.js';
import type { Scope } from '../rows/scope.js';
import { allSteps, confirmationsIn, MAY_SUBMIT } from '../file/tree.js';

export const BY_HAND = 'A person may have submitted it.';

export class LeftForm extends SidehandError {
  constructor() {
    super('session_paused', 'Not sent: a person has left the form.', 'Use --resume to enter the row.');
  }
}

export interface Remainder {
  /** The steps that the person has done, or made pointless. */
  passedOver: Step[];
  /** With none, nothing can tell what became of their commit. */
  confirmations: StepOf<'expect'>[];
}

/** `rest`: the steps that have not been taken. Undefined if none of them would submit anything. */
export function remainderOf(rest: Step[], marksCommits: boolean): Remainder | undefined {
  const submits = (step: Step): boolean =>
    allSteps([step]).some(({ action, commit }) => commit ?? (!marksCommits && MAY_SUBMIT.includes(action)));
  const at = rest.findIndex(submits);
  const step = rest[at];
  if (!step) return undefined;
  // Which way an `if` or an `each` would have gone cannot be known.
  const confirmations = step.action === 'if' || step.action === 'each' ? [] : confirmationsIn(rest.slice(at + 1));
  const end = rest.findIndex((one) =>
    allSteps([one]).some((inner) => confirmations.some((expect) => expect === inner)),
  );
  return { passedOver: end < 0 ? rest : rest.slice(0, end), confirmations };
}

/** Whether the page already shows what would confirm the row's commit. */
export async function isConfirmed(remainder: Remainder | undefined, tab: Tab, scope: Scope): Promise<boolean> {
  for (const { argument } of remainder?.confirmations ?? []) {
    try {
      if (await glance(tab, predicatesOf(argument, scope))) return true;
    } catch (error) {
      // It names something that the row has yet to read.
      if (!hasCode(error, 'invalid_arguments')) throw error;
    }
  }
  return false;
}
