import { entriesOf, sameTarget, subjectOf, submits, type DraftStep } from './step.js';

/** A job that was done for several rows is cut down to one: the first that has the most of `cells`. */
export function oneRound(steps: DraftStep[], cells: string[], doubts: string[]): DraftStep[] {
  const last = steps.findLast((step) => step.wrote && submits(step));
  const ends = steps.flatMap((step, index) =>
    last && step.wrote && step.action === last.action && sameTarget(subjectOf(step)?.target, subjectOf(last)?.target)
      ? [index]
      : [],
  );
  const rounds = ends.map((end, index) => {
    const all = steps.slice((ends[index - 1] ?? -1) + 1, end + 1);
    const start = all.findIndex((step) => entriesOf(step).length > 0);
    const expects = steps.slice(end + 1).findIndex(({ action }) => action !== 'expect');
    return {
      way: all.slice(0, start),
      work: [...all.slice(start), ...steps.slice(end + 1, expects < 0 ? undefined : end + 1 + expects)],
    };
  });
  const [first] = rounds;
  const firstFields = entriesOf(first?.work ?? []);
  // The pages of a wizard end with the same button too, but have other fields.
  const repeatsFirst = (work: DraftStep[]): boolean =>
    entriesOf(work).some(({ target }) => sameTarget(target, firstFields[0]?.target));
  if (!first || rounds.length < 2 || !rounds.every(({ work }) => repeatsFirst(work))) return steps;

  const score = (work: DraftStep[]): number =>
    entriesOf(work).filter(({ values }) => cells.includes(values[0] ?? '')).length;
  const [best = first] = rounds.toSorted((a, b) => score(b.work) - score(a.work));
  doubts.push(
    `The job was done ${rounds.length} times, and the flow does it once. Take the other rows that were entered out of your rows.`,
  );
  return [...first.way, ...best.work];
}
