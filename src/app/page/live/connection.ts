// The socket that says what is running, and that carries the live picture and a person's input.
import { createContext, useContext, useSyncExternalStore } from 'react';
import type { Popup } from '../../../session/live-view.js';
import type { PageMessage, ServerMessage, WatchState } from '../../../watch/messages.js';

export type Link = 'connecting' | 'open' | 'lost' | 'stopped';

export interface Live {
  link: Link;
  /** The last that was heard. Without an open link it has no sessions and no questions, as those may be gone. */
  state?: WatchState;
}

export interface Screen {
  draw(picture: ImageBitmap, width: number, height: number): void;
  open(popup: Popup): void;
}

const RECONNECT_MS = 1_000;
const HEADER_BYTES = 12;

export class Connection {
  live: Live = { link: 'connecting' };
  private socket: WebSocket | undefined;
  private screen: Screen | undefined;
  private serial = 0;
  private readonly listeners = new Set<() => void>();

  /** Without `job`, it shows the sessions of agents and scripts. */
  constructor(readonly job?: string) {}

  /** The socket is open for as long as something listens. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    this.connect();
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.socket?.close();
    };
  };

  send(message: PageMessage): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** Asks for a session's calls and a view's frames, one view at a time, until the returned function is called. */
  show(session: string, view: string | undefined, screen: Screen): () => void {
    this.screen = screen;
    this.send({ type: 'show', serial: ++this.serial, session, view });
    return () => {
      if (this.screen !== screen) return;
      this.screen = undefined;
      this.send({ type: 'show', serial: ++this.serial });
    };
  }

  private update(live: Live): void {
    this.live = live;
    for (const listener of this.listeners) listener();
  }

  private end(link: Link, runs: WatchState['runs']): void {
    const { state } = this.live;
    this.update({ link, state: state && { ...state, runs, sessions: [], questions: [] } });
  }

  private connect(): void {
    if (this.socket || this.listeners.size === 0 || this.live.link === 'stopped') return;
    const url = new URL(this.job === undefined ? 'live' : `live?job=${encodeURIComponent(this.job)}`, location.href);
    const socket = new WebSocket(url.href.replace(/^http/, 'ws'));
    this.socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      typeof data === 'string' ? this.receive(JSON.parse(data) as ServerMessage) : void this.draw(data);
    socket.onclose = () => {
      this.socket = undefined;
      if (this.live.link === 'stopped') return;
      this.end('lost', []);
      setTimeout(() => this.connect(), RECONNECT_MS);
    };
  }

  private receive(message: ServerMessage): void {
    switch (message.type) {
      case 'state':
        if (this.live.link !== 'stopped') this.update({ link: 'open', state: message.state });
        return;
      case 'popup':
        return this.screen?.open(message.popup);
      case 'stopped':
        return this.end('stopped', message.runs);
    }
  }

  private async draw(data: ArrayBuffer): Promise<void> {
    const [serial, width = 1, height = 1] = new Float32Array(data, 0, 3);
    // A frame that cannot be decoded is skipped, and the next replaces it.
    const picture = await createImageBitmap(new Blob([data.slice(HEADER_BYTES)])).catch(() => undefined);
    if (serial === this.serial) {
      this.send({ type: 'drawn' });
      if (picture) this.screen?.draw(picture, width, height);
    }
    picture?.close();
  }
}

export const ConnectionContext = createContext(new Connection());

export function useLive(): Live & { connection: Connection } {
  const connection = useContext(ConnectionContext);
  return { connection, ...useSyncExternalStore(connection.subscribe, () => connection.live) };
}
