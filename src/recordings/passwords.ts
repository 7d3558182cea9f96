import { mapStrings } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import { withFound } from './found.js';
import { WITHHELD, type Turn } from './trajectory.js';

/** The turn without what was typed into a password field, which a caller may have given as plain text. */
export function withoutPasswords(recorded: Turn): Turn {
  const turn = withFound(recorded);
  const { elements, arguments: args } = turn;
  const hide = ({ meaning, ...holder }: Arguments): Arguments => {
    // What a value means is left out, as it would give a password's digits away.
    // A ref that has gone stale may have been one of a password field.
    const isSecret =
      typeof holder.ref === 'string'
        ? (elements[holder.ref]?.password ?? !elements[holder.ref])
        : (elements.element?.password ?? turn.native?.control?.password);
    if (!isSecret && holder.username === undefined) return holder;
    return mapStrings(holder, (text, key) => (['text', 'value', 'prompt_text'].includes(key) ? WITHHELD : text));
  };
  const { expect } = args;
  return { ...turn, arguments: { ...hide(args), fields: (args.fields as Arguments[] | undefined)?.map(hide), expect } };
}
