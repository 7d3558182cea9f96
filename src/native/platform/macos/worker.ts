// Runs in a child process: these packages block, and the clipboard's prints to stdout.
import type { InputSim } from '@crowecawcaw/xa11y';
import type * as ClipboardPackage from '@mariozechner/clipboard';
import type * as Screenshots from 'node-screenshots';
import { ignore } from '../../../contract/debug.js';
import type { ClipboardContent } from '../../../contract/clipboard.js';
import { SidehandError, unsupported } from '../../../contract/errors.js';
import type { Bitmap, DesktopWindow, Gesture, Modifier, Rect } from '../../desktop.js';
import { loadAddon } from '../../../contract/addon.js';
import { serve } from '../child/serve.js';
import { explained, xa11y } from '../xa11y/library.js';
import { wheelDeltas } from './keyboard.js';

const screenshots = (): typeof Screenshots => loadAddon('node-screenshots');
const clipboard = (): typeof ClipboardPackage => loadAddon('@mariozechner/clipboard');

const MODIFIERS: Record<Modifier, string> = { ctrl: 'Ctrl', shift: 'Shift', alt: 'Alt', meta: 'Meta' };

function rectOf(area: Screenshots.Window | Screenshots.Monitor): Rect {
  return { x: area.x(), y: area.y(), width: area.width(), height: area.height() };
}

/** Nearest first. Filters by `id`, because every other getter reads the window server's whole list again. */
function windowsAmong(ids: number[]): Screenshots.Window[] {
  return screenshots()
    .Window.all()
    .filter((window) => ids.includes(window.id()));
}

/** Undefined if the window has closed. */
function ifOpen<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    ignore('reading a window that has closed')(error);
    return undefined;
  }
}

function listWindows(ids: number[]): DesktopWindow[] {
  return windowsAmong(ids).flatMap(
    (window, index) =>
      ifOpen(() => {
        const identity = { id: window.id(), pid: window.pid(), appName: window.appName(), title: window.title() };
        // The package lists only the windows that are on the screen.
        return { ...identity, bounds: rectOf(window), zIndex: ids.length - index, onScreen: true };
      }) ?? [],
  );
}

/** Every window of the front app counts as focused. */
function activeWindow(ids: number[]): number | undefined {
  return windowsAmong(ids)
    .find((window) => ifOpen(() => window.isFocused()))
    ?.id();
}

/** Monitors can differ in scale and the package joins none, so the desktop is the main one. */
function mainMonitor(): Screenshots.Monitor {
  const monitors = screenshots().Monitor.all();
  const main = monitors.find((monitor) => monitor.isPrimary()) ?? monitors[0];
  if (main) return main;
  throw unsupported('There is no display.', 'Start Sidehand in a signed-in session.');
}

function capture(windowId: number | undefined): Bitmap {
  const { Window } = screenshots();
  const area = windowId === undefined ? mainMonitor() : Window.all().find((window) => window.id() === windowId);
  if (!area) throw new SidehandError('window_target_not_found', 'The window is not on screen.', 'Call list_windows.');
  const image = area.captureImageSync();
  return { width: image.width, height: image.height, data: image.toRawSync(true) };
}

async function readClipboard(): Promise<ClipboardContent> {
  const board = clipboard();
  return {
    text: board.hasText() ? await board.getText() : undefined,
    html: board.hasHtml() ? await board.getHtml() : undefined,
    png: board.hasImage() ? Buffer.from(await board.getImageBase64(), 'base64') : undefined,
  };
}

function writeClipboard({ text, html, png, files }: ClipboardContent): Promise<void> {
  if (files || [text, html, png].filter((form) => form !== undefined).length > 1) {
    throw unsupported(
      'On macOS the system clipboard takes one form at a time from Sidehand, and no files.',
      'Copy plain text or an image; upload a file with browser_set_input_files.',
    );
  }
  if ((text ?? html ?? png) === undefined) return clipboard().clear();
  if (png) return clipboard().setImageBase64(Buffer.from(png).toString('base64'));
  return html === undefined ? clipboard().setText(text ?? '') : clipboard().setHtml(html);
}

/** A line break or a tab is a key, not a character. */
async function type(input: InputSim, text: string): Promise<void> {
  for (const part of text.split(/(\r?\n|\t)/).filter(Boolean)) {
    if (part === '\t') await input.press('Tab');
    else await (part.endsWith('\n') ? input.press('Enter') : input.typeText(part));
  }
}

function send(gesture: Gesture): Promise<void> {
  const input = xa11y().inputSim();
  const held = 'modifiers' in gesture ? gesture.modifiers.map((modifier) => MODIFIERS[modifier]) : [];
  if (gesture.kind === 'text') return type(input, gesture.text);
  if (gesture.kind === 'key') return input.chord(gesture.key === ' ' ? 'Space' : gesture.key, held);
  const at = [gesture.at.x, gesture.at.y];
  switch (gesture.kind) {
    case 'move':
      return input.moveTo(at);
    case 'click':
      return input.click(at, { button: gesture.button, count: gesture.count, held });
    case 'drag':
      return input.drag(at, [gesture.to.x, gesture.to.y], {
        button: gesture.button,
        held,
        duration: gesture.durationMs,
      });
    case 'hold':
      throw unsupported('On macOS a button cannot be held between calls.', 'Use drag.');
    case 'scroll':
      return input.scroll(at, ...wheelDeltas(gesture, process.platform));
  }
}

const api = {
  windowIds: () =>
    screenshots()
      .Window.all()
      .map((window) => window.id()),
  activeWindow,
  listWindows,
  capture,
  readClipboard,
  writeClipboard,
  displays: () =>
    screenshots()
      .Monitor.all()
      .map((monitor) => ({ bounds: rectOf(monitor), primary: monitor.isPrimary() })),
  screenBounds: () => rectOf(mainMonitor()),
  send: (gesture: Gesture) => explained(() => send(gesture)),
};

export type MacWorker = typeof api;
serve(api);
