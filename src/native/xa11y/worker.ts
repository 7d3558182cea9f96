// Runs in a child process, one to each app: xa11y's calls cannot be cancelled.
import { randomUUID } from 'node:crypto';
import type { Element } from '@crowecawcaw/xa11y';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { serve } from '../child/serve.js';
import type { TreeOptions, UiAction, UiElement, UiNode, UiTree } from '../desktop.js';
import { describe } from './describe.js';
import { matchSibling, matchWindow, type WindowTarget } from './identity.js';
import { explained, parseError, xa11y } from './library.js';

/** Below the 65,536 elements that xa11y itself keeps alive. */
const REMEMBERED = 30_000;

/** An element, as one of the children that its parent had when it was last seen. */
interface Place {
  siblings: Element[];
  index: number;
}

const places = new Map<string, Place>();
// A handle from a child that was killed must not resolve in the next one.
const generation = randomUUID();
let lastHandle = 0;

function remember(siblings: Element[], index: number): UiNode {
  const handle = `${generation}:${++lastHandle}`;
  places.set(handle, { siblings, index });
  places.delete(`${generation}:${lastHandle - REMEMBERED}`);
  return { ...describe(siblings[index]!, handle), children: [] };
}

async function windowsOf(pid: number): Promise<Element[]> {
  return (await xa11y().App.byPid(pid, { timeout: 0 })).windows();
}

async function tree(target: WindowTarget, options: TreeOptions, budgetMs: number): Promise<UiTree> {
  const endsAt = performance.now() + budgetMs;
  const windows = await windowsOf(target.pid);
  const window = matchWindow(windows, target);
  const root = remember(windows, windows.indexOf(window));
  let count = 1;
  let complete = true;

  // Level by level, so that a long list cannot use up the budget before the controls that follow it.
  const queue: [UiNode, Element][] = [[root, window]];
  for (const [node, element] of queue) {
    if (node.role === 'document' && !options.webContent) continue;
    if (performance.now() > endsAt) return { root, complete: false };
    // An element may close during the walk.
    const children = await element.children().catch((error: unknown) => {
      if (node === root) throw error;
      complete = false;
      return [];
    });
    for (const [index, child] of children.entries()) {
      if (!child.visible && !options.hidden) continue;
      if (++count > options.maxNodes) return { root, complete: false };
      const below = remember(children, index);
      node.children.push(below);
      queue.push([below, child]);
    }
  }
  return { root, complete };
}

/** A fresh snapshot of the element. Asking the old one for its parent is what proves that it still exists. */
async function refresh(handle: string): Promise<Element | undefined> {
  const place = places.get(handle);
  if (!place) return undefined;
  const parent = await place.siblings[place.index]?.parent().catch((error: unknown) => {
    if (parseError(error).kind === 'PERMISSION_DENIED') throw error;
    return null;
  });
  const siblings = (await parent?.children()) ?? [];
  const element = matchSibling(place.siblings, place.index, siblings);
  if (element) places.set(handle, { siblings, index: siblings.indexOf(element) });
  return element;
}

async function read(handle: string): Promise<UiElement | undefined> {
  const element = await refresh(handle);
  return element && describe(element, handle);
}

function setValue(element: Element, text: string): Promise<void> {
  if (element.numericValue === null) return element.setValue(text);
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw invalidArguments(`${quote(text)} is not a number.`);
  return element.setNumericValue(Number(text));
}

/** On the very snapshot that the caller last read, so that nothing can take its place in between. */
function perform(handle: string, action: UiAction): Promise<void> {
  const place = places.get(handle);
  const element = place?.siblings[place.index];
  if (!element) throw new SidehandError('stale_element_token', 'The element is gone.', 'Call get_window_state again.');
  switch (action.kind) {
    case 'press':
      if (element.actions.includes('press')) return element.press();
      if (element.actions.includes('toggle')) return element.toggle();
      return element.expanded ? element.collapse() : element.expand();
    case 'show_menu':
      return element.showMenu();
    case 'scroll_into_view':
      return element.scrollIntoView();
    case 'set_value':
      return setValue(element, action.text);
    case 'insert_text':
      return element.typeText(action.text);
    default:
      return element[action.kind]();
  }
}

const api = {
  tree: (...args: Parameters<typeof tree>) => explained(() => tree(...args)),
  read: (handle: string) => explained(() => read(handle)),
  perform: (handle: string, action: UiAction) => explained(() => perform(handle, action)),
  countApps: () => explained(async () => (await xa11y().App.list()).length),
  activate: (target: WindowTarget) =>
    explained(async () => matchWindow(await windowsOf(target.pid), target).activate()),
  setFrame: (target: WindowTarget, frame: WindowTarget['bounds']) =>
    explained(async () => {
      const window = matchWindow(await windowsOf(target.pid), target);
      await window.moveTo(frame.x, frame.y);
      await window.resizeTo(frame.width, frame.height);
    }),
};

export type Xa11yWorker = typeof api;
serve(api);
