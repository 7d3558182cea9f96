// What the live view needs of a document that a person works in.
import { foldSpace } from '../../../contract/text.js';
import type { Popup, PopupContent } from '../../../session/live-view.js';
import { nameOf } from '../dom/names.js';
import { roleOf } from '../dom/roles.js';
import { descendants, elementAt, focusedElement, isFrame } from '../dom/tree.js';
import { elementOf, idOf } from '../locate/registry.js';
import type { Point } from '../types.js';
import { frameContentBox } from './picture.js';

export interface Contents {
  lines: string[];
  fields: { id: number; name: string; value: string }[];
}

/** The browser opens the pickers of these in a window of its own, which the live view cannot show. */
const PICKED_TYPES = new Set(['date', 'datetime-local', 'month', 'week', 'time', 'color']);
const FIELDS = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';

function valueOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  if (field instanceof HTMLInputElement) return `${field.checked} ${field.value}`;
  return field instanceof HTMLTextAreaElement ? field.value : (field as HTMLElement).innerText;
}

/** The lines leave out the text of editors, which is what a person typed. */
export function contents(): Contents {
  const fields = descendants(document.documentElement, FIELDS);
  const linesOf = (text = ''): string[] => text.split('\n').map(foldSpace).filter(Boolean);
  const editors = fields.filter((field) => field.hasAttribute('contenteditable'));
  const typed = new Set(editors.flatMap((editor) => linesOf(valueOf(editor))));
  return {
    lines: linesOf(document.body?.innerText).filter((line) => !typed.has(line)),
    fields: fields.map((field) => ({ id: idOf(field), name: nameOf(field, roleOf(field)), value: valueOf(field) })),
  };
}

function popupContent(element: Element): PopupContent | undefined {
  if (element.matches(':disabled')) return undefined;
  if (element instanceof HTMLInputElement) {
    const { type, value, min, max, readOnly } = element;
    return PICKED_TYPES.has(type) && !readOnly ? { type, value, min, max } : undefined;
  }
  if (!(element instanceof HTMLSelectElement) || element.multiple || element.size > 1) return undefined;
  const options = [...element.options].map((option) => ({
    label: option.label,
    selected: option.selected,
    disabled: option.hidden === true || option.matches(':disabled'),
  }));
  return { options };
}

/** The popup of the field at a point, or else of the one with the focus; or the frame to look into, with its corner. */
export function popupAt(point?: Point): { id: number; popup: Popup } | { frame: number; corner: Point } | undefined {
  const element = point ? elementAt(point.x, point.y) : focusedElement();
  if (!element) return undefined;
  if (isFrame(element)) {
    const { left, top } = frameContentBox(idOf(element));
    return { frame: idOf(element), corner: { x: left, y: top } };
  }
  const content = popupContent(element);
  const { left, bottom } = element.getBoundingClientRect();
  return content && { id: idOf(element), popup: { ...content, x: left, y: bottom } };
}

export function chooseInPopup(id: number, choice: number | string): void {
  const field = elementOf(id) as HTMLSelectElement | HTMLInputElement;
  const before = valueOf(field);
  field.focus();
  if (field instanceof HTMLSelectElement) field.selectedIndex = Number(choice);
  else field.value = String(choice);
  if (valueOf(field) === before) return;
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
}

export function centerOf(id: number): Point {
  const { left, top, width, height } = elementOf(id).getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}
