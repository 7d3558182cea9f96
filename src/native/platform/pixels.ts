import type { Bitmap } from '../desktop.js';

/** X and GDI both give blue, green, red and a byte of padding. The rows are changed in place. */
export function fromBgrx(width: number, height: number, data: Uint8Array): Bitmap {
  for (let at = 0; at < data.length; at += 4) {
    const blue = data[at]!;
    data[at] = data[at + 2]!;
    data[at + 2] = blue;
    data[at + 3] = 0xff;
  }
  return { width, height, data };
}
