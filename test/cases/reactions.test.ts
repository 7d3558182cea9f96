import { expect, test } from 'vitest';
import { confirmed, ok, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

test("a page's own polling does not confirm a dead button, and a request that a button makes is named", async () => {
  site.route('/status', () => 'idle');
  const page = await bench.open(`<button>Dead</button><button onclick="fetch('/save', { method: 'POST' })">Save</button>
    <script>setInterval(() => fetch('/status'), 40)</script>`);
  await site.request('/status');
  expect(ok(await page.click('Dead')).effect).toBe('suspected_noop');
  expect(ok(await page.click('Save'))).toMatchObject({
    effect: 'unverifiable',
    doubts: expect.arrayContaining([`the page made a request: POST ${site.url('/save')}`]),
  });
  expect(site.posts).toHaveLength(1);
});

test('a reaction in another frame confirms a click', async () => {
  const page = await bench.open(`<p id="out"></p><iframe srcdoc="<button onclick='parent.done()'>Pay</button>"></iframe>
    <script>done = () => (out.textContent = 'Paid')</script>`);
  await page.until('Pay');
  expect(confirmed(await page.click('Pay')).changes.outline).toContain('Paid');
});

test('keys do not follow the focus into another frame', async () => {
  const page = await bench.open(`<input aria-label="Card" oninput="frames[0].other.focus()">
    <iframe srcdoc="<input id=other aria-label=Other>"></iframe>`);
  await expect.poll(async () => (await page.look()).outline).toContain('Other');
  expect(await page.type('Card', '4242', { mode: 'keystrokes' })).toMatchObject({ status: 'failed', value: '4' });
  expect(await page.evaluate('frames[0].other.value')).toBe('');
});

test("a checkbox under the previous field's popup is filled, and the popup gets no click", async () => {
  const page = await bench.open(`<input aria-label="Date" onfocus="popup.hidden = false">
    <p><input id="agree" type="checkbox" aria-label="Agree"></p>
    <div id="popup" hidden style="position: absolute; inset: 35px 0 0" onclick="report('hit')">Calendar</div>`);
  confirmed(await page.fill({ Date: '2027-03-04', Agree: 'true' }));
  expect([await page.evaluate('agree.checked'), site.events('hit')]).toEqual([true, []]);
});
