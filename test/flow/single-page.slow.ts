// Whole jobs in a single-page app, which keeps its state for as long as it is not loaded anew.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { pdfText } from '../support/pdf.js';
import { serveBilling } from './billing.js';
import { flowOf, flowRunner } from './support.js';

vi.setConfig({ testTimeout: 180_000 });
const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);
const SAVE = `
  - { click: Save, commit: true }
  - expect: { text: Invoice saved }
    rejected: { text: is blocked }`;

test('groups become invoices, and a rejected one is corrected in the retry file', async () => {
  const { url, invoices } = serveBilling(bench.site);
  const steps = `
  - fill: { Customer: "{{customer}}", Due: "{{due}}", Note: "{{note}}" }
  - if: { filled: "{{discount}}" }
    then: [fill: { Discount: "{{discount}}" }]
  - lines: { Item: "{{item}}", Hours: "{{hours}}" }
    add: Add line${SAVE}`;
  const flow = `group_by: id\n${flowOf(steps, url('new'))}`;
  const rows = `id,customer,due,note,discount,item,hours
    1,Blocked Ltd,03/04/2027,+49-30-1234,5,Audit,2
    2,Acme,05/06/2027,=1+1,0,Design,3
    1,Blocked Ltd,03/04/2027,+49-30-1234,5,Travel,1
    3,Birch,,,,Repair,4`;
  const first = await run(flow, rows, { dateOrder: 'dmy' });
  const rejection = 'The site rejected it: "Customer: This customer is blocked."';
  expect(first.rows.map(({ status, error, branch }) => [status, error, branch])).toEqual([
    ['failed', rejection, 'then (line 7)'],
    ['done', '', 'then (line 7)'],
    ['failed', rejection, 'then (line 7)'],
    ['done', '', 'else (line 7)'],
  ]);

  bench.file('fixed.csv', readFileSync(first.retry!, 'utf8').replaceAll('Blocked Ltd', 'Cedar'));
  const again = { out: first.out, resume: true, dateOrder: 'dmy', rows: path.join(bench.folder, 'fixed.csv') } as const;
  const second = await run(flow, undefined, again);
  expect([second.ok, second.counts.done, first.warnings, second.warnings]).toEqual([true, 3, [], []]);
  expect(
    invoices.map(({ onCredit: _, lines, ...rest }) => [...Object.values(rest), lines.map(Object.values).join(';')]),
  ).toEqual([
    ['Acme', '06/05/2027', '=1+1', 0, 'Design,3'],
    ['Birch', '', '', '', 'Repair,4'],
    ['Cedar', '04/03/2027', '+49-30-1234', 5, 'Audit,2;Travel,1'],
  ]);
});

test('each runs its steps for every row of a group, and an unknown row quotes the page', async () => {
  const { url, invoices } = serveBilling(bench.site);
  const steps = `
  - fill: { Customer: "{{customer}}" }
  - each:
    - click: Add line
    - fill: { "Item {{$line}}": "{{item}}" }
  - { click: Save, commit: true }
  - { expect: { text: Invoice saved }, timeout_ms: 4000 }`;
  const { rows, text } = await run(`group_by: customer\n${flowOf(steps, url('new'))}`, 'customer,item\nSlow,A\nSlow,B');
  expect(invoices.map(({ lines }) => lines.map(({ item }) => item))).toEqual([['A', 'B']]);
  expect(rows[0]).toMatchObject({ status: 'unknown', error: expect.stringContaining('says: "Queued for review"') });
  expect(text).toContain('--mark-done if the site has it, or --retry');
});

test('a dry run tells rows that passed from rows not tried, and says what would go wrong', async () => {
  const { url, invoices } = serveBilling(bench.site);
  const steps = `
  - fill: { Customer: "{{customer}}", Note: "{{visited | text}}" }
  - { fill: { Discount: "{{discount}}" }, when: "{{agreed}}" }
  - { click: Close the tour, optional: true }${SAVE}`;
  const rows = `customer,visited,discount,agreed,fax\nAcme,03/04/2027,0,no,\n${'Long'.repeat(6)},,15,yes,\nBirch,,,,`;
  const dry = await run(flowOf(steps, url('new')), rows, { dryRun: true, stopAfter: 1, dateOrder: 'dmy' });
  expect(dry.rows.map(({ dry_run, error, skipped }) => [dry_run, error, skipped])).toEqual([
    ['passed', '', 'fill Discount (line 6); click "Close the tour" (line 7)'],
    ['failed', expect.stringContaining('at most 20 characters'), ''],
    ['not tried', '', ''],
  ]);
  expect(dry.text).toContain('1 failed, 1 ready, 1 not tried; 2 steps skipped');
  expect(dry.warnings).toEqual(['The flow does not use these columns: "fax".']);
  expect(invoices).toEqual([]);
});

test("each record of a paged list is opened, and the app's own Print button gives its PDF", async () => {
  const { url, invoices } = serveBilling(bench.site);
  const customers = ['Acme', 'Birch', 'Cedar', 'Dune', 'Elm'];
  invoices.push(...customers.map((customer) => ({ customer }) as (typeof invoices)[number]));
  const steps = `
  - click: { name: Open, within: "{{Number}}" }
  - download: { from: Print, as: "{{Number}}.{{$ext}}" }`;
  const { rows, out } = await run(`rows: { table: Number, pages: all }\n${flowOf(steps, url('invoices'))}`);
  expect(rows.map(({ error, files }) => error || pdfText(path.join(out, files)))).toEqual(
    customers.map((customer) => expect.stringContaining(`Invoice for ${customer}`)),
  );
});

test('a form whose last field reloads it, and so empties the others, is not submitted blank', async () => {
  const url = bench.site.route(
    '/postback',
    ({ query }) => `<form><label>Name <input name="name"></label>
      <label>Kind <select name="kind" onchange="setTimeout(() => form.submit(), 30)">
        <option>Person<option ${query.kind ? 'selected' : ''}>Firm</select></label>
      <button formaction="/saved" formmethod="post">Save</button></form>`,
  );
  const steps =
    '- fill: { Name: "{{name}}", Kind: Firm }\n- { click: Save, commit: true }\n- expect: { text: Received }';
  await run(flowOf(steps, url), 'name\nAcme\nBirch');
  expect(bench.site.posts.map(({ fields }) => fields)).toEqual(
    ['Acme', 'Birch'].map((name) => ({ name, kind: 'Firm' })),
  );
});
