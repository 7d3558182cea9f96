import type { Deadline } from '../contract/deadline.js';
import { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import type { ActionRequest } from './action/action.js';
import { findWindow, windowInfo, type WindowInfo } from './apps/windows.js';
import { startedDesktop } from './platform/index.js';
import { planCapture } from './state/coordinates.js';
import { encodePng } from './state/picture.js';
import { seenBy } from './state/seen.js';

export interface NativeWitness {
  window?: WindowInfo;
  element?: { role: string; label: string; secure?: boolean };
  png?: Buffer;
}

/** What a recording keeps of an action's target. It leaves tokens and captures be, and omits what it cannot get. */
export async function witnessNative(session: Session, args: ActionRequest, deadline: Deadline): Promise<NativeWitness> {
  const { host } = session;
  const witness: NativeWitness = {};
  try {
    const desktop = await startedDesktop(host);
    if (!desktop) return witness;
    const addressed = args.element_token || args.snapshot_id ? seenBy(session).element(args) : undefined;
    if (addressed) {
      const { role, label, states } = addressed.entry;
      witness.element = { role, label, secure: states.password };
    }
    const address = addressed ? { window_id: addressed.snapshot.windowId } : args;
    const window =
      args.scope === 'desktop' ? undefined : await findWindow({ host, session, call: new Call(deadline) }, address);
    if (window) witness.window = windowInfo(window);
    else host.policy.requireDesktop();
    const capture = planCapture(window?.id, window?.bounds ?? (await desktop.screen.bounds()));
    witness.png = encodePng(await deadline.race(desktop.screen.capture(window, deadline)), capture);
  } catch {
    // The action itself reports a target that is stale, closed or not allowed.
  }
  return witness;
}
