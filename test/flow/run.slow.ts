import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { entries, ok, useBrowser } from '../support/browser.js';
import { sha256 } from '../support/site.js';
import { CLAIM_FLOW, flowOf, flowRunner, serveClaims } from './support.js';

const bench = useBrowser({ prepare: false });
const { site } = bench;

const run = flowRunner(bench);

test('a row is filled in, uploaded, submitted, read, downloaded and copied', async () => {
  const { url } = serveClaims(site);
  bench.file('scan.pdf', 'the scan');
  const copied: unknown[] = [];
  const client = {
    close: async () => {},
    async call(tool: any, args: any) {
      if (tool === 'end_session')
        copied.push(ok(await bench.call('clipboard_read', { ...args, include_text: true })).text);
      return bench.call(tool, args);
    },
  };
  const steps = `
  - fill: { Full name: "{{name}}", Country: "{{country}}" }
  - upload: { to: Attach receipt, files: ["{{receipt}}"] }
  - click: Submit
    commit: true
    dialog: accept
  - expect: { text: Saved }
  - read: { from: Reference, as: reference }
  - download: { from: Receipt, as: "{{reference}}.pdf" }
  - copy: { from: Reference }`;
  const done = await run(flowOf(steps, url), 'name,country,receipt\n{{country}},Guinea,scan.pdf', { client });

  expect(done.rows).toEqual([
    {
      name: '{{country}}',
      country: 'Guinea',
      receipt: 'scan.pdf',
      status: 'done',
      error: '',
      reference: 'R-country',
      files: 'R-country.pdf',
    },
  ]);
  expect(site.posts).toMatchObject([
    { fields: { name: '{{country}}', country: 'Guinea' }, files: [{ name: 'scan.pdf', sha256: sha256('the scan') }] },
  ]);
  expect(readFileSync(path.join(done.out, 'R-country.pdf'), 'utf8')).toBe('receipt of {{country}}');
  expect([done.ok, copied]).toEqual([true, ['R-country']]);
});

test('each status says what the site saw, and a resumed run repeats only what is safe', async () => {
  const { url, posted } = serveClaims(site);
  const flow = `timeout_ms: 4000\n${flowOf(CLAIM_FLOW, url)}`;
  const hostile = '<img src=/seen onerror=alert(1)>';
  const rows = `name,country\nAda,France\nBo,${hostile}\nRejected,France\nNameless,France\n,France\n=Cy,Guinea`;
  const first = await run(flow, rows, { workers: 2 });
  expect(first.rows.map(({ name, status, error }) => [name, status, error])).toEqual([
    ['Ada', 'done', ''],
    ['Bo', 'failed', expect.stringMatching(/^Line 6 of the flow, fill.*"Country": There is no.*Guinea-Bissau/)],
    ['Rejected', 'unknown', expect.stringContaining('expect "Saved": Timed out waiting for text "Saved".')],
    ['Nameless', 'incomplete', expect.stringContaining('"Reference" is empty')],
    ['', 'failed', expect.stringContaining('The page rejects "Full name *"')],
    ["'=Cy", 'done', ''],
  ]);
  expect(first.ok).toBe(false);

  ok(await bench.call('browser_prepare', { allow_launch: true }));
  const report = await bench.open(readFileSync(first.report, 'utf8'));
  const { text } = ok(await report.call('browser_read'));
  expect(text).toMatch(/Needs attention[^]*Line 4 of rows.csv[^]*Line 3 of rows.csv[^]*Timeline/);
  expect(text).toContain(hostile);
  expect(entries(await report.query('img'), 'img')).toHaveLength(8);
  expect(site.requests.map((request) => request.path)).not.toContain('/seen');

  const second = await run(flow, rows.replace(hostile, 'Guinea'), { out: first.out, resume: true });
  expect(second.counts).toEqual({ done: 3, failed: 1, mismatch: 0, unknown: 1, incomplete: 1, pending: 0 });
  expect(second.rows[0].reference).toBe('R-Ada');
  expect(posted().sort()).toEqual(['=Cy', 'Ada', 'Bo', 'Nameless', 'Rejected']);
});

describe('nothing is submitted', () => {
  const ROWS = 'name,country\nAda,France';

  test('in a dry run, which leaves the folder free for the real one', async () => {
    const { url, posted } = serveClaims(site);
    const dry = await run(flowOf(CLAIM_FLOW, url), ROWS, { dryRun: true });
    expect([dry.ok, dry.rows[0].status, posted()]).toEqual([true, 'pending', []]);
    expect((await run(flowOf(CLAIM_FLOW, url), ROWS, { out: dry.out })).ok).toBe(true);
  });

  test('where the expect would hold whatever happened', async () => {
    const { url, posted } = serveClaims(site);
    const { rows } = await run(flowOf(CLAIM_FLOW.replace('Saved', 'claim'), url), ROWS);
    expect([rows[0].status, rows[0].error, posted()]).toEqual(['failed', expect.stringContaining('holds already'), []]);
  });

  test('by a commit that is refused, so the row is failed', async () => {
    const url = site.page('<button disabled>Go</button>');
    const { rows } = await run(
      flowOf('- { click: Go, commit: true, timeout_ms: 2000 }\n- expect: { text: Saved }', url),
    );
    expect(rows[0]).toMatchObject({ status: 'failed', error: expect.stringContaining('disabled') });
  });

  test.each([
    ['dialog "Cookies" text="Hi"', '<div role="dialog" aria-label="Cookies" style="position:fixed;inset:0">Hi</div>'],
    ['a layer with no text', '<div style="position:fixed;inset:0"></div>'],
  ])('by a commit that is covered by %s, which is told without refs or tools', async (told, cover) => {
    const url = site.page(`<button>Go</button>${cover}`);
    const { rows } = await run(
      flowOf('- { click: Go, commit: true, timeout_ms: 3000 }\n- expect: { text: Saved }', url),
    );
    expect(rows[0].error).toBe(`Line 4 of the flow, click "Go": The element is covered by ${told}.`);
  });

  test('with a file that a row points to outside its folder', async () => {
    const { url } = serveClaims(site);
    const secret = bench.file('private/key.txt', 'key');
    symlinkSync(secret, path.join(path.dirname(bench.file('scans/a.txt', 'a')), 'link.txt'));
    const steps = '- upload: { to: Attach receipt, files: "scans/{{file}}" }';
    const { rows } = await run(flowOf(steps, url), 'file\n../private/key.txt\nlink.txt\nb.txt\na.txt');
    expect(rows.map(({ error }) => /leads out|no file|^$/.exec(error)?.[0])).toEqual([
      'leads out',
      'leads out',
      'no file',
      '',
    ]);
  });
});

