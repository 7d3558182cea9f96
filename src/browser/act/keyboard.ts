import type { Visit } from '../tab/visit.js';
import { keyForCharacter, modifierMask, parseChord, type Chord, type Key, type Modifier } from './keys.js';
import { macCommandOf } from './mac-commands.js';
import { sendKey, sendText } from '../protocol/input.js';

const KEYS_ONE_BY_ONE = 32;
const KEYS_IN_A_BURST = 40;

export function isMac({ tab }: Visit): boolean {
  return process.platform === 'darwin' && !tab.browser.facts.remote;
}

function keyEvent(
  visit: Visit,
  down: boolean,
  { key, code, keyCode, text, shifted }: Key,
  held: Modifier[],
): Promise<unknown> {
  const typed = down && held.every((modifier) => modifier === 'Shift') ? text : undefined;
  const command = down && isMac(visit) ? macCommandOf(key, held) : undefined;
  return sendKey(visit, {
    type: down ? (typed ? 'keyDown' : 'rawKeyDown') : 'keyUp',
    modifiers: modifierMask(shifted ? [...held, 'Shift'] : held),
    windowsVirtualKeyCode: keyCode,
    key,
    code,
    text: typed,
    unmodifiedText: typed,
    commands: command ? [command] : undefined,
  });
}

export async function pressKey(visit: Visit, given: Chord | string): Promise<void> {
  const { key, modifiers } = typeof given === 'string' ? parseChord(given, isMac(visit)) : given;
  const held = modifiers.map((modifier, index) => ({ key: parseChord(modifier, false).key, index }));
  visit.call.sending('trusted_input');
  await Promise.all([
    ...held.map(({ key: modifier, index }) => keyEvent(visit, true, modifier, modifiers.slice(0, index + 1))),
    keyEvent(visit, true, key, modifiers),
    keyEvent(visit, false, key, modifiers),
    ...held.toReversed().map(({ key: modifier, index }) => keyEvent(visit, false, modifier, modifiers.slice(0, index))),
  ]);
}

export async function insertText(visit: Visit, text: string): Promise<void> {
  visit.call.sending('trusted_input');
  await sendText(visit, text);
}

/** Inserts the text, then sends `keyup` for its last character, as older pages listen for nothing else. */
export async function insertAsTyped(visit: Visit, text: string): Promise<void> {
  const last = /[^\p{Cc}]$/u.exec(text.slice(-2))?.[0];
  await Promise.all([insertText(visit, text), last && keyEvent(visit, false, keyForCharacter(last), [])]);
}

/** The first keys go one by one, as a mask may set its caret between them. Later ones need not wait for each other. */
async function inBursts<T>(items: T[], send: (item: T) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length;) {
    const size = at < KEYS_ONE_BY_ONE ? 1 : KEYS_IN_A_BURST;
    await Promise.all(items.slice(at, (at += size)).map(send));
  }
}

export function repeatKey(visit: Visit, chord: Chord, count: number): Promise<void> {
  return inBursts(Array<Chord>(count).fill(chord), (one) => pressKey(visit, one));
}

/** As keys, Enter would submit and Tab would leave the field, so those go in as text. */
export async function typeKeys(visit: Visit, text: string): Promise<void> {
  for (const run of text.match(/\p{Cc}|\P{Cc}+/gu) ?? []) {
    if (/\p{Cc}/u.test(run)) await insertText(visit, run);
    else await inBursts([...run], (character) => pressKey(visit, { key: keyForCharacter(character), modifiers: [] }));
  }
}
