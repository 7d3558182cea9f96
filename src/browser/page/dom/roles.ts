import { TOGGLE_ROLES } from '../../../contract/names.js';
import { getRole } from 'dom-accessibility-api';
import { drawnRoleOf } from './drawn.js';
import { isBareHandle } from './handle.js';
import { descendants, hasArea, isFrame, isRendered, lineage } from './tree.js';
import type { States } from '../types.js';

/** What custom elements declare through ElementInternals, which only the browser can read. */
export const internals = new WeakMap<Element, { role: string; name: string; states: States }>();

/** Elements with a click or drop listener of their own, as Node finds them over CDP. */
export const listeners = new WeakMap<Element, 'click' | 'drop'>();

const words = (text: string): Set<string> => new Set(text.split(' '));

export { TOGGLE_ROLES };
export const TEXT_ROLES = words('textbox searchbox spinbutton');
export const CONTROL_ROLES = new Set([
  ...TOGGLE_ROLES,
  ...TEXT_ROLES,
  ...words('button link combobox listbox option menuitem tab treeitem slider'),
]);
export const CELL_ROLES = words('cell gridcell columnheader rowheader');
/** Worth a line of their own around their content. */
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

export function roleOf(element: Element): string {
  const tag = element.localName;
  if (isFrame(element)) return 'iframe';
  const explicit = element.hasAttribute('role');
  const fallback = element
    .getAttribute('role')
    ?.trim()
    .split(/\s+/)
    .find((one) => CONTROL_ROLES.has(one) || GROUP_ROLES.has(one));
  const role =
    (explicit ? undefined : internals.get(element)?.role) ?? fallback ?? getRole(element) ?? MISSING_FROM_LIBRARY[tag];
  if (element instanceof HTMLInputElement && !role) return element.type === 'file' ? 'button' : 'textbox';
  if (!CONTROL_ROLES.has(role ?? '') && element.hasAttribute('contenteditable') && isEditorRoot(element))
    return 'textbox';
  if (!CONTROL_ROLES.has(role ?? '') && 'editContext' in element && element.editContext) return 'textbox';
  if (tag === 'a' && !explicit && keysOfFace(element)) return 'combobox';
  if (!role && isBareHandle(element)) return 'slider';
  if (!explicit && (!role || role === 'generic' || role === 'listitem'))
    return drawnRoleOf(element) ?? role ?? 'generic';
  if (role === 'image') return 'img';
  if (role === 'none' || role === 'presentation')
    return element.matches('button,a[href]') ? (tag === 'a' ? 'link' : tag) : 'generic';
  if (explicit || !role) return role ?? 'generic';
  if (tag === 'th' && isRowHeader(element)) return 'rowheader';
  if (tag === 'td' && element.closest('table')?.matches('[role=grid],[role=treegrid]')) return 'gridcell';
  if ((tag === 'header' || tag === 'footer') && element.closest('article,aside,main,nav,section')) return 'generic';
  if (tag === 'section' && !element.matches('[aria-label],[aria-labelledby]')) return 'generic';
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

/** What a page draws for a checkbox or a radio button that it has hidden, where that is not its label. */
export function faceOf(input: Element): Element | undefined {
  if (!isNativeToggle(input) || (hasArea(input) && getComputedStyle(input).opacity !== '0')) return undefined;
  if (labelsOf(input).some(hasArea) || input.parentElement?.closest(CONTROLS)) return undefined;
  const isFace = (one: Element | null): one is Element =>
    one !== null &&
    hasArea(one) &&
    !one.matches(CONTROLS) &&
    [...one.querySelectorAll(FIELDS)].every((field) => field === input) &&
    (one instanceof HTMLLabelElement ? !one.control : getComputedStyle(one).cursor === 'pointer');
  return [input.nextElementSibling, hasArea(input) ? null : input.parentElement].find(isFace);
}

/** The input that this element is the face of. */
export function inputBehind(face: Element): Element | undefined {
  const [before, inside] = [face.previousElementSibling, face.firstElementChild];
  if (before instanceof HTMLInputElement && faceOf(before) === face) return before;
  return inside instanceof HTMLInputElement && faceOf(inside) === face ? inside : undefined;
}

/** The canvas that paints an element which the page keeps inside it for the keyboard and for screen readers. */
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

/** An older picker shows a link that goes nowhere. This is the unsent input beside it that takes its keys. */
export function keysOfFace(face: Element): Element | undefined {
  if (!face.nextElementSibling || !face.matches(SCRIPTED_LINK)) return undefined;
  return face.parentElement?.querySelector(':scope > input[aria-haspopup]:not([name])') ?? undefined;
}

function linkBefore({ previousElementSibling: box }: HTMLSelectElement): Element | undefined {
  const face = box?.firstElementChild;
  return face && keysOfFace(face) && isRendered(face) ? face : undefined;
}

/** With no roles, the widget may follow the select, and have a copy of its options under one input. */
function inputOfCopy({ nextElementSibling: copy, options }: HTMLSelectElement): Element | undefined {
  const [input, other] = copy?.querySelectorAll(SEARCH_BOX) ?? [];
  const last = options[options.length - 1]?.text;
  return input && !other && last && isRendered(input) && copy?.textContent.includes(last) ? input : undefined;
}

/** With no roles, the widget is a small box that holds the select and an input that no form sends. */
function searchBoxBeside({ parentElement: box }: HTMLSelectElement): Element | undefined {
  const input = box?.querySelector(`:scope > ${SEARCH_BOX}[autocomplete]`);
  return input && box?.querySelectorAll(`${FIELDS},label`).length === 2 && isRendered(input) ? input : undefined;
}

/** A select's input takes no typing and invites a click, or has shrunk to leave its box to the value and the arrow. */
export function isSelectOnly(input: Element): boolean {
  if (!(input instanceof HTMLInputElement) || input.type !== 'text') return false;
  if (input.readOnly && getComputedStyle(input).cursor === 'pointer') return true;
  const box = input.name === '' && input.offsetWidth <= 1 ? input.parentElement : null;
  return box !== null && box.querySelector('svg,i') !== null && box.textContent.trim() !== '' && isRendered(input);
}

/** The box that is drawn around a combobox whose input is a borderless sliver. The text in it is the widget's value. */
export function drawnBoxOf(input: Element): Element | undefined {
  const isDrawn = (element: Element): boolean => parseFloat(getComputedStyle(element).borderBottomWidth) > 0;
  if (!(input.matches('input[role=combobox]') || isSelectOnly(input)) || isDrawn(input)) return undefined;
  const box = lineage(input).slice(1, 4).find(isDrawn);
  return box?.matches('tr,li,form,fieldset') ||
    box?.querySelector('label') ||
    (box?.querySelectorAll(FIELDS).length ?? 0) > 1
    ? undefined
    : box;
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
  // One that only carries the chosen values to the server cannot say what they are called.
  const isCarrier =
    select &&
    [...select.selectedOptions].some(({ value, label }) => value && !label) &&
    ![...select.options].some(({ value, label }) => value && label);
  return isCarrier ? undefined : select;
}
