import type { Direction, Point } from '../../desktop.js';
import { C } from './constants.js';
import { inDpiContext, user32, win32Error } from './win32.js';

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
