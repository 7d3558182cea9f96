// One connection to a browser, used by several clients that know nothing of each other.
import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../contract/debug.js';
import type { CdpEvent, Transport } from './transport.js';

/** A browser session of its own, with its own auto-attach, which looks to its client like a whole connection. */
class Branch extends EventEmitter implements Transport {
  constructor(
    private readonly whole: Transport,
    readonly sessionId: string,
  ) {
    super();
  }

  send(method: string, params: object, sessionId = this.sessionId): Promise<unknown> {
    return this.whole.send(method, params, sessionId);
  }

  /** Ends all that it turned on, and the sessions under it. */
  close(): Promise<void> {
    this.whole.send('Target.detachFromTarget', { sessionId: this.sessionId }).catch(ignore('leaving a browser'));
    return Promise.resolve();
  }
}

export class SharedTransport {
  private readonly sessions = new Map<string, { branch: Branch; parent?: string }>();

  constructor(private readonly whole: Transport) {
    whole.on('event', (event: CdpEvent) => this.route(event));
    whole.on('disconnect', () => [...this.sessions.keys()].forEach((id) => this.forget(id)));
  }

  /** Never settles if the browser goes first. */
  async branch(): Promise<Transport> {
    const attached = await this.whole.send('Target.attachToBrowserTarget', {});
    const { sessionId } = attached as Protocol.Target.AttachToBrowserTargetResponse;
    const branch = new Branch(this.whole, sessionId);
    this.sessions.set(sessionId, { branch });
    return branch;
  }

  private route(event: CdpEvent): void {
    const { method, sessionId: parent } = event;
    const branch = parent === undefined ? undefined : this.sessions.get(parent)?.branch;
    const child = (): string => (event.params as { sessionId: string }).sessionId;
    if (branch && method === 'Target.attachedToTarget') this.sessions.set(child(), { branch, parent });
    branch?.emit('event', parent === branch.sessionId ? { ...event, sessionId: undefined } : event);
    if (method === 'Target.detachedFromTarget') this.forget(child());
  }

  private forget(id: string): void {
    const branch = this.sessions.get(id)?.branch;
    this.sessions.delete(id);
    for (const [child, { parent }] of this.sessions) if (parent === id) this.forget(child);
    if (branch?.sessionId === id) branch.emit('disconnect');
  }
}
