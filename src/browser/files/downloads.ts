// A browser's downloads. Each is received in a private folder, and moved to its place only when it is whole.
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { messageOf } from '../../contract/errors.js';
import { newHandle } from '../../session/handles.js';
import { downloadsFolder } from '../../session/paths.js';
import type { Browser } from '../tab/browser.js';
import type { Mark } from '../tab/event-log.js';
import type { Tab, TabHost } from '../tab/tab.js';
import { whyNotAsNamed } from './content-check.js';
import { pdfOfCopy } from './pdf.js';
import { PRINTOUT_SUFFIX } from '../tab/print.js';
import { freeBytes, whyCancelled, whyUnsaved, type Failure, type Transfer } from './download-failure.js';
import { safeName, saveFile, type SavedFile } from './save.js';
import { onDownloads, routeDownloads, type DownloadProgress, type DownloadStart } from '../protocol/browser.js';

export interface Destination {
  folder?: string;
  name?: string;
}

export interface Download extends Transfer {
  id: string;
  name: string;
  destination: Destination;
  state: 'in_progress' | 'completed' | 'failed';
  file?: SavedFile;
  failure?: Failure;
  /** What arrives is a copy of a page that asked to be printed. */
  isPrintout?: boolean;
  /** Ends the hold that keeps the session from idling out during the download. */
  release?: () => void;
}

export interface DownloadFacts {
  download_id: string;
  name: string;
  state: Download['state'];
  path?: string;
}

/** Where the browser puts what it receives. */
export interface DownloadStore {
  /** On the browser's own disk. */
  folder: string;
  /** The path, on this machine, of a finished download. */
  fetch(guid: string, size: number, filePath?: string): Promise<string>;
}

const MOST_KEPT = 1_000;

const attached = new WeakMap<TabHost, Downloads>();

export function downloadsOf(browser: TabHost): Downloads {
  return attached.get(browser) as Downloads;
}

function localStore({ facts }: Browser): DownloadStore {
  const folder = path.join(facts.scratch, 'downloads');
  return { folder, fetch: (guid) => Promise.resolve(path.join(folder, guid)) };
}

export class Downloads {
  private readonly byGuid = new Map<string, Download>();
  private readonly unreported = new Set<Download>();
  /** Where the next download of a tab goes. */
  private readonly claims = new Map<Tab, Destination>();
  private readonly saving = new Set<Promise<void>>();
  private calls = 0;

  private constructor(
    private readonly browser: Browser,
    private readonly store: DownloadStore,
  ) {
    onDownloads(browser.cdp, {
      started: (event) => this.onBegin(event),
      progressed: (event) => this.onProgress(event),
    });
  }

  /** Every browser gets its own, before it is started. */
  static attach(browser: Browser, store = localStore(browser)): void {
    const downloads = new Downloads(browser, store);
    attached.set(browser, downloads);
    browser.addHooks({ start: () => downloads.route(), beforeClose: () => downloads.finish() });
  }

  /** A person's browser saves downloads as it usually does, except while a call is waiting for a file. */
  private async route(): Promise<void> {
    const ours = this.browser.facts.owned || this.calls > 0;
    await routeDownloads(this.browser.cdp, ours ? this.store.folder : undefined);
  }

  /** Sends the first download that a tab or its popups begin during `work` to a destination. */
  async claim<T>(tab: Tab, destination: Destination, work: () => Promise<T>): Promise<T> {
    this.claims.set(tab, destination);
    this.calls++;
    try {
      // Another client of the same browser may have replaced the behaviour.
      await this.route();
      return await work();
    } finally {
      this.claims.delete(tab);
      this.calls--;
      if (!this.browser.facts.owned) this.route().catch(ignore("restoring the browser's own downloads"));
    }
  }

  find(id: string): Download | undefined {
    return [...this.byGuid.values()].find((download) => download.id === id);
  }

  /** Gives a file that was saved in another way a download's id. */
  adopt(file: SavedFile): string {
    const id = newHandle('f');
    this.remember(id, { id, name: file.name, destination: {}, state: 'completed', received: file.bytes, file });
    return id;
  }

