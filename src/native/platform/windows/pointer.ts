import type { Direction, Point } from '../../desktop.js';
import { C } from './constants.js';
import { inDpiContext, user32, win32Error } from './win32.js';

const DRAG_STEPS = 8;

/** The points after the first. An app starts a drag on one move and follows it on the later ones. */
export function dragPath({ at, to }: { at: Point; to: Point }): Point[] {
  return Array.from({ length: DRAG_STEPS }, (_, step) => ({
    x: Math.round(at.x + ((to.x - at.x) * (step + 1)) / DRAG_STEPS),
    y: Math.round(at.y + ((to.y - at.y) * (step + 1)) / DRAG_STEPS),
  }));
}

/** One notch. Up and right are positive. */
export function wheelOf(direction: Direction): { horizontal: boolean; delta: number } {
  return {
    horizontal: direction === 'left' || direction === 'right',
    delta: direction === 'up' || direction === 'right' ? C.WHEEL_DELTA : -C.WHEEL_DELTA,
  };
}

export function cursorPosition(): Point {
  const point = { x: 0, y: 0 };
  inDpiContext(() => {
    if (!user32.GetCursorPos(point)) throw win32Error('find the pointer');
  });
  return point;
}
