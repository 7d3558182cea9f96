/** A closed list that only grows: outside programs switch on these. */
export const ERROR_CODES = [
  'invalid_arguments',
  'limit_exceeded',
  'operation_timeout',
  'operation_cancelled',
  'session_ended',
  'session_paused',
  'policy_denied',
  'path_not_allowed',
  'file_not_found',
  'tool_unsupported',
  'expectation_failed',
  'target_ambiguous',
  'target_mismatch',
  'target_not_found',
  'internal_error',
  'daemon_unavailable',
  'storage_unavailable',
  'model_failed',
  'still_running',

  'window_target_not_found',
  'ambiguous_window_target',
  'stale_element_token',
  'stale_capture',
  'background_unavailable',
  'foreground_changed',
  'element_action_unavailable',
  'input_incomplete',

  'browser_route_unavailable',
  'browser_requires_setup',
  'browser_consent_required',
  'browser_profile_in_use',
  'browser_binding_ambiguous',
  'browser_binding_stale',
  'browser_endpoint_owner_mismatch',
  'browser_tab_required',
  'browser_tab_not_found',
  'browser_tab_crashed',
  'browser_ref_stale',
  'browser_action_unavailable',
  'browser_target_covered',
  'browser_input_incomplete',
  'browser_dialog_open',
  'browser_navigation_failed',
  'browser_resubmit_required',
  'browser_download_failed',
  'browser_origin_outside_scope',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  /** The caller's next step. */
  hint: string;
  detail?: Record<string, unknown>;
}

export class SidehandError extends Error {
  override readonly name = 'SidehandError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly detail?: Record<string, unknown>,
  ) {
    super(message);
  }

  /** The error of a result, or of another process, to be thrown again here. */
  static from({ code, message, hint, detail }: ErrorBody): SidehandError {
    return new SidehandError(code, message, hint, detail);
  }

  toBody(): ErrorBody {
    return { code: this.code, message: this.message, hint: this.hint, ...(this.detail && { detail: this.detail }) };
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is SidehandError {
  return error instanceof SidehandError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function invalidArguments(message: string, hint = 'Fix the arguments and call again.'): SidehandError {
  return new SidehandError('invalid_arguments', message, hint);
}

export function unsupported(cause: string, remedy: string): SidehandError {
  return new SidehandError('tool_unsupported', cause, remedy);
}

export function cancelled(): SidehandError {
  return new SidehandError('operation_cancelled', 'The call was cancelled.', 'Look at the state before going on.');
}
