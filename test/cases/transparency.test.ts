// A page behaves under Sidehand as it does in the same browser with nothing attached.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { watchAsking } from '../../src/browser/desktop/asking.js';
import { findBrowser } from '../../src/browser/launch/find.js';
import { killTree } from '../../src/browser/launch/kill.js';
import { watchPromise } from '../../src/browser/page/act/promises.js';
import { confirmed, ok, useBrowser } from '../support/browser.js';
import { startSite } from '../support/site.js';

const bench = useBrowser();

function openPlainly(url: string) {
  const flags = ['--headless', '--no-sandbox', '--no-first-run', '--disable-background-networking'];
  const own = ['--disable-popup-blocking', '--password-store=basic', `--user-data-dir=${bench.emptyFolder()}`];
  const detached = process.platform !== 'win32';
  const child = spawn(findBrowser(), [...flags, ...own, url], { stdio: 'ignore', detached });
  onTestFinished(() => killTree(child));
}

/** What the page of checks reports once `open` has shown it, on a site of its own. */
async function outcomes(open: (url: string) => unknown) {
  const site = await startSite();
  onTestFinished(() => site.close());
  new WebSocketServer({ server: site['server'] }).on('connection', (socket) =>
    socket.on('message', (data) => socket.send(String(data), () => socket.close())),
  );
  await open(site.url('/transparency/index.html'));
  await expect.poll(() => site.posts, { timeout: 40_000 }).toHaveLength(1);
  return JSON.parse(String(site.posts[0].body));
}

test('workers, worklets, WebAssembly, WebSockets, popups and frames work as in a plain browser', async () => {
  const plain = await outcomes((url) => openPlainly(`${url}?unattended`));
  expect(Object.entries(plain).filter(([, outcome]) => /never finished|Error/.test(String(outcome)))).toEqual([]);
  expect(await outcomes(async (url) => ok(await (await bench.open(url)).click('Start')))).toEqual(plain);
}, 120_000);

