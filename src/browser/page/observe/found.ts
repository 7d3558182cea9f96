// What a walk of the page yields. Each "find" may become one line of an outline.
import { roleOf } from '../dom/roles.js';
import type { OutlineEntry } from '../types.js';

export const OPTIONS_SHOWN = 25;

export interface Found {
  /** The element, or for a `run` its first text node. */
  node: Node;
  element: Element;
  kind: OutlineEntry['kind'];
  role: string;
  /** Its own text, with that of the links inside it. */
  text: string;
  parent?: Found;
  /** From the viewport, in pixels. */
  distance: number;
  /** It was added or revealed since the caller last looked. */
  fresh: boolean;
  clickable?: boolean;
  scrollable?: boolean;
  unrendered?: boolean;
  /** Styles show it only while the pointer is over something around it. */
  onHover?: boolean;
  /** In a fixed layer, beyond the window's edge, where no scroll reaches: a drawer that is shut. */
  shutAway?: boolean;
  /** It adds nothing to the outline, and is removed when the walk ends. */
  dropped?: boolean;
  /** It is a part of a rich editor's content. */
  inEditor?: boolean;
  /** For a group that was found by the label before it. */
  name?: string;
  members?: Found[];
}

export const isRichEditor = (found: Found | undefined): boolean =>
  found?.role === 'textbox' && (found.element as HTMLElement).isContentEditable;

/** Whether the find, or one around it, passes the test. */
export const isUnder = (found: Found | undefined, test: (found: Found) => boolean): boolean =>
  found !== undefined && (test(found) || isUnder(found.parent, test));

export const isInMessage = (found: Found): boolean =>
  isUnder(found, ({ role }) => role === 'alert' || role === 'status');

/** A find for a container that the walk gave none, such as a card or a cell of a table of boxes. */
export function containerFind(inside: Found, element: Element): Found {
  return { ...inside, node: element, element, kind: 'group', role: roleOf(element) };
}
