import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { firstPageOf, stepBetween } from '../../src/contract/page-address.js';
import { positionIn } from '../../src/language/list-position.js';

test.each([
  ['Showing 11 to 20 of 57 entries (filtered from 100 total entries)', { range: { from: 11, to: 20, total: 57 } }],
  ['(11-20/132)', { range: { from: 11, to: 20, total: 132 } }],
  ['全132件中 11～20件', { range: { from: 11, to: 20, total: 132 } }],
  ['11 - 20 sur 1 234', { range: { from: 11, to: 20, total: 1234 } }],
  ['Showing rows 0 - 9 (132 total)', { range: { from: 1, to: 10, total: 132 } }],
  ['1–50 of 132', { range: { from: 1, to: 50, total: 132 } }],
  ['11–20 of 1,000+', { range: { from: 11, to: 20 } }],
  ['11 - 20', { range: { from: 11, to: 20 } }],
  ['Page 1 of 10', { fraction: { part: 1, whole: 10, isPlain: true } }],
  ['3 open, 12 closed', { fraction: { part: 3, whole: 12, isPlain: false } }],
  ['1,320 results', { count: { value: 1320, isPlain: true } }],
  ['10 items per page', { count: { value: 10, isPlain: false } }],
  ['0 of 10 selected', {}],
  ['2027-01-10 at 1:10', {}],
])('beside 10 records, %j', (text, position) => {
  expect(positionIn(text, 10)).toEqual(position);
});

test("a range is read in each of MUI's languages", () => {
  const packs = Object.entries<any>(createRequire(import.meta.url)('@mui/material/locale'));
  const range = { from: 1001, to: 1025, total: 12_345 };
  const texts = packs.flatMap(
    ([, pack]) =>
      pack.components?.MuiTablePagination?.defaultProps.labelDisplayedRows?.({ ...range, count: range.total }) ?? [],
  );
  expect(texts.length).toBeGreaterThan(40);
  for (const text of texts) expect(positionIn(text, 25), text).toEqual({ range });
});

const at = (address: string) => new URL(address, 'https://example.com/orders/').href;

test.each([
  ['', '?page=2', 'on'],
  ['?sivu=2&q=a', '?q=a&sivu=3', 'on'],
  ['', '?x=25', 'on'],
  ['', '?offset=25&limit=25', 'on'],
  ['page/2/', 'page/3/', 'on'],
  ['#/list?page=2', '#/list?page=3', 'on'],
  ['?page=2', './', 'back'],
  ['?after=k3', '?before=k4', 'back'],
  ['', '?page=9', 'far'],
  ['', '?c=eyJpZCI6MjV9', 'cursor'],
  ['?c=eyJpZCI6MjV9', '', 'cursor'],
  ['?subject=printer', '', 'elsewhere'],
  ['?page=2', '?page=2#top', 'nowhere'],
  ['?page=2', '?sort=name', 'elsewhere'],
  ['', '?page=1&per_page=50', 'elsewhere'],
  ['', '?archived=1', 'elsewhere'],
  ['', '?format=csv', 'elsewhere'],
  ['', '?day=2027-03-04', 'elsewhere'],
  ['', '/help', 'elsewhere'],
])('from %j, %j leads %s', (here, there, leads) => {
  expect(stepBetween(at(here), at(there), 25).leads).toBe(leads);
});

test.each([
  ['?q=a&page=3', '?q=a'],
  ['page/3/', './'],
  ['?from=2027&customer=3', undefined],
  ['?page=customers', undefined],
])('the first page of %j is %j', (address, first) => {
  expect(firstPageOf(at(address))).toBe(first && at(first));
});
