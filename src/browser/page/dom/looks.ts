// What a person takes an element for, where its role does not say.
import { descendants, hasArea, isRendered, lineage } from './tree.js';
import { CONTROLS, FIELDS, inputBehind, isFileInput, isNativeToggle, listeners } from './roles.js';
import { isGroupsLabel } from './toggle-labels.js';

const CARD_ELEMENTS = 40;
const NAME_CHARS = 100;
const MENU_LINES = '[role=menu] > :is([role=separator],[role=presentation],[role=none])';

/** Icons and duplicates. A larger part of the page that is hidden from screen readers is still there for the eye. */
export function isDecoration(element: Element): boolean {
  if (element.hasAttribute('role') && element.matches(MENU_LINES))
    return !element.textContent.trim() && !element.querySelector(CONTROLS);
  if (element.getAttribute('aria-hidden') !== 'true') return false;
  // Fields that are kept from the eye and from screen readers alike are bait for autofill and for robots.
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

export function namesAField(element: Element): boolean {
  if (inputBehind(element)) return true;
  if (!(element instanceof HTMLLabelElement)) return false;
  const { control } = element;
  return (
    control !== null &&
    !control.matches('[aria-label],[aria-labelledby]') &&
    !(isNativeToggle(control) && isGroupsLabel(element, control)) &&
    (isRendered(control) || isNativeToggle(control))
  );
}

export function handlesClicks(element: Element): boolean {
  return listeners.get(element) === 'click' || element.hasAttribute('onclick');
}

export function looksClickable(element: Element, startsPointer: boolean): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if (inputBehind(element)) return false;
  if (element instanceof HTMLLabelElement && element.control)
    return isFileInput(element.control) && !hasArea(element.control) && !element.contains(element.control);
  if (startsPointer) return !wrapsOneControl(element) && !wrapsCombobox(element) && !isCaption(element);
  // A panel listens in order to keep clicks from closing it.
  if (listeners.get(element) === 'click' && !element.matches('[draggable=true]') && element.querySelector('form'))
    return false;
  const listens =
    listeners.has(element) ||
    element.matches('[onclick],[draggable=true],[tabindex="0"],[role=menu] > [aria-haspopup],a:not([name],[id]:empty)');
  // A listener on a large container is there for its descendants' events.
  if (!listens || element.getElementsByTagName('*').length > CARD_ELEMENTS || wrapsOneControl(element)) return false;
  if (!element.matches('[draggable=true],tr') && holdsOnlyControls(element)) return false;
  // So is one around a field, and one on a caption only passes the focus on.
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
  const root = element.getRootNode() as Document | ShadowRoot;
  return (
    element.id !== '' && root.querySelector(`:is(${FIELDS})[aria-labelledby~="${CSS.escape(element.id)}"]`) !== null
  );
}

function wrapsCombobox(element: Element): boolean {
  const input = element.querySelector('[role=combobox]');
  return input !== null && !element.matches('tr,li,article') && lineage(input).slice(1, 5).includes(element);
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
  if (getComputedStyle(element).cursor === 'pointer') return parts.every((part) => part.localName === 'li');
  const isAlike = parts.every((part) => part.localName === parts[0]?.localName && !part.matches('td,th'));
  return isAlike || parts.some((part) => getComputedStyle(part).cursor === 'pointer' || listeners.has(part));
}

/** A control whose content is more than its name can carry. */
export function speaksForItself({
  element,
  role,
  clickable,
}: {
  element: Element;
  role: string;
  clickable?: boolean;
}): boolean {
  if (role === 'listbox' || role === 'combobox') return role === 'listbox';
  if (element.childElementCount === 0) return false;
  return (
    element.textContent.replace(/\s+/g, ' ').length > NAME_CHARS + 2 ||
    (clickable === true && listensForItsParts(element))
  );
}
