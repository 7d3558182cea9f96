import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { confirmed, entry, HEADED, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;
const read = async (args = {}) => ok(await bench.call('clipboard_read', { include_text: true, ...args }));

/** What a page gets when a person pastes. */
async function paste() {
  const page = await bench.open('files/paste.html');
  ok(await page.call('browser_press', { key: 'Mod+V', ref: page.control('Sheet') }));
  return site.event('pasted');
}

test('text makes the round trip, and a page can paste it', async () => {
  const text = '  Grüße 😀\n\t00123 ';
  expect(confirmed(await bench.call('clipboard_write', { text })).clipboard).toBe(HEADED ? 'system' : 'browser');
  expect(await read()).toMatchObject({ text, types: expect.arrayContaining(['text/plain']) });
  expect((await paste()).text).toBe(text);
});

test.each([
  ['Copy token', 'token-1234 é'],
  ['Copy key', 'key-5678 ✓'],
])('"%s" fills the clipboard, and the page gains no right to read it', async (name, text) => {
  const page = await bench.open('files/copy.html');
  ok(await page.click(name));
  await site.event('copied');
  expect((await read()).text).toBe(text);
  const permission = `navigator.permissions.query({ name: 'clipboard-read' }).then((status) => status.state)`;
  expect(await page.evaluate(permission)).not.toBe('granted');
});

test("a ref gives its element's whole text, however the outline cut it", async () => {
  const text = `Clause 9: ${'the tenant shall '.repeat(200)}pay.`;
  const page = await bench.open(
    `<p>${text}</p><input aria-label="IBAN" value="NO93 8601"><input type="password" aria-label="PIN" value="4711">`,
  );
  confirmed(await bench.call('clipboard_write', { ref: page.ref('paragraph') }));
  expect((await read()).text).toBe(text);
  confirmed(await bench.call('clipboard_write', { ref: page.control('IBAN') }));
  refused(await bench.call('clipboard_write', { ref: page.control('PIN') }));
  expect((await read()).text).toBe('NO93 8601');
});

test('a table pastes as cells, in which formulas and markup stay text', async () => {
  const page = await bench.open(
    `<table><tr><th>Item<th>Sum<tr><td>=1+1<td>-5<tr><td>&lt;img src=x&gt;<td>two<br>lines</table>`,
  );
  confirmed(await bench.call('clipboard_write', { ref: page.ref('table') }));
  const { text, cells, tags } = await paste();
  expect(text.trimEnd()).toBe(`Item\tSum\n'=1+1\t-5\n<img src=x>\t"two\nlines"`);
  expect(cells.slice(0, 2)).toEqual([
    ['Item', 'Sum'],
    ["'=1+1", '-5'],
  ]);
  expect(cells[2][0]).toBe('<img src=x>');
  expect(tags).not.toContain('img');
});

test('HTML and an image go in and come out', async () => {
  confirmed(await bench.call('clipboard_write', { html: '<b>Bold</b>' }));
  expect((await paste()).tags).toContain('b');
  const page = await bench.open('<p>Picture</p>');
  const dataUrl = await page.evaluate(
    `Object.assign(document.createElement('canvas'), { width: 31, height: 17 }).toDataURL()`,
  );
  confirmed(
    await bench.call('clipboard_write', {
      image_path: bench.file('in.png', Buffer.from(dataUrl.split(',')[1], 'base64')),
    }),
  );
  const image_out_file = path.join(bench.emptyFolder(), 'out.png');
  expect((await read({ image_out_file })).types).toContain('image/png');
  const png = readFileSync(image_out_file);
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([31, 17]);
});

test('using the clipboard opens no tab', async () => {
  const page = await bench.open('<input aria-label="Note">');
  confirmed(await bench.call('clipboard_write', { text: 'quiet' }));
  expect(confirmed(await page.type('Note', 'a')).changes?.tabs_opened).toBeUndefined();
  expect(await bench.tabs()).toHaveLength(2);
});

test('two headless sessions that copy at once each read their own', async () => {
  const texts = await Promise.all(
    ['left', 'right'].map(async (session) => {
      const url = site.page(
        `<button onclick="navigator.clipboard.writeText('${session}').then(() => report('copied'))">Copy</button>`,
      );
      const state = ok(await bench.call('browser_prepare', { session, allow_launch: true, headless: true, url }));
      ok(await bench.call('browser_click', { session, ref: entry(state, 'button').ref }));
      await expect.poll(() => site.events('copied').length, { timeout: 30_000 }).toBe(2);
      return (await read({ session })).text;
    }),
  );
  expect(texts).toEqual(['left', 'right']);
});
