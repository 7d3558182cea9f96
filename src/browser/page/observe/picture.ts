// What a picture of a document would show, and where.
import { overlap, viewportBox, type Box } from '../dom/geometry.js';
import { hidesSubtree, isFrame, shownChildren } from '../dom/tree.js';
import { elementOf, exact, idOf } from '../locate/registry.js';

/** A run of text, a field's value, or a frame, with its place in the document's viewport. */
export type Shown = { box: Box } & (
  { kind: 'text' | 'field' | 'password'; text: string } | { kind: 'frame'; id: number }
);

const NO_TEXT = new Set(['hidden', 'checkbox', 'radio', 'file', 'range', 'color', 'image']);

function boxOf(source: Element | Range): Box {
  const rects = [...source.getClientRects()];
  const least = (side: keyof Box): number =>
    rects.reduce((edge, rect) => Math.min(edge, rect[side]), rects[0]?.[side] ?? 0);
  const most = (side: keyof Box): number => rects.reduce((edge, rect) => Math.max(edge, rect[side]), least(side));
  return { top: least('top'), bottom: most('bottom'), left: least('left'), right: most('right') };
}

/** Where an element is, after the least scrolling that shows it. */
export function boxInView(id: number): Box {
  const element = exact(id);
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return boxOf(element);
}

/** The part of an iframe element that shows its document. */
export function frameContentBox(id: number): Box {
  const frame = elementOf(id);
  const style = getComputedStyle(frame);
  const { top, left, bottom, right } = boxOf(frame);
  const inset = (side: string): number =>
    parseFloat(style.getPropertyValue(`border-${side}-width`)) + parseFloat(style.getPropertyValue(`padding-${side}`));
  return {
    top: top + inset('top'),
    left: left + inset('left'),
    bottom: bottom - inset('bottom'),
    right: right - inset('right'),
  };
}

function shownAt(node: Node, range: Range): Shown | undefined {
  if (node instanceof Text && node.data.trim()) {
    range.selectNode(node);
    return { kind: 'text', text: node.data, box: boxOf(range) };
  }
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
    if (!node.value || NO_TEXT.has(node.type)) return undefined;
    return { kind: node.type === 'password' ? 'password' : 'field', text: node.value, box: boxOf(node) };
  }
  if (!(node instanceof Element) || !isFrame(node)) return undefined;
  const id = idOf(node);
  return { kind: 'frame', id, box: frameContentBox(id) };
}

/** In document order. `area` is in the viewport's coordinates, and is the viewport if it is not given. */
export function shownIn(area?: Box): Shown[] {
  const shown: Shown[] = [];
  const range = document.createRange();
  const visit = (node: Node): void => {
    if (node instanceof Element && hidesSubtree(node, getComputedStyle(node))) return;
    const piece = shownAt(node, range);
    const part = piece && overlap(piece.box, area ?? viewportBox());
    if (piece && part && part.bottom > part.top && part.right > part.left) shown.push(piece);
    if (node instanceof Element) for (const child of shownChildren(node)) visit(child);
  };
  visit(document.documentElement);
  return shown;
}
