// Helpers for ranking and grouping a page's changes: what is new, what isOverlay, and which record it is in.
import { memoized } from '../collections.js';
import { mutations } from '../dom/mutations.js';
import { CELL_ROLES } from '../dom/roles.js';
import { lastSeen } from '../dom/seen.js';
import { contains, lineage } from '../dom/tree.js';
import { Records } from '../locate/records.js';
import { isUnder, type Found } from './found.js';

const LAYER_ROLES = new Set(['dialog', 'alertdialog', 'menu', 'listbox', 'tooltip']);
/** A record with more finds than this is a part of the page. */
const MOST_IN_RECORD = 30;

export const isFresh = (node: Node): boolean =>
  mutations.added.has(node) || (node instanceof Element && lastSeen.get(node) === 'hidden');

/** Needs a z-index, since a virtual list's rows are positioned too, and text, since a switch's knob has a z-index. */
function isOverlay(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  return position === 'fixed' || (position === 'absolute' && Number(zIndex) > 0 && element.textContent.trim() !== '');
}

/** Tests whether a find is in a dialog or a menu, or in a box that has just come to lie over the page. */
export function layerTest(): (found: Found) => boolean {
  const isFloating = memoized(isOverlay);
  return (found) => {
    if (isUnder(found, ({ role }) => LAYER_ROLES.has(role))) return true;
    const line = found.fresh ? lineage(found.element) : [];
    return line.slice(0, line.findLastIndex(isFresh) + 1).some(isFloating);
  };
}

/** For each row or card that one of `some` is in: its texts, controls and empty cells. */
export function recordsOf(some: Found[], all: Found[]): Found[][] {
  const records = new Records();
  const places = new Map(all.map((found, place) => [found, place]));
  const parents = new Set(all.map(({ parent }) => parent));
  const isContent = (found: Found): boolean =>
    found.kind !== 'group' || (!parents.has(found) && (CELL_ROLES.has(found.role) || found.role === 'img'));
  const members = new Map<Element, Found[]>();
  const membersOf = (item: Element, place: number): Found[] => {
    const isInside = (one: Found | undefined): boolean => one !== undefined && contains(item, one.element);
    let start = place;
    let end = place;
    while (end - start <= 3 * MOST_IN_RECORD && isInside(all[start - 1])) start--;
    while (end - start <= 3 * MOST_IN_RECORD && isInside(all[end])) end++;
    const content = all.slice(start, end).filter((one) => isContent(one) && one.role !== 'option');
    return content.length <= MOST_IN_RECORD ? content : [];
  };
  for (const found of some) {
    const item = records.around(found.element);
    if (item && !members.has(item)) members.set(item, membersOf(item, places.get(found) ?? 0));
  }
  return [...members.values()];
}
