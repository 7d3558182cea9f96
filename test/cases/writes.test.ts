// What an action and a flow are told of the requests that may have changed something on a site.
import { describe, expect, test } from 'vitest';
import { confirmed, ok, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

const SIGN_IN = '<form method="post"><input name="user"><input type="password" name="pass"></form>';
const answering = (path: string, status: number, body: unknown, headers: object = {}) =>
  site.route(path, (_, response) => {
    const type = typeof body === 'string' ? 'text/html' : 'application/json';
    response.writeHead(status, { 'content-type': type, ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
const post = (url: string, body: unknown = {}, options = '') =>
  `fetch('${url}', { method: 'POST', body: JSON.stringify(${JSON.stringify(body)}), ${options} })`;
/** It says Saved whatever the site answers. */
const hopeful = (script: string) =>
  `<input id="field" aria-label="Name"><button id="save">Save</button><script>save.onclick = () => { save.after('Saved'); ${script} }</script>`;

async function saving(script: string, name?: string) {
  const page = await bench.open(hopeful(script));
  if (name) ok(await page.fill({ Name: name }));
  const { mark } = ok(await page.call('browser_writes'));
  const clicked = ok(await page.click('Save'));
  return { page, clicked, ...ok(await page.call('browser_writes', { since: mark, wait_ms: 10_000 })) };
}

describe('a refused write keeps a click from confirmed', () => {
  test('whatever its path says, and with the words of the server', async () => {
    const url = answering('/parcels/7/tracking', 422, { errors: { code: ['is taken'] } });
    const { clicked, writes } = await saving(post(url));
    expect(clicked).toMatchObject({
      effect: 'unverifiable',
      changes: { failed_requests: [{ request: `POST ${url}`, http_status: 422, message: 'code: is taken' }] },
    });
    expect(writes).toMatchObject([{ outcome: 'refused', refused_by: 'http', nothing_stored: true, cause: 'action' }]);
  });

  test.each([
    ['reads', '.then((answer) => answer.json())'],
    ['never reads', ''],
  ])('by a 200 whose body the page %s', async (_, reading) => {
    const url = answering('/api', 200, { success: false, msg: 'No stock' }, { 'cache-control': 'no-store' });
    const { clicked, writes } = await saving(post(url) + reading);
    expect(clicked).toMatchObject({ effect: 'unverifiable', changes: { failed_requests: [{ message: 'No stock' }] } });
    expect(writes).toMatchObject([{ outcome: 'refused', refused_by: 'body' }]);
    expect(writes[0].nothing_stored).toBeUndefined();
  });

  test('by a redirect to a sign-in page, from a script or a form', async () => {
    site.page(SIGN_IN, '/door');
    const url = answering('/orders', 302, '', { location: '/door?to=/orders' });
    const { clicked, writes } = await saving(post(url));
    expect(clicked.effect).toBe('unverifiable');
    expect(writes).toMatchObject([{ refused_by: 'sign_in', nothing_stored: true }]);
    const form = await bench.open(`<form method="post" action="${url}"><button>Save</button></form>`);
    expect(ok(await form.click('Save'))).toMatchObject({
      effect: 'unverifiable',
      changes: { failed_requests: [{ error: 'redirected to a sign-in page' }] },
    });
  });

  test('but not where signing out leads to that page', async () => {
    const url = answering('/leave', 302, '', { location: site.page(SIGN_IN) });
    const page = await bench.open(`<form method="post" action="${url}"><button>Abmelden</button></form>`);
    expect(confirmed(await page.click('Abmelden')).changes.failed_requests).toBeUndefined();
  });

  test.each([
    ['a worker', (send) => `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(send)}])))`],
    ['a callback that is not followed', (send) => `new ResizeObserver(() => (window.sent ??= ${send})).observe(save)`],
  ])('sent by %s', async (_, sending) => {
    const url = answering('/api', 500, {});
    const page = await bench.open(hopeful(sending(`${post(url)}.then(() => fetch('${site.url('/shown')}'))`)));
    site.page('', '/shown');
    const { mark } = ok(await page.call('browser_writes'));
    const clicking = page.click('Save', { expect: [{ text: 'Over' }] });
    await site.request('/shown');
    await page.evaluate(`save.after('Over')`);
    expect(ok(await clicking).effect).toBe('unverifiable');
    expect(ok(await page.call('browser_writes', { since: mark })).writes).toMatchObject([
      { outcome: 'refused', cause: 'unknown' },
    ]);
  });

  test('also where what was expected came', async () => {
    const page = await bench.open(hopeful(post(answering('/busy', 503, 'Later', { 'retry-after': '7' }))));
    const { mark } = ok(await page.call('browser_writes'));
    expect(ok(await page.click('Save', { expect: [{ text: 'Saved' }] })).effect).toBe('unverifiable');
    const { writes } = ok(await page.call('browser_writes', { since: mark }));
    expect(writes).toMatchObject([{ http_status: 503, retry_after_ms: 7000, message: 'Later' }]);
  });

  test('unless the page sends it again, and the site takes it', async () => {
    let count = 0;
    const url = site.route('/token', (_, response) => void response.writeHead(count++ ? 200 : 401).end());
    const { clicked, writes } = await saving(`${post(url)}.then(() => ${post(url)})`);
    confirmed(clicked);
    expect(writes.map(({ outcome }) => outcome)).toEqual(['refused', 'accepted']);
    expect(writes[0].fingerprint).toBe(writes[1].fingerprint);
  });
});

const AS_JSON = `headers: { 'content-type': 'application/json' }`;
const failingAcrossSites = () =>
  site.route('/in', ({ method }, response) => {
    const allowed = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
    response.writeHead(method === 'OPTIONS' ? 204 : 500, allowed).end();
  });

describe('a request to another site', () => {
  const failing = () => site.otherUrl(new URL(failingAcrossSites()).pathname);

  test('is no write where the page does not read its answer', async () => {
    const url = failing();
    const { clicked, writes } = await saving(
      `${post(url, {}, "mode: 'no-cors'")}; ${post(url)}; ${post(url, {}, AS_JSON)}; navigator.sendBeacon('/in')`,
    );
    expect(confirmed(clicked).changes.failed_requests).toBeUndefined();
    expect(writes).toEqual([]);
  });

  test('is one where the page looks at its answer', async () => {
    const { clicked, writes } = await saving(`${post(failing())}.then((answer) => answer.ok)`);
    expect(clicked.effect).toBe('unverifiable');
    expect(writes).toMatchObject([{ outcome: 'refused' }]);
  });

  test('is one where it holds what was entered', async () => {
    const { clicked, writes } = await saving(post(failing(), { name: 'Ada' }), 'Ada');
    expect(clicked.effect).toBe('unverifiable');
    expect(writes).toMatchObject([{ outcome: 'refused', carries_input: true }]);
  });
});

test('reads by POST are no writes', async () => {
  const url = answering('/rpc', 200, { result: [] });
  const reads = [{ query: '{ orders { id } }' }, { method: 'model.party.search', params: [] }, { page: 2, size: 10 }];
  const { writes } = await saving(reads.map((body) => post(url, body)).join(';'));
  expect(writes).toEqual([]);
});

test('a write that is queued is waited for, and one that the page left behind stays unanswered', async () => {
  const url = site.route('/held', () => undefined);
  const page = await bench.open(hopeful(''));
  const { mark } = ok(await page.call('browser_writes'));
  ok(await page.click('Save'));
  const waiting = page.call('browser_writes', { since: mark, at_least: 1, wait_ms: 20_000 });
  await page.evaluate(`void ${post(url)}.catch(() => {})`);
  await site.request('/held');
  ok(await page.call('browser_navigate', { url: site.page('<h1>Next</h1>') }));
  const { writes } = ok(await waiting);
  expect(writes).toMatchObject([{ outcome: 'unanswered' }]);
  expect(writes[0].open).toBeUndefined();
});

test("a form's post is accepted by its redirect, in a popup too", async () => {
  const url = answering('/add', 303, '', { location: site.page('<h1>Added</h1>') });
  const page = await bench.open(`<form method="post" action="${url}" target="other"><button>Save</button></form>`);
  const { mark } = ok(await page.call('browser_writes'));
  confirmed(await page.click('Save'));
  const { writes } = ok(await page.call('browser_writes', { since: mark, at_least: 1, wait_ms: 10_000 }));
  expect(writes).toMatchObject([{ outcome: 'accepted', http_status: 303, redirected: true }]);
});

test('an answer from the cache is told, and can be asked of the server instead', async () => {
  const url = answering('/list', 200, '<h1>List</h1>', { 'cache-control': 'max-age=600' });
  const page = await bench.open(url);
  const load = async (args = {}) => {
    ok(await page.call('browser_navigate', { url: 'about:blank' }));
    const { mark } = ok(await page.call('browser_writes'));
    ok(await page.call('browser_navigate', { url, ...args }));
    const { from_cache } = ok(await page.call('browser_writes', { since: mark }));
    return [from_cache, site.requests.filter(({ path }) => path === '/list').length];
  };
  expect([await load(), await load({ no_cache: true }), await load()]).toEqual([
    [true, 1],
    [false, 2],
    [true, 2],
  ]);
});
