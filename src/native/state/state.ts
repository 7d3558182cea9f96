// What the reading tools return: a window's tree and picture, the desktop's picture, and a closer look at either.
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { findWindow, listWindows, windowInfo, type WindowAddress } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow } from '../desktop.js';
import { desktopOf } from '../platform/index.js';
import type { WindowInfo, ElementInfo, Picture } from '../results.js';
import { planCapture, requireUnmoved, staleCapture, toDesktop } from './coordinates.js';
import { listElements, look } from './look.js';
import { encodePicture } from './picture.js';
import { seenBy, type Capture } from './seen.js';
import { matching } from './tree.js';

/** Wrappers, which are walked and not shown, outnumber the elements several times. */
const NODES_PER_ELEMENT = 4;
const ZOOMED_SIDE_PX = 1_000;
const MOST_ZOOM = 4;

interface PictureRequest {
  screenshot_out_file?: string;
  max_image_dimension?: number;
}

interface StateRequest extends WindowAddress, PictureRequest {
  query?: string;
  include_screenshot?: boolean;
  max_elements?: number;
  max_depth?: number;
}

interface WindowState extends WindowInfo, Partial<Picture> {
  snapshot_id: string;
  tree_markdown: string;
  elements: ElementInfo[];
  complete: boolean;
  total_element_count: number;
  note?: string;
}

async function takeScreenshot(caller: Caller, window: DesktopWindow | undefined, capture: Capture, file?: string) {
  const { screen } = await desktopOf(caller.session);
  return encodePicture(await screen.capture(window, caller.call.deadline), capture, file);
}

export async function windowState(caller: Caller, request: StateRequest): Promise<WindowState> {
  const { query, max_elements: most, max_depth: deepest = Infinity, screenshot_out_file: file } = request;
  const window = await findWindow(caller, request);
  const capture = planCapture(window.id, window.bounds, { maxSide: request.max_image_dimension });
  const [found, picture] = await Promise.all([
    look(caller, window, { maxNodes: Math.max(LIMITS.maxNodes, (most ?? 0) * NODES_PER_ELEMENT) }),
    request.include_screenshot || file ? takeScreenshot(caller, window, capture, file) : undefined,
  ]);
  const seen = seenBy(caller.session);
  // Elements' frames are in the picture's pixels, so the mapping holds even where no picture was asked for.
  seen.addCapture(capture);
  const snapshot = seen.newSnapshot(window, request.max_image_dimension);
  const wanted = (query ? matching(found.entries, query) : found.entries).filter(({ depth }) => depth < deepest);
  const maxChars = most ? Infinity : LIMITS.resultChars;
  const listed = listElements(snapshot, window, wanted.slice(0, most ?? LIMITS.nodes), maxChars);
  const omitted = wanted.length - listed.elements.length;
  const notes = [
    found.note,
    !found.note && found.entries.length === 0 && 'The app exposes no elements in this window. Use a screenshot.',
    query && found.entries.length > 0 && wanted.length === 0 && 'Nothing matches the query.',
    omitted > 0 && `${omitted} more elements: give a query, or a larger max_elements.`,
    !found.complete && !found.obstacle && 'The window holds more than was read.',
    found.entries.some(({ role }) => role === 'filechooser') && 'set_value on the filechooser enters a full path.',
    found.skippedPage && 'The page itself is read with get_browser_state.',
  ];
  return {
    ...windowInfo(window),
    snapshot_id: snapshot.id,
    ...listed,
    complete: found.complete && omitted === 0,
    total_element_count: found.entries.length,
    note: notes.filter(Boolean).join(' ') || undefined,
    ...picture,
  };
}

/** A window's picture alone, which leaves its tokens valid. */
export async function windowPicture(
  caller: Caller,
  request: WindowAddress & PictureRequest,
): Promise<WindowInfo & Picture> {
  const window = await findWindow(caller, request);
  const capture = planCapture(window.id, window.bounds, { maxSide: request.max_image_dimension });
  const picture = await takeScreenshot(caller, window, capture, request.screenshot_out_file);
  seenBy(caller.session).addCapture(capture);
  return { ...windowInfo(window), ...picture };
}

export async function desktopState(
  caller: Caller,
  request: PictureRequest,
): Promise<Picture & { windows: WindowInfo[] }> {
  caller.host.policy.requireDesktop();
  const bounds = await (await desktopOf(caller.session)).screen.bounds();
  const capture = planCapture(undefined, bounds, { maxSide: request.max_image_dimension });
  const picture = await takeScreenshot(caller, undefined, capture, request.screenshot_out_file);
  seenBy(caller.session).addCapture(capture);
  return { ...picture, windows: await listWindows(caller, { on_screen_only: true }) };
}

/** The picture that x,y refer to, provided that its subject has not moved since. */
export async function captureFor(caller: Caller, window: DesktopWindow | undefined, id?: string): Promise<Capture> {
  const seen = seenBy(caller.session);
  const capture = id === undefined ? seen.latestCapture(window?.id) : seen.captureById(id);
  if (!capture || capture.windowId !== window?.id) {
    const subject = window ? 'this window' : 'the desktop';
    const cause = id
      ? `That capture_id is not the latest screenshot of ${subject}.`
      : `There is no screenshot of ${subject}.`;
    throw staleCapture(cause, window?.id);
  }
  requireUnmoved(capture, window?.bounds ?? (await (await desktopOf(caller.session)).screen.bounds()));
  return capture;
}

interface ZoomRequest extends WindowAddress, Record<'x1' | 'y1' | 'x2' | 'y2', number> {
  capture_id?: string;
  screenshot_out_file?: string;
}

export async function zoom(caller: Caller, request: ZoomRequest): Promise<Picture> {
  const { x1, y1, x2, y2, pid, window_id: id, capture_id: captureId } = request;
  if (x2 - x1 < 1 || y2 - y1 < 1) throw invalidArguments('x2,y2 must lie to the right of and below x1,y1.');
  const windowId = id ?? (captureId ? seenBy(caller.session).captureById(captureId)?.windowId : undefined);
  const window = pid || windowId ? await findWindow(caller, { pid, window_id: windowId }) : undefined;
  const whole = await captureFor(caller, window, captureId);
  const first = toDesktop(whole, { x: x1, y: y1 });
  const last = toDesktop(whole, { x: x2 - 1, y: y2 - 1 });
  const area = { ...first, width: last.x - first.x + 1, height: last.y - first.y + 1 };
  const times = Math.min(MOST_ZOOM, Math.max(1, Math.floor(ZOOMED_SIDE_PX / Math.max(area.width, area.height))));
  const capture = planCapture(window?.id, whole.bounds, { area, zoom: times });
  const picture = await takeScreenshot(caller, window, capture, request.screenshot_out_file);
  seenBy(caller.session).addZoom(capture);
  return picture;
}
