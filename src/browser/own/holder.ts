// Holds the connections to the browsers that a person runs, for every Sidehand process of that person.
import type { Socket } from 'node:net';
import { ignore } from '../../contract/debug.js';
import { messageOf } from '../../contract/errors.js';
import { onMessages, sendMessage } from '../protocol/transport.js';
import { HeldBrowser, type Share } from './held-browser.js';
import { HOLDER, type HolderStatus, type JoinOutcome, type JoinRequest } from './messages.js';

interface Request {
  id: number;
  method: string;
  params: object;
  sessionId?: string;
}

export class Holder {
  /** By pid. It includes a browser whose Allow prompt is still open, so that a second client does not raise another. */
  private readonly connecting = new Map<number, Promise<HeldBrowser | JoinOutcome>>();
  private readonly held = new Map<number, HeldBrowser>();
  /** With the pid of the browser that each has asked for. */
  private readonly clients = new Map<Socket, number | undefined>();

  constructor(private readonly exit: () => void) {}

  serve(socket: Socket): void {
    this.clients.set(socket, undefined);
    let joining: Promise<Share | JoinOutcome> | undefined;
    let share: Share | undefined;
    const leave = async (): Promise<void> => {
      const joined = await joining;
      if (typeof joined === 'object') await joined.close();
    };
    const answer = async ({ method, params, sessionId }: Request): Promise<unknown> => {
      switch (method) {
        case HOLDER.join: {
          const joined = await (joining ??= this.join(socket, params as JoinRequest));
          if (typeof joined === 'object') share = joined;
          return { outcome: share ? 'joined' : joined };
        }
        case HOLDER.leave:
          return leave();
        case HOLDER.status:
          return this.status;
        case HOLDER.stop:
          return this.stop();
        default:
          if (!share) throw new Error('No browser has been joined.');
          return share.send(method, params, sessionId);
      }
    };
    onMessages(socket, (message) => {
      const request = message as Request;
      void answer(request)
        .then(
          (result) => ({ result: result ?? {} }),
          // The browser's own error is passed on as it came.
          (error: { response?: object }) => ({ error: error.response ?? { message: messageOf(error) } }),
        )
        .then((reply) => sendMessage(socket, { id: request.id, ...reply }));
    });
    socket.on('error', ignore('talking to a client'));
    socket.on('close', () => {
      void leave()
        .catch(ignore('leaving a browser'))
        .then(() => {
          this.clients.delete(socket);
          return this.letGoOfUnused();
        });
    });
  }

  /** Closes the clients' tabs first. */
  async stop(): Promise<HolderStatus> {
    const { status } = this;
    await Promise.all([...this.held.values()].map((browser) => browser.close()));
    // After the answer has been written.
    setImmediate(this.exit);
    return status;
  }

  /** Ends the process if it has nothing left to hold. */
  async letGoOfUnused(): Promise<void> {
    for (const [pid, browser] of this.held) {
      const isUnused = (): boolean => !browser.wasAllowed && ![...this.clients.values()].includes(pid);
      if (isUnused()) await browser.drained();
      if (isUnused()) await browser.close();
    }
    if (this.clients.size + this.connecting.size === 0) this.exit();
  }

  private get status(): HolderStatus {
    return { pid: process.pid, browsers: [...this.held].map(([pid, { shares }]) => ({ pid, sessions: shares.size })) };
  }

  private async join(socket: Socket, request: JoinRequest): Promise<Share | JoinOutcome> {
    const { pid, ownTabsOnly } = request;
    this.clients.set(socket, pid);
    const connecting = this.connecting.get(pid) ?? this.connect(request);
    this.connecting.set(pid, connecting);
    const browser = await connecting;
    if (typeof browser === 'string') return browser;
    return browser.share(ownTabsOnly, (event) => sendMessage(socket, event));
  }

  private async connect(request: JoinRequest): Promise<HeldBrowser | JoinOutcome> {
    const { pid } = request;
    const browser = await HeldBrowser.connect(request);
    if (typeof browser === 'string' || browser.ended.aborted) {
      this.connecting.delete(pid);
      return typeof browser === 'string' ? browser : 'unreachable';
    }
    this.held.set(pid, browser);
    browser.ended.addEventListener('abort', () => {
      this.held.delete(pid);
      this.connecting.delete(pid);
      for (const [socket, joined] of this.clients) if (joined === pid) socket.destroy();
      if (this.clients.size + this.connecting.size === 0) this.exit();
    });
    return browser;
  }
}
