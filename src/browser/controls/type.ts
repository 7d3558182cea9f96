import { invalidArguments } from '../../contract/errors.js';
import type { Observation } from '../../contract/evidence.js';
import type { Action } from '../act/action.js';
import { incomplete, unavailable, unlessGone } from '../errors.js';
import type { Target } from '../tab/refs.js';
import { noteReadBack } from './committed.js';
import { enter, planField, readBack, refuseIfNotYet, repairField } from './enter.js';
import type { Field, TypingMode } from './field.js';
import { pressKey, typeKeys } from '../act/keyboard.js';
import { focusedWorld } from '../act/press.js';
import type { Placement } from '../page/controls/placement.js';
import type { World } from '../tab/world.js';
import { withPlainBreaks } from './compare.js';

type Typed = Target & { ref?: string };

export interface TypeRequest extends Placement {
  text?: string;
  secret?: string;
  replace?: boolean;
  mode?: TypingMode;
  submit?: boolean;
}

async function pressEnter(action: Action, { world, plan }: Field): Promise<void> {
  const { visit } = action;
  await action.page(world).focusForEnter(plan.parts.at(-1) ?? plan.id);
  await pressKey(visit, 'Enter');
  const report = await action.settle(world, 'reaction').catch(unlessGone);
  if (report?.missed && !report.received)
    throw incomplete('The text is in, but the page moved the focus away, so Enter was held back.');
  if (report?.reacted === false && plan.kind !== 'terminal') visit.call.report({ submit_ignored: true });
}

/** An editor sets its own caret as the text goes in. */
async function place(action: Action, field: Field, placement: Placement): Promise<void> {
  const { kind, id } = field.plan;
  if (kind === 'text') field.caret = await action.page(field.world).placeInField(id, placement);
  else if (kind !== 'editor')
    throw unavailable('This field has no text to place a caret in.', 'Leave out at and instead_of.');
}

async function typeInto(action: Action, target: Typed, request: TypeRequest): Promise<Observation> {
  const { visit } = action;
  const { text, secret, replace = false, mode, submit, at, instead_of } = request;
  const placement =
    (at ?? instead_of) === undefined ? undefined : { at, instead_of: instead_of && withPlainBreaks(instead_of) };
  const wanted = { values: text === undefined ? undefined : [text], secret };
  const field = await planField(action, target, wanted, { typing: true, replace: placement ? undefined : replace });
  refuseIfNotYet(field);
  if (placement) await place(action, field, placement);
  // A dialog that opens between the keys, or before Enter, leaves the typing unfinished, which is an error.
  action.ifInterrupted = submit || mode === 'keystrokes' ? undefined : 'doubt';
  await enter(action, field, { replace, mode, placement });
  if (!submit) action.ifInterrupted = 'doubt';
  let { missed } = await action.settleValues(field.world);
  if (field.plan.kind === 'terminal') {
    if (missed) throw incomplete('The page moved the focus away, so the rest of the text was held back.');
    action.ifInterrupted = 'doubt';
    if (submit) await pressEnter(action, field);
    return { doubts: ['a terminal gives no text back'] };
  }
  let read = await readBack(action, field);
  if (read?.match === 'different' && !mode && !missed && (await repairField(action, field))) {
    ({ missed } = await action.settleValues(field.world));
    read = await readBack(action, field);
  }
  if (!read) {
    if (submit) throw incomplete('The field left the page before it could be read back, so Enter was not pressed.');
    return { doubts: ['the field left the page before it was read back'] };
  }
  const { match, ...held } = read;
  visit.call.report({ ...held, reformatted: match === 'reformatted' || undefined });
  if (match === 'different') {
    const cause = missed
      ? 'The page moved the focus away, so the rest of the text was held back.'
      : 'The field does not hold the text that was typed.';
    throw incomplete(cause, 'See `value` for what it holds. To start over, give replace:true.');
  }
  if (target.ref) noteReadBack(visit, { ref: target.ref, field, value: held.value });
  if (submit) {
    action.ifInterrupted = 'judge';
    await pressEnter(action, field);
  }
  return { evidence: ['value_read_back'] };
}

/** For a sheet, a game or a drawing, which listens to keys with no field. The first key may open one. */
async function typeToPage(action: Action, world: World, request: TypeRequest): Promise<Observation> {
  const { text, replace, submit, at, instead_of } = request;
  const { visit } = action;
  if (text === undefined || replace || (at ?? instead_of) !== undefined || /\p{Cc}/u.test(text))
    throw unavailable(
      'No field has the focus, and without one only a line of plain keys can be typed.',
      'Give the ref of a field.',
    );
  const page = action.page(world);
  const [first = '', ...rest] = text;
  await action.direct(world);
  for (const keys of [first, rest.join('')]) {
    await typeKeys(visit, keys);
    await action.settle(world);
  }
  const opened = await page.focusedField();
  const held = opened === undefined ? undefined : await page.readTypedField(opened);
  if (held !== undefined) visit.call.report({ value: held });
  if (held !== undefined && !held.includes(text))
    throw incomplete(
      'The keys opened a field, which does not hold all of them.',
      'Type into that field with replace:true.',
    );
  action.ifInterrupted = 'doubt';
  if (submit) {
    await pressKey(visit, 'Enter');
    await action.settle(world, 'reaction');
  }
  return held === undefined ? { doubts: ['no field has the focus'] } : { evidence: ['value_read_back'] };
}

/** Types into an element, or into whatever has the focus. */
export async function type(action: Action, target: Typed | undefined, request: TypeRequest): Promise<Observation> {
  if ([request.replace || undefined, request.at, request.instead_of].filter((one) => one !== undefined).length > 1)
    throw invalidArguments('Give only one of replace, at and instead_of.');
  if (target) return typeInto(action, target, request);
  const world = await action.visit.inMain((main) => focusedWorld(action, main));
  const id = await action.page(world).focusedField();
  return id === undefined ? typeToPage(action, world, request) : typeInto(action, { world, id }, request);
}
