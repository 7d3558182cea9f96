// Where an action's input landed, for the live view.
import { ignore } from '../../contract/debug.js';
import type { Point } from '../page/types.js';
import { frameOwner } from '../protocol/dom.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';

export function markPoint({ tab, call }: Visit, point: Point): void {
  tab.browser.session.host.activity.mark(call, tab.id, point);
}

async function pointInTab({ frame }: World, point: Point): Promise<Point> {
  if (!frame.parent) return point;
  const outer = await frame.parent.world();
  const { left, top } = await outer.call('frameContentBox', await outer.idOf(await frameOwner(outer, frame.id)));
  return pointInTab(outer, { x: point.x + left, y: point.y + top });
}

/** For input that has no point. The page is asked only while somebody watches, and nothing waits for its reply. */
export function markElement(visit: Visit, { world, id }: Target): void {
  if (!visit.tab.browser.session.host.activity.isAttended) return;
  world
    .call('centerOf', id)
    .then(async (center) => markPoint(visit, await pointInTab(world, center)))
    .catch(ignore('drawing a mark'));
}
