import { describe, expect, test } from 'vitest';
import { confirmed, entry, ok, refused, useBrowser } from '../support/browser.js';
import { eventually } from '../support/site.js';

const bench = useBrowser();
const { site } = bench;
const BUTTON = `<main><button onclick="report('hit')">Save</button></main>`;

test('binding by pid is exact, and gives the same tabs', async () => {
  const page = await bench.open('<title>Ledger</title>');
  const { prepared_pid: pid, window_id } = bench.prepared;
  const bound = ok(await bench.call('get_browser_state', { pid, window_id }));
  expect(bound).toMatchObject({ mode: 'bind', binding_quality: 'exact', mutation_allowed: true });
  expect(bound.tabs).toContainEqual(expect.objectContaining({ tab_id: page.tabId, title: 'Ledger', url: page.url }));
});

test('a new full snapshot, or a navigation, makes refs stale', async () => {
  const page = await bench.open(BUTTON);
  const ref = page.control('Save');
  await page.look();
  refused(await page.call('browser_click', { ref }), 'browser_ref_stale');
  ok(await page.call('browser_navigate', { history: 'reload' }));
  refused(await page.click('Save'), 'browser_ref_stale');
  expect(site.events('hit')).toEqual([]);
});

test('query, scope_ref, continuation and changes leave refs valid', async () => {
  const page = await bench.open(
    `${BUTTON}<button onclick="this.after('More')">More</button>${'<p><a href="#">Link</a></p>'.repeat(500)}`,
  );
  await page.query('link');
  ok(await page.call('get_browser_state', { scope_ref: page.ref('main') }));
  ok(await page.call('get_browser_state', { continuation: page.state.snapshot.continuation }));
  confirmed(await page.click('More'));
  ok(await page.click('Save'));
  expect(site.events('hit')).toHaveLength(1);
});

test('a continuation goes stale with its snapshot', async () => {
  const page = await bench.open('<p><a href="#">Link</a></p>'.repeat(500));
  const { continuation } = page.state.snapshot;
  await page.look();
  refused(await page.call('get_browser_state', { continuation }));
});

test('a ref names its tab, and a tab_id that disagrees is refused', async () => {
  const page = await bench.open(BUTTON);
  const other = await bench.open(BUTTON);
  const ref = page.control('Save');
  refused(await other.call('browser_click', { ref }), 'target_mismatch');
  refused(await bench.call('browser_click', { x: 20, y: 20 }), 'browser_tab_required');
  expect(site.events('hit')).toEqual([]);
  ok(await bench.call('browser_click', { ref, x: 0, y: 0 }));
  expect(site.events('hit')).toHaveLength(1);
});

test.each(['button', '#save', 'p1:1', 'unissued'])('"%s" is no ref', async (given) => {
  const page = await bench.open(BUTTON);
  refused(await page.call('browser_click', { ref: given === 'unissued' ? `${page.state.snapshot.id}:9999` : given }));
  expect(site.events('hit')).toEqual([]);
});

describe('sessions', () => {
  test("one session's handles mean nothing in another, and end with it", async () => {
    const session = 'other';
    const mine = await bench.open(BUTTON);
    const theirs = ok(await bench.call('browser_prepare', { session, allow_launch: true, url: mine.url }));
    refused(await bench.call('browser_click', { session, ref: mine.control('Save') }));
    refused(await bench.call('get_browser_state', { session, tab_id: mine.tabId }), 'browser_tab_not_found');
    refused(await bench.call('get_browser_state', { session, target_id: bench.prepared.target_id }));
    ok(await bench.call('end_session', { session }));
    expect(() => process.kill(theirs.prepared_pid, 0)).toThrow();
    refused(await bench.call('browser_click', { session, ref: entry(theirs, 'button').ref }));
    expect(site.events('hit')).toEqual([]);
  });

  test('a named profile keeps its cookies, and a new one has none', async () => {
    const session = 'profile';
    const url = site.route(
      '/visit',
      (_, response) => (response.setHeader('set-cookie', 'seen=1; Max-Age=999'), '<p>Hi'),
    );
    const named = { mode: 'isolated_named', name: 'work' };
    for (const profile of [named, named, { mode: 'isolated_new' }]) {
      ok(await bench.call('browser_prepare', { session, allow_launch: true, profile, url }));
      ok(await bench.call('end_session', { session }));
    }
    expect(site.requests.map((request) => request.headers.cookie)).toEqual([undefined, 'seen=1', undefined]);
  });
});

test('calls on one tab take turns', async () => {
  const page = await bench.open('<input id="a" aria-label="A"><input id="b" aria-label="B">');
  const texts = { A: 'a'.repeat(30), B: 'b'.repeat(30) };
  const results = await Promise.all(
    Object.entries(texts).map(([name, text]) => page.type(name, text, { mode: 'keystrokes' })),
  );
  results.forEach(confirmed);
  expect(await page.evaluate('[a.value, b.value]')).toEqual(Object.values(texts));
});

test('a cancelled call sends no more keys, and frees the tab', async () => {
  const page = await bench.open('<textarea id="area" aria-label="Area"></textarea>');
  const cancel = new AbortController();
  const args = { ref: page.control('Area'), text: 'x'.repeat(50_000), mode: 'keystrokes', timeout_ms: 600_000 };
  const typing = bench.runtime.dispatch('browser_type', args, { signal: cancel.signal });
  await eventually(() => page.evaluate('area.value.length'));
  cancel.abort();
  expect(await typing).toMatchObject({ status: 'failed', effect: 'unknown', error: { code: 'operation_cancelled' } });
  confirmed(await page.type('Area', 'after', { replace: true }));
  expect(await page.evaluate('area.value')).toBe('after');
});

test("a page that replaces the DOM's built-ins does not mislead a call", async () => {
  const page =
    await bench.open(`<form><input name="children" aria-label="Children"><input name="matches" aria-label="Matches">
    <input name="getAttribute" hidden><input name="parentElement" hidden></form>${BUTTON}<script>
    Element.prototype.getBoundingClientRect = Document.prototype.elementFromPoint = Array.prototype.map = null</script>`);
  confirmed(await page.fill({ Children: '2', Matches: '3' }));
  ok(await page.click('Save'));
  expect(site.events('hit')).toHaveLength(1);
});
