// The one place where a picture's pixels become desktop pixels, and back.
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { newHandle } from '../../session/handles.js';
import type { Point, Rect } from '../desktop.js';
import { contains, describeRect, sameRect } from '../geometry.js';
import type { Capture } from './seen.js';

/** The mapping for a picture of `area`, enlarged by `zoom` and then made to fit `maxSide`. */
export function planCapture(
  windowId: number | undefined,
  bounds: Rect,
  { area = bounds, zoom = 1, maxSide = LIMITS.imageSidePx }: { area?: Rect; zoom?: number; maxSide?: number } = {},
): Capture {
  const scale = Math.min(zoom, maxSide / Math.max(area.width, area.height));
  const side = (length: number): number => Math.max(1, Math.round(length * scale));
  return { id: newHandle('c'), windowId, bounds, area, width: side(area.width), height: side(area.height) };
}

export function staleCapture(cause: string, windowId: number | undefined): SidehandError {
  const tool = windowId === undefined ? 'get_desktop_state' : 'get_window_state with include_screenshot';
  return new SidehandError('stale_capture', cause, `Call ${tool}, and take x,y from that picture.`);
}

export function requireUnmoved(capture: Capture, bounds: Rect): void {
  if (sameRect(capture.bounds, bounds)) return;
  const change = `${describeRect(capture.bounds)} in the screenshot, and is now ${describeRect(bounds)}`;
  throw staleCapture(`The ${capture.windowId === undefined ? 'desktop' : 'window'} was ${change}.`, capture.windowId);
}

/** The desktop pixel under the middle of a picture's pixel. */
export function toDesktop({ area, width, height }: Capture, point: Point): Point {
  if (!contains({ x: 0, y: 0, width, height }, point)) {
    throw invalidArguments(
      `${point.x},${point.y} is outside the screenshot, which is ${width}x${height}.`,
      "x,y count the screenshot's pixels from its top left corner.",
    );
  }
  return {
    x: area.x + Math.floor(((Math.floor(point.x) + 0.5) * area.width) / width),
    y: area.y + Math.floor(((Math.floor(point.y) + 0.5) * area.height) / height),
  };
}

export function toPicture({ area, width, height }: Capture, rect: Rect): Rect {
  const across = width / area.width;
  const down = height / area.height;
  return {
    x: Math.round((rect.x - area.x) * across),
    y: Math.round((rect.y - area.y) * down),
    width: Math.round(rect.width * across),
    height: Math.round(rect.height * down),
  };
}
