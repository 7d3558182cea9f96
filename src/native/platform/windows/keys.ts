import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { Modifier } from '../../desktop.js';
import { C } from './constants.js';
import { user32 } from './win32.js';

export interface VirtualKey {
  code: number;
  scan: number;
  /** Without this flag an arrow or Delete is its twin on the number pad. */
  extended: boolean;
}

const PLAIN: Record<string, number> = {
  Backspace: C.VK_BACK,
  Tab: C.VK_TAB,
  Enter: C.VK_RETURN,
  Escape: C.VK_ESCAPE,
  Pause: C.VK_PAUSE,
  Shift: C.VK_SHIFT,
  Control: C.VK_CONTROL,
  Alt: C.VK_MENU,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, C.VK_F1 + index])),
};

const EXTENDED: Record<string, number> = {
  ArrowLeft: C.VK_LEFT,
  ArrowUp: C.VK_UP,
  ArrowRight: C.VK_RIGHT,
  ArrowDown: C.VK_DOWN,
  PageUp: C.VK_PRIOR,
  PageDown: C.VK_NEXT,
  Home: C.VK_HOME,
  End: C.VK_END,
  Insert: C.VK_INSERT,
  Delete: C.VK_DELETE,
  PrintScreen: C.VK_SNAPSHOT,
  ContextMenu: C.VK_APPS,
  Meta: C.VK_LWIN,
};

const MODIFIER_NAMES: Record<Modifier, string> = { shift: 'Shift', ctrl: 'Control', alt: 'Alt', meta: 'Meta' };

function virtualKey(code: number, extended = false): VirtualKey {
  return { code, scan: user32.MapVirtualKeyW(code, C.MAPVK_VK_TO_VSC), extended };
}

export function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

export function namedKey(name: string): VirtualKey {
  const code = PLAIN[name] ?? EXTENDED[name];
  if (code === undefined) throw invalidArguments(`Windows has no key ${quote(name)}.`);
  return virtualKey(code, name in EXTENDED);
}

export function modifierKeys(modifiers: Modifier[]): VirtualKey[] {
  return [...new Set(modifiers)].map((modifier) => namedKey(MODIFIER_NAMES[modifier]));
}

/** The key that gives a character in the present layout, and what must be held for it; undefined if none does. */
export function characterKey(character: string): { key: VirtualKey; needs: Modifier[] } | undefined {
  const found = character.length === 1 ? user32.VkKeyScanW(character.charCodeAt(0)) : -1;
  // Shortcuts go by the Latin letters' codes in every layout, also in one that cannot type them.
  if (found === -1 && /^[a-z]$/.test(character)) {
    return { key: virtualKey(character.toUpperCase().charCodeAt(0)), needs: [] };
  }
  if (found === -1) return undefined;
  const needs = (['shift', 'ctrl', 'alt'] as const).filter((_, bit) => (found >> 8) & (1 << bit));
  return { key: virtualKey(found & 0xff), needs };
}

/** Text as UTF-16 units, with each line break as the one carriage return that Enter types. */
export function unitsOf(text: string): number[] {
  return text
    .replace(/\r?\n/g, '\r')
    .split('')
    .map((unit) => unit.charCodeAt(0));
}
