// One job across two sites. What each has stored is the judge.
import { expect, test, vi } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { flowRunner } from './support.js';
import { BOOKS_CHECK, ORDER, posting, serveTwoSites, SHOP_CHECK } from './two-sites.js';

vi.setConfig({ testTimeout: 120_000 });
const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);

const rowsOf = (...rows: string[]) => ['name,account', ...rows, ''].join('\n');
const standing = ({ rows }: { rows: Record<string, string>[] }) =>
  rows.map(({ status, stage, check = '' }) => [status, stage, check].filter(Boolean).join(' '));

test('each stage is read back before the next, and a row that one site rejected goes on there', async () => {
  const sites = serveTwoSites(bench.site);
  const flow = sites.flowOf([...ORDER, ...posting()], { key: 'name', ...SHOP_CHECK }, BOOKS_CHECK);
  const first = await run(flow, rowsOf('Ada,4000', 'Bo,closed', 'Cy,4100'));
  expect(standing(first), first.text).toEqual(['done matches', 'incomplete books matches', 'done matches']);
  expect(first.rows[1]!.error).toBe('In books: The site rejected it: "No such account" It is saved in main.');
  expect(sites.signIns).toEqual(['shop', 'books']);

  const second = await run(flow, rowsOf('Ada,4000', 'Bo,4200', 'Cy,4100'), { out: first.out, resume: true });
  expect([second.ok, second.notReadBack], second.text).toEqual([true, 0]);
  expect(sites.orders.map(({ name }) => name)).toEqual(['Ada', 'Bo', 'Cy']);
  expect(sites.entries.map(({ number, account }) => `${number} ${account}`)).toEqual([
    'SO-101 4000',
    'SO-103 4100',
    'SO-102 4200',
  ]);
});
