import { once } from 'node:events';
import type http from 'node:http';
import { vi } from 'vitest';
import { WebSocketServer, type WebSocket } from 'ws';

export const PROBE_SCRIPT = `{
  const socket = new WebSocket('ws://' + location.host + '/?' + encodeURIComponent(location.href));
  socket.onmessage = async ({ data }) => {
    const answer = await (async () => ({ value: await (0, eval)(data) }))().catch((error) => ({ error: String(error) }));
    socket.send(JSON.stringify(answer));
  };
}`;

/** Evaluates code in a page over the page's own socket, so that a test learns its state without asking Sidehand. */
export class Probe {
  private readonly sockets: WebSocketServer;
  private readonly pages = new Map<string, WebSocket>();

  constructor(server: http.Server) {
    this.sockets = new WebSocketServer({ server });
    this.sockets.on('connection', (socket, request) => {
      socket.on('error', () => socket.terminate());
      this.pages.set(decodeURIComponent(request.url!.slice(2)), socket);
    });
  }

  /** In the newest document that was loaded from `url`. One question at a time. */
  async evaluate(url: string, code: string) {
    const open = () => (this.pages.get(url)?.readyState === 1 ? this.pages.get(url) : undefined);
    const socket = await vi.waitUntil(open, { timeout: 20_000, interval: 10 });
    socket.send(code);
    const { value, error } = JSON.parse(String((await once(socket, 'message'))[0]));
    if (error) throw new Error(`In the page: ${error}`);
    return value;
  }

  close() {
    for (const socket of this.sockets.clients) socket.terminate();
  }
}
