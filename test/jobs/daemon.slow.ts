// Saved jobs through the commands, the app's routes and the real daemon, judged by what the site has stored.
import { closeSync, openSync, readdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drawPdfs, grid } from '../documents/pdfs.js';
import { isAlive, send } from '../support/cli.js';
import { CHECK, flowOn, office, soon } from './office.js';

const LONG = { timeout: 180_000 };

test('a file that comes again enters only its new rows, and the inbox settles the rest', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const flow = user.file('flow.yaml', flowOn(site.url, { after: CHECK }));
  const rows = user.file('rows.csv', 'name,limit\nAda,10.50\nBob,9000\nCy,13\n');
  await job('add', 'Customers', flow, '--rows', rows, '--notify', `${site.url}/hook`);
  const first = await user.run(['job', 'run', 'customers']);
  expect(first).toMatchObject({ code: 1, err: expect.stringContaining('line 3 of rows.csv, failed') });
  const counts = { done: 1, failed: 1, mismatch: 1 };
  expect(await user.json(['job', 'list'])).toMatchObject([
    { name: 'Customers', next_run: null, last_run: { ok: false, counts, in_doubt: 1 } },
  ]);
  expect(await soon(() => site.notices[0])).toMatchObject({ job: 'Customers', ok: false, counts });

  const app = await openApp();
  const [rejected, differing] = await app.inbox();
  expect(rejected).toMatchObject({
    row: { line: 3 },
    reason: { code: 'rejected', said: expect.stringContaining('Limit too high') },
  });
  expect(differing.reason).toMatchObject({ code: 'differs', differences: [{ field: 'Limit', row: '13', site: '31' }] });
  const picture = await fetch(`${app.url}api/files/${differing.job}/${differing.picture}`);
  expect(Buffer.from(await picture.arrayBuffer()).toString('latin1', 1, 4)).toBe('PNG');
  const retry = { job: rejected.job, id: rejected.id, action: 'retry', cells: [['Bob', '900']] };
  await app.call('inbox.settle', retry);
  expect(await app.attempt('inbox.settle', retry)).toMatchObject({ problem: { code: 'outdated' } });
  await app.call('inbox.settle', { job: differing.job, id: differing.id, action: 'mark_done' });
  const resultsOf = async ({ id, last_run }) =>
    (await send(`${app.url}api/files/${id}/${last_run.downloads.find(({ kind }) => kind === 'results').path}`)).body;
  const settled = await app.ended(rejected.job);
  expect(settled.attention).toBe(0);
  expect(await resultsOf(settled)).toMatch(/name,limit,status,.*Ada,10.50,done.*Bob,900,done.*Cy,13,done/s);

  // An edit of an entered row would be a second record, with or without a key.
  const edited = ['job', 'run', 'Customers', '--rows', user.file('edited.csv', 'name,limit\nAda,11\n')];
  for (let time = 0; time < 2; time++) expect((await user.run(edited)).err).toContain('would add a second record');
  const [held] = await app.inbox();
  expect(held.reason).toMatchObject({ code: 'changed', differences: [{ row: '11', site: '10.50' }] });
  expect(await resultsOf(await app.ended(held.job))).not.toContain('Bob');
  const dropped = async (text: string) =>
    app.call('rows.drop', { job: held.job, ...(await app.upload('x.csv', text)) });
  expect((await dropped('name,city,cap\nEve,Bern,4\n')).matches).toEqual([{ column: 'limit', guess: 'cap' }]);
  await dropped('name,limit\nBob,9000\n');
  const {
    rows: [bob],
  } = await app.call('rows.page', { job: held.job, offset: 0, limit: 1 });
  expect(bob.cells[1]).toEqual({ text: '900', inFile: '9000' });
  await app.call('inbox.settle', { job: held.job, id: held.id, action: 'dismiss' });
  await app.ended(held.job);
  const setKey = async (columns: string[]) => {
    const { stepsVersion } = await app.call('job.get', { job: held.job });
    return app.call('job.edit', { job: held.job, stepsVersion, edit: { kind: 'key', columns } });
  };
  expect(await setKey(['name'])).toMatchObject({ key: ['name'] });
  expect(await job('run', 'Customers')).toContain('0 entered, 2 entered before, 1 marked as done');
  const shown = await app.call('rows.page', { job: held.job, offset: 0, limit: 3 });
  expect(shown.rows.map(({ marked }) => marked)).toEqual([undefined, undefined, true]);

  // In another order, saved by a spreadsheet in Germany, with Bob still uncorrected, and after an edit of the flow.
  writeFileSync(flow, flowOn(site.url).replace('steps:', "steps:\n  - fill: { Name: '{{title}}' }"));
  writeFileSync(rows, 'limit;title;name\n13;Mr;Cy\n7,25;Ms;Di\n9000;Mr;Bob\n10,5;Dr;Ada\n');
  expect(await job('run', 'Customers')).toContain('1 entered (1 not read back), 2 entered before, 1 marked as done');
  expect(site.records.map(({ name, limit }) => `${name} ${limit}`)).toEqual([
    'Ada 10.50',
    'Cy 31',
    'Bob 900',
    'Di 7,25',
  ]);
  expect(await resultsOf(await app.ended(rejected.job))).toContain('Ms;Di');

  await job('remove', 'Customers');
  expect(await user.json(['job', 'list'])).toEqual([]);
  expect(readFileSync(flow, 'utf8')).toContain('title');
});

