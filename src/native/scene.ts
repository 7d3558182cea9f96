import { ignore } from '../contract/debug.js';
import type { Deadline } from '../contract/deadline.js';
import { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import type { ActionRequest } from './action/action.js';
import { findWindow, windowInfo } from './apps/windows.js';
import { startedDesktop } from './platform/index.js';
import type { WindowInfo } from './results.js';
import { planCapture } from './state/coordinates.js';
import { look } from './state/look.js';
import { encodePng } from './state/picture.js';
import { seenBy } from './state/seen.js';
import type { TreeEntry } from './state/tree.js';

export interface NativeScene {
  window?: WindowInfo;
  element?: { role: string; label: string; secure?: boolean };
  /** The text names no element, and the field that it will reach may be a password's. */
  intoPassword?: boolean;
  png?: Buffer;
}

/** A window in the background may not say which field has its focus, and then any may have it. */
function mayFocusPassword(entries: TreeEntry[]): boolean {
  const focused = entries.filter(({ states }) => states.editable && states.focused);
  return (focused.length > 0 ? focused : entries).some(({ states }) => states.password);
}

/** What a recording keeps of an action's target. It leaves tokens and captures be, and omits what it cannot get. */
export async function readNativeScene(
  session: Session,
  args: ActionRequest & { text?: string },
  deadline: Deadline,
): Promise<NativeScene> {
  const { host } = session;
  const scene: NativeScene = {};
  try {
    const desktop = await startedDesktop(session);
    if (!desktop) return scene;
    const addressed = args.element_token || args.snapshot_id ? seenBy(session).element(args) : undefined;
    if (addressed) {
      const { role, label, states } = addressed.entry;
      scene.element = { role, label, secure: states.password };
    }
    const address = addressed ? { window_id: addressed.snapshot.windowId } : args;
    const caller = { host, session, call: new Call(deadline) };
    const window = args.scope === 'desktop' ? undefined : await findWindow(caller, address);
    if (window) scene.window = windowInfo(window);
    else host.policy.requireDesktop();
    if (window && !addressed && args.text) scene.intoPassword = mayFocusPassword((await look(caller, window)).entries);
    const capture = planCapture(window?.id, window?.bounds ?? (await desktop.screen.bounds()));
    scene.png = encodePng(await deadline.race(desktop.screen.capture(window, deadline)), capture);
  } catch (error) {
    // The action itself reports a target that is stale, closed or not allowed.
    ignore("reading an action's window")(error);
  }
  return scene;
}
