// A flow's steps in a desktop program, judged by the file that the program writes.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runFlow, type RunOptions } from '../../src/flow/run.js';
import { resultsIn, sidehand } from '../flow/support.js';
import { useDesktop } from '../support/desktop-bench.js';
import { Site } from '../support/site.js';

const bench = useDesktop({ settings: { headless: true } });
const [PYTHON, LEDGER] = ['/usr/bin/python3', path.resolve('test/native/ledger.py')];
const SAVE = `
  - { click: Save, commit: true }
  - { expect: { text: Saved }, rejected: { text: blocked }, timeout_ms: 2000 }`;
let ledgers = 0;

function newLedger() {
  const name = `ledger-${++ledgers}`;
  const file = path.join(bench.desktop.home, name);
  const app = `  - app: { name: ${PYTHON}, args: [${LEDGER}, ${file}] }`;
  const out = `${file}-run`;
  const files = (steps: string, rows: string, top = 'steps:') => ({
    flow: bench.file(`${name}.yaml`, `version: 1\n${top}\n${app}${steps}\n`),
    rows: bench.file(`${name}.csv`, rows),
  });
  return {
    file,
    out,
    files,
    records: () =>
      (existsSync(file) ? readFileSync(file, 'utf8') : '')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    openByHand: () => bench.desktop.openWindow(PYTHON, [LEDGER, file], new RegExp(name)),
    async run(steps: string, rows: string, { top, ...options }: Partial<RunOptions> & { top?: string } = {}) {
      await runFlow({ ...files(steps, rows, top), out, client: bench.runtime, ...options });
      return resultsIn(out);
    },
  };
}

test('typed values go in by the labels beside their fields, with two workers and no browser', async () => {
  const ledger = newLedger();
  const rows = await ledger.run(
    `
  - if: { text: '{{name}}', within: { Customer: '{{name}}' } }
    then: [{ fail: Already there }]
  - fill: { Name: '{{name}}', Day: '{{day | yyyy-mm-dd}}', Amount: '{{amount}}', Kind: '{{kind}}' }
  - fill: { Terms: '{{terms}}', Paid: '{{paid}}', Note: resets }
  - { menu: [File, Save], commit: true }
  - expect: { column: Sum, within: { Customer: '{{name}}' }, value: '{{amount | 0.00}}' }
  - read: { from: Records, as: count }`,
    `name;day;amount;kind;terms;paid
Zoë 王;4 mars 2027;1.234.567,89 €;Services;Credit;ja
Old 120;25.12.2027;1;Goods;Cash;
Rounded;25.12.2027;0,5;Toys;Cash;
Bo;25.12.2027;7,50;goods;Cash;nein`,
    { workers: 2 },
  );
  expect(rows.map(({ status, error, count }) => [status, error, count])).toEqual([
    ['done', '', '1'],
    ['failed', 'Already there', ''],
    ['failed', expect.stringMatching(/"Kind" has no option "Toys".*"Goods"/), ''],
    ['done', '', '2'],
  ]);
  expect(ledger.records()).toMatchObject([
    { name: 'Zoë 王', day: '2027-03-04', amount: 1234567.89, kind: 'Services', cash: false, paid: true },
    { name: 'Bo', day: '2027-12-25', amount: 7.5, kind: 'Goods', cash: true, paid: false },
  ]);
  expect(await bench.desktop.windows()).toEqual([]);
});

test('a message proves only its own row, and no doubt is entered again', async () => {
  const ledger = newLedger();
  const steps = `\n  - fill: { Name: '{{name}}' }${SAVE}`;
  const names = 'name\nAnn\nDropped\nRejected\nCrash\nNegated\nBo';
  const rows = await ledger.run(steps, names);
  expect(rows.map(({ status }) => status)).toEqual(['done', 'unknown', 'failed', 'unknown', 'unknown', 'done']);
  expect(rows[2].error).toMatch(/^The app rejected it: .*"Credit is blocked"/);
  await ledger.run(steps, names, { resume: true });
  expect(ledger.records().map(({ name }) => name)).toEqual(['Ann', 'Crash', 'Bo']);
});

test("in the person's own copy, what an earlier row left is refused, and the app stays open", async () => {
  const ledger = newLedger();
  const { windowId } = await ledger.openByHand();
  const fill = `\n  - { fill: { Name: '{{name}}', Note: '{{note}}' }, empty: keep }`;
  expect(await ledger.run(fill + SAVE, 'name,note\nAnn,', { dryRun: true })).toMatchObject([{ status: 'pending' }]);
  const rows = await ledger.run(
    fill + SAVE.replace('true', 'true, timeout_ms: 1500'),
    'name,note\nAnn,urgent\nBo,\nCy,late',
    { resume: true },
  );
  expect(rows.map(({ error }) => error)).toEqual([
    '',
    expect.stringContaining('"Note" still holds "urgent" from an earlier row'),
    expect.stringContaining('holds already'),
  ]);
  expect(ledger.records()).toMatchObject([{ name: 'Ann' }]);
  await bench.ok('close_window', { window_id: windowId });
});

