// Separates the job from the look-up that follows it, in which the person found the saved record again.
import { plainText } from '../../../contract/names.js';
import { entriesOf, type DraftStep } from '../step.js';
import { SHORTEST_TELLING } from '../words.js';

/** The share of the entered values that a page must show for the bar to take it for the record. */
const MOST_OF_THEM = 0.6;

const valuesOf = (steps: DraftStep[]): string[] =>
  entriesOf(steps)
    .filter(({ kind }) => kind !== 'checkbox')
    .flatMap(({ values }) => values.map(plainText))
    .filter(Boolean);

/** The steps since the write before this one. */
function leadingTo(steps: DraftStep[], index: number): DraftStep[] {
  return steps.slice(steps.findLastIndex(({ wrote }, at) => wrote && at < index) + 1, index + 1);
}

/** Whether a POST was a search: it sent only values that were saved before, and its answer lists one of them. */
function isSearch(steps: DraftStep[], index: number): boolean {
  const own = leadingTo(steps, index);
  const earlier = steps.slice(0, index + 1 - own.length);
  const [sought, saved] = [valuesOf(own), valuesOf(earlier)];
  const { view, shown = [], writes = [] } = steps[index] as DraftStep;
  return (
    sought.length > 0 &&
    sought.every((value) => saved.includes(value)) &&
    earlier.some(({ wrote }) => wrote) &&
    writes.every(({ method }) => method === 'POST') &&
    !shown.some(({ isSuccess }) => isSuccess) &&
    Boolean(view?.tables.some(({ rows }) => rows.flat().some((cell) => sought.includes(plainText(cell)))))
  );
}

const signsIn = (steps: DraftStep[]): boolean => {
  const fields = entriesOf(steps);
  return fields.some(({ secret }) => secret) && fields.filter(({ secret }) => !secret).length <= 2;
};

/** The last write that the site took, unless that was a sign-in or a sign-out, a search or a banner's. */
export function lastSave(steps: DraftStep[]): DraftStep | undefined {
  return steps.findLast(
    (step, index) =>
      step.wrote &&
      !step.rejected &&
      !step.inCookieBanner &&
      !signsIn(leadingTo(steps, index)) &&
      !isSearch(steps, index) &&
      !(step.view?.asksPassword && entriesOf(leadingTo(steps, index)).length === 0),
  );
}

/** Whether a page since the save has shown most of what was entered for it. */
export function showsEntries(steps: DraftStep[], save: DraftStep): boolean {
  const index = steps.indexOf(save);
  const entered = valuesOf(leadingTo(steps, index)).filter(({ length }) => length >= SHORTEST_TELLING);
  return steps.slice(index).some(({ view, ledTo }) => {
    const inFields = ledTo ? (view?.values ?? []).map(({ value }) => value) : [];
    const text = plainText([view?.text, ...inFields].join('\n'));
    return entered.filter((value) => text.includes(value)).length >= Math.max(1, entered.length * MOST_OF_THEM);
  });
}

/** Whether the step produced a file or a value, or the site said that it had done something. */
function hasResult({ action, dialog, shown = [] }: DraftStep): boolean {
  const leaves: DraftStep['action'][] = ['download', 'upload', 'read', 'raw', 'copy', 'ask'];
  return leaves.includes(action) || dialog !== undefined || shown.some(({ isSuccess, again }) => isSuccess && !again);
}

export interface Trail {
  save: DraftStep;
  /** The steps after it that belong to the job, such as reading its number. */
  after: DraftStep[];
  /** The last steps, which only looked. */
  looks: DraftStep[];
}

/** `cells` are the first row's. */
export function trailOf(steps: DraftStep[], cells: string[]): Trail | undefined {
  const save = lastSave(steps);
  const later = save ? steps.slice(steps.indexOf(save) + 1) : [];
  const saved = valuesOf(steps.slice(0, steps.length - later.length));
  // Further cells entered after the last write belong to the job: the site may save them in a way that is not seen.
  const entersMore = valuesOf(later).some((value) => !saved.includes(value) && cells.map(plainText).includes(value));
  const end = entersMore ? later.length : later.findLastIndex(hasResult) + 1;
  return save && { save, after: later.slice(0, end), looks: later.slice(end) };
}
