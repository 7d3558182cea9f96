import { expect, test } from 'vitest';
import { ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();

/** Every part of a read, through its continuations. */
async function readAll(page, args = {}) {
  const parts = [ok(await page.call('browser_read', args))];
  while (parts.at(-1).continuation)
    parts.push(ok(await page.call('browser_read', { continuation: parts.at(-1).continuation })));
  return parts;
}

test('text is what a person sees, with preformatted space kept', async () => {
  const page = await bench.open('reading/article.html');
  const { text } = ok(await page.call('browser_read', { scope_ref: page.ref('article') }));
  expect(text).toContain('Swifts never land; see the survey.');
  expect(text).toContain('if (seen):\n    count  += 1');
  expect(text).toMatch(/Dawn\n+Dusk/);
  expect(text).not.toMatch(/Home|Hidden draft|Filtered out/);
});

test('Markdown has headings, links, lists, code and tables', async () => {
  const page = await bench.open('reading/article.html');
  const { text } = ok(await page.call('browser_read', { format: 'markdown' }));
  expect(text).toMatch(/^# Field notes$/m);
  expect(text).toContain(`Swifts **never** land; see [the survey](${bench.site.url('/swifts')}).`);
  expect(text).toMatch(/^[-*] +Dawn\n+[-*] +Dusk$/m);
  expect(text).toContain('```\nif (seen):\n    count  += 1\n```');
  expect(text).toMatch(/^\| Quay \\\| north \| 007 \| +\|$/m);
});

test('a table has its spans resolved and its hidden rows left out', async () => {
  const page = await bench.open('reading/article.html');
  const rows = async (role) => ok(await page.call('browser_read', { format: 'table', scope_ref: page.ref(role) })).rows;
  expect(await rows('table')).toEqual([
    ['Site', 'Birds', 'Birds'],
    ['Site', 'May', 'June'],
    ['Quay | north', '007', ''],
    ['Mill', '12', '12'],
  ]);
  expect(await rows('grid')).toEqual([
    ['Ring', 'Year'],
    ['A-17', '2021'],
  ]);
});

test('with two tables, or none, the caller is asked which', async () => {
  refused(
    await (await bench.open('reading/article.html')).call('browser_read', { format: 'table' }),
    'target_ambiguous',
  );
  refused(await (await bench.open('<p>Words</p>')).call('browser_read', { format: 'table' }));
});

test('long text comes in parts that join exactly', async () => {
  const text = Array.from({ length: 4000 }, (_, index) => `${index}😀😀`).join(' ');
  const parts = await readAll(await bench.open(`<p>${text}</p>`));
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.map((part) => part.text).join('')).toBe(text);
});

test('a long table comes in parts that miss no row', async () => {
  const parts = await readAll(await bench.openUnseen('snapshots/long-table.html'), { format: 'table' });
  const rows = parts.flatMap((part) => part.rows);
  expect(parts.length).toBeGreaterThan(2);
  expect(rows).toHaveLength(3001);
  expect(rows.at(-1)).toEqual(['Order 3000', 'Customer 3000', 'Cancel']);
});

test('shadow roots are read in the order that they show', async () => {
  const page = await bench.openUnseen('snapshots/shadow.html');
  expect(ok(await page.call('browser_read')).text).toMatch(
    /^Billing\s+Note\s*Save\s+Shipping\s+Note\s*Save\s+Vault\s+Note\s*Save$/,
  );
});

test('a part of a text ends with a whole line', async () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `Order ${index} costs 1234.50`);
  const parts = await readAll(await bench.open(`<pre>${lines.join('\n')}</pre>`));
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.flatMap((part) => part.text.trimEnd().split('\n'))).toEqual(lines);
});

test('a table with headers is not passed over for one in its cell, and a picture stands for its words', async () => {
  const page = await bench.open(`<table aria-label="Orders"><tr><th>Lines<th>State
    <tr><td><table><tr><td>Nut</table><td><img alt="Paid"></table>`);
  refused(await page.call('browser_read', { format: 'table' }), 'target_ambiguous');
  const { rows } = ok(await page.call('browser_read', { format: 'table', scope_ref: page.ref('table', 'Orders') }));
  expect(rows[1]).toEqual(['Nut', 'Paid']);
});

