// What a finding makes of a row's outcome, and from when on it counts.
import { createHash } from 'node:crypto';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import type { Check, Flow } from '../file/flow.js';
import { reachedCommit, unlessEmpty, type Outcome } from '../journal/journal.js';
import { withCheck, type RowVerdict } from '../commit/verdict.js';
import type { Finding } from './listing.js';
import { endsWithCommit, hasOneCommit, matchesEarlierStage, onlyCreates } from './shape.js';
import { uncomparedInUpdate } from './updates.js';

/** How long a record may take to show: once its commit is answered, and where that is not known. */
const LATE_MS = { answered: 5_000, unanswered: 30_000 };
/** A row that is found this soon after its commit shows that the check sees what is new. */
const STRAIGHT_AFTER_MS = 5_000;

const NOT_READ_BACK = 'It was saved, says the page, and has not been read back yet.';
const NO_WITNESS =
  'This check has not yet found any row straight after its commit, so that does not show that it was not saved.';

const NOTHING_NEW = 'The check compares nothing that only this stage stores, so it cannot tell whether that was saved.';

/** Clears the keys of an outcome that a new verdict replaces. */
const NO_VERDICT = { error: undefined, site_down: undefined, retry_after_ms: undefined, unfinished: undefined };

/** With the values that a matching record has shown in place of the row's own `read` steps. */
function readsWith({ read, unread }: Partial<Outcome>, finding: Finding): Pick<Outcome, 'read' | 'unread'> {
  const shown = finding.result === 'matches' ? (finding.read ?? {}) : {};
  if (Object.keys(shown).length === 0) return { read, unread };
  return { read: { ...read, ...shown }, unread: unread?.filter((name) => !(name in shown)) };
}

/** What an outcome keeps of a finding. */
export function checkIn({ result, uncompared }: Finding): Pick<Outcome, 'check' | 'uncompared'> {
  return { check: result, uncompared: uncompared && unlessEmpty(uncompared) };
}

/** Whether a row that is to be entered has had a commit before, which may have arrived after all. */
export const wasSent = ({ check, existed }: Outcome): boolean => check === 'missing' && !existed;

/** The outcome of a row that was not sent, because the site has a record for it. */
function ofExisting({ unread }: Outcome, finding: Finding): Outcome {
  const { result, message } = finding;
  const found = { ...checkIn(finding), existed: true, ...readsWith({ unread }, finding) };
  if (result === 'matches') return { status: 'done', ...found };
  const status = result === 'unreadable' ? 'unknown' : 'mismatch';
  return { status, error: `It was not entered, as the site has it. ${message}`, ...found };
}

export class Settling {
  /** A hash of how the check finds a record. That one check sees new records says nothing of another. */
  readonly id: string;

  constructor(
    private readonly flow: Flow,
    private readonly check: Check,
  ) {
    const { url, steps, find, pages, next } = check;
    const meaning = JSON.stringify([url, steps, find, pages, next], (key, value: unknown) =>
      key === 'line' && typeof value === 'number' ? undefined : value,
    );
    this.id = createHash('sha256').update(meaning).digest('base64url').slice(0, 8);
  }

  /** What the journal is to hold until the record has been read back. `isLast`: the row's steps have ended. */
  held(outcome: Outcome, isLast: boolean, now: number): Outcome {
    if (!reachedCommit(outcome)) return outcome;
    const { status, error } = outcome;
    const isSaved = status === 'done' || (status === 'incomplete' && !isLast && endsWithCommit(this.flow));
    if (!isSaved) return { ...outcome, entry: { status, error, at: now } };
    return { ...outcome, status: 'unknown', error: NOT_READ_BACK, entry: { status: 'done', at: now } };
  }

  /** Whether a resumed run looks for this row again. */
  isOpen({ status, check }: Outcome): boolean {
    return (
      status === 'unknown' || (status === 'mismatch' && check !== undefined) || (status === 'incomplete' && !check)
    );
  }

