// A slider's handle that has no role.
import { ancestors, hasArea } from './tree.js';

const HANDLE_PX = 48;

/** The long, thin box that a handle runs along. */
export function trackOf(handle: Element, vertical: boolean): Element | undefined {
  const lengthOf = (element: Element): number => element.getBoundingClientRect()[vertical ? 'height' : 'width'];
  return ancestors(handle, 5).find((at) => lengthOf(at) >= Math.max(lengthOf(handle) * 3, HANDLE_PX));
}

/** It takes the focus, and a script places it at a percentage of a thin track. */
export function isBareHandle(element: Element): element is HTMLElement {
  if (!element.hasAttribute('tabindex') || !(element instanceof HTMLElement) || element.hasAttribute('role'))
    return false;
  const { left, bottom } = element.style;
  if (!(left.endsWith('%') || bottom.endsWith('%')) || !hasArea(element) || element.offsetWidth > HANDLE_PX)
    return false;
  const track = trackOf(element, !left.endsWith('%'))?.getBoundingClientRect();
  return track !== undefined && Math.min(track.width, track.height) <= HANDLE_PX;
}
