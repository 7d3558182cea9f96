import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import { bySystem, type Outcome } from '../action/action.js';
import { reportChanges } from '../action/changes.js';
import { inBackground, raiseAndFocus, subjectOf } from '../action/focus.js';
import { inTurn } from '../action/turns.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow, Rect, WindowState } from '../desktop.js';
import { describeRect, sameRect } from '../geometry.js';
import { desktopOf } from '../platform/index.js';
import { allWindows, findWindow, windowInfo, type WindowAddress } from './windows.js';

const MOVE_MS = 1_000;
/** How long a window may take to change its state, or its app to close it or ask. */
const STATE_MS = 3_000;

export async function setWindowFrame(caller: Caller, request: WindowAddress & Partial<Rect>): Promise<Outcome> {
  const { call } = caller;
  const window = await findWindow(caller, request);
  const { bounds: old } = window;
  const { x = old.x, y = old.y, width = old.width, height = old.height } = request;
  const wanted = { x, y, width, height };
  return inTurn(caller, window.id, async () => {
    const { windows } = await desktopOf(caller.session);
    call.sending('system_api');
    await windows.setFrame(window, wanted);
    const read = async (): Promise<Rect> => (await findWindow(caller, { window_id: window.id })).bounds;
    const bounds = await readUntil(read, (now) => sameRect(now, wanted), MOVE_MS, call.deadline);
    call.report({ bounds });
    if (sameRect(bounds, wanted)) return bySystem({ evidence: ['state_changed'] });
    throw new SidehandError(
      'expectation_failed',
      `The window is ${describeRect(bounds)}, not ${describeRect(wanted)}.`,
      'The app or the window manager limits its frame.',
    );
  });
}

export async function setWindowState(caller: Caller, address: WindowAddress, state: WindowState): Promise<Outcome> {
  const { call } = caller;
  const [window, desktop] = await Promise.all([findWindow(caller, address), desktopOf(caller.session)]);
  const read = async (): Promise<DesktopWindow | undefined> =>
    (await allWindows(caller)).find(({ id }) => id === window.id);
  const change = async (): Promise<DesktopWindow | undefined> => {
    call.sending('system_api');
    await desktop.windows.setState(window, state);
    return readUntil(read, (now) => (now?.state ?? state) === state, STATE_MS, call.deadline);
  };
  const now = await inTurn(caller, window.id, () =>
    state === 'minimized' ? change() : inBackground(desktop, call, subjectOf(window), change),
  );
  call.report({ window: now && windowInfo(now) });
  if (!now?.state) return bySystem({ doubts: ["the window's state cannot be read"] });
  if (now.state === state) return bySystem({ evidence: ['state_changed'] });
  const hint = 'The app or the window manager does not allow that. A tiling one may have no such state.';
  throw new SidehandError('expectation_failed', `The window is ${now.state}, not ${state}.`, hint);
}

/** An app may open a dialog about unsaved work instead of closing. */
type Closing = { closed: boolean; opened: DesktopWindow[] };

export async function closeWindow(caller: Caller, address: WindowAddress): Promise<Outcome & { closed: boolean }> {
  const { call } = caller;
  const [window, desktop] = await Promise.all([findWindow(caller, address), desktopOf(caller.session)]);
  const close = async (): Promise<Closing> => {
    const known = new Set((await allWindows(caller)).map(({ id }) => id));
    const read = async (): Promise<Closing> => {
      const now = await allWindows(caller);
      const opened = now.filter(({ id, pid }) => pid === window.pid && !known.has(id));
      return { closed: !now.some(({ id }) => id === window.id), opened };
    };
    call.deadline.check();
    await desktop.windows.close(window);
    call.markSent();
    return readUntil(read, ({ closed, opened }) => closed || opened.length > 0, STATE_MS, call.deadline);
  };
  const { closed, opened } = await inTurn(caller, window.id, () =>
    inBackground(desktop, call, subjectOf(window), close),
  );
  if (opened.length > 0) reportChanges(caller, { windows_opened: opened.map(windowInfo) });
  return { ...bySystem(closed ? { evidence: ['state_changed'] } : { doubts: ['the window is still open'] }), closed };
}

export async function bringToFront(caller: Caller, request: WindowAddress): Promise<Outcome & { window_id: number }> {
  const window = await findWindow(caller, request);
  return inTurn(caller, 'foreground', async () => {
    const desktop = await desktopOf(caller.session);
    caller.call.sending('system_api', 'foreground');
    await raiseAndFocus(desktop, window, caller.call.deadline);
    return { ...bySystem({ evidence: ['state_changed'] }, 'foreground'), window_id: window.id };
  });
}
