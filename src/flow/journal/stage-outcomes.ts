// The outcome of a row that has several stages follows from the outcomes of those.
import { reachedCommit, unlessEmpty, type Outcome, type StageOutcome } from './journal.js';

/** The ids of a flow's stages, in order. */
export type StageIds = readonly string[];

const PENDING: StageOutcome = { status: 'pending' };

/** Whether it may have changed something in its system. */
export const mayHaveStored = (outcome: StageOutcome): boolean => reachedCommit(outcome) && !outcome.read_only;

/** A stage that only read is taken again when the row goes on, unless a check has vouched for it. */
export const isKept = (outcome: StageOutcome): boolean =>
  mayHaveStored(outcome) || (outcome.status === 'done' && outcome.check !== undefined);

/** Whether its commits are confirmed, and read back if it has a check, so that the next stage may build on them. */
export const isConfirmed = ({ status, input_done, entry, check }: StageOutcome): boolean =>
  status === 'done' || (status === 'incomplete' && input_done === true && (!entry || check === 'matches'));

/** Undefined where the row is judged as a whole: its flow has one stage, or had other stages when it was entered. */
export function stagesIn(outcome: Outcome, ids: StageIds): StageOutcome[] | undefined {
  const { stages } = outcome;
  if (ids.length === 1) return undefined;
  if (!stages) return reachedCommit(outcome) ? undefined : ids.map((_, index) => (index === 0 ? outcome : PENDING));
  const hasOthers = Object.entries(stages).some(([id, own]) => !ids.includes(id) && mayHaveStored(own));
  const all = ids.map((id) => (Object.hasOwn(stages, id) && stages[id]) || PENDING);
  const hasGained = outcome.status === 'done' && all.some(({ status }) => status !== 'done');
  return hasOthers || hasGained ? undefined : all;
}

/** The stage at which the row can be entered. Undefined if it is done, or waits for a check or a person. */
export function nextStage(outcome: Outcome, ids: StageIds): number | undefined {
  const stages = stagesIn(outcome, ids);
  if (!stages) return reachedCommit(outcome) ? undefined : 0;
  const first = stages.findIndex((own) => !isConfirmed(own));
  if (first < 0 || reachedCommit(stages[first] ?? PENDING)) return undefined;
  return stages.slice(0, first).findLastIndex(isKept) + 1;
}

/** What these stages have read and saved, and what they were stopped from reading. */
export function yieldOf(stages: StageOutcome[]): { read: Record<string, string>; files: string[]; unread: string[] } {
  return {
    read: Object.fromEntries(stages.flatMap(({ read = {} }) => Object.entries(read))),
    files: [...new Set(stages.flatMap(({ files = [] }) => files))],
    unread: stages.flatMap(({ unread = [] }) => unread),
  };
}

/** The row takes the status of a stage that is not done. Once any stage has stored something, it is never `failed`. */
export function joinStages(stages: StageOutcome[], ids: StageIds): Outcome {
  const { read, files } = yieldOf(stages);
  const checks = stages.flatMap(({ check }) => check ?? []);
  const shared: Omit<Outcome, 'status'> = {
    check: checks.find((check) => check !== 'matches') ?? checks[0],
    uncompared: unlessEmpty([...new Set(stages.flatMap(({ uncompared = [] }) => uncompared))]),
    marked: stages.some(({ marked }) => marked) || undefined,
    person: stages.some(({ person }) => person) || undefined,
    read: unlessEmpty(read),
    files: unlessEmpty(files),
    branches: unlessEmpty(stages.flatMap(({ branches = [] }) => branches)),
    skipped: unlessEmpty(stages.flatMap(({ skipped = [] }) => skipped)),
    stages: Object.fromEntries(stages.flatMap((own, index) => (own === PENDING ? [] : [[ids[index] ?? '', own]]))),
  };
  const isOpen = ({ status, passed }: StageOutcome): boolean => status !== 'done' && !passed;
  // Prefer a stage that needs a person to one that the next run will enter.
  const doubtful = stages.findIndex((own) => reachedCommit(own) && !isConfirmed(own));
  const next = stages.findIndex((own) => isOpen(own) && !isConfirmed(own));
  const at = [doubtful, next].find((index) => index >= 0) ?? stages.findIndex(isOpen);
  const open = stages[at];
  const stored = ids.filter((_, index) => index !== at && mayHaveStored(stages[index] ?? PENDING));
  if (!open) {
    if (stages.some(({ passed }) => passed))
      return { ...shared, status: stored.length > 0 ? 'incomplete' : 'pending', passed: true };
    const writing = stages.filter(mayHaveStored);
    const existed = (writing.length > 0 && writing.every((own) => own.existed)) || undefined;
    return { ...shared, status: 'done', existed, read_only: writing.length === 0 || undefined };
  }
  const { status, error, existed, rejected, declined, site_down, retry_after_ms } = open;
  const isPartway = !reachedCommit(open) && stored.length > 0;
  const cause = error ? `In ${ids[at]}: ${error}` : undefined;
  const standing = `${cause ?? `It has not been entered in ${ids[at]} yet.`} It is saved in ${stored.join(' and ')}.`;
  return {
    ...shared,
    stage: ids[at],
    existed,
    rejected,
    declined,
    site_down,
    retry_after_ms,
    status: isPartway ? 'incomplete' : status,
    error: isPartway ? standing : cause,
  };
}
