// What a widget opens: a list, a calendar or a dialog, wherever the page mounts it.
import { isWord } from '../../../language/words.js';
import { KEY_RELEASE_MS } from '../../timing.js';
import { nameOf } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import {
  childElements,
  contains,
  descendants,
  elementAt,
  focusedElement,
  hasArea,
  lineage,
  nextFrame,
  parentOf,
  referenced,
  floats,
} from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { boxOf, frameOf, looksLikeButton, openerOf, widgetOf } from './widget.js';

const CAPTION_CHARS = 80;
const FADE_FRAMES = 6;
const GAP_PX = 24;

/** What was showing before the widget was opened belongs to something else. */
let shownBefore = new WeakSet<Element>();

const isShowing = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

export const isNew = (element: Element): boolean => !shownBefore.has(element);

/** The outermost floating element around `element` that is not also around the widget. */
export function layerOf(element: Element, widget: Element): Element | undefined {
  const shared = new Set(lineage(widget));
  return lineage(element).findLast((at) => !shared.has(at) && floats(at));
}

/** What floats just under or over the widget. */
export function layersBeside(widget: Element): Element[] {
  const { left, right, top, bottom } = widget.getBoundingClientRect();
  const hits = [bottom + GAP_PX, top - GAP_PX].map((y) => elementAt(Math.min(left + GAP_PX * 2, right), y));
  return [...new Set(hits.flatMap((hit) => (hit && layerOf(hit, widget)) ?? []))];
}

/** Takes whatever appears from now on for the widget's popup. If it has the focus, so is a layer that is beside it already. */
export function notePopups(widget: Element): void {
  shownBefore = new WeakSet(descendants(document.documentElement, '*').filter(isShowing));
  const focused = focusedElement();
  if (!focused || !contains(frameOf(widget), focused) || widget.getAttribute('aria-expanded') === 'false') return;
  for (const layer of layersBeside(widget)) for (const part of descendants(layer, '*')) shownBefore.delete(part);
}

/** A popup that fades in is transparent for its first frames, and would pass for a closed one. */
export async function awaitFadeIn(id: number): Promise<void> {
  const isUnseen = (layer: Element): boolean =>
    ![layer, ...descendants(layer, '*')].some((part) => !part.firstElementChild && isShowing(part));
  for (let frames = 0; frames < FADE_FRAMES && layersBeside(widgetOf(id)).some(isUnseen); frames++) await nextFrame();
}

export function beginPopups(id: number): void {
  notePopups(widgetOf(id));
}

/** The elements that hold the widget's ARIA state: a wrapper or an inner input may do so. */
export function ownersOf(widget: Element): Element[] {
  const line = lineage(widget);
  const around = line.slice(1, Math.min(3, line.indexOf(boxOf(widget))) + 1);
  return [widget, ...descendants(widget, 'input'), ...around];
}

export function controlledBy(owner: Element): Element[] {
  return [
    ...referenced(owner, 'aria-controls'),
    ...referenced(owner, 'aria-owns'),
    ...(owner.ariaControlsElements ?? []),
  ];
}

/** The layers that have appeared since `notePopups`, and what the widget says that it controls. */
export function popupsOf(widget: Element): Element[] {
  const frame = frameOf(widget).getBoundingClientRect();
  const isOutside = (element: Element): boolean => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    return top < frame.top - GAP_PX || bottom > frame.bottom + GAP_PX || left > frame.right || right < frame.left;
  };
  const layers = new Set<Element>();
  const visit = (element: Element): void => {
    const wasHidden = isNew(element);
    const hasAppeared = wasHidden && isShowing(element);
    const layer = hasAppeared && hasArea(element) && isOutside(element) && layerOf(element, widget);
    if (layer) layers.add(layer);
    else if (!wasHidden || hasAppeared || !element.firstChild || getComputedStyle(element).display !== 'none')
      childElements(element).forEach(visit);
  };
  childElements(document.documentElement).forEach(visit);
  const named = ownersOf(widget).flatMap(controlledBy).filter(hasArea).filter(isShowing);
  return [...layers, ...new Set(named.filter((one) => ![...layers].some((layer) => contains(layer, one))))];
}

