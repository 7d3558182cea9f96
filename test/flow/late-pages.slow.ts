// Pages that send late, load late or share their messages, and pages that only look as if they did.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { useBrowser } from '../support/browser.js';
import { namesOf, ROW_STEPS, statusesIn, useStore } from './store.js';
import { flowOf, flowRunner } from './support.js';

const bench = useBrowser({ prepare: false });
const { site } = bench;
const run = flowRunner(bench);
const store = useStore(site);
beforeEach(store.reset);
const FORM =
  '<form method=post action=/save><label>Name <input name=name required></label><button>Save</button></form>';

describe('every row reaches the site, and is done, where the page', () => {
  const saves = `save.onclick = async () => { await post(); say('Saved'); }`;
  test.each([
    ['saves on a long timer', `save.onclick = () => { say('Saved'); setTimeout(post, 2500); }`],
    [
      'validates, and saves later',
      `save.onclick = () => post('/try').then(() => { say('Saved'); setTimeout(post, 1200); })`,
    ],
    [
      'empties a queue by its own clock, and asks to stay until then',
      `let queued; save.onclick = () => { queued = true; say('Saved'); };
      setInterval(() => queued && post().then(() => (queued = false)), 4000);
      onbeforeunload = (event) => { if (queued) event.preventDefault(); };`,
    ],
    [
      'validates and reads by POST, each twice',
      `const list = () => fetch('/rpc', { method: 'POST', body: '{}' });
      save.onclick = async () => { await post('/try'); await post('/try'); await post(); await list(); await list(); say('Saved'); }`,
    ],
    ['has a draft refused, and then submits it whole', `field.oninput = () => post('/busy'); ${saves}`],
    [
      'reports to trackers that are blocked or broken',
      `save.addEventListener('click', () => {
        navigator.sendBeacon('/busy', 'click');
        fetch('http://localhost:1/collect', { method: 'POST', mode: 'no-cors', body: 'click' }).catch(() => {});
        fetch('http://127.0.0.1:1/collect', { method: 'POST', body: 'click' }).catch(() => {});
      }); ${saves}`,
    ],
    ['always asks to stay', `onbeforeunload = (event) => event.preventDefault(); ${saves}`],
  ])('%s', async (_, script) => {
    site.route('/busy', (_, response) => void response.writeHead(503).end());
    const { rows } = await run(flowOf(ROW_STEPS, store.app(script)), namesOf('Ada', 'Bob'));
    expect(rows).toMatchObject([{ status: 'done' }, { status: 'done' }]);
    expect(store.names).toEqual(['Ada', 'Bob']);
  });
});

test('a write with no answer, or none where other rows had one, leaves its row unknown', async () => {
  const url = store.app(`save.onclick = () => { say('Saved'); if (field.value !== 'Dropped') post(); }`);
  const { rows } = await run(`timeout_ms: 2000\n${flowOf(ROW_STEPS, url)}`, namesOf('Ada', 'Dropped', 'Unanswered'));
  expect(store.names).toEqual(['Ada']);
  expect(rows).toMatchObject([
    { status: 'done' },
    { status: 'unknown', error: expect.stringContaining('sent nothing') },
    { status: 'unknown', error: expect.stringContaining('has not answered') },
  ]);
});

test('a form that saves each field is not done when one of those saves was refused', async () => {
  const url = store.app(`field.oninput = () => post();
    save.onclick = () => fetch('/publish', { method: 'POST' }).then(() => say('Saved'))`);
  expect(statusesIn(await run(flowOf(ROW_STEPS, url), namesOf('Ada', 'Status 500')))).toEqual(['done', 'unknown']);
  expect(store.names).toEqual(['Ada']);
});

test("the browser's own validation fails a row with no rejected, and a field that was emptied on purpose stays so", async () => {
  const url = site.page(`<form method=post action=/save><input type=hidden name=name>
    <label>Tag <input id=tag></label><button type=button onclick="form.name.value += tag.value; tags.append(tag.value); tag.value = ''">Add</button>
    <p id=tags></p><label>Owner <input name=owner required></label><button>Save</button></form>`);
  const steps = `
  - fill: { Tag: '{{tag}}' }
  - click: Add
  - { fill: { Owner: '{{owner}}' }, empty: keep }
  - { click: Save, commit: true }
  - expect: { text: Saved }`;
  const { rows } = await run(flowOf(steps, url), 'tag,owner\nurgent,\nrenewal,Ada\n');
  expect(rows).toMatchObject([
    { status: 'failed', error: expect.stringContaining('rejected it: "Owner"') },
    { status: 'done' },
  ]);
  expect(store.names).toEqual(['renewal']);
});

