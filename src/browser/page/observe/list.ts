// Chooses what of a document goes into a snapshot: by nearness, by a query, or next in document order.
import { cut } from '../../../contract/text.js';
import { elementsOnTop } from '../dom/geometry.js';
import { isInMessage, type Found } from './found.js';
import { remember, startOver } from './reported.js';
import { CONTEXT_CHARS, Describer, layersOf } from './describe.js';
import { asideTest, isInLandmark } from './aside.js';
import { editorBoxOf } from '../dom/proxy.js';
import { contains, lineage, parentOf } from '../dom/tree.js';
import { SIZED, windowedAmong } from '../dom/windowed.js';
import { closestFirst, comparable, Query } from './query.js';
import { idOf, forgetRemoved, nodeOf, placed } from '../locate/registry.js';
import { prefilterFor } from './prefilter.js';
import type { OutlineEntry, Listing, ListRequest } from '../types.js';
import { Walk } from './walk.js';
import { Selection, withoutEchoes } from './selection.js';

const LIST_ROLES = new Set(['textbox', 'table', 'grid', 'treegrid', 'list', 'listbox', 'listitem', 'tree']);
const FAR = 1e6;
/** A walk finds about this many elements for each line, since wrappers are dropped afterwards. */
const FINDS_FOR_A_LINE = 3;

export function pageRoot(): Element {
  return document.body ?? document.documentElement ?? document.createElement('body');
}

/** The element with this id, or the whole page. */
export const scopeRoot = (id?: number): Element => (id === undefined ? pageRoot() : placed(id));

/** Widens the walk until it has found enough to fill the budget, or the whole document. */
function walkOutward(root: Element, { budget, scope }: ListRequest, isAside?: (found: Found) => boolean): Walk {
  const forced = root.scrollHeight > innerHeight * 3 ? elementsOnTop() : undefined;
  for (let reach = innerHeight * 2; ; reach = reach > FAR ? Infinity : reach * 4 + 1) {
    const isScoped = scope !== undefined;
    const walk = new Walk({ root, reach, forced, notesSeen: true, allOptions: isScoped, intoEditors: isScoped });
    const own = isAside ? walk.found.filter((found) => !isAside(found)) : walk.found;
    const chars = own.reduce((sum, found) => sum + 30 + Math.min(found.text.length, 300), 0);
    if (walk.skipped === 0 || own.length > budget.nodes || chars > budget.chars) return walk;
  }
}

function walkFor(request: ListRequest, from: Node | undefined, isAside?: (found: Found) => boolean): Walk {
  const { scope, query, rest, budget } = request;
  const root = scopeRoot(scope);
  if (!rest && !query) return walkOutward(root, request, isAside);
  const start = from instanceof Element ? from : from && parentOf(from);
  const isBehind = (id: number): boolean =>
    !!from && nodeOf(id)?.compareDocumentPosition(from) === Node.DOCUMENT_POSITION_FOLLOWING;
  const shownAhead = rest?.shown.filter((id) => !isBehind(id)) ?? [];
  return new Walk({
    root,
    notesSeen: !query,
    allOptions: scope !== undefined || query !== undefined,
    intoEditors: scope !== undefined || query !== undefined,
    onHover: query !== undefined,
    startAt: start && lineage(start),
    prefilter: query ? prefilterFor(query) : undefined,
    limit: query ? undefined : (budget.nodes + shownAhead.length) * FINDS_FOR_A_LINE + 50,
  });
}

/** Notes the lists and editors that draw only a part of their content. True if there are any. */
function noteUndrawn(chosen: Map<Found, OutlineEntry>, root: Element): boolean {
  const roots = new Set([document, ...[...chosen.keys()].map(({ element }) => element.getRootNode() as ParentNode)]);
  const lists = windowedAmong([...roots].flatMap((one) => [...one.querySelectorAll(SIZED)])).filter(({ list }) =>
    contains(root, list),
  );
  for (const { list } of lists) {
    const around = lineage(list);
    const holder = [...chosen].findLast(
      ([{ element, scrollable, role }]) =>
        (scrollable === true || LIST_ROLES.has(role)) && around.includes(editorBoxOf(element) ?? element),
    );
    if (holder) holder[1].note = 'draws only a part: browser_read has all';
  }
  return lists.length > 0;
}

/** Gives each match that reads like another, and has no row or card, the heading above it as its context. */
function placeNamesakes(chosen: Map<Found, OutlineEntry>, all: Found[], describer: Describer): void {
  const unplaced = [...chosen.values()].filter(({ kind, context }) => kind === 'control' && !context);
  const hasNamesake = (entry: OutlineEntry): boolean =>
    unplaced.some((other) => other !== entry && other.role === entry.role && other.name === entry.name);
  let heading: Found | undefined;
  for (const found of all) {
    if (found.role === 'heading') heading = found;
    const entry = chosen.get(found);
    if (heading && entry && unplaced.includes(entry) && hasNamesake(entry))
      entry.context = cut(describer.name(heading), CONTEXT_CHARS);
  }
}