test('a save that the flow does not mark or prove is no success', async () => {
  const ledger = newLedger();
  const rows = await ledger.run(`\n  - type: { into: Name, text: '{{name}}' }\n  - press: Enter`, 'name\nAnn');
  expect(rows).toMatchObject([{ status: 'unknown', error: expect.stringContaining('has no proof') }]);
  expect(ledger.records()).toMatchObject([{ name: 'Ann' }]);
});

test("copy and paste carry text and tables both ways, and leave the person's clipboard alone", async () => {
  const site = new Site();
  await site.start();
  const url = site.page(`<p>Order: A-17</p>
    <table><caption>Lines</caption><tr><th>Item<th>Sum<tr><td>Nails<td>=1+1</table>
    <form method="post" action="/got"><label>Count <input name="count" value="0"></label><input type="hidden" name="grid">
    <div role="grid" aria-label="Sheet" tabindex="0" style="height:30px"></div><button>Send</button></form>
    <script>document.onpaste = (event) => { event.preventDefault(); document.forms[0].grid.value = event.clipboardData.getData('text/html') }</script>`);
  site.route('/got', () => '<h1>Received</h1>');
  await bench.ok('clipboard_write', { text: 'mine', clipboard: 'system' });
  const ledger = newLedger();
  const rows = await ledger.run(
    `
  - paste: Scratch
  - fill: { Name: '{{name}}' }${SAVE}
  - copy: { from: Customer }
  - site: main
  - paste: Sheet
  - copy: { from: Order }
  - paste: Count
  - { click: Send, commit: true }
  - expect: { text: Received }`,
    'name\nAnn',
    { top: `url: ${url}\nsteps:\n  - copy: { from: { role: table } }` },
  );
  await site.close();
  expect(rows).toMatchObject([{ status: 'done', error: '' }]);
  expect(ledger.records()).toMatchObject([{ scratch: "Item\tSum\nNails\t'=1+1" }]);
  expect(site.posts[0].fields.count).toBe('A-17');
  expect(site.posts[0].fields.grid).toMatch(
    /^<table><tr><td>Customer<.*Old 12.*<td>Ann<\/td><td>0.00<\/td><\/tr><\/table>$/,
  );
  expect(await bench.desktop.run('xclip', '-o', '-selection', 'clipboard')).toBe('mine');
});

test('with no display it runs on a private desktop, and a manifest can forbid the app', async () => {
  const ledger = newLedger();
  const { flow, rows } = ledger.files(`\n  - fill: { Name: '{{name}}', Day: '2027-01-31' }${SAVE}`, 'name\nAnn');
  const env = {
    ...process.env,
    DISPLAY: undefined,
    DBUS_SESSION_BUS_ADDRESS: undefined,
    SIDEHAND_BROWSER: '/no/browser',
  };
  const run = (...flags: string[]) =>
    sidehand(['run', flow, '--rows', rows, '--out', ledger.out, '--resume', ...flags], { env }).ended;
  const manifest = bench.file('manifest.yaml', 'version: 1\nresources:\n  apps: [{ name: mousepad, launch: true }]\n');
  expect(await run('--capability-manifest', manifest)).toMatchObject({
    code: 1,
    output: expect.stringContaining('does not allow Sidehand to launch'),
  });
  expect(await run()).toMatchObject({ code: 0 });
  expect(ledger.records()).toMatchObject([{ name: 'Ann', day: '2027-01-31' }]);
});

test('save_flow keeps what an agent did in an app, and its flow enters other rows', async () => {
  const ledger = newLedger();
  const session = 'agent';
  const [{ pid, window_id }] = (await bench.ok('launch_app', { session, path: PYTHON, args: [LEDGER, ledger.file] }))
    .windows;
  const { elements } = await bench.ok('get_window_state', { session, pid, window_id });
  const topmost = (role: string) =>
    elements.filter((one) => one.role === role).sort((a, b) => a.frame.y - b.frame.y)[0].element_token;
  await bench.ok('type_text', { session, element_token: topmost('textbox'), text: 'Ann Lee' });
  await bench.ok('set_value', { session, element_token: topmost('combobox'), value: 'Goods' });
  await bench.ok('invoke_menu', { session, pid, path: ['File', 'Save'] });
  const flow = `${ledger.file}.yaml`;
  const { yaml } = await bench.ok('save_flow', { session, out: flow, inputs: { who: 'Ann Lee', kind: 'Goods' } });
  await bench.ok('kill_app', { pid });
  expect(yaml).toMatch(
    /fill: { Name: '{{who}}', Kind: '{{kind}}' }\s+- menu: \[ File, Save \]\s+commit: true\s+- expect/,
  );
  await runFlow({
    flow,
    rows: bench.file('agent.csv', 'who,kind\nBo Wu,Services'),
    out: ledger.out,
    client: bench.runtime,
  });
  expect(resultsIn(ledger.out)).toMatchObject([{ status: 'done', error: '' }]);
  expect(ledger.records()).toMatchObject([{ name: 'Ann Lee' }, { name: 'Bo Wu', kind: 'Services' }]);
});
