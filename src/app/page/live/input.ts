// Passes the person's mouse and keys on to the view that is shown.
import type { ModifierKey, PersonInput } from '../../../session/live-view.js';

const IS_MAC = /Mac/.test(navigator.userAgent);
const LINE_PX = 40;

function modifiersOf(event: MouseEvent | KeyboardEvent): ModifierKey[] {
  // AltGr and a Mac's Option key type characters. Passing them on as modifiers would turn those into shortcuts.
  const isCharacter =
    event instanceof KeyboardEvent &&
    event.key.length === 1 &&
    (event.getModifierState('AltGraph') || (IS_MAC && event.altKey));
  const held = {
    Alt: event.altKey && !isCharacter,
    Control: (event.ctrlKey && !isCharacter) || (IS_MAC && event.metaKey),
    Meta: event.metaKey && !IS_MAC,
    Shift: event.shiftKey,
  };
  return (Object.keys(held) as ModifierKey[]).filter((name) => held[name]);
}

interface InputSurface {
  canvas: HTMLCanvasElement;
  /** An invisible field over the picture, which receives keys, pastes and text from an input method. */
  keys: HTMLTextAreaElement;
  /** Scrolls a picture that is larger than its place. */
  viewport: HTMLElement;
  /** Of what the picture shows. */
  width: number;
  height: number;
  send: (input: PersonInput) => void;
  leave: () => void;
}

/** Returns the function that stops listening. */
export function captureInput({ canvas, keys, viewport, width, height, send, leave }: InputSurface): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, passive: false };
  const pointOf = ({ clientX, clientY }: MouseEvent): { x: number; y: number } => {
    const box = canvas.getBoundingClientRect();
    return { x: ((clientX - box.left) * width) / box.width, y: ((clientY - box.top) * height) / box.height };
  };
  const sendPointer = (phase: 'down' | 'move' | 'up', event: MouseEvent): void => {
    const { button, buttons, detail: clicks } = event;
    send({ kind: 'pointer', phase, ...pointOf(event), button, buttons, clicks, modifiers: modifiersOf(event) });
  };
  let isPressed = false;
  const onDown = (event: MouseEvent): void => {
    event.preventDefault();
    keys.focus({ preventScroll: true });
    isPressed = true;
    sendPointer('down', event);
  };
  const onMove = (event: MouseEvent): void => {
    if (isPressed || event.target === canvas) sendPointer('move', event);
  };
  const onUp = (event: MouseEvent): void => {
    if (isPressed) sendPointer('up', event);
    isPressed = false;
  };
  canvas.addEventListener('mousedown', onDown, options);
  // On the window, as a drag may go on outside the picture.
  addEventListener('mousemove', onMove, options);
  addEventListener('mouseup', onUp, options);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
    const deltaX = event.deltaX * unit;
    const deltaY = event.deltaY * unit;
    const { scrollLeft, scrollTop } = viewport;
    viewport.scrollBy(deltaX, deltaY);
    // The site scrolls once the picture has come to its edge.
    if (viewport.scrollLeft === scrollLeft && viewport.scrollTop === scrollTop)
      send({ kind: 'wheel', ...pointOf(event), deltaX, deltaY });
  };
  canvas.addEventListener('wheel', onWheel, options);

  let lastKey = '';
  const onKey = (event: KeyboardEvent): void => {
    const { key, code, keyCode } = event;
    const modifiers = modifiersOf(event);
    const isPaste = (modifiers.includes('Control') && code === 'KeyV') || (event.shiftKey && key === 'Insert');
    // These put text into the field, which `sendText` passes on.
    if (isPaste || event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key)) return;
    event.preventDefault();
    if (event.type === 'keydown') {
      const isLeaving = key === 'Escape' && lastKey === 'Escape';
      lastKey = isLeaving ? '' : key;
      if (isLeaving) return leave();
    }
    send({ kind: 'key', phase: event.type === 'keydown' ? 'down' : 'up', key, code, keyCode, modifiers });
  };
  const sendText = (): void => {
    if (keys.value) send({ kind: 'text', text: keys.value });
    keys.value = '';
  };
  keys.addEventListener('keydown', onKey, options);
  keys.addEventListener('keyup', onKey, options);
  keys.addEventListener('input', (event) => event.isComposing || sendText(), options);
  keys.addEventListener('compositionend', sendText, options);
  return () => listening.abort();
}
