// The two ways to act on a window: leaving the person's focus alone, or borrowing it and giving it back.
import { ignore } from '../../contract/debug.js';
import type { Deadline } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import type { Call } from '../../session/call.js';
import type { Desktop, DesktopWindow, Release } from '../desktop.js';

const ACTIVATION_MS = 2_000;
/** A dialog may open well after the action that asked for it has been answered. */
const LATE_WINDOW_MS = 3_000;

/** The app, and the window of it, that must not take the focus. */
export interface Subject {
  /** Absent for an app that has no window yet. */
  windowId?: number;
  isOurs: (pid: number) => boolean | Promise<boolean>;
  /** The work is done in a page that the window shows. */
  inPage?: boolean;
}

export function subjectOf({ id, pid }: DesktopWindow): Subject {
  return { windowId: id, isOurs: (other) => other === pid };
}

async function activate(desktop: Desktop, windowId: number, deadline?: Deadline): Promise<boolean> {
  const attempt = async (): Promise<boolean> => {
    if ((await desktop.focus.active()) === windowId) return true;
    await desktop.focus.activate(windowId);
    return false;
  };
  return readUntil(attempt, Boolean, ACTIVATION_MS, deadline);
}

export async function raiseAndFocus(desktop: Desktop, window: DesktopWindow, deadline: Deadline): Promise<void> {
  await desktop.focus.activate(window.id);
  if (await activate(desktop, window.id, deadline)) return;
  throw new SidehandError(
    'foreground_changed',
    'The window did not come to the front.',
    'A dialog or a locked screen may be in the way: call list_windows.',
  );
}

/** Never throws: the action has happened, and its result must not be lost because the focus could not be restored. */
async function giveBack(desktop: Desktop, call: Call, userWindow: number): Promise<void> {
  call.report({ focus_restored: await activate(desktop, userWindow).catch(ignore('giving the focus back', false)) });
}

/** A move that the person made to another app does not count. */
async function hasTakenFocus(desktop: Desktop, userWindow: number, { isOurs }: Subject): Promise<boolean> {
  const active = await desktop.focus.active();
  if (active === userWindow) return false;
  const windows = new Map((await desktop.windows.list()).map((window) => [window.id, window]));
  const belongs = async (id = 0): Promise<boolean> => {
    const window = windows.get(id);
    return window !== undefined && ((await isOurs(window.pid)) || (await belongs(window.ownerId)));
  };
  // An app's own dialog is expected to take over from the window that the person is in.
  return windows.has(userWindow) && !(await belongs(userWindow)) && belongs(active);
}

/** Runs `work` with the subject kept from the front. If it got there all the same, says `focus_restored`. */
export async function inBackground<T>(
  desktop: Desktop,
  call: Call,
  subject: Subject,
  work: () => Promise<T>,
): Promise<T> {
  const { focus } = desktop;
  const { windowId, isOurs, inPage } = subject;
  const reportTaken = (): void => call.report({ focus_restored: true });
  const [userWindow, stopWatching] = await Promise.all([focus.active(), focus.guardNewWindows?.(isOurs, reportTaken)]);
  const block = (id: number): Promise<Release> =>
    (inPage ? focus.blockForPage?.(id) : undefined) ?? focus.blockActivation(id);
  const unblock = windowId === undefined || windowId === userWindow ? undefined : await block(windowId);
  try {
    return await work();
  } finally {
    const stopLateWatch = await focus.guardNewWindows?.(isOurs, () => undefined, true);
    if (stopLateWatch) setTimeout(() => void stopLateWatch(), LATE_WINDOW_MS).unref();
    await unblock?.();
    await stopWatching?.();
    const isTaken =
      userWindow !== undefined &&
      (await hasTakenFocus(desktop, userWindow, subject).catch(ignore('checking the focus', false)));
    if (isTaken) await giveBack(desktop, call, userWindow);
  }
}

/** Brings the window to the front, runs `work`, and puts focus and stacking back. */
export async function inForeground<T>(
  desktop: Desktop,
  call: Call,
  window: DesktopWindow,
  work: () => Promise<T>,
): Promise<T> {
  const [userWindow, before] = await Promise.all([desktop.focus.active(), desktop.windows.list()]);
  const above = before.find(({ zIndex }) => window.zIndex !== null && zIndex === window.zIndex + 1);
  try {
    await raiseAndFocus(desktop, window, call.deadline);
    return await work();
  } finally {
    const stillOpen = (await desktop.windows.list()).some(({ id }) => id === userWindow);
    if (userWindow !== undefined && userWindow !== window.id && stillOpen) {
      await giveBack(desktop, call, userWindow);
      if (above) await desktop.windows.placeBelow?.(window.id, above.id);
    }
  }
}
