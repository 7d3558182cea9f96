// Reading records back. The site's own store is the judge.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { CHECKS, csvOf, customer, serveCustomers, type Fault } from './customers.js';
import { flowRunner, resultsIn, sidehand } from './support.js';

vi.setConfig({ testTimeout: 120_000 });
const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);

const customers = (count: number) => Array.from({ length: count }, (_, index) => customer(index + 1));
const verdicts = (rows: Record<string, string>[]) => rows.map(({ status, check = '' }) => `${status} ${check}`.trim());
const loadsOf = (pathname: string) => bench.site.requests.filter((request) => request.path === pathname).length;

/** A site at which the first save of each row meets the fault in its place. */
function serve(faults: (Fault | undefined)[], options = {}) {
  const site = serveCustomers(bench.site, options);
  site.faultOf = ({ code }, attempt) => (attempt === 0 ? faults[Number(code.slice(2)) - 1] : undefined);
  bench.site.requests.length = 0;
  return { site, rows: csvOf(customers(faults.length)) };
}

test.each(Object.entries(CHECKS))('a check by %s finds what the page hid', async (name, check) => {
  const { site, rows } = serve([undefined, 'partial', 'late', 'lost', 'error, stored', 'doubled'], { pageSize: 4 });
  const result = await run(site.flowWith(check), rows);
  expect(verdicts(result.rows), JSON.stringify(result.rows)).toEqual([
    'done matches',
    'mismatch differs',
    'done matches',
    'mismatch missing',
    'done matches',
    name === "the record's page" ? 'done matches' : 'mismatch duplicate',
  ]);
  expect(result.rows[1]!.error).toBe('Limit: the row has "1002.5", the site nothing.');
  expect([result.ok, result.notReadBack, site.saves.length, loadsOf('/delete')]).toEqual([false, 0, 6, 0]);
});

test('one list serves many rows, and its last read sees a record that a later save overwrote', async () => {
  const { site, rows } = serve([undefined, 'wrong record', ...Array<undefined>(10).fill(undefined)]);
  const result = await run(site.flowWith(CHECKS['one list'], 'late_ms: 1'), rows);
  expect(verdicts(result.rows).slice(0, 3)).toEqual(['mismatch differs', 'mismatch missing', 'done matches']);
  expect(result.counts).toMatchObject({ done: 10, mismatch: 2 });
  expect(loadsOf('/list')).toBeLessThan(8);
});

describe('a row whose commit was cut off', () => {
  test('is entered again once the list proves that the site lacks it', async () => {
    const { site, rows } = serve(['error, not stored', 'silence, stored', undefined]);
    const flow = site.flowWith(CHECKS['a search']);
    const first = await run(flow, rows);
    expect(verdicts(first.rows)).toEqual(['failed missing', 'done matches', 'done matches']);
    expect((await run(flow, rows, { out: first.out, resume: true })).ok).toBe(true);
    expect(site.records.map(({ code }) => code).sort()).toEqual(['K-0001', 'K-0002', 'K-0003']);
  });

  test('is not, if its record turns up before the resume', async () => {
    const { site, rows } = serve([undefined, 'error, not stored']);
    const flow = site.flowWith(CHECKS['one list'], 'late_ms: 500');
    const { out, counts } = await run(flow, rows);
    site.records.push(customer(2));
    expect([counts.failed, (await run(flow, rows, { out, resume: true })).ok, site.saves.length]).toEqual([1, true, 2]);
  });

  test('stays unknown where the list hides new records, or is not read to its end', async () => {
    const { site, rows } = serve([undefined, 'error, stored', undefined], { pageSize: 1 });
    site.lists = () => false;
    const first = await run(site.flowWith(CHECKS['one list'], 'late_ms: 1'), rows);
    expect(verdicts(first.rows)).toEqual(['mismatch missing', 'unknown missing', 'mismatch missing']);
    site.lists = () => true;
    const options = { out: first.out, resume: true };
    const second = await run(site.flowWith(CHECKS['one list'], 'pages: 1'), rows, options);
    expect(verdicts(second.rows)).toEqual(['mismatch missing', 'unknown unreadable', 'done matches']);
    expect([(await run(site.flowWith(CHECKS['one list']), rows, options)).ok, site.saves.length]).toEqual([true, 3]);
  });

  test('is not missed in a list that the browser has in its cache', async () => {
    const { site, rows } = serve([undefined, 'error, stored']);
    site.cacheControl = 'max-age=600';
    const result = await run(site.flowWith(CHECKS['one list'], 'late_ms: 500'), rows);
    expect(verdicts(result.rows)).toEqual(['done matches', 'done matches']);
  });

  test('is settled by a check that is added to the flow afterwards', async () => {
    const { site, rows } = serve(['error, stored', 'error, not stored', undefined]);
    const first = await run(site.flowWith(''), rows);
    expect([verdicts(first.rows), first.notReadBack]).toEqual([['unknown', 'unknown', 'done'], 1]);
    const second = await run(site.flowWith(CHECKS['a search']), csvOf(customers(4)), { out: first.out, resume: true });
    expect(verdicts(second.rows)).toEqual(['done matches', 'done matches', 'done', 'done matches']);
    expect(site.records).toHaveLength(4);
  });
});

