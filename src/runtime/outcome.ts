import { messageOf, SidehandError, type ErrorCode, type ErrorBody } from '../contract/errors.js';
import type { Effect, Result } from '../contract/result.js';
import type { Call } from '../session/call.js';
import { storageError } from '../session/storage-error.js';
import type { Tool } from '../tools/tool.js';

/** Errors that interrupt a call before it has observed the effect of its input. */
const OUTCOME_UNSEEN = new Set<ErrorCode>([
  'operation_timeout',
  'operation_cancelled',
  'session_ended',
  'browser_binding_stale',
  'browser_tab_crashed',
  'internal_error',
  'storage_unavailable',
]);

const LONG_WAIT_MS = 500;
const MOST_WAITS = 3;

export function asSidehandError(thrown: unknown): SidehandError {
  if (thrown instanceof SidehandError) return thrown;
  return (
    storageError(thrown) ??
    new SidehandError('internal_error', messageOf(thrown), 'Look at the state before trying again.')
  );
}

/** Adds where the call's time went, unless the message says so already. */
function withWaits(error: ErrorBody, call: Call | undefined): ErrorBody {
  const isNew = ({ what, ms }: { what: string; ms: number }): boolean =>
    ms >= LONG_WAIT_MS && !error.message.includes(what);
  const waits = call?.deadline.log.waits.filter(isNew).slice(0, MOST_WAITS) ?? [];
  return waits.length > 0 ? { ...error, detail: { ...error.detail, waited_for: waits } } : error;
}

/** The result of a call that threw: `refused` if it had sent nothing, else `failed`. */
export function errorResult(thrown: unknown, tool?: Tool, call?: Call): Result {
  const error = withWaits(asSidehandError(thrown).toBody(), call);
  const effect = (value: Effect): { effect?: Effect } => (tool?.kind === 'action' ? { effect: value } : {});
  if (!call?.sent && error.code !== 'expectation_failed') {
    return { status: 'refused', ...call?.findings, ...effect('refused'), error, refusal: error };
  }
  const unseen = OUTCOME_UNSEEN.has(error.code) || call?.findings.effect === 'unknown';
  return { status: 'failed', ...call?.findings, ...effect(unseen ? 'unknown' : 'partial'), error };
}
