// What the markup of a page says of the value that goes with a label.
import { bareName, sameName } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { isIconText, isMark } from '../../../language/icons.js';
import { tidy } from '../dom/captions.js';
import { cellAround, CELLS, columnHeaderOf, isHeaderRow, ROWS, TABLES } from '../dom/columns.js';
import { nameOf } from '../dom/names.js';
import { CONTROLS, DIALOGS, FIELDS, isFieldRendered, labelsOf, roleOf, TOGGLE_ROLES } from '../dom/roles.js';
import { checkedState, isPassword, shownValueOf, valuesOf } from '../dom/state.js';
import { visibleText } from '../dom/text.js';
import { contains, descendants, flatClosest, hasArea, isRendered, lineage, shownChildren } from '../dom/tree.js';
import { elementOf, placed } from '../locate/registry.js';
import { iconValue, ligatureValue, namedValue } from './icon-value.js';
import { pageRoot, scopeRoot } from './list.js';

export interface Shown {
  value: string;
  /** Each of several choices. */
  values?: string[];
  /** The block of lines that `value` is the first of. */
  block?: string;
  /** The input's type. One such as `number` or `date` has its value in a fixed notation, whatever it displays. */
  input_type?: string;
}

export interface LabelFacts {
  /** In the definition, cell or box next to the label. */
  beside: Shown[];
  /** In the column that it heads. */
  under: Shown[];
  /** In a field on a tab that is not selected, or in a section that is shut. */
  folded: Shown[];
  headsColumn: boolean;
  /** Only links and buttons show this text. */
  isControl: boolean;
}

const LABEL_CHARS = 300;
const ICONS = 'svg,i,img,sup,button,[aria-hidden=true]';
const ENDS_IN_COLON = /[:：]$/;

const textOf = (element: Element): string => tidy(visibleText(element));
const isToggle = (element: Element): boolean => TOGGLE_ROLES.has(roleOf(element));

export function fieldValue(field: Element): Shown | undefined {
  if (isToggle(field)) return { value: String(checkedState(field) === true) };
  const role = roleOf(field);
  const value = shownValueOf(field, role);
  if (value === null) return undefined;
  // An option with no value, such as "Choose one", stands for no choice.
  if (field instanceof HTMLSelectElement && !field.multiple && field.value === '') return { value: '', block: value };
  const values = isPassword(field) ? [] : (valuesOf(field, role) ?? []);
  const input_type = field instanceof HTMLInputElement && field.type !== 'text' ? field.type : undefined;
  return { value, values: values.length > 1 ? values : undefined, input_type };
}

/** A field's value, the choices that are on in a group, a text, or else an icon. */
function shownIn(element: Element): Shown {
  const own = element.matches(FIELDS) || roleOf(element) === 'textbox' ? fieldValue(element) : undefined;
  if (own) return own;
  const fields = descendants(element, FIELDS).filter(isFieldRendered);
  const toggles = fields.filter(isToggle);
  if (toggles.length > 1) {
    const values = toggles.filter((one) => checkedState(one) === true).map((one) => nameOf(one, roleOf(one)));
    return { value: values.join(', '), values: values.length > 1 ? values : undefined };
  }
  const inner = fields.length === 1 ? fieldValue(fields[0] as Element) : fieldValue(element);
  const text = visibleText(element).trim();
  if (inner && (inner.value || !text || fields.length === 1)) return inner;
  return { value: text ? ligatureValue(element, text) || text : drawnIn(element) };
}

function drawnIn(element: Element): string {
  const nameIn = (icons: Element[]): string =>
    foldSpace(
      icons.map((icon) => icon.getAttribute('alt') ?? icon.ariaLabel ?? icon.getAttribute('title')).find(Boolean) ?? '',
    );
  const named = descendants(element, 'img,[role=img],[aria-label],[title]').filter(isRendered);
  return namedValue(nameIn(named.filter((icon) => !icon.closest(CONTROLS)))) || iconValue(element) || nameIn(named);
}

