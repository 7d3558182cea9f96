// Key names and chords, as a US keyboard would send them.
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  shifted?: boolean;
}

export interface Chord {
  key: Key;
  modifiers: Modifier[];
}

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const ALIASES: Record<string, string> = {
  ...{ return: 'Enter', esc: 'Escape', del: 'Delete', space: ' ', plus: '+', pgup: 'PageUp', pgdn: 'PageDown' },
  ...{ left: 'ArrowLeft', up: 'ArrowUp', right: 'ArrowRight', down: 'ArrowDown' },
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', super: 'Meta', win: 'Meta', option: 'Alt' },
};

/** Each key's plain and shifted character, its code and its key code. */
const PRINTING: [string, string, number][] = [
  ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter, index): [string, string, number] => [
    letter + letter.toUpperCase(),
    `Key${letter.toUpperCase()}`,
    65 + index,
  ]),
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [`${digit}${sign}`, `Digit${digit}`, 48 + digit]),
  ['  ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

export function keyForCharacter(character: string): Key {
  const [pair = character, code = '', keyCode = 0] =
    PRINTING.find(([characters]) => characters.includes(character)) ?? [];
  return { key: character, text: character, code, keyCode, shifted: !pair.startsWith(character) };
}

function keyNamed(name: string, mac: boolean): Key {
  const lower = name.toLowerCase();
  const meant = ['mod', 'controlormeta'].includes(lower)
    ? mac
      ? 'Meta'
      : 'Control'
    : Object.hasOwn(ALIASES, lower)
      ? (ALIASES[lower] ?? name)
      : name;
  if ([...meant].length === 1 && !/\p{Cc}/u.test(meant)) return keyForCharacter(meant);
  const [key, keyCode = 0] =
    Object.entries(KEY_CODES).find(([known]) => known.toLowerCase() === meant.toLowerCase()) ?? [];
  if (!key)
    throw invalidArguments(
      `There is no key ${quote(cut(name, 40))}.`,
      'Name one key, such as Enter, ArrowDown or Mod+A. For text, use browser_type.',
    );
  return { key, keyCode, code: key in MODIFIER_BITS ? `${key}Left` : key, text: key === 'Enter' ? '\r' : undefined };
}

export function modifierNamed(name: string, mac: boolean): Modifier {
  const { key } = keyNamed(name, mac);
  if (key in MODIFIER_BITS) return key as Modifier;
  throw invalidArguments(`${quote(name)} is not a modifier.`, 'Use Alt, Control, Meta, Shift or Mod.');
}

export function parseChord(chord: string, mac: boolean): Chord {
  const names = chord.split(/(?<=[^+])\+/).map((name) => name.trim() || name);
  const key = keyNamed(names.pop() ?? '', mac);
  const modifiers = names.map((name) => modifierNamed(name, mac));
  const pair = PRINTING.find(([, code]) => code === key.code)?.[0];
  // The A in Mod+A names the key, and asks for no Shift.
  const character = modifiers.includes('Shift')
    ? pair?.[1]
    : modifiers.length > 0 && key.code.startsWith('Key')
      ? pair?.[0]
      : undefined;
  return { key: character ? keyForCharacter(character) : key, modifiers };
}

export function modifierMask(modifiers: Modifier[]): number {
  return modifiers.reduce((mask, modifier) => mask | MODIFIER_BITS[modifier], 0);
}
