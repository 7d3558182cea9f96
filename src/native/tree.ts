import { foldSpace } from '../contract/text.js';
import type { UiElement, UiNode } from './desktop.js';

/** An element that is worth showing. */
export interface Entry extends UiElement {
  depth: number;
  parent?: Entry;
  /** The first text of the row or list item around it, which tells one row's button from the next. */
  context?: string;
}

const ROW = /^(row|listitem|treeitem|tab)$/;
const WRAPPER = /^(group|window|toolbar|tablist|list|img|text|cell|listitem|row|status|alert|tooltip)$/;
const NOISE = /^(separator|scrollbar)$/;

/** Toolkits put U+FFFC where a child sits in a text, and direction marks around names. */
function clean(label: string): string {
  return foldSpace(label.replace(/[\uFFFC\u200B\u200E\u200F\u202A-\u202E]/g, ''));
}

export function tidy(element: UiElement): UiElement {
  const { handle, role, states, frame, actions } = element;
  const value = states.password ? element.value?.replace(/./gsu, '•') : element.value;
  return { handle, role, label: clean(element.label), value, states, frame, actions };
}

function firstText(node: UiNode): string {
  return clean(node.label) || (node.children.map(firstText).find(Boolean) ?? '');
}

function addsNothing(element: UiElement, parent: Entry | undefined): boolean {
  if (NOISE.test(element.role)) return true;
  if (!WRAPPER.test(element.role) || element.states.selected !== undefined) return false;
  return element.label === '' || element.label === parent?.label;
}

/** The tree in reading order, without its root, its unnamed wrappers or the labels that repeat their control. */
export function compact(root: UiNode): Entry[] {
  const entries: Entry[] = [];
  const seen = new Set<string>();
  const visit = (node: UiNode, parent: Entry | undefined, context: string | undefined): void => {
    if (seen.has(node.handle)) return;
    seen.add(node.handle);
    const entry: Entry = { ...tidy(node), depth: parent ? parent.depth + 1 : 0, parent, context };
    if (ROW.test(node.role) && !entry.label) entry.context = firstText(node);
    const [only, second] = node.children;
    const wrapsItsTwin = only?.role === node.role && !second && (!entry.label || node.label === only.label);
    const kept = !wrapsItsTwin && !addsNothing(entry, parent);
    if (kept) entries.push(entry);
    const inner = ROW.test(node.role) ? firstText(node) : context;
    for (const child of node.children) visit(child, kept ? entry : parent, inner);
  };
  for (const child of root.children) visit(child, undefined, undefined);
  return entries;
}

export function ancestorsOf(entry: Entry): Entry[] {
  return entry.parent ? [...ancestorsOf(entry.parent), entry.parent] : [];
}

/** The entries in which every word of the query occurs, with what encloses them. */
export function matching(entries: Entry[], query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/);
  const found = entries.filter(({ role, label, value, context }) => {
    const text = [role, label, value, context].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const kept = new Set(found.flatMap((entry) => [entry, ...ancestorsOf(entry)]));
  return entries.filter((entry) => kept.has(entry));
}

export function isSameElement(a: Entry, b: Entry): boolean {
  return a.handle === b.handle && a.role === b.role && a.label === b.label && a.context === b.context;
}

function appearance({ label, value, states }: Entry): string {
  return JSON.stringify([label, value, states.enabled, states.checked, states.selected, states.expanded]);
}

/** What is new or different in `after`, and how many entries have gone. */
export function difference(before: Entry[], after: Entry[]): { changed: Entry[]; removed: number } {
  const earlier = new Map(before.map((entry) => [entry.handle, appearance(entry)]));
  return {
    changed: after.filter((entry) => earlier.get(entry.handle) !== appearance(entry)),
    removed: earlier.size - after.filter((entry) => earlier.has(entry.handle)).length,
  };
}
