import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { CdpSession } from '../../src/browser/protocol/connection.js';
import { confirmed, entry, failed, ok, refused, useBrowser } from '../support/browser.js';
import { startMcp } from '../support/mcp.js';
import { eventually, sha256 } from '../support/site.js';

const bench = useBrowser();
const { site } = bench;
const BYTES = randomBytes(200_000);
const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>\n';
const attachment = (name, size) => ({
  'content-disposition': `attachment; filename="${name}"`,
  'content-length': size,
});

beforeAll(() => void site.file('data.bin', BYTES));

const download = (page, args) => page.call('browser_download', { destination_root: bench.emptyFolder(), ...args });
const openLink = (url) => bench.open(`<a href="${url}">Get</a>`);

function expectWhole(result, bytes: string | Buffer = BYTES) {
  expect(confirmed(result)).toMatchObject({
    bytes: bytes.length,
    sha256: sha256(bytes),
    name: path.basename(result.path),
  });
  expect(sha256(readFileSync(result.path))).toBe(sha256(bytes));
}

/** Sends half of the bytes, and leaves the rest to the test. */
function halfSent(name: string) {
  const responses: any[] = [];
  const url = site.route(`/${name}`, (_, response) => {
    response
      .writeHead(200, attachment(name, BYTES.length))
      .write(BYTES.subarray(0, 100_000), () => responses.push(response));
  });
  return { url, response: () => eventually(() => responses[0]) };
}

test.each(['link', 'post', 'blob', 'popup', 'new tab', 'timer'])(
  'a download by %s gives the original bytes',
  async (way) => {
    const page = await bench.open('files/downloads.html');
    const result = await download(page, { ref: page.control(`By ${way}`) });
    expectWhole(result);
    expect(readdirSync(path.dirname(result.path))).toEqual(['data.bin']);
    expect(site.requests.filter((request) => request.path === '/files/data.bin')).toHaveLength(1);
    await eventually(async () => (await bench.tabs()).length === 2);
  },
);

test("a download by URL has the page's cookies, takes a name, and leaves the page as it was", async () => {
  const page = await bench.open(`<script>document.cookie = 'user=ada'</script><input aria-label="Note">`);
  const result = await download(page, { url: site.file('table.csv', 'a,b\n'), name: 'mine.csv' });
  expectWhole(result, 'a,b\n');
  expect(result).toMatchObject({ name: 'mine.csv', mime_type: 'text/csv' });
  expect((await site.request('/files/table.csv')).headers.cookie).toBe('user=ada');
  confirmed(await page.type('Note', 'still here'));
});

test.each([
  ['report.pdf', PDF],
  ['notes.txt', 'Shown in a tab'],
])('%s, which a browser would show, is saved by link and by URL', async (name, bytes) => {
  const url = site.file(name, bytes, { 'content-disposition': 'inline' });
  const page = await openLink(url);
  expectWhole(await download(page, { url }), bytes);
  expectWhole(await download(page, { url: site.otherUrl(new URL(url).pathname) }), bytes);
  expectWhole(await download(page, { ref: page.control('Get') }), bytes);
});

test('navigating to a download answers as one', async () => {
  const page = await bench.open('<p>Start</p>');
  const [{ download_id }] = ok(await page.call('browser_navigate', { url: site.url('/files/data.bin') })).changes
    .downloads;
  expectWhole(await page.call('browser_download', { download_id }));
});

test("a plain click's download is in `changes`, and goes to Downloads", async () => {
  const page = await openLink(site.file('plain.bin', BYTES));
  const { downloads } = confirmed(await page.click('Get')).changes;
  expect(downloads).toMatchObject([{ name: 'plain.bin' }]);
  const file = path.join(bench.home, 'Downloads', 'plain.bin');
  await eventually(() => existsSync(file));
  expect(sha256(readFileSync(file))).toBe(sha256(BYTES));
});

