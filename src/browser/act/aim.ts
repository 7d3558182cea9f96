// Finds the point in the tab's viewport where a pointer reaches an element, through any frames around it.
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import type { Action } from './action.js';
import { timeLeft } from '../tab/loading.js';
import { NOT_READY, unavailable } from '../errors.js';
import type { Aim, Point } from '../page/types.js';
import { lineText } from '../observe/outline.js';
import type { Target } from '../tab/refs.js';
import type { World } from '../tab/world.js';
import { MOTION_MS, OBSTACLE_MS } from '../timing.js';
import { originOf } from '../observe/positions.js';
import { mouseEvent } from './mouse.js';
import { frameOwner } from '../protocol/dom.js';

const SCROLL_POSITIONS = 3;
/** As many as a menu has levels. */
const MOST_HOVERS = 4;

async function aimOnce(
  action: Action,
  target: Target,
  options: { attempt: number; press: boolean; ignoreMotion: boolean },
): Promise<{ aim: Aim; world: World }> {
  const { visit } = action;
  let { world } = target;
  let aim = await action.page(world).aim({ id: target.id, ...options });
  const scrolled = 'point' in aim && aim.scrolled;
  for (let { frame } = world; frame.parent && 'point' in aim; frame = frame.parent) {
    world = await visit.wait(frame.parent.world());
    const backendNodeId = await visit.wait(frameOwner(world, frame.id));
    // A scroll reaches the processes of the outer documents a frame later.
    if (scrolled) await action.page(world).nextFrame();
    aim = await action
      .page(world)
      .aimThroughFrame(await visit.wait(world.idOf(backendNodeId)), aim.point, options.press);
  }
  return { aim, world };
}

function refusalFor(action: Action, aim: Exclude<Aim, { point: Point }>, world: World): SidehandError {
  if (aim.obstacle === 'hidden')
    return unavailable('The element is hidden.', 'Open what holds it first, then take a snapshot.');
  if (aim.obstacle === 'switched off')
    return new SidehandError(
      'browser_action_unavailable',
      'The page has made the element ignore the pointer.',
      'Do what the page needs first.',
      NOT_READY,
    );
  if (aim.obstacle !== 'covered')
    return unavailable(
      'No part of the element can be brought under the pointer.',
      'Open what holds it first, or give input_route:"dom_event".',
    );
  const { role, name } = aim.cover;
  const ref = action.visit.tab.refs.refFor(world, aim.cover);
  // A backdrop has no role, name or text, and a flow's message leaves the ref out.
  const isBare = lineText(aim.cover, undefined, false) === '';
  return new SidehandError(
    'browser_target_covered',
    isBare
      ? `The element is covered by a layer with no text ${ref}.`
      : `The element is covered by ${lineText(aim.cover, ref, false)}.`,
    `Deal with the cover first: get_browser_state with scope_ref ${ref} shows it.`,
    { cover: { ref, role, name }, ...(!aim.byDialog && NOT_READY) },
  );
}

/** Row actions and submenus show while the pointer is over what holds them. False if there is nothing new to hover over. */
async function hoverOverHolder(action: Action, { world, id }: Target, tried: Set<number>): Promise<boolean> {
  const page = action.page(world);
  const holder = tried.size < MOST_HOVERS ? await page.holderToHover(id) : undefined;
  if (holder === undefined || tried.has(holder)) return false;
  tried.add(holder);
  const { aim } = await aimOnce(action, { world, id: holder }, { attempt: 0, press: false, ignoreMotion: true });
  if (!('point' in aim)) return false;
  await mouseEvent(action.visit, aim.point, { type: 'mouseMoved' });
  await page.nextFrame();
  return true;
}

/** With `press`, the page is left ready to stop a press that would reach anything else. */
export async function aimAt(action: Action, target: Target, press: boolean): Promise<Point> {
  const startedAt = performance.now();
  let blockedSince: number | undefined;
  const hovered = new Set<number>();
  // What never comes to rest is pressed as it moves, under the guard, while there is time left for that.
  let restBy = startedAt + Math.max(timeLeft(action.visit) / 2, timeLeft(action.visit) - MOTION_MS);
  for (let attempt = 0; ;) {
    const { aim, world } = await aimOnce(action, target, { attempt, press, ignoreMotion: performance.now() > restBy });
    if ('point' in aim) return aim.point;
    if (aim.obstacle === 'moving') {
      if (aim.endless) restBy = Math.min(restBy, startedAt + MOTION_MS);
      continue;
    }
    if (await hoverOverHolder(action, target, hovered)) continue;
    blockedSince ??= performance.now();
    if (++attempt <= SCROLL_POSITIONS) continue;
    const left = timeLeft(action.visit, blockedSince + OBSTACLE_MS - performance.now());
    if (left <= 0) throw refusalFor(action, aim, world);
    await action.page(world).nextMutation(Math.min(left, 100));
    await action.page(world).nextFrame();
  }
}

/** The document under a point that the caller gave, as far as the first frame. */
export async function worldAt(action: Action, point: Point): Promise<World> {
  const { visit } = action;
  return visit.inMain(async (world) => {
    const page = action.page(world);
    const [{ width, height }, holder] = await Promise.all([page.viewport(), page.frameAt(point)]);
    if (point.x < 0 || point.y < 0 || point.x >= width || point.y >= height) {
      throw invalidArguments(
        `The point ${point.x},${point.y} is outside the viewport, which is ${width} by ${height}.`,
        'Scroll first, or use a ref.',
      );
    }
    const frame = holder === undefined ? undefined : await visit.frameIn(world, holder);
    // Any call shows whether the frame responds.
    const responding = async (framed: World): Promise<World> => {
      await action.page(framed).title();
      return framed;
    };
    const inner = frame && (await visit.inFrame(frame, responding));
    return inner ?? world;
  });
}

/** An element or a point, as a point and the document there. */
export async function reach(
  action: Action,
  spot: Target | Point,
  press = false,
): Promise<{ point: Point; world: World }> {
  if (!('world' in spot)) return { point: spot, world: await worldAt(action, spot) };
  return { point: await aimAt(action, spot, press), world: spot.world };
}

/** A point in a document's viewport, in the tab's. */
export async function inViewport({ visit }: Action, world: World, point: Point): Promise<Point> {
  const { x, y } = await originOf(visit, world);
  return { x: point.x + x, y: point.y + y };
}
