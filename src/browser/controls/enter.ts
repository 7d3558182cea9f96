// Gives a field its value by the technique that its kind calls for, and reads it back.
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { cut } from '../../contract/text.js';
import { parseValue, type Value } from '../../language/value.js';
import { isClearlyDate } from '../../language/written.js';
import type { Action } from '../act/action.js';
import { markElement } from '../act/marks.js';
import { NOT_READY } from '../errors.js';
import type { FieldKind } from '../page/types.js';
import type { Target } from '../tab/refs.js';
import { boxes } from './boxes.js';
import { cellWith } from './cell.js';
import { choice } from './choice.js';
import { deliveredCount, withPlainBreaks, type Match } from './compare.js';
import { date } from './date.js';
import { editor } from './editor.js';
import { isTyped, wantedText, type Control, type Field, type Technique } from './field.js';
import { fillFromRight } from './from-right.js';
import { group } from './group.js';
import { number } from './number.js';
import { phone } from './phone.js';
import { segments } from './segments.js';
import { select } from './select.js';
import { slider } from './slider.js';
import { lookUpAgain, takeSuggestion } from './suggestion.js';
import { tags } from './tags.js';
import { terminal } from './terminal.js';
import { retypeNarrow, text } from './text.js';
import { toggle } from './toggle.js';
import { transfer } from './transfer.js';
import { value } from './value.js';

const CONTROLS: Record<FieldKind, Control> = {
  boxes,
  cell: cellWith(enterInCell),
  choice,
  date,
  editor,
  group,
  number,
  phone,
  segments,
  select,
  slider,
  tags,
  terminal,
  text,
  toggle,
  transfer,
  value,
};

const MASK = '••••••';
const VALUE_CHARS = 8_000;

export interface Wanted {
  values?: string[];
  /** The values were given as a list, which replaces the old choices even if it has one item. */
  several?: boolean;
  secret?: string;
  meaning?: Value;
}

export interface ReadBack {
  match: Match;
  value: string;
  validation?: string;
  delivered_count?: number;
}

/** Decides how the field takes the value, or refuses. With `replace`, a text field is also focused and its old value noted. */
export async function planField(
  action: Action,
  { world, id }: Target,
  { values, several, secret, meaning }: Wanted,
  { replace, ...options }: { typing: boolean; follow?: boolean; replace?: boolean },
): Promise<Field> {
  const page = action.page(world);
  const isDate = !options.typing && values?.length === 1 && isClearlyDate(meaning ?? parseValue(values[0] ?? ''));
  const request = { id, values: values?.map(withPlainBreaks), several, meaning, isDate, ...options };
  if (secret !== undefined) {
    const { origin } = await page.planField(request);
    const { tab, call } = action.visit;
    const value = await tab.browser.session.host.secrets.reveal(secret, origin, call);
    Object.assign(request, { typing: true, values: [value] });
  }
  const plan = async (): Promise<Pick<Field, 'plan' | 'caret' | 'held'>> =>
    replace === undefined ? { plan: await page.planField(request) } : page.planAndFocus(request, replace);
  let planned = await plan();
  if (planned.plan.mayUnlock && (await page.unlockByFocus(planned.plan.id))) planned = await plan();
  return { world, ...planned, several, meaning, secret: secret !== undefined };
}

export function refuseIfNotYet({ plan: { notYet } }: Field): void {
  if (!notYet) return;
  const detail = notYet.code === 'browser_action_unavailable' ? NOT_READY : undefined;
  throw SidehandError.from({ ...notYet, detail });
}

/** Sends the value, and leaves the focus where it is. */
export async function enter(action: Action, field: Field, technique: Technique): Promise<void> {
  const { world, plan } = field;
  action.targets.push(...[plan.id, ...plan.parts].map((id) => ({ world, id })));
  await action.direct(world);
  await CONTROLS[plan.kind].set(action, field, technique);
  markElement(action.visit, { world, id: plan.id });
}

async function enterInCell(action: Action, editor: Target, { plan, meaning }: Field): Promise<void> {
  const wanted = { values: plan.expected, several: plan.expected.length > 1, meaning };
  const field = await planField(action, editor, wanted, { typing: false, replace: true });
  refuseIfNotYet(field);
  await enter(action, field, { replace: true });
  await action.settle(field.world);
}

/** Blurs the field, which is when pages commit and validate a value. Commands run in order, so this is not awaited. */
export function leave(action: Action, field: Field): void {
  const { world, plan, staysFocused } = field;
  if (staysFocused) return;
  const leaving = action.page(world).leaveField(plan.parts.at(-1) ?? plan.id, plan.id);
  field.droppedOnLeaving = leaving.catch(ignore('leaving a field', false));
}

/** Replaces the field's value, and leaves the field. */
export async function fillField(action: Action, field: Field): Promise<void> {
  const startedAt = performance.now();
  await enter(action, field, { replace: true });
  if (field.plan.kind === 'text') field.firstRead = text.read(action, field).catch(ignore('reading a field early'));
  if (field.plan.maySuggest) await takeSuggestion(action, field, startedAt);
  leave(action, field);
}

/** After a wrong read-back: tries another way if that loses nothing, or puts the old value back. True if it did. */
export async function repairField(action: Action, field: Field): Promise<boolean> {
  if (await retypeNarrow(action, field)) return true;
  if (await fillFromRight(action, field)) return true;
  if (field.plan.kind === 'text' && (await lookUpAgain(action, field))) return true;
  return (await CONTROLS[field.plan.kind].repair?.(action, field)) ?? false;
}

/** What a field holds, as a result may show it. */
export function shownValue({ secret, masked }: Field, values: string[]): string {
  const held = values.join(', ');
  return (secret || masked) && held ? MASK : cut(held, VALUE_CHARS);
}

/** Undefined if the field cannot be read any more. */
export async function readBack(action: Action, field: Field): Promise<ReadBack | undefined> {
  const { plan, secret } = field;
  const reading = await CONTROLS[plan.kind].read(action, field);
  if (!reading) return undefined;
  const { match, values, validation } = reading;
  field.masked ||= reading.masked;
  const isCutShort = match === 'different' && isTyped(plan) && !secret;
  const offset = field.caret?.before.length ?? 0;
  const delivered_count = isCutShort ? deliveredCount(wantedText(field), values.join(', '), offset) : undefined;
  return { match, value: shownValue(field, values), validation, delivered_count };
}
