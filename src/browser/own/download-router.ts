// A profile has one download setting for all who use it. This owns that setting, and tells each client of its own downloads.
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { renamePatiently } from '../../session/rename.js';
import { reserve, safeName } from '../files/save.js';
import {
  onDownloads,
  routeDownloads,
  type DownloadListener,
  type DownloadProgress,
  type DownloadStart,
} from '../protocol/browser.js';
import type { CdpSession } from '../protocol/connection.js';
import { Condition } from '../tab/condition.js';
import type { DownloadSettings } from './profile.js';

export interface DownloadClient extends DownloadListener {
  /** Missing for a client that sees every tab. Its downloads are those that begin while it waits for one. */
  hasFrame?: (frameId: string) => boolean;
}

/**
 * Normally the browser saves each file as usual, and a client then moves its own away. If the browser would ask where to
 * save, files are diverted to a folder while a client waits for one. Diverted files are named by guid, so a download that
 * the person starts meanwhile is given its real name here.
 */
export class DownloadRouter {
  private readonly clients = new Set<DownloadClient>();
  private readonly waiting = new Set<DownloadClient>();
  /** By guid. A download with no client is the person's. */
  private readonly underWay = new Map<string, { client?: DownloadClient; name: string; mayBeDiverted: boolean }>();
  private readonly changed = new Condition();
  /** Where files are diverted to now. */
  private folder: string | undefined;
  private lastFolder = '';

  constructor(
    private readonly cdp: CdpSession,
    private readonly settings: () => Promise<DownloadSettings>,
  ) {
    onDownloads(cdp, {
      started: (download) => this.onStarted(download),
      progressed: (progress) => this.onProgress(progress),
    });
  }

  async add(client: DownloadClient): Promise<void> {
    this.clients.add(client);
    if (client.hasFrame) await this.apply();
  }

  remove(client: DownloadClient): void {
    this.clients.delete(client);
    this.waiting.delete(client);
    this.stopDiverting();
  }

  async setWaiting(client: DownloadClient, isWaiting: boolean): Promise<void> {
    if (!isWaiting) {
      this.waiting.delete(client);
      return this.stopDiverting();
    }
    this.waiting.add(client);
    const { folder, mustDivert } = await this.settings();
    if (mustDivert && this.waiting.has(client)) this.folder = this.lastFolder = folder;
    await this.apply();
  }

  /** Resolves once no download is left that may have to be renamed. */
  async drained(): Promise<void> {
    const isDrained = (): boolean => [...this.underWay.values()].every(({ mayBeDiverted }) => !mayBeDiverted);
    await this.changed.until(isDrained, this.cdp.ended);
  }

  private apply(): Promise<void> {
    return routeDownloads(this.cdp, this.folder, true);
  }

  /** No event says when the browser has chosen a file's place, so diverting goes on until clients' downloads have ended. */
  private stopDiverting(): void {
    const isNeeded = this.waiting.size > 0 || [...this.underWay.values()].some(({ client }) => client);
    if (isNeeded || this.folder === undefined) return;
    this.folder = undefined;
    this.apply().catch(ignore("restoring the browser's own downloads"));
  }

  private onStarted(download: DownloadStart): void {
    const client =
      [...this.clients].find((one) => one.hasFrame?.(download.frameId)) ??
      [...this.waiting].find((one) => !one.hasFrame);
    const name = safeName(download.suggestedFilename);
    this.underWay.set(download.guid, { client, name, mayBeDiverted: this.folder !== undefined });
    client?.started(download);
  }

  private onProgress(progress: DownloadProgress): void {
    const { guid, state, filePath = path.join(this.lastFolder, guid) } = progress;
    const download = this.underWay.get(guid);
    if (!download) return;
    const client = download.client && this.clients.has(download.client) ? download.client : undefined;
    client?.progressed({ ...progress, filePath });
    if (state === 'inProgress') return;
    const needsName = !client && state === 'completed' && path.basename(filePath) === guid;
    const naming = needsName
      ? reserve(path.dirname(filePath), download.name).then((free) => renamePatiently(filePath, free))
      : Promise.resolve();
    void naming.catch(ignore("naming the person's download")).then(() => {
      this.underWay.delete(guid);
      this.stopDiverting();
      this.changed.notify();
    });
  }
}
