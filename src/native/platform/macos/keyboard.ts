// xa11y sends a character as the key at its position on a US keyboard. On a French one, its Cmd+A is Cmd+Q.
import { unsupported } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { Gesture } from '../../desktop.js';

/** What the keys give on a US keyboard, by macOS key code (Carbon's Events.h). A space is a key that gives none. */
export const US_KEYS = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `";

/** What each key code gives in the person's layout. Some, such as Russian, have other letters under Command. */
export type Layout = Record<'plain' | 'shift' | 'command' | 'commandShift', string[]>;

export type KeyGesture = Extract<Gesture, { kind: 'key' }>;

export function dependsOnLayout(gesture: Gesture): gesture is KeyGesture {
  return gesture.kind === 'key' && [...gesture.key].length === 1 && gesture.key !== ' ';
}

/** The gesture that xa11y must be given for this one to arrive. */
export function forLayout(gesture: KeyGesture, layout: Layout): Gesture {
  const { key, modifiers } = gesture;
  const [usual, shifted] = modifiers.includes('meta')
    ? [layout.command, layout.commandShift]
    : [layout.plain, layout.shift];
  const placeIn = (layer: string[]): string | undefined =>
    [...US_KEYS].find((place, code) => place !== ' ' && layer[code] === key);
  const [plain, withShift, latin] = [usual, shifted, layout.command].map(placeIn);
  if (plain) return { ...gesture, key: plain };
  if (withShift) return { ...gesture, key: withShift, modifiers: [...new Set([...modifiers, 'shift' as const])] };
  if (modifiers.every((modifier) => modifier === 'shift'))
    return { kind: 'text', text: modifiers.length > 0 ? key.toUpperCase() : key };
  if (latin) return { ...gesture, key: latin };
  throw unsupported(`The keyboard layout has no key for ${quote(key)}.`, 'Use invoke_menu, or choose another layout.');
}

/** xa11y hands its deltas to Quartz as they are, where positive means up and left. Elsewhere it means down and right. */
export function wheelDeltas(
  { direction, notches }: Extract<Gesture, { kind: 'scroll' }>,
  platform: NodeJS.Platform,
): [number, number] {
  const forth = platform === 'darwin' ? -notches : notches;
  const signed = direction === 'left' || direction === 'up' ? -forth : forth;
  return direction === 'left' || direction === 'right' ? [signed, 0] : [0, signed];
}
