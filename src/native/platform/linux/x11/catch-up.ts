// X is asynchronous: these say when an app, or the window manager, has dealt with what it was sent.
import { ignore } from '../../../../contract/debug.js';
import type { Deadline } from '../../../../contract/deadline.js';
import type { DesktopWindow } from '../../../desktop.js';
import { APP_PATIENCE_MS, notResponding } from '../frozen.js';
import type { XConnection } from './connection.js';
import { x11, type XEvent } from './protocol.js';
import { stackingOrder } from './windows.js';

const MANAGER_PATIENCE_MS = 500;
const PAINT_GAP_MS = 60;
const MOST_PAINTS = 8;

/**
 * Whether the app has, within `ms`, taken every event sent to it so far. Undefined if it does not support
 * _NET_WM_PING: https://specifications.freedesktop.org/wm/latest/ar01s06.html
 */
export async function ping(x: XConnection, id: number, ms: number, signal?: AbortSignal): Promise<boolean | undefined> {
  const [protocols, question] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
  const spoken = await x.numbers(id, 'WM_PROTOCOLS').catch(ignore("reading a window's protocols", [] as number[]));
  if (!spoken.includes(question)) return undefined;
  const data = [question, x.newId(), id];
  const message = { name: 'ClientMessage', format: 32, wid: id, message_type: protocols, data };
  const answer = await x.eventAfter(
    () => x.post('SendEvent', id, 0, 0, message),
    (event) =>
      event.name === 'ClientMessage'
        ? event.data[0] === question && event.data[1] === data[1]
        : (event.name === 'DestroyNotify' || event.name === 'ReparentNotify') && event.wid === id,
    ms,
    signal,
  );
  return answer !== undefined;
}

/** `ping`, with an app that does not answer as an error. False where it has no way to. */
export async function caughtUp(x: XConnection, window: DesktopWindow, deadline: Deadline): Promise<boolean> {
  const answered = await ping(x, window.id, APP_PATIENCE_MS, deadline.signal);
  if (answered === false && (await stackingOrder(x)).includes(window.id)) throw notResponding(window.pid);
  return answered !== undefined;
}

/** Settles once the window manager has dealt with everything that it was asked or told so far. */
export async function managerCaughtUp(x: XConnection): Promise<void> {
  // Even a window that is never shown is resized through the manager. Asking for its frame would do too, but Openbox
  // may crash if the window has gone by the time it comes to that request.
  const probe = await x.createWindow(x11.eventMask.StructureNotify);
  await x.eventAfter(
    () => x.post('ConfigureWindow', probe, { width: 2 }),
    (event) => event.name === 'ConfigureNotify' && event.wid === probe,
    MANAGER_PATIENCE_MS,
  );
  x.post('DestroyWindow', probe);
}

/** For a connection that watches a window with the DAMAGE extension. Undefined if nothing is painted within `ms`. */
export function nextPaint(x: XConnection, ms: number, signal?: AbortSignal): Promise<XEvent | undefined> {
  const isPaint = ({ name }: XEvent): boolean => name === 'DamageNotify';
  return x.eventAfter(() => undefined, isPaint, ms, signal);
}

/** Waits for a gap between paints. An animation has none, so their number is limited. */
export async function paintingEnded(x: XConnection, signal?: AbortSignal): Promise<void> {
  for (let paints = 0; paints < MOST_PAINTS; paints++) if (!(await nextPaint(x, PAINT_GAP_MS, signal))) return;
}
