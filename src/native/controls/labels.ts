// Which text labels which control. Many apps tell accessibility nothing of that, so it is read from the layout.
import type { Rect, UiNode } from '../desktop.js';

type Placed = UiNode & { frame: Rect };

const CONTAINERS = new Set([
  'group',
  'window',
  'dialog',
  'alert',
  'filechooser',
  'toolbar',
  'tablist',
  'tab',
  'status',
  'document',
]);
const DECORATIONS = new Set(['img', 'separator', 'scrollbar', 'menubar']);
/** Frames that touch may overlap by rounding. */
const OVERLAP_PX = 2;
/** The most space between a box and the text that follows it. */
const CAPTION_GAP_PX = 16;
/** The most space between a label and what is below it, in heights of the label. */
const BELOW_GAP = 1.5;

const isText = ({ role }: UiNode): boolean => role === 'text';
const isField = (node: UiNode): boolean => !isText(node) && node.role !== 'button';
const endsInColon = ({ label }: UiNode): boolean => /[:：]\s*$/.test(label);

/** The texts and controls below a node, without what is inside a control, a list or a table. */
function leavesOf(node: UiNode): Placed[] {
  const inner = CONTAINERS.has(node.role) ? node.children.flatMap(leavesOf) : [];
  // A named container with nothing in it is a control that its app draws itself.
  if (CONTAINERS.has(node.role) && (inner.length > 0 || !node.label)) return inner;
  const isBlank = DECORATIONS.has(node.role) || (isText(node) && !node.label.trim());
  return node.frame && !isBlank ? [node as Placed] : [];
}

function isLevel({ frame: label }: Placed, { frame }: Placed): boolean {
  const middle = label.y + label.height / 2;
  const otherMiddle = frame.y + frame.height / 2;
  const isIn = (y: number, rect: Rect): boolean => y >= rect.y && y <= rect.y + rect.height;
  return isIn(middle, frame) || isIn(otherMiddle, label);
}

function nearest(nodes: Placed[], gapOf: (rect: Rect) => number, most = Infinity): Placed | undefined {
  return nodes
    .filter(({ frame }) => gapOf(frame) >= -OVERLAP_PX && gapOf(frame) <= most)
    .sort((a, b) => gapOf(a.frame) - gapOf(b.frame) || a.frame.x - b.frame.x)[0];
}

function neighboursOf(label: Placed, nodes: Placed[]): Partial<Record<'left' | 'right' | 'below', Placed>> {
  const { x, y, width, height } = label.frame;
  const others = nodes.filter((node) => node !== label);
  const level = others.filter((node) => isLevel(label, node));
  const aligned = others.filter(({ frame }) => frame.x < x + width && x < frame.x + frame.width);
  return {
    left: nearest(level, (rect) => x - rect.x - rect.width, CAPTION_GAP_PX),
    right: nearest(level, (rect) => rect.x - x - width),
    below: nearest(aligned, (rect) => rect.y - y - height, BELOW_GAP * height),
  };
}

/** For each labelled node, its label. A text that stands by another, as "5.00" does by "Total", is labelled too. */
export function labelsIn(root: UiNode): Map<UiNode, UiNode> {
  // A label's neighbours are taken from the smallest container that has any, so none is in another pane.
  const around = new Map<Placed, ReturnType<typeof neighboursOf>>();
  const decided = new Set<Placed>();
  const visit = (node: UiNode): void => {
    if (!CONTAINERS.has(node.role)) return;
    node.children.forEach(visit);
    const leaves = leavesOf(node);
    for (const label of leaves.filter((leaf) => isText(leaf) && !decided.has(leaf))) {
      const found = neighboursOf(label, leaves);
      around.set(label, found);
      if (found.right ?? (found.below && isField(found.below))) decided.add(label);
    }
  };
  visit(root);

  const labels = new Map<UiNode, UiNode>();
  const used = new Set<UiNode>();
  const pair = (side: 'left' | 'right' | 'below', suits: (node: UiNode, label: UiNode) => boolean): void => {
    for (const [label, { [side]: node }] of around) {
      if (!node || used.has(label) || used.has(node) || !suits(node, label)) continue;
      labels.set(node, label);
      used.add(label).add(node);
    }
  };
  pair(
    'left',
    (node, label) => node.states.checked !== undefined && node.role !== 'switch' && !node.label && !endsInColon(label),
  );
  pair('right', isField);
  pair('below', isField);
  // Without a colon, two texts side by side may as well be two headings over their values.
  pair('right', (node, label) => !endsInColon(node) && (endsInColon(label) || !node.label));
  pair('below', (node, label) => isText(node) && !endsInColon(node) && endsInColon(label));
  const hasValueBelow = (node: UiNode): boolean => /\d/.test(around.get(node as Placed)?.below?.label ?? '');
  pair('right', (node) => isText(node) && !endsInColon(node) && (/\d/.test(node.label) || !hasValueBelow(node)));
  pair('below', (node) => isText(node) && /\d/.test(node.label));
  return labels;
}
