import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import type { ClipboardContent } from '../../../contract/clipboard.js';
import { SidehandError } from '../../../contract/errors.js';
import { dibHeader, readBitmap } from './bitmaps.js';
import { C } from './constants.js';
import { fromHtmlFormat, toHtmlFormat } from './html-format.js';
import { encode, kernel32, koffi, shell32, untilNul, user32, wideText, win32Error } from './win32.js';

/** Clipboard managers open it after every change, and nothing signals that it is free again. */
const BUSY = { tries: 100, pauseMs: 20 };
const ALL_FILES = 0xffffffff;

const htmlFormat = (): number => user32.RegisterClipboardFormatW('HTML Format');
const pngFormat = (): number => user32.RegisterClipboardFormatW('PNG');

/** Writing needs an owner window. It must not outlast the work: we pump no messages, and other apps would wait on it. */
async function withClipboard<T>(work: () => T): Promise<T> {
  for (let tried = 0; tried < BUSY.tries; tried++) {
    const owner = user32.CreateWindowExW(0, 'STATIC', null, 0, 0, 0, 0, 0, C.HWND_MESSAGE, 0, 0, null);
    try {
      if (user32.OpenClipboard(owner)) return work();
    } finally {
      user32.CloseClipboard();
      user32.DestroyWindow(owner);
    }
    await sleep(BUSY.pauseMs);
  }
  throw new SidehandError('operation_timeout', 'Another app keeps the clipboard open.', 'Try again.');
}

/** Lends the block's bytes to `work`. */
function locked<T>(block: number, work: (bytes: Buffer) => T): T {
  const address = kernel32.GlobalLock(block);
  if (!address) throw win32Error("lock the clipboard's memory");
  try {
    return work(Buffer.from(koffi().view(address, kernel32.GlobalSize(block))));
  } finally {
    kernel32.GlobalUnlock(block);
  }
}

function get(format: number): Buffer | undefined {
  const block = user32.GetClipboardData(format);
  return block && kernel32.GlobalSize(block) ? locked(block, (bytes) => Buffer.from(bytes)) : undefined;
}

function put(format: number, content: Uint8Array): void {
  const block = kernel32.GlobalAlloc(C.GMEM_MOVEABLE, content.length);
  locked(block, (bytes) => bytes.set(content));
  if (user32.SetClipboardData(format, block)) return;
  const error = win32Error('write to the clipboard');
  kernel32.GlobalFree(block);
  throw error;
}

/** Windows makes a CF_BITMAP of any DIB, which spares us the DIB's many layouts. */
function getPicture(): Buffer | undefined {
  const png = get(pngFormat());
  // A memory block may be longer than what was put in it.
  if (png) return png.subarray(0, png.lastIndexOf('IEND') + 8);
  const bitmap = user32.GetClipboardData(C.CF_BITMAP);
  return bitmap ? PNG.sync.write(Object.assign(new PNG(), readBitmap(bitmap))) : undefined;
}

function getFiles(): string[] | undefined {
  const drop = user32.GetClipboardData(C.CF_HDROP);
  if (!drop) return undefined;
  return Array.from({ length: shell32.DragQueryFileW(drop, ALL_FILES, null, 0) }, (_, index) =>
    wideText(shell32.DragQueryFileW(drop, index, null, 0) + 1, (buffer, units) =>
      shell32.DragQueryFileW(drop, index, buffer, units),
    ),
  );
}

/** For apps that take no PNG: bottom row first, and on white, as they would show transparency as black. */
function toDib(png: Uint8Array): Buffer {
  const { width, height, data } = PNG.sync.read(Buffer.from(png));
  const pixels = Buffer.alloc(data.length, 0xff);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const to = ((height - 1 - Math.floor(pixel / width)) * width + (pixel % width)) * 4;
    const opacity = data[pixel * 4 + 3]! / 0xff;
    for (let channel = 0; channel < 3; channel++) {
      pixels[to + 2 - channel] = Math.round(data[pixel * 4 + channel]! * opacity + 0xff * (1 - opacity));
    }
  }
  return Buffer.concat([dibHeader({ width, height }), pixels]);
}

function toDrop(files: string[]): Buffer {
  const header = encode('DROPFILES', { pFiles: koffi().sizeof('DROPFILES'), fWide: 1 });
  return Buffer.concat([header, Buffer.from(`${files.join('\0')}\0\0`, 'utf16le')]);
}

export function readClipboard(): Promise<ClipboardContent> {
  return withClipboard(() => {
    const text = get(C.CF_UNICODETEXT);
    const html = get(htmlFormat());
    return {
      text: text && untilNul(text.toString('utf16le')),
      html: html && fromHtmlFormat(html),
      png: getPicture(),
      files: getFiles(),
    };
  });
}

export function writeClipboard({ text, html, png, files }: ClipboardContent): Promise<void> {
  // All is encoded first, so that a bad picture leaves the clipboard as it was.
  const forms = new Map<number, Uint8Array>();
  if (html !== undefined) forms.set(htmlFormat(), toHtmlFormat(html));
  if (png) forms.set(pngFormat(), png).set(C.CF_DIB, toDib(png));
  if (files) forms.set(C.CF_HDROP, toDrop(files));
  if (text !== undefined) forms.set(C.CF_UNICODETEXT, Buffer.from(`${text}\0`, 'utf16le'));
  return withClipboard(() => {
    if (!user32.EmptyClipboard()) throw win32Error('empty the clipboard');
    for (const [format, content] of forms) put(format, content);
  });
}
