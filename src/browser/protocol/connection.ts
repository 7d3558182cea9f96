import { EventEmitter, setMaxListeners } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { ignore } from '../../contract/debug.js';
import { abortable } from '../../contract/deadline.js';
import { browserGone, DocumentGone } from '../errors.js';
import type { Transport } from './transport.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type Command = keyof Commands;
export type Params<Method extends Command> = Commands[Method]['paramsType'];
export type Reply<Method extends Command> = Commands[Method]['returnType'];

/** What commands go through: a session, or a view of one that gives up sooner (a `Visit`, a `World`). */
export interface Sender {
  send<Method extends Command>(method: Method, ...params: Params<Method>): Promise<Reply<Method>>;
}

/** One attached target, or the browser itself. */
export class CdpSession {
  private readonly events = new EventEmitter();
  private readonly controller = new AbortController();
  private heldBack: (() => void) | undefined;

  constructor(
    private readonly transport: Transport,
    /** The session of a target that has just been attached under this one. */
    readonly child: (id: string) => CdpSession,
    readonly id?: string,
  ) {
    setMaxListeners(0, this.ended);
  }

  /** Aborts when the target goes, and with it every command that is still unanswered. */
  get ended(): AbortSignal {
    return this.controller.signal;
  }

  async send<Method extends Command>(method: Method, ...[params]: Params<Method>): Promise<Reply<Method>> {
    this.release();
    this.ended.throwIfAborted();
    return abortable(this.transport.send(method, params ?? {}, this.id), this.ended) as Promise<Reply<Method>>;
  }

  /** Defers `send` to the end of this tick, or to just before the next command, so that commands keep their order. */
  holdBack(send: () => void): void {
    this.release();
    this.heldBack = send;
    process.nextTick(() => this.release());
  }

  /** Sends without waiting, for a command that fails only if its target has gone. */
  post<Method extends Command>(method: Method, ...params: Params<Method>): void {
    this.send(method, ...params).catch(ignore(`sending ${method}`));
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(event: Name, listener: (params: Events[Name][0]) => void): () => void {
    this.events.on(event, listener);
    return () => void this.events.off(event, listener);
  }

  deliver(event: string, params: unknown): void {
    this.events.emit(event, params);
  }

  end(reason: Error): void {
    this.controller.abort(reason);
    this.events.removeAllListeners();
  }

  private release(): void {
    const send = this.heldBack;
    this.heldBack = undefined;
    send?.();
  }
}

/** Routes a browser's events to the sessions of its targets. */
export class Connection {
  readonly root: CdpSession;
  private readonly sessions = new Map<string | undefined, { session: CdpSession; parent?: string }>();

  constructor(private readonly transport: Transport) {
    const child = (id: string): CdpSession => this.session(id);
    this.root = new CdpSession(transport, child);
    this.sessions.set(undefined, { session: this.root });
    transport.on('disconnect', () => this.endAll());
    transport.on('event', (event: { method: string; params: { sessionId: string }; sessionId?: string }) => {
      const { method, params, sessionId: parent } = event;
      if (method === 'Target.attachedToTarget') {
        this.sessions.set(params.sessionId, { session: new CdpSession(transport, child, params.sessionId), parent });
      }
      this.sessions.get(parent)?.session.deliver(method, params);
      if (method === 'Target.detachedFromTarget') this.detach(params.sessionId);
    });
  }

  close(): Promise<void> {
    this.endAll();
    return this.transport.close();
  }

  private session(id: string): CdpSession {
    const attached = this.sessions.get(id);
    if (!attached) throw new DocumentGone();
    return attached.session;
  }

  private detach(id: string): void {
    this.sessions.get(id)?.session.end(new DocumentGone());
    this.sessions.delete(id);
    for (const [child, { parent }] of this.sessions) if (child && parent === id) this.detach(child);
  }

  private endAll(): void {
    for (const { session } of this.sessions.values()) session.end(browserGone());
    this.sessions.clear();
  }
}
