// What an action has done to the document's text and elements, held against how they were before it.
import { lastSeen } from '../dom/seen.js';
import { CONTROLS } from '../dom/roles.js';

export const PICTURES = 'img,svg,svg *,canvas,video,iframe,embed,object,dialog,progress';

/** A text node's data, or any other node's children. */
type State = string | Node[];

export interface Difference {
  /** What went and what came, as `contentOf` gives them. */
  was: string;
  is: string;
  went: Node[];
  came: Node[];
}

/** Enough for any change that a page takes back. */
const MOST_NODES = 2_000;
const MOST_CHILDREN = 500;

/** A tooltip comes and goes with the pointer and the focus, whatever its control does. */
export function isTooltip(element: Element): boolean {
  const text = element.querySelector('[role=tooltip]')?.textContent.trim();
  return (
    element.closest('[role=tooltip]') !== null ||
    (text !== undefined && element.textContent.replaceAll(text, '').trim() === '')
  );
}

const stateOf = (node: Node): State => (node instanceof CharacterData ? node.data : [...node.childNodes]);

/** Found by undoing these records. */
function stateBefore(node: Node, records: MutationRecord[]): State {
  if (node instanceof CharacterData) return records[0]?.oldValue ?? '';
  const children: Node[] = [...node.childNodes];
  for (const { addedNodes, removedNodes, previousSibling } of records.toReversed()) {
    const at = previousSibling ? children.lastIndexOf(previousSibling) + 1 : 0;
    children.splice(at, addedNodes.length, ...removedNodes);
  }
  return children;
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');
const kindOf = (part: Element): string => `<${part.getAttribute('src') ?? part.getAttribute('d') ?? part.localName}>`;

export class Rewrites {
  /** `left`: as the action last left it. The page may have written there since. */
  private readonly nodes = new Map<Node, { before: State; left?: State }>();
  /** The nodes that hold a rewritten one. */
  private readonly holders = new WeakSet<Node>();

  /** `isWanted`: keep it even when there are too many. */
  note(node: Node, records: MutationRecord[], isWanted: boolean): void {
    const known = this.nodes.get(node);
    if (!known && !isWanted && this.nodes.size >= MOST_NODES) return;
    const left = node.childNodes[MOST_CHILDREN] ? undefined : stateOf(node);
    this.nodes.set(node, { before: known?.before ?? stateBefore(node, records), left });
    for (let at: Node | null = node; at && !this.holders.has(at); at = at.parentNode) this.holders.add(at);
  }

  /** Between the node before the action, and as it is now or as the action left it. */
  difference(node: Node, when: 'now' | 'left'): Difference | undefined {
    const { before, left } = this.nodes.get(node) ?? {};
    const after = (when === 'left' ? left : undefined) ?? stateOf(node);
    if (before === undefined) return undefined;
    if (typeof before === 'string' || typeof after === 'string') {
      const [was = '', is = ''] = [before, after].map((one) => (typeof one === 'string' ? withoutSpace(one) : ''));
      return node instanceof Text && was !== is ? { was, is, went: [], came: [node] } : undefined;
    }
    const start = before.findIndex((child, index) => child !== after[index]);
    const from = start < 0 ? before.length : start;
    let kept = 0;
    while (kept < Math.min(before.length, after.length) - from && before.at(-kept - 1) === after.at(-kept - 1)) kept++;
    const [went, came] = [before.slice(from, before.length - kept), after.slice(from, after.length - kept)];
    if (went.length + came.length === 0) return undefined;
    return { was: this.contentOf(went, true), is: this.contentOf(came, false), went, came };
  }

  /** What some nodes say, and the controls and pictures among them. `asBefore`: without what the action did in them. */
  private contentOf(nodes: Node[], asBefore: boolean): string {
    const [texts, kinds]: [string[], string[]] = [[], []];
    const add = (node: Node): void => {
      const isRewritten = asBefore && this.holders.has(node);
      const state = isRewritten ? (this.nodes.get(node)?.before ?? stateOf(node)) : undefined;
      if (node instanceof Text) texts.push(typeof state === 'string' ? state : node.data);
      if (!(node instanceof Element)) return;
      if (node.matches(`${CONTROLS},${PICTURES}`)) kinds.push(kindOf(node));
      if (Array.isArray(state)) return state.forEach(add);
      texts.push(node.textContent);
      for (const part of node.querySelectorAll(`${CONTROLS},${PICTURES}`)) kinds.push(kindOf(part));
    };
    for (const node of nodes) {
      const isElement = node instanceof Element;
      if (isElement && (node.matches('script,style,link,template') || lastSeen.get(node) === 'hidden')) continue;
      if (isElement && isTooltip(node)) continue;
      if (isElement && node.localName.includes('-')) kinds.push(node.localName);
      add(node);
    }
    return withoutSpace(texts.join('')) + kinds.join('');
  }
}
