// Tells what a page has only drawn anew, or moved, from what is new.
import { mutations } from '../dom/mutations.js';
import { contains, lineage, parentOf } from '../dom/tree.js';
import { handOver } from '../locate/registry.js';
import type { Describer } from './describe.js';
import type { Found } from './found.js';
import { order, reported, wordingOf, type Reported } from './reported.js';

function byKey<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** A new element that is the one and only twin of a removed one takes its place, and its ref. Returns the rest. */
export function adoptTwins(removed: Reported[], found: Found[], describer: Describer): Reported[] {
  const left = removed.filter(({ node }) => !node.isConnected);
  if (left.length === 0) return removed;
  const olds = byKey(left, ({ kind, role, wording, context }) => [kind, role, wording, context].join());
  const added = byKey(
    found.filter(({ fresh, node, kind }) => fresh && kind !== 'run' && kind !== 'frame' && !reported.has(node)),
    (one) => [one.kind, one.role, wordingOf(describer.name(one)), describer.context(one)].join(),
  );
  const adopted = new Set<Reported>();
  for (const [key, [twin, another]] of added) {
    const [old, other] = olds.get(key) ?? [];
    if (!twin || !old || another || other || !handOver(old.node, twin.element)) continue;
    const place = order.places.get(old.node);
    if (place !== undefined) order.places.set(twin.node, place);
    reported.set(twin.node, { ...old, node: twin.node, parent: twin.parent?.node });
    adopted.add(old);
  }
  return removed.filter((one) => !adopted.has(one));
}

/** What the caller knows in another order: in each list that had items put in, all from the first to the last that moved. */
export function reordered(found: Found[]): Set<Found> {
  const known = found.filter(({ node }) => reported.has(node) && order.places.has(node));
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
    const places = members.map(({ node }) => order.places.get(node) ?? 0);
    const sorted = places.toSorted((a, b) => a - b);
    const isOut = (place: number, index: number): boolean => place !== sorted[index];
    for (const member of members.slice(Math.max(0, places.findIndex(isOut)), places.findLastIndex(isOut) + 1))
      moved.add(member);
  }
  return moved;
}
