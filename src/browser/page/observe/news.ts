// What among a page's changes is news, and what belongs together.
import { mutations } from '../dom/mutations.js';
import { CELL_ROLES } from '../dom/roles.js';
import { lastSeen } from '../dom/seen.js';
import { contains, lineage } from '../dom/tree.js';
import { Records } from '../locate/records.js';
import type { Found } from './found.js';

const LAYER_ROLES = new Set(['dialog', 'alertdialog', 'menu', 'listbox', 'tooltip']);
const MESSAGE_ROLES = new Set(['alert', 'status']);
/** A record with more finds than this is a part of the page. */
const MOST_IN_RECORD = 30;

export const isFresh = (node: Node): boolean =>
  mutations.added.has(node) || (node instanceof Element && lastSeen.get(node) === 'hidden');

const isUnder = (found: Found | undefined, roles: Set<string>): boolean =>
  found !== undefined && (roles.has(found.role) || isUnder(found.parent, roles));

export const isInMessage = (found: Found): boolean => isUnder(found, MESSAGE_ROLES);

/** The rows of a virtual list are positioned too, but not raised. The knob of a switch is, but has no text. */
function floats(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  return position === 'fixed' || (position === 'absolute' && Number(zIndex) > 0 && element.textContent.trim() !== '');
}

/** Tests whether a find is in a dialog or a menu, or in a box that has just come to lie over the page. */
export function layerTest(): (found: Found) => boolean {
  const known = new Map<Element, boolean>();
  const isFloating = (at: Element): boolean => known.get(at) ?? known.set(at, floats(at)).get(at) === true;
  return (found) => {
    if (isUnder(found, LAYER_ROLES)) return true;
    const line = found.fresh ? lineage(found.element) : [];
    return line.slice(0, line.findLastIndex(isFresh) + 1).some(isFloating);
  };
}

/** For each of these that is in a row or card: all the texts, controls and empty cells of that record. */
export function recordsOf(some: Found[], all: Found[]): Map<Found, Found[]> {
  const records = new Records();
  const places = new Map(all.map((found, place) => [found, place]));
  const parents = new Set(all.map(({ parent }) => parent));
  const isContent = (found: Found): boolean =>
    found.kind !== 'group' || (!parents.has(found) && (CELL_ROLES.has(found.role) || found.role === 'img'));
  const members = new Map<Element, Found[]>();
  const membersOf = (item: Element, place: number): Found[] => {
    const isInside = (one: Found | undefined): boolean => one !== undefined && contains(item, one.element);
    let [start, end] = [place, place];
    while (end - start <= 3 * MOST_IN_RECORD && isInside(all[start - 1])) start--;
    while (end - start <= 3 * MOST_IN_RECORD && isInside(all[end])) end++;
    const content = all.slice(start, end).filter((one) => isContent(one) && one.role !== 'option');
    return content.length <= MOST_IN_RECORD ? content : [];
  };
  const result = new Map<Found, Found[]>();
  for (const found of some) {
    const item = records.around(found.element);
    if (!item) continue;
    if (!members.has(item)) members.set(item, membersOf(item, places.get(found) ?? 0));
    result.set(found, members.get(item) ?? []);
  }
  return result;
}
