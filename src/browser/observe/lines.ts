// Joins the entries of a tab's documents into one list, in document order.
import type { Budget, OutlineEntry, Listing, ListRequest, Rect } from '../page/types.js';
import type { Frame } from '../tab/frames.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { entryCost } from '../page/observe/cost.js';
import { withDiscovery } from '../locate/discover.js';

export interface Line {
  world: World;
  entry: OutlineEntry;
  parent?: Line;
  rank?: number;
  box?: Rect;
  /** For an iframe. */
  frame?: Frame;
  unreadable?: boolean;
}

/** One document's listing, and the line of the iframe that holds it. */
export interface Listed {
  world: World;
  listing: Listing;
  holder?: Line;
}

const MOST_FRAMES = 40;
const MOST_FRAMES_SEARCHED = 200;

export function linesOf(world: World, entries: OutlineEntry[], holder?: Line): Line[] {
  const byId = new Map<number | undefined, Line>();
  const offset = Math.max(0, holder?.rank ?? 0);
  const lines = entries.map((entry): Line => {
    // An element in view within its frame is only as visible as the frame.
    const hidden = holder && holder.entry.visibility !== 'in_viewport' && entry.visibility === 'in_viewport';
    const line = {
      world,
      entry: hidden ? { ...entry, visibility: holder.entry.visibility } : entry,
      rank: entry.rank === undefined ? undefined : entry.rank + offset,
    };
    byId.set(entry.id, line);
    return line;
  });
  for (const line of lines) line.parent = byId.get(line.entry.parent) ?? holder;
  return lines;
}

export function listIn(visit: Visit, world: World, request: ListRequest): Promise<Listing> {
  return visit.wait(withDiscovery(world, () => visit.page(world).list(request)));
}

/** Lists what an iframe shows, or marks its line as one that could not be read. */
export async function listFrame(visit: Visit, holder: Line, request: ListRequest): Promise<Listed | undefined> {
  const frame = (holder.frame ??= await visit.frameIn(holder.world, holder.entry.id));
  const listed =
    frame &&
    (await visit.inFrame(frame, async (world) => ({ world, holder, listing: await listIn(visit, world, request) })));
  const loaded =
    frame && (frame.documents > 0 || frame.url.startsWith('http') || (listed?.listing.entries.length ?? 0) > 0);
  holder.unreadable = frame?.stuck === true;
  const note = listed && loaded ? undefined : 'not loaded';
  holder.entry = { ...holder.entry, note: holder.unreadable ? 'not responding' : note };
  if (frame) visit.tab.refs.noteShown(frame, { owner: holder.world, entry: holder.entry });
  return listed;
}

/** Inserts each iframe's lines after the iframe's own, and appends the frames' listings to `listed`. */
export async function withFrames(
  visit: Visit,
  lines: Line[],
  request: ListRequest,
  listed: Listed[] = [],
): Promise<Line[]> {
  const holders = lines.filter(({ entry }) => entry.kind === 'frame');
  if (holders.length === 0) return lines;
  const inside = new Map<Line, Line[]>();
  await Promise.all(
    holders.map(async (holder, index) => {
      if (index >= (request.query ? MOST_FRAMES_SEARCHED : MOST_FRAMES)) {
        holder.unreadable = true;
        return;
      }
      const inner = await listFrame(visit, holder, { ...request, scope: undefined });
      if (!inner) return;
      listed.push(inner);
      // A match inside a frame ranks the same as one outside it.
      if (request.query) holder.rank = 0;
      inside.set(holder, await withFrames(visit, linesOf(inner.world, inner.listing.entries, holder), request, listed));
    }),
  );
  return lines.flatMap((line) => [line, ...(inside.get(line) ?? [])]);
}

/** The best-ranked lines that fit, each with its ancestors. */
export function withinBudget(lines: Line[], budget: Budget): Line[] {
  const kept = new Set<Line>();
  let chars = 0;
  for (const line of lines.filter(({ rank }) => rank !== undefined).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))) {
    const added: Line[] = [];
    for (let at: Line | undefined = line; at && !kept.has(at); at = at.parent) added.push(at);
    if (kept.size > 0 && (kept.size + added.length > budget.nodes || chars >= budget.chars)) break;
    for (const one of added) {
      kept.add(one);
      chars += entryCost(one.entry);
    }
  }
  return lines.filter((line) => kept.has(line));
}
