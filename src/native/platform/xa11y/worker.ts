// Runs in a child process, one to each app: xa11y's calls cannot be cancelled.
import type { Element } from '@crowecawcaw/xa11y';
import { ignore } from '../../../contract/debug.js';
import { invalidArguments, SidehandError } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { TreeOptions, UiAction, UiElement, UiNode, UiTree } from '../../desktop.js';
import { serve } from '../child/serve.js';
import { describe } from './describe.js';
import { matchWindow, type WindowTarget } from './identity.js';
import { KnownElements, type Known } from './known.js';
import { explained, parseError, xa11y } from './library.js';

/** A walk's time goes in round trips to the app, so several are in flight. */
const AT_ONCE = 8;

const elements = new KnownElements();

function isInPage({ parent }: Known): boolean {
  return parent !== undefined && (parent.role === 'web_area' || isInPage(parent));
}

function describeKnown(known: Known): UiElement {
  const element = describe(known.element, known.handle);
  const echoesValue = process.platform === 'win32' && isInPage(known);
  return echoesValue ? { ...element, states: { ...element.states, echoesValue } } : element;
}

function nodeOf(known: Known): UiNode {
  return { ...describeKnown(known), children: [] };
}

async function windowsOf(pid: number): Promise<Element[]> {
  const app = await xa11y().App.byPid(pid, { timeout: 0 });
  // `windows` leaves out a top-level window that UI Automation calls a pane.
  return process.platform === 'win32' ? app.children() : app.windows();
}

/** macOS keeps it outside the windows, and xa11y reaches only that of the app in front. */
async function menuBarOf(pid: number): Promise<Known | undefined> {
  const bar = await xa11y().ShellSurface.byKind('menu_bar', { timeout: 0 }).catch(ignore('reading the menu bar'));
  return bar?.pid === pid ? elements.updateMenuBar(bar.asElement()) : undefined;
}

async function childrenOf(parent: Known): Promise<Known[]> {
  return elements.update(parent, await parent.element.children());
}

async function findWindow(target: WindowTarget): Promise<Known> {
  const windows = elements.update(undefined, await windowsOf(target.pid));
  const isTarget = ({ stableId }: Known): boolean => stableId === target.nativeId;
  // UI Automation puts a dialog under the window that owns it, as macOS does a sheet.
  for (const owner of (target.nativeId ?? target.ownerId) ? windows : []) {
    if (windows.some(isTarget)) break;
    const isWindow = (known: Known): boolean => /window|dialog/.test(known.role) || isTarget(known);
    windows.push(...(await childrenOf(owner)).filter(isWindow));
  }
  const snapshots = windows.map(({ element }) => element);
  return windows[snapshots.indexOf(matchWindow(snapshots, target))]!;
}

async function tree(target: WindowTarget, options: TreeOptions, budgetMs: number): Promise<UiTree> {
  const endsAt = performance.now() + budgetMs;
  const window = await findWindow(target);
  const root = nodeOf(window);
  let count = 1;
  let complete = true;

  // An element may close during the walk.
  const open = (known: Known): Promise<Known[]> =>
    childrenOf(known).catch((error: unknown) => {
      if (known === window) throw error;
      complete = false;
      return [];
    });

  // Level by level, so that a long list cannot use up the budget before the controls that follow it.
  const queue: [UiNode, Known][] = [[root, window]];
  const menuBar = options.hidden && process.platform === 'darwin' ? await menuBarOf(target.pid) : undefined;
  if (menuBar) {
    const node = nodeOf(menuBar);
    root.children.push(node);
    queue.push([node, menuBar]);
  }
  while (queue.length > 0) {
    if (performance.now() > endsAt) return { root, complete: false };
    const batch = queue.splice(0, AT_ONCE);
    const families = await Promise.all(batch.map(async ([node, known]) => [node, await open(known)] as const));
    for (const [node, children] of families) {
      for (const child of children.filter(({ element }) => element.visible || options.hidden)) {
        if (++count > options.maxNodes) return { root, complete: false };
        const below = nodeOf(child);
        node.children.push(below);
        if (below.role !== 'document' || options.webContent) queue.push([below, child]);
      }
    }
  }
  return { root, complete };
}

/** Only an element that still exists can name its parent. */
async function isAlive(element: Element): Promise<boolean> {
  const parent = await element.parent().catch((error: unknown) => {
    if (parseError(error).kind === 'PERMISSION_DENIED') throw error;
    return null;
  });
  return parent !== null;
}

async function read(handle: string): Promise<UiElement | undefined> {
  const known = elements.get(handle);
  if (!known) return undefined;
  const { parent, element, earlier = element } = known;
  if (!(await isAlive(earlier))) elements.forget(known);
  else if (parent) await childrenOf(parent);
  else if (element.pid) elements.update(undefined, await windowsOf(element.pid));
  return elements.get(handle) && describeKnown(known);
}

function setValue(element: Element, text: string): Promise<void> {
  if (element.numericValue === null) return element.setValue(text);
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw invalidArguments(`${quote(text)} is not a number.`);
  return element.setNumericValue(Number(text));
}

/** On the very snapshot that the caller last read, so that nothing can take its place in between. */
function perform(handle: string, action: UiAction): Promise<void> {
  const element = elements.get(handle)?.element;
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

export type WindowCommand = 'activate' | 'minimize' | 'maximize' | 'restore' | 'close';

const api = {
  tree: (...args: Parameters<typeof tree>) => explained(() => tree(...args)),
  read: (handle: string) => explained(() => read(handle)),
  perform: (handle: string, action: UiAction) => explained(() => perform(handle, action)),
  countApps: () => explained(async () => (await xa11y().App.list()).length),
  command: (target: WindowTarget, command: WindowCommand) =>
    explained(async () => matchWindow(await windowsOf(target.pid), target)[command]()),
  setFrame: (target: WindowTarget, frame: WindowTarget['bounds']) =>
    explained(async () => {
      const window = matchWindow(await windowsOf(target.pid), target);
      await window.moveTo(frame.x, frame.y);
      await window.resizeTo(frame.width, frame.height);
    }),
};

export type Xa11yWorker = typeof api;
serve(api);
