import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { PNG } from 'pngjs';
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Bitmap } from '../desktop.js';
import type { Picture } from '../results.js';
import type { Capture } from './seen.js';

const RGB = 2;
const UP_FILTER = 2;

/** Cuts the capture's area out of a bitmap of its bounds, each new pixel the mean of those that it stands for. */
function resample(source: Bitmap, { bounds, area, width, height }: Capture): Uint8Array {
  if (source.width === width && source.height === height && area === bounds) return source.data;
  const spans = (count: number, offset: number, length: number, density: number): [number, number][] =>
    Array.from({ length: count }, (_, index) => {
      const edge = (at: number): number => Math.floor((offset + (at * length) / count) * density);
      return [edge(index), Math.max(edge(index) + 1, edge(index + 1))];
    });
  const columns = spans(width, area.x - bounds.x, area.width, source.width / bounds.width);
  const data = new Uint8Array(width * height * 4).fill(255);
  let out = 0;
  for (const [top, bottom] of spans(height, area.y - bounds.y, area.height, source.height / bounds.height)) {
    for (const [left, right] of columns) {
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (let y = top; y < bottom; y++) {
          for (let x = left; x < right; x++) sum += source.data[(y * source.width + x) * 4 + channel]!;
        }
        data[out + channel] = sum / ((bottom - top) * (right - left));
      }
      out += 4;
    }
  }
  return data;
}

async function save(file: string, png: Buffer): Promise<{ path: string; sha256: string }> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, png, { flag: 'wx' });
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EEXIST' ? 'it exists already' : messageOf(error);
    throw invalidArguments(`Cannot save ${quote(file)}: ${cause}.`, 'Give another screenshot_out_file.');
  }
  return { path: file, sha256: createHash('sha256').update(png).digest('hex') };
}

export function encodePng(bitmap: Bitmap, capture: Capture): Buffer {
  const pixels = resample(bitmap, capture);
  const data = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length);
  const raw = { width: capture.width, height: capture.height, data } as PNG;
  return PNG.sync.write(raw, { colorType: RGB, filterType: UP_FILTER, deflateLevel: 4, deflateStrategy: 0 });
}

/** The picture as a result gives it: inline, or saved to `file`. */
export async function encodePicture(bitmap: Bitmap, capture: Capture, file?: string): Promise<Picture> {
  const { width, height } = capture;
  const png = encodePng(bitmap, capture);
  const screenshot = { width, height, scale: Number((width / capture.area.width).toFixed(4)) };
  if (file) return { capture_id: capture.id, screenshot: { ...screenshot, ...(await save(file, png)) } };
  return { capture_id: capture.id, screenshot, image: { mime_type: 'image/png', data: png.toString('base64') } };
}
