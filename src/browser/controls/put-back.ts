// A fill that fails must not leave a wrong value behind, where someone may save it.
import { SidehandError } from '../../contract/errors.js';
import type { Action } from '../act/action.js';
import { pressKey } from '../act/keyboard.js';
import type { FieldKind } from '../page/types.js';
import { enter, leave, planField, refuseIfNotYet } from './enter.js';
import type { Field, TypingMode } from './field.js';

const AS_TEXT = new Set<FieldKind>(['text', 'number', 'phone', 'boxes']);
const MOST_UNDOS = 6;

async function holdsOld(action: Action, { world, plan, held }: Field): Promise<boolean> {
  return JSON.stringify(await action.page(world).heldBy(plan.id, plan.kind, plan.parts)) === JSON.stringify(held);
}

async function enterOld(action: Action, field: Field, mode?: TypingMode): Promise<void> {
  const { world, plan, held = [], several: asList } = field;
  const typing = AS_TEXT.has(plan.kind) || (plan.kind === 'date' && held.join('') === '');
  const several = !typing && (held.length !== 1 || asList === true);
  const target = { world, id: await action.page(world).partOf(plan.id) };
  const wanted = { values: several ? held : held.slice(0, 1), several };
  const old = await planField(action, target, wanted, { typing, replace: true });
  refuseIfNotYet(old);
  await enter(action, old, { replace: true, mode });
  leave(action, old);
  await action.settleValues(world);
}

/** Typing an editor's old text again would lose its formatting. */
async function undo(action: Action, field: Field): Promise<void> {
  const page = action.page(field.world);
  await page.focusForKeys(await page.partOf(field.plan.id));
  const repeat = async (key: string): Promise<boolean> => {
    for (let times = 0; times < MOST_UNDOS; times++) {
      await pressKey(action.visit, key);
      await action.settle(field.world);
      if (await holdsOld(action, field)) return true;
    }
    return false;
  };
  // If undoing never matched, it may have gone past the fill into the person's own work, so that is redone.
  if (!(await repeat('Mod+Z'))) await repeat('Mod+Shift+Z');
  leave(action, field);
}

/** True if the field held something else, and now holds again what it held before the fill. */
export async function putBack(action: Action, field: Field): Promise<boolean> {
  try {
    if (!field.held || (await holdsOld(action, field))) return false;
    await (field.plan.kind === 'editor' ? undo(action, field) : enterOld(action, field));
    if (await holdsOld(action, field)) return true;
    // A mask may take nothing but keys.
    if (field.plan.mayBeMasked && AS_TEXT.has(field.plan.kind)) await enterOld(action, field, 'keystrokes');
    return await holdsOld(action, field);
  } catch (error) {
    // The fill's own error is the one to report, and its result says that the field was not restored.
    if (error instanceof SidehandError) return false;
    throw error;
  }
}
