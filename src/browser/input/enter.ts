// Gives a field its value by the technique that its kind calls for.
import { SidehandError } from '../../contract/errors.js';
import type { Action } from '../action/action.js';
import type { Target } from '../tab/refs.js';
import { choose } from './choice.js';
import { operate } from './click.js';
import { withPlainBreaks } from './compare.js';
import { isTyped, readBack, type Field } from './field.js';
import { pressKey } from './keyboard.js';
import { enterText, refuseIfTooLong, type TypingMode } from './text.js';

export interface Wanted {
  values?: string[];
  secret?: string;
}

export interface Technique {
  replace: boolean;
  mode?: TypingMode;
  /** A widget's other choices are to go. */
  several?: boolean;
}

const MOST_STEPS = 1_000;

/** Decides how the field takes the value, or refuses. Nothing is sent. */
export async function planField(
  action: Action,
  { world, id }: Target,
  { values, secret }: Wanted,
  options: { typing: boolean; follow?: boolean },
): Promise<Field> {
  const page = action.page(world);
  const planFor = (texts: string[] | undefined): ReturnType<typeof page.planField> =>
    page.planField({ id, values: texts?.map(withPlainBreaks), ...options });
  let plan = await planFor(values);
  if (secret !== undefined) {
    const value = action.visit.tab.browser.session.host.secrets.reveal(secret, plan.origin);
    plan = await page.planField({ id, values: [value], ...options, typing: true });
  }
  const field = { world, plan, secret: secret !== undefined };
  refuseIfTooLong(field);
  return field;
}

export function refuseIfNotYet({ plan: { notYet } }: Field): void {
  if (notYet) throw new SidehandError(notYet.code, notYet.message, notYet.hint);
}

async function step(action: Action, field: Field): Promise<void> {
  const page = action.page(field.world);
  const distance = async (): Promise<number> =>
    Number(field.plan.expected[0]) - Number((await readBack(action, field))?.value);
  await page.focusForKeys(field.plan.id);
  for (let steps = 0, left = await distance(); left && steps < MOST_STEPS; steps++) {
    await pressKey(action.visit, left > 0 ? 'ArrowUp' : 'ArrowDown');
    if ((await distance()) === left) await page.nextFrame();
    const before = left;
    left = await distance();
    if (Math.abs(left) >= Math.abs(before)) return;
  }
}

export async function enter(
  action: Action,
  field: Field,
  { replace, mode, several = false }: Technique,
): Promise<void> {
  const { world, plan } = field;
  const page = action.page(world);
  action.targets.push(...[plan.id, ...plan.parts].map((id) => ({ world, id })));
  action.direct(world);
  if (isTyped(plan)) return enterText(action, field, replace, mode);
  if (plan.kind === 'stepper') return step(action, field);
  if (plan.kind === 'choice') return choose(action, field, several);
  if ((await readBack(action, field))?.match === 'exact' && plan.kind !== 'select') return;
  if (plan.kind === 'toggle' || plan.kind === 'radios') {
    const wasMixed = (await readBack(action, field))?.value === 'mixed';
    const target = { world, id: plan.parts[0] ?? plan.id };
    await operate(action, target, 'Space');
    if (wasMixed && (await readBack(action, field))?.match === 'different') await operate(action, target, 'Space');
    return;
  }
  action.visit.call.sending('dom');
  await (plan.kind === 'select'
    ? page.selectOptions(plan.id, plan.parts)
    : page.setValue(plan.id, plan.expected[0] ?? ''));
}