const ICON_STYLE = `<style>.fa::before { content: '\\f00c' } svg, img, .pic { display: inline-block; width: 16px; height: 16px }
  .pic { background: url(/tick.png) } .drawn::after { content: '✘' }</style>`;
const [TICK, CROSS] = ['<i class="fa fa-check text-success"></i>', '<i class="fa fa-times"></i>'];

test('a cell with only an icon has a value, unless the icon is a control', async () => {
  const cells = [
    [TICK, '✓'],
    [CROSS, '✗'],
    ['<i class="bi bi-x-lg"></i>', '✗'],
    ['<span class="material-icons">check_circle</span>', '✓'],
    ['<span class="material-icons">check_box_outline_blank</span>', '✗'],
    ['<b>close</b>', 'close'],
    ['<svg class="icon icon-tabler icon-tabler-check"></svg>', '✓'],
    ['<svg data-icon="xmark"></svg>', '✗'],
    ['<svg><use href="#circle-check"/></svg>', '✓'],
    ['<span role="img" aria-label="close-circle"><svg></svg></span>', '✗'],
    ['<img src="/icon-no.svg">', '✗'],
    ['<span class="pic"></span>', '✓'],
    ['<span class="drawn"></span>', '✗'],
    ['<input type="checkbox" disabled checked>', 'true'],
    ['<i class="fa fa-user-check"></i>', '[icon: fa-user-check]'],
    ['<svg></svg>', '[icon]'],
    ['<i class="fa fa-check" style="color: #2fb344"></i>', '✓'],
    ['<i class="fa fa-check" style="color: #ccc"></i>', '[icon: muted tick]'],
    ['<i class="fa fa-check" style="color: #dc3545"></i>', '[icon: muted tick]'],
    ['<i class="fa fa-check" style="opacity: 0.3"></i>', '[icon: muted tick]'],
    ['<i class="fa fa-check" style="opacity: 0"></i>', ''],
    [`<a href="/delete">${CROSS}</a>`, ''],
    [`<span style="cursor: pointer">${CROSS}</span>`, ''],
    [`<input type="checkbox">${TICK}`, ''],
  ];
  const body = cells.map(([html], at) => `<tr><td>${at}<td>${html}`).join('');
  const page = await bench.open(`${ICON_STYLE}<table><tr><th>No<th>Active${body}</table>`);
  const { rows } = ok(await page.call('browser_read', { format: 'table' }));
  expect(rows.slice(1).map(([, text]) => text)).toEqual(cells.map(([, text]) => text));
});

test('cards keep the icons that are values', async () => {
  const card = (name, icon) => `<li class="card"><h3><i class="fa fa-user"></i> ${name}</h3>
    <dl><dt>Active<dd>${icon}</dl>${icon}<button>${CROSS}</button>`;
  const page = await bench.open(`${ICON_STYLE}<ul>${card('Ann Lee', TICK)}${card('Bob Ray', CROSS)}</ul>`);
  const { columns, rows } = ok(await page.call('browser_read', { format: 'records' }));
  expect([columns, ...rows].map(String)).toEqual(['title,Active,icon', 'Ann Lee,✓,✓', 'Bob Ray,✗,✗']);
});

test('a table whose headers are in a table of their own is read, found and copied as one', async () => {
  const page = await bench.open(`<div><table><thead><tr><th>Item<th>Left<th></table></div>
    <div style="height: 40px; overflow: auto"><table><tr><td>Bolt<td>4<tr><td>Nut<td>9</table></div>`);
  for (const args of [{}, { scope: 'Left' }, { pages: 1 }]) {
    const { rows } = ok(await page.call('browser_read', { format: 'table', ...args }));
    expect(rows.map(String)).toEqual(['Item,Left', 'Bolt,4', 'Nut,9']);
  }
  ok(await page.call('clipboard_write', { ref: page.state.content_refs[0].ref }));
  expect(ok(await bench.call('clipboard_read', { include_text: true })).text).toMatch(/^Item\tLeft\nBolt\t4\nNut\t9/);
});
