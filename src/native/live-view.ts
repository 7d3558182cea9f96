// A private desktop as the live view shows it. Nobody else has its keyboard and mouse, so a person there may use them.
import { setTimeout as delay } from 'node:timers/promises';
import { ignore } from '../contract/debug.js';
import { briefly } from '../contract/deadline.js';
import { newHandle } from '../session/handles.js';
import type { LiveFrame, LiveStream, LiveView, PersonInput, ViewFacts } from '../session/live-view.js';
import type { Bitmap, Button, Desktop, Gesture } from './desktop.js';
import { parseChord } from './input/keys.js';
import { planCapture } from './state/coordinates.js';
import { encodePng } from './state/picture.js';

/** X reports damage only per window, so the whole screen is polled this often. */
const FRAME_GAP_MS = 400;
const PIXELS_PER_NOTCH = 100;
const BUTTONS: Button[] = ['left', 'middle', 'right'];

function gestureOf(input: PersonInput): Gesture | undefined {
  if (input.kind === 'text') return { kind: 'text', text: input.text };
  if (input.kind === 'key') {
    if (input.phase === 'up' || /^(Alt|Control|Meta|Shift|CapsLock|Dead)/.test(input.key)) return undefined;
    const isText = [...input.key].length === 1 && input.modifiers.every((modifier) => modifier === 'Shift');
    return isText ? { kind: 'text', text: input.key } : { kind: 'key', ...parseChord([...input.modifiers, input.key]) };
  }
  if (input.kind !== 'pointer' && input.kind !== 'wheel') return undefined;
  const at = { x: Math.round(input.x), y: Math.round(input.y) };
  if (input.kind === 'pointer')
    return { kind: 'hold', phase: input.phase, at, from: at, button: BUTTONS[input.button] ?? 'left' };
  const { deltaX, deltaY } = input;
  const horizontal = deltaX < 0 ? 'left' : 'right';
  const vertical = deltaY < 0 ? 'up' : 'down';
  const notches = Math.min(10, Math.ceil(Math.hypot(deltaX, deltaY) / PIXELS_PER_NOTCH));
  return { kind: 'scroll', at, direction: Math.abs(deltaX) > Math.abs(deltaY) ? horizontal : vertical, notches };
}

export class DesktopView implements LiveView {
  readonly id = newHandle('d');

  constructor(
    private readonly desktop: Desktop,
    private readonly ended: AbortSignal,
  ) {}

  describe(): Promise<ViewFacts> {
    return Promise.resolve({ title: 'Private desktop' });
  }

  open(onFrame: (frame: LiveFrame) => void): Promise<LiveStream> {
    const closed = new AbortController();
    // It ends when the view is closed, or the desktop has gone.
    this.stream(onFrame, AbortSignal.any([closed.signal, this.ended])).catch(ignore('streaming the desktop'));
    return Promise.resolve({
      input: async (input) => {
        const gesture = gestureOf(input);
        if (gesture) await briefly((deadline) => this.desktop.input.send(undefined, gesture, 'foreground', deadline));
      },
      close: () => closed.abort(),
    });
  }

  private async stream(onFrame: (frame: LiveFrame) => void, signal: AbortSignal): Promise<void> {
    for (let last: Bitmap | undefined; ; await delay(FRAME_GAP_MS, undefined, { signal })) {
      const now = await briefly((deadline) => this.desktop.screen.capture(undefined, deadline));
      if (last && Buffer.compare(now.data, last.data) === 0) continue;
      last = now;
      const { width, height } = now;
      onFrame({ picture: encodePng(now, planCapture(undefined, { x: 0, y: 0, width, height })), width, height });
    }
  }
}