test('past the deadline, a slow download gives an id to wait on, which clicks nothing', async () => {
  const slow = halfSent('slow.bin');
  const page = await openLink(slow.url);
  const destination_root = bench.emptyFolder();
  const first = await download(page, { ref: page.control('Get'), destination_root, timeout_ms: 3000 });
  failed(first, 'operation_timeout');
  expect(readdirSync(destination_root)).not.toContain('slow.bin');
  const waiting = bench.call('browser_download', { download_id: first.download_id });
  (await slow.response()).end(BYTES.subarray(100_000));
  expectWhole(await waiting);
  expect(readdirSync(destination_root)).toEqual(['slow.bin']);
  expect(site.requests.filter((request) => request.path === '/slow.bin')).toHaveLength(1);
});

test('a download that is cut off fails, and leaves no part behind', async () => {
  const url = site.route('/cut.bin', (_, response) => {
    response
      .writeHead(200, attachment('cut.bin', BYTES.length))
      .write(BYTES.subarray(0, 100_000), () => response.destroy());
  });
  const page = await openLink(url);
  const destination_root = bench.emptyFolder();
  failed(await download(page, { ref: page.control('Get'), destination_root }), 'browser_download_failed');
  failed(await download(page, { url, destination_root }), 'browser_download_failed');
  expect(readdirSync(destination_root)).toEqual([]);
});

test('an error page, and a click that downloads nothing, are not saved', async () => {
  const page = await bench.open('files/downloads.html');
  const destination_root = bench.emptyFolder();
  failed(await download(page, { url: site.url('/gone.pdf'), destination_root }), 'browser_download_failed');
  failed(await download(page, { ref: page.control('Do nothing'), destination_root, timeout_ms: 2000 }));
  expect(readdirSync(destination_root)).toEqual([]);
});

test('two tabs that download at once get each its own file', async () => {
  const slow = halfSent('first.bin');
  const [one, two] = [await openLink(slow.url), await openLink(site.file('second.txt', 'second'))];
  const first = download(one, { ref: one.control('Get') });
  const response = await slow.response();
  expectWhole(await download(two, { ref: two.control('Get') }), 'second');
  response.end(BYTES.subarray(100_000));
  expectWhole(await first);
});

test('a UTF-8 name is kept, and a second fetch overwrites nothing', async () => {
  const name = 'Übersicht 报告.txt';
  const page = await openLink(site.file(name, 'first'));
  const args = { ref: page.control('Get'), destination_root: bench.emptyFolder() };
  const first = await download(page, args);
  site.file(name, 'second');
  expectWhole(await download(page, args), 'second');
  expectWhole(first, 'first');
  expect(first.name).toBe(name);
});

test.each(['../../escape.txt', 'CON.txt', '.profile', 'a:b?.txt'])('the name %s is made safe', async (name) => {
  const url = site.route('/named', (_, response) => void response.writeHead(200, attachment(name, 4)).end('text'));
  const page = await openLink(url);
  const destination_root = bench.emptyFolder();
  const result = await download(page, { ref: page.control('Get'), destination_root });
  expectWhole(result, 'text');
  expect(path.dirname(result.path)).toBe(destination_root);
  expect(result.name).not.toMatch(/^\.|^CON\.|[:?]/i);
});

test('a folder or a name that leads outside is refused before the click', async () => {
  const page = await openLink(site.url('/files/data.bin'));
  const ref = page.control('Get');
  refused(await download(page, { ref, destination_root: bench.home }), 'path_not_allowed');
  refused(await download(page, { ref, name: '../outside.bin' }));
  refused(await download(page, { ref, destination_root: bench.file('not-a-folder', '') }));
  expect(site.requests).toHaveLength(1);
});

