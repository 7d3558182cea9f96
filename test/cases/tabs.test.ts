import { describe, expect, test } from 'vitest';
import { confirmed, entry, failed, ok, refused, useBrowser } from '../support/browser.js';
import { eventually } from '../support/site.js';

const bench = useBrowser();
const { site } = bench;
const tabIds = async () => (await bench.tabs()).map((tab) => tab.tab_id);

describe('navigation', () => {
  test('answers the final URL and the HTTP status', async () => {
    const page = await bench.open('<p>Start</p>');
    const end = site.page('<title>End</title><button>Arrived</button>');
    const url = site.route('/moved', (_, response) => void response.writeHead(302, { location: end }).end());
    const result = ok(await page.call('browser_navigate', { url, include_snapshot: true }));
    expect(result).toMatchObject({ url: end, http_status: 200 });
    expect(entry(result, 'button').name).toBe('Arrived');
    expect(await page.call('browser_navigate', { url: site.url('/nowhere') })).toMatchObject({ http_status: 404 });
  });

  test('goes back, forward and again, and refs work on a page that comes back', async () => {
    const page = await bench.open(`<button onclick="report('hit')">First</button>`);
    const second = site.otherUrl(new URL(site.page('<p>Second</p>')).pathname);
    const go = async (args) => ok(await page.call('browser_navigate', args)).url;
    await go({ url: second });
    expect(await go({ history: 'back' })).toBe(page.url);
    await page.look();
    ok(await page.click('First'));
    expect([await go({ history: 'forward' }), await go({ history: 'reload' })]).toEqual([second, second]);
    refused(await page.call('browser_navigate', { history: 'forward' }));
    expect(site.events('hit')).toHaveLength(1);
  });

  test('a move within the page returns without a load', async () => {
    const page = await bench.open('<h2 id="end">End</h2>');
    expect(ok(await page.call('browser_navigate', { url: `${page.url}#end` })).url).toBe(`${page.url}#end`);
    expect(site.requests).toHaveLength(1);
  });

  test.each(['javascript:report("ran")', 'data:text/html,<p>Hello', 'chrome://version', 'file', 'view-source'])(
    '%s is refused',
    async (given) => {
      const page = await bench.open('<p>Start</p>');
      const url =
        { file: `file://${bench.file('a.html', 'x')}`, 'view-source': `view-source:${page.url}` }[given] ?? given;
      refused(await page.call('browser_navigate', { url }));
      refused(await bench.call('browser_tabs', { action: 'open', url }));
      expect([(await page.look()).page.url, site.events('ran')]).toEqual([page.url, []]);
    },
  );

  test('a dropped connection fails, by URL and by link', async () => {
    const url = site.route('/dropped', (_, response) => void response.destroy());
    const page = await bench.open(`<a href="${url}">Report</a>`);
    expect(JSON.stringify(await page.click('Report'))).toContain('ERR_EMPTY_RESPONSE');
    expect(failed(await page.call('browser_navigate', { url }), 'browser_navigation_failed').message).toContain('ERR_');
  });

  test('a server that never answers times out, and the tab goes on', async () => {
    const page = await bench.open('<p>Start</p>');
    failed(
      await page.call('browser_navigate', { url: site.route('/never', () => {}), timeout_ms: 1000 }),
      'operation_timeout',
    );
    ok(await page.call('browser_navigate', { url: site.page('<p>Next</p>') }));
    expect((await page.look()).outline).toContain('Next');
  });
});

describe('tabs that a page opens', () => {
  test('a _blank link is reported, and the caller stays where it was', async () => {
    const help = site.page('<title>Help</title><p>Manual</p>');
    const page = await bench.open(`<a href="${help}" target="_blank">Help</a><input id="note" aria-label="Note">`);
    const { changes } = confirmed(await page.click('Help'));
    expect(changes.tabs_opened).toMatchObject([{ url: help }]);
    confirmed(await page.type('Note', 'still here'));
    expect(await page.evaluate('note.value')).toBe('still here');
    expect((await bench.adopt(changes.tabs_opened[0]).look()).outline).toContain('Manual');
    refused(await bench.call('get_browser_state'), 'browser_tab_required');
  });

  test('a late window.open is reported by the next call, once', async () => {
    const late = site.page('<script>report("opened")</script>');
    const page = await bench.open(`<button onclick="window.armed = true">Export</button><input aria-label="Note">`);
    ok(await page.click('Export'));
    await page.evaluate(`void window.open('${late}')`);
    await site.event('opened');
    expect(confirmed(await page.type('Note', 'a')).changes.tabs_opened).toMatchObject([{ url: late }]);
    expect(confirmed(await page.type('Note', 'b')).changes?.tabs_opened).toBeUndefined();
  });

  test('a sign-in popup opens, is worked, and closes itself', async () => {
    site.page(`<button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`, '/sign-in');
    const page =
      await bench.open(`<button onclick="window.open('${site.otherUrl('/sign-in')}', '', 'width=400,height=400')">Sign in</button>
      <p id="out"></p><script>onmessage = (event) => (out.textContent = event.data)</script>`);
    const popup = bench.adopt(confirmed(await page.click('Sign in')).changes.tabs_opened[0]);
    await popup.until('Allow');
    expect(confirmed(await popup.click('Allow')).changes.tabs_closed).toEqual([popup.tabId]);
    await page.until('Signed in');
    refused(await popup.call('get_browser_state'), 'browser_tab_not_found');
  });

  test('a popup that opens with an alert hangs nothing', async () => {
    const popup = site.page(`<script>alert('Welcome'); report('passed')</script>`);
    const page = await bench.open(`<button onclick="window.open('${popup}')">Open</button>`);
    const [{ tab_id }] = ok(await page.click('Open')).changes.tabs_opened;
    await eventually(async () => (await bench.call('browser_dialog', { action: 'inspect', tab_id })).present);
    ok(await bench.call('browser_dialog', { action: 'accept', tab_id }));
    await site.event('passed');
  });
});

test('select makes a tab the active one, and one behind it still takes input', async () => {
  const behind = await bench.open(
    `<button onclick="requestAnimationFrame(() => (this.textContent = 'Done'))">Go</button>`,
  );
  const front = await bench.open('<p>Front</p>');
  ok(await front.call('browser_tabs', { action: 'select' }));
  confirmed(await behind.click('Go'));
  expect(await behind.evaluate('document.body.innerText')).toBe('Done');
  expect((await bench.tabs()).filter((tab) => tab.active)).toMatchObject([{ tab_id: front.tabId }]);
});

test('an endless loop gives a timely error, and other tabs, listing and closing work', async () => {
  const other = await bench.open('<input aria-label="Note">');
  const page = await bench.open(`<button onclick="report('hit'); for (;;);">Spin</button>`);
  const result = await page.click('Spin', { timeout_ms: 3000 });
  expect(result).toMatchObject({ status: 'failed', effect: 'unknown', error: { code: 'operation_timeout' } });
  refused(await page.click('Spin', { timeout_ms: 500 }), 'operation_timeout');
  confirmed(await other.type('Note', 'alive'));
  expect(await tabIds()).toContain(page.tabId);
  ok(await page.call('browser_tabs', { action: 'close' }));
  expect(await tabIds()).not.toContain(page.tabId);
  expect(site.events('hit')).toHaveLength(1);
});
