// The browser as a whole: its process, windows, permissions and downloads.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession, Sender } from './connection.js';
import type { CdpEvent } from './transport.js';

export type WindowBounds = Protocol.Browser.Bounds;
export type DownloadStart = Protocol.Browser.DownloadWillBeginEvent;
export type DownloadProgress = Protocol.Browser.DownloadProgressEvent;

export async function userAgentOf(browser: Sender): Promise<string> {
  return (await browser.send('Browser.getVersion')).userAgent;
}

export async function processIdOf(browser: Sender): Promise<number | undefined> {
  return (await browser.send('SystemInfo.getProcessInfo')).processInfo.find(({ type }) => type === 'browser')?.id;
}

export function quit(browser: CdpSession): void {
  browser.post('Browser.close');
}

/** To every origin, unless one is given. */
export function grantPermission(browser: Sender, name: string, origin?: string): Promise<void> {
  return browser.send('Browser.setPermission', { origin, permission: { name }, setting: 'granted' });
}

export async function windowOf(browser: Sender, targetId: string): Promise<{ id: number; bounds: WindowBounds }> {
  const { windowId, bounds } = await browser.send('Browser.getWindowForTarget', { targetId });
  return { id: windowId, bounds };
}

export function setWindowBounds(browser: Sender, windowId: number, bounds: WindowBounds): Promise<void> {
  return browser.send('Browser.setWindowBounds', { windowId, bounds });
}

/** Each download is saved in `folder` under its guid. With no folder, the browser does as it would. */
export function routeDownloads(
  browser: Sender,
  folder: string | undefined,
  eventsEnabled = Boolean(folder),
): Promise<void> {
  const behavior = folder ? 'allowAndName' : 'default';
  return browser.send('Browser.setDownloadBehavior', { behavior, downloadPath: folder, eventsEnabled });
}

/** Whether a command is `routeDownloads` with a folder. Undefined for any other command. */
export function downloadRequestOf(method: string, params: object): boolean | undefined {
  if (method !== 'Browser.setDownloadBehavior') return undefined;
  return (params as Protocol.Browser.SetDownloadBehaviorRequest).behavior !== 'default';
}

export interface DownloadListener {
  started(download: DownloadStart): void;
  progressed(progress: DownloadProgress): void;
}

/** A listener that turns what `onDownloads` reports back into CDP events. */
export function downloadEvents(emit: (event: CdpEvent) => void): DownloadListener {
  return {
    started: (params) => emit({ method: 'Browser.downloadWillBegin', params }),
    progressed: (params) => emit({ method: 'Browser.downloadProgress', params }),
  };
}

export function onDownloads(browser: CdpSession, on: DownloadListener): void {
  browser.on('Browser.downloadWillBegin', (event) => on.started(event));
  browser.on('Browser.downloadProgress', (event) => on.progressed(event));
}
