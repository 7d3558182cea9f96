// Drags, for pages that follow the pointer and for HTML5 drags, which the browser hands over once they begin.
import { setTimeout as delay } from 'node:timers/promises';
import { ignore } from '../../contract/debug.js';
import { invalidArguments } from '../../contract/errors.js';
import { combine, type Observation } from '../../contract/evidence.js';
import { incomplete, unlessGone } from '../errors.js';
import type { DragOutcome, Place } from '../page/act/drag.js';
import type { Point } from '../page/types.js';
import { interceptDrags, sendDrag, sendMouse, type DragInterception } from '../protocol/input.js';
import type { World } from '../tab/world.js';
import type { Action } from './action.js';
import { inViewport, reach, worldAt } from './aim.js';
import type { Spot } from './click.js';
import { mouseEvent } from './mouse.js';

export interface DragRequest {
  source: Spot;
  destination?: Spot;
  /** From the destination, or with none from the source. */
  offset?: Point;
  /** Points to pass on the way. */
  path?: Point[];
  place?: Place;
  /** How long to hold still before moving. By default, as long as the page's own timers for a long press. */
  holdMs?: number;
}

const STEPS = 8;
/** Far enough for a page to take a press for a drag. */
const START_PX = 10;
const STEP_PX = 12;
const BUTTON = { button: 'left', clickCount: 1 } as const;

const distance = (from: Point, to: Point): number => Math.hypot(to.x - from.x, to.y - from.y);
const plus = (point: Point, offset: Point = { x: 0, y: 0 }): Point => ({
  x: point.x + offset.x,
  y: point.y + offset.y,
});

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** The pointer, with its button down. */
class Grip {
  private entered = false;

  constructor(
    private readonly action: Action,
    private readonly world: World,
    private readonly drags: DragInterception,
    public at: Point,
  ) {}

  async jumpTo(point: Point): Promise<void> {
    const { visit } = this.action;
    const { data } = this.drags;
    this.at = point;
    if (!data) return mouseEvent(visit, point, { type: 'mouseMoved', button: 'left', buttons: 1, force: 0.5 });
    await sendDrag(visit, { type: this.entered ? 'dragOver' : 'dragEnter', ...point, data });
    this.entered = true;
    await this.action.page(this.world).nextFrame();
  }

  async moveTo(to: Point, mostSteps = STEPS): Promise<void> {
    const from = this.at;
    const steps = Math.max(1, Math.min(mostSteps, Math.ceil(distance(from, to) / STEP_PX)));
    for (let step = 1; step <= steps; step++) await this.jumpTo(between(from, to, step / steps));
  }

  /** Sortable lists ignore the pointer while their items animate, so the move is sent again afterwards. */
  async rest(): Promise<void> {
    await this.action.settleValues(this.world);
    await this.jumpTo(this.at);
    await this.action.page(this.world).nextFrame();
  }

  async release(): Promise<void> {
    const { visit } = this.action;
    if (this.drags.data) await sendDrag(visit, { type: 'drop', ...this.at, data: this.drags.data });
    await mouseEvent(visit, this.at, { type: 'mouseReleased', ...BUTTON });
  }
}

async function carry(action: Action, world: World, grip: Grip, end: Point, request: DragRequest): Promise<void> {
  const { destination, offset, path = [] } = request;
  const page = action.page(world);
  const first = path[0] ?? end;
  const from = grip.at;
  // Some libraries use the first move past their threshold only to start the drag.
  for (const px of [START_PX / 2, START_PX])
    await grip.jumpTo(between(from, first, Math.min(1, px / (distance(from, first) || 1))));
  await page.nextFrame();
  for (const point of path) await grip.moveTo(point, Math.ceil((STEPS * 4) / path.length));
  const there = destination && 'world' in destination ? destination.world : undefined;
  const local = there && (await action.page(there).dropPoint(from));
  await grip.moveTo(there && local ? plus(await inViewport(action, there, local), offset) : end);
  if (path.length > 0 && !there) return;
  await grip.rest();
  const further = there && local && (await action.page(there).correctedDropPoint(local));
  if (!there || !further) return;
  await grip.moveTo(await inViewport(action, there, further));
  await grip.rest();
}

