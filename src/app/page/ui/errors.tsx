import type { ReactNode } from 'react';
import type { Problem, ProblemCode, Reason } from '../../api.js';
import { Refused } from '../api.js';
import { common } from '../messages/common.js';
import { problems } from '../messages/problems.js';
import { plainReason } from '../messages/reasons.js';
import { Banner, type Tone } from './parts.js';

/** The translation of these codes says too little to act on, so the detail is shown too. */
const VAGUE = new Set<ProblemCode>([
  'bad_file',
  'bad_flow',
  'file_missing',
  'no_browser',
  'notice_failed',
  'sign_in_failed',
  'other',
]);

export function ProblemBanner({
  problem: { code, detail },
  tone = 'bad',
}: {
  problem: Problem;
  tone?: Tone;
}): ReactNode {
  return (
    <Banner tone={tone} role="alert" title={problems.codes[code]}>
      {VAGUE.has(code) && <span className="reason">{plainReason(detail)}</span>}
    </Banner>
  );
}

/** Why what the person just did has not worked. */
export function ErrorBanner({ error }: { error: Error | null | undefined }): ReactNode {
  if (error instanceof Refused) return <ProblemBanner problem={error.problem} />;
  return (
    error && (
      <Banner tone="bad" role="alert" title={common.failed}>
        {error.message}
      </Banner>
    )
  );
}

/** Why a row is not done, in a sentence. */
export function reasonText(reason: Reason): string {
  const { reasons, faults } = problems;
  switch (reason.code) {
    case 'rejected':
      return reasons.rejected(reason.said);
    case 'bad_cell':
      return reason.fault === 'other'
        ? plainReason(reason.detail)
        : reasons.badCell(faults[reason.fault], reason.value);
    case 'not_found':
      return reasons.notFound(reason.name);
    case 'no_option':
      return reasons.noOption(reason.value);
    case 'step_failed':
      return reasons.stepFailed(plainReason(reason.detail));
    case 'differs':
    case 'changed':
      return reason.differences.length > 0
        ? reason.differences.map(reasons[reason.code]).join(' ')
        : plainReason(reason.detail);
    default:
      return reasons[reason.code];
  }
}
