// Runs in a child process that outlives Sidehand just long enough to undo its changes to other apps' windows.
import { Mutex } from 'async-mutex';
import { serve } from '../child/serve.js';
import { C } from './constants.js';
import { extendedStyleOf } from './hwnd.js';
import { user32, type Hwnd } from './win32.js';

const RESTRAINTS = {
  /** A control that takes the focus then does not activate its window. */
  noActivate: {
    isOn: (hwnd: Hwnd) => (extendedStyleOf(hwnd) & C.WS_EX_NOACTIVATE) !== 0,
    set: (hwnd: Hwnd, on: boolean) => {
      const style = extendedStyleOf(hwnd) & ~C.WS_EX_NOACTIVATE;
      return user32.SetWindowLongPtrW.async(hwnd, C.GWL_EXSTYLE, on ? style | C.WS_EX_NOACTIVATE : style);
    },
  },
  /** The window cannot front itself, nor take the person's input. */
  disabled: {
    isOn: (hwnd: Hwnd) => !user32.IsWindowEnabled(hwnd),
    set: (hwnd: Hwnd, on: boolean) => user32.EnableWindow.async(hwnd, on ? 0 : 1),
  },
};

export type Restraint = keyof typeof RESTRAINTS;

interface Held {
  hwnd: Hwnd;
  restraint: Restraint;
  holders: number;
  /** Stays false if the app had set this state itself, so that it is not undone. */
  applied: boolean;
  turn: Mutex;
}

const held = new Map<string, Held>();

/** Brings the window in line with the number of holders. */
function settle(entry: Held): Promise<void> {
  return entry.turn.runExclusive(async () => {
    const { isOn, set } = RESTRAINTS[entry.restraint];
    const wanted = entry.holders > 0;
    if (wanted === entry.applied || (wanted && isOn(entry.hwnd))) return;
    entry.applied = wanted;
    await set(entry.hwnd, wanted);
  });
}

function count(hwnd: Hwnd, restraint: Restraint, change: 1 | -1): Promise<void> {
  const key = `${restraint} ${hwnd}`;
  const entry = held.get(key) ?? { hwnd, restraint, holders: 0, applied: false, turn: new Mutex() };
  entry.holders = Math.max(0, entry.holders + change);
  held.set(key, entry);
  return settle(entry);
}

const api = { count };

export type RestraintWorker = typeof api;
serve(api, () => Promise.allSettled([...held.values()].map((entry) => settle(Object.assign(entry, { holders: 0 })))));
