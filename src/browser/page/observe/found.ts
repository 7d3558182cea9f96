import type { OutlineEntry } from '../types.js';

export const OPTIONS_SHOWN = 25;

/** What a walk finds. */
export interface Found {
  /** The element, or for a `run` its first text node. */
  node: Node;
  element: Element;
  kind: OutlineEntry['kind'];
  role: string;
  /** Its own text, with that of the links inside it. */
  text: string;
  parent?: Found;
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
  dropped?: boolean;
  /** It is a part of a rich editor's content. */
  inEditor?: boolean;
  /** For a group that was found by the label before it. */
  name?: string;
  members?: Found[];
}

export const isRichEditor = (found: Found | undefined): boolean =>
  found?.role === 'textbox' && (found.element as HTMLElement).isContentEditable;
