// A code that is typed one character to a box.
import type { Action } from '../act/action.js';
import { pressKey, typeKeys } from '../act/keyboard.js';
import { compareText } from './compare.js';
import { readAndCompare, wantedText, type Control, type Field } from './field.js';

async function enterBoxes(action: Action, field: Field): Promise<void> {
  const { world, plan } = field;
  const characters = [...wantedText(field)];
  for (const [index, box] of plan.parts.entries()) {
    const { selected } = await action.page(world).focusField(box, true, plan.parts);
    const character = characters[index];
    if (character !== undefined) await typeKeys(action.visit, character);
    else if (selected) await pressKey(action.visit, 'Delete');
  }
}

export const boxes: Control = {
  set: enterBoxes,
  read: (action, field) =>
    readAndCompare(action, field, ([held = '']) => compareText(wantedText(field), held), field.plan.parts),
};
