// Presses of the mouse and of keys: which are steps, and which only work a field.
import { CONTROLS, isFileInput, isTextInput, roleOf } from '../dom/roles.js';
import { contains, hasArea, lineage, parentOf } from '../dom/tree.js';
import { fieldAt, fieldBeside, fieldSubject, isChoice, isLocked } from './fields.js';
import { flushFields, inHand, letGo, takeInHand, untouchedAround } from './hand.js';
import { cookieBannerOf, newLayerOf, showingNow, storedNow, type Showing } from './layers.js';
import { takeText } from './messages.js';
import { bestSubject } from './naming.js';
import type { Gesture } from './reports.js';
import { newId, send } from './send.js';
import { reportView } from './view.js';

const SUBMITS = ':is(button:not([type=button],[type=reset]),input[type=submit],input[type=image])';
const EDITING_KEYS = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete|Insert|Control|Meta|Shift|Alt)$/i;

interface Made extends Gesture {
  element: Element;
  showingBefore: Showing;
}

let made: Made[] = [];
let atLoad: Showing = new WeakSet();
/** What was showing once the page had answered the last gesture. */
let atRest: Showing | undefined;
/** The last press in a cookie banner, and what the page had stored before it. */
let answer: { id: string; stored: string } | undefined;
let hovered: Element | undefined;

export const lastGesture = (): Gesture | undefined => made.at(-1);

export function noteLoaded(): void {
  atLoad = atRest = showingNow();
}

export function noteAtRest(): void {
  atRest = showingNow();
}

export function flushBannerAnswer(): void {
  if (!answer || answer.stored === storedNow()) return;
  send({ report: 'remembered', id: answer.id });
  answer = undefined;
}

const points = (element?: Element): boolean => !!element && getComputedStyle(element).cursor === 'pointer';

/** The control that a press is on, or the outermost part that looks like one. */
function controlAt(element: Element): Element | undefined {
  const line = lineage(element).filter((at) => !at.matches('body,html'));
  return (
    line.find((at) => at.matches(CONTROLS)) ??
    line.find((at) => at.hasAttribute('onclick') || (points(at) && !points(parentOf(at))))
  );
}

/** An idle gesture is a step after all if it brought up what is used next. */
function creditLast(element: Element): void {
  const last = made.at(-1);
  if (last?.idle && !last.showingBefore.has(element) && !element.matches('body,html'))
    send({ report: 'needed', id: last.id });
}

function emit(element: Element, details: Omit<Gesture, 'report' | 'id'>): string {
  const gesture: Gesture = { report: 'gesture', id: newId(), ...details };
  reportView();
  send({ ...gesture, textBefore: takeText(), language: document.documentElement.lang || undefined });
  made = [...made.slice(-2), { ...gesture, element, showingBefore: showingNow() }];
  atRest = undefined;
  return gesture.id;
}

/** A menu that came up with no press was opened by the pointer. */
function emitHoverFor(control: Element): void {
  const layer = atRest && newLayerOf(control, atRest);
  if (!layer || !hovered || hovered === made.at(-1)?.element || contains(layer, hovered)) return;
  const around = parentOf(layer);
  const opensIt =
    hovered.hasAttribute('aria-haspopup') || (around && !around.matches('body') && contains(around, hovered));
  if (opensIt) emit(hovered, { action: 'hover', on: bestSubject([hovered], 'any') });
}

export function onHover(element: Element): void {
  const control = controlAt(element);
  if (control && atRest?.has(control)) hovered = control;
}

