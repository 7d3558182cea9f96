// A profile has one download setting, whoever downloads. This keeps it for all clients, and tells each of its own files.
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
 * The browser saves every file as it always does, and a client moves its own away. Only where the browser would ask
 * where to save are files diverted, while a client waits for one. A file of the person's is then given its name here.
 */
export class DownloadRouter {
  private readonly clients = new Set<DownloadClient>();
  private readonly waiting = new Set<DownloadClient>();
  /** With no client, it is the person's. */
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

  /** Resolves once no file is left that may need its name. */
  async drained(): Promise<void> {
    const isDrained = (): boolean => [...this.underWay.values()].every(({ mayBeDiverted }) => !mayBeDiverted);
    await this.changed.until(isDrained, this.cdp.ended);
  }

  private apply(): Promise<void> {
    return routeDownloads(this.cdp, this.folder, true);
  }

  /** Nothing says when the browser has chosen a file's place, so a client's keeps the diversion up until it ends. */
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