/** A tick or a cross that ends a label's line with no box of its own. Another icon there may be the label's help. */
function markAfter(label: Element): Shown | undefined {
  const own = label.lastElementChild;
  const icon = own && !own.textContent.trim() ? own : label.nextElementSibling;
  if (!icon?.matches(ICONS) || !icon.parentElement || icon.nextElementSibling || icon.nextSibling?.textContent?.trim())
    return undefined;
  const value = iconValue(icon, icon.parentElement);
  return isMark(value) ? { value } : undefined;
}

/** Undefined if the element is outside `scope`, or is a group of other things than choices. */
export function shownValue(id: number, scope?: number): Shown | undefined {
  const element = elementOf(id);
  const members = roleOf(element) === 'group' ? descendants(element, FIELDS) : undefined;
  if (members && (members.length === 0 || !members.every(isToggle))) return undefined;
  return scope === undefined || contains(placed(scope), element) ? shownIn(element) : undefined;
}

/** The elements that show this text and no more, each the innermost. */
function showing(text: string, root: Element): Element[] {
  const bare = bareName(text);
  const found = new Set<Element>();
  const hasPart = (node: Node): boolean => {
    const data = node instanceof Text && node.length < LABEL_CHARS ? node.data.trim() : '';
    return /[\p{L}\p{N}#%№]/u.test(data) && (bare.includes(bareName(data)) || sameName(data, text));
  };
  for (const element of [root, ...descendants(root, ':not(script,style,option)')]) {
    if (![...shownChildren(element)].some(hasPart) || !isRendered(element)) continue;
    const label = lineage(element)
      .slice(0, 3)
      .find((at) => at.textContent.length < 10 * LABEL_CHARS && sameName(textOf(at), text));
    if (label && hasArea(label)) found.add(label);
  }
  return [...found];
}

function definitionsAfter(term: Element): Shown {
  const definitions: Shown[] = [];
  for (let next = term.nextElementSibling; next?.matches('dd,[role=definition]'); next = next.nextElementSibling) {
    if (isRendered(next)) definitions.push(shownIn(next));
  }
  const values = definitions.map(({ value }) => value);
  return values.length > 1 ? { value: values.join('\n'), values } : (definitions[0] ?? { value: '' });
}

function besideCell(cell: Element): Shown | undefined {
  const cells = [...(cell.parentElement?.children ?? [])].filter(isRendered);
  const next = cells.slice(cells.indexOf(cell) + 1).find((one) => !/^[:：]$/.test(textOf(one)));
  return next && (ENDS_IN_COLON.test(textOf(next)) ? { value: '' } : shownIn(next));
}

/** The value of a box that holds a label, that value, and nothing else. */
function besideInPair(label: Element, name: string): Shown | undefined {
  const isMarked = label.closest('label,legend') !== null || ENDS_IN_COLON.test(textOf(label));
  for (const at of lineage(label).slice(0, 4)) {
    const siblings = at.parentElement && !at.parentElement.matches('body') ? [...shownChildren(at.parentElement)] : [];
    if (siblings.some((node) => node instanceof Text && node.data.trim()) || !sameName(textOf(at), name)) break;
    const parts = siblings.filter(
      (node): node is Element => node instanceof Element && isRendered(node) && (node === at || !node.matches(ICONS)),
    );
    if (parts.length === 1) continue;
    const [first, second] = parts;
    if (parts.length !== 2 || first !== at || !second) break;
    const shown = shownIn(second);
    const isInner = at.matches('p,div') && at.firstElementChild !== null && second.matches(at.localName);
    // Two boxes of one class are two labels, or a label and a link such as "Back".
    if (isInner && at.className === second.className) break;
    if (!isMarked && (!shown.value || isIconText(shown.value) || startsAnother(shown.value))) break;
    const [line = ''] = shown.value.split('\n');
    if (/^\D+[:：](\s|$)/.test(line) && !isMarked) break;
    return line === shown.value || shown.values ? shown : { value: line, block: shown.value };
  }
  return undefined;
}

const isInHeaderRow = (element: Element): boolean => {
  const row = cellAround(element)?.closest(ROWS);
  return row ? isHeaderRow(row) && row.childElementCount > 1 : false;
};

export function beside(label: Element, name: string): Shown | undefined {
  if (isInHeaderRow(label)) return undefined;
  const holder = flatClosest(label, `dt,[role=term],${CELLS}`);
  if (!holder || !sameName(textOf(holder), name)) {
    if (label.closest(CONTROLS)) return undefined;
    // After a label with no colon, a tick may only say that the field beside it is valid.
    const mark = markAfter(label);
    return mark && ENDS_IN_COLON.test(textOf(label)) ? mark : (besideInPair(label, name) ?? mark);
  }
  return holder.matches(CELLS) ? besideCell(holder) : definitionsAfter(holder);
}

/** Whether a tab or a disclosure would show this field. */
function isFolded(field: Element): boolean {
  const panel = lineage(field).findLast((at) => !at.checkVisibility() && getComputedStyle(at).display !== 'contents');
  if (!panel || panel === field || panel.matches(DIALOGS) || panel.querySelector(DIALOGS)) return false;
  if (panel.matches('[role=tabpanel],details > *')) return true;
  const id = CSS.escape(panel.id);
  return id !== '' && descendants(pageRoot(), `[aria-controls="${id}"],a[href="#${id}"]`).some(isRendered);
}

/** The fields on hidden tabs and in closed sections. Hidden labels give no accessible name, so the markup is read. */
function foldedFields(root: Element): { field: Element; names: string[] }[] {
  const fields = descendants(root, FIELDS).filter((field) => !field.checkVisibility() && isFolded(field));
  return fields.map((field) => {
    const cell = field.closest('td');
    const header = cell?.closest('table')?.tHead?.rows[0]?.cells[cell.cellIndex];
    const labels = [...labelsOf(field), header].map((label) => label?.textContent);
    return { field, names: [...labels, field.ariaLabel].map(tidy).filter(Boolean) };
  });
}

/** `scope` may be one row of a table, whose headers are outside it. */
export function labelFacts(names: string[], scope?: number): LabelFacts[] {
  const root = scopeRoot(scope);
  const folded = foldedFields(root);
  return names.map((name) => {
    const hidden = folded
      .filter((one) => one.names.some((own) => sameName(own, name)))
      .flatMap(({ field }) => fieldValue(field) ?? []);
    const labels = showing(name, root);
    const headers = labels.filter(isInHeaderRow);
    const tables = root.matches(ROWS) ? [root] : headers.map((header) => header.closest(TABLES)?.parentElement ?? root);
    const cells = [...new Set(tables.flatMap((table) => descendants(table, CELLS)))].filter(
      (cell) => isRendered(cell) && !isInHeaderRow(cell) && sameName(columnHeaderOf(cell), name),
    );
    return {
      beside: labels.flatMap((label) => beside(label, name) ?? []),
      under: cells.map(shownIn),
      // A form may have spare empty lines, which count only if all are empty.
      folded: hidden.some(({ value }) => value) ? hidden.filter(({ value }) => value) : hidden,
      headsColumn: headers.length > 0,
      isControl: labels.length > 0 && labels.every((label) => label.closest(CONTROLS)),
    };
  });
}

/** Whether this text is the next label, a button or a link such as "Back", and so no value. */
export function startsAnother(text: string, scope?: number): boolean {
  const shown = showing(text, scopeRoot(scope));
  const others = /\d/.test(text) ? 'dt,label,button,[role=button]' : 'dt,label,button,[role=button],a[href]';
  return shown.length > 0 && shown.every((element) => element.closest(others));
}

export const pageLanguage = (): string => document.documentElement.lang;
