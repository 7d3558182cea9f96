// Serves the app's page on loopback. The first part of every path is a token, which says what its holder may do.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { ignore } from '../contract/debug.js';
import { LIMITS } from '../contract/limits.js';
import { packageFile } from '../contract/package.js';
import type { Host } from '../session/host.js';
import { APP_TOKEN_PREFIX, foreignHeader } from '../session/loopback.js';
import type { Resource } from '../session/scope.js';
import type { Session } from '../session/session.js';
import type { Access, AppApi } from './state.js';
import { Viewer } from './viewer.js';

const FILES = new Map([
  ['', { name: 'index.html', type: 'text/html' }],
  ['main.js', { name: 'main.js', type: 'text/javascript' }],
  ['style.css', { name: 'style.css', type: 'text/css' }],
]);

const API = 'api/';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Tokens are looked up by their hash, so that the time of a lookup cannot be used to guess one. */
function digest(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

const VIEWERS: Resource<Set<Viewer>, Host> = {
  create: () => new Set(),
  release: (viewers) => viewers.forEach((viewer) => viewer.stop()),
};

function view(socket: WebSocket, host: Host, access: Access): void {
  const viewers = host.use(VIEWERS);
  const viewer = new Viewer(socket, host, access);
  viewers.add(viewer);
  socket.on('close', () => viewers.delete(viewer));
}

class WatchServer {
  private readonly http = http.createServer((request, response) => void this.serve(request, response));
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.httpBodyBytes });
  private readonly listening = once(this.http.listen(0, '127.0.0.1').unref(), 'listening');
  private readonly accessByToken = new Map<string, Access>();
  private readonly links = new WeakMap<Session | Host | AppApi, Promise<string>>();

  constructor(private readonly host: Host) {
    this.http.on('upgrade', (request, socket, head) => {
      const { access, file } = this.route(request);
      const shown = access && file === 'live' ? this.hostFor(request, access) : undefined;
      if (access && shown)
        return this.sockets.handleUpgrade(request, socket, head, (opened) => view(opened, shown, access));
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    });
  }

  linkFor(access: Access): Promise<string> {
    const holder = access.role === 'guest' ? access.session : (access.api ?? this.host);
    const link = this.links.get(holder) ?? this.newLink(access);
    this.links.set(holder, link);
    return link;
  }

  close(): void {
    this.http.close().closeAllConnections();
  }

  private hostFor({ url = '' }: IncomingMessage, access: Access): Host | undefined {
    const job = new URLSearchParams(url.split('?')[1]).get('job');
    if (job === null) return this.host;
    return access.role === 'owner' ? access.api?.hostOf(job) : undefined;
  }

  private async newLink(access: Access): Promise<string> {
    const token =
      (access.role === 'owner' && access.api ? APP_TOKEN_PREFIX : '') + randomBytes(24).toString('base64url');
    this.accessByToken.set(digest(token), access);
    if (access.role === 'guest')
      access.session.ended.addEventListener('abort', () => this.accessByToken.delete(digest(token)));
    await this.listening;
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/${token}/`;
  }

  private route({ url = '', headers }: IncomingMessage): { access?: Access; file?: string } {
    const [, token = '', file] = /^\/([\w-]+)(?:\/([^?]*))?/.exec(url) ?? [];
    return foreignHeader(headers) ? {} : { access: this.accessByToken.get(digest(token)), file };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, type: string, body: string | Buffer): void =>
      void response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
    const { access, file } = this.route(request);
    if (!access) return reply(403, 'text/plain', 'This link is not valid, or its session has ended.\n');
    // A copied link often lacks its last slash, without which the page's relative paths would not work.
    if (file === undefined) return void response.writeHead(308, { location: `${request.url?.split('?')[0]}/` }).end();
    if (file.startsWith(API)) {
      if (access.role === 'guest' || !access.api) return reply(403, 'text/plain', 'This link does not open the app.\n');
      for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
      return access.api.serve(request, response, file.slice(API.length));
    }
    const known = FILES.get(file);
    const body =
      known && (await readFile(packageFile(`dist/app/page/${known.name}`)).catch(ignore('reading the page')));
    return known && body ? reply(200, known.type, body) : reply(404, 'text/plain', 'There is no such page.\n');
  }
}

const SERVER: Resource<WatchServer, Host> = {
  create: (host) => new WatchServer(host),
  release: (server) => server.close(),
};

/** The link that shows every session and answers questions. No result of a tool may ever hold it. */
export function ownerLink(host: Host): Promise<string> {
  host.activity.expectOwner();
  return host.use(SERVER).linkFor({ role: 'owner' });
}

/** The owner's link, which also reaches `api`. The same `api` gives the same link. */
export function appLink(host: Host, api: AppApi): Promise<string> {
  host.activity.expectOwner();
  return host.use(SERVER).linkFor({ role: 'owner', api });
}

/** The link that a caller may be given: it shows this session, and only during a hand-over. */
export function guestLink(session: Session): Promise<string> {
  session.ended.throwIfAborted();
  return session.host.use(SERVER).linkFor({ role: 'guest', session });
}
