import { ignore } from '../../../../contract/debug.js';
import type { Deadline } from '../../../../contract/deadline.js';
import { SidehandError, unsupported } from '../../../../contract/errors.js';
import type { Bitmap, DesktopWindow, Rect } from '../../../desktop.js';
import { contains, intersection } from '../../../geometry.js';
import { fromBgrx } from '../../pixels.js';
import { caughtUp, nextPaint, paintingEnded } from './catch-up.js';
import { XConnection, type DisplayAccess } from './connection.js';
import { boundsOf, frameOf, isViewable } from './windows.js';

const ALL_PLANES = 0xffffffff;
const FIRST_PAINT_MS = 1_000;

async function readPixels(x: XConnection, drawable: number, { width, height }: Rect): Promise<Bitmap> {
  const { data } = await x.request('GetImage', 2, drawable, 0, 0, width, height, ALL_PLANES);
  if (data.length < width * height * 4) {
    throw unsupported('The display has fewer than 24 bits to a pixel.', 'Start it with a depth of 24.');
  }
  return fromBgrx(width, height, data);
}

export async function captureDesktop(x: XConnection): Promise<Bitmap> {
  return readPixels(x, x.root, await boundsOf(x, x.root));
}

/** Whether all of the window is on the screen, with nothing over it. */
async function isInFullView(x: XConnection, { id, bounds }: DesktopWindow): Promise<boolean> {
  const screen = await boundsOf(x, x.root);
  const corner = { x: bounds.x + bounds.width - 1, y: bounds.y + bounds.height - 1 };
  if (!contains(screen, bounds) || !contains(screen, corner)) return false;
  const frame = await frameOf(x, id);
  const { children } = await x.request('QueryTree', x.root);
  const covers = async (other: number): Promise<boolean> =>
    (await isViewable(x, other)) && intersection(await boundsOf(x, other), bounds) !== undefined;
  const above = children.slice(children.indexOf(frame) + 1);
  const covering = await Promise.all(above.map((id) => covers(id).catch(ignore('looking at a window above', false))));
  return !covering.includes(true);
}

/** Every window under a compositor has its own pixel buffer, and so has one with an alpha channel. */
async function hasOwnBuffer(x: XConnection, id: number): Promise<boolean> {
  const compositor = await x.request('GetSelectionOwner', await x.atom(`_NET_WM_CM_S${x.display.client.screenNum}`));
  return compositor !== 0 || (await x.request('GetGeometry', id)).depth === 32;
}

/** X keeps no pixels for what is covered: the window is given a buffer of its own, and repaints into it. */
async function captureCovered(access: DisplayAccess, window: DesktopWindow, deadline: Deadline): Promise<Bitmap> {
  const x = await XConnection.open(access);
  try {
    const [composite, damage] = await Promise.all([x.extension('composite'), x.extension('damage'), x.watchRoot()]);
    const buffered = await hasOwnBuffer(x, window.id);
    damage.Create(x.newId(), window.id, 0);
    composite.RedirectWindow(window.id, 0);
    await x.sync();
    const painting = !buffered && (await nextPaint(x, FIRST_PAINT_MS, deadline.signal));
    // Without a repaint the buffer holds whatever covered the window, and a frozen app is the likely cause.
    if (painting === undefined) await caughtUp(x, window, deadline);
    if (painting) await paintingEnded(x, deadline.signal);
    const pixmap = x.newId();
    composite.NameWindowPixmap(window.id, pixmap);
    return await readPixels(x, pixmap, window.bounds);
  } finally {
    x.close();
  }
}

export async function captureWindow(x: XConnection, window: DesktopWindow, deadline: Deadline): Promise<Bitmap> {
  if (!window.onScreen) {
    throw new SidehandError(
      'background_unavailable',
      'The window is minimized or on another workspace, so it has no pixels.',
      'Read its tree instead, or show it with restore_window or bring_to_front.',
    );
  }
  return (await isInFullView(x, window))
    ? readPixels(x, window.id, window.bounds)
    : captureCovered(x.access, window, deadline);
}
