// Steps as a tree: `if` and `each` hold further steps.
import type { Description } from '../../contract/names.js';
import type { Step, StepOf } from './flow.js';
import type { FieldValue } from './schema.js';

/** A field and its value, as the flow has them. */
export type WrittenField = Description & { value: FieldValue };

/** In a flow that marks no commit, a dry run stops before any of these. */
export const MAY_SUBMIT: Step['action'][] = ['click', 'double_click', 'press', 'upload', 'download'];
export const SAVES_FILE: Step['action'][] = ['download', 'table', 'pdf', 'screenshot'];
export const SETS_FIELDS: Step['action'][] = ['fill', 'lines', 'type', 'paste'];

export function beginsStage(step: Step): step is StepOf<'site'> | StepOf<'app'> {
  return step.action === 'site' || step.action === 'app';
}

/** The fields that a `fill`, `type` or `lines` step sets. Other steps have none. */
export function fieldsOf(step: Step): WrittenField[] {
  if (step.action === 'type') return [{ ...step.argument.into, value: step.argument.text }];
  if (step.action !== 'fill' && step.action !== 'lines') return [];
  const { argument } = step;
  return Array.isArray(argument) ? argument : Object.entries(argument).map(([name, value]) => ({ name, value }));
}

function childrenOf(step: Step): Step[] {
  return step.action === 'each' ? step.argument : [...(step.then ?? []), ...(step.else ?? [])];
}

/** Every step, in the order of the file. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...allSteps(childrenOf(step))]);
}

export function hasCommit(steps: Step[]): boolean {
  return allSteps(steps).some(({ commit }) => commit);
}

export function hasAction(steps: Step[], ...actions: Step['action'][]): boolean {
  return allSteps(steps).some(({ action }) => actions.includes(action));
}

export function mapSteps(steps: Step[], change: (step: Step) => Step): Step[] {
  return steps.map((step) => {
    if (step.action === 'each') return change({ ...step, argument: mapSteps(step.argument, change) });
    return change({
      ...step,
      ...(step.then && { then: mapSteps(step.then, change) }),
      ...(step.else && { else: mapSteps(step.else, change) }),
    });
  });
}

const endsInFailure = (steps: Step[]): boolean =>
  !hasCommit(steps) && steps.some(({ action, when }) => action === 'fail' && when === undefined);

/**
 * The expects that confirm a commit, given the steps after it: on each path, the first that is sure to run. None if a
 * path meets another commit, or the end of its stage, before it has one.
 */
export function confirmationsIn(later: Step[]): StepOf<'expect'>[] {
  for (const step of later) {
    if (beginsStage(step)) break;
    if (step.when === undefined) {
      if (step.action === 'expect') return [step];
      const branches = [step.then ?? [], step.else ?? []]
        .filter((branch) => !endsInFailure(branch))
        .map(confirmationsIn);
      if (branches.length > 0 && branches.every(({ length }) => length > 0)) return branches.flat();
    }
    if (hasCommit([step])) break;
  }
  return [];
}
