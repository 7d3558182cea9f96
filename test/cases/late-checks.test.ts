// Pages that turn a value or a change down a moment after it was made.
import { expect, test } from 'vitest';
import { confirmed, useBrowser } from '../support/browser.js';

const bench = useBrowser();

const debounced = (ms: number, check: string) => `clearTimeout(this.t); this.t = setTimeout(() => { ${check} }, ${ms})`;

test('text that a debounced check cuts short is not confirmed', async () => {
  const page = await bench.open(
    `<label>Code <input oninput="${debounced(300, 'this.value = this.value.slice(0, 2)')}"></label>`,
  );
  expect(await page.type('Code', 'hello')).toMatchObject({ effect: 'partial', value: 'he' });
  expect(await page.fill({ Code: 'again' })).toMatchObject({ effect: 'partial', fields: [{ value: 'ag' }] });
});

test('a choice that a timer puts back is not confirmed, in a shadow root too', async () => {
  const page = await bench.open(`<div id="host"></div><script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<label><input type="checkbox">Agree</label><select aria-label="Size"><option>S<option>M</select>';
    const [box, select] = host.shadowRoot.querySelectorAll('input,select');
    box.onchange = () => setTimeout(() => (box.checked = false), 200);
    select.onchange = () => setTimeout(() => (select.value = 'S'), 200);
  </script>`);
  expect(await page.fill({ Agree: 'true' })).toMatchObject({ effect: 'partial', fields: [{ value: 'false' }] });
  expect(await page.fill({ Size: 'M' })).toMatchObject({ effect: 'partial', fields: [{ value: 'S' }] });
});

test("a debounced message comes with the result, and the page's timers are left as they were", async () => {
  const page = await bench.open(`<script>const before = [setTimeout, clearTimeout]</script>
    <label>User <input oninput="${debounced(250, "note.textContent = 'That name is taken'")}"></label><p id="note"></p>`);
  expect(confirmed(await page.type('User', 'admin')).changes.outline).toContain('That name is taken');
  await page.look();
  expect(await page.evaluate('before[0] === setTimeout && before[1] === clearTimeout')).toBe(true);
});

test('a field that another one empties is said to be empty', async () => {
  const page = await bench.open(
    `<label>Country <input oninput="city.value = ''"></label><label>City <input id="city" value="Oslo"></label>`,
  );
  expect(confirmed(await page.type('Country', 'Peru')).changes.outline).toMatch(/"City" \S+ now empty/);
});

test('a request that the server turns down is reported once, though the page shows nothing', async () => {
  const page = await bench.open(`<button onclick="fetch('/no-such-route?id=7')">Save</button>
    <button onclick="this.after('done')">Other</button>`);
  expect((await page.click('Save')).changes.failed_requests).toEqual([
    { request: `GET ${bench.site.url('/no-such-route')}`, http_status: 404, message: 'Not found' },
  ]);
  expect((await page.click('Other')).changes.failed_requests).toBeUndefined();
});