export function onPress(element: Element, action: 'click' | 'right_click' = 'click'): void {
  flushFields();
  if (inHand()?.isInPicker(element)) return inHand()?.pick(element);
  const banner = cookieBannerOf(element);
  const field = fieldAt(element);
  if (field && banner) return;
  creditLast(element);
  if (field) {
    const hand = takeInHand(field);
    hand.isUsed ||= !isTextInput(field) || isChoice(field);
    // It may open something other than a list or a calendar, and then it is a step.
    if (isLocked(field) && action === 'click')
      hand.gestures.push(emit(field, { action, on: fieldSubject(field), idle: true, nearField: true }));
    return;
  }
  const control = controlAt(element);
  const held = inHand();
  const isInPopup = held && newLayerOf(element, held.showingBefore, held.field) !== undefined;
  const beside = isInPopup
    ? held.field
    : control?.matches(`form ${SUBMITS}`) || banner
      ? undefined
      : fieldBeside(control ?? element);
  const hand = beside && takeInHand(beside);
  if (control && !banner && !hand) emitHoverFor(control);
  const pressed = control ?? element;
  const id = emit(pressed, {
    action,
    on: bestSubject(
      [
        pressed,
        ...lineage(pressed)
          .slice(1, 3)
          .filter((at) => !control && !at.matches('body,html')),
      ],
      control ? 'click' : 'any',
    ),
    idle: !control || isFileInput(control) || action === 'right_click',
    nearField: Boolean(hand),
    banner: banner && (atLoad.has(banner) ? 'at_load' : 'late'),
    untouched: control && !banner && !isFileInput(control) && !hand ? untouchedAround(control) : undefined,
  });
  answer = banner && { id, stored: storedNow() };
  if (hand) {
    hand.gestures.push(id);
    hand.isUsed = true;
  } else if (control) letGo();
}

/** The person thought better of it, and let go of the button somewhere else. */
export function onRelease(element: Element, pressedAt: Gesture | undefined): void {
  const last = made.at(-1);
  if (!last || last === pressedAt || last.idle || !last.element.isConnected || contains(last.element, element)) return;
  if (
    last.element.matches('button,a[href]') &&
    last.showingBefore.has(element) &&
    !last.element.matches('[aria-haspopup],[aria-expanded]')
  ) {
    send({ report: 'forget', ids: [last.id] });
  }
}

export function onDoubleClick(element: Element): void {
  const clicks = made.filter((one) => one.action === 'click' && contains(one.element, element)).slice(-2);
  const [first, second] = clicks;
  if (!first || !second) return;
  // Some people double-click everything.
  const isPlain = /^(button|link)$/.test(roleOf(first.element));
  send({ report: 'forget', ids: isPlain ? [second.id] : [first.id, second.id] });
  if (!isPlain) emit(first.element, { action: 'double_click', on: first.on, idle: first.idle });
}

/** A click that no press of the mouse made: Enter or Space on a button, or Enter in a form. */
export function onKeyboardClick(element: Element): void {
  if (fieldAt(element) || !hasArea(element)) return;
  const last = made.at(-1);
  const isFormsEnter = last?.key === 'Enter' && element.matches(SUBMITS) && last.element === inHand()?.field;
  if (isFormsEnter) send({ report: 'forget', ids: [last.id] });
  onPress(element);
}

export function onKey(element: Element, { key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  flushFields();
  const held = inHand();
  if (held?.isInPicker(element)) return void (held.isUsed = true);
  const field = fieldAt(element);
  if (field && held?.field !== field) creditLast(element);
  const hand = field && takeInHand(field);
  if (hand && key !== 'Tab') hand.isUsed = true;
  const isShortcut = ((ctrlKey || metaKey) && !altKey && !EDITING_KEYS.test(key)) || /^F\d+$/.test(key);
  const closesDialog =
    key === 'Escape' &&
    element.closest('dialog,[role$=dialog]') !== null &&
    !hand?.gestures.length &&
    !(field && isChoice(field));
  if (!isShortcut && !closesDialog && !(key === 'Enter' && hand)) return;
  const isOneLine = field instanceof HTMLInputElement && isTextInput(field) && !isChoice(field);
  const id = emit(field ?? element, {
    action: 'press',
    key: [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+'),
    // A key may be pressed on anything, so a link of the field's name would come first.
    on: field && bestSubject([field], 'any'),
    idle: !closesDialog && (isShortcut || !isOneLine),
    nearField: Boolean(hand),
    untouched: isOneLine || isShortcut ? untouchedAround(element) : undefined,
  });
  hand?.gestures.push(id);
}
