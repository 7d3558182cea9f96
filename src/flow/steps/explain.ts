import { messageOf, SidehandError } from '../../contract/errors.js';
import { CallError } from '../../library/caller.js';

const REFS = /(?:^| )p\d{5,}:\d+:?/g;
const FOR_AGENTS =
  /`|browser_[a-z]|\b(?:ref|snapshot|input_route|download_id|token|list_windows|window_id|get_window_state|press_key|delivery_mode)\b/;

/** The cause and the next step, on one line. Whoever runs a flow has no refs and calls no tools, so hears of neither. */
export function explained(error: unknown): string {
  if (!(error instanceof SidehandError)) return messageOf(error);
  if (!(error instanceof CallError)) return `${error.message} ${error.hint}`;
  return `${error.message.replace(REFS, '')} ${FOR_AGENTS.test(error.hint) ? '' : error.hint}`.trim();
}
