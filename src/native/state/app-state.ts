// All the windows of an app at once, as flows read them.
import { LIMITS } from '../../contract/limits.js';
import { allWindows, visibleWindows } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import { controlsOf, type Control } from '../controls/controls.js';
import type { DesktopWindow } from '../desktop.js';
import { FEW_ITEMS, look } from './look.js';
import { seenBy } from './seen.js';

/** High, because only a list that was read whole proves that a record is not in it. */
const MOST_NODES = 8 * LIMITS.maxNodes;

export interface AppWindow {
  window_id: number;
  pid: number;
  title: string;
  is_dialog: boolean;
  /** A modal dialog keeps input from it. */
  blocked: boolean;
  complete: boolean;
  note?: string;
  controls: Control[];
}

export interface AppStateRequest {
  pid: number;
  except?: number[];
  /** `brief` is `unblocked` with only the start of each long list. */
  read?: 'all' | 'unblocked' | 'brief' | 'none';
}

export async function appState(caller: Caller, request: AppStateRequest): Promise<{ windows: AppWindow[] }> {
  const { pid, except = [], read = 'all' } = request;
  const all = await visibleWindows(caller);
  // A file chooser may belong to another process.
  const isOwn = (window: DesktopWindow): boolean => {
    const owner = all.find(({ id }) => id === window.ownerId && id !== window.id);
    return !except.includes(window.id) && (owner ? isOwn(owner) : window.pid === pid);
  };
  const own = all.filter(isOwn).reverse();
  const stateOf = async (window: DesktopWindow): Promise<AppWindow | undefined> => {
    const blocked = own.some(
      ({ id, ownerId, modal, onScreen }) =>
        modal && onScreen && (ownerId === undefined ? id !== window.id && !window.modal : ownerId === window.id),
    );
    const { id, title } = window;
    const is_dialog = window.ownerId !== undefined || window.modal === true;
    const outline = { window_id: id, pid: window.pid, title, is_dialog, blocked };
    if (read === 'none' || (read !== 'all' && blocked)) return { ...outline, complete: false, controls: [] };
    try {
      const { root, entries, complete, note } = await look(caller, window, {
        maxNodes: MOST_NODES,
        offscreen: true,
        maxItems: read === 'brief' ? FEW_ITEMS : undefined,
      });
      const snapshot = seenBy(caller.session).newSnapshot(window);
      snapshot.entries = entries;
      const tokens = new Map(entries.map(({ handle }, index) => [handle, `${snapshot.id}:${index}`]));
      const controls = root ? controlsOf({ ...root, label: title }, (handle) => tokens.get(handle)) : [];
      return { ...outline, complete, note, controls };
    } catch (error) {
      // A window that closes fails the accessibility requests that are pending, which is no error here.
      if (caller.call.deadline.signal.aborted || (await allWindows(caller)).some((one) => one.id === id)) throw error;
      return undefined;
    }
  };
  return { windows: (await Promise.all(own.map(stateOf))).filter((window) => window !== undefined) };
}