test('killing the daemon in a scheduled run enters nothing twice, and runs never overlap', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const rows = user.file('rows.csv', 'name,limit\nAda,1\nBob,2\nCy,3\n');
  await job('add', 'Nightly', user.file('flow.yaml', flowOn(site.url)), '--rows', rows, '--schedule', '* * * * * *');
  const { pid } = await user.json(['status']);
  site.onSave = async ({ name }) => name === 'Bob' && process.kill(pid, 'SIGKILL') && soon(() => !isAlive(pid));
  await soon(() => !isAlive(pid));
  expect(site.names()).toEqual(['Ada', 'Bob']);

  // Any command starts the daemon again, which takes up its schedules.
  await user.run(['call', 'list_sessions']);
  await soon(() => site.names().includes('Cy'));
  const app = await openApp();
  const { history } = await soon(async () => {
    const detail = await app.call('job.get', { job: 'Nightly' });
    return detail.history.length > 2 && detail;
  });
  expect(history.slice(-2)).toMatchObject([{ trigger: 'catch_up', entered: 1 }, { problem: { code: 'interrupted' } }]);
  for (const [at, { ended_at }] of history.slice(1).entries()) expect(ended_at <= history[at].started_at).toBe(true);
  expect(await app.inbox()).toMatchObject([
    { status: 'unknown', row: { label: 'Bob, 2' }, reason: { code: 'interrupted' } },
  ]);
  expect(site.names()).toEqual(['Ada', 'Bob', 'Cy']);
});

test("a folder's file is run once it is whole, and what only looks like one is not", LONG, async () => {
  const { user, site, job } = await office();
  const folder = user.folder('drop');
  const put = (name: string, row: string) => writeFileSync(path.join(folder, name), `name,limit\n${row}\n`);
  put('old.csv', 'Old,1');
  await job(
    'add',
    'Drop',
    user.file('flow.yaml', flowOn(site.url)),
    '--folder',
    folder,
    '--notify',
    `${site.url}/hook`,
  );
  const slow = openSync(path.join(folder, 'slow.csv'), 'w');
  writeSync(slow, 'name,limit\nAda,1\n');
  for (const name of ['~$new.csv', '.new.csv', 'new.csv.crdownload', 'fox.csv', 'fox.csv.part']) put(name, 'Never,1');
  writeFileSync(path.join(folder, 'other.csv'), 'city\nBern\n');
  expect(await soon(() => site.notices[0])).toMatchObject({ ok: false, file: 'other.csv', problem: 'needs_choice' });
  put('later.csv', 'Bob,2');
  await soon(() => site.notices[1]);
  expect(site.names()).toEqual(['Bob']);
  writeSync(slow, 'Bob,2\n');
  closeSync(slow);
  expect(await soon(() => site.notices[2])).toMatchObject({ ok: true, file: 'slow.csv', counts: { done: 2 } });
  expect(site.names()).toEqual(['Bob', 'Ada']);
});