describe('during an action', () => {
  /** Whatever a library may want, it reaches the test's own server alone. */
  const POLICY = `<meta http-equiv="content-security-policy" content="connect-src 'self'; script-src 'self' 'unsafe-inline'">`;
  /** A browser on a desktop has these too. */
  const PROMPT_WRAPPERS = `<script>(${watchAsking})('asking', ${watchPromise})</script>`;

  const GO_ON = `<script>onmessage = ({ data }) => data === 'finished' && (location = '/next')</script>`;

  async function startChecksSite(isDriven: boolean) {
    const site = await startSite();
    onTestFinished(() => site.close());
    const { outputFiles } = await build({
      entryPoints: ['plain', 'zone', 'reporting'].map((name) =>
        fileURLToPath(new URL(`../fixtures/transparency/during/${name}.js`, import.meta.url)),
      ),
      outdir: 'unwritten',
      write: false,
      bundle: true,
    });
    for (const { path, text } of outputFiles) {
      const name = /(\w+)\.js$/.exec(path)![1];
      site.route(
        `/${name}.js`,
        (_, reply) => void reply.writeHead(200, { 'content-type': 'text/javascript' }).end(text),
      );
      site.page(`${POLICY}${isDriven ? PROMPT_WRAPPERS : GO_ON}<body><script src="/${name}.js"></script>`, `/${name}`);
    }
    const held: any[] = [];
    site.route('/data', () => 'ok');
    site.route('/hold', (_, reply) => void held.push(reply));
    site.route('/outcomes', () => (held.pop()?.end(), 'ok'));
    for (const path of ['/amplitude', '/api/*'])
      site.route(
        path,
        (_, reply) => void reply.writeHead(200, { 'content-type': 'application/json' }).end('{"code":200}'),
      );
    const reports = () =>
      site.posts.filter(({ path }) => path === '/outcomes').map(({ body }) => JSON.parse(String(body)));
    return { site, reports };
  }

  test('frames talk, promises settle and errors are reported as in a plain browser, also with libraries', async () => {
    // In another site's frame the hooks come after the page's own scripts.
    const PAGES = [
      ['plain'],
      ['zone'],
      ['reporting'],
      ['plain', 'url'],
      ['plain', 'otherUrl'],
      ['reporting', 'otherUrl'],
    ];
    const urlOf = (site, [name, inFrame]: string[], query = '') => {
      const url = site[inFrame ?? 'url'](`/${name}${query}`);
      return inFrame ? site.page(`<iframe src="${url}" width="600" height="300"></iframe>${GO_ON}`) : url;
    };
    const plain = await startChecksSite(false);
    const queue = PAGES.map((page) => urlOf(plain.site, page, '?unattended'));
    plain.site.route('/next', (_, reply) => void reply.writeHead(302, { location: queue.shift() ?? '/data' }).end());
    openPlainly(plain.site.url('/next'));
    await expect.poll(plain.reports, { timeout: 90_000 }).toHaveLength(PAGES.length);

    const { site, reports } = await startChecksSite(true);
    for (const [index, one] of PAGES.entries()) {
      const page = await bench.openUnseen(urlOf(site, one));
      ok(await page.call('browser_click', { find: 'Start', timeout_ms: 30_000 }));
      await expect.poll(reports, { timeout: 20_000 }).toHaveLength(index + 1);
      const { outcomes, driven } = reports()[index];
      expect.soft(outcomes, String(one)).toEqual(plain.reports()[index].outcomes);
      expect.soft(driven, String(one)).toEqual({ wasActive: false, isActive: true, wasWatched: true });
    }
    expect(reports()[0].outcomes.sameOriginFrame).toEqual([{ fromParent: true, hasOrigin: true }, true]);
  }, 240_000);

  test('the reports of Sentry and Amplitude arrive, and confirm no dead button', async () => {
    const { site } = await startChecksSite(true);
    const page = await bench.openUnseen(site.url('/reporting'));
    await page.until('Start');
    expect(ok(await page.click('Save')).effect).toBe('unverifiable');
    expect(ok(await page.click('Save', { modifiers: ['Shift'] })).doubts).toContain(
      "the page's script threw an error: Error: Nothing was saved",
    );
    const sent = () => site.posts.map(({ path, body }) => `${path} ${body}`).join('\n');
    await expect.poll(sent, { timeout: 20_000 }).toMatch(/amplitude .*Save clicked/);
    await expect.poll(sent, { timeout: 20_000 }).toMatch(/envelope[^]*Nothing was saved/);
  });
});

describe.each([
  ['passes requests on', 'fetch(event.request)'],
  [
    'has the file in its own store',
    `event.request.url.endsWith('.txt') ? new Response('hello') : fetch(event.request)`,
  ],
])('on a site whose service worker %s', (kind, response) => {
  test.each(['url', 'ref'])('a file that would be shown is downloaded by %s', async (how) => {
    const site = await startSite();
    onTestFinished(() => site.close());
    const worker = `onactivate = (event) => event.waitUntil(clients.claim()); onfetch = (event) => event.respondWith(${response})`;
    site.route(
      '/worker.js',
      (_, reply) => void reply.writeHead(200, { 'content-type': 'text/javascript' }).end(worker),
    );
    site.route('/note.txt', (_, reply) => void reply.writeHead(200, { 'content-type': 'text/plain' }).end('hello'));
    const url = site.route('/latest', (_, reply) => void reply.writeHead(302, { location: '/note.txt' }).end());
    const page = await bench.open(
      site.page(`<a href="/latest">Note</a><script>
        navigator.serviceWorker.register('/worker.js');
        navigator.serviceWorker.oncontrollerchange = () => document.body.append('Controlled')</script>`),
    );
    await page.until('Controlled');
    const from = how === 'url' ? { url } : { ref: page.control('Note') };
    const saved = confirmed(await page.call('browser_download', { ...from, destination_root: bench.emptyFolder() }));
    expect([saved.name, readFileSync(saved.path, 'utf8')]).toEqual(['note.txt', 'hello']);
    expect(saved.evidence).toContain('file_received');
    expect(site.requests.filter(({ path }) => path === '/note.txt')).toHaveLength(kind.startsWith('passes') ? 1 : 0);
  });
});
