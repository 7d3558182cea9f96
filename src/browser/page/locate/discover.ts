// Script cannot see closed shadow roots, listeners or ElementInternals. This picks what Node should ask CDP about.
import { closedRoots, shadowOf } from '../dom/tree.js';
import { mutations, observe } from '../dom/mutations.js';
import { internals, listeners } from '../dom/roles.js';
import type { States } from '../types.js';

/** The usual hosts among those allowed: https://dom.spec.whatwg.org/#valid-shadow-host-name */
const CAN_HOST = new Set('div span section article aside main nav header footer p body'.split(' '));
const SMALL_PAGE = 400;
const SUSPECTS_AT_ONCE = 500;
const SLOT_ELEMENTS = 200;

const cleared = new WeakSet<Element>();
const untaken: Element[] = [];
let scannedAt = -1;

export function elementCount(): number {
  return document.getElementsByTagName('*').length;
}

/** Elements that may have a closed root. On the way it starts to follow the open roots. */
function suspects(): Element[] {
  if (scannedAt === mutations.structure && !document.querySelector(':not(:defined)')) return [];
  scannedAt = mutations.structure;
  const small = elementCount() < SMALL_PAGE;
  const found: Element[] = [];
  const scan = (root: Document | ShadowRoot): void => {
    observe(root);
    for (const element of root.querySelectorAll('*')) {
      const shadow = shadowOf(element);
      if (shadow) scan(shadow);
      if (cleared.has(element) || found.length >= SUSPECTS_AT_ONCE) continue;
      const tag = element.localName;
      const custom = tag.includes('-') && element.matches(':defined');
      // An element that has a height and no visible content probably has a closed root.
      const hollow = !shadow && CAN_HOST.has(tag) && !element.firstElementChild && !element.textContent.trim();
      if (hollow && !(element as HTMLElement).offsetHeight) continue;
      if (!custom && !hollow && !(small && !shadow && CAN_HOST.has(tag))) continue;
      cleared.add(element);
      found.push(element);
    }
  };
  scan(document);
  if (found.length >= SUSPECTS_AT_ONCE) scannedAt = -1;
  return found;
}

/** Whether `takeSuspects` has any. Sending elements over CDP costs far more than this question. */
export function findSuspects(): boolean {
  return untaken.push(...suspects()) > 0;
}

export function takeSuspects(): Element[] {
  return untaken.splice(0);
}

export function learnClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  scannedAt = -1;
}

export function learnListeners(kind: 'click' | 'drop', ...nodes: Node[]): void {
  for (const node of nodes) {
    if (node instanceof Element && node.getElementsByTagName('*').length <= SLOT_ELEMENTS) listeners.set(node, kind);
  }
}

export function learnInternals(element: Element, role: string, name: string, states: States): void {
  internals.set(element, { role, name, states });
}