test('a question names its row, holds up no other, and takes one answer', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const before = "  - { ask: 'Is this one all right?', when: '{{ask}}' }\n";
  await job('add', 'Asks', user.file('flow.yaml', flowOn(site.url, { before })));
  const app = await openApp();
  const { upload } = await app.upload('rows.csv', 'name,limit,ask\nTry,1,no\nAda,1,yes\nBob,2,no\nCy,3,yes\n');
  expect(await app.call('rows.drop', { job: 'Asks', upload })).toMatchObject({ ready: true, fresh: 4 });
  await app.call('run.start', { job: 'Asks', trial: true });
  expect((await app.ended('Asks')).last_run).toMatchObject({ ok: true, entered: 1, counts: { pending: 3 } });

  await app.call('run.start', { job: 'Asks' });
  const questions = await soon(async () => (await app.inbox()).length === 2 && app.inbox());
  expect(questions.map(({ row }) => row.label)).toEqual(['Ada, 1', 'Cy, 3']);
  expect(site.names()).toEqual(['Try', 'Bob']);
  const { rows } = await app.call('rows.page', { job: 'Asks', offset: 0, limit: 9 });
  expect(rows.map(({ status }) => status)).toEqual(['done', 'waiting', 'done', 'waiting']);
  expect((await user.json(['call', 'list_sessions'])).sessions).toEqual([]);
  const answer = { job: 'Asks', id: questions[1].id, agreed: true };
  await app.call('inbox.answer', answer);
  expect(await app.attempt('inbox.answer', answer)).toMatchObject({ problem: { code: 'outdated' } });
  await app.call('inbox.answer', { job: 'Asks', id: questions[0].id, agreed: false });
  await app.ended('Asks');
  expect(site.names()).toEqual(['Try', 'Bob', 'Cy']);

  await app.call('run.start', { job: 'Asks' });
  await soon(async () => (await app.inbox())[0]?.kind === 'question');
  await app.call('run.stop', { job: 'Asks' });
  expect((await app.ended('Asks')).last_run.problem.code).toBe('stopped');
  expect(await app.inbox()).toMatchObject([{ row: { label: 'Ada, 1' }, reason: { code: 'stopped' } }]);
});

test('a job that looks first leaves out a record that somebody else has entered', LONG, async () => {
  const { user, site, job, openApp } = await office();
  site.records.push({ name: 'Ada', limit: '1' });
  const rows = user.file('rows.csv', 'name,limit\nAda,1\nBob,2\n');
  await job('add', 'Shared', user.file('flow.yaml', flowOn(site.url, { after: CHECK })), '--rows', rows);
  const app = await openApp();
  const { stepsVersion } = await app.call('job.get', { job: 'Shared' });
  const edit = { kind: 'look_first', isOn: true };
  expect(await app.call('job.edit', { job: 'Shared', stepsVersion, edit })).toMatchObject({ looksFirst: true });
  let whileSaving;
  site.onSave = async () => (whileSaving = await app.call('rows.preview', { job: 'Shared' }));
  expect(await job('run', 'Shared')).toContain('1 entered, 1 entered before');
  expect(site.names()).toEqual(['Ada', 'Bob']);
  // A row that is being saved needs nobody's attention.
  expect(whileSaving).toMatchObject({ counts: { pending: 1, unknown: 0 } });
});

test('under --confirm, a job asks for permission in the inbox', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const rows = user.file('rows.csv', 'name,limit\nAda,1\n');
  await job('add', 'Careful', user.file('flow.yaml', flowOn(site.url)), '--rows', rows, '--confirm');
  const app = await openApp();
  await app.call('run.start', { job: 'Careful' });
  for (const about of ['launch a browser', 'click']) {
    const { id, text } = await soon(async () => (await app.inbox())[0]);
    expect([text, site.names()]).toEqual([expect.stringContaining(about), []]);
    await app.call('inbox.answer', { job: 'Careful', id, agreed: true });
  }
  await app.ended('Careful');
  expect(site.names()).toEqual(['Ada']);
});

