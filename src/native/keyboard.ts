import { act, actOnDesktop, backgroundUnavailable, isForDesktop, unavailable } from './action.js';
import type { Action, ActionRequest, Outcome } from './action.js';
import type { Caller } from './caller.js';
import type { Gesture } from './desktop.js';
import { parseChord, refuseIfRisky } from './keys.js';
import { nameOf } from './look.js';
import { pointOn } from './pointer.js';
import type { Entry } from './tree.js';

/** Refuses unless keys can be brought to the element. Answers the step that does so. */
export async function planKeys(
  action: Action,
  element: Entry | undefined,
  keys: Gesture,
): Promise<() => Promise<void>> {
  const obstacle = await action.obstacleTo(keys);
  if (obstacle) throw backgroundUnavailable(obstacle, 'Use click, set_value or invoke_menu');
  if (!element || element.states.focused) return () => Promise.resolve();
  if (element.actions.includes('focus')) return () => action.perform(element, { kind: 'focus' });
  if (!element.states.editable) {
    throw unavailable(
      `The ${nameOf(element)} cannot be given the focus.`,
      'Click it, or send the key without an element.',
    );
  }
  const at = pointOn(action, element);
  return () => action.send({ kind: 'click', at, button: 'left', count: 1, modifiers: [] });
}

export async function pressChord(
  caller: Caller,
  request: ActionRequest & { force?: boolean },
  names: string[],
): Promise<Outcome> {
  const chord = parseChord(names);
  if (!request.force) refuseIfRisky(chord);
  const gesture: Gesture = { kind: 'key', ...chord };
  if (isForDesktop(request)) return actOnDesktop(caller, request, [gesture]);
  return act(caller, request, async (action) => {
    const focus = await planKeys(action, action.element, gesture);
    return action.deliver(async () => {
      await focus();
      await action.send(gesture);
      return (await action.observe()).effect;
    });
  });
}