/** Lifting an item and putting it back changes the page too, so in a list only its place counts. */
function judge(seen: Observation, { landed, moved, painted, order }: DragOutcome, place?: Place): Observation {
  if (landed === false && place)
    throw incomplete(
      `The item did not land ${place} the destination.`,
      'See `order`. The list may need hold_ms, or a handle as the ref.',
    );
  if (painted === true) return combine(seen, { evidence: ['content_changed'] });
  if (painted) return combine(seen, { doubts: ['what a canvas shows could not be compared'] });
  if (landed === true || (moved && landed === undefined)) return combine(seen, { evidence: ['state_changed'] });
  if (landed === undefined || !order) return seen;
  if (moved)
    throw incomplete(
      'The item moved, but not to the place of the destination.',
      'See `order`, and drag it again with place.',
    );
  const evidence = seen.evidence?.filter((one) => one !== 'content_changed' && one !== 'state_changed');
  return combine(
    { ...seen, evidence },
    seen.evidence?.length ? { doubts: ['the order of the list is as it was'] } : undefined,
  );
}

export async function drag(action: Action, request: DragRequest): Promise<Observation> {
  const { visit } = action;
  const { source, destination, offset, path = [], place, holdMs } = request;
  // Every point is checked before anything is pressed.
  if (path.length > 0)
    for (const pick of [Math.min, Math.max])
      await worldAt(action, { x: pick(...path.map(({ x }) => x)), y: pick(...path.map(({ y }) => y)) });
  const aimed = destination && (await reach(action, destination));
  const [from, to] = [source, destination].map((spot) => (spot && 'world' in spot ? spot : undefined));
  const home = from?.world ?? (await worldAt(action, source as Point));
  if (place && place !== 'on' && to?.world !== home)
    throw invalidArguments('place needs a destination_ref in the same frame as what is dragged.');
  const page = action.page(home);
  const origin = from ? undefined : await inViewport(action, home, { x: 0, y: 0 });
  const held = from?.id ?? plus(source as Point, origin && { x: -origin.x, y: -origin.y });
  const plan = await page.planDrag(held, to?.world === home ? to.id : undefined, offset ? 'on' : place);
  if (to && to.world !== home) await action.page(to.world).planDrag(to.id, to.id, 'on');
  if (plan === 'there') {
    visit.call.report({ order: (await page.dragOutcome(false)).order });
    return { evidence: ['value_read_back'] };
  }
  await action.direct(home);
  const { point: start } = await reach(action, source, true);
  const end = plus(aimed?.point ?? path.at(-1) ?? start, offset);
  if (offset) await worldAt(action, end);
  const drags = interceptDrags(visit.tab.cdp);
  const grip = new Grip(action, home, drags, start);
  let released = false;
  try {
    await visit.wait(drags.ready);
    visit.call.sending('trusted_input');
    await Promise.all([
      mouseEvent(visit, start, { type: 'mouseMoved' }),
      mouseEvent(visit, start, { type: 'mousePressed', buttons: 1, force: 0.5, ...BUTTON }),
    ]);
    if ((await page.inputReport()).missed)
      throw incomplete('Something else came under the pointer, so the drag was held back.');
    await page.dropGuard();
    await (holdMs ? visit.wait(delay(holdMs, undefined, { ref: false })) : action.settleValues(home));
    await carry(action, home, grip, end, request);
    released = true;
    await grip.release();
  } finally {
    if (!released) {
      drags.cancelDrag();
      sendMouse(visit.tab.cdp, { type: 'mouseReleased', ...start, ...BUTTON }).catch(ignore('releasing the mouse'));
    }
    drags.stop();
  }
  await page.dragOutcome(true).catch(unlessGone);
  const seen = action.observation({ ...(await action.settle(home, 'reaction')), received: true });
  const outcome = await page.dragOutcome(false).catch(unlessGone);
  visit.call.report({ order: outcome?.order });
  return outcome ? judge(seen, outcome, place) : seen;
}
