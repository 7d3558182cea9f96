// A window as a person reads it: each control with its label, its section, and its row and column.
import type { UiNode } from '../desktop.js';
import { folded, tidy } from '../state/tree.js';
import { labelsIn } from './labels.js';

export interface Control {
  /** Its token. Absent for what cannot be acted on. */
  id?: string;
  role: string;
  /** What the app itself calls it. */
  name: string;
  /** The text that stands beside or above it. */
  label?: string;
  value?: string;
  /** Those that hold, by the names that predicates use, and `clickable`, `editable`, `multiline` and `password`. */
  states: string[];
  /** The names of the dialogs, sections and tables around it. */
  within: string[];
  /** Indexes in the list of controls: of the one that it is in, and of its row. */
  parent?: number;
  row?: number;
  /** The header above it. */
  column?: string;
  /** The same for the radio buttons of one choice. */
  group?: number;
}

const ROWS = new Set(['row', 'listitem', 'treeitem']);
const TABLES = new Set(['table', 'tree']);
const SECTIONS = new Set([
  'group',
  'window',
  'dialog',
  'alert',
  'filechooser',
  'toolbar',
  'tab',
  'list',
  'listbox',
  ...TABLES,
]);
const UNNAMED_NOISE = new Set(['group', 'text', 'img', 'separator', 'scrollbar', 'canvas']);

function statesOf({ states, actions }: UiNode): string[] {
  const { enabled, checked, expanded, selected, focused, editable, multiline, password } = states;
  const all = {
    enabled,
    disabled: !enabled,
    checked,
    pressed: checked,
    unchecked: checked === false,
    expanded,
    collapsed: expanded === false,
    clickable: actions.some((kind) => kind === 'press' || kind === 'select' || kind === 'expand'),
    selected,
    focused,
    editable,
    multiline,
    password,
  };
  return Object.entries(all).flatMap(([name, holds]) => (holds ? name : []));
}

function cornerOf(node: UiNode): { x: number; y: number } | undefined {
  if (node.frame) return node.frame;
  const corners = node.children.flatMap((child) => cornerOf(child) ?? []);
  if (corners.length === 0) return undefined;
  return { x: Math.min(...corners.map(({ x }) => x)), y: Math.min(...corners.map(({ y }) => y)) };
}

/** GTK lists a grid's children in the order in which they were added, or the reverse. */
function inReadingOrder(node: UiNode): UiNode[] {
  if (TABLES.has(node.role) || ROWS.has(node.role) || node.role.startsWith('list')) return node.children;
  const SAME_LINE_PX = 12;
  const placed = node.children.map((child) => ({ child, corner: cornerOf(child) }));
  const sorted = placed
    .flatMap(({ child, corner }) => (corner ? { child, ...corner } : []))
    .sort((a, b) => (Math.abs(a.y - b.y) > SAME_LINE_PX ? a.y - b.y : a.x - b.x));
  return [...sorted, ...placed.filter(({ corner }) => !corner)].map(({ child }) => child);
}

/** By column. A table's headers are its children, or those of its first row or of a group. */
function headersOf(table: UiNode): string[] {
  const headers: string[] = [];
  for (const cells of [table, ...table.children].map(({ children }) => children)) {
    for (const [index, cell] of cells.entries())
      if (cell.role === 'columnheader') headers[cell.column ?? index] ??= tidy(cell).label;
  }
  return headers;
}

type Place = Pick<Control, 'within' | 'parent' | 'row' | 'column' | 'group'> & { headers: string[] };

/** In reading order, after the window itself. `idOf` gives the id for a node's handle. */
export function controlsOf(root: UiNode, idOf: (handle: string) => string | undefined): Control[] {
  const labels = labelsIn(root);
  const labelling = new Set(labels.values());
  const controls: Control[] = [];
  const seen = new Set<string>();
  let groups = 0;

  const visit = (whole: UiNode, { headers, ...place }: Place): void => {
    const node = folded(whole);
    if (seen.has(node.handle)) return;
    seen.add(node.handle);
    const { role, label: name, value } = tidy(node);
    const beside = labels.get(whole);
    const label = beside && tidy(beside).label;
    const children = inReadingOrder(node);
    const isKept = name !== '' || !UNNAMED_NOISE.has(role);
    const index = controls.length;
    if (isKept) controls.push({ id: idOf(node.handle), role, name, label, value, states: statesOf(node), ...place });

    // A text at the top of a container, which labels nothing, is its heading.
    const [first, second] = children;
    const heading =
      first && second && ['text', 'heading'].includes(first.role) && !labelling.has(first) ? tidy(first).label : '';
    const names = SECTIONS.has(role) ? [name || heading, label ?? ''].filter(Boolean) : [];
    const inner: Place = {
      within: [...place.within, ...names],
      parent: isKept ? index : place.parent,
      row: ROWS.has(role) ? index : place.row,
      column: place.column,
      headers: TABLES.has(role) ? headersOf(node) : headers,
    };
    const group = groups++;
    for (const [at, child] of children.entries()) {
      const column = role === 'row' ? headers[child.column ?? at] : inner.column;
      visit(child, { ...inner, column, group: child.role === 'radio' ? group : undefined });
    }
  };
  visit(root, { within: [], headers: [] });
  return controls;
}

export function has({ states }: Control, state: string): boolean {
  return states.includes(state);
}

/** The controls inside one, at any depth. They follow it in the list. */
export function inside(controls: Control[], outer: Control): Control[] {
  const index = controls.indexOf(outer);
  let end = index + 1;
  while ((controls[end]?.parent ?? -1) >= index) end++;
  return controls.slice(index + 1, end);
}

/** What it shows: a field's value, whether a box is ticked, or else its text and that of what is in it. */
export function textOf(controls: Control[], control: Control): string {
  if (has(control, 'checked') || has(control, 'unchecked')) return String(has(control, 'checked'));
  if (control.value !== undefined) return control.value;
  if (control.role === 'combobox' || !(SECTIONS.has(control.role) || control.name === '')) return control.name;
  return linesIn(inside(controls, control)).join('\n') || control.name;
}

/** A table's or a list's cells, row by row, with its headers first. */
export function cellsOf(controls: Control[], table: Control): string[][] {
  const index = controls.indexOf(table);
  const rows = new Map<number | undefined, string[]>();
  for (const cell of inside(controls, table)) {
    const isItem = cell.parent === index && cell.role !== 'row' && ROWS.has(cell.role);
    const isCell = cell.role === 'columnheader' || (cell.role === 'cell' && cell.parent === cell.row);
    if (!isItem && !isCell) continue;
    const key = isItem ? controls.indexOf(cell) : cell.row;
    rows.set(key, [...(rows.get(key) ?? []), textOf(controls, cell)]);
  }
  return [...rows.values()];
}

/** The text that the app shows, with a row on one line. What is typed into a field is not the app's text. */
export function linesIn(controls: Control[]): string[] {
  const lines: string[] = [];
  let row: number | undefined;
  for (const control of controls) {
    const { role, name, value = '' } = control;
    if (control.parent === undefined || role === 'img') continue;
    const isField = control.value !== undefined || role === 'combobox';
    const isOutput = role === 'terminal' || (role === 'textbox' && !has(control, 'editable'));
    const text = isOutput ? value : name;
    if (text === '' || (isField && !isOutput)) continue;
    if (control.row !== undefined && control.row === row) lines.push(`${lines.pop()}\t${text}`);
    else lines.push(...text.split('\n'));
    row = control.row;
  }
  return lines;
}
