// The texts in a part of the page, one by one, and how two readings of them differ.
import { foldSpace } from '../../../contract/text.js';
import { isPassword } from '../dom/state.js';
import { childrenOf } from '../dom/tree.js';
import { withoutFigures } from './figures.js';

/** A run of text, or a field's value. */
export interface Fragment {
  text: string;
  holder: Element;
  isValue?: boolean;
}

export type Pair = [before: Fragment, now: Fragment];

interface Alignment {
  /** Each fragment that was there, with the one in its place now. */
  pairs: Pair[];
  /** Those that came or went. */
  unpaired: Fragment[];
}

const NO_TEXT = new Set(['script', 'style', 'template', 'noscript', 'datalist', 'dialog']);
/** Left out: popups and announcements come and go, and a tree item's children are records of their own. */
const PASSING =
  '[role=menu],[role=listbox],[role=tooltip],[role=alert],[role=status],[role=log],[role$=dialog],' +
  '[role=treeitem] [role=group]';
/** The hidden input in which a widget copies its value for the form. */
const MIRRORS = 'input[tabindex="-1"]:is([aria-hidden=true],[aria-hidden=true] *)';
const NO_VALUE = new Set(['hidden', 'checkbox', 'radio', 'file', 'image']);
const CAPTIONED = 'button,a,summary,input[type=button],input[type=submit],[role=button],[role=link],[role^=menuitem]';

export function fieldValueOf(element: Element): string | undefined {
  if (element instanceof HTMLInputElement)
    return NO_VALUE.has(element.type) || isPassword(element) ? undefined : element.value;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  const editable = element.getAttribute('contenteditable');
  return editable === null || editable === 'false' ? undefined : element.textContent;
}

/**
 * The texts and values inside an element, about `limit` at most. Hidden text counts, so that a hover changes nothing.
 */
export function fragmentsOf(root: Element, limit: number, fragments: Fragment[] = []): Fragment[] {
  if (root instanceof HTMLInputElement && root.matches(MIRRORS)) return fragments;
  const value = fieldValueOf(root);
  if (value !== undefined) {
    fragments.push({ text: foldSpace(value), holder: root, isValue: !root.matches(CAPTIONED) });
    return fragments;
  }
  // Frameworks write "Row {n}" as several adjacent text nodes.
  let pending = root instanceof HTMLImageElement ? root.alt : '';
  const flush = (): void => {
    const text = pending && foldSpace(pending);
    if (text) fragments.push({ text, holder: root });
    pending = '';
  };
  for (const child of childrenOf(root)) {
    if (fragments.length >= limit) break;
    if (child instanceof Text) pending += child.data;
    if (!(child instanceof Element)) continue;
    flush();
    if (!NO_TEXT.has(child.localName) && !(child.hasAttribute('role') && child.matches(PASSING)))
      fragmentsOf(child, limit, fragments);
  }
  flush();
  return fragments;
}

/** Whether it is the text of a button or a link. */
export function isCaption({ holder }: Fragment): boolean {
  return holder.closest(CAPTIONED) !== null;
}

/** Pairs the fragments of two readings: by position if there are as many, and else by their words. */
export function align(before: Fragment[], now: Fragment[]): Alignment {
  const zip = (old: Fragment[], fresh: Fragment[]): Pair[] =>
    old.slice(0, fresh.length).map((fragment, index) => [fragment, fresh[index] as Fragment]);
  if (before.length === now.length) return { pairs: zip(before, now), unpaired: [] };

  const shapes = now.map(({ text }) => withoutFigures(text));
  const pairs: Pair[] = [];
  const removed: Fragment[] = [];
  const added: Fragment[] = [];
  let next = 0;
  for (const fragment of before) {
    const shape = withoutFigures(fragment.text);
    const at = now.findIndex(
      (other, index) => index >= next && (fragment.isValue ? other.isValue : !other.isValue && shapes[index] === shape),
    );
    if (at < 0) removed.push(fragment);
    else {
      added.push(...now.slice(next, at));
      pairs.push([fragment, now[at] as Fragment]);
      next = at + 1;
    }
  }
  added.push(...now.slice(next));
  const replaced = zip(removed, added);
  return {
    pairs: [...pairs, ...replaced],
    unpaired: [...removed.slice(replaced.length), ...added.slice(replaced.length)],
  };
}
