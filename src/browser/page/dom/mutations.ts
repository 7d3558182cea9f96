// Follows every change to the document, in memory that does not grow with their number.
import { RESTLESS_MS } from '../../timing.js';
import { lastSeen } from './seen.js';
import { parentOf } from './tree.js';

/** A node that changes by itself this often is "restless": a clock or a ticker. */
const RESTLESS_TIMES = 3;

/** Who made a change. It is `unknown` while an action runs whose work cannot all be followed. */
export type Author = 'action' | 'page' | 'unknown';

const ownChanges = new WeakMap<Node, { times: number; at: number }>();
const waiters = new Set<() => void>();
let authorOf: (records: MutationRecord[]) => Author = () => 'page';

/** What has changed since the caller last looked. */
const emptyLog = () => ({
  added: new WeakSet<Node>(),
  /** The changed elements and their ancestors. */
  touched: new WeakSet<Element>(),
  /** Those with a changed attribute. */
  restyled: new WeakSet<Element>(),
  byAction: new WeakSet<Element>(),
  /** Elements were added. */
  grown: false,
});

export const mutations = {
  /** Counts changes to the tree's shape. */
  structure: 0,
  /** Counts changes other than those of restless nodes. */
  count: 0,
  /** Counts the changes that actions made. */
  caused: 0,
  /** When `count` last grew, or the watch began. */
  lastAt: performance.now(),
  /** When anything last changed, restless nodes included. */
  lastOfAnyAt: performance.now(),
  lastStyleAt: -Infinity,
  ...emptyLog(),
};

export function forgetMutations(): void {
  Object.assign(mutations, emptyLog());
}

export function attributeMutationsBy(judge: typeof authorOf): void {
  authorOf = judge;
}

function timesChangedByPage(node: Node): number {
  const own = ownChanges.get(node);
  return own && performance.now() - own.at < RESTLESS_MS ? own.times : 0;
}

export function isRestless(node: Node, times = RESTLESS_TIMES): boolean {
  return timesChangedByPage(node) >= times;
}

function elementOf(node: Node): Element | undefined {
  if (node instanceof Element) return node;
  return node instanceof ShadowRoot ? node.host : parentOf(node);
}

function record(all: MutationRecord[]): void {
  const now = performance.now();
  const changed = new Set<Element>();
  for (const { type, target, addedNodes, attributeName, oldValue } of all) {
    const element = elementOf(target);
    if (!element || (attributeName && oldValue === element.getAttribute(attributeName))) continue;
    changed.add(element);
    if (attributeName) mutations.restyled.add(element);
    if (attributeName === 'style') mutations.lastStyleAt = now;
    if (type === 'childList') mutations.structure++;
    if (type === 'characterData' || (type === 'attributes' && !lastSeen.has(element))) mutations.added.add(target);
    for (const node of addedNodes) {
      mutations.added.add(node);
      if (!(node instanceof Element)) continue;
      mutations.touched.add(node);
      mutations.grown = true;
    }
  }
  if (changed.size === 0) return;
  mutations.lastOfAnyAt = now;
  const author = authorOf(all);
  for (const element of changed) {
    for (let at: Element | undefined = element; at && (at === element || !mutations.touched.has(at)); at = parentOf(at))
      mutations.touched.add(at);
    const times = timesChangedByPage(element);
    if (author === 'action') {
      mutations.caused++;
      mutations.byAction.add(element);
    } else if (author === 'page' || times > 0) ownChanges.set(element, { times: times + 1, at: now });
    if (author !== 'action' && times >= RESTLESS_TIMES) continue;
    mutations.count++;
    mutations.lastAt = now;
  }
  for (const wake of [...waiters]) wake();
}

const observer = new MutationObserver(record);
const observed = new WeakSet<Node>();

export function observe(root: Document | ShadowRoot): void {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
    characterDataOldValue: true,
  });
}

/** Whether the document changed within `ms`, restless nodes aside. */
export function nextMutation(ms: number): Promise<boolean> {
  const before = mutations.count;
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      waiters.delete(onChange);
      resolve(mutations.count > before);
    };
    const onChange = (): void => {
      if (mutations.count > before) finish();
    };
    const timer = setTimeout(finish, ms);
    waiters.add(onChange);
  });
}
