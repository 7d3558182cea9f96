// What is left for a row to do once a person has submitted it.
import type { Step, StepOf } from './flow.js';
import { allSteps, confirmationsIn, MAY_SUBMIT } from './tree.js';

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
