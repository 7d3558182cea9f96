import { ignore } from '../../../../contract/debug.js';
import { unsupported } from '../../../../contract/errors.js';
import type { DesktopWindow, Display, Rect, WindowState } from '../../../desktop.js';
import { intersection } from '../../../geometry.js';
import type { XConnection } from './connection.js';

const VIEWABLE = 2;
const CLIENT_PID = 2;
/** Marks an EWMH request as made on the person's behalf, which window managers don't second-guess. */
export const FROM_PAGER = 2;
const STATIC_GRAVITY = 10;
const ALL_FOUR_SIDES = 0xf00;
const ICONIC = 3;

/** Managed windows, the farthest first. */
export function stackingOrder(x: XConnection): Promise<number[]> {
  return x.numbers(x.root, '_NET_CLIENT_LIST_STACKING');
}

export async function activeWindow(x: XConnection): Promise<number | undefined> {
  return (await x.numbers(x.root, '_NET_ACTIVE_WINDOW'))[0] || undefined;
}

export async function managerName(x: XConnection): Promise<string> {
  const [id] = await x.numbers(x.root, '_NET_SUPPORTING_WM_CHECK');
  return id ? (await x.property(id, '_NET_WM_NAME')).data.toString() : '';
}

/** Asks the X-Resource extension first, because a sandboxed app's _NET_WM_PID is from its own pid namespace. */
export async function pidOf(x: XConnection, id: number): Promise<number> {
  const known = await x
    .extension('res')
    .then((res) =>
      x.reply<{ value: number[] }[]>((done) => res.QueryClientIds([{ client: id, mask: CLIENT_PID }], done)),
    )
    .catch(ignore("asking for a window's pid", []));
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
  const [pid, bounds, viewable, hidden, modal, tall, wide, title, oldTitle, classes, [ownerId]] = await Promise.all([
    pidOf(x, id),
    boundsOf(x, id),
    isViewable(x, id),
    hasState(x, id, 'HIDDEN'),
    hasState(x, id, 'MODAL'),
    hasState(x, id, 'MAXIMIZED_VERT'),
    hasState(x, id, 'MAXIMIZED_HORZ'),
    x.property(id, '_NET_WM_NAME'),
    x.property(id, 'WM_NAME'),
    x.property(id, 'WM_CLASS'),
    x.numbers(id, 'WM_TRANSIENT_FOR'),
  ]);
  const size = tall && wide ? 'maximized' : 'normal';
  return {
    id,
    pid,
    appName: classes.data.toString().split('\0')[1] ?? '',
    title: title.data.toString() || oldTitle.data.toString('latin1'),
    bounds,
    zIndex,
    onScreen: viewable && !hidden,
    state: hidden ? 'minimized' : size,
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

export async function setWindowState(x: XConnection, window: DesktopWindow, state: WindowState): Promise<void> {
  const { id } = window;
  if (state === 'minimized') return x.askManager(id, 'WM_CHANGE_STATE', [ICONIC]);
  if (window.state === 'minimized') await x.request('MapWindow', id);
  for (const axis of ['MAXIMIZED_VERT', 'MAXIMIZED_HORZ']) await setState(x, id, axis, state === 'maximized');
}

export async function closeWindow(x: XConnection, id: number): Promise<void> {
  // The window manager would kill an app that does not take this request.
  if (!(await x.numbers(id, 'WM_PROTOCOLS')).includes(await x.atom('WM_DELETE_WINDOW'))) {
    throw unsupported('This window takes no request to close.', 'Close it through its own controls.');
  }
  await x.askManager(id, '_NET_CLOSE_WINDOW', [0, FROM_PAGER]);
}

/** The server lists the primary monitor first. */
export async function listDisplays(x: XConnection): Promise<Display[]> {
  const xinerama = await x.extension('xinerama');
  const monitors = await x.reply<Rect[]>((done) => xinerama.QueryScreens(done));
  const all = monitors.length > 0 ? monitors : [await boundsOf(x, x.root)];
  return all.map((bounds, index) => ({ bounds, primary: index === 0 }));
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
