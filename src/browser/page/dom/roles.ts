import { TOGGLE_ROLES } from '../../../contract/names.js';
import { getRole } from 'dom-accessibility-api';
import { drawnRoleOf } from './drawn.js';
import { isBareHandle } from './handle.js';
import { ancestors, descendants, hasArea, hasPointerCursor, isFrame, isRendered, lineage } from './tree.js';
import type { States } from '../types.js';

/** What custom elements declare through ElementInternals, which only the browser can read. */
export const internals = new WeakMap<Element, { role: string; name: string; states: States }>();

/** Elements with a click or drop listener of their own, as Node finds them over CDP. */
export const listeners = new WeakMap<Element, 'click' | 'drop'>();

const words = (text: string): Set<string> => new Set(text.split(' '));

export { TOGGLE_ROLES };
export const CONTROL_ROLES = new Set([
  ...TOGGLE_ROLES,
  ...words('textbox searchbox spinbutton button link combobox listbox option menuitem tab treeitem slider'),
]);
export const CELL_ROLES = words('cell gridcell columnheader rowheader');
/** Containers that get a line of their own in an outline. */
export const GROUP_ROLES = new Set([
  ...CELL_ROLES,
  ...words('dialog alertdialog form search navigation main banner contentinfo complementary region article'),
  ...words('table grid treegrid row list listitem group radiogroup tablist tabpanel menu menubar tree toolbar'),
  ...words('alert status log tooltip paragraph blockquote term definition figure heading img progressbar meter'),
]);

export const CONTROLS =
  'a[href],button,input:not([type=hidden]),select,textarea,summary,[contenteditable=""],[contenteditable=true],' +
  [...CONTROL_ROLES].map((role) => `[role=${role}]`).join();
export const FIELDS =
  'input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),select,textarea,' +
  '[contenteditable=""],[contenteditable=true],[contenteditable=plaintext-only],' +
  '[role=combobox],[role=checkbox],[role=switch],[role=radio],[role=slider],[role=spinbutton],[role=listbox]';

export const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
export const DIALOGS = 'dialog,[role=dialog],[role=alertdialog]';
/** The attributes by which a page names an element for screen readers. */
export const ARIA_NAMED = '[aria-label],[aria-labelledby]';

/** Input types that are set whole, not typed. */
export const VALUE_TYPES = words('date time month week datetime-local range color');

const MISSING_FROM_LIBRARY: Record<string, string> = {
  p: 'paragraph',
  blockquote: 'blockquote',
  meter: 'meter',
  search: 'search',
  canvas: 'img',
};

