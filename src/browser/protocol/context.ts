import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { within } from '../../contract/deadline.js';
import { letGo } from './targets.js';
import type { CdpEvent, Transport } from './transport.js';
import { REMOTE_CLOSE_MS } from '../timing.js';

const TAKES_CONTEXT = [
  'Target.createTarget',
  'Browser.setDownloadBehavior',
  'Browser.setPermission',
  'Storage.getCookies',
  'Storage.setCookies',
  'Storage.clearCookies',
];

export type ContextOptions = Protocol.Target.CreateBrowserContextRequest;

/** Presents one browser context as if it were the whole browser, so that sessions can share a browser in isolation. */
export class ContextTransport extends EventEmitter {
  private constructor(
    private readonly whole: Transport,
    private readonly browserContextId: string,
  ) {
    super();
    whole.on('disconnect', () => this.emit('disconnect'));
    whole.on('event', (event: CdpEvent) => this.onEvent(event));
  }

  /** The browser disposes of the context when the connection ends, however this process does. */
  static async open(whole: Transport, options: ContextOptions): Promise<ContextTransport> {
    const created = await whole.send('Target.createBrowserContext', { ...options, disposeOnDetach: true });
    return new ContextTransport(whole, (created as Protocol.Target.CreateBrowserContextResponse).browserContextId);
  }

  send(method: string, params: object, sessionId?: string): Promise<unknown> {
    const inContext = TAKES_CONTEXT.includes(method) ? { ...params, browserContextId: this.browserContextId } : params;
    return this.whole.send(method, inContext, sessionId);
  }

  async close(): Promise<void> {
    await within(REMOTE_CLOSE_MS, this.whole.close());
  }

  private onEvent(event: CdpEvent): void {
    const isNewTab = event.method === 'Target.attachedToTarget' && event.sessionId === undefined;
    const attached = isNewTab ? (event.params as Protocol.Target.AttachedToTargetEvent) : undefined;
    if (!attached || attached.targetInfo.browserContextId === this.browserContextId) this.emit('event', event);
    else letGo(this.whole, attached.sessionId);
  }
}
