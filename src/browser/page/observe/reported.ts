// What was last reported of each node. Changes are measured from this.
import { forgetMutations } from '../dom/mutations.js';
import { lastSeen } from '../dom/seen.js';
import { isRendered } from '../dom/tree.js';
import type { OutlineEntry } from '../types.js';
import type { Found } from './found.js';

export interface Reported extends Pick<OutlineEntry, 'role' | 'name' | 'kind' | 'context'> {
  node: Node;
  /** The start of its name or text. */
  wording: string;
  /** Its value, states and clue, as JSON. */
  condition: string;
  filled: boolean;
  parent?: Node;
  /** When it was last reported as a change, on Node's clock. */
  at?: number;
}

const WORDING_CHARS = 100;

export const reported = new Map<Node, Reported>();
/** Each node's place in the latest walk. */
export let placesInWalk = new WeakMap<Node, number>();

export const wordingOf = (name: string): string => name.slice(0, WORDING_CHARS);

export function conditionOf({ value, states, clue }: Pick<OutlineEntry, 'value' | 'states' | 'clue'>): string {
  return JSON.stringify([value?.slice(0, 150), { ...states, focused: undefined }, clue]);
}

export function remember({ node, parent }: Found, entry: OutlineEntry, at = reported.get(node)?.at): void {
  const { role, name, kind, context, value } = entry;
  const state = { wording: wordingOf(name), condition: conditionOf(entry), filled: Boolean(value) };
  reported.set(node, { node, role, name, kind, context, parent: parent?.node, at, ...state });
}

/** The caller now knows the page as this walk found it. */
export function markUpToDate(found: Found[]): void {
  placesInWalk = new WeakMap(found.map(({ node }, place) => [node, place]));
  forgetMutations();
}

export function startOver(found: Found[]): void {
  reported.clear();
  markUpToDate(found);
}

/** Forgets and returns the reported nodes that have left the page or been hidden. */
export function takeRemoved(): Reported[] {
  const isGone = ({ node }: Reported): boolean => {
    if (!node.isConnected) return true;
    // An input that is hidden is still used through its label.
    if (!(node instanceof Element) || node instanceof HTMLInputElement || node instanceof HTMLOptionElement)
      return false;
    return !isRendered(node) || lastSeen.get(node) === 'hidden';
  };
  const removed = [...reported.values()].filter(isGone);
  for (const { node } of removed) reported.delete(node);
  return removed;
}
