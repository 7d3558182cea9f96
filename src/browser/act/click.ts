import type { Observation } from '../../contract/evidence.js';
import { hasCode } from '../../contract/errors.js';
import type { Action, Settled } from './action.js';
import { incomplete, unlessGone } from '../errors.js';
import type { Patience } from '../page/act/settle.js';
import type { Point } from '../page/types.js';
import type { Target } from '../tab/refs.js';
import { aimAt, worldAt } from './aim.js';
import { pressKey } from './keyboard.js';
import type { Modifier } from './keys.js';
import { pressAt, type Press } from './mouse.js';
import { AIMING_MS } from '../timing.js';

export type Spot = Target | Point;

/** Presses an element. The page stops any part of a press that would land elsewhere, and it is aimed again if that repeats nothing. */
export async function pressTarget(
  action: Action,
  target: Target,
  press: Press = {},
  patience: Patience = 'input',
): Promise<Settled> {
  const { call } = action.visit;
  const { sent } = call;
  for (let firstMissAt: number | undefined; ;) {
    await action.direct(target.world);
    const point = await aimAt(action, target, true);
    await action.ready();
    await pressAt(action.visit, point, press);
    const report = await action.settle(target.world, patience);
    if (report.missed && report.received && press.count === 2)
      throw incomplete('The element changed after the first click, so the second was held back.');
    if (!report.missed || report.received) return report;
    // It has reacted to the button going down, as a menu does that opens over it. Its row must still be the same.
    if (report.acted) {
      if (!report.evidence.includes('navigated')) await action.page(target.world).requireSameRecord(target.id);
      return report;
    }
    if (!sent && !report.pressed) call.markHeldBack();
    if (performance.now() - (firstMissAt ??= performance.now()) > AIMING_MS)
      throw incomplete('Something else kept coming under the pointer, so the click was held back.');
  }
}

/** Presses a field. One that lies under the popup of a field filled just before it gets a key instead. */
export async function operate(action: Action, target: Target, key: string): Promise<void> {
  try {
    await pressTarget(action, target);
  } catch (error) {
    if (!hasCode(error, 'browser_target_covered') || !action.visit.call.sent) throw error;
    await action
      .page(target.world)
      .focusForKeys(target.id)
      .catch(() => Promise.reject(error));
    await pressKey(action.visit, key);
    await action.settle(target.world);
  }
}

async function chooseOption(action: Action, { world, id }: Target, adding: boolean): Promise<Observation | undefined> {
  const page = action.page(world);
  const choice = await page.choiceByOption(id, adding);
  if (!choice) return undefined;
  action.targets.push({ world, id: choice.select });
  await action.direct(world);
  await action.ready();
  action.visit.call.sending('dom');
  await page.selectOptions(choice.select, choice.options);
  await action.settleValues(world);
  const held = await page.readField([choice.select], 'select').catch(unlessGone);
  if (!held) return { doubts: ['the list left the page before it was read back'] };
  if (held.values.join() === choice.labels.join()) return { evidence: ['value_read_back'] };
  action.visit.call.report({ value: held.values.join(', ') });
  throw incomplete('The page did not keep that option.');
}

export async function click(
  action: Action,
  spot: Spot & { role?: string },
  press: Press,
  byScript: boolean,
): Promise<Observation> {
  const { visit } = action;
  if (!('world' in spot)) {
    const world = await worldAt(action, spot);
    await action.direct(world);
    await action.ready();
    await pressAt(visit, spot, press);
    return action.observation(await action.settle(world, 'reaction'));
  }
  const page = action.page(spot.world);
  action.targets.push(spot);
  const chosen = spot.role === 'option' && (await chooseOption(action, spot, (press.modifiers?.length ?? 0) > 0));
  if (chosen) return chosen;
  if (!byScript) return action.observation(await pressTarget(action, spot, press, 'reaction'));
  await Promise.all([page.checkPressable(spot.id), action.direct(spot.world)]);
  await action.ready();
  visit.call.sending('dom');
  const held = (name: Modifier): boolean => press.modifiers?.includes(name) === true;
  await page.clickByScript(
    spot.id,
    press.button === 'right' ? 'contextmenu' : press.count === 2 ? 'dblclick' : 'click',
    { altKey: held('Alt'), ctrlKey: held('Control'), metaKey: held('Meta'), shiftKey: held('Shift') },
  );
  return action.observation(await action.settle(spot.world, 'reaction'));
}
