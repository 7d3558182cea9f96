// Serves the pages, and keeps what is posted to them: the proof that a driver did its work.
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { lookup } from 'mime-types';
import { WebSocketServer } from 'ws';
import * as pages from './pages.js';

export const PYTHON_DOCS = '/usr/share/doc/python3.11-doc/html';
const POST_MS = 20_000;
const LATE_MS = 1_700;

/** Lets the benchmark ask a page what it saw, past the driver. */
const PROBE = `<script>{
  const socket = new WebSocket('ws://' + location.host + location.pathname);
  socket.onmessage = async ({ data }) => socket.send(JSON.stringify({ value: await (0, eval)(data) }));
}</script>`;
const probed = new Map();

/** Each is given the address's `count`. */
const GENERATED = {
  '/form': pages.formPage,
  '/controls': pages.controlsPage,
  '/kinds': pages.kindsPage,
  '/fields': pages.fieldsPage,
  '/frames': pages.framesPage,
  '/framed': pages.framedPage,
  '/ledger': pages.ledgerPage,
};

function pageAt({ pathname, searchParams }) {
  if (probed.has(pathname)) return probed.get(pathname).html;
  if (pathname.startsWith('/poll/')) return 'ok';
  if (pathname in GENERATED) return GENERATED[pathname](Number(searchParams.get('count')));
  if (pathname === '/orders') return pages.ordersPage(Number(searchParams.get('elements')));
  return readFile(path.join(PYTHON_DOCS, pathname));
}

/** How the live pages' payments go wrong, or come late. */
const PAYMENTS = {
  '/refuse': (response) => response.writeHead(422).end('No such invoice'),
  '/refuse-politely': (response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"success":false}'),
  '/drop': (response) => response.destroy(),
  '/late/200': (response) => sleep(LATE_MS).then(() => response.end()),
  '/late/500': (response) => sleep(LATE_MS).then(() => response.writeHead(500).end()),
};

export async function startSite() {
  const posts = [];
  const events = new EventEmitter();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://localhost');
    response.setHeader('content-type', lookup(url.pathname) || 'text/html');
    if (url.searchParams.has('delay')) await sleep(Number(url.searchParams.get('delay')));
    try {
      if (url.pathname in PAYMENTS) return await PAYMENTS[url.pathname](response);
      if (url.pathname === '/customers') return response.end(pages.customersPage(posts));
      if (request.method !== 'POST') return response.end(await pageAt(url));
      posts.push(Object.fromEntries(new URLSearchParams(await text(request))));
      response.end(pages.savedPage());
      events.emit('post');
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  new WebSocketServer({ server }).on('connection', (socket, request) => probed.get(request.url).connected(socket));
  const url = (where) => `http://127.0.0.1:${server.address().port}${where}`;
  return {
    url,
    /** Serves a page, in which `evaluate` runs code once a browser has opened it. */
    probedPage(html) {
      const where = `/probed-${probed.size}`;
      const opened = new Promise((connected) =>
        probed.set(where, { html: `<!doctype html>${html}${PROBE}`, connected }),
      );
      async function evaluate(code) {
        const socket = await opened;
        socket.send(code);
        const [reply] = await once(socket, 'message', { signal: AbortSignal.timeout(POST_MS) });
        return JSON.parse(reply).value;
      }
      return { url: url(where), evaluate };
    },
    forgetPosts: () => void posts.splice(0),
    /** What was posted since the last time, once there is something. */
    async takePosts() {
      if (posts.length === 0) {
        await once(events, 'post', { signal: AbortSignal.timeout(POST_MS) }).catch(() => {
          throw new Error('The site received nothing.');
        });
      }
      return posts.splice(0);
    },
  };
}
