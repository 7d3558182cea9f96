// One job across two sites. What each has stored is the judge.
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { useBrowser } from '../support/browser.js';
import { sha256 } from '../support/site.js';
import { flowRunner, resultsIn, sidehand } from './support.js';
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

  sites.entries[1]!.account = '9999';
  const numbered = 'name,account,number\nAda,4000,SO-101\nCy,4100,SO-103\nDee,4300,SO-104';
  const checked = await run(flow, numbered, { checkOnly: true });
  expect(standing(checked)).toEqual(['done matches', 'mismatch books differs', 'mismatch main missing']);
  expect([sites.orders.length, sites.entries.length]).toEqual([3, 3]);
});

test('a row without a key is corrected for its second site, and still has its file', async () => {
  const sites = serveTwoSites(bench.site);
  const receipt = [{ download: { from: 'Receipt', as: 'receipt.{{$ext}}' } }];
  const flow = sites.flowOf([
    ...ORDER,
    ...receipt,
    ...posting({ upload: { to: 'Receipt', files: 'receipt.{{$ext}}' } }),
  ]);
  const first = await run(flow, rowsOf('Ada,4000', 'Bo,closed'), { workers: 2 });
  expect(standing(first), first.text).toEqual(['done', 'incomplete books']);
  expect(first.text).toContain('1 row is saved in one system and not yet in the next');
  expect(first.retry).toBeUndefined();

  const again = (rows: string) => run(flow, rows, { out: first.out, resume: true });
  await expect(again(rowsOf('Ada,4000', 'Bob,4200'))).rejects.toThrow('The rows have changed');
  for (let round = 0; round < 2; round++)
    expect(standing(await again(rowsOf('Ada,4000', 'Bo,4200')))).toEqual(['done', 'done']);
  expect(sites.entries.map(({ number, receipt }) => [number, receipt]).sort()).toEqual(
    sites.orders.map(({ number }) => [number, sha256(`receipt of ${number}`)]),
  );
  expect(sites.orders).toHaveLength(2);
});

test("rows from one site's list are posted and noted there, also once they have left that list", async () => {
  const sites = serveTwoSites(bench.site);
  sites.orders.push({ number: 'SO-1', name: '4000' }, { number: 'SO-2', name: 'closed' });
  const open = { click: { name: 'Open', within: '{{Order number}}' } };
  const steps = [
    ...[open, { read: { from: 'Buyer', as: 'account' } }, { fill: { Entry: 'sent' } }],
    ...[{ click: 'Note', commit: true }, { expect: { text: 'Noted' } }],
    ...JSON.parse(JSON.stringify(posting()).replace('{{number}}', '{{Order number}}')),
  ];
  const top = { url: bench.site.url('/shop/open'), rows: { table: 'Order number' }, key: 'Order number' };
  const flow = sites.flowOf(steps, top);

  const dry = await run(flow, undefined, { dryRun: true });
  expect([dry.passed, dry.warnings, sites.entries, sites.orders[0]!.entry]).toEqual([2, [], [], undefined]);
  const first = await run(flow);
  expect(standing(first), first.text).toEqual(['done', 'incomplete books']);
  sites.orders.push({ number: 'SO-3', name: '4100' });
  sites.closedAccounts = [];
  const second = await run(flow, undefined, { out: first.out, resume: true });
  expect(second.ok, second.text).toBe(true);
  expect(sites.entries.map(({ number }) => number).sort()).toEqual(['SO-1', 'SO-2', 'SO-3']);
  expect(sites.orders.map(({ entry }) => entry)).toEqual(['sent', 'sent', 'sent']);
});

test('a second site that the policy does not list stops the run before its first row', async () => {
  const sites = serveTwoSites(bench.site);
  const capabilityManifest = bench.file('policy.yaml', `resources: {browser: {origins: ["${bench.site.url()}"]}}`);
  const client = new Runtime({ headless: true, cwd: bench.folder, capabilityManifest });
  onTestFinished(() => client.close());
  const flow = sites.flowOf([...ORDER, ...posting()], {}, { setup: [], signed_out: undefined });
  const result = await run(flow, rowsOf('Ada,4000'), { client });
  expect(result.stopped).toMatch(/^In books: .*localhost/);
  expect(sites.orders).toEqual([]);
});

test('a dry run says which stage it cannot try, and a wrong sign-in to the second site enters nothing', async () => {
  const sites = serveTwoSites(bench.site);
  const dry = await run(sites.flowOf([...ORDER, ...posting()]), rowsOf('Ada,4000'), { dryRun: true });
  expect([dry.ok, dry.warnings]).toEqual([
    true,
    ['A dry run cannot try the steps in books, as "number" has not been read.'],
  ]);
  const setup = [{ navigate: '/books/login' }, { fill: { User: 'nobody' } }, { click: 'Sign in' }];
  const shutOut = await run(sites.flowOf([...ORDER, ...posting()], {}, { setup }), rowsOf('Ada,4000'));
  expect(shutOut.stopped).toMatch(/^In books: The sign-in failed/);
  expect([standing(shutOut), sites.orders]).toEqual([['pending'], []]);
});

test(
  'a run that is killed at each step between the sites enters every row once in both',
  { timeout: 600_000 },
  async () => {
    const sites = serveTwoSites(bench.site);
    const shop = ['POST /shop/new', 'order stored', 'GET /shop/list'];
    const moments = [...shop, 'GET /books/new', 'POST /books/new', 'entry stored', 'GET /books/list'];
    const flow = bench.file(
      'flow.yaml',
      sites.flowOf([...ORDER, ...posting()], { key: 'name', ...SHOP_CHECK }, BOOKS_CHECK),
    );
    const out = path.join(bench.folder, 'killed');
    const names: string[] = [];
    /** Each run has one more row than the last. */
    const start = () => {
      names.push(`Firm ${names.length}`);
      const rows = bench.file('rows.csv', rowsOf(...names.map((name, index) => `${name},40${index}0`)));
      return sidehand(['run', flow, '--rows', rows, '--out', out, '--resume', '--headless']);
    };
    await start().ended;
    for (const moment of moments) {
      const { child, ended } = start();
      let hasOrdered = false;
      sites.at = (now) => {
        hasOrdered ||= now === 'POST /shop/new';
        if (now !== moment || !hasOrdered) return undefined;
        child.kill('SIGKILL');
        return new Promise(() => {});
      };
      expect((await ended).code, moment).toBeNull();
    }
    sites.at = () => {};
    const { code, output } = await start().ended;
    expect(code, output).toBe(0);
    expect(sites.orders.map(({ name }) => name).sort()).toEqual(names);
    const numberOf = (name: string) => sites.orders.find((order) => order.name === name)!.number;
    expect(sites.entries.map(({ account, number }) => `${account} ${number}`).sort()).toEqual(
      names.map((name, index) => `40${index}0 ${numberOf(name)}`),
    );
    expect(resultsIn(out).map(({ number }) => number)).toEqual(names.map(numberOf));
  },
);
