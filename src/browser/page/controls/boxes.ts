// A code that is typed one character to a box.
import { invalidArguments } from '../../../contract/errors.js';
import { isTextInput } from '../dom/roles.js';
import { ancestors, descendants, hasArea } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { refuseLineBreaks } from './text.js';

const BOX_WIDTH_PX = 72;

/** This box and those after it, where a code is typed one character to a box. */
export function boxesFrom(field: Element): HTMLInputElement[] {
  const isBox = (input: Element): input is HTMLInputElement =>
    input instanceof HTMLInputElement &&
    isTextInput(input) &&
    (input.maxLength === 1 || (input.maxLength < 0 && input.offsetWidth <= BOX_WIDTH_PX));
  if (!isBox(field)) return [];
  let boxes: HTMLInputElement[] = [];
  for (const around of ancestors(field, 4)) {
    const inputs = descendants(around, 'input').filter(hasArea);
    const run = inputs.slice(inputs.indexOf(field));
    const end = run.findIndex((input) => !isBox(input) || input.maxLength !== field.maxLength);
    const alike = (end < 0 ? run : run.slice(0, end)).filter(isBox);
    // Without a maxlength, narrow inputs are a code only if they share one line and one container.
    const isOffLine = (box: Element): boolean => box.getBoundingClientRect().top !== field.getBoundingClientRect().top;
    if (field.maxLength < 0 && (around.matches('tr,form,body') || alike.some(isOffLine))) break;
    boxes = alike;
    if (end >= 0) break;
  }
  return boxes.length >= (field.maxLength === 1 ? 2 : 4) ? boxes : [];
}

export const boxes: Kind = {
  recognizes(field, { values }) {
    const length = values?.[0]?.length ?? Infinity;
    const count = length > 1 ? boxesFrom(field).length : 0;
    return count > 0 && ((field as HTMLInputElement).maxLength === 1 || length === count);
  },
  plan(field, values) {
    const code = onlyValue(values);
    const parts = boxesFrom(field).map(idOf);
    const { length } = [...code];
    refuseLineBreaks(field, code);
    if (length > parts.length)
      throw invalidArguments(`The code has ${length} characters, and there are ${parts.length} boxes.`);
    return { parts };
  },
  read: (_, parts) => [parts.map((box) => (box as HTMLInputElement).value).join('')],
};
