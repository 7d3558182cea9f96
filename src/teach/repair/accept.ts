// Which elements may stand in for a missing target, and the plainest way to write one.
import { ignore } from '../../contract/debug.js';
import {
  described,
  descriptionIn,
  sameName,
  textsOfWithin,
  withoutMarks,
  type Description,
  type Purpose,
} from '../../contract/names.js';
import { mapStrings, quote } from '../../contract/text.js';
import type { Flow } from '../../flow/file/flow.js';
import type { LeafStep } from '../../flow/steps/performer.js';
import type { Scope } from '../../flow/rows/scope.js';
import { targetsOf } from '../../flow/steps/targets.js';
import { literal, placeholdersOf } from '../../flow/file/template.js';
import { allSteps, fieldsOf } from '../../flow/file/tree.js';
import { Operation, type RefEntry } from '../../library/operation.js';
import type { Tab } from '../../library/tab.js';
import { noRepair } from './choose.js';

export interface Gap {
  flow: Flow;
  step: LeafStep;
  /** The missing target, as the flow has it. */
  written: Description;
  purpose: Purpose;
  tab: Tab;
  scope: Scope;
  /** A target of any step, with the repairs so far. */
  current(step: LeafStep, written: Description): Description;
}

export const comesFromRow = (written: Description['within']): boolean =>
  textsOfWithin(written).some((text) => placeholdersOf(text).length > 0);

export const sameDescription = (one: Description, other: Description): boolean => described(one) === described(other);

/** With the row's values in it, and the step's own `within`. */
export function rendered(written: Description, step: LeafStep, scope: Scope): Description {
  return mapStrings(descriptionIn({ ...written, within: written.within ?? step.within }), (text) => scope.text(text));
}

async function finds({ tab, step, scope, purpose }: Gap, target: Description, element: RefEntry): Promise<boolean> {
  const found = await new Operation(tab.tools, {})
    .locateNow(rendered(target, step, scope), purpose)
    .catch(ignore('trying a target'));
  return found?.ref === element.ref;
}

function holdsSecret({ step, written }: Gap): boolean {
  if (step.action !== 'fill') return false;
  const value = fieldsOf(step).find((field) => sameDescription(descriptionIn(field), written))?.value;
  return typeof value === 'object' && 'secret' in value;
}

/**
 * Refuses an element that another step uses: it would be filled twice, or, if it is the commit's, send the row early.
 */
async function refuseIfTaken(gap: Gap, element: RefEntry): Promise<void> {
  for (const step of allSteps(gap.flow.steps) as LeafStep[]) {
    for (const written of targetsOf(step).filter(
      (one) => !sameDescription(one, gap.written) || (step.commit && step !== gap.step),
    )) {
      const target = gap.current(step, written);
      if (!sameName(element.name, target.name ?? '') || !(await finds({ ...gap, step }, target, element))) continue;
      throw noRepair(`${quote(element.name)} is the target of ${step.commit ? 'the commit' : `line ${step.line}`}.`);
    }
  }
}

/** The target to write for this element. Rejects with the reason if it may not be used. */
export async function targetFor(gap: Gap, element: RefEntry): Promise<Description> {
  const { written } = gap;
  await refuseIfTaken(gap, element);
  if (holdsSecret(gap) && element.states.input_type !== 'password')
    throw noRepair('A secret may only move to a password field.');
  const name = literal(withoutMarks(element.name)) || undefined;
  // A `within` that names the row's own record stays, or the step would act on another.
  const withins = comesFromRow(written.within) ? [written.within] : [written.within, undefined];
  for (const within of withins) {
    for (const role of [written.role, undefined, element.role]) {
      if ((name ?? role) && (await finds(gap, { role, name, within }, element))) return { role, name, within };
    }
  }
  throw noRepair(`No name singles out ${element.role} ${quote(element.name)} for this step.`);
}