test.each([
  ['an error page', (_, response) => void response.writeHead(500).end(), 'HTTP 500'],
  ['a page that is no list', () => '<p>Bitte später wiederkommen', 'no list with a column "Code"'],
  [
    'a list that lacks a field',
    () => '<table><tr><th>Code<th>Name<tr><td>K-0001<td>Firma 1 &amp; Söhne</table>',
    'no column "Limit"',
  ],
])('%s leaves a row unknown, and a resume checks again', async (_, handler, message) => {
  const { site, rows } = serve([undefined]);
  const flow = (url: string) => site.flowWith(CHECKS['one list'].replace('/list', url), 'late_ms: 1');
  const first = await run(flow(bench.site.route('/other', handler)), rows);
  expect(first.rows).toMatchObject([
    { status: 'unknown', check: 'unreadable', error: expect.stringContaining(message) },
  ]);
  expect([(await run(flow('/list'), rows, { out: first.out, resume: true })).ok, site.saves.length]).toEqual([true, 1]);
});

test('open goes straight to the page of the list that has the record', async () => {
  const { site } = serve([], { pageSize: 3 });
  site.records.push(...customers(9));
  const { ok } = await run(site.flowWith(CHECKS['the opened record']), csvOf(customers(3)), { checkOnly: true });
  const loads = bench.site.requests.map(({ path: page, query }) => query.code ?? `${page} ${query.p ?? 1}`);
  const afterFirst = loads.slice(loads.indexOf('K-0001') + 1);
  expect([ok, afterFirst]).toEqual([true, ['/names 3', 'K-0002', '/names 3', 'K-0003']]);
});

test('a wrong name in open is told by a dry run, and costs a run no wait for it', async () => {
  const { site } = serve([]);
  site.records.push(customer(9));
  const flow = site.flowWith(CHECKS['one list'], 'open: Anzeigen', 'timeout_ms: 300000');
  const rows = csvOf(customers(1));
  expect((await run(flow, rows, { dryRun: true })).warnings).toEqual([
    expect.stringMatching(/check at line.*"Anzeigen"/),
  ]);
  expect((await run(flow, rows)).rows).toMatchObject([
    { check: 'unreadable', error: expect.stringContaining('"Anzeigen"') },
  ]);
});

test('a site that keeps nothing stops the run', async () => {
  const { site, rows } = serve(Array(30).fill('lost'));
  const { counts, stopped } = await run(site.flowWith(CHECKS['one list']), rows);
  expect([counts.mismatch, counts.pending, stopped]).toEqual([5, 25, expect.stringContaining('5 rows in a row')]);
});

