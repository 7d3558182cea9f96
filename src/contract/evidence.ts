// The one place that decides whether an action worked. Other code reports what it observed, and never an effect.
import type { Effect, Evidence } from './result.js';

/** What was seen of an action whose input was delivered. */
export interface Observation {
  /** What the action was seen to cause. Something that merely happened at the same time is a doubt. */
  evidence?: Evidence[];
  /** Why seeing nothing does not prove that nothing happened: what could not be read, followed or tied to the action. */
  doubts?: string[];
  /** The target was not seen to get the input, so whatever followed may be another element's doing. */
  targetMissed?: boolean;
  /** Rules out `confirmed` whatever else was seen: a write that was refused or is unanswered, say. */
  objections?: string[];
  /** The errors that the page's handlers threw. What such a handler drew may be only the first half of its work. */
  errors?: string[];
}

export interface Verdict {
  effect: Extract<Effect, 'confirmed' | 'unverifiable' | 'suspected_noop'>;
  /** Only with `confirmed`. */
  evidence?: Evidence[];
  /** Only with `unverifiable`. */
  doubts?: string[];
}

export function combine(...observations: (Observation | undefined)[]): Observation {
  return {
    evidence: [...new Set(observations.flatMap((one) => one?.evidence ?? []))],
    doubts: [...new Set(observations.flatMap((one) => one?.doubts ?? []))],
    targetMissed: observations.some((one) => one?.targetMissed),
    objections: [...new Set(observations.flatMap((one) => one?.objections ?? []))],
    errors: [...new Set(observations.flatMap((one) => one?.errors ?? []))],
  };
}

/** A handler that throws half-way can leave all of these: its first changes, and the report of its error. */
const INCONCLUSIVE = new Set<Evidence>(['content_changed', 'state_changed', 'request_succeeded']);

export function verdictOf(observation: Observation): Verdict {
  const { evidence = [], doubts = [], objections = [], errors = [], targetMissed } = observation;
  const thrown = errors.map((message) => `the page's script threw an error: ${message}`);
  const against = [
    ...(targetMissed && !evidence.includes('expect_held') ? ['the target did not get all of the input'] : []),
    ...objections,
  ];
  if (against.length > 0) return { effect: 'unverifiable', doubts: [...against, ...thrown] };
  // A successful request may be only analytics for the click, so it never confirms an action by itself.
  const isShown = evidence.some((one) => one !== 'request_succeeded');
  if (isShown && !(thrown.length > 0 && evidence.every((one) => INCONCLUSIVE.has(one))))
    return { effect: 'confirmed', evidence: [...new Set(evidence)] };
  // Drop a reason if another repeats it with details after a colon.
  const reasons = [...new Set([...thrown, ...doubts])].filter(
    (one) => !doubts.some((other) => other.startsWith(`${one}:`)),
  );
  if (reasons.length === 0 && evidence.length > 0) reasons.push('the page made a request, and shows nothing of it');
  return reasons.length > 0 ? { effect: 'unverifiable', doubts: reasons } : { effect: 'suspected_noop' };
}