export function isEditorRoot(element: Element): element is HTMLElement {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

export function isFileInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

export function isNativeToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

export function isTextInput(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return true;
  return (
    element instanceof HTMLInputElement &&
    ['text', 'search', 'email', 'tel', 'url', 'password', 'number'].includes(element.type)
  );
}

/** https://developer.mozilla.org/en-US/docs/Web/API/EditContext_API */
export const hasEditContext = (element: Element): boolean => 'editContext' in element && Boolean(element.editContext);

const isEditable = (element: Element): boolean =>
  (element.hasAttribute('contenteditable') && isEditorRoot(element)) || hasEditContext(element);

/** Its ARIA role, or the role that a person would give it where the markup has none. */
export function roleOf(element: Element): string {
  const tag = element.localName;
  if (isFrame(element)) return 'iframe';
  const explicit = element.hasAttribute('role');
  // The attribute may list several roles, of which the first known one counts.
  const stated = element
    .getAttribute('role')
    ?.trim()
    .split(/\s+/)
    .find((one) => CONTROL_ROLES.has(one) || GROUP_ROLES.has(one));
  const role =
    (explicit ? undefined : internals.get(element)?.role) ?? stated ?? getRole(element) ?? MISSING_FROM_LIBRARY[tag];
  if (element instanceof HTMLInputElement && !role) return element.type === 'file' ? 'button' : 'textbox';
  if (!CONTROL_ROLES.has(role ?? '') && isEditable(element)) return 'textbox';
  if (tag === 'a' && !explicit && keysOfFace(element)) return 'combobox';
  if (!role && isBareHandle(element)) return 'slider';
  if (!explicit && (!role || role === 'generic' || role === 'listitem'))
    return drawnRoleOf(element) ?? role ?? 'generic';
  if (role === 'image') return 'img';
  if (role === 'none' || role === 'presentation') {
    // What takes the focus keeps its role: https://www.w3.org/TR/wai-aria-1.2/#conflict_resolution_presentation_none
    if (element.matches('a[href]')) return 'link';
    return tag === 'button' ? 'button' : 'generic';
  }
  if (explicit || !role) return role ?? 'generic';
  if (tag === 'th' && isRowHeader(element)) return 'rowheader';
  if (tag === 'td' && element.closest('table')?.matches('[role=grid],[role=treegrid]')) return 'gridcell';
  if ((tag === 'header' || tag === 'footer') && element.closest('article,aside,main,nav,section')) return 'generic';
  if (tag === 'section' && !element.matches(ARIA_NAMED)) return 'generic';
  return role;
}

function isRowHeader(header: Element): boolean {
  const scope = header.getAttribute('scope');
  if (scope) return scope.startsWith('row');
  return !header.closest('thead') && header.parentElement?.querySelector(':scope > td') != null;
}

export function isDisabled(element: Element): boolean {
  if (element.matches(':disabled') || internals.get(element)?.states.disabled) return true;
  return lineage(element).some((at) => at.getAttribute('aria-disabled') === 'true' || at.matches('button:disabled'));
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  // `labels` searches the whole document each time, which is quadratic over a page of fields.
  if (!element.id)
    return [element.closest('label')].filter((label): label is HTMLLabelElement => label?.control === element);
  return [...((element as HTMLInputElement).labels ?? [])];
}

/** The "face" of a hidden checkbox or radio button: the box, other than its label, that the page draws in its place. */
export function faceOf(input: Element): Element | undefined {
  if (!isNativeToggle(input) || (hasArea(input) && getComputedStyle(input).opacity !== '0')) return undefined;
  if (labelsOf(input).some(hasArea) || input.parentElement?.closest(CONTROLS)) return undefined;
  const isFace = (one: Element | null): one is Element =>
    one !== null &&
    hasArea(one) &&
    !one.matches(CONTROLS) &&
    [...one.querySelectorAll(FIELDS)].every((field) => field === input) &&
    (one instanceof HTMLLabelElement ? !one.control : hasPointerCursor(one));
  return [input.nextElementSibling, hasArea(input) ? null : input.parentElement].find(isFace);
}

/** The input that this element is the face of. */
export function inputBehind(face: Element): Element | undefined {
  const near = [face.previousElementSibling, face.firstElementChild];
  return near.find((input): input is Element => input instanceof HTMLInputElement && faceOf(input) === face);
}

/** The canvas around an element that is its fallback content, kept for the keyboard and screen readers. */
export function canvasBehind(element: Element): Element | undefined {
  const canvas = element.parentElement?.closest('canvas');
  return canvas && isRendered(canvas) ? canvas : undefined;
}

/** A page may hide a field, and draw its label or a face in its place. */
export function isFieldRendered(field: Element): boolean {
  return isRendered(field) || labelsOf(field).some(isRendered) || (faceOf(field) ?? canvasBehind(field)) !== undefined;
}

const STAND_IN = '[role=combobox],[aria-haspopup=listbox]';
const BARE_WRAPPER = 'div[tabindex="0"]:not([role],:has(label,input,button,a[href]))';
const SCRIPTED_LINK = 'a:is([href^="javascript:"],[href="#"],:not([href])):first-child';
const SEARCH_BOX = 'input:not([name],[id],[type=checkbox],[type=radio],[type=hidden])';

/** The widget that a page shows in place of a select that it has hidden. */
export function standInFor(select: HTMLSelectElement): Element | undefined {
  if (hasArea(select) && getComputedStyle(select).pointerEvents !== 'none') return undefined;
  const around = select.parentElement?.closest(STAND_IN);
  const next = select.nextElementSibling;
  const beside = next && !(next instanceof HTMLSelectElement) ? [next, ...descendants(next, STAND_IN)] : [];
  const stated = [around, ...beside].find((element) => element?.matches(STAND_IN) && isRendered(element));
  const wrapper = select.parentElement?.matches(BARE_WRAPPER) ? select.parentElement : undefined;
  return stated ?? searchBoxBeside(select) ?? inputOfCopy(select) ?? wrapper ?? linkBefore(select);
}

/** Older pickers show a link that goes nowhere. This finds the nameless input beside it that takes their keys. */
export function keysOfFace(face: Element): Element | undefined {
  if (!face.nextElementSibling || !face.matches(SCRIPTED_LINK)) return undefined;
  return face.parentElement?.querySelector(':scope > input[aria-haspopup]:not([name])') ?? undefined;
}

function linkBefore({ previousElementSibling: box }: HTMLSelectElement): Element | undefined {
  const face = box?.firstElementChild;
  return face && keysOfFace(face) && isRendered(face) ? face : undefined;
}

/** A widget with no roles may follow the select, and hold one input and a copy of the options. */
function inputOfCopy({ nextElementSibling: copy, options }: HTMLSelectElement): Element | undefined {
  const [input, other] = copy?.querySelectorAll(SEARCH_BOX) ?? [];
  const last = options[options.length - 1]?.text;
  return input && !other && last && isRendered(input) && copy?.textContent.includes(last) ? input : undefined;
}

/** A widget with no roles may be a small box that holds the select and a nameless input. */
function searchBoxBeside({ parentElement: box }: HTMLSelectElement): Element | undefined {
  const input = box?.querySelector(`:scope > ${SEARCH_BOX}[autocomplete]`);
  return input && box?.querySelectorAll(`${FIELDS},label`).length === 2 && isRendered(input) ? input : undefined;
}

/**
 * Whether an input belongs to a select-only widget: it is read-only and clickable, or has shrunk to make room for the
 * value and the arrow.
 */
export function isSelectOnly(input: Element): boolean {
  if (!(input instanceof HTMLInputElement) || input.type !== 'text') return false;
  if (input.readOnly && hasPointerCursor(input)) return true;
  const box = input.name === '' && input.offsetWidth <= 1 ? input.parentElement : null;
  return box !== null && box.querySelector('svg,i') !== null && box.textContent.trim() !== '' && isRendered(input);
}

/** The box that is drawn around a combobox whose input is a borderless sliver. The text in it is the widget's value. */
export function drawnBoxOf(input: Element): Element | undefined {
  const isDrawn = (element: Element): boolean => parseFloat(getComputedStyle(element).borderBottomWidth) > 0;
  if (!(input.matches('input[role=combobox]') || isSelectOnly(input)) || isDrawn(input)) return undefined;
  const box = ancestors(input, 3).find(isDrawn);
  if (!box || box.matches('tr,li,form,fieldset') || box.querySelector('label')) return undefined;
  return box.querySelectorAll(FIELDS).length > 1 ? undefined : box;
}

/** The hidden select that holds a widget's value. */
export function selectBehind(widget: Element): HTMLSelectElement | undefined {
  if (!widget.matches(`${STAND_IN},${SEARCH_BOX},${BARE_WRAPPER},${SCRIPTED_LINK}`)) return undefined;
  const near = [
    widget.matches(SEARCH_BOX) && widget.parentElement?.querySelector('select'),
    widget.querySelector('select'),
    widget.parentElement?.nextElementSibling,
    ...lineage(widget)
      .slice(0, 5)
      .map((at) => at.previousElementSibling),
  ];
  const select = near.find(
    (element): element is HTMLSelectElement => element instanceof HTMLSelectElement && standInFor(element) === widget,
  );
  // A select whose options have no labels only carries the values to the server, and cannot name them.
  const isCarrier =
    select &&
    [...select.selectedOptions].some(({ value, label }) => value && !label) &&
    ![...select.options].some(({ value, label }) => value && label);
  return isCarrier ? undefined : select;
}
