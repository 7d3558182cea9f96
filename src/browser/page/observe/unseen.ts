// Controls that are hidden, and that people still use: through a label, a drawn stand-in or a hover.
import {
  CONTROLS,
  faceOf,
  isFileInput,
  isNativeToggle,
  isSelectOnly,
  isTextInput,
  labelsOf,
  standInFor,
} from '../dom/roles.js';
import { hasArea, isRendered, lineage, queryWithSelf } from '../dom/tree.js';

/** An input that is worked through its label or a button. */
export function isStyledInput(element: Element): boolean {
  const isChoice = isNativeToggle(element) || (element instanceof HTMLSelectElement && !standInFor(element));
  return (
    isFileInput(element) ||
    (isChoice && labelsOf(element).some(hasArea)) ||
    isSeeThroughInput(element) ||
    !!faceOf(element)
  );
}

/** A widget may draw its value itself, over a transparent input that takes the keys. */
export function isSeeThroughInput(element: Element): boolean {
  if (!isTextInput(element) || element.tabIndex < 0 || element.ariaHidden === 'true') return false;
  const isNamed = labelsOf(element).some(hasArea) || element.matches('[aria-labelledby],[role=combobox]');
  return (isNamed || isSelectOnly(element)) && isRendered(element);
}

/** For a field that is moved off the page. With no label, it is a honeypot for the browser's autofill. */
export function isBait(element: Element): boolean {
  if (!isTextInput(element) || element.matches('[role],[aria-label],[aria-labelledby],[placeholder]')) return false;
  const { right, bottom } = element.getBoundingClientRect();
  return (right + scrollX < 0 || bottom + scrollY < 0) && labelsOf(element).length === 0;
}

/** `onHover` selects what the page's styles show on hover. Nothing else may hide the control. */
export function showsOnHover(control: Element, onHover: string): boolean {
  const hiding = lineage(control).filter((one) => !isRendered(one) || getComputedStyle(one).opacity === '0');
  return (
    hiding.at(-1)?.matches(onHover) === true &&
    hiding.every((one) => one.matches(onHover) || getComputedStyle(one).display !== 'none')
  );
}

export function controlsShownOnHover(hidden: Element, onHover: string): Element[] {
  if (!hidden.matches(onHover)) return [];
  return queryWithSelf(hidden, CONTROLS).filter((control) => showsOnHover(control, onHover));
}
