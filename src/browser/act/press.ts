import type { Observation } from '../../contract/evidence.js';
import type { Action } from './action.js';
import { incomplete } from '../errors.js';
import type { Target } from '../tab/refs.js';
import type { World } from '../tab/world.js';
import { isMac, repeatKey } from './keyboard.js';
import { parseChord } from './keys.js';

export async function focusedWorld(action: Action, world: World): Promise<World> {
  const { visit } = action;
  const holder = await action.page(world).focusedFrame();
  const frame = holder === undefined ? undefined : await visit.frameIn(world, holder);
  return (frame && (await visit.inFrame(frame, (inner) => focusedWorld(action, inner)))) ?? world;
}

/** Presses a key on an element, or on whatever has the focus. */
export async function press(action: Action, key: string, target?: Target, count = 1): Promise<Observation> {
  const { visit } = action;
  const chord = parseChord(key, isMac(visit));
  const world = target?.world ?? (await visit.inMain((main) => focusedWorld(action, main)));
  const page = action.page(world);
  if (target) await page.focusForKeys(target.id);
  else if (chord.key.key === 'Enter') await page.returnToField();
  await action.direct(world);
  await page.noteFocus();
  await action.ready();
  await repeatKey(visit, chord, count);
  const report = await action.settle(world, 'reaction');
  if (report.missed && !report.received)
    throw incomplete('The page moved the focus elsewhere, so the key was held back.');
  return action.observation(report);
}
