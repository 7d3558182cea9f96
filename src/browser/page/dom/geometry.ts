// Geometry by which a walk skips what is far from the viewport.
import { elementAt, lineage } from './tree.js';
import type { Box } from './box.js';

export type { Box };

export function viewportBox(): Box {
  return { top: 0, left: 0, bottom: innerHeight, right: innerWidth };
}

export function overlap(a: Box, b: Box): Box {
  return {
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
  };
}

/** How far a box lies from the visible part of what clips it; 0 if any of it shows. */
export function distanceFrom(view: Box, box: Box): number {
  return Math.max(
    0,
    box.top - view.bottom + 1,
    view.top - box.bottom,
    box.left - view.right + 1,
    view.left - box.right,
  );
}

const LONG_LIST = 200;
const SAMPLES = 16;

/**
 * The range of a long list's children that lies between two heights, by binary search. All of them, if they are not in
 * order down the page.
 */
export function stretchBetween(children: ArrayLike<Node>, top: number, bottom: number): [number, number] {
  const all: [number, number] = [0, children.length];
  if (children.length < LONG_LIST || bottom === Infinity) return all;
  const topNear = (index: number): number => {
    for (let at = index; at < Math.min(children.length, index + 8); at++) {
      const child = children[at];
      const rect = child instanceof Element ? child.getBoundingClientRect() : undefined;
      if (rect?.height) return rect.top;
    }
    return NaN;
  };
  const tops = Array.from({ length: SAMPLES }, (_, sample) =>
    topNear(Math.floor((sample * children.length) / SAMPLES)),
  );
  if (!tops.every((value, sample) => value >= (tops[sample - 1] ?? -Infinity))) return all;

  const firstBelow = (height: number, whenUnknown: boolean): number => {
    let low = 0;
    let high = children.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const value = topNear(middle);
      if (Number.isNaN(value) ? whenUnknown : value > height) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return [Math.max(0, firstBelow(top, true) - 16), Math.min(children.length, firstBelow(bottom, false) + 8)];
}

/** What is on top across the viewport, with its ancestors: this finds a fixed layer whose parent is far away. */
export function elementsOnTop(): Set<Element> {
  const found = new Set<Element>();
  for (const across of [0.04, 0.5, 0.94]) {
    for (const down of [0.03, 0.5, 0.95]) {
      const element = elementAt(innerWidth * across, innerHeight * down);
      if (element) for (const at of lineage(element)) found.add(at);
    }
  }
  return found;
}
