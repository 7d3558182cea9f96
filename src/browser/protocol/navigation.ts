// Sending a tab somewhere, and following its frames as they load.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession, Sender } from './connection.js';

export interface FrameInfo {
  id: string;
  parentId?: string;
  url: string;
}

export interface FrameEvents {
  attached(frameId: string, parentId: string): void;
  removed(frameId: string): void;
  /** The page asked to navigate, which may yet come to nothing. */
  navigationRequested(frameId: string): void;
  navigationStarted(frameId: string): void;
  /** Again for each redirect. It needs the Network domain to be on. */
  documentRequested(frameId: string, url: string): void;
  loadingStarted(frameId: string): void;
  loadingStopped(frameId: string): void;
  parsed(frameId: string): void;
  /** A document arrived. One that is `restored` from the back/forward cache is parsed already. */
  navigated(frame: FrameInfo, restored: boolean): void;
  navigatedWithinDocument(frameId: string, url: string, byHistoryApi: boolean): void;
}

function infoOf({ id, parentId, url, urlFragment = '', unreachableUrl }: Protocol.Page.Frame): FrameInfo {
  return { id, parentId, url: unreachableUrl ?? url + urlFragment };
}

function flatten({ frame, childFrames = [] }: Protocol.Page.FrameTree): FrameInfo[] {
  return [infoOf(frame), ...childFrames.flatMap(flatten)];
}

/** Reports on the frames that one session renders. Returns those that it has already, parents first. */
export async function followFrames(page: CdpSession, on: FrameEvents): Promise<FrameInfo[]> {
  page.on('Page.frameAttached', ({ frameId, parentFrameId }) => on.attached(frameId, parentFrameId));
  // A frame that moves to another process is not removed.
  page.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && on.removed(frameId));
  page.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (disposition === 'currentTab') on.navigationRequested(frameId);
  });
  page.on('Page.frameStartedNavigating', ({ frameId }) => on.navigationStarted(frameId));
  page.on('Network.requestWillBeSent', ({ type, frameId, request }) => {
    if (type === 'Document' && frameId) on.documentRequested(frameId, request.url);
  });
  page.on('Page.frameStartedLoading', ({ frameId }) => on.loadingStarted(frameId));
  page.on('Page.frameStoppedLoading', ({ frameId }) => on.loadingStopped(frameId));
  page.on('Page.lifecycleEvent', ({ frameId, name }) => name === 'DOMContentLoaded' && on.parsed(frameId));
  page.on('Page.frameNavigated', ({ frame, type }) => on.navigated(infoOf(frame), type === 'BackForwardCacheRestore'));
  page.on('Page.navigatedWithinDocument', ({ frameId, url, navigationType }) =>
    on.navigatedWithinDocument(frameId, url, navigationType === 'historyApi'),
  );
  const [, , { frameTree }] = await Promise.all([
    page.send('Page.enable'),
    page.send('Page.setLifecycleEventsEnabled', { enabled: true }),
    page.send('Page.getFrameTree'),
  ]);
  return flatten(frameTree);
}

/** Resolves when the server has responded, or the load has failed. */
export function loadUrl(
  page: Sender,
  url: string,
  referrer?: string,
): Promise<{ errorText?: string; isDownload?: boolean }> {
  return page.send('Page.navigate', { url, referrer });
}

/** The history entry `steps` from the current one, if there is one. A form that led to it may have been sent by GET. */
export async function historyEntry(
  page: Sender,
  steps: number,
): Promise<{ id: number; isFromForm: boolean } | undefined> {
  const { entries, currentIndex } = await page.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + steps];
  return entry && { id: entry.id, isFromForm: entry.transitionType === 'form_submit' };
}

export function loadHistoryEntry(page: Sender, entryId: number): Promise<void> {
  return page.send('Page.navigateToHistoryEntry', { entryId });
}

export function reload(page: Sender): Promise<void> {
  return page.send('Page.reload', {});
}

export function stopLoading(page: CdpSession): void {
  page.post('Page.stopLoading');
}
