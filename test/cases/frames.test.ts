import { expect, test } from 'vitest';
import { confirmed, entries, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

async function openNested() {
  const page = await bench.openUnseen('frames/nested.html?0');
  await page.until('End of level 3');
  return page;
}

test('cross-site frames, three deep, are shown in place', async () => {
  const page = await openNested();
  const order = page.state.outline.match(/(Start|End) of level \d/g).map((text) => text[0] + text.at(-1));
  expect(order).toEqual(['S0', 'S1', 'S2', 'S3', 'E3', 'E2', 'E1', 'E0']);
  expect(page.entry('button', 'Send 0').frame).toBe('main');
  expect(page.entry('button', 'Send 3').frame).not.toBe('main');
  expect(entries(await page.query('send 3'), 'button', 'Send 3')).toHaveLength(1);
});

test('refs work in padded and transformed frames at every depth', async () => {
  const page = await openNested();
  for (const level of [3, 1, 2, 0]) {
    confirmed(await page.type(`Field ${level}`, `text ${level}`));
    ok(await page.click(`Send ${level}`));
  }
  expect(site.events('sent')).toEqual([3, 1, 2, 0].map((level) => [level, `text ${level}`, true]));
});

test('one fill crosses frames', async () => {
  const page = await openNested();
  confirmed(await page.fill({ 'Field 0': 'outer', 'Field 3': 'inner' }));
  const value = 'document.querySelector("input").value';
  expect(await page.evaluate(value)).toBe('outer');
  expect(await page.evaluate(value, site.otherUrl('frames/nested.html?3'))).toBe('inner');
});

test('browser_read has the text of frames in place', async () => {
  const { text } = ok(await (await openNested()).call('browser_read'));
  expect(text).toMatch(/Start of level 0[^]*Start of level 3[^]*End of level 1[^]*End of level 0/);
});

test.each([
  ['below the fold', 'margin-top: 3000px'],
  ['rotated', 'margin: 150px; transform: rotate(120deg)'],
])('a button in a cross-site frame is hit: %s', async (_, style) => {
  const inner = site.page(`<div style="height: 900px"></div><button onclick="report('hit')">Pay</button>`);
  const page = await bench.open(`<iframe src="${site.otherUrl(new URL(inner).pathname)}" style="${style}"></iframe>`);
  await page.until('Pay');
  ok(await page.click('Pay'));
  expect(site.events('hit')).toHaveLength(1);
});

test('srcdoc, sandboxed and script-written frames work', async () => {
  const page = await bench.open(`<iframe srcdoc="<input aria-label=Inline>"></iframe>
    <iframe sandbox srcdoc="<input aria-label=Sandboxed>"></iframe><iframe></iframe>
    <script>frames[2].document.write('<input aria-label=Written>'); frames[2].document.close()</script>`);
  confirmed(await page.fill({ Inline: 'a', Sandboxed: 'b', Written: 'c' }));
  expect(await page.evaluate('[0, 2].map((n) => frames[n].document.querySelector("input").value)')).toEqual(['a', 'c']);
});

test('a layer in the parent covers a button in a frame', async () => {
  site.page(`<button onclick="report('hit')">Pay</button>`, '/pay');
  const page = await bench.open(`<iframe src="${site.otherUrl('/pay')}"></iframe>
    <div style="position: fixed; inset: 0" onclick="report('hit')">Please wait</div>`);
  await page.until('Pay');
  refused(await page.click('Pay', { timeout_ms: 2_000 }), 'browser_target_covered');
  expect(site.events('hit')).toEqual([]);
});

test('a frame that navigates makes its own refs stale, and no others', async () => {
  const inner = site.page(`<button onclick="report('hit', 'inner')">Pay</button>`, '/inner');
  const page = await bench.open(
    `<button onclick="report('hit', 'outer')">Help</button><iframe src="${inner}"></iframe>`,
  );
  await page.evaluate(`new Promise((loaded) =>
    Object.assign(document.querySelector('iframe'), { src: '${site.otherUrl('/inner')}', onload: () => loaded() }))`);
  refused(await page.click('Pay'), 'browser_ref_stale');
  ok(await page.click('Help'));
  await page.look();
  ok(await page.click('Pay'));
  expect(site.events('hit')).toEqual(['outer', 'inner']);
});

test('a lazy frame that never loaded has a placeholder', async () => {
  const page = await bench.open(`<h1>Venue</h1><div style="height: 30000px"></div>
    <iframe title="Street map" loading="lazy" src="${site.otherUrl('/map')}"></iframe>`);
  expect(page.state.outline).toContain('Street map');
  expect(site.requests.map((request) => request.path)).not.toContain('/map');
});

test.each(['before', 'after'])('calls work while a frame is held open %s its first bytes', async (when) => {
  site.route('/held', (_, response) => {
    if (when === 'after') response.writeHead(200, { 'content-type': 'text/html' }).write('<p>Loading'.padEnd(2000));
  });
  const page = await bench.open(`<input aria-label="Name"><button onclick="report('hit')">Save</button>
    <iframe src="${site.otherUrl('/held')}"></iframe>`);
  confirmed(await page.type('Name', 'Ada'));
  ok(await page.click('Save'));
  expect(ok(await page.call('browser_read')).text).toContain('Save');
  expect(site.events('hit')).toHaveLength(1);
});

test('a frozen frame leaves the rest readable, and absence unknown', async () => {
  site.page(`<p>Advert</p><script>onmessage = () => { report('frozen'); for (;;); }</script>`, '/advert');
  const page = await bench.open(`<button>Save</button><iframe src="${site.otherUrl('/advert')}"></iframe>`);
  await page.until('Advert');
  await page.evaluate(`frames[0].postMessage('', '*')`);
  await site.event('frozen');
  expect(entries(await page.look(), 'button', 'Save')).toHaveLength(1);
  expect(page.state.snapshot.complete).toBe(false);
  const result = await page.call('browser_verify', { expect: [{ text: 'Error', absent: true }], timeout_ms: 3000 });
  expect([result.status, result.error.code]).toEqual(['failed', 'expectation_failed']);
  expect(result.expect).toMatchObject([{ status: 'unknown' }]);
});

test('among many frames, a second match in the last one is not passed over', async () => {
  const frame = (name) =>
    `<iframe height=40 srcdoc="<button onclick='parent.report(&quot;hit&quot;)'>${name}</button>"></iframe>`;
  const others = Array.from({ length: 150 }, (_, index) => frame(`Other ${index}`));
  const page = await bench.open(`${frame('Pay')}${others.join('')}${frame('Pay')}
    <script>onload = () => report('loaded')</script>`);
  await site.event('loaded');
  refused(await page.call('browser_click', { find: 'Pay', timeout_ms: 40_000 }), 'target_ambiguous');
  expect(site.events('hit')).toEqual([]);
});
