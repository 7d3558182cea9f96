// What a person has done to rows in the inbox, for the results. The journal knows only what became of them.
import { quote } from '../contract/text.js';
import type { RunState } from '../flow/journal/run-state.js';
import type { Job } from './job.js';
import { ID_COLUMN } from './ledger.js';

export function rowIdOf({ jobs, table }: RunState, index: number): string {
  return jobs.rowsOf(index)[0]?.cells[table.columns.indexOf(ID_COLUMN)] || jobs.idOf(index);
}

/** By the row's index. */
export function actionsIn(state: RunState, job: Job): Map<number, string> {
  const { notes } = job.saved;
  const actions = new Map<number, string>();
  // Unpacking every row of a large file is slow.
  if (!Object.values(notes).some(({ original, dismissed }) => original ?? dismissed)) return actions;
  for (let index = 0; index < state.jobs.length; index++) {
    const id = rowIdOf(state, index);
    const { columns = [], cells = [] } = notes[id]?.original ?? {};
    const done = cells.flatMap((before, line) =>
      columns.flatMap((column, at) => {
        const now = state.jobs.rowsOf(index)[line]?.cells[state.table.columns.indexOf(column)];
        const was = before[at] ?? '';
        return now === undefined || now === was ? [] : `corrected ${column} from ${quote(was)}`;
      }),
    );
    if (job.isDismissed(id, state.outcomeOf(index))) done.push('skipped it');
    if (done.length > 0) actions.set(index, done.join('; '));
  }
  return actions;
}
