// Presses of the mouse and of keys: which are steps of their own, and which are only part of setting a field.
import { CONTROLS, isFileInput, isTextInput, roleOf } from '../dom/roles.js';
import { ancestors, contains, hasArea, hasPointerCursor, lineage, parentOf } from '../dom/tree.js';
import { fieldAt, fieldBeside, fieldSubject, isChoice, isLocked } from './fields.js';
import { currentEdit, endEdits, flushFields, startEdit, untouchedAround } from './field-edit.js';
import { cookieBannerOf, newLayerOf, showingNow, storedNow, type Showing } from './layers.js';
import { takeText } from './messages.js';
import { bestSubject } from './naming.js';
import type { Gesture } from './reports.js';
import { newId, send } from './send.js';
import { reportView } from './view.js';

const SUBMITS = ':is(button:not([type=button],[type=reset]),input[type=submit],input[type=image])';
const EDITING_KEYS = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete|Insert|Control|Meta|Shift|Alt)$/i;

interface SentGesture extends Gesture {
  element: Element;
  showingBefore: Showing;
}

let recent: SentGesture[] = [];
let atLoad: Showing = new WeakSet();
/** What was showing once the page had finished reacting to the last gesture. */
let atRest: Showing | undefined;
/** The last press in a cookie banner, and what the page had stored before it. */
let answer: { id: string; stored: string } | undefined;
let hovered: Element | undefined;

export const lastGesture = (): Gesture | undefined => recent.at(-1);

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

/** The control that a press is on, or the outermost part that looks like one. */
function controlAt(element: Element): Element | undefined {
  const line = lineage(element).filter((at) => !at.matches('body,html'));
  return (
    line.find((at) => at.matches(CONTROLS)) ??
    line.find((at) => at.hasAttribute('onclick') || (hasPointerCursor(at) && !hasPointerCursor(parentOf(at))))
  );
}

/** A gesture that seemed to do nothing is a step after all if it revealed what is used next. */
function creditLast(element: Element): void {
  const last = recent.at(-1);
  if (last?.idle && !last.showingBefore.has(element) && !element.matches('body,html'))
    send({ report: 'needed', id: last.id });
}

function emit(element: Element, details: Omit<Gesture, 'report' | 'id'>): string {
  const gesture: Gesture = { report: 'gesture', id: newId(), ...details };
  reportView();
  send({ ...gesture, textBefore: takeText(), language: document.documentElement.lang || undefined });
  recent = [...recent.slice(-2), { ...gesture, element, showingBefore: showingNow() }];
  atRest = undefined;
  return gesture.id;
}

/** A menu that came up with no press was opened by the pointer. */
function emitHoverFor(control: Element): void {
  const layer = atRest && newLayerOf(control, atRest);
  if (!layer || !hovered || hovered === recent.at(-1)?.element || contains(layer, hovered)) return;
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
  if (currentEdit()?.isInPicker(element)) return currentEdit()?.pick(element);
  const banner = cookieBannerOf(element);
  const field = fieldAt(element);
  if (field && banner) return;
  creditLast(element);
  if (field) {
    const edit = startEdit(field);
    edit.isUsed ||= !isTextInput(field) || isChoice(field);
    // A read-only field may open something other than a list or a calendar, and then the click is a step.
    if (isLocked(field) && action === 'click')
      edit.gestures.push(emit(field, { action, on: fieldSubject(field), idle: true, nearField: true }));
    return;
  }
  const control = controlAt(element);
  const earlier = currentEdit();
  const isInPopup = earlier && newLayerOf(element, earlier.showingBefore, earlier.field) !== undefined;
  const isApart = banner !== undefined || control?.matches(`form ${SUBMITS}`);
  const pressed = control ?? element;
  const nearest = isApart || isInPopup ? undefined : fieldBeside(pressed);
  const beside = isInPopup ? earlier.field : nearest;
  const edit = beside && startEdit(beside);
  if (control && !banner && !edit) emitHoverFor(control);
  const around = control ? [] : ancestors(pressed, 2).filter((at) => !at.matches('body,html'));
  const id = emit(pressed, {
    action,
    on: bestSubject([pressed, ...around], control ? 'click' : 'any'),
    idle: !control || isFileInput(control) || action === 'right_click',
    nearField: Boolean(edit),
    banner: banner && (atLoad.has(banner) ? 'at_load' : 'late'),
    untouched: control && !banner && !isFileInput(control) && !edit ? untouchedAround(control) : undefined,
  });
  answer = banner && { id, stored: storedNow() };
  if (edit) {
    edit.gestures.push(id);
    edit.isUsed = true;
  } else if (control) endEdits();
}

/** A press that is released elsewhere is no click, so its gesture is withdrawn. */
export function onRelease(element: Element, pressedAt: Gesture | undefined): void {
  const last = recent.at(-1);
  if (!last || last === pressedAt || last.idle || !last.element.isConnected || contains(last.element, element)) return;
  // A menu's button may act on the press alone.
  const needsRelease = last.element.matches(':is(button,a[href]):not([aria-haspopup],[aria-expanded])');
  if (needsRelease && last.showingBefore.has(element)) send({ report: 'forget', ids: [last.id] });
}

export function onDoubleClick(element: Element): void {
  const clicks = recent.filter((one) => one.action === 'click' && contains(one.element, element)).slice(-2);
  const [first, second] = clicks;
  if (!first || !second) return;
  // Some people double-click everything.
  const isPlain = ['button', 'link'].includes(roleOf(first.element));
  send({ report: 'forget', ids: isPlain ? [second.id] : [first.id, second.id] });
  if (!isPlain) emit(first.element, { action: 'double_click', on: first.on, idle: first.idle });
}

/** A click that no press of the mouse made: Enter or Space on a button, or Enter in a form. */
export function onKeyboardClick(element: Element): void {
  if (fieldAt(element) || !hasArea(element)) return;
  const last = recent.at(-1);
  const isFormsEnter = last?.key === 'Enter' && element.matches(SUBMITS) && last.element === currentEdit()?.field;
  if (isFormsEnter) send({ report: 'forget', ids: [last.id] });
  onPress(element);
}

export function onKey(element: Element, { key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  flushFields();
  const earlier = currentEdit();
  if (earlier?.isInPicker(element)) {
    earlier.isUsed = true;
    return;
  }
  const field = fieldAt(element);
  if (field && earlier?.field !== field) creditLast(element);
  const edit = field && startEdit(field);
  if (edit && key !== 'Tab') edit.isUsed = true;
  const isShortcut = ((ctrlKey || metaKey) && !altKey && !EDITING_KEYS.test(key)) || /^F\d+$/.test(key);
  const closesDialog =
    key === 'Escape' &&
    element.closest('dialog,[role$=dialog]') !== null &&
    !edit?.gestures.length &&
    !(field && isChoice(field));
  if (!isShortcut && !closesDialog && !(key === 'Enter' && edit)) return;
  const isOneLine = field instanceof HTMLInputElement && isTextInput(field) && !isChoice(field);
  const id = emit(field ?? element, {
    action: 'press',
    key: [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+'),
    // A key can go to any element, so the field's name must single it out among all of them, links included.
    on: field && bestSubject([field], 'any'),
    idle: !closesDialog && (isShortcut || !isOneLine),
    nearField: Boolean(edit),
    untouched: isOneLine || isShortcut ? untouchedAround(element) : undefined,
  });
  edit?.gestures.push(id);
}