  /** What a tab or its popups have begun to download since the mark. */
  since(tab: Tab, mark: Mark): Download[] {
    return tab.events.since(mark, 'download_started').flatMap(({ downloadId }) => this.find(downloadId) ?? []);
  }

  markReported(download: Download): void {
    this.unreported.delete(download);
  }

  takeUnreported(): DownloadFacts[] {
    const facts = [...this.unreported].map(({ id, name, state, file }) => ({
      download_id: id,
      name: file?.name ?? name,
      state,
      path: file?.path,
    }));
    this.unreported.clear();
    return facts;
  }

  /** Before the browser closes: what has arrived is saved, and the rest has failed. */
  private async finish(): Promise<void> {
    await Promise.all(this.saving);
    for (const download of this.byGuid.values())
      if (download.state === 'in_progress') this.end(download, { failure: { message: 'The browser closed.' } });
  }

  private onBegin({ guid, frameId, suggestedFilename }: DownloadStart): void {
    const { browser } = this;
    const tab = browser.tabOfFrame(frameId);
    // A browser also reports the downloads of its other contexts.
    if (!tab && (browser.facts.remote ?? browser.facts.group)) return;
    const claimant = [tab, tab?.opener].find((one) => one && this.claims.has(one));
    const destination = (claimant && this.claims.get(claimant)) ?? {};
    if (claimant) this.claims.delete(claimant);
    const download: Download = {
      id: newHandle('f'),
      name: safeName(suggestedFilename.replace(PRINTOUT_SUFFIX, '.pdf')),
      isPrintout: suggestedFilename.endsWith(PRINTOUT_SUFFIX),
      destination,
      state: 'in_progress',
      received: 0,
      room: freeBytes(browser.facts.scratch),
      release: browser.session.hold(),
    };
    this.remember(guid, download);
    this.unreported.add(download);
    for (const one of [tab, tab?.opener]) one?.record({ kind: 'download_started', downloadId: download.id });
    // A popup that opened only to start the download stays blank, so it is closed.
    if (tab?.opener && tab.frames.main.documents === 0) tab.destroy();
    browser.changed.notify();
  }

  private remember(guid: string, download: Download): void {
    if (this.byGuid.size >= MOST_KEPT)
      this.byGuid.delete([...this.byGuid].find(([, old]) => old.state !== 'in_progress')?.[0] ?? '');
    this.byGuid.set(guid, download);
  }

  private onProgress({ guid, state, receivedBytes, totalBytes, filePath }: DownloadProgress): void {
    const download = this.byGuid.get(guid);
    if (download?.state !== 'in_progress') return;
    download.received = state === 'completed' ? receivedBytes : Math.max(download.received, receivedBytes);
    download.total = totalBytes;
    const { remote, scratch } = this.browser.facts;
    if (state === 'canceled') this.end(download, { failure: whyCancelled(download, remote ? undefined : scratch) });
    if (state !== 'completed') return;
    const saving = this.save(download, guid, filePath)
      .catch((error: unknown) => ({ failure: whyUnsaved(error, messageOf(error).replaceAll(guid, download.name)) }))
      .then((outcome) => this.end(download, outcome));
    this.saving.add(saving);
    void saving.then(() => this.saving.delete(saving));
  }

  private async save(
    { destination, name: suggested, received, isPrintout }: Download,
    guid: string,
    filePath?: string,
  ): Promise<Pick<Download, 'file' | 'failure'>> {
    const { folder = downloadsFolder(), name = suggested } = destination;
    // A folder that the caller named was checked with the call.
    if (!destination.folder) this.browser.session.host.policy.paths.resolve(path.join(folder, name), 'write');
    const source = await this.store.fetch(guid, received, filePath);
    if (isPrintout) await writeFile(source, await pdfOfCopy(this.browser, await readFile(source, 'utf8')));
    const failure = await whyNotAsNamed(source, suggested, destination.name);
    if (!failure) return { file: await saveFile(source, folder, name) };
    await rm(source, { force: true });
    return { failure };
  }

  private end(download: Download, outcome: Pick<Download, 'file' | 'failure'>): void {
    Object.assign(download, outcome, { state: outcome.file ? 'completed' : 'failed' });
    this.unreported.add(download);
    download.release?.();
    this.browser.changed.notify();
  }
}
