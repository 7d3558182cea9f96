// A mouse button that stays down between calls. It is the window's alone: the person's mouse is not touched.
import { briefly } from '../../contract/deadline.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { act, type Action, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import type { Button, Desktop, DesktopWindow, Gesture, Point } from '../desktop.js';
import { dragPath } from '../geometry.js';
import { paced } from '../pacing.js';
import { observeMotion } from './pointer.js';
import { focusPoint, type PointRequest } from './points.js';

type Hold = Extract<Gesture, { kind: 'hold' }>;

interface Held {
  desktop: Desktop;
  window: DesktopWindow;
  last: Hold;
}

const heldButton: Resource<{ now?: Held }, Session> = {
  create: () => ({}),
  release: ({ now }) =>
    now &&
    briefly((deadline) => now.desktop.input.send(now.window, { ...now.last, phase: 'up' }, 'background', deadline)),
};

/** Sends the parts, and keeps track of the button however far they get. */
async function send(action: Action, parts: Hold[], durationMs?: number): Promise<Outcome> {
  const { caller, desktop, window } = action;
  const held = caller.session.use(heldButton);
  return action.deliver(async () => {
    for await (const last of paced(parts, durationMs, caller.call.deadline)) {
      held.now = last.phase === 'up' ? undefined : { desktop, window, last };
      await action.send(last);
    }
    return observeMotion(action);
  });
}

export function pressButton(caller: Caller, request: PointRequest & { button?: Button }): Promise<Outcome> {
  return act(caller, request, async (action) => {
    const { now } = caller.session.use(heldButton);
    if (now) throw invalidArguments(`The ${now.last.button} button is down already.`, 'Call mouse_button_up first.');
    const at = (await focusPoint(caller, action.window, request))!;
    const down: Hold = { kind: 'hold', phase: 'down', at, from: at, button: request.button ?? 'left' };
    const obstacle = await action.obstacleTo(down);
    if (!obstacle) return send(action, [down]);
    const hint = 'Use drag with delivery_mode:"foreground".';
    throw new SidehandError('background_unavailable', `The button cannot be held here: ${obstacle}.`, hint);
  });
}

async function whileHeld(
  caller: Caller,
  request: PointRequest,
  work: (action: Action, last: Hold, to: Point) => Promise<Outcome>,
): Promise<Outcome> {
  const held = caller.session.use(heldButton);
  const { desktop, window } = held.now ?? {};
  if (window && !(await desktop?.windows.list())?.some(({ id }) => id === window.id)) held.now = undefined;
  if (!window || !held.now) throw invalidArguments('No button is down.', 'Call mouse_button_down first.');
  if ((request.pid ?? window.pid) !== window.pid || (request.window_id ?? window.id) !== window.id) {
    const message = `The button is down in window ${window.id} of process ${window.pid}.`;
    throw new SidehandError('target_mismatch', message, 'Leave pid and window_id out.');
  }
  const { last } = held.now;
  return act(caller, { window_id: window.id }, async (action) =>
    work(action, last, (await focusPoint(caller, action.window, request)) ?? last.at),
  );
}

export function dragHeld(
  caller: Caller,
  request: PointRequest & { steps?: number; duration_ms?: number },
): Promise<Outcome> {
  return whileHeld(caller, request, (action, last, to) => {
    const points = dragPath({ at: last.at, to, steps: request.steps });
    const moves = points.map((at): Hold => ({ ...last, phase: 'move', at }));
    return send(action, moves, request.duration_ms);
  });
}

export function releaseButton(caller: Caller, request: PointRequest): Promise<Outcome> {
  return whileHeld(caller, request, (action, last, at) => send(action, [{ ...last, phase: 'up', at }]));
}