test('if, optional and read wait for a slow request, and decide nothing after a failed one', async () => {
  site.route('/data', async ({ query: { id } }, response) => {
    if (id === 'Slow') await sleep(1_500);
    response.writeHead({ Failing: 500, Absent: 404 }[id] ?? 200).end();
  });
  const url = `${site.page(`<p>Total: <b id=total>0</b></p><p id=list></p><script>
    fetch('/data' + location.search).then(({ ok }) => {
      if (!ok) return;
      total.textContent = 42;
      list.innerHTML = '<button onclick="report(\\'opened\\', location.search)">Open</button>';
    });</script>`)}?id={{name}}`;
  const outcomes = async (step: string, column: string) =>
    (await run(flowOf(step, url), namesOf('Slow', 'Failing', 'Absent'))).rows.map(
      (row) => `${row.status} ${row[column]}`,
    );
  expect(await outcomes('  - read: { from: Total, as: total }', 'total')).toEqual(['done 42', 'failed ', 'done 0']);
  expect(await outcomes('  - { if: { role: button }, then: [hover: Open] }', 'branch')).toEqual([
    'done then (line 4)',
    'failed ',
    'done else (line 4)',
  ]);
  expect(await outcomes('  - { click: Open, optional: true }', 'skipped')).toEqual([
    'done ',
    'failed ',
    'done click "Open" (line 4)',
  ]);
  expect(site.events('opened')).toEqual(['?id=Slow']);
});

test('text in which a secret is masked is neither entered nor saved', async () => {
  const secretsFile = bench.file('secrets.env', `LOGIN=payroll\nLOGIN_ORIGINS=${site.url()}`);
  const client = new Runtime({ headless: true, cwd: bench.folder, secretsFile });
  onTestFinished(() => client.close());
  const url = site.page(
    `<p>Owner: payroll@example.com</p><table><tr><th>Mail<tr><td>payroll@example.com</table>${FORM}`,
  );
  const masked = [{ status: 'failed', error: expect.stringContaining('secret LOGIN') }];
  const read = await run(flowOf(`  - read: { from: Owner, as: name }${ROW_STEPS}`, url), undefined, { client });
  const listed = await run(
    `rows: { table: Mail }\n${flowOf(ROW_STEPS.replace('{{name}}', '{{Mail}}'), url)}`,
    undefined,
    { client },
  );
  const saved = await run(flowOf('  - table: { from: Mail, as: mail.xlsx }', url), undefined, { client });
  for (const { rows } of [read, listed, saved]) expect(rows).toMatchObject(masked);
  expect(readdirSync(saved.out)).not.toContain('mail.xlsx');
  expect(store.names).toEqual([]);
});

describe('on a site that keeps its messages in the session', () => {
  const steps = `${ROW_STEPS}\n    rejected: { text: Not allowed }`;
  /** It has one session. Each load of the list shows the oldest message. */
  function serveMessages() {
    const waiting: string[] = [];
    site.route('/list', () => `<p role=alert>${waiting.shift() ?? ''}`);
    site.route('/save', async ({ fields }, response) => {
      const name = String(fields.name);
      if (!name.startsWith('Bad')) store.names.push(name);
      waiting.push(name.startsWith('Bad') ? 'Not allowed' : 'Saved');
      if (name.startsWith('Slow')) await sleep(600);
      response.writeHead(name.startsWith('Cut') ? 500 : 303, { location: '/list' }).end('Wait');
    });
    return site.page(FORM);
  }

  test("workers that share it do not get each other's", async () => {
    const names = ['Slow 1', 'Bad 1', 'Slow 2', 'Bad 2', 'Slow 3', 'Bad 3', 'Slow 4', 'Bad 4'];
    const result = await run(flowOf(steps, serveMessages()), namesOf(...names), { workers: 2, shareSignIn: true });
    expect(statusesIn(result)).toEqual(names.map((name) => (store.names.includes(name) ? 'done' : 'failed')));
    expect(store.names).toHaveLength(4);
  });

  test('one that an earlier row left proves nothing', async () => {
    const result = await run(flowOf(steps, serveMessages()), namesOf('Cut 1', 'Bad 1', 'Ada', 'Cut 2', 'Bad 2', 'Bob'));
    expect(statusesIn(result)).toEqual(['unknown', 'unknown', 'done', 'unknown', 'failed', 'done']);
    expect(store.names).toEqual(['Cut 1', 'Ada', 'Cut 2', 'Bob']);
  });
});

test('permissions are granted to the pages of a run, and a list with no rows is a success', async () => {
  const url = site.page(`<table><thead><tr><th>Code<th>Title<tbody></table><script>
    navigator.permissions.query({ name: 'geolocation' }).then(({ state }) => report('permission', state))</script>`);
  const result = await run(`permissions: [geolocation]\nrows: { table: Code }\n${flowOf('  - click: Open', url)}`);
  expect(result).toMatchObject({ ok: true, counts: { done: 0, failed: 0 } });
  expect(site.events('permission')).toEqual(['granted']);
});
