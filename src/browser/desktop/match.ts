// Neither CDP nor the desktop knows the other's window ids. A pair is proved by its frame, and then by its title.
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

function sameFrame(
  { bounds: { left = 0, top = 0, width = 0, height = 0 } }: CdpWindow,
  { bounds }: NativeWindow,
  scale: number,
): boolean {
  const sides = [
    [left, bounds.x],
    [top, bounds.y],
    [width, bounds.width],
    [height, bounds.height],
  ] as const;
  return sides.every(([own, native]) => Math.abs(own - native / scale) <= SLACK);
}

/** Displays are scaled in steps of 5%, or else of an eighth. */
const SCALES = Array.from({ length: 141 }, (_, step) => (20 + step) / 40).filter(
  (_, step) => step % 2 === 0 || step % 5 === 0,
);

function framed(own: CdpWindow, native: NativeWindow): boolean {
  return SCALES.some((scale) => sameFrame(own, native, scale));
}

function titled(own: CdpWindow, native: NativeWindow): boolean {
  return own.titles.some((title) => native.title === title || native.title.startsWith(`${title} - `));
}

/** The native windows that have this window's frame. */
export function lookalikes(own: CdpWindow, natives: NativeWindow[]): NativeWindow[] {
  return natives.filter((native) => framed(own, native));
}

/** From CDP's ids to native ones, for each window that can only be one. */
export function pairWindows(owns: CdpWindow[], natives: NativeWindow[]): Map<CdpWindow['id'], number> {
  // Mixed scales and invisible borders can make the frames disagree, but one of each is a pair all the same.
  const [[onlyOwn], [onlyNative]] = [owns, natives];
  if (owns.length === 1 && natives.length === 1 && titled(onlyOwn!, onlyNative!))
    return new Map([[onlyOwn!.id, onlyNative!.id]]);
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