test.each(['one list', 'a search', "the record's page"])('skip_existing by %s sends only what is new', async (name) => {
  const { site, rows } = serve([undefined, undefined, undefined]);
  site.records.push(customer(1), { ...customer(2), name: 'Andere' });
  const flow = site.flowWith(CHECKS[name], 'skip_existing: true');
  const first = await run(flow, rows);
  expect(verdicts(first.rows)).toEqual(['done matches', 'mismatch differs', 'done matches']);
  expect([site.saves.map(({ code }) => code), first.existed]).toEqual([['K-0003'], 1]);
  site.records.splice(1, 1);
  expect((await run(flow, rows, { out: first.out, resume: true })).ok).toBe(true);
  expect(site.records).toHaveLength(3);
});

describe('where compare leaves fields out', () => {
  const PARTIAL = "{ url: /names, find: { Code: '{{code}}' }, compare: { Name: '{{name}}' } KEYS }";
  const IN_FULL = 'skip_existing: true, compare_existing: all';

  test('the results, the summary and the report name them', async () => {
    const { site, rows } = serve([undefined, undefined]);
    site.records.push({ ...customer(1), limit: '5' });
    const result = await run(site.flowWith(PARTIAL, 'skip_existing: true'), rows);
    expect(result.rows).toMatchObject(Array(2).fill({ status: 'done', check: 'matches', not_compared: 'Limit; Seit' }));
    expect(result.text).toContain('The check did not compare "Limit", "Seit"');
    expect(readFileSync(result.report, 'utf8')).toContain('The check did not compare');
  });

  test('compare_existing opens a record that was there, also on --resume', async () => {
    const { site, rows } = serve([undefined, undefined, undefined]);
    site.records.push(customer(1), { ...customer(2), limit: '5' });
    const flow = site.flowWith(PARTIAL, IN_FULL);
    const { out, rows: first } = await run(flow, rows);
    expect(first).toMatchObject([
      { status: 'done', not_compared: '' },
      { status: 'mismatch', error: expect.stringContaining('Limit: the row has') },
      { status: 'done', not_compared: 'Limit; Seit' },
    ]);
    expect((await run(flow, rows, { out, resume: true })).counts.mismatch).toBe(1);
    site.records[1] = customer(2);
    expect((await run(flow, rows, { out, resume: true })).ok).toBe(true);
    expect(site.saves.map(({ code }) => code)).toEqual(['K-0003']);
  });

  test.each([
    ['compare_existing', PARTIAL, IN_FULL],
    ['open', CHECKS['the opened record'], 'skip_existing: true, late_ms: 1'],
  ])('%s compares nothing on the page of a related record', async (_, check, keys) => {
    const { site } = serve([]);
    site.records.push(customer(1), { ...customer(2), limit: '5' }, customer(3));
    const icon = (name: string, href: string) => `<a href="${href}" title="${name}"><svg width="9" height="9"/></a>`;
    const rows = site.records.map(({ code, name }, index) => {
      const view = index < 2 ? icon('Anzeigen', `/record?code=${code}`) : '';
      return `<tr><td>${icon('Löschen', '/delete')}${view}<td>${code}<td><a href="/group">${name}</a>`;
    });
    bench.site.route('/names', () => `<table><tr><th><th>Code<th>Name${rows.join('')}</table>`);
    bench.site.route('/group', () => '<dl><dt>Limit<dd>7<dt>Kunden<dd>K-0001, K-0002, K-0003</dl>');
    const result = await run(site.flowWith(check, keys), csvOf(customers(3)));
    expect(result.rows).toMatchObject([
      { status: 'done' },
      { status: 'mismatch', error: expect.stringContaining('the site "5,00') },
      { check: 'unreadable', error: expect.stringContaining('No page that its row opens shows Code "K-0003"') },
    ]);
    expect([site.saves, loadsOf('/delete')]).toEqual([[], 0]);
  });

  test.each([
    ['has no link', 'K-0001'],
    ['has an icon on its page too', '<a href="/icon">K-0001</a>'],
  ])('one that %s is unknown until a person marks it', async (_, cell) => {
    const { site } = serve([]);
    const icon = '<svg width="9" height="9"><circle r="9"/></svg>';
    bench.site.route('/icon', () => `<dl><dt>Limit<dd>${icon}<dt>Seit<dd>2027-03-02</dl>`);
    bench.site.route('/names', () => `<table><tr><th>Code<th>Name<th>Limit<tr><td>${cell}<td>A<td>${icon}</table>`);
    const [flow, rows] = [site.flowWith(PARTIAL, IN_FULL), 'code,name,limit,since\nK-0001,A,no,2027-03-02'];
    const { out, rows: first } = await run(flow, rows);
    expect(first).toMatchObject([{ status: 'unknown', error: expect.stringContaining(`has the row's "Limit"`) }]);
    expect((await run(flow, rows, { out, resume: true })).rows).toEqual(first);
    const marked = await run(flow, rows, { out, resume: true, markDone: ['K-0001'] });
    expect(marked.rows).toMatchObject([{ status: 'done', check: '', person: 'marked it as done' }]);
    expect([marked.text, site.saves]).toEqual([expect.stringContaining('marked so by a person'), []]);
    expect(readFileSync(marked.report, 'utf8')).toContain('marked as done');
  });
});

