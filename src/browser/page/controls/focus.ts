// Focuses a field for typing, and blurs it again.
import { quote } from '../../../contract/text.js';
import { unavailable } from '../../errors.js';
import { refuseIfDisabled, refuseIfShutOut } from '../act/aim.js';
import { awaitEnter, guardKeys } from '../act/watch.js';
import { nameOf } from '../dom/names.js';
import { isTextInput, roleOf } from '../dom/roles.js';
import { contains, focusedElement, hasArea, isRendered, nextFrame } from '../dom/tree.js';
import { exact, idOf } from '../locate/registry.js';
import { editingTwins, widgetOf } from './widget.js';

const RENDER_MICROTASKS = 4;
const SWAP_FRAMES = 2;

/** The text on each side of where typing will go. */
export interface Caret {
  before: string;
  after: string;
  /** The caret's place is not known, only the whole text, which is in `before`. */
  somewhere?: boolean;
  /** There is selected text, which an empty replacement has to delete. */
  selected: boolean;
  /** All of the text is selected, so what is before and after has to go in again too. */
  rewrites?: boolean;
  /** It was put after the text of a field that has only now got the focus. */
  appending?: boolean;
  /** It is the browser's own number input, which drops a decimal comma. */
  takesPoint?: boolean;
}

export function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  return (
    focused !== undefined &&
    (contains(element, focused) || ((focused as HTMLElement).isContentEditable && contains(focused, element)))
  );
}

function askForFocus(element: Element): void {
  // Each frame has an active element, though only one frame has the focus.
  if (!hasFocus(element) || !document.hasFocus()) (element as HTMLElement).focus();
}

export function takeFocus(element: Element): void {
  askForFocus(element);
  requireFocus(element);
}

/** Returns the input that has the focus afterwards: a field may hide itself, and show another in its place. */
export async function focusInput(field: Element): Promise<Element> {
  const place = field.getBoundingClientRect();
  askForFocus(field);
  // Frameworks render the result of a focus in a microtask.
  for (let left = RENDER_MICROTASKS; left > 0; left--) await Promise.resolve();
  // One that has a hidden input beside it may swap the two from a timer.
  const mayHaveTwin = [field.previousElementSibling, field.nextElementSibling].some(
    (one) => one && isTextInput(one) && !isRendered(one),
  );
  const isSwapping = (): boolean =>
    hasArea(field) ? mayHaveTwin : place.width > 1 && [field, document.body].includes(focusedElement() ?? field);
  for (let left = SWAP_FRAMES; left > 0 && isSwapping(); left--) await nextFrame();
  const focused = focusedElement();
  if (focused && focused !== field && isTextInput(focused) && !hasArea(field)) {
    const { left, right, top, bottom } = focused.getBoundingClientRect();
    if (left < place.right && right > place.left && top < place.bottom && bottom > place.top) {
      editingTwins.set(field, focused);
      return focused;
    }
  }
  requireFocus(field);
  return field;
}

function requireFocus(element: Element): void {
  if (hasFocus(element)) return;
  const other = focusedElement();
  const where =
    other && other !== document.body
      ? `: the page moved it to ${roleOf(other)} ${quote(nameOf(other, roleOf(other)))}`
      : '';
  throw unavailable(
    `The element does not keep the focus${where}.`,
    'Take a snapshot to see what the page wants first.',
  );
}

export function focusForKeys(id: number): void {
  const element = exact(id);
  refuseIfDisabled(element);
  refuseIfShutOut(element);
  takeFocus(element);
  guardKeys([element]);
}

/** For a field that was just typed into, whose name or place may show its new value. */
export function focusForEnter(id: number): void {
  const field = widgetOf(id);
  takeFocus(field);
  guardKeys([field]);
  awaitEnter();
}

/** The field that a fill left last, until something else is pressed or gets the focus. */
let lastLeft: Element | undefined;

function forgetLeft({ isTrusted }: Event): void {
  if (isTrusted) lastLeft = undefined;
}

/** Blurs the field, which is when pages commit and validate a value. True if the field then clears its text. */
export async function leaveField(...ids: number[]): Promise<boolean> {
  const focused = focusedElement();
  const fields = ids.map(widgetOf);
  const isInside = focused instanceof HTMLElement && fields.some((field) => contains(field, focused));
  const text = isInside && isTextInput(focused) ? focused.value : '';
  if (isInside) focused.blur();
  lastLeft = isInside && hasArea(focused) ? focused : ids.map(widgetOf).at(-1);
  for (const type of ['pointerdown', 'focusin']) addEventListener(type, forgetLeft, { capture: true, passive: true });
  for (let left = RENDER_MICROTASKS; left > 0; left--) await Promise.resolve();
  return text !== '' && (focused as HTMLInputElement).value === '';
}

/** Refocuses the field that a fill blurred last, so that a following Enter goes there, as a person's would. */
export function returnToField(): void {
  if (lastLeft instanceof HTMLElement && focusedElement() === document.body) lastLeft.focus();
}

/** A new id for a widget that is being set. Unlike its ref, it stays valid when the name or row changes with the value. */
export function partOf(id: number): number {
  return idOf(widgetOf(id));
}

/** Some inputs are read-only until they have the focus. Returns whether this one then takes text. */
export async function unlockByFocus(id: number): Promise<boolean> {
  const input = exact(id) as HTMLInputElement;
  input.focus();
  await nextFrame();
  if (input.readOnly) input.blur();
  return !input.readOnly;
}
