// What the summary and the report count, in one pass over a run's outcomes.
import { checksOf } from '../check/shape.js';
import type { Flow } from '../file/flow.js';
import { hasCommit } from '../file/tree.js';
import { reachedCommit, type Outcome } from '../journal/journal.js';
import { noCounts, type Counts, type RunState } from '../journal/run-state.js';
import { mayHaveStored, nextStage } from '../journal/stage-outcomes.js';

export interface Tally {
  counts: Counts;
  /** Rows that are saved in some of their stages, and go on at the next with `--resume`. */
  partway: number;
  /** Those of them whose next stage has failed. */
  failedPartway: number;
  passed: number;
  existed: number;
  marked: number;
  notReadBack: number;
  /** The fields that some row's check has left out. */
  notCompared: Set<string>;
  savedFiles: number;
  skippedSteps: number;
  hasPerson: boolean;
  /** What `--mark-done` takes for the first row that needs a person. */
  firstToSettle?: string;
}

function isReadBack({ check, stages }: Outcome): boolean {
  return stages ? Object.values(stages).every((own) => own.check ?? !mayHaveStored(own)) : check !== undefined;
}

/** The fields of a row that is done which its check has left out. */
export function uncomparedIn({ status, uncompared = [] }: Outcome): string[] {
  return status === 'done' ? uncompared : [];
}

export function tallyOf(flow: Flow, state: RunState): Tally {
  const entersRows = hasCommit(flow.steps) || checksOf(flow).length > 0;
  const tally: Tally = {
    counts: noCounts(),
    partway: 0,
    failedPartway: 0,
    passed: 0,
    existed: 0,
    marked: 0,
    notReadBack: 0,
    notCompared: new Set(),
    savedFiles: 0,
    skippedSteps: 0,
    hasPerson: false,
  };
  let job = 0;
  for (const outcome of state.allOutcomes()) {
    const { status, stage = '', stages, files = [], skipped = [] } = outcome;
    tally.counts[status]++;
    tally.savedFiles += files.length;
    tally.skippedSteps += skipped.length;
    tally.hasPerson ||= Boolean(outcome.person ?? outcome.marked ?? outcome.taught);
    for (const field of uncomparedIn(outcome)) tally.notCompared.add(field);
    if (outcome.passed) tally.passed++;
    if (status === 'done') {
      if (outcome.existed) tally.existed++;
      if (outcome.marked) tally.marked++;
      else if (entersRows && !isReadBack(outcome)) tally.notReadBack++;
    } else if (isPartway(outcome, state)) {
      tally.partway++;
      if (stages?.[stage]?.status === 'failed') tally.failedPartway++;
    } else if (reachedCommit(outcome) && job < state.jobs.length) tally.firstToSettle ??= state.names.nameOf(job);
    job++;
  }
  return tally;
}

export function isPartway(outcome: Outcome, { stageIds }: Pick<RunState, 'stageIds'>): boolean {
  return outcome.status === 'incomplete' && nextStage(outcome, stageIds) !== undefined;
}