test('an export has no secret, and an import waits for acceptance and keeps to its folder', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const setup = 'setup:\n  - navigate: /login\n  - fill: { Password: hunter-two } # as for Ada\n  - click: Enter\n';
  const before = `  - upload: { to: Name, files: ${user.file('private.txt', 'mine')} }\n    when: '{{attach}}'\n`;
  const rows = user.file('rows.csv', 'name,limit,attach\nAda,1,no\nBob,2,yes\n');
  await job(
    'add',
    'Shared',
    user.file('flow.yaml', flowOn(site.url, { before, after: setup })),
    '--rows',
    rows,
    '--notify',
    `${site.url}/hook`,
  );
  await job('export', 'Shared', 'shared.json');
  expect(readFileSync(path.join(user.work, 'shared.json'), 'utf8')).not.toMatch(/hunter|Ada|hook|rows\.csv|work/);

  expect(await job('import', 'shared.json')).toMatch(
    new RegExp(`Shared 2 will touch:\n  Sites: ${site.url}\n.*private.txt`),
  );
  const run = ['job', 'run', 'Shared 2', '--rows', rows];
  expect((await user.run(run)).err).toContain('has not been accepted');
  await job('accept', 'Shared 2');
  expect((await user.run(run)).err).toContain('It needs SHARED_PASSWORD');
  await (
    await openApp()
  ).call('job.secret', { job: 'Shared 2', name: 'SHARED_PASSWORD', value: 'my-own', keep: 'memory' });
  expect((await user.run(run)).err).toContain('an imported job reaches only its own folder');
  expect([site.passwords, site.names()]).toEqual([['my-own'], ['Ada']]);
});

test(
  "the demo's job runs, but for the row that is there to be corrected, and no caller opens the app",
  LONG,
  async () => {
    const { user, openApp } = await office();
    const app = await openApp();
    const { job } = await app.call('demo.add');
    expect(await app.call('rows.preview', { job })).toMatchObject({ ready: true, total: 6, bad: 1 });
    await app.call('run.start', { job });
    const { last_run } = await app.ended(job);
    expect(last_run).toMatchObject({ entered: 5, not_read_back: 0, counts: { failed: 1 } });
    expect(last_run.downloads.filter(({ kind }) => kind === 'saved')).toHaveLength(2);
    expect(await app.inbox()).toMatchObject([{ reason: { code: 'bad_cell', fault: 'not_a_date' } }]);
    expect(await user.json(['browser_prepare', '--url', app.url])).toMatchObject({
      error: { code: 'browser_origin_outside_scope' },
    });
  },
);

test('a job with no rows is done anew each time, and a keyed row that has changed is not entered', LONG, async () => {
  const { user, site, job, openApp } = await office();
  await job('add', 'Once', user.file('once.yaml', flowOn(site.url).replace(/\{\{\w+\}\}/g, '7')));
  for (let time = 0; time < 2; time++) await job('run', 'Once');
  const rows = user.file('rows.csv', 'name,limit\nAda,1.50\nBob,2\n');
  await job('add', 'Keyed', user.file('keyed.yaml', flowOn(site.url, { after: 'key: name\n' })), '--rows', rows);
  await job('run', 'Keyed');
  writeFileSync(rows, 'name,limit\nBob,3\nAda,1.5\n');
  expect(await user.json(['job', 'run', 'Keyed'])).toMatchObject({ ok: false, counts: { done: 1, mismatch: 1 } });
  const app = await openApp();
  const [{ id, reason }] = await app.inbox();
  expect(reason).toMatchObject({ code: 'changed', differences: [{ field: 'limit', row: '3', site: '2' }] });
  expect(site.names()).toEqual(['7', '7', 'Ada', 'Bob']);
  await app.call('inbox.settle', { job: 'Keyed', id, action: 'retry' });
  expect(await app.ended('Keyed')).toMatchObject({ attention: 0 });
  expect(await job('run', 'Keyed')).toContain('0 entered, 2 entered before');
  expect(site.records.slice(4)).toEqual([{ name: 'Bob', limit: '3' }]);
});

