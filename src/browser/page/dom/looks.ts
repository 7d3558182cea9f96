// What a person takes an element for, where its role does not say.
import { ancestors, descendants, hasArea, hasPointerCursor, isRendered, rootOf } from './tree.js';
import { ARIA_NAMED, CONTROLS, FIELDS, inputBehind, isFileInput, isNativeToggle, listeners } from './roles.js';
import { isGroupsLabel } from './toggle-labels.js';

const CARD_ELEMENTS = 40;
const NAME_CHARS = 100;
const MENU_LINES = '[role=menu] > :is([role=separator],[role=presentation],[role=none])';

/**
 * Whether it is a menu's separator, or an icon or a duplicate under `aria-hidden`. A larger part of the page under
 * `aria-hidden` is still seen and used.
 */
export function isDecoration(element: Element): boolean {
  if (element.hasAttribute('role') && element.matches(MENU_LINES))
    return !element.textContent.trim() && !element.querySelector(CONTROLS);
  if (element.getAttribute('aria-hidden') !== 'true') return false;
  // Fields that are hidden from sight and from screen readers alike are honeypots for autofill and robots.
  if (
    !hasArea(element) &&
    getComputedStyle(element).overflow !== 'visible' &&
    element.querySelector('input[tabindex="-1"]')
  )
    return true;
  return (
    element.matches('input,select') ||
    (!element.matches(CONTROLS) && !element.querySelector(`${CONTROLS},p,h1,h2,h3,iframe`))
  );
}

export function isNamedImage(image: Element): boolean {
  return image.matches('canvas,[alt]:not([alt=""]),[aria-label],[aria-labelledby],[title]');
}

/** Whether its text is a field's name, and so needs no line of its own. */
export function namesAField(element: Element): boolean {
  if (inputBehind(element)) return true;
  if (!(element instanceof HTMLLabelElement)) return false;
  const { control } = element;
  return (
    control !== null &&
    !control.matches(ARIA_NAMED) &&
    !(isNativeToggle(control) && isGroupsLabel(element, control)) &&
    (isRendered(control) || isNativeToggle(control))
  );
}

export function handlesClicks(element: Element): boolean {
  return listeners.get(element) === 'click' || element.hasAttribute('onclick');
}

/** For an element with no control's role. `startsPointer`: it has a pointer cursor, and its parent has not. */
export function looksClickable(element: Element, startsPointer: boolean): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if (inputBehind(element)) return false;
  if (element instanceof HTMLLabelElement && element.control)
    return isFileInput(element.control) && !hasArea(element.control) && !element.contains(element.control);
  if (startsPointer) return !wrapsOneControl(element) && !wrapsCombobox(element) && !isCaption(element);
  // A panel with a form listens only to keep clicks inside it from closing it.
  if (listeners.get(element) === 'click' && !element.matches('[draggable=true]') && element.querySelector('form'))
    return false;
  const listens =
    listeners.has(element) ||
    element.matches('[onclick],[draggable=true],[tabindex="0"],[role=menu] > [aria-haspopup],a:not([name],[id]:empty)');
  // A listener on a large container is event delegation.
  if (!listens || element.getElementsByTagName('*').length > CARD_ELEMENTS || wrapsOneControl(element)) return false;
  if (!element.matches('[draggable=true],tr') && holdsOnlyControls(element)) return false;
  // So is one around a field. A listener on a caption only focuses its field.
  return (
    element.matches('[onclick],[draggable=true]') ||
    (element.localName !== 'label' && !isCaption(element) && descendants(element, FIELDS).length === 0)
  );
}

function holdsOnlyControls(element: Element): boolean {
  const controls = [...element.querySelectorAll(CONTROLS)].filter(
    (control) => !control.parentElement?.closest(CONTROLS),
  );
  const letters = (part: Element): number => part.textContent.replace(/\s/g, '').length;
  return controls.length > 1 && controls.reduce((sum, control) => sum + letters(control), 0) === letters(element);
}

function isCaption(element: Element): boolean {
  if (!element.id) return false;
  return rootOf(element).querySelector(`:is(${FIELDS})[aria-labelledby~="${CSS.escape(element.id)}"]`) !== null;
}

function wrapsCombobox(element: Element): boolean {
  const input = element.querySelector('[role=combobox]');
  return input !== null && !element.matches('tr,li,article') && ancestors(input, 4).includes(element);
}

function wrapsOneControl(element: Element): boolean {
  const control = (element.shadowRoot ?? element).querySelector(CONTROLS);
  if (!control || !isRendered(control)) return false;
  return element.shadowRoot !== null || control.textContent.trim() === element.textContent.trim();
}

/** One listener often serves all the items in a small container. */
function listensForItsParts(element: Element): boolean {
  let box = element;
  while (box.childElementCount === 1 && box.firstElementChild) box = box.firstElementChild;
  const parts = [...box.children].filter(hasArea);
  if (parts.length < 2 || element.matches('[draggable=true]')) return false;
  if (hasPointerCursor(element)) return parts.every((part) => part.localName === 'li');
  const isAlike = parts.every((part) => part.localName === parts[0]?.localName && !part.matches('td,th'));
  return isAlike || parts.some((part) => hasPointerCursor(part) || listeners.has(part));
}

/** Whether a control holds more than its name can say, so that its content is listed too. */
export function hasOwnContent(element: Element, role: string, clickable?: boolean): boolean {
  if (role === 'listbox' || role === 'combobox') return role === 'listbox';
  if (element.childElementCount === 0) return false;
  return (
    element.textContent.replace(/\s+/g, ' ').length > NAME_CHARS + 2 ||
    (clickable === true && listensForItsParts(element))
  );
}
