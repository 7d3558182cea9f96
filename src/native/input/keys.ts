import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Modifier } from '../desktop.js';

export interface Chord {
  key: string;
  modifiers: Modifier[];
}

/** The modifier of Copy and Select All. */
export const PRIMARY: Modifier = process.platform === 'darwin' ? 'meta' : 'ctrl';

function byAnyName<T extends string>(names: Record<T, string[]>): Map<string, T> {
  const entries = Object.entries(names) as [T, string[]][];
  return new Map(entries.flatMap(([name, others]) => [name, ...others].map((one) => [one.toLowerCase(), name])));
}

const MODIFIERS = byAnyName<Modifier>({
  ctrl: ['control'],
  shift: [],
  alt: ['option', 'opt'],
  meta: ['super', 'win', 'windows', 'cmd', 'command'],
}).set('mod', PRIMARY);

const KEYS = byAnyName({
  Enter: ['return'],
  Tab: [],
  Escape: ['esc'],
  Backspace: [],
  Delete: ['del'],
  Insert: ['ins'],
  Home: [],
  End: [],
  PageUp: ['pgup', 'prior'],
  PageDown: ['pgdn', 'next'],
  ArrowLeft: ['left'],
  ArrowRight: ['right'],
  ArrowUp: ['up'],
  ArrowDown: ['down'],
  ContextMenu: ['menu'],
  PrintScreen: ['print'],
  Pause: [],
  ' ': ['space'],
  '+': ['plus'],
  '-': ['minus'],
});

/** Chords that lock the screen, leave the window or close it. The desktop owns every chord with the Windows key. */
const RISKY =
  process.platform === 'darwin'
    ? /^(.*meta.*\+(q|w|h|m|Tab|`| |Escape)|ctrl\+Arrow\w+)$/
    : /^(.*meta.*|alt.*\+(F4|Tab|Escape| )|alt\+ctrl.*\+(Delete|Backspace|F\d+|Arrow\w+|[ldt])|ctrl.*\+(q|w|F4|Escape))$/;

export function parseModifiers(names: string[] = []): Modifier[] {
  const modifiers = names.map((name) => {
    const modifier = MODIFIERS.get(name.trim().toLowerCase());
    if (!modifier) throw invalidArguments(`${quote(name)} is not a modifier.`, 'Use ctrl, shift, alt, meta or mod.');
    return modifier;
  });
  return [...new Set(modifiers)].sort();
}

function parseKey(name: string): string {
  if ([...name].length === 1 && !/\p{Cc}/u.test(name)) return name;
  const plain = name.toLowerCase().replace(/[\s_]/g, '');
  const key = /^f([1-9]|1\d|2[0-4])$/.test(plain) ? plain.toUpperCase() : KEYS.get(plain);
  if (key) return key;
  throw invalidArguments(`${quote(name)} is not a key.`, 'Give one character, or a name such as Enter, Tab, Up or F5.');
}

/** From names in any common spelling, the key last: ["ctrl", "s"] and ["Ctrl+S"] are the same chord. */
export function parseChord(names: string[]): Chord {
  const parts = names.flatMap((name) => name.split(/(?<=[^+])\+/));
  const key = parseKey(parts.pop() ?? '');
  const isCapital = key !== key.toLowerCase() && [...key].length === 1;
  if (!isCapital) return { key, modifiers: parseModifiers(parts) };
  // A capital alone asks for Shift; in Ctrl+S it is only how shortcuts are written.
  return { key: key.toLowerCase(), modifiers: parseModifiers(parts.length > 0 ? parts : ['shift']) };
}

export function refuseIfRisky({ key, modifiers }: Chord): void {
  const chord = [...modifiers, key].join('+');
  if (!RISKY.test(chord)) return;
  throw new SidehandError(
    'policy_denied',
    `${quote(chord)} can lock the screen, leave the window or close it.`,
    'If that is what you mean, call again with force:true.',
  );
}
