import type { Gesture, Point, Rect } from './desktop.js';

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function centreOf(rect: Rect): Point {
  return { x: Math.floor(rect.x + rect.width / 2), y: Math.floor(rect.y + rect.height / 2) };
}

/** Undefined for a gesture of the keyboard. */
export function pointOf(gesture: Gesture): Point | undefined {
  return 'at' in gesture ? gesture.at : undefined;
}

export function sameRect(a: Rect, b: Rect, tolerance = 0): boolean {
  return (['x', 'y', 'width', 'height'] as const).every((key) => Math.abs(a[key] - b[key]) <= tolerance);
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function describeRect({ x, y, width, height }: Rect): string {
  return `${width}x${height} at ${x},${y}`;
}

const DRAG_STEPS = 8;

/** The points after the first. An app starts a drag on one move and follows it on the later ones. */
export function dragPath({ at, to, steps = DRAG_STEPS }: { at: Point; to: Point; steps?: number }): Point[] {
  return Array.from({ length: steps }, (_, step) => ({
    x: Math.round(at.x + ((to.x - at.x) * (step + 1)) / steps),
    y: Math.round(at.y + ((to.y - at.y) * (step + 1)) / steps),
  }));
}

/** Rows of an arrow pointer, tip first, as [x, y, width, height]. `inset` leaves room for an outline. */
export function arrowRows(inset = 0): [number, number, number, number][] {
  const shoulder = 17;
  const height = 26;
  const widthAt = (y: number): number => (y <= shoulder ? y + 1 : (height - y) * 2);
  return Array.from({ length: height }, (_, y) => y).flatMap((y) => {
    const width = Math.min(widthAt(y - inset), widthAt(y + inset)) - 2 * inset;
    return width > 0 ? [[inset, y, width, 1]] : [];
  });
}