test('setup signs in once, and steps reach fields of each kind, rows of a table and other tabs', async () => {
  site.route('/login', (_, response) => {
    response.setHeader('set-cookie', 'user=ada');
    return '<h1>Welcome</h1>';
  });
  site.page(
    `<table aria-label="Totals"><tr><th>Item<th>Sum<tr><td>=cmd<td>1,5</table>
    <p><b>Owner:</b> Ann Lee | Since: 2020`,
    '/totals',
  );
  site.route('/desk', ({ headers }) =>
    headers.cookie
      ? `<form method="post" onsubmit="event.preventDefault(); report('form', Object.fromEntries(new FormData(this))); alert('Sent'); done.hidden = false">
          <label>Born <input type="date" name="born"></label> <label>Sum <input type="number" step="any" name="sum"></label>
          <fieldset><legend>Plan</legend><label><input type="radio" name="plan" value="f">Free</label>
            <label><input type="radio" name="plan" value="p">Pro</label></fieldset>
          <label><input type="checkbox" name="gift" onchange="more.hidden = !this.checked">Gift</label>
          <label id="more" hidden>Card <input name="card"></label><button>Send</button></form>
        <p id="done" hidden>Thanks</p>
        <table>${['Ann', 'Ann Lee'].map((name) => `<tr><td>No. ${name.length}<td>${name}<td><button onclick="report('edit', '${name}')">Edit</button>`).join('')}</table>
        <a href="/totals" target="_blank">Totals</a>`
      : '<form method="post" action="/login"><label>User <input name="user"></label><button>Sign in</button></form>',
  );
  const flow = `${flowOf(
    `
  - { click: Accept cookies, optional: true }
  - click: { role: button, name: Edit, within: "{{who}}" }
  - fill: { Born: "{{born}}", Sum: "{{sum}}", Plan: "{{plan}}", Gift: yes, Card: "No. {{$row}}" }
  - { press: { key: Enter, on: Card }, commit: true, dialog: accept }
  - expect: { text: Thanks }
  - click: Totals
  - tab: opened
  - table: { from: Totals, as: "tables/{{who}}.csv" }
  - read: { from: Owner, as: owner }
  - { tab: close, when: "{{close}}" }`,
    site.url('/desk'),
  )}setup:\n  - fill: { User: ada }\n  - click: Sign in\n  - expect: { text: Welcome }`;
  const rows = 'who;born;sum;plan;close\nAnn;03/04/1990;1.234,5;Pro;no\nAnn Lee;25/12/1985;7;Free;yes';
  const done = await run(flow, rows);

  expect(done.rows.map(({ error, owner }) => error || owner)).toEqual(['Ann Lee', 'Ann Lee']);
  expect(site.posts.filter((post) => post.path === '/login')).toHaveLength(1);
  expect(site.events('edit')).toEqual(['Ann', 'Ann Lee']);
  expect(site.events('form')).toEqual([
    { born: '1990-04-03', sum: '1234.5', plan: 'p', gift: 'on', card: 'No. 1' },
    { born: '1985-12-25', sum: '7', plan: 'f', gift: 'on', card: 'No. 2' },
  ]);
  expect(readdirSync(path.join(done.out, 'tables'))).toEqual(['Ann Lee.csv', 'Ann.csv']);
  expect(readFileSync(path.join(done.out, 'tables/Ann.csv'), 'utf8')).toBe('\ufeffItem,Sum\n\'=cmd,"1,5"\n');
});

test('a browser that dies costs only the row that it was on', async () => {
  let pid = 0;
  const client = {
    close: async () => {},
    async call(tool: any, args: any) {
      const result: any = await bench.runtime.call(tool, args);
      pid = result.prepared_pid ?? pid;
      return result;
    },
  };
  const { url, posted } = serveClaims(site, (name) => name === 'Bo' && process.kill(pid, 'SIGKILL'));
  const { rows } = await run(flowOf(CLAIM_FLOW, url), 'name,country\nAda,France\nBo,France\nCy,France', { client });
  expect(rows.map(({ status }) => status)).toEqual(['done', 'unknown', 'done']);
  expect(posted()).toEqual(['Ada', 'Bo', 'Cy']);
});
