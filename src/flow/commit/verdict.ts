// The one place that decides a row's status. Steps and checks say what they saw, and never name a status.
import { refusalKindOf } from '../../contract/writes.js';

/** A request by which a commit may have changed something. */
export interface Write {
  /** Its method and address. */
  request: string;
  outcome: 'accepted' | 'refused' | 'unanswered';
  httpStatus?: number;
  /** It was refused before anything could be stored. */
  nothingStored?: boolean;
  /** The server's own words, or the network's error. */
  message?: string;
  retryAfterMs?: number;
  /** The same for two writes with one method, address and body. */
  digest?: string;
  /** It holds a value that the row set. */
  carriesValues?: boolean;
}

/** What was seen of a commit whose input may have been delivered. */
export interface CommitEvidence {
  /** Which of the flow's own signs followed it: its `expect`, or its `rejected`. */
  sign?: 'confirmed' | 'rejected';
  /** In the order in which they were sent. */
  writes: Write[];
  /** The form's own validation kept it from being submitted. */
  invalid?: boolean;
  /** Its writes were accepted, but the form came back with an error at a field, or with some other message. */
  objection?: 'field' | 'form';
  /** What the application showed, quoted. */
  words?: string;
  /** The flow's own words for its rejection. */
  reason?: string;
  /** The part of the job that it was for, such as one row of a group. */
  part?: string;
  /** Why the commit is in doubt, whatever its sign and its writes say. */
  doubt?: string;
}

export interface Outage {
  retryAfterMs?: number;
}

/** What reading the record back found. */
export interface CheckEvidence {
  result: 'matches' | 'differs' | 'missing' | 'duplicate' | 'unreadable';
  message?: string;
  /** With `missing`: the list was whole, the commit is over, and this check is known to find what was just saved. */
  provesAbsence?: boolean;
}

export interface RowEvidence {
  commits: CommitEvidence[];
  /** Why the steps ended early. */
  error?: string;
  /** Steps were left out, other than the one that confirms the last commit. */
  unfinished?: boolean;
  /** The site could not serve a page or a request that the row needed. */
  outage?: Outage;
  check?: CheckEvidence;
}

/** The keys are spelled as the journal stores them. */
export interface RowVerdict {
  status: 'done' | 'failed' | 'unknown' | 'incomplete' | 'mismatch';
  error?: string;
  /** The site turned this row down, which says nothing of the next. */
  rejected?: boolean;
  site_down?: boolean;
  retry_after_ms?: number;
  /** With `unknown`: finding the record would still leave steps to do. */
  unfinished?: boolean;
}

type CommitVerdict =
  | { kind: 'stored' }
  | { kind: 'not stored'; reason: string; rejected: boolean }
  | { kind: 'unknown'; reason?: string; rejected?: boolean };

const UNAVAILABLE = new Set([408, 429, 502, 503, 504]);
/** Sent twice, these leave what they leave when sent once: https://www.rfc-editor.org/rfc/rfc9110#section-9.2.2 */
const IDEMPOTENT = new Set(['PUT', 'DELETE']);

const CAME_BACK =
  'The form came back with a message, but nothing proves that the row was not saved. If that is a refusal, name it in rejected.';

const isAccepted = ({ outcome }: Write): boolean => outcome === 'accepted';
const isIdempotent = ({ request }: Write): boolean => IDEMPOTENT.has(request.split(' ')[0] ?? '');
const isSame = (one: Write, other: Write): boolean => one.digest !== undefined && one.digest === other.digest;
/** A write with no status never reached the server. */
const storedNothing = ({ nothingStored = false, httpStatus }: Write): boolean =>
  nothingStored && (httpStatus === undefined || refusalKindOf(httpStatus) === 'rejection');

/** Whether a request that failed so shows that the site is down. No status means that it was not reached. */
export function isOutage(httpStatus: number | undefined): boolean {
  return httpStatus === undefined || UNAVAILABLE.has(httpStatus);
}

function describe({ request, outcome, httpStatus, message }: Write): string {
  if (outcome === 'unanswered') return `The site has not answered ${request}.`;
  const how = httpStatus && httpStatus >= 400 ? ` with HTTP ${httpStatus}` : '';
  const what = httpStatus ? `The site refused ${request}${how}` : `${request} failed`;
  return message ? `${what}: ${JSON.stringify(message)}.` : `${what}.`;
}

/** The writes that went wrong, but for those that the page made good by sending them again. */
function troubled(writes: Write[]): Write[] {
  return writes.filter((write, index) => {
    if (isAccepted(write)) return false;
    const isSafeToRepeat = write.nothingStored === true || isIdempotent(write);
    return !(isSafeToRepeat && writes.slice(index + 1).some((later) => isAccepted(later) && isSame(later, write)));
  });
}

