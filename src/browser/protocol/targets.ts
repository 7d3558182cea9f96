// A browser's tabs, and the frames and workers in them that have sessions of their own.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession, Sender } from './connection.js';
import type { Transport } from './transport.js';

export type TargetInfo = Protocol.Target.TargetInfo;

export interface AttachedTarget {
  cdp: CdpSession;
  info: TargetInfo;
  /** It has only just been made, and runs nothing until it is resumed. */
  paused: boolean;
}

/** Attaches to the present and future targets of these types under `parent`. The listener must `resume` each. */
export function autoAttach(
  parent: CdpSession,
  types: string[],
  listener: (target: AttachedTarget) => void,
): Promise<void> {
  parent.on('Target.attachedToTarget', ({ sessionId, targetInfo, waitingForDebugger }) =>
    listener({ cdp: parent.child(sessionId), info: targetInfo, paused: waitingForDebugger }),
  );
  const filter = types.map((type) => ({ type }));
  return parent.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });
}

export function resume(target: CdpSession): void {
  target.post('Runtime.runIfWaitingForDebugger');
}

/** Resumes and detaches from a tab that was auto-attached, and belongs to someone else. */
export function letGo(browser: Transport, sessionId: string): void {
  void Promise.allSettled([
    browser.send('Runtime.runIfWaitingForDebugger', {}, sessionId),
    browser.send('Target.detachFromTarget', { sessionId }),
  ]);
}

/** A blank tab in the background. Returns its target id. */
export async function createTab(browser: Sender, newWindow: boolean): Promise<string> {
  const request = { url: 'about:blank', background: true, ...(newWindow && { newWindow }) };
  return (await browser.send('Target.createTarget', request)).targetId;
}

export function activateTab(browser: Sender, targetId: string): Promise<void> {
  return browser.send('Target.activateTarget', { targetId });
}

/** Closes a tab without asking its page. */
export function destroyTab(browser: CdpSession, targetId: string): void {
  browser.post('Target.closeTarget', { targetId });
}

export async function titleOf(browser: Sender, targetId: string): Promise<string> {
  return (await browser.send('Target.getTargetInfo', { targetId })).targetInfo.title;
}

export function isSelected({ embedderData }: TargetInfo): boolean {
  return (embedderData as { tabActive?: boolean } | undefined)?.tabActive === true;
}

/** `selected` are places in the tab strips, which share no id with the pages that they show. */
export async function listPages(browser: Sender): Promise<{ pages: TargetInfo[]; selected: TargetInfo[] }> {
  const { targetInfos } = await browser.send('Target.getTargets', { filter: [{ type: 'tab' }, { type: 'page' }] });
  return {
    pages: targetInfos.filter(({ type }) => type === 'page'),
    selected: targetInfos.filter(isSelected),
  };
}