  /** When not finding the record starts to mean something. A journal of an earlier release has no times. */
  finalAt({ status, entry, answered, rejected, existed }: Outcome, runStartedAt: number): number {
    // A site that has objected to a field is not still saving the record.
    if (existed || status === 'mismatch' || (status === 'unknown' && rejected && answered)) return 0;
    const timeoutMs = this.flow.timeoutMs ?? LIMITS.callMs;
    const isOver = answered || (entry?.status ?? status) !== 'unknown';
    const usualMs = isOver ? Math.max(LATE_MS.answered, timeoutMs) : Math.max(LATE_MS.unanswered, 3 * timeoutMs);
    // The clock may have been set back since.
    const at = entry && entry.at <= Date.now() ? entry.at : runStartedAt;
    return at + (this.check.late_ms ?? usualMs);
  }

  isStraightAfter({ entry }: Outcome, lookedAt: number): boolean {
    return entry !== undefined && lookedAt - entry.at <= Math.min(STRAIGHT_AFTER_MS, this.check.late_ms ?? Infinity);
  }

  /** `isOver`: the look began after `finalAt`. `hasWitness`: this check has found a row straight after its commit. */
  settled(
    outcome: Outcome,
    finding: Finding,
    { isOver, hasWitness }: Record<'isOver' | 'hasWitness', boolean>,
  ): Outcome {
    const { result, isAbsent } = finding;
    if (outcome.existed && result === 'missing') return { status: 'failed', error: finding.message, check: result };
    if (outcome.status === 'mismatch' && result === 'unreadable') return outcome;
    if (outcome.existed) return ofExisting(outcome, finding);
    const before = this.stepsVerdict(outcome);
    const blindness = result === 'matches' && before.status === 'unknown' && this.whyMatchProvesNothing();
    if (blindness) return this.settled(outcome, { result: 'unreadable', message: blindness }, { isOver, hasWitness });
    const mayBeAbsent = isAbsent === true && isOver && hasOneCommit(this.flow);
    const lacksWitness = mayBeAbsent && !hasWitness && before.status === 'unknown';
    const message = lacksWitness ? `${finding.message} ${NO_WITNESS}` : finding.message;
    const verdict = withCheck(before, { result, message, provesAbsence: mayBeAbsent && hasWitness });
    const entry = outcome.entry ?? { status: outcome.status, error: outcome.error, at: Date.now() };
    const rejected = result === 'matches' ? undefined : outcome.rejected;
    return {
      ...outcome,
      ...NO_VERDICT,
      ...verdict,
      rejected,
      ...checkIn(finding),
      entry,
      ...readsWith(outcome, finding),
    };
  }

  /** The outcome of a row that was looked for before it was entered, or undefined if it is to be entered. */
  beforeEntry(outcome: Outcome, finding: Finding): Outcome | undefined {
    const { result, message } = finding;
    if (result === 'missing') return undefined;
    if (result === 'unreadable' && !finding.isFound) {
      const error = `It was not entered, as the site may have it. ${message}`;
      return wasSent(outcome)
        ? { ...outcome, error }
        : { status: 'failed', error, check: result, files: outcome.files };
    }
    if (result === 'differs' && !onlyCreates(this.flow)) return undefined;
    if (wasSent(outcome)) return this.settled(outcome, finding, { isOver: true, hasWitness: true });
    return ofExisting(outcome, finding);
  }

  private whyMatchProvesNothing(): string | undefined {
    if (matchesEarlierStage(this.flow, this.check)) return NOTHING_NEW;
    const left = uncomparedInUpdate(this.flow, this.check).map(quote).join(', ');
    return left ? `The check does not compare ${left}, so it cannot tell whether the change was saved.` : undefined;
  }

  /** The row's verdict as its steps left it. */
  private stepsVerdict(outcome: Outcome): RowVerdict {
    const { entry, site_down, retry_after_ms } = outcome;
    const { status, error } = outcome.status === 'mismatch' ? outcome : (entry ?? outcome);
    // An earlier release did not note whether steps were left.
    const isCutShort =
      status === 'unknown' ? !endsWithCommit(this.flow) && (outcome.unfinished ?? !entry) : outcome.unfinished;
    return {
      status: status === 'pending' ? 'unknown' : status,
      error: status === 'mismatch' ? entry?.error : error,
      unfinished: isCutShort || undefined,
      site_down,
      retry_after_ms,
    };
  }
}
