// A row that the site turned down becomes the `rejected` of the commit's expect.
import { isDeepStrictEqual } from 'node:util';
import { sameName } from '../../../contract/names.js';
import { mapStrings } from '../../../contract/text.js';
import { findWhole } from '../../../contract/whole-text.js';
import type { Step } from '../../../flow/file/flow.js';
import { literal } from '../../../flow/file/template.js';
import { allSteps, confirmationsIn } from '../../../flow/file/tree.js';
import { targetsOf } from '../../../flow/steps/targets.js';
import { complaintIn, isAnnounced, movedOn, patternOf } from '../proof.js';
import { entriesOf, subjectOf, submits, type DraftStep } from '../step.js';
import type { FlowText, Path } from './splice.js';

export interface Refusal {
  /** The flow's expect that it belongs to. */
  expect: Step;
  /** Undefined if the page showed no message. */
  pattern?: string;
}

/** Where a step is written, within `steps` at `path`. */
export function pathOf(wanted: Step, steps: Step[], path: Path = ['steps']): Path | undefined {
  for (const [index, step] of steps.entries()) {
    const inner = { then: step.then, else: step.else, each: step.action === 'each' ? step.argument : undefined };
    const found = Object.entries(inner).map(([key, list]) => list && pathOf(wanted, list, [...path, index, key]));
    if (step === wanted || found.some(Boolean)) return found.find(Boolean) ?? [...path, index];
  }
  return undefined;
}

/** Finds each time that the person sent one of the flow's commits and it did not go through. */
export function refusalsIn(flowSteps: Step[], steps: DraftStep[], cells: string[]): Refusal[] {
  const all = allSteps(flowSteps);
  const values = [...cells, ...entriesOf(steps).flatMap((field) => field.values)];
  return steps.filter(submits).flatMap((step) => {
    const name = subjectOf(step)?.target.name ?? '';
    const commits = all.filter(({ commit }) => commit);
    const named = commits.filter((commit) => targetsOf(commit).some((target) => sameName(target.name ?? '', name)));
    const { shown = [], writes = [] } = step;
    // Enter in a field, or a Save of another name, sends the same form.
    const isOnlyForm = commits.length === 1 && writes.some(({ carries_input }) => carries_input);
    const meant = named.length === 0 && isOnlyForm ? commits : named;
    return meant.flatMap((commit) =>
      confirmationsIn(all.slice(all.indexOf(commit) + 1)).flatMap((expect): Refusal[] => {
        const lines = shown.filter(({ again }) => !again);
        const texts = lines.map(({ text }) => text);
        const wanted = expect.argument.flatMap(({ text, text_is }) => text_is ?? (text && `*${text}*`) ?? []);
        const isSaved = wanted.some((one) => findWhole(texts, one.replace(/\{\{.*?\}\}/g, '*')));
        const marked = lines.find(({ isError }) => isError)?.text ?? complaintIn(lines, values);
        if (isSaved || (!marked && !step.rejected && (movedOn(step) || isAnnounced(step, values)))) return [];
        // The form is still there, so any new text on it is the refusal, whatever its wording.
        const message =
          marked ?? lines.find(({ notice }) => notice)?.text ?? (lines.length <= 3 ? texts[0] : undefined);
        return [{ expect, pattern: message && patternOf(message, values) }];
      }),
    );
  });
}

/** Undefined if the flow knows this refusal already. */
export function withRefusal(text: FlowText, path: Path, pattern: string): FlowText | undefined {
  const predicate = mapStrings({ text_is: pattern }, literal);
  const known = text.get([...path, 'rejected']) as { any?: unknown[] } | undefined;
  if (known === undefined) return text.withKey(path, 'rejected', predicate);
  const isKnown = [known, ...(known.any ?? [])].some((one) => isDeepStrictEqual(one, predicate));
  return isKnown ? undefined : text.withAlternative([...path, 'rejected'], predicate);
}
