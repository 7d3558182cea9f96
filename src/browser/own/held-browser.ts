// The one connection to a browser that a person runs, and each client's share of it.
import { abortable, within } from '../../contract/deadline.js';
import { ignore } from '../../contract/debug.js';
import { downloadEvents, downloadRequestOf, processIdOf, userAgentOf } from '../protocol/browser.js';
import { Connection } from '../protocol/connection.js';
import { OwnTabs } from '../protocol/own-tabs.js';
import { SharedTransport } from '../protocol/shared.js';
import { socketTransport, type CdpEvent, type Transport } from '../protocol/transport.js';
import { ENDPOINT_PROBE_MS } from '../timing.js';
import { DownloadRouter, type DownloadClient } from './download-router.js';
import type { JoinOutcome, JoinRequest } from './messages.js';
import { dataFolderOf, downloadSettings } from './profile.js';

/** Older browsers do not say where they have saved a download. */
const TELLS_FILE_PATH = 140;

export type Share = Pick<Transport, 'send' | 'close'>;

export class HeldBrowser {
  readonly shares = new Set<Share>();
  private readonly shared: SharedTransport;
  private readonly downloads: DownloadRouter;

  private constructor(
    transport: Transport,
    private readonly connection: Connection,
    /** The person had to choose Allow, so the connection is kept even while nobody uses it. */
    readonly wasAllowed: boolean,
    dataFolder: string | undefined,
  ) {
    this.shared = new SharedTransport(transport);
    this.downloads = new DownloadRouter(connection.root, async () => {
      const [settings, agent] = await Promise.all([downloadSettings(dataFolder), userAgentOf(connection.root)]);
      const isKnown = Number(/Chrome\/(\d+)/.exec(agent)?.[1]) >= TELLS_FILE_PATH && !agent.includes('Electron');
      return { ...settings, mustDivert: settings.mustDivert || !isKnown };
    });
  }

  /** Waits as long as the browser's Allow prompt is open. The browser that responds must report the requested pid. */
  static async connect({ pid, endpoints, commandLine }: JoinRequest): Promise<HeldBrowser | JoinOutcome> {
    let outcome: JoinOutcome = 'unreachable';
    for (const { url, asks } of endpoints) {
      const transport = await socketTransport(url).catch((error: Error) => error);
      if (transport instanceof Error) {
        if (asks && /\b403\b/.test(transport.message)) return 'declined';
        continue;
      }
      const connection = new Connection(transport);
      const named = await within(ENDPOINT_PROBE_MS * 5, processIdOf(connection.root)).catch(ignore('naming a browser'));
      if (named === pid)
        return new HeldBrowser(transport, connection, asks, await dataFolderOf(commandLine, Number(new URL(url).port)));
      outcome = 'foreign';
      await connection.close();
    }
    return outcome;
  }

  get ended(): AbortSignal {
    return this.connection.root.ended;
  }

  async share(ownTabsOnly: boolean, onEvent: (event: CdpEvent) => void): Promise<Share> {
    const { downloads, ended, shares } = this;
    const branch = await abortable(this.shared.branch(), ended);
    const ownTabs = ownTabsOnly ? new OwnTabs(branch) : undefined;
    const view = ownTabs ?? branch;
    const client: DownloadClient = { ...downloadEvents(onEvent), hasFrame: ownTabs && ((id) => ownTabs.hasFrame(id)) };
    view.on('event', onEvent);
    let closing: Promise<void> | undefined;
    const share: Share = {
      send(method, params, sessionId) {
        const isWaiting = downloadRequestOf(method, params);
        return isWaiting === undefined ? view.send(method, params, sessionId) : downloads.setWaiting(client, isWaiting);
      },
      close() {
        shares.delete(share);
        downloads.remove(client);
        return (closing ??= abortable(view.close(), ended).catch(ignore("closing a client's tabs")));
      },
    };
    shares.add(share);
    await downloads.add(client);
    return share;
  }

  /** Resolves when closing would lose nothing. */
  drained(): Promise<void> {
    return this.downloads.drained().catch(ignore("waiting for the person's downloads"));
  }

  async close(): Promise<void> {
    await Promise.all([...this.shares].map((share) => share.close()));
    await within(ENDPOINT_PROBE_MS, this.connection.close());
  }
}
