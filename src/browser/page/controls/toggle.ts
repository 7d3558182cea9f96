// Checkboxes, switches, toggle buttons and single radio buttons.
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { unavailable } from '../../errors.js';
import { isDrawnControl } from '../dom/drawn.js';
import { roleOf, TOGGLE_ROLES } from '../dom/roles.js';
import { checkedState } from '../dom/state.js';
import { elementOf } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';

function parseToggle(value: string | undefined): boolean | undefined {
  return /^(true|false)$/i.test(value ?? '') ? value?.toLowerCase() === 'true' : undefined;
}

/** A switch with no role is read from its knob's position or its colour, so their transitions have to end first. */
export async function awaitDrawn(id: number): Promise<void> {
  const control = elementOf(id);
  const moving = isDrawnControl(control) ? (control.parentElement ?? control).getAnimations({ subtree: true }) : [];
  await Promise.allSettled(moving.filter((one) => one instanceof CSSTransition).map(({ finished }) => finished));
}

export const toggle: Kind = {
  takes: () => 'answer',
  recognizes(field, { typing, values }) {
    if (typing) return false;
    const role = roleOf(field);
    if (role === 'radio') return parseToggle(values?.[0]) !== undefined;
    return TOGGLE_ROLES.has(role) || field.hasAttribute('aria-pressed');
  },
  plan(field, values) {
    const value = onlyValue(values);
    const wanted = parseToggle(value);
    if (wanted === undefined)
      throw invalidArguments(`A ${roleOf(field)} takes "true" or "false", not ${quote(value)}.`);
    if (!wanted && roleOf(field) === 'radio' && checkedState(field))
      throw unavailable('A radio button cannot be unchecked.', 'Check another one of its group.');
    return { expected: [String(wanted)] };
  },
  read: (field) => [String(checkedState(field))],
};
