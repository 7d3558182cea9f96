// What becomes of a recorded outcome when a person settles its row, or edits it.
import { namesIn, readsIn } from '../check/shape.js';
import { columnKey } from '../file/flow.js';
import type { Stage } from '../file/stages.js';
import { editsIn } from '../rows/changed-rows.js';
import type { Settlement } from '../rows/row-names.js';
import { reachedCommit, type Outcome } from './journal.js';
import { joinStages, mayHaveStored, stagesIn } from './stage-outcomes.js';

export type Column = [index: number, name: string];

const idsOf = (stages: Stage[]): string[] => stages.map(({ id }) => id);

/** Settles the stage that the row's status is about. The row can then go on from there. */
export function settled(outcome: Outcome, how: Settlement, stages: Stage[]): Outcome {
  const marked = how === 'mark-done' || undefined;
  const cleared = { error: undefined, check: undefined, uncompared: undefined };
  const verdict = { status: marked ? 'done' : 'pending', marked, ...cleared } as const;
  const all = stagesIn(outcome, idsOf(stages));
  const at = stages.findIndex(({ id }) => id === outcome.stage);
  const [stage, own] = [stages[at], all?.[at]];
  if (!all || !stage || !own) return { ...outcome, ...verdict, stage: undefined, stages: undefined };
  // A stage that a person has done by hand has read nothing for the later ones.
  const byHand = !reachedCommit(own) && { read: undefined, unread: readsIn(stage.steps) };
  return joinStages(all.with(at, { ...own, ...verdict, ...byHand }), idsOf(stages));
}

function usedBy(stages: Stage[], columns: Column[]): Column[] {
  const names = namesIn(stages.map(({ opening, url, steps, check }) => [opening, url, steps, check])).map(columnKey);
  return columns.filter(([, name]) => names.includes(columnKey(name)));
}

/** The columns that have gone into what a row has stored. Undefined if it has no stage left to go on at. */
export function storedColumns(outcome: Outcome, stages: Stage[], columns: Column[]): Column[] | undefined {
  const all = stagesIn(outcome, idsOf(stages)) ?? [];
  const end = all.findLastIndex(mayHaveStored) + 1;
  return end > 0 && end < all.length ? usedBy(stages.slice(0, end), columns) : undefined;
}

/** What was stored from other values than the row has now is not done. Stages that are yet to store may be corrected. */
export function afterEdit(
  outcome: Outcome,
  cells: Record<'then' | 'now', string[][]>,
  stages: Stage[],
  columns: Column[],
): Outcome {
  const judged = (own: Outcome, used: Column[]): Outcome => {
    const isSaved = own.status === 'done' || (own.status === 'unknown' && own.entry?.status === 'done');
    const edits = isSaved && editsIn(cells.then, cells.now, used);
    if (!edits) return own;
    return { ...own, status: 'mismatch', check: undefined, error: `It was changed after it was done. ${edits}` };
  };
  const all = stagesIn(outcome, idsOf(stages));
  if (!all) return judged(outcome, columns);
  // A stage that only reads hands its values on to the next.
  let first = 0;
  const edited = all.map((own, at) => {
    if (!mayHaveStored(own) && !(outcome.status === 'done' && at === all.length - 1)) return own;
    const used = usedBy(stages.slice(first, at + 1), columns);
    first = at + 1;
    return judged(own, used);
  });
  return joinStages(edited, idsOf(stages));
}