/** Moves some of the outermost finds, with all that is in them, after the others. */
function withLast(all: Found[], goesLast: (found: Found) => boolean): Found[] {
  const isLast = (found: Found): boolean => (found.parent ? isLast(found.parent) : goesLast(found));
  return [...all.filter((found) => !isLast(found)), ...all.filter(isLast)];
}

export function list(request: ListRequest): Listing {
  const { query, rest, scope, brief } = request;
  const cursor = rest?.from === undefined ? undefined : nodeOf(rest.from);
  const from = cursor?.isConnected ? cursor : undefined;
  const isAside = brief ? asideTest() : undefined;
  const walk = walkFor(request, from, isAside);
  const { inModal, occluded } = layersOf(walk);
  const describer = new Describer(occluded);
  const search = query ? new Query(query, describer) : undefined;
  if (!rest && !query && scope === undefined) {
    forgetRemoved();
    startOver(walk.found);
  }

  const rankOf = (found: Found): number | undefined => {
    if (search) return found.kind === 'frame' ? FAR : search.rank(found);
    if (found.kind === 'frame') return inModal(found) ? -1 : found.distance;
    // A message on a new page comes first, though it may still be sliding into view.
    if (brief && isInMessage(found)) return -0.5;
    if (inModal(found)) return found.distance / FAR - 1;
    const detail = found.element instanceof HTMLOptionElement ? innerHeight : 0;
    const rank = found.distance + detail + (occluded(found) ? 1 : 0);
    if (isAside && (isAside(found) || occluded(found))) return rank + FAR;
    return isInLandmark(found) ? rank + found.distance * 3 : rank;
  };
  const shown = new Set(rest?.shown.map(nodeOf));
  const parents = new Set(walk.found.map((found) => found.parent));
  const ranked = walk.found
    .slice(Math.max(0, from ? walk.found.findIndex((found) => found.node === from) : 0))
    .filter((found) => found.kind === 'frame' || !shown.has(found.node))
    // A container is listed along with its content. By itself it is a candidate only for a query, or if it is empty.
    .filter((found) => found.kind !== 'group' || search !== undefined || !parents.has(found))
    .flatMap((found) => {
      const rank = rankOf(found);
      return rank === undefined ? [] : [{ found, rank }];
    });
  const candidates = search?.withoutBystanders(ranked) ?? ranked;
  if (!rest) candidates.sort((a, b) => a.rank - b.rank);
  const withheld = walk.stopped ? candidates.pop() : undefined;

  const near = query && comparable(query);
  const selection = new Selection(request.budget, (found) => describer.entry(found, { near }));
  const take = ({ found, rank }: (typeof candidates)[number]): boolean => {
    if (!selection.add(found, rank)) return false;
    for (const cell of search?.cellsFor(found, walk.found) ?? [])
      if (!selection.chosen.has(cell)) selection.add(cell, rank);
    return true;
  };
  const firstLeftOut = candidates.findIndex((candidate) => !take(candidate));
  // A query looks into every frame, so frames are listed whatever the budget.
  const isSearched = ({ found }: { found: Found }): boolean => search !== undefined && !rest && found.kind === 'frame';
  for (const { found, rank } of candidates.filter(isSearched)) selection.force(found, rank);
  const leftOut = firstLeftOut < 0 ? [] : candidates.slice(firstLeftOut).filter((one) => !isSearched(one));
  const next = leftOut[0] ?? withheld;
  const inView = leftOut.filter(({ found }) => search !== undefined || found.distance === 0).length;
  for (const [found, entry] of selection.chosen) remember(found, entry, request.at);
  if (query) placeNamesakes(selection.chosen, walk.found, describer);
  let order = walk.found.filter((found) => selection.chosen.has(found));
  if (isAside) order = withLast(order, (found) => !inModal(found) && (isAside(found) || occluded(found)));
  if (search && !rest) order = closestFirst(order, (found) => selection.chosen.get(found)?.rank);
  const entries = selection.inOrder(order);
  return {
    entries: query ? entries : withoutEchoes(entries),
    omitted: { offscreen: walk.skipped + leftOut.length - inView + (withheld ? 1 : 0), budget: inView },
    undrawn: noteUndrawn(selection.chosen, scopeRoot(scope)),
    next: rest && next ? idOf(next.found.node) : undefined,
  };
}
