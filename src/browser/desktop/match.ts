// CDP and the desktop have different ids for a window. The two are paired by their frame, and then by their title.
import type { NativeWindow } from './desktop.js';

export interface CdpWindow {
  id: number | string;
  /** In the browser's own pixels, which a display's scale makes larger. */
  bounds: { left?: number; top?: number; width?: number; height?: number };
  /** Of all its tabs. */
  titles: string[];
}

/** Rounding, in the browser's pixels. */
const SLACK = 2;

function sameFrame(own: CdpWindow, { bounds }: NativeWindow, scale: number): boolean {
  const { left = 0, top = 0, width = 0, height = 0 } = own.bounds;
  const isNear = (cdp: number, native: number): boolean => Math.abs(cdp - native / scale) <= SLACK;
  return (
    isNear(left, bounds.x) && isNear(top, bounds.y) && isNear(width, bounds.width) && isNear(height, bounds.height)
  );
}

/** From 50% to 400%, in steps of 5% or of 12.5%. */
const SCALES = Array.from({ length: 141 }, (_, step) => (20 + step) / 40).filter(
  (_, step) => step % 2 === 0 || step % 5 === 0,
);

export function framed(own: CdpWindow, native: NativeWindow): boolean {
  return SCALES.some((scale) => sameFrame(own, native, scale));
}

function titled(own: CdpWindow, native: NativeWindow): boolean {
  return own.titles.some((title) => native.title === title || native.title.startsWith(`${title} - `));
}

/** Maps CDP's ids to native ones, for each window that has exactly one match. */
export function pairWindows(owns: CdpWindow[], natives: NativeWindow[]): Map<CdpWindow['id'], number> {
  // Mixed scales and invisible borders can make the frames disagree, so a lone window on each side is paired by title.
  const [onlyOwn] = owns.length === 1 ? owns : [];
  const [onlyNative] = natives.length === 1 ? natives : [];
  if (onlyOwn && onlyNative && titled(onlyOwn, onlyNative)) return new Map([[onlyOwn.id, onlyNative.id]]);
  const pairs = new Map<CdpWindow['id'], number>();
  for (const fits of [framed, (own: CdpWindow, native: NativeWindow) => framed(own, native) && titled(own, native)]) {
    for (const own of owns) {
      const [native, another] = natives.filter((one) => fits(own, one));
      if (native && !another && !owns.some((other) => other !== own && fits(other, native)))
        pairs.set(own.id, native.id);
    }
  }
  return pairs;
}
