import { timeLeft } from '../tab/loading.js';
import type { Form } from '../page/observe/content.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { discoverHosts } from '../locate/discover.js';

export interface Content {
  content: string;
  complete: boolean;
  /** Why it is not complete. */
  missing?: string;
}

/** The time that a read may spend on scrolling through a virtual grid. The rest is for returning what it has. */
export const sweepTime = (visit: Visit): number => timeLeft(visit) * 0.85;

/** Works on the document that holds `scope`, or else on the tab's. */
export function inScope<T>(visit: Visit, scope: Target | undefined, work: (world: World) => Promise<T>): Promise<T> {
  return scope ? work(scope.world) : visit.inMain(work);
}

/** Works on each iframe's document at once. Those that do not respond are left out. */
export async function inEachFrame<T>(visit: Visit, work: (world: World) => Promise<T>): Promise<T[]> {
  const frames = visit.tab.frames.all.filter(({ parent }) => parent);
  const results = await Promise.all(frames.map((frame) => visit.inFrame(frame, work)));
  return results.filter((result) => result !== undefined);
}

/**
 * A document or an element as text or as plain HTML, with each frame's content in its place. With `sweepMs`, virtual
 * lists are scrolled through. Without it, they leave the content incomplete.
 */
export async function readContent(visit: Visit, world: World, form: Form, id?: number, sweepMs = 0): Promise<Content> {
  await visit.wait(discoverHosts(world));
  const own = await visit.page(world).contentOf(id, form, sweepMs);
  const parts = await Promise.all(
    own.pieces.map(async (piece): Promise<Omit<Content, 'complete'>> => {
      if (typeof piece === 'string') return { content: piece };
      const frame = await visit.frameIn(world, piece);
      const inner = frame && (await visit.inFrame(frame, (framed) => readContent(visit, framed, form)));
      if (!frame || !inner) return { content: '', missing: frame && 'A frame did not respond.' };
      if (inner.complete || sweepMs === 0 || !frame.knownWorld) return inner;
      // The frame has responded once, so it may now take longer than the usual limit for a frame.
      return readContent(visit, frame.knownWorld, form, undefined, Math.min(sweepMs, sweepTime(visit)));
    }),
  );
  const missing = own.missing ?? parts.find((part) => part.missing)?.missing;
  return { content: parts.map(({ content }) => content).join(''), complete: !missing, missing };
}