/** Undefined if the widget does not say. */
export function saysExpanded(widget: Element): boolean | undefined {
  const owner = ownersOf(widget).find((one) =>
    one.matches('[aria-expanded]:is([role=combobox],[aria-haspopup],input,button)'),
  );
  return owner && owner.getAttribute('aria-expanded') === 'true';
}

export interface PopupState {
  open: boolean;
  /** It has aria-expanded=true, so it handles Escape itself, and a dialog around it stays open. */
  expanded: boolean;
  inDialog: boolean;
  /** The button that commits what was picked. */
  confirm?: number;
  /** What opens it, if that is not the widget's own element. */
  opener?: number;
}

/** The button that commits what was picked. It may be only a word with a pointer cursor. */
export function confirmIn(popups: Element[]): Element | undefined {
  // Chinese buttons space out a caption of two characters.
  const captionOf = (button: Element): string => nameOf(button, 'button').replace(/(?<=\p{sc=Han}) /gu, '');
  return popups
    .flatMap((popup) => descendants(popup, ':not(td,li,[role=option],[role=option] *)'))
    .findLast(
      (one) =>
        one.textContent.length < CAPTION_CHARS &&
        looksLikeButton(one) &&
        hasArea(one) &&
        !isDisabled(one) &&
        isWord('confirm', captionOf(one)),
    );
}

export function popupState(id: number): PopupState {
  const widget = widgetOf(id);
  const popups = popupsOf(widget);
  const confirm = confirmIn(popups);
  const expanded = saysExpanded(widget);
  return {
    open: expanded ?? popups.length > 0,
    expanded: expanded === true,
    inDialog: lineage(widget).some((at) => at.matches('dialog,[role=dialog],[role=alertdialog],[aria-modal=true]')),
    confirm: confirm && idOf(confirm),
    opener: openerOf(widget) === widget ? undefined : idOf(openerOf(widget)),
  };
}

/** Dispatches untrusted mouse events. For steps that set no value, such as turning a calendar, which may take hundreds. */
export function dispatchPress(element: Element, withClick: boolean): void {
  const init = { bubbles: true, cancelable: true, composed: true, view: window };
  element.dispatchEvent(new PointerEvent('pointerdown', { ...init, pointerType: 'mouse', isPrimary: true }));
  element.dispatchEvent(new MouseEvent('mousedown', init));
  element.dispatchEvent(new PointerEvent('pointerup', { ...init, pointerType: 'mouse', isPrimary: true }));
  element.dispatchEvent(new MouseEvent('mouseup', init));
  if (withClick) element.dispatchEvent(new MouseEvent('click', init));
}

/** Popups close on a press outside their field. It is synthetic, because a real one could hit another control. */
export function pressBeside(id: number): void {
  const beside = parentOf(boxOf(widgetOf(id)));
  if (beside) dispatchPress(beside, false);
}

/** A click that only the document's listeners get. Not sent for a widget in a fixed layer, which it might close too. */
export function clickOnNothing(id: number): boolean {
  if (lineage(widgetOf(id)).some((at) => getComputedStyle(at).position === 'fixed')) return false;
  document.documentElement.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, view: window }));
  return true;
}

/** The focus may have moved on to another input of the widget, or into its popup. */
export function leaveWidget(id: number, parts: number[] = []): void {
  const widget = widgetOf(id);
  const focused = focusedElement();
  const places = [boxOf(widget, parts.map(widgetOf)), ...popupsOf(widget)];
  if (focused instanceof HTMLElement && places.some((place) => contains(place, focused))) focused.blur();
}

/** The next Enter is for the widget, so the browser must not submit the form for it. */
export function holdSubmit(): void {
  const released = new AbortController();
  const options = { capture: true, signal: AbortSignal.any([released.signal, AbortSignal.timeout(KEY_RELEASE_MS)]) };
  addEventListener('keypress', (event) => event.key === 'Enter' && event.preventDefault(), options);
  addEventListener('keyup', () => released.abort(), options);
}
