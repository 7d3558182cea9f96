import { mapStrings } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import { withFound } from './found.js';
import { WITHHELD, type Turn } from './trajectory.js';

/** The turn without what was typed into a password field, which a caller may have given as plain text. */
export function withoutPasswords(recorded: Turn): Turn {
  const turn = withFound(recorded);
  const { elements, arguments: args } = turn;
  const hide = ({ meaning, ...holder }: Arguments): Arguments => {
    // `meaning` is dropped, as the parsed value would give a password's digits away.
    // A stale ref is treated as a password field, since it may have been one.
    const isSecret =
      typeof holder.ref === 'string'
        ? (elements[holder.ref]?.password ?? !elements[holder.ref])
        : (elements.element?.password ?? turn.native?.control?.password);
    if (!isSecret && (holder.username ?? holder.username_secret) === undefined) return holder;
    return mapStrings(holder, (text, key) => (['text', 'value', 'prompt_text'].includes(key) ? WITHHELD : text));
  };
  const { expect } = args;
  return { ...turn, arguments: { ...hide(args), fields: (args.fields as Arguments[] | undefined)?.map(hide), expect } };
}