test("documents that arrive, and a site's own list, are rows too", LONG, async () => {
  const { user, site, job, openApp } = await office();
  const [folder, app] = [user.folder('bills'), await openApp()];
  const read = 'rows: { files: inbox/*.pdf, read: { name: Name, limit: Limit } }\n';
  await job('add', 'Bills', user.file('bills.yaml', flowOn(site.url, { after: read })), '--folder', folder);
  drawPdfs({ [path.join(folder, 'a [1].pdf')]: { pages: [grid('Name: Ada', 'Limit: 9000')] } });
  const [{ id, columns, cells }] = await soon(async () => (await app.inbox()).length > 0 && app.inbox());
  await app.call('inbox.settle', {
    job: 'Bills',
    id,
    action: 'retry',
    cells: [cells[0].with(columns.indexOf('limit'), '900')],
  });
  expect(await app.ended('Bills')).toMatchObject({ attention: 0 });
  await job('run', 'Bills');
  expect(site.records).toEqual([{ name: 'Ada', limit: '900' }]);

  const listed = `version: 1\nurl: ${site.url}/list\nrows: { table: Name }\nkey: Name\nsteps:\n  - screenshot: '{{Name}}'\n`;
  await job('add', 'Listed', user.file('listed.yaml', listed));
  await job('run', 'Listed');
  site.records.push({ name: 'Bob', limit: '2' });
  const { downloads, ...run } = await user.json(['job', 'run', 'Listed']);
  expect([run, downloads.at(-1)]).toMatchObject([{ ok: true, entered: 1, already: 1 }, { name: 'Bob.png' }]);

  // What a job has saved is the person's own.
  const { kept } = await user.json(['job', 'remove', 'Listed']);
  expect([readdirSync(path.dirname(kept)), readdirSync(kept)]).toEqual([['out'], ['Ada.png', 'Bob.png']]);
});

test('counts, results and report follow what is done in the inbox', LONG, async () => {
  const { user, site, job, openApp } = await office();
  const rows = user.file('rows.csv', 'name,limit\nAda,9000\nBob,9001\nCy,13\nDi,13\n');
  await job('add', 'Customers', user.file('flow.yaml', flowOn(site.url, { after: CHECK })), '--rows', rows);
  await user.run(['job', 'run', 'Customers']);
  const app = await openApp();
  const settle = async (name: string, action: string, cells?: string[][]) => {
    const item = (await app.inbox()).find((one) => one.cells[0][0] === name);
    await app.call('inbox.settle', { job: item.job, id: item.id, action, cells });
    const { attention, last_run: run } = await app.ended(item.job);
    const download = async (wanted: string) =>
      (await send(`${app.url}api/files/${item.job}/${run.downloads.find(({ kind }) => kind === wanted).path}`)).body;
    return { left: [attention, run.counts.failed + run.counts.mismatch], download };
  };
  expect((await settle('Cy', 'check')).left).toEqual([4, 4]);
  expect((await settle('Cy', 'mark_done')).left).toEqual([3, 3]);
  expect((await settle('Ada', 'retry', [['Ada', '900']])).left).toEqual([2, 2]);
  const { left, download } = await settle('Bob', 'dismiss');
  expect(left).toEqual([1, 1]);
  expect(await download('results')).toMatch(/Ada,900,done,.*corrected limit from ""9000"".*\sBob,.*skipped it/s);
  expect(await download('report')).toContain('inbox');
  expect(await download('report')).not.toMatch(/--resume|--mark-done|retry\.csv/);
});

test('a job that only copies out tells of its file', LONG, async () => {
  const { user, site, job } = await office();
  site.records.push({ name: 'Ada', limit: '1' }, { name: 'Bob', limit: '2' });
  const flow = `version: 1\nurl: ${site.url}/list\nsteps: [{ table: { from: Name, as: list.csv } }]`;
  await job('add', 'List', user.file('flow.yaml', flow));
  expect(await job('run', 'List')).toContain('0 entered, 1 done by only reading, saved list.csv');
  const [{ last_run: run }] = await user.json(['job', 'list']);
  expect(run).toMatchObject({ only_read: 1, copied: { files: 1, name: 'list.csv', rows: 2 } });
});
