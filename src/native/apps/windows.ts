import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { Host } from '../../session/host.js';
import type { Resource } from '../../session/scope.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow } from '../desktop.js';
import { desktopOf } from '../platform/index.js';
import type { WindowInfo } from '../results.js';
import { seenBy, type ElementAddress } from '../state/seen.js';
import { identitiesOfWindow, isAllowed, requireAllowed } from './policy.js';

export interface WindowAddress {
  pid?: number;
  window_id?: number;
}

const TITLE_CHARS = 200;

/** One entry for each connection to a browser. Its pages are reached over CDP, so a walk stops at its web content. */
export const boundBrowsers: Resource<Set<{ pid: number }>, Host> = { create: () => new Set() };

export function windowInfo(window: DesktopWindow): WindowInfo {
  return {
    pid: window.pid,
    window_id: window.id,
    app_name: window.appName,
    title: cut(window.title, TITLE_CHARS),
    bounds: window.bounds,
    z_index: window.zIndex,
    is_on_screen: window.onScreen,
    state: window.state,
    owner_window_id: window.ownerId,
  };
}

export async function allWindows({ session, call }: Caller): Promise<DesktopWindow[]> {
  return call.deadline.race((await desktopOf(session)).windows.list());
}

/** The windows that the caller may know of, the nearest first. */
export async function visibleWindows(caller: Caller): Promise<DesktopWindow[]> {
  const { host } = caller;
  const windows = await allWindows(caller);
  const identities = await Promise.all(windows.map((window) => identitiesOfWindow(host, window)));
  return windows
    .filter((_, index) => isAllowed(host, identities[index]!, 'use'))
    .sort((a, b) => (b.zIndex ?? 0) - (a.zIndex ?? 0));
}

export interface WindowFilter {
  pid?: number;
  app_name?: string;
  on_screen_only?: boolean;
}

export function mentions(name: string, part = ''): boolean {
  return name.toLowerCase().includes(part.toLowerCase());
}

export async function listWindows(caller: Caller, filter: WindowFilter): Promise<WindowInfo[]> {
  const passes = ({ pid, appName, onScreen }: DesktopWindow): boolean =>
    (filter.pid ?? pid) === pid && mentions(appName, filter.app_name) && (onScreen || !filter.on_screen_only);
  return (await visibleWindows(caller)).filter(passes).map(windowInfo);
}

function windowNotFound(cause: string): SidehandError {
  return new SidehandError('window_target_not_found', cause, 'Call list_windows.');
}

/** The one window that the arguments name. Where a process has several, none is guessed. */
export async function findWindow(caller: Caller, { pid, window_id: id }: WindowAddress): Promise<DesktopWindow> {
  if (pid === undefined && id === undefined) {
    throw invalidArguments('No window is named.', 'Give pid and window_id, from list_windows.');
  }
  const found = (await allWindows(caller)).filter((window) =>
    id === undefined ? window.pid === pid : window.id === id,
  );
  const [window, another] = found;
  if (!window) throw windowNotFound(id === undefined ? `Process ${pid} has no window.` : `There is no window ${id}.`);
  if (pid !== undefined && window.pid !== pid) {
    throw windowNotFound(`Window ${id} belongs to process ${window.pid}, not ${pid}.`);
  }
  requireAllowed(caller.host, await identitiesOfWindow(caller.host, window), 'use');
  if (!another) return window;
  const candidates = found.map(windowInfo);
  const named = candidates.slice(0, 10).map(({ window_id, title }) => `${window_id} ${quote(title)}`);
  throw new SidehandError(
    'ambiguous_window_target',
    `Process ${pid} has ${found.length} windows: ${named.join(', ')}.`,
    'Give window_id.',
    { candidates },
  );
}

/** The window that an action's arguments mean: that of their element, or else the one that they name. */
export function findTargetWindow(caller: Caller, args: WindowAddress & ElementAddress): Promise<DesktopWindow> {
  const snapshot = args.element_token ? seenBy(caller.session).element(args)?.snapshot : undefined;
  return findWindow(caller, snapshot ? { window_id: snapshot.windowId } : args);
}
