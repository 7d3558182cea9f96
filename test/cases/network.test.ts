import { describe, expect, test } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { checkedCall, confirmed, entry, HEADED, ok, useBrowser } from '../support/browser.js';
import { startSite } from '../support/site.js';

const bench = useBrowser({ prepare: { permissions: ['notifications'] } });
const { site } = bench;
const basic = (user, password) => `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

describe('an HTTP sign-in', () => {
  function guarded(realm: string) {
    return site.route(`/${realm}/`, (request, response) => {
      if (request.headers.authorization === basic('ada', 'pässword')) return '<h1>Members only</h1>';
      response.statusCode = 401;
      response.setHeader('www-authenticate', `Basic realm="${realm}", charset="UTF-8"`);
      return '<h1>Denied</h1>';
    });
  }

  test('is a dialog, which comes again after a wrong password', async () => {
    const page = await bench.open(`<a href="${guarded('staff')}">Staff</a>`);
    expect(ok(await page.click('Staff')).changes.dialog.message).toContain('staff');
    const answer = (prompt_text) => page.call('browser_dialog', { action: 'accept', username: 'ada', prompt_text });
    const rejected = await answer('wrong');
    expect([rejected.status, rejected.effect, rejected.changes.dialog.kind]).toEqual(['failed', 'partial', 'sign_in']);
    const result = ok(await answer('pässword'));
    expect(JSON.stringify(result)).not.toContain('pässword');
    expect((await page.look()).outline).toContain('Members only');
  });

  test('can be dismissed', async () => {
    const page = await bench.open('<p>Start</p>');
    const url = site.otherUrl(new URL(guarded('board')).pathname);
    expect(ok(await page.call('browser_navigate', { url })).changes.dialog).toBeDefined();
    ok(await page.call('browser_dialog', { action: 'dismiss' }));
    await page.until('Denied');
    expect(site.requests.filter((request) => request.headers.authorization)).toEqual([]);
  });
});

test('a page has the permissions that browser_prepare named, and no others', async () => {
  const page = await bench.open(
    `<button onclick="Notification.requestPermission().then((state) => report('state', state))">Ask</button>`,
  );
  ok(await page.click('Ask'));
  expect(await site.event('state')).toBe('granted');
  expect(
    await page.evaluate(`navigator.permissions.query({ name: 'camera' }).then((status) => status.state)`),
  ).not.toBe('granted');
});

test.each([
  ['without', '', undefined],
  ['with', 'ada:p%40ss@', basic('ada', 'p@ss')],
  ['with a bare % in', 'ada:50%off@', basic('ada', '50%off')],
])('pages and downloads go through a proxy %s a password', async (_, credentials, authorization) => {
  // A plain HTTP proxy is asked for whole URLs, so a site can play one. The name resolves nowhere.
  const proxy = await startSite();
  proxy.route('/*', (request, response) => {
    if (request.headers['proxy-authorization'] !== authorization) {
      return void response.writeHead(407, { 'proxy-authenticate': 'Basic realm="proxy"' }).end();
    }
    if (request.path !== '/a.bin') return '<a href="/a.bin">By proxy</a>';
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('bytes');
  });
  const runtime = new Runtime({ headless: !HEADED, proxy: `http://${credentials}127.0.0.1:${proxy.port}` });
  try {
    const state = ok(
      await checkedCall(runtime, 'browser_prepare', { allow_launch: true, url: 'http://intranet.test/' }),
    );
    expect(
      confirmed(await checkedCall(runtime, 'browser_download', { ref: entry(state, 'link', 'By proxy').ref })).bytes,
    ).toBe(5);
    expect((await proxy.request('/a.bin')).host).toBe('intranet.test');
  } finally {
    await runtime.close();
    await proxy.close();
  }
});
