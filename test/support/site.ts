import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { contentType } from 'mime-types';
import { vi } from 'vitest';
import { Probe, PROBE_SCRIPT } from './site-probe.js';

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));

// The request is synchronous, so the site knows of an event before the handler that reported it returns.
const REPORT_SCRIPT = `function report(type, data = null) {
  const request = new XMLHttpRequest();
  request.open('POST', '/_report', false);
  request.send(JSON.stringify({ type, data }));
}`;

export interface Seen {
  method: string;
  host: string;
  path: string;
  query: Record<string, string>;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
  /** A posted form's text fields; a repeated name has an array. */
  fields: Record<string, string | string[]>;
  files: { field: string; name: string; size: number; sha256: string }[];
}

/** Answers through `response`, or returns HTML. A handler that does neither holds the response open. */
export type Handler = (request: Seen, response: http.ServerResponse) => unknown;

export const sha256 = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex');

async function readRequest(incoming: http.IncomingMessage): Promise<Seen> {
  const url = new URL(incoming.url!, `http://${incoming.headers.host}`);
  const seen: Seen = {
    method: incoming.method!,
    host: url.hostname,
    path: url.pathname,
    query: Object.fromEntries(url.searchParams),
    headers: incoming.headers,
    body: await buffer(incoming),
    fields: {},
    files: [],
  };
  const type = incoming.headers['content-type'] ?? '';
  if (!/form-data|form-urlencoded/.test(type)) return seen;
  for (const [field, value] of await new Response(seen.body, { headers: { 'content-type': type } }).formData()) {
    if (typeof value === 'string') {
      seen.fields[field] = field in seen.fields ? [seen.fields[field], value].flat() : value;
    } else if (value.name) {
      const bytes = Buffer.from(await value.arrayBuffer());
      seen.files.push({ field, name: value.name, size: value.size, sha256: sha256(bytes) });
    }
  }
  return seen;
}

/**
 * A loopback site that records what really happened. It serves test/fixtures and the routes that a test adds, and
 * answers any other POST with a page that says "Received". Every page can call `report(type, data)`.
 */
export class Site {
  /** Every request, but for reports and favicons. */
  readonly requests: Seen[] = [];
  probe?: Probe;

  private readonly reports: { type: string; data: any }[] = [];
  private readonly routes = new Map<string, Handler>();
  private readonly server = http.createServer((incoming, response) => {
    this.serve(incoming, response).catch((error) => response.destroy(error));
  });
  private pageCount = 0;

  /** With `probe`, pages keep a socket open through which a test can read their state. */
  async start({ probe = false } = {}) {
    if (probe) this.probe = new Probe(this.server);
    await new Promise<void>((resolve) => this.server.listen(0, '127.0.0.1', resolve));
    return this;
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  url(pathname = '') {
    return new URL(pathname, `http://127.0.0.1:${this.port}`).href;
  }

  /** The same path on what a browser takes for another site. */
  otherUrl(pathname = '') {
    return this.url(pathname).replace('127.0.0.1', 'localhost');
  }

  /** Returns the route's URL. A path that ends in `*` matches any that begins so. */
  route(pathname: string, handler: Handler) {
    this.routes.set(pathname, handler);
    return this.url(pathname);
  }

  /** Serves this HTML, and returns its URL. */
  page(html: string, pathname = `/page-${++this.pageCount}`) {
    return this.route(pathname, () => html);
  }

  /** Serves these bytes as a download, and returns its URL. */
  file(name: string, bytes: string | Buffer, headers: http.OutgoingHttpHeaders = {}) {
    return this.route(`/files/${encodeURIComponent(name)}`, (_, response) => {
      response.writeHead(200, {
        'content-type': contentType(path.extname(name)) || 'application/octet-stream',
        'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
        ...headers,
      });
      response.end(bytes);
    });
  }

  get posts() {
    return this.requests.filter((request) => request.method === 'POST');
  }

  get uploads() {
    return this.posts.flatMap((post) => post.files);
  }

  /** The data of each `report(type, data)` so far. */
  events(type: string) {
    return this.reports.filter((report) => report.type === type).map((report) => report.data);
  }

  /** Waits for the first request to this path. */
  request(pathname: string) {
    return eventually(() => this.requests.find((request) => request.path === pathname));
  }

  /** Waits for the first report of this type, and returns its data. */
  async event(type: string) {
    return (await eventually(() => this.reports.find((report) => report.type === type))).data;
  }

  /** Forgets what was recorded. Routes stay. */
  reset() {
    this.requests.length = 0;
    this.reports.length = 0;
  }

  async close() {
    this.probe?.close();
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async serve(incoming: http.IncomingMessage, response: http.ServerResponse) {
    const request = await readRequest(incoming);
    response.setHeader('cache-control', 'no-cache');
    if (request.path === '/_report') this.reports.push(JSON.parse(request.body.toString()));
    if (request.path === '/_report' || request.path === '/favicon.ico') return void response.writeHead(204).end();
    this.requests.push(request);
    const html = await this.handlerFor(request)(request, response);
    if (typeof html !== 'string') return;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    const scripts = `<script>${REPORT_SCRIPT}${this.probe ? PROBE_SCRIPT : ''}</script>`;
    response.end(`<!doctype html>${scripts}${html.replace(/^<!doctype html>/i, '')}`);
  }

  private handlerFor({ method, path: pathname }: Seen): Handler {
    const folder = [...this.routes.keys()].find((key) => key.endsWith('*') && pathname.startsWith(key.slice(0, -1)));
    const route = this.routes.get(pathname) ?? this.routes.get(folder ?? '');
    if (route) return route;
    if (method === 'POST') return () => '<title>Received</title><h1>Received</h1>';
    return (_, response) => serveFile(path.join(FIXTURES, pathname), response);
  }
}

/** For a handler: answers with a file, or with 404. */
export async function serveFile(file: string, response: http.ServerResponse) {
  const bytes = await readFile(file).catch(() => undefined);
  if (!bytes) {
    response.statusCode = 404;
    return '<title>Not found</title><h1>Not found</h1>';
  }
  if (file.endsWith('.html')) return bytes.toString();
  response.writeHead(200, { 'content-type': contentType(path.extname(file)) || 'text/plain' }).end(bytes);
}

/** The first truthy value of `look`. */
export function eventually<T>(look: () => T | Promise<T>) {
  return vi.waitUntil(look, { timeout: 20_000, interval: 20 });
}

export function startSite(options?: { probe?: boolean }) {
  return new Site().start(options);
}
