// The app's routes on one real daemon, with no browser: who may use them, and how a dropped file is shown.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { callsOf } from '../../src/app/calls.js';
import { Policy } from '../../src/session/policy.js';
import { send, User } from '../support/cli.js';
import { flowOn } from './office.js';

const user = new User();
let daemon: Awaited<ReturnType<User['serve']>>;
let app: string;
let job: any;

const call = async (name: string, args = {}) => (await send(`${app}api/${name}`, { job: job.id, ...args })).body;
const drop = async (content: string | Buffer) =>
  call('rows.drop', (await send(`${app}api/upload?name=..%2Frows.csv`, content)).body);

beforeAll(async () => {
  daemon = await user.serve(['--dangerously-bypass-approvals']);
  const flow = user.file('flow.yaml', flowOn('https://example.com', { before: "  - fill: { Since: '{{since}}' }\n" }));
  [job, { url: app }] = await Promise.all([user.json(['job', 'add', 'Customers', flow]), user.json(['app'])]);
});
afterAll(() => user.dispose());

test("every route takes the app's link, Host and Origin alone", async () => {
  const names = Object.keys(callsOf({} as any));
  const { url: watch } = await user.json(['watch']);
  const routes = [
    ...[...names, 'upload'].map((name) => [name, { job: job.id }]),
    [`export/${job.id}`],
    [`files/${job.id}/out/x`],
  ];
  const strangers = [
    [watch],
    [app.replace(/.\/$/, '_x/')],
    [app, { origin: 'http://127.0.0.1:1' }],
    [app, { origin: 'null' }],
    [app, { host: 'example.com' }],
  ];
  for (const [route, body] of routes)
    for (const [link, headers] of strangers)
      expect((await send(`${link}api/${route}`, body, headers)).status, `${route}`).toBe(403);
  expect((await send(`${app}api/job.remove`)).status).toBe(404);
  expect((await send(`${app}api/job.get`, '{')).status).toBe(400);
  expect((await call('state')).jobs).toMatchObject([{ name: 'Customers' }]);
});

test('neither the port, the bare socket nor a tool leads to the app', async () => {
  const keyFile = path.join(user.state, 'app', 'key');
  expect((await daemon.request('/v1/jobs/link', { key: readFileSync(keyFile, 'utf8') })).body.error.code).toBe(
    'policy_denied',
  );
  const onSocket = (key?: string) =>
    new Promise((resolve) =>
      http
        .request({ socketPath: user.socket, method: 'POST', path: '/v1/jobs/link' }, ({ statusCode }) =>
          resolve(statusCode),
        )
        .end(JSON.stringify({ key })),
    );
  expect([await onSocket(), await onSocket('guess')]).toEqual([409, 409]);
  expect((await daemon.call('browser_read', { file: keyFile })).error.code).toBe('path_not_allowed');
  expect((await daemon.call('browser_read', { file: user.file('note.csv', `link\n${app}`) })).status).toBe('ok');
  expect(JSON.stringify(await daemon.call('browser_read', { file: 'note.csv' }))).toContain('/[the app]/');
  expect(new Policy({}).allowsUrl(`${app}#/inbox`)).toBe(false);
});

test("a download is one of the job's results, and never a page", async () => {
  user.file(path.join(job.out, 'saved.html'), '<script></script>');
  symlinkSync(path.join(user.state, 'app', 'key'), path.join(job.out, 'link'));
  const get = (file: string) => send(`${app}api/files/${job.id}/${file}`);
  expect((await get('out/saved.html')).headers).toMatchObject({
    'content-disposition': expect.stringMatching(/^attachment/),
  });
  for (const file of ['job.json', 'out/..%2Fjob.json', 'out/link', 'out', 'out/%00'])
    expect((await get(file)).status, file).toBe(404);
});

test('encoding, columns, date order and decimal mark are picked once', async () => {
  const file = Buffer.from(
    'Customer name;limit;since\nZoë;1.234;03/04/2027\nAl;many;#N/A\nBo;2.000;05/06/2027\n',
    'latin1',
  );
  expect((await drop(file)).choices[0].options[0]).toEqual({ value: 'windows-1252', sample: 'Zoë' });
  const choose = (reading: object) => call('rows.choose', { reading });
  expect(await choose({ encoding: 'windows-1252' })).toMatchObject({
    ready: false,
    matches: [{ column: 'name', guess: 'Customer name' }],
  });
  expect((await call('run.start')).problem.code).toBe('needs_choice');
  expect((await choose({ columns: { name: 'Customer name' } })).choices.slice(1)).toMatchObject([
    { setting: 'dateOrder', options: [{ sample: '2027-04-03' }, { sample: '2027-03-04' }] },
    { setting: 'decimal', options: [{ sample: '1.234' }, { sample: '1234' }] },
  ]);
  await choose({ dateOrder: 'dmy', decimal: 'comma' });
  expect(await drop(file)).toMatchObject({ file: 'rows.csv', ready: true, total: 3, bad: 1 });
  const rows = async () => (await call('rows.page', { offset: 0, limit: 2 })).rows;
  expect(await rows()).toMatchObject([
    { cells: [{ text: 'Zoë' }, { entered: '1234' }, { entered: '2027-04-03' }] },
    { cells: [{}, { fault: 'not_a_number' }, { fault: 'spreadsheet_error' }] },
  ]);
  // What is remembered yields to a file that shows otherwise.
  await drop('name;limit;since\nZoë;1.234;03/04/2027\nAl;10.50;12/25/2027\n');
  const [{ cells }] = await rows();
  expect(cells.map(({ text, entered = text }) => entered)).toEqual(['Zoë', '1.234', '2027-03-04']);
});

test('encodings that read the first cell alike are shown by one that tells them apart', async () => {
  const { choices } = await drop(Buffer.from('name,limit,since\nJörg,1,\nS\xf8ren,2,\n', 'latin1'));
  expect(choices[0].options.filter(({ sample }) => sample.startsWith('Jörg'))).toEqual([
    { value: 'windows-1252', sample: 'Jörg · Søren' },
    { value: 'windows-1250', sample: 'Jörg · Sřren' },
  ]);
});

test.each([
  [{ schedule: '8 o clock' }, 'bad_schedule'],
  [{ folder: '/no/such/folder' }, 'bad_folder'],
  [{ notify: ['mailto:a@example.com?bcc=b@example.com'] }, 'bad_notify'],
  [{ name: ' ' }, 'bad_name'],
])('the setting %j is refused', async (setting, code) => {
  expect((await call('job.set', setting)).problem.code).toBe(code);
  expect((await call('job.get')).settings).toEqual(job.settings);
});

test.runIf(process.platform === 'linux')('--install adds a launcher, and --uninstall removes it', async () => {
  const options = { env: { XDG_DATA_HOME: '' } };
  const { launcher } = await user.json(['app', '--install'], options);
  expect(readFileSync(launcher, 'utf8')).toMatch(/^Exec=.*main\.js" "app" "--open"$/m);
  await user.run(['app', '--uninstall'], options);
  expect(existsSync(launcher)).toBe(false);
});
