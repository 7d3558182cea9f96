// What an element holds and what state it is in.
import { foldSpace } from '../../../contract/text.js';
import { foldWords, wordsFor } from '../../../language/words.js';
import { descendants, focusedElement, isRendered, lineage, referenced } from './tree.js';
import { dateFormatOf } from './date-hint.js';
import { isDrawnControl, isDrawnOn } from './drawn.js';
import { leadingTexts } from './names.js';
import {
  drawnBoxOf,
  internals,
  isDisabled,
  isEditorRoot,
  isNativeToggle,
  isTextInput,
  selectBehind,
  TOGGLE_ROLES,
} from './roles.js';
import { drawnText, isEditorsProxy } from './proxy.js';
import { looksDisabled, looksSelected } from './styled-state.js';
import { editorText, visibleText } from './text.js';
import type { States } from '../types.js';

export const MASK = '••••••';

const ARIA_INVALID = '[aria-invalid]:not([aria-invalid=false],[aria-invalid=""])';
/** The input types that a role describes well enough. */
const PLAIN_TYPES = new Set(['text', 'checkbox', 'radio', 'button', 'submit', 'reset', 'image']);
/** As programmers put it in a field's name or id, whatever the page's language. */
const PASSWORD_IN_CODE = /pass(?!enger|port)|pwd|secret/i;

const speaksOfPassword = (text: string): boolean =>
  PASSWORD_IN_CODE.test(text) || wordsFor('password').some((word) => foldWords(text).includes(word));

/** Fields once seen as passwords stay masked when the page's "show" button turns them into text. */
const passwords = new WeakSet<Element>();

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const { type, autocomplete, name, id, placeholder, ariaLabel } = element;
  // Pages also put new-password on any field for which they want no autofill.
  const isNew =
    autocomplete.endsWith('new-password') &&
    speaksOfPassword([name, id, placeholder, ariaLabel, element.labels?.[0]?.textContent].join(' '));
  if (type === 'password' || autocomplete.endsWith('current-password') || isNew) passwords.add(element);
  return passwords.has(element);
}

export function optionLabel(option: HTMLOptionElement): string {
  return foldSpace(option.label || option.text);
}

export function checkedState(element: Element): boolean | 'mixed' {
  // A switch that a script draws may leave the input under it as it was.
  const drawn = element.matches('[role=switch][aria-checked]');
  if (isNativeToggle(element) && !drawn) return element.indeterminate ? 'mixed' : element.checked;
  if (isDrawnControl(element) && !element.hasAttribute('aria-checked')) return isDrawnOn(element);
  const state =
    element.getAttribute('aria-checked') ??
    element.getAttribute('aria-pressed') ??
    internals.get(element)?.states.checked;
  return state === 'mixed' ? state : String(state) === 'true';
}

/** What a field holds, unmasked: one string, or one for each choice. Undefined for what is not a field. */
export function valuesOf(element: Element, role: string): string[] | undefined {
  const select = element instanceof HTMLSelectElement ? element : selectBehind(element);
  if (select) return [...select.selectedOptions].map(optionLabel);
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name);
    if (role === 'button' || ['checkbox', 'radio'].includes(element.type)) return undefined;
    const box = element.value === '' ? drawnBoxOf(element) : undefined;
    if (!box) return [element.value];
    const hints = referenced(element, 'aria-describedby');
    const isNoValue = (inner: Element): boolean =>
      hints.includes(inner) || inner.matches('button,[role=button],[aria-hidden=true]');
    return leadingTexts(box, 20, isNoValue);
  }
  if (isEditorsProxy(element)) return [drawnText(element)];
  if (element instanceof HTMLTextAreaElement) return [element.value];
  if (isEditorRoot(element) || role === 'textbox') return [editorText(element)];
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return [String(element.value)];
  if (element.hasAttribute('aria-valuenow')) return [element.getAttribute('aria-valuenow') ?? ''];
  if (role === 'spinbutton' && isDrawnControl(element)) return [element.textContent.trim()];
  if (role === 'listbox')
    return descendants(element, '[role=option][aria-selected=true]').map((option) => foldSpace(visibleText(option)));
  if (role !== 'combobox' && !element.matches('[aria-haspopup=listbox]')) return undefined;
  const input = [...element.querySelectorAll('input')].filter(isTextInput).find(isRendered);
  return [
    input?.value || leadingTexts(element, 20, (inner) => inner.matches('[role=listbox],[aria-hidden=true]')).join(' '),
  ];
}