test.runIf(process.platform === 'linux')(
  'a 1 GB file arrives in flat memory, and outlives its session',
  { timeout: 300_000 },
  async () => {
    const megabyte = randomBytes(2 ** 20);
    const hash = createHash('sha256');
    const url = site.route('/large.bin', (_, response) => {
      response.writeHead(200, attachment('large.bin', 2 ** 30));
      return pipeline(
        Readable.from(Array(1024).fill(megabyte)).on('data', (chunk) => hash.update(chunk)),
        response,
      );
    });
    const mcp = await startMcp({ env: { ...process.env }, cwd: bench.folder });
    const peakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${mcp.pid}/status`, 'utf8'))![1]) / 1024;
    try {
      const state = ok(
        await mcp.call('browser_prepare', { allow_launch: true, url: site.page(`<a href="${url}">Get</a>`) }),
      );
      const before = peakMb();
      const result = confirmed(
        await mcp.call('browser_download', { ref: entry(state, 'link').ref, timeout_ms: 280_000 }),
      );
      expect(result).toMatchObject({ bytes: 2 ** 30, sha256: hash.digest('hex') });
      expect(peakMb() - before).toBeLessThan(150);
      ok(await mcp.call('end_session', {}));
      expect(statSync(result.path).size).toBe(2 ** 30);
    } finally {
      await mcp.close();
    }
  },
);

test('a sign-in page that comes in place of the file is no download', async () => {
  const signIn = site.page('<h1>Sign in</h1>');
  const url = site.route('/lapsed', (_, response) => void response.writeHead(302, { location: signIn }).end());
  const page = await bench.open(`<a href="${url}" download="report.pdf">Get</a>`);
  const folder = bench.emptyFolder();
  const result = await download(page, { ref: page.control('Get'), destination_root: folder });
  expect(failed(result, 'browser_download_failed').message).toContain('web page');
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  ['a click on a link to', (page) => page.click('Get')],
  ['a navigation to', (page) => page.call('browser_navigate', { url: new URL('/files/data.bin', page.url).href })],
])('%s a file waits for a browser that is slow to announce the download', async (_, act) => {
  const page = await openLink('/files/data.bin');
  const { deliver } = CdpSession.prototype;
  const slowed = vi.spyOn(CdpSession.prototype, 'deliver').mockImplementation(function (this: CdpSession, ...event) {
    if (event[0].startsWith('Browser.download')) setTimeout(() => deliver.apply(this, event), 500);
    else deliver.apply(this, event);
  });
  onTestFinished(() => slowed.mockRestore());
  const [{ download_id }] = confirmed(await act(page)).changes.downloads;
  expectWhole(await download(page, { download_id }));
});

test.each([
  ['an embed in a popup', (pdf) => `open('${site.page(`<embed src="${pdf}" type="application/pdf">`)}')`],
  [
    "another site's object in a popup",
    (pdf) => `open('${site.page(`<object data="${site.otherUrl(pdf)}" type="application/pdf"></object>`)}')`,
  ],
  [
    'a data address',
    () =>
      `document.body.append(Object.assign(document.createElement('embed'), { src: 'data:application/pdf;base64,${btoa(PDF)}' }))`,
  ],
  [
    'a blob in a frame',
    (pdf) =>
      `document.body.append(Object.assign(document.createElement('iframe'), { src: URL.createObjectURL(await (await fetch('${pdf}')).blob()) }))`,
  ],
])('a PDF that is only shown, by %s, is saved', async (_, showing) => {
  site.route('/slip', (_, response) => void response.writeHead(200, { 'content-type': 'application/pdf' }).end(PDF));
  const page = await bench.open(
    `<button id="show">Show</button><script>document.getElementById('show').onclick = async () => ${showing('/slip')}</script>`,
  );
  const result = await download(page, { ref: page.control('Show') });
  expectWhole(result, PDF);
  expect(result.name).toMatch(/\.pdf$/);
});

test("the caller's name for a file says what must come", async () => {
  const page = await openLink(site.file('export', '{"error":"Session expired"}'));
  const folder = bench.emptyFolder();
  const result = await download(page, { ref: page.control('Get'), destination_root: folder, name: 'March.pdf' });
  expect(failed(result, 'browser_download_failed').message).toContain('Session expired');
  expect(readdirSync(folder)).toEqual([]);
});
