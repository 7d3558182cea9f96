import { ReadingDoubt } from '../documents/sheets/table.js';
import { hasCode, SidehandError } from '../contract/errors.js';
import { explained } from '../flow/steps/explain.js';
import type { Problem, ProblemCode } from './views.js';

/** A refusal that the app can word in the person's language. */
export class JobError extends SidehandError {
  constructor(
    readonly problem: ProblemCode,
    message: string,
    hint = '',
  ) {
    super('invalid_arguments', message, hint);
  }
}

export const outdated = (what: string): JobError =>
  new JobError('outdated', `${what} has changed since.`, 'Look again.');

export const busyWith = (message: string): JobError => new JobError('busy', message, 'Wait for it to end, or stop it.');

/** A run says why it stopped only as an English sentence. */
const STOPS: [ProblemCode, RegExp][] = [
  ['unanswered', /Nobody did the step/],
  ['too_many_failures', /^The run stopped after \d+ rows? /],
  ['site_down', /^The site is unavailable|net::ERR_/],
  ['sign_in_failed', /^The setup failed|sign-in page|HTTP sign-in|signed out/],
];

export function problemOfStop(detail: string): Problem {
  return { code: STOPS.find(([, sign]) => sign.test(detail))?.[0] ?? 'other', detail };
}

function codeOf(error: unknown, otherwise: ProblemCode): ProblemCode {
  if (error instanceof JobError) return error.problem;
  if (error instanceof ReadingDoubt) return 'needs_choice';
  if (hasCode(error, 'file_not_found')) return 'file_missing';
  if (hasCode(error, 'limit_exceeded')) return 'file_too_large';
  if (hasCode(error, 'browser_navigation_failed')) return 'site_down';
  if (hasCode(error, 'browser_requires_setup', 'browser_consent_required')) return 'no_browser';
  return otherwise;
}

export function problemOf(error: unknown, otherwise: ProblemCode = 'other'): Problem {
  return { code: codeOf(error, otherwise), detail: explained(error).trim() };
}

export const errorOf = ({ code, detail }: Problem): JobError => new JobError(code, detail);
