// The two ways to deliver input: events addressed to one window, and the server's own test keyboard and mouse.
import { ignore } from '../../../../contract/debug.js';
import type { Button, DesktopWindow, Gesture, Modifier, Point } from '../../../desktop.js';
import { pointOf } from '../../../geometry.js';
import type { XConnection } from './connection.js';
import type { Keymap } from './keymap.js';
import type { Extensions } from './protocol.js';
import { frameOf } from './windows.js';

export const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const MODIFIER_MASKS: Record<Modifier, number> = { shift: 1, ctrl: 4, alt: 8, meta: 64 };
const KEY_PRESS = 2;
const KEY_RELEASE = 3;
const BUTTON_PRESS = 4;
const BUTTON_RELEASE = 5;
const MOTION = 6;
const NONLINEAR = 3;
const SAME_SCREEN = 2;
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;

const buttonMask = (button: number): number => 0x80 << button;

export interface Device {
  move(to: Point): void;
  button(button: number, down: boolean): void;
  key(keycode: number, down: boolean): void;
  modifier(modifier: Modifier, down: boolean): void;
  /** Undoes what opening the device did. */
  close(): Promise<void>;
}

/** The innermost window at a point, and the point within it. */
async function windowAt(x: XConnection, id: number, at: Point): Promise<{ id: number; origin: Point }> {
  const { child, destX, destY } = await x.request('TranslateCoordinates', x.root, id, at.x, at.y);
  return child ? windowAt(x, child, at) : { id, origin: { x: at.x - destX, y: at.y - destY } };
}

export async function syntheticDevice(x: XConnection, window: DesktopWindow, gesture: Gesture): Promise<Device> {
  const hold = gesture.kind === 'hold' ? gesture : undefined;
  // While a button is down, all goes to the window in which it was pressed.
  const start = hold?.from ?? pointOf(gesture);
  const isHeld = hold !== undefined && hold.phase !== 'down';
  const { id, origin } = start ? await windowAt(x, window.id, start) : { id: window.id, origin: window.bounds };
  // Apps tell a double click from two clicks by the time.
  const time = start ? await x.now() : 0;
  let at = start ?? origin;
  let held = isHeld ? buttonMask(BUTTONS[hold.button]) : 0;
  let pressed = false;
  const send = (name: string, keycode: number, more = {}): void => {
    const place = { root: x.root, rootx: at.x, rooty: at.y, x: at.x - origin.x, y: at.y - origin.y, sameScreen: 1 };
    x.post('SendEvent', id, 0, 0, { name, keycode, wid: id, time, child: 0, buttons: held, ...place, ...more });
  };
  const setMask = (mask: number, down: boolean): void => void (held = down ? held | mask : held & ~mask);
  // GTK drops the buttons of a pointer that has not entered.
  const cross = async (name: 'EnterNotify' | 'LeaveNotify'): Promise<void> => {
    const [pointer, frame] = await Promise.all([
      x.request('QueryPointer', x.root),
      frameOf(x, window.id).catch(ignore("finding a window's frame", 0)),
    ]);
    if (pointer.child !== frame) send(name, 0, { detail: NONLINEAR, mode: 0, sameScreenFocus: SAME_SCREEN });
  };
  if (start && !isHeld) await cross('EnterNotify');
  return {
    move(to) {
      at = to;
      send('MotionNotify', 0);
    },
    button(button, down) {
      pressed = true;
      send(down ? 'ButtonPress' : 'ButtonRelease', button);
      if (button <= BUTTONS.right) setMask(buttonMask(button), down);
    },
    key: (keycode, down) => send(down ? 'KeyPress' : 'KeyRelease', keycode),
    modifier: (modifier, down) => setMask(MODIFIER_MASKS[modifier], down),
    // A hover is meant to last.
    close: async () => (pressed && hold?.phase !== 'down' ? cross('LeaveNotify') : undefined),
  };
}

/** Turns Caps Lock and any second layout off, as they would change what the keys mean. Returns the undoing. */
async function plainKeyboard(x: XConnection): Promise<() => void> {
  const xkb: Extensions['xkb'] = await x.extension('xkb');
  const state = await x.reply<{ lockedMods: number; lockedGroup: number }>((done) => xkb.GetState(CORE_KEYBOARD, done));
  const lock = (mods: number, group: number): void =>
    xkb.LatchLockState(CORE_KEYBOARD, CAPS_LOCK, mods & CAPS_LOCK, 1, group, 0, 0, 0, 0);
  lock(0, 0);
  return () => lock(state.lockedMods, state.lockedGroup);
}

export async function globalDevice(x: XConnection, keymap: Keymap): Promise<Device> {
  const xtest = await x.extension('xtest');
  const restoreKeyboard = await plainKeyboard(x);
  const key = (keycode: number, down: boolean): void =>
    xtest.FakeInput(down ? KEY_PRESS : KEY_RELEASE, keycode, 0, x.root, 0, 0);
  return {
    move: (to) => xtest.FakeInput(MOTION, 0, 0, x.root, to.x, to.y),
    button: (button, down) => xtest.FakeInput(down ? BUTTON_PRESS : BUTTON_RELEASE, button, 0, x.root, 0, 0),
    key,
    modifier: (modifier, down) => key(keymap.strokeFor(modifier)!.keycode, down),
    close() {
      restoreKeyboard();
      return x.sync();
    },
  };
}
