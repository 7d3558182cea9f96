// Inputs and text areas.
import { invalidArguments } from '../../../contract/errors.js';
import { KEY_RELEASE_MS } from '../../timing.js';
import { guardKeys, inputSent } from '../act/watch.js';
import { isTextInput } from '../dom/roles.js';
import { nextFrame } from '../dom/tree.js';
import { elementOf, placed } from '../locate/registry.js';
import { focusInput, hasFocus, type Caret } from './focus.js';
import { onlyValue, type Kind } from './kind.js';
import { takesNumber } from './number.js';
import { normalValue } from './value.js';
import { editingTwins, widgetOf } from './widget.js';

export function refuseLineBreaks(field: Element, value: string): void {
  if (!(field instanceof HTMLInputElement) || !/[\r\n]/.test(value)) return;
  throw invalidArguments(
    'The text has a line break, and this field holds one line.',
    'Leave the line break out. To press Enter, give submit:true.',
  );
}

export const text: Kind = {
  takes: takesNumber,
  recognizes: isTextInput,
  plan(field, values, { typing }) {
    const value = onlyValue(values);
    if (!typing && value && field instanceof HTMLInputElement && field.type === 'number') normalValue(field, value);
    refuseLineBreaks(field, value);
    return {};
  },
  read: (field) => [(field as HTMLInputElement).value],
};

let selecting = new AbortController();

/** Selects the text, and again at the first key: a field may rewrite its value just after a focus, which drops the selection. */
function selectUntilKey(input: HTMLInputElement | HTMLTextAreaElement): void {
  input.select();
  if (input.value === '') return;
  const signal = AbortSignal.any([selecting.signal, AbortSignal.timeout(KEY_RELEASE_MS)]);
  const reselect = ({ type }: Event): void => {
    selecting.abort();
    if (type !== 'focusout' && (input.selectionEnd ?? 0) - (input.selectionStart ?? 0) < input.value.length)
      input.select();
  };
  for (const type of ['keydown', 'beforeinput', 'focusout'])
    addEventListener(type, reselect, { capture: true, signal });
}

function placeInInput(input: HTMLInputElement | HTMLTextAreaElement, replace: boolean, hadFocus: boolean): Caret {
  selecting.abort();
  selecting = new AbortController();
  if (replace) {
    selectUntilKey(input);
    return { before: '', after: '', selected: input.value !== '', takesPoint: input.type === 'number' };
  }
  // Email and number inputs have no selection API.
  if (input.selectionStart === null) {
    if (!hadFocus) getSelection()?.modify('move', 'forward', 'documentboundary');
    return { before: input.value, after: '', somewhere: hadFocus, selected: false };
  }
  if (!hadFocus) input.setSelectionRange(input.value.length, input.value.length);
  return {
    before: input.value.slice(0, input.selectionStart),
    after: input.value.slice(input.selectionEnd ?? 0),
    selected: false,
    appending: !hadFocus && input.value !== '',
  };
}

/** Focuses an input and sets its caret. Until the action ends, keys reach it, or one of `others`, or nothing. */
export async function focusField(id: number, replace: boolean, others: number[] = []): Promise<Caret> {
  const given = editingTwins.has(elementOf(id)) ? widgetOf(id) : placed(id);
  const hadFocus = hasFocus(given) && document.hasFocus();
  const field = await focusInput(given);
  guardKeys([field, ...others.map(elementOf)]);
  if (isTextInput(field)) return placeInInput(field, replace, hadFocus);
  // A tag input may be an editable element.
  getSelection()?.selectAllChildren(field);
  return { before: '', after: '', selected: field.textContent !== '' };
}

/** A field may select its text a moment after it gets the focus, and typing would then replace that text. */
export async function keepCaretAtEnd(id: number): Promise<Caret> {
  await new Promise((resolve) => setTimeout(resolve));
  await nextFrame();
  return placeInInput(widgetOf(id) as HTMLInputElement, false, false);
}

/** Replaces a textarea's selection. False if that would exceed its maxlength, in which case the browser has to cut the text. */
export function insertLines(id: number, text: string): boolean {
  const area = placed(id) as HTMLTextAreaElement;
  const { value, selectionStart, selectionEnd, maxLength } = area;
  if (maxLength >= 0 && value.length - (selectionEnd - selectionStart) + text.length > maxLength) return false;
  const init = { bubbles: true, composed: true, inputType: 'insertFromPaste', data: text };
  inputSent();
  if (!area.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true }))) return true;
  area.setRangeText(text, selectionStart, selectionEnd, 'end');
  area.dispatchEvent(new InputEvent('input', init));
  area.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}
