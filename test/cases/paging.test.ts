import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ok, useBrowser } from '../support/browser.js';
import { KINDS, recordsOf, serveList, type Kind, type ListOptions } from '../support/lists.js';

const bench = useBrowser();
const { site } = bench;
const HEADERS = ['Code', 'Name', 'Phone'];

async function readAll(kind: Kind, records: string[][], options: Partial<ListOptions> = {}, args = {}) {
  const page = await bench.openUnseen(serveList(site, kind, records, { size: 10, ...options }));
  return { page, read: ok(await page.call('browser_read', { pages: 'all', ...args })) };
}

test.each(KINDS)('a table is read to its end by %s', async (kind) => {
  const records = recordsOf(kind === 'virtual' ? 120 : 25);
  const { read } = await readAll(kind, records, {}, { format: 'table' });
  expect([read.missing, read.complete, read.rows]).toEqual([undefined, true, [HEADERS, ...records]]);
});

test.each(['numbers', 'more', 'virtual'] as const)('cards are read to their end by %s', async (kind) => {
  const records = recordsOf(kind === 'virtual' ? 120 : 21);
  const { read } = await readAll(kind, records, { cards: true }, { format: 'records' });
  expect([read.missing, read.rows]).toEqual([undefined, records]);
  expect(read.columns.slice(1)).toEqual(['name', 'phone']);
});

test('a number of pages stops there, and all of them start again from the first', async () => {
  const records = recordsOf(25);
  const { page, read } = await readAll('next', records, { total: true }, { pages: 2 });
  expect([read.complete, read.more_pages, read.rows.length]).toEqual([false, true, 21]);
  expect(ok(await page.call('browser_read', { pages: 'all' })).rows).toEqual([HEADERS, ...records]);
});

describe('nothing comes twice or goes missing unsaid', () => {
  test('when a record is added in front while the list is read', async () => {
    const records = recordsOf(25);
    const onPage = (page: number) => void (page === 2 && records.unshift(['R-0', 'New', '0']));
    const { read } = await readAll('numbers', records, { total: true, onPage });
    expect([read.complete, read.rows.slice(1)]).toEqual([false, recordsOf(25)]);
    expect(read.missing).toContain('from 25 to 26');
  });

  test('when a record is added that makes another page', async () => {
    const records = recordsOf(20);
    const onPage = (page: number) => void (page === 2 && records.length === 20 && records.push(['R-21', 'New', '0']));
    const { read } = await readAll('numbers', records, { total: true, onPage });
    expect([read.complete, read.missing]).toEqual([false, expect.stringContaining('from 20 to 21')]);
  });

  test('when two records on either side of a page break are alike', async () => {
    const records = recordsOf(15).with(10, recordsOf(10)[9]);
    const { read } = await readAll('numbers', records, { total: true });
    expect([read.complete, read.rows.slice(1)]).toEqual([true, records]);
  });

  test.each([
    ['numbers', 'HTTP 500'],
    ['scroll', 'request for more of it failed'],
  ] as const)('when a page of %s fails', async (kind, cause) => {
    const { read } = await readAll(kind, recordsOf(35), { onPage: (page) => (page === 3 ? 500 : undefined) });
    expect([read.complete, read.rows.length, read.missing]).toEqual([false, 21, expect.stringContaining(cause)]);
  });
});

test("a form's own Next is not pressed, unless it is named", async () => {
  const page = await bench.openUnseen(
    '<form method="post"><table><tr><th>A<th>B<tr><td>1<td>2</table><button>Next</button></form>',
  );
  expect(ok(await page.call('browser_read', { pages: 'all' })).rows).toHaveLength(2);
  expect(site.posts).toEqual([]);
});

test('next names a control that is not plain', async () => {
  const second = site.page('<table><tr><th>A<th>B<tr><td>3<td>4</table>');
  const page = await bench.openUnseen(`<table><tr><th>A<th>B<tr><td>1<td>2</table><a href="${second}">Onwards!</a>`);
  expect(
    ok(await page.call('browser_read', { pages: 'all', next: 'Onwards!' }))
      .rows.flat()
      .join(''),
  ).toBe('AB1234');
});

test('cards with optional parts keep their columns, and are told from the menu around them', async () => {
  const product = (name: string, extra = '') =>
    `<div class="col"><article><a href="/p/${name}"><h2>${name}</h2></a>${extra}<dl><dt>Price<dd>5 €</dl><p class="note">In <b>good</b> shape</p></article></div>`;
  const menu = ['Home', 'Shop', 'About us', 'Contact', 'Careers', 'Press'].map((name) => `<li><a href="#">${name}</a>`);
  const page = await bench.openUnseen(
    `<nav><ul>${menu.join('')}</ul></nav><div class="row">${product('Desk')}${product('Lamp', '<span class="badge">Sale</span>')}</div><div class="row">${product('Sofa')}</div>`,
  );
  const { columns, rows } = ok(await page.call('browser_read', { format: 'records' }));
  expect(columns).toEqual(['title', 'Price', 'note', 'link', 'badge']);
  expect(rows).toEqual(
    ['Desk', 'Lamp', 'Sofa'].map((name) => [
      name,
      '5 €',
      'In good shape',
      site.url(`/p/${name}`),
      name === 'Lamp' ? 'Sale' : '',
    ]),
  );
});

test('out_file gets every row, overwrites nothing, and stays within the policy', async () => {
  const taken = bench.file('people.json', 'mine');
  const { page, read } = await readAll('numbers', recordsOf(12), {}, { out_file: 'people.json' });
  expect([read.path, read.row_count, read.rows]).toEqual([path.join(bench.folder, 'people (1).json'), 12, undefined]);
  expect(JSON.parse(readFileSync(read.path, 'utf8')).at(-1)).toEqual({
    Code: 'R-12',
    Name: 'Name 4',
    Phone: '+49 30 11',
  });
  expect(readFileSync(taken, 'utf8')).toBe('mine');
  const outside = await page.call('browser_read', { out_file: path.join(bench.home, 'people.csv') });
  expect(outside.error.code).toBe('path_not_allowed');
});

test('messages are what the page says, each with its field', async () => {
  const page = await bench.openUnseen(`<p role="alert">Not saved.</p><form>
    <div class="row errors"><ul class="errorlist"><li>Too long.</ul><label>Name: <input></label></div>
    <div><label>City <input></label><span class="error" hidden>Required.</span></div></form>`);
  expect(ok(await page.call('browser_read', { format: 'messages' })).text).toBe('Not saved.\nName: Too long.');
});
