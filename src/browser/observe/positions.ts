// Where elements are in the tab's viewport, in the pixels that `x` and `y` arguments use.
import { unlessGone } from '../errors.js';
import type { Box } from '../page/dom/geometry.js';
import type { Point } from '../page/types.js';
import { frameOwner } from '../protocol/dom.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import type { Line } from './lines.js';

export function moved({ top, bottom, left, right }: Box, by: { top: number; left: number }): Box {
  return { top: top + by.top, bottom: bottom + by.top, left: left + by.left, right: right + by.left };
}

/** Converts a box from one document's viewport to the tab's. */
export async function boxInTab(visit: Visit, { frame }: World, box: Box): Promise<Box> {
  if (!frame.parent) return box;
  const outer = await visit.wait(frame.parent.world());
  const backendNodeId = await visit.wait(frameOwner(outer, frame.id));
  const id = await visit.wait(outer.idOf(backendNodeId));
  // A scroll reaches the processes of the outer documents one animation frame later.
  await visit.page(outer).nextFrame();
  return boxInTab(visit, outer, moved(box, await visit.page(outer).frameContentBox(id)));
}

/** Where a document's viewport starts in the tab's. */
export async function originOf(visit: Visit, world: World): Promise<Point> {
  const { left, top } = await boxInTab(visit, world, { top: 0, left: 0, bottom: 0, right: 0 });
  return { x: left, y: top };
}

export async function addBoxes(visit: Visit, lines: Line[]): Promise<void> {
  const addIn = async (world: World): Promise<void> => {
    const own = lines.filter((line) => line.world === world && line.entry.kind !== 'run');
    const ids = own.map(({ entry }) => entry.id);
    const boxes = await visit.page(world).boxesOf(ids, await originOf(visit, world));
    own.forEach((line, index) => (line.box = boxes[index] ?? undefined));
  };
  await Promise.all([...new Set(lines.map(({ world }) => world))].map((world) => addIn(world).catch(unlessGone)));
}
