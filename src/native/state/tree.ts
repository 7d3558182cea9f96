import { foldSpace } from '../../contract/text.js';
import type { UiElement, UiNode } from '../desktop.js';

/** An element that is worth showing. */
export interface TreeEntry extends UiElement {
  depth: number;
  parent?: TreeEntry;
  /** The first text of the row or list item around it, which tells one row's button from the next. */
  context?: string;
}

const ROWS = new Set(['row', 'listitem', 'treeitem', 'tab']);
const TEXTUAL = new Set(['group', 'text', 'img', 'cell']);
const WRAPPERS = new Set([
  ...TEXTUAL,
  'window',
  'toolbar',
  'tablist',
  'list',
  'listitem',
  'row',
  'status',
  'alert',
  'tooltip',
]);
const NOISE = new Set(['separator', 'scrollbar']);

/** Toolkits put U+FFFC where a child sits in a text, and direction marks around names. */
function clean(label: string): string {
  return foldSpace(label.replace(/[\uFFFC\u200B\u200E\u200F\u202A-\u202E]/g, ''));
}

/** What a password field shows of its text. */
export function masked(text: string): string {
  return text.replace(/./gsu, '•');
}

export function tidy(element: UiElement): UiElement {
  const { handle, role, states, frame, actions } = element;
  const value = states.password ? element.value && masked(element.value) : element.value?.replaceAll('\uFFFC', '');
  return { handle, role, label: clean(element.label), value, states, frame, actions };
}

function firstText(node: UiNode): string {
  return clean(node.label) || (node.children.map(firstText).find(Boolean) ?? '');
}

/** All the text below a node, provided that there is nothing else below it. */
function onlyText(node: UiNode): string[] | undefined {
  const parts = node.children.map((child) =>
    TEXTUAL.has(child.role) && child.states.checked === undefined ? onlyText(child) : undefined,
  );
  return parts.includes(undefined) ? undefined : [clean(node.label), ...(parts as string[][]).flat()].filter(Boolean);
}

/** One node for what a person sees as one thing: a row of plain text, or a button wrapped in a namesake. */
export function folded(node: UiNode): UiNode {
  const [only, second] = node.children;
  const wrapsTwin = only?.role === node.role && !second && node.role !== 'cell';
  if (wrapsTwin && (node.role === 'button' || node.label === only.label || !node.label)) {
    return folded({ ...only, label: only.label || node.label });
  }
  const text = (node.role === 'cell' || node.role === 'listitem') && !node.label ? onlyText(node) : undefined;
  return text ? { ...node, label: [...new Set(text)].join(' '), children: [] } : node;
}

function addsNothing(
  node: UiNode,
  { role, label, states }: TreeEntry,
  parent?: TreeEntry,
  previous?: TreeEntry,
): boolean {
  if (NOISE.has(role)) return true;
  if (!WRAPPERS.has(role) || states.checked !== undefined) return false;
  if (states.selected !== undefined) return label === '' && node.children.length === 0;
  const labelsPrevious = role === 'text' && previous?.label === label && previous.actions.length > 0;
  return label === '' || label === parent?.label || labelsPrevious;
}

/** The tree in reading order, without its root, its unnamed wrappers or the labels that repeat their control. */
export function compact(root: UiNode): TreeEntry[] {
  const entries: TreeEntry[] = [];
  const seen = new Set<string>();
  const visit = (whole: UiNode, parent: TreeEntry | undefined, context: string | undefined): void => {
    const node = folded(whole);
    if (seen.has(node.handle)) return;
    seen.add(node.handle);
    const inner = ROWS.has(node.role) ? firstText(node) : context;
    const entry: TreeEntry = { ...tidy(node), depth: parent ? parent.depth + 1 : 0, parent, context: inner };
    const kept = !addsNothing(node, entry, parent, entries.at(-1));
    if (kept) entries.push(entry);
    for (const child of node.children) visit(child, kept ? entry : parent, inner);
  };
  for (const child of root.children) visit(child, undefined, undefined);
  return entries;
}

export function ancestorsOf(entry: TreeEntry): TreeEntry[] {
  return entry.parent ? [...ancestorsOf(entry.parent), entry.parent] : [];
}

export function isInside(entry: TreeEntry, outer: TreeEntry): boolean {
  return ancestorsOf(entry).some(({ handle }) => handle === outer.handle);
}

/** The entries in which every word of the query occurs, with what encloses them. */
export function matching(entries: TreeEntry[], query: string): TreeEntry[] {
  const words = query.toLowerCase().split(/\s+/);
  const found = entries.filter(({ role, label, value, context }) => {
    const text = [role, label, value, context].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const kept = new Set(found.flatMap((entry) => [entry, ...ancestorsOf(entry)]));
  return entries.filter((entry) => kept.has(entry));
}

export function isSameElement(a: TreeEntry, b: TreeEntry): boolean {
  return a.handle === b.handle && a.role === b.role && a.label === b.label && a.context === b.context;
}

export function appearance({ label, value, states }: TreeEntry): string {
  return JSON.stringify([label, value, states.enabled, states.checked, states.selected, states.expanded]);
}

/** What is new or different in `after`, and how many entries have gone. */
export function difference(before: TreeEntry[], after: TreeEntry[]): { changed: TreeEntry[]; removed: number } {
  const earlier = new Map(before.map((entry) => [entry.handle, appearance(entry)]));
  return {
    changed: after.filter((entry) => earlier.get(entry.handle) !== appearance(entry)),
    removed: earlier.size - after.filter((entry) => earlier.has(entry.handle)).length,
  };
}
