import type { Deadline } from '../../../../contract/deadline.js';
import type { DesktopWindow, Rect } from '../../../desktop.js';
import { intersection } from '../../../geometry.js';
import { APP_PATIENCE_MS, notResponding, unsupported } from '../missing.js';
import type { XConnection } from './connection.js';
import { x11 } from './protocol.js';

const VIEWABLE = 2;
const CLIENT_PID = 2;
/** Marks an EWMH request as made on the person's behalf, which window managers don't second-guess. */
export const FROM_PAGER = 2;
const STATIC_GRAVITY = 10;
const ALL_FOUR_SIDES = 0xf00;
const ABOVE = 0;
const MANAGER_PATIENCE_MS = 500;

/** Managed windows, the farthest first. */
export function stackingOrder(x: XConnection): Promise<number[]> {
  return x.numbers(x.root, '_NET_CLIENT_LIST_STACKING');
}

export async function activeWindow(x: XConnection): Promise<number | undefined> {
  return (await x.numbers(x.root, '_NET_ACTIVE_WINDOW'))[0] || undefined;
}

/** The server's word comes first: an app in a sandbox states a pid that means nothing outside it. */
export async function pidOf(x: XConnection, id: number): Promise<number> {
  const known = await x
    .extension('res')
    .then((res) =>
      x.reply<{ value: number[] }[]>((done) => res.QueryClientIds([{ client: id, mask: CLIENT_PID }], done)),
    )
    .catch(() => []);
  return known[0]?.value[0] ?? (await x.numbers(id, '_NET_WM_PID'))[0] ?? 0;
}

export async function boundsOf(x: XConnection, id: number): Promise<Rect> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.request('GetGeometry', id),
    x.request('TranslateCoordinates', id, x.root, 0, 0),
  ]);
  return { x: destX, y: destY, width, height };
}

/** The window manager's frame around a window, or the window itself where it has none. */
export async function frameOf(x: XConnection, id: number): Promise<number> {
  const { parent } = await x.request('QueryTree', id);
  return parent === x.root ? id : frameOf(x, parent);
}

export async function isViewable(x: XConnection, id: number): Promise<boolean> {
  return (await x.request('GetWindowAttributes', id)).mapState === VIEWABLE;
}

export async function hasState(x: XConnection, id: number, state: string): Promise<boolean> {
  return (await x.numbers(id, '_NET_WM_STATE')).includes(await x.atom(`_NET_WM_STATE_${state}`));
}

export async function setState(x: XConnection, id: number, state: string, on: boolean): Promise<void> {
  await x.askManager(id, '_NET_WM_STATE', [Number(on), await x.atom(`_NET_WM_STATE_${state}`), 0, FROM_PAGER]);
}

async function describe(x: XConnection, id: number, zIndex: number): Promise<DesktopWindow> {
  const [pid, bounds, viewable, hidden, modal, title, oldTitle, classes, [ownerId]] = await Promise.all([
    pidOf(x, id),
    boundsOf(x, id),
    isViewable(x, id),
    hasState(x, id, 'HIDDEN'),
    hasState(x, id, 'MODAL'),
    x.property(id, '_NET_WM_NAME'),
    x.property(id, 'WM_NAME'),
    x.property(id, 'WM_CLASS'),
    x.numbers(id, 'WM_TRANSIENT_FOR'),
  ]);
  return {
    id,
    pid,
    appName: classes.data.toString().split('\0')[1] ?? '',
    title: title.data.toString() || oldTitle.data.toString('latin1'),
    bounds,
    zIndex,
    onScreen: viewable && !hidden,
    ...(ownerId && ownerId !== x.root && { ownerId, modal }),
  };
}

