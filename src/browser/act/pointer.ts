// Hovering and scrolling.
import type { Observation } from '../../contract/evidence.js';
import type { Action } from './action.js';
import type { Point } from '../page/types.js';
import { reach, worldAt } from './aim.js';
import type { Spot } from './click.js';
import { mouseEvent } from './mouse.js';

export async function hover(action: Action, spot: Spot, byScript: boolean): Promise<Observation> {
  const { point, world } = await reach(action, spot);
  const page = action.page(world);
  if (byScript && 'id' in spot) {
    action.visit.call.report({ route: 'dom' });
    await page.clickByScript(spot.id, 'mouseover');
  } else await Promise.all([page.inputSent(), mouseEvent(action.visit, point, { type: 'mouseMoved' })]);
  return action.observation({ ...(await action.settle(world, 'reaction')), received: true });
}

export async function scroll(
  action: Action,
  spot: Spot | undefined,
  delta: Point,
  byScript: boolean,
): Promise<Observation & { scrolled: Point; at_end: boolean }> {
  const { visit } = action;
  const under = spot && ('world' in spot ? spot.world : await worldAt(action, spot));
  const top = await visit.inMain((main) => Promise.resolve(main));
  const held = spot && 'world' in spot ? await visit.frameIn(spot.world, spot.id) : undefined;
  const world = held ? await visit.wait(held.world()) : (under ?? top);
  const page = action.page(world);
  const at = spot && 'world' in spot ? (held ? undefined : spot.id) : world === top ? spot : undefined;
  const plan = await page.planScroll(at, delta);
  const wheelAt = byScript ? undefined : spot && !('world' in spot) ? spot : plan.wheelAt;
  if (wheelAt) {
    await mouseEvent(visit, wheelAt, { type: 'mouseWheel', deltaX: delta.x, deltaY: delta.y });
    await page.scrollRests(plan.scroller);
  } else {
    visit.call.report({ route: 'dom' });
    await page.scrollByScript(plan.scroller, delta);
  }
  const seen = action.observation({ ...(await action.settle(world)), received: true });
  const outcome = await page.scrollOutcome(plan, delta);
  return { ...outcome, ...(outcome.scrolled.x || outcome.scrolled.y ? { evidence: ['state_changed'] } : seen) };
}
