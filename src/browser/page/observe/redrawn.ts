// Tells what a page has only drawn anew, or moved, from what is new.
import { mutations } from '../dom/mutations.js';
import { contains, lineage, parentOf } from '../dom/tree.js';
import { handOver } from '../locate/registry.js';
import type { Describer } from './describe.js';
import type { Found } from './found.js';
import { placesInWalk, reported, wordingOf, type Reported } from './reported.js';

/**
 * Passes the ref of a removed element to a new one, if the two read alike and no others do. Returns the removed ones
 * that are left.
 */
export function adoptTwins(removed: Reported[], found: Found[], describer: Describer): Reported[] {
  const left = removed.filter(({ node }) => !node.isConnected);
  if (left.length === 0) return removed;
  const olds = Map.groupBy(left, ({ kind, role, wording, context }) => [kind, role, wording, context].join());
  const added = Map.groupBy(
    found.filter(({ fresh, node, kind }) => fresh && kind !== 'run' && kind !== 'frame' && !reported.has(node)),
    (one) => [one.kind, one.role, wordingOf(describer.name(one)), describer.context(one)].join(),
  );
  const adopted = new Set<Reported>();
  for (const [key, [twin, another]] of added) {
    const [old, other] = olds.get(key) ?? [];
    if (!twin || !old || another || other || !handOver(old.node, twin.element)) continue;
    const place = placesInWalk.get(old.node);
    if (place !== undefined) placesInWalk.set(twin.node, place);
    reported.set(twin.node, { ...old, node: twin.node, parent: twin.parent?.node });
    adopted.add(old);
  }
  return removed.filter((one) => !adopted.has(one));
}

/**
 * The known finds that are in a new order: in each list that had items inserted, all from the first to the last that
 * moved.
 */
export function reordered(found: Found[]): Set<Found> {
  const known = found.filter(({ node }) => reported.has(node) && placesInWalk.has(node));
  const lists = new Set<Element | undefined>();
  for (const { fresh, element } of known) {
    const item = fresh ? lineage(element).findLast((at) => mutations.added.has(at)) : undefined;
    if (item) lists.add(parentOf(item));
  }
  const moved = new Set<Found>();
  for (const list of lists) {
    // A dialog that is put at the end of the page is in no list.
    if (!list || list === document.body) continue;
    const members = known.filter(({ element }) => element !== list && contains(list, element));
    const places = members.map(({ node }) => placesInWalk.get(node) ?? 0);
    const sorted = places.toSorted((a, b) => a - b);
    const isOut = (place: number, index: number): boolean => place !== sorted[index];
    for (const member of members.slice(Math.max(0, places.findIndex(isOut)), places.findLastIndex(isOut) + 1))
      moved.add(member);
  }
  return moved;
}
