// Chooses the lines of a snapshot: the first page by rank across all frames, and later pages in document order.
import type { Budget, Listing, ListRequest } from '../page/types.js';
import type { Frame } from '../tab/frames.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { unlessGone } from '../errors.js';
import { entryCost } from '../page/observe/cost.js';
import { linesOf, listFrame, listIn, withFrames, withinBudget, type Line, type Listed } from './lines.js';

/** A document with more to show. A frame that has not been listed yet has only its `holder`, the iframe's line. */
interface Part {
  world?: World;
  holder?: Line;
  scope?: number;
  from?: number;
  shown: number[];
}

export interface Cursor {
  query?: string;
  parts: Part[];
  /** The frames that have been shown, or are waiting in `parts`. */
  met: Set<Frame | undefined>;
}

export interface Collected {
  lines: Line[];
  omitted: Listing['omitted'];
  /** A frame could not be read, or a list draws only some of its rows. */
  partial: boolean;
  cursor?: Cursor;
}

export async function collect(visit: Visit, world: World, request: ListRequest): Promise<Collected> {
  const listing = await listIn(visit, world, request);
  const listed: Listed[] = [{ world, listing }];
  const all = await withFrames(visit, linesOf(world, listing.entries), request, listed);
  // In a search, a frame is listed only for the matches inside it.
  if (request.query) for (const line of all) if (line.entry.kind === 'frame' && !line.unreadable) line.rank = undefined;
  const lines = withinBudget(all, request.budget);
  const kept = new Set(lines);
  const omitted = { offscreen: 0, budget: 0 };
  const parts = listed.flatMap((one): Part[] => {
    const own = all.filter((line) => line.world === one.world);
    const dropped = own.filter((line) => line.rank !== undefined && !kept.has(line));
    const inView = dropped.filter(({ entry }) => request.query ?? entry.visibility === 'in_viewport').length;
    omitted.offscreen += one.listing.omitted.offscreen + dropped.length - inView;
    omitted.budget += one.listing.omitted.budget + inView;
    if (dropped.length + one.listing.omitted.offscreen + one.listing.omitted.budget === 0) return [];
    const shown = own.filter((line) => kept.has(line) && line.rank !== undefined).map(({ entry }) => entry.id);
    return [{ world: one.world, holder: one.holder, scope: one.holder ? undefined : request.scope, shown }];
  });
  const cursor = { query: request.query, parts, met: new Set(all.map(({ frame }) => frame)) };
  return {
    lines,
    omitted,
    partial: all.some(({ unreadable }) => unreadable) || listed.some((one) => one.listing.undrawn),
    cursor: parts.length > 0 ? cursor : undefined,
  };
}

async function listPart(visit: Visit, { world, holder }: Part, request: ListRequest): Promise<Listed | undefined> {
  if (holder) return listFrame(visit, holder, request).catch(unlessGone);
  return world && { world, listing: await listIn(visit, world, request) };
}

export async function collectMore(visit: Visit, cursor: Cursor, budget: Budget): Promise<Collected> {
  const { query } = cursor;
  const parts = [...cursor.parts];
  const met = new Set(cursor.met);
  const lines: Line[] = [];
  const collected: Collected = { lines, omitted: { offscreen: 0, budget: 0 }, partial: false };
  const left = { ...budget };
  while (left.nodes > 0 && left.chars > 0) {
    const part = parts.shift();
    if (!part) break;
    const holder = part.holder && { ...part.holder, parent: undefined, rank: query ? undefined : 0 };
    const request = { budget: { ...left }, query, scope: part.scope, rest: { from: part.from, shown: part.shown } };
    const listed = await listPart(visit, { ...part, holder }, request);
    collected.partial ||= holder?.unreadable === true || listed?.listing.undrawn === true;
    const own = listed ? linesOf(listed.world, listed.listing.entries, holder) : [];
    const next = listed?.listing.next;
    const frames: Part[] = [];
    for (const line of own.filter(({ entry }) => entry.kind === 'frame')) {
      line.frame = await visit.frameIn(line.world, line.entry.id);
      if (!met.has(line.frame)) frames.push({ holder: line, shown: [] });
      met.add(line.frame);
      line.rank = undefined;
    }
    const page = withinBudget([...(holder ? [holder] : []), ...own], { nodes: Infinity, chars: Infinity });
    lines.push(...page);
    left.nodes -= page.length;
    for (const { entry } of page) left.chars -= entryCost(entry);
    parts.unshift(...frames);
    if (listed && next !== undefined) {
      parts.unshift({ ...part, from: next });
      collected.omitted = listed.listing.omitted;
      break;
    }
  }
  return { ...collected, cursor: parts.length > 0 ? { query, parts, met } : undefined };
}
