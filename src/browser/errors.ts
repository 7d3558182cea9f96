import { SidehandError } from '../contract/errors.js';
import { withoutAppTokens } from '../session/loopback.js';

export function staleRef(reason: string): SidehandError {
  return new SidehandError(
    'browser_ref_stale',
    `The ref is stale: ${reason}.`,
    'Take a new snapshot with get_browser_state.',
  );
}

/** The document that a command was meant for has been replaced or removed. */
export class DocumentGone extends SidehandError {
  constructor() {
    super(
      'browser_ref_stale',
      'The ref is stale: its page has navigated or closed.',
      'Take a new snapshot with get_browser_state.',
    );
  }
}

export function browserGone(): SidehandError {
  return new SidehandError('browser_binding_stale', 'The browser has exited.', 'Start another with browser_prepare.');
}

export function noBrowser(): SidehandError {
  return new SidehandError('browser_requires_setup', 'This session has no browser.', 'Call browser_prepare first.');
}

export function tabNotFound(message: string): SidehandError {
  return new SidehandError('browser_tab_not_found', message, 'List the tabs with browser_tabs.');
}

export function tabCrashed(): SidehandError {
  return new SidehandError(
    'browser_tab_crashed',
    'The tab has crashed.',
    'Reload it with browser_navigate, or close it.',
  );
}

export function unavailable(message: string, hint: string): SidehandError {
  return new SidehandError('browser_action_unavailable', message, hint);
}

export function incomplete(message: string, hint = 'Look at the page before trying again.'): SidehandError {
  return new SidehandError('browser_input_incomplete', message, hint);
}

export function outsideScope(url: string): SidehandError {
  if (withoutAppTokens(url) !== url)
    return new SidehandError(
      'browser_origin_outside_scope',
      "Sidehand's app is for the person alone.",
      'Use another tab.',
    );
  const origin = URL.canParse(url) ? new URL(url).origin : url;
  return new SidehandError(
    'browser_origin_outside_scope',
    `The capability manifest does not allow ${origin}.`,
    'Stay within its origins, or ask the person to change resources.browser.origins.',
  );
}

/** For `catch`: undefined if the document went away, and any other error as it is. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}

/** The `detail` of a refusal that may pass by itself, as when a target is disabled or under a spinner. */
export const NOT_READY = { not_ready: true };

export const isNotReady = (error: unknown): error is SidehandError =>
  error instanceof SidehandError && error.detail?.not_ready === true;
