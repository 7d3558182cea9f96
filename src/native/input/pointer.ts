import { invalidArguments } from '../../contract/errors.js';
import { type Observation, combine } from '../../contract/evidence.js';
import { act, actOnDesktop, backgroundUnavailable, isForDesktop, type Action, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import type { Button, DesktopWindow, Direction, Gesture, Point, UiAction } from '../desktop.js';
import { centreOf } from '../geometry.js';
import { entryIn, type Look } from '../state/look.js';
import type { TreeEntry } from '../state/tree.js';
import { parseModifiers } from './keys.js';
import { controlsAt, givenPoint, locate, pointOn, withoutFillerIndex, type PointRequest } from './points.js';

type PointerGesture = Extract<Gesture, { at: Point }>;

const DEFAULT_NOTCHES = 3;

/** The accessibility action that does what a plain click on the element would, if it has one. */
function actionForClick({ actions, states }: TreeEntry, count: number): UiAction['kind'] | undefined {
  // A double click opens what a single one selects.
  if (count > 1) return actions.includes('select') ? actions.find((kind) => kind === 'press') : undefined;
  if (states.editable) return actions.find((kind) => kind === 'focus');
  const wanted: UiAction['kind'][] = states.checked === undefined ? ['select', 'press', 'expand'] : ['press', 'select'];
  return wanted.find((kind) => actions.includes(kind));
}

/** A control with a state of its own is confirmed by that state, not by anything else that changed. */
async function judgeClick(action: Action, element: TreeEntry | undefined, count: number): Promise<Observation> {
  const { checked, selected } = element?.states ?? {};
  if (!element || count > 1 || (checked === undefined && selected === undefined)) return action.observe();
  const now = (after?: Look): TreeEntry | undefined => entryIn(after, element);
  const hasNewState = (after?: Look): boolean =>
    checked === undefined
      ? now(after)?.states.selected === true
      : now(after)?.states.checked === (element.role.endsWith('radio') || !checked);
  const reaction = await action.observe({ done: (look) => hasNewState(look) || !now(look) });
  if (hasNewState(reaction.after)) return { evidence: ['state_changed'] };
  if (!now(reaction.after)) return { evidence: reaction.after ? ['content_changed'] : reaction.evidence };
  return { doubts: reaction.doubts };
}

async function judgeFocus(action: Action, field: TreeEntry): Promise<Observation> {
  const isFocused = (await action.reread(field))?.states.focused;
  return isFocused ? { evidence: ['state_changed'] } : { doubts: ['the field does not say that it has the focus'] };
}

export interface ClickRequest extends PointRequest {
  button?: Button;
  modifier?: string[];
  count?: number;
}

export async function click(caller: Caller, request: ClickRequest): Promise<Outcome> {
  const { button = 'left', count = 1 } = request;
  const modifiers = parseModifiers(request.modifier);
  const gestureAt = (at: Point): Gesture => ({ kind: 'click', at, button, count, modifiers });
  const point = givenPoint(request);
  if (!point && request.element_token === undefined && request.element_index === undefined) {
    throw invalidArguments('There is nothing to click.', 'Give element_token, or x and y.');
  }
  if (point && isForDesktop(request)) {
    return actOnDesktop(caller, request, [gestureAt(await locate(caller, undefined, request, point))]);
  }
  return act(caller, withoutFillerIndex(request), async (action) => {
    const at = point && (await locate(caller, action.window, request, point));
    const obstacle = await action.obstacleTo(gestureAt(at ?? action.window.bounds));
    const [under, overlapping] = at ? controlsAt(action.before.look, at) : [];
    // Where an app ignores the pointer, a point still names the one control that is there.
    const element = action.element ?? (obstacle && under && !overlapping ? await action.revalidate(under) : undefined);
    action.element = element ?? (overlapping ? undefined : under);
    if (action.mode === 'background' && (element ?? under)?.states.grabsKeyboard) {
      throw backgroundUnavailable("what it opens would hold the person's keyboard", 'Use invoke_menu or set_value');
    }
    const kind = element && button === 'left' && modifiers.length === 0 ? actionForClick(element, count) : undefined;
    if (!kind && obstacle) throw backgroundUnavailable(obstacle);
    const gesture = kind ? undefined : gestureAt(at ?? pointOn(action, element!));
    return action.deliver(async () => {
      if (kind === 'focus') await action.holdKeyboard();
      await (gesture ? action.send(gesture) : action.perform(element!, { kind } as UiAction));
      if (kind === 'focus') return judgeFocus(action, element!);
      return judgeClick(action, button === 'left' ? element : undefined, count);
    });
  });
}

/** Moves, scrolls and drags often change only pixels, so seeing no change proves nothing. */
export async function observeMotion(action: Action): Promise<Observation> {
  return combine(await action.observe({ brief: true }), { doubts: ['only pixels may have changed'] });
}

async function sendMotion(
  caller: Caller,
  request: PointRequest,
  build: (at: Point, window?: DesktopWindow) => PointerGesture | Promise<PointerGesture>,
): Promise<Outcome> {
  const point = givenPoint(request);
  if (isForDesktop(request)) {
    if (!point) throw invalidArguments('scope:"desktop" needs x and y.');
    return actOnDesktop(caller, request, [await build(await locate(caller, undefined, request, point))]);
  }
  return act(caller, withoutFillerIndex(request), async (action) => {
    const { window, element } = action;
    const otherwise = (): Point => (element ? pointOn(action, element) : centreOf(window.bounds));
    const gesture = await build(point ? await locate(caller, window, request, point) : otherwise(), window);
    const obstacle = await action.obstacleTo(gesture);
    if (obstacle) throw backgroundUnavailable(obstacle);
    return action.deliver(async () => {
      await action.send(gesture);
      return observeMotion(action);
    });
  });
}

export function moveCursor(caller: Caller, request: PointRequest): Promise<Outcome> {
  return sendMotion(caller, request, (at) => ({ kind: 'move', at }));
}

export function scroll(
  caller: Caller,
  request: PointRequest & { direction: Direction; amount?: number },
): Promise<Outcome> {
  const { direction, amount: notches = DEFAULT_NOTCHES } = request;
  return sendMotion(caller, request, (at) => ({ kind: 'scroll', at, direction, notches }));
}

type DragRequest = Omit<ClickRequest, 'x' | 'y'> &
  Record<'from_x' | 'from_y' | 'to_x' | 'to_y', number> & { steps?: number; duration_ms?: number };

export function drag(caller: Caller, request: DragRequest): Promise<Outcome> {
  const { from_x: x, from_y: y, to_x, to_y, button = 'left', steps, duration_ms: durationMs } = request;
  const modifiers = parseModifiers(request.modifier);
  return sendMotion(caller, { ...request, x, y }, async (at, window) => {
    const to = await locate(caller, window, request, { x: to_x, y: to_y });
    return { kind: 'drag', at, to, button, modifiers, steps, durationMs };
  });
}