test("a record's page may have its name as a heading, and say in words that there is none", async () => {
  const { site } = serve([]);
  const url = bench.site.route('/card', ({ query }) =>
    query.code === 'K-0001' ? '<h1>Firma 1 &amp; Söhne</h1><p>Limit: 1001.50<p>Seit: 2027-03-02' : 'No records found',
  );
  const { rows } = await run(
    site.flowWith(`{ url: '${url}?code={{code}}', compare: { Name: '{{name}}', Seit: '{{since}}' } }`),
    csvOf(customers(2)),
    { checkOnly: true },
  );
  expect(verdicts(rows)).toEqual(['done matches', 'mismatch missing']);
});

test('two equal rows need two records', async () => {
  const { site } = serve([]);
  site.faultOf = (_, attempt) => (attempt === 2 ? 'error, not stored' : undefined);
  const result = await run(site.flowWith(CHECKS['one list'], 'late_ms: 1', ''), csvOf(Array(3).fill(customer(1))));
  expect(verdicts(result.rows)).toEqual(['done matches', 'done matches', 'unknown missing']);
});

test('sidehand check enters nothing, and its exit code says whether every row matches', async () => {
  const { site } = serve([]);
  site.records.push(customer(1), { ...customer(2), since: '2027-02-03' });
  const [flow, out] = [bench.file('flow.yaml', site.flowWith(CHECKS['one list'])), bench.emptyFolder()];
  const check = (count: number) =>
    sidehand(['check', flow, '--rows', bench.file('rows.csv', csvOf(customers(count))), '--out', out, '--headless'])
      .ended;
  const { code, output } = await check(9);
  expect([code, output]).toEqual([1, expect.stringContaining('Checked, nothing entered: 1 done, 8 mismatch')]);
  expect(resultsIn(out)[1]).toMatchObject({ error: 'Seit: the row has "2027-03-03", the site "3. Februar 2027".' });
  expect(readFileSync(path.join(out, 'report.html'), 'utf8')).toContain('1 of 9 rows match');
  expect([(await check(1)).code, site.saves.length, loadsOf('/list')]).toEqual([0, 0, 2]);
});

test("a check that is given a run's results does not warn that it will enter them", async () => {
  const { site } = serve([]);
  const flow = site.flowWith(CHECKS['one list']);
  const { out } = await run(flow, csvOf(customers(1)));
  const results = readFileSync(path.join(out, 'results.csv'), 'utf8');
  const { ok, warnings } = await run(flow, results, { checkOnly: true });
  expect([ok, warnings, site.saves.length]).toEqual([true, [], 1]);
});

test('run_flow has the check, and can run it alone', async () => {
  const { site } = serve([]);
  const args = { flow: bench.file('flow.yaml', site.flowWith(CHECKS['a search'])), inputs: { ...customer(1) } };
  const call = (more = {}) => bench.runtime.call('run_flow', { ...args, out: bench.emptyFolder(), ...more });
  expect(await call({ check_only: true })).toMatchObject({ problems: [{ status: 'mismatch', check: 'missing' }] });
  expect(await call()).toMatchObject({ status: 'ok', check: 'matches', counts: { done: 1 } });
});