export function shownValueOf(element: Element, role: string): string | null {
  const value = valuesOf(element, role)?.join(', ') ?? null;
  return isPassword(element) && value ? MASK : value;
}

export function isReadOnly(element: Element): boolean {
  return (element as HTMLInputElement).readOnly === true || element.getAttribute('aria-readonly') === 'true';
}

export function statesOf(element: Element, role: string, isControl: boolean): States {
  const states: States = { ...internals.get(element)?.states };
  for (const state of ['expanded', 'pressed']) {
    const value = element.getAttribute(`aria-${state}`);
    if (value) states[state] = value === 'mixed' ? value : value === 'true';
  }
  if (element.getAttribute('aria-selected') === 'true' || (element as HTMLOptionElement).selected === true)
    states.selected = true;
  if (role === 'heading') states.level = Number(element.getAttribute('aria-level') ?? element.localName.slice(1)) || 2;
  if (element.getAttribute('aria-busy') === 'true') states.busy = true;
  if (role.endsWith('dialog') && element.matches(':modal,[aria-modal=true]')) states.modal = true;
  if (element instanceof HTMLCanvasElement) states.canvas = true;
  const statesItself =
    Object.keys(states).length > 0 ||
    element.matches('input,select,textarea,[aria-checked],[aria-selected],[aria-current]');
  if (!statesItself && (isControl || ['row', 'listitem'].includes(role)) && looksSelected(element, role))
    states.looks_selected = true;
  if (!isControl) return states;

  if (TOGGLE_ROLES.has(role)) states.checked = checkedState(element);
  if (element.localName === 'summary') states.expanded = element.parentElement?.hasAttribute('open') ?? false;
  if (element instanceof HTMLInputElement && !PLAIN_TYPES.has(element.type)) states.input_type = element.type;
  const dateFormat = element instanceof HTMLInputElement && element.type === 'text' && dateFormatOf(element);
  if (dateFormat) states.date_format = dateFormat;
  if (isDisabled(element)) states.disabled = true;
  else if (looksDisabled(element)) states.looks_disabled = true;
  if (role === 'textbox' && (element.ariaMultiLine ?? String(!(element instanceof HTMLInputElement))) === 'true')
    states.multiline = true;
  const popup = element.ariaHasPopup;
  // Every combobox has a list, so that is not worth saying.
  if (popup && popup !== 'false' && !(role === 'combobox' && ['true', 'listbox'].includes(popup)))
    states.haspopup = popup === 'true' ? 'menu' : popup;
  // A read-only combobox input refuses typing, but still takes a choice.
  if (isReadOnly(element) && !element.matches('input[role=combobox]:not([aria-haspopup=dialog])'))
    states.readonly = true;
  if (element.matches(':required,[aria-required=true]')) states.required = true;
  if (element.matches(`:user-invalid,${ARIA_INVALID}`)) states.invalid = true;
  if (element.matches('[multiple],[aria-multiselectable=true]')) states.multiple = true;
  if (element.matches('[aria-current]:not([aria-current=false])')) states.current = true;
  if (element === focusedElement() && document.hasFocus()) states.focused = true;
  return states;
}

/** The message of the page or the browser for a field whose value is invalid. */
export function validationOf(field: Element): string | undefined {
  const flagged = lineage(field)
    .slice(0, 3)
    .find((at) => at.matches(ARIA_INVALID));
  const native = (field as HTMLInputElement).validationMessage || undefined;
  if (!flagged) return native;
  const explanation = ['aria-errormessage', 'aria-describedby']
    .map((attribute) => foldSpace(referenced(flagged, attribute).filter(isRendered).map(visibleText).join(' ')))
    .find(Boolean);
  return explanation ?? native ?? 'The page marks this field as invalid.';
}