/** Pages also validate and read by POST, and may do so twice. The save is the last write with the row's values. */
function sentTwice(writes: Write[]): Write | undefined {
  const accepted = writes.filter(isAccepted);
  const save = accepted.findLast(({ carriesValues }) => carriesValues) ?? accepted[0];
  return save && !isIdempotent(save) && accepted.some((other) => other !== save && isSame(other, save))
    ? save
    : undefined;
}

function commitVerdict(evidence: CommitEvidence): CommitVerdict {
  const { sign, writes, invalid, objection, words, reason, part, doubt } = evidence;
  const refusal = writes.every(storedNothing) ? writes.at(-1) : undefined;
  const rejection = (said = words): CommitVerdict => ({
    kind: 'not stored',
    rejected: true,
    reason: reason ?? `The site rejected it${part ? `, for ${part}` : ''}${said ? `: ${said}` : '.'}`,
  });
  if (refusal && isOutage(refusal.httpStatus))
    return { kind: 'not stored', rejected: false, reason: describe(refusal) };
  if (refusal) {
    const answer = refusal.message ? JSON.stringify(refusal.message) : `HTTP ${refusal.httpStatus}.`;
    // If the page says Saved although the server refused, quote the server.
    return rejection(sign === 'confirmed' || !words ? answer : words);
  }
  if (invalid && writes.length === 0 && sign !== 'confirmed') return rejection();
  // After a server's error or no answer, a page says "failed" whether or not the record was stored.
  const isOpen = ({ outcome, httpStatus }: Write): boolean =>
    outcome === 'unanswered' || httpStatus === undefined || httpStatus >= 500;
  const trouble = troubled(writes).find((write) => sign !== 'rejected' || isOpen(write));
  if (trouble) return { kind: 'unknown', reason: describe(trouble) };
  if (doubt) return { kind: 'unknown', reason: doubt };
  const twice = sentTwice(writes);
  if (twice) return { kind: 'unknown', reason: `The page sent ${twice.request} twice, so it may be stored twice.` };
  if (sign === 'rejected') return rejection();
  if (objection && !sign) return { kind: 'unknown', reason: CAME_BACK, rejected: objection === 'field' };
  return sign === 'confirmed' ? { kind: 'stored' } : { kind: 'unknown' };
}

function outageIn(commits: CommitEvidence[]): Outage | undefined {
  const write = commits
    .flatMap(({ writes }) => troubled(writes))
    .findLast(({ outcome, httpStatus }) => outcome === 'refused' && isOutage(httpStatus));
  return write && { retryAfterMs: write.retryAfterMs };
}

function stepsVerdict({ commits, error, unfinished, outage = outageIn(commits) }: RowEvidence): RowVerdict {
  const verdicts = commits.map(commitVerdict);
  const down = outage && { site_down: true, retry_after_ms: outage.retryAfterMs };
  const open = verdicts.find((verdict) => verdict.kind === 'unknown');
  if (open) {
    const reasons = [open.reason, error].filter(Boolean).join(' ');
    return {
      status: 'unknown',
      error: reasons || 'Nothing confirmed the commit.',
      rejected: open.rejected || undefined,
      unfinished,
      ...down,
    };
  }
  const refused = verdicts.find((verdict) => verdict.kind === 'not stored');
  if (!refused && error === undefined) return { status: 'done' };
  const status = verdicts.some(({ kind }) => kind === 'stored') ? 'incomplete' : 'failed';
  return { status, error: refused?.reason ?? error, rejected: refused?.rejected || undefined, ...down };
}

/** A verdict, perhaps one from the journal, once the record has been read back. What the site holds outranks doubts. */
export function withCheck(before: RowVerdict, { result, message, provesAbsence }: CheckEvidence): RowVerdict {
  const { status, error, site_down, retry_after_ms } = before;
  const down = { site_down, retry_after_ms };
  const unfinished = status === 'incomplete' || before.unfinished || undefined;
  const both = [message, error].filter(Boolean).join(' ') || undefined;
  if (result === 'matches') return unfinished ? { status: 'incomplete', error } : { status: 'done' };
  // Nothing of this row was stored, so what the site holds instead is not its doing.
  if (status === 'failed') return before;
  switch (result) {
    case 'differs':
      // Keep the steps' error too: if the site refused the key as taken, the record that differs is somebody else's.
      return { status: 'mismatch', error: status === 'unknown' ? both : message, unfinished };
    case 'duplicate':
      return { status: 'mismatch', error: message, unfinished };
    case 'unreadable':
      return { status: status === 'mismatch' ? status : 'unknown', error: both, unfinished, ...down };
    case 'missing':
      if (status !== 'unknown') return { status: 'mismatch', error: message, unfinished };
      return provesAbsence ? { status: 'failed', error: both, ...down } : { status, error: both, unfinished, ...down };
  }
}

export function rowVerdict(evidence: RowEvidence): RowVerdict {
  const verdict = stepsVerdict(evidence);
  return evidence.check ? withCheck(verdict, evidence.check) : verdict;
}