export async function listWindows(x: XConnection): Promise<DesktopWindow[]> {
  const ids = await stackingOrder(x);
  if (ids.length === 0 && (await x.numbers(x.root, '_NET_SUPPORTING_WM_CHECK')).length === 0) {
    throw unsupported('No window manager runs on this display.', 'Start one, such as openbox.');
  }
  // A window may close while it is being read.
  const read = await Promise.allSettled(ids.map((id, index) => describe(x, id, index)));
  return read.flatMap((window) => (window.status === 'fulfilled' ? [window.value] : []));
}

export async function setFrame(x: XConnection, id: number, frame: Rect): Promise<void> {
  for (const state of ['FULLSCREEN', 'MAXIMIZED_VERT', 'MAXIMIZED_HORZ']) await setState(x, id, state, false);
  const flags = STATIC_GRAVITY | ALL_FOUR_SIDES | (FROM_PAGER << 12);
  await x.askManager(id, '_NET_MOVERESIZE_WINDOW', [flags, frame.x >>> 0, frame.y >>> 0, frame.width, frame.height]);
}

/** Those of `order` that are among `ids`, followed by their dialogs, which belong above them. */
export async function withDialogs(x: XConnection, ids: number[], order: number[]): Promise<number[]> {
  const owners = await Promise.all(order.map((id) => x.numbers(id, 'WM_TRANSIENT_FOR').catch((): number[] => [])));
  const dialogs = order.filter((_, index) => ids.includes(owners[index]![0] ?? 0));
  return [...order.filter((id) => ids.includes(id) && !dialogs.includes(id)), ...dialogs];
}

/** Done by raising what must end up above, since some window managers ignore a request's sibling. */
export async function placeBelow(x: XConnection, ids: number[], sibling: number): Promise<void> {
  const current = await stackingOrder(x);
  const moved = await withDialogs(x, ids, current);
  const wanted = current.filter((id) => !moved.includes(id));
  if (!wanted.includes(sibling)) return;
  wanted.splice(wanted.indexOf(sibling), 0, ...moved);
  let inPlace = 0;
  for (const id of current) if (id === wanted[inPlace]) inPlace++;
  if (inPlace === wanted.length) return;
  await Promise.all(wanted.slice(inPlace).map((id) => x.askManager(id, '_NET_RESTACK_WINDOW', [FROM_PAGER, 0, ABOVE])));
  await managerCaughtUp(x);
}

/** Whether the app has, within `ms`, taken every event sent to it so far. Undefined where it has no way to say so. */
export async function ping(x: XConnection, id: number, ms: number, signal?: AbortSignal): Promise<boolean | undefined> {
  const [protocols, question] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
  const spoken = await x.numbers(id, 'WM_PROTOCOLS').catch((): number[] => []);
  if (!spoken.includes(question)) return undefined;
  const data = [question, x.newId(), id];
  const message = { name: 'ClientMessage', format: 32, wid: id, message_type: protocols, data };
  const answer = await x.eventAfter(
    () => x.post('SendEvent', id, 0, 0, message),
    (event) =>
      event.name === 'ClientMessage'
        ? event.data[0] === question && event.data[1] === data[1]
        : /^(Destroy|Reparent)Notify$/.test(event.name) && event.wid === id,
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

/** The menus and bubbles that are open over a window. The window manager knows nothing of them. */
export async function popupsOf(x: XConnection, window: DesktopWindow): Promise<Rect[]> {
  const { children } = await x.request('QueryTree', x.root);
  const read = await Promise.allSettled(
    children.map(async (child) => {
      const { mapState, overrideRedirect } = await x.request('GetWindowAttributes', child);
      if (!overrideRedirect || mapState !== VIEWABLE) return [];
      const [[owner], bounds] = await Promise.all([x.numbers(child, 'WM_TRANSIENT_FOR'), boundsOf(x, child)]);
      // Chromium's menus name no owner.
      const isOver = !owner && intersection(bounds, window.bounds) && (await pidOf(x, child)) === window.pid;
      return owner === window.id || isOver ? [bounds] : [];
    }),
  );
  return read.flatMap((popup) => (popup.status === 'fulfilled' ? popup.value : []));
}
