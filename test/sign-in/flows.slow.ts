import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { runFlow } from '../../src/flow/run.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { ownerLink } from '../../src/watch/server.js';
import { CLERK, startBackOffice } from '../django/backoffice.js';
import { resultsIn, scratch, sidehand } from '../flow/support.js';
import { eventually, startSite } from '../support/site.js';
import { KEY_HEX, otpUri } from './support.js';
import { look } from '../app/look.js';
import { clickPicture, connect, usePersonsBrowser } from './watcher.js';
import { sessionsOf } from '../../src/session/sessions.js';

const { folder, write } = scratch();
vi.stubEnv('SIDEHAND_HOME', path.join(folder, 'state'));
const openInOwnBrowser = usePersonsBrowser();
const site = await startSite();
afterAll(() => site.close());

const rowsOf = (count: number) =>
  write(`rows-${count}.csv`, ['name', ...Array.from({ length: count }, (_, n) => `N${n}`)].join('\n'));
const secretsFor = (origin: string, secrets: object) =>
  write(
    'secrets.env',
    Object.entries(secrets)
      .map(([name, value]) => `${name}='${value}'\n${name}_ORIGINS=${origin}\n`)
      .join(''),
  );

async function run(
  flow: string,
  options: object = {},
  secretsFile = secretsFor(site.url(), { PASS: 'open sesame', WRONG: 'guesswork' }),
) {
  const client = new Runtime({ headless: true, cwd: folder, secretsFile });
  const out = path.join(folder, randomUUID());
  const summary = await runFlow({ flow: write('flow.yaml', flow), rows: rowsOf(4), out, client, ...options }).finally(
    () => client.close(),
  );
  return { ...summary, rows: resultsIn(out) };
}

/** A site with a sign-in, whose sessions last for a number of entries. */
const shop = {
  sessions: new Map<string, number>(),
  attempts: 0,
  saved: [] as string[],
  lasts: Infinity,
  endsOnPost: false,
};
beforeEach(() => void Object.assign(shop, { attempts: 0, saved: [], lasts: Infinity, endsOnPost: false }));
const LOGIN_PAGE =
  '<title>Shop</title><form method=post action=/login><input aria-label=Password name=pass type=password><button>Enter</button></form>';
site.route('/login', ({ method, fields }, response) => {
  if (method === 'GET') return LOGIN_PAGE;
  shop.attempts++;
  if (fields.pass !== 'open sesame') return `<p>Wrong password${LOGIN_PAGE}`;
  const id = randomUUID();
  shop.sessions.set(`id=${id}`, 0);
  response.setHeader('set-cookie', `id=${id}; HttpOnly`);
  return '<script>localStorage.token = "local"; sessionStorage.token = "session"</script>Welcome';
});
site.route('/entry', ({ method, headers: { cookie = '' }, fields }, response) => {
  const used = shop.sessions.get(cookie) ?? Infinity;
  if (used >= shop.lasts && (used === Infinity || !shop.endsOnPost || method === 'POST')) {
    shop.sessions.delete(cookie);
    return void response.writeHead(303, { location: '/login' }).end();
  }
  if (method === 'GET')
    return `<form method=post onsubmit="tokens.value = localStorage.token + sessionStorage.token"><input aria-label=Name name=name><input type=hidden name=tokens><button>Save</button></form>`;
  shop.sessions.set(cookie, used + 1);
  shop.saved.push(`${fields.name} ${fields.tokens}`);
  return 'Saved';
});

const ENTRY = `  - fill: { Name: '{{name}}' }\n  - { click: Save, commit: true }\n  - expect: { text: Saved }\n`;
const shopFlow = (keys: string, secret = 'PASS') =>
  `version: 1\nurl: ${site.url('/entry')}\n${keys}\nsetup:\n  - fill: { Password: { secret: ${secret} } }\n  - click: Enter\nsteps:\n${ENTRY}`;
const SIGNED_OUT = 'signed_out: { url_contains: /login }';
const ALL_FOUR = [0, 1, 2, 3].map((n) => `N${n} localsession`);

test(
  'Django with one-time codes: 20 rows and two workers go through expiries, each row once',
  { timeout: 180_000 },
  async () => {
    const office = await startBackOffice(['--otp-key', KEY_HEX, '--otp-period', '4', '--expire-after', '4']);
    onTestFinished(() => office.stop());
    const flow = `version: 1
url: ${office.origin}/admin/office/attachment/add/
signed_out: { url_contains: /admin/login/ }
setup:
  - fill: { Username: ${CLERK.username}, Password: { secret: PASS }, OTP Token: { secret: CODE } }
  - click: Log in
steps:
  - fill: { Reference: '{{name}}', Title: Scan }
  - { click: Save, commit: true }
  - expect: { text: was added successfully }`;
    const secrets = secretsFor(office.origin, { PASS: CLERK.password, CODE: otpUri(4) });
    const { counts, stopped, rows } = await run(flow, { rows: rowsOf(20), workers: 2 }, secrets);

    expect({ stopped, done: counts.done, errors: rows.flatMap(({ error }) => error || []) }).toEqual({
      done: 20,
      errors: [],
    });
    expect(office.sql('select count(*) rows, count(distinct reference) different from office_attachment')).toEqual([
      { rows: 20, different: 20 },
    ]);
    expect(
      office.sql("select * from django_admin_log where object_repr = 'expired session'").length,
    ).toBeGreaterThanOrEqual(3);
  },
);

test('a commit that meets the sign-in page is not repeated, and the run goes on', async () => {
  Object.assign(shop, { lasts: 2, endsOnPost: true });
  const { rows } = await run(shopFlow(SIGNED_OUT));
  expect(rows.map(({ status }) => status)).toEqual(['done', 'done', 'unknown', 'done']);
  expect(rows[2].error).toContain('signed the browser out');
  expect(site.posts.filter(({ fields }) => fields.name === 'N2')).toHaveLength(1);
});

test.each([SIGNED_OUT, ''])('a wrong password is tried once, however many workers there are: %j', async (keys) => {
  const { stopped, counts } = await run(shopFlow(keys, 'WRONG'), { workers: 2 });
  expect(stopped).toMatch(/The sign-in failed.*Wrong password/);
  expect([shop.attempts, counts.pending]).toEqual([1, 4]);
});

test('without signed_out, a run that lands on the sign-in page says so and stops', async () => {
  shop.lasts = 1;
  const { stopped, rows } = await run(shopFlow('timeout_ms: 4000'));
  expect(stopped).toMatch(/stopped on a sign-in page.*add signed_out/);
  expect(rows.map(({ status }) => status)).toEqual(['done', 'failed', 'pending', 'pending']);
});

test("workers share a setup's sign-in, storage included, and then a named profile's", async () => {
  let arrive;
  const both = new Promise((resolve) => (arrive = resolve));
  let waiting = 0;
  site.route('/meet', async () => (++waiting % 2 === 0 && arrive(), await both, 'Met'));
  const meeting = (flow: string) => `${flow}  - navigate: /meet\n`;

  await run(meeting(shopFlow(SIGNED_OUT)), { workers: 2, profile: 'shop' });
  expect([shop.attempts, shop.saved.sort()]).toEqual([1, ALL_FOUR]);

  const { counts } = await run(shopFlow(SIGNED_OUT), { workers: 2, profile: 'shop' });
  expect([shop.attempts, counts.done]).toEqual([1, 4]);
});

test('an HTTP sign-in is answered, and a wrong or missing answer stops the run', async () => {
  const tried: string[] = [];
  const url = site.route('/basic', ({ headers: { authorization } }, response) => {
    if (authorization) tried.push(atob(authorization.slice(6)));
    if (authorization && tried.at(-1) === 'clerk:open sesame') return 'Inside';
    response.writeHead(401, { 'www-authenticate': 'Basic realm="shop"' }).end('No');
  });
  const flow = (dialog: string) => `version: 1\nurl: ${url}\nsteps:\n  - { expect: { text: Inside }, ${dialog} }`;
  const answer = (secret: string) => `dialog: { username: clerk, password: { secret: ${secret} } }`;

  expect((await run(flow(answer('WRONG')), { workers: 2 })).stopped).toContain('did not accept the user name');
  expect(tried).toEqual(['clerk:guesswork']);
  expect((await run(flow(''))).stopped).toContain('dialog: { username, password }');
  expect((await run(flow(answer('PASS')))).counts.done).toBe(4);
});

test('a headless run stops at a step for a person, who does it in another browser, and goes on', async () => {
  const url = site.page(`<button style="position:absolute;left:0;top:0;width:200px;height:40px"
    onclick="if (event.isTrusted) this.outerHTML = '<form method=post action=/sent><button>Send</button></form>'">I am human</button>`);
  const flow = `version: 1\nname: Send one\nurl: ${url}\nsteps:
  - { ask: Pass the check, until: { role: button, name: Send } }
  - { click: Send, commit: true }
  - expect: { text: Received }`;
  const { child, ended } = sidehand([
    'run',
    write('ask.yaml', flow),
    '--out',
    path.join(folder, 'asked'),
    '--headless',
    '--watch',
  ]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const [, owner, guest] = await eventually(() => /Watch the run at (\S+).*Pass the check\nOpen (\S+)\n/s.exec(said));

  const overview = await openInOwnBrowser(owner);
  await overview
    .getByRole('region', { name: 'Run of Send one' })
    .filter({ hasText: /Needs you.*0 of 1\s+row/s })
    .waitFor();
  const page = await openInOwnBrowser(guest);
  await page.getByRole('button', { name: 'Done' }).click();
  await page.getByText('The page doesn’t show yet that this is done').waitFor();
  await clickPicture(page, 100, 20);
  expect(await ended).toMatchObject({ code: 0, output: expect.stringContaining('1 done') });
  expect(site.posts.filter((post) => post.path === '/sent')).toHaveLength(1);
});

test('the page of a run that has ended says so, with each row that is not done and why', async () => {
  const url = site.page('<label>Name <input></label>');
  const flow = `version: 1\nname: Names\nurl: ${url}\nsteps:\n  - ask: Look\n  - if: { filled: '{{bad}}' }\n    then: [{ fail: <b>No good</b> }]`;
  const args = ['run', write('ended.yaml', flow), '--rows', write('ended.csv', 'name,bad\nAda,\nBo,x\n')];
  const { child, ended } = sidehand([...args, '--out', path.join(folder, 'ended'), '--headless', '--watch']);
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const page = await openInOwnBrowser((await eventually(() => /Watch the run at (\S+)/.exec(said)))[1]);
  for (const line of [2, 3]) {
    const request = page.getByRole('alert').filter({ hasText: `Row ${line} of ended.csv` });
    await request.getByRole('button', { name: 'Done' }).click();
  }
  await ended;
  await page.getByRole('heading', { name: 'The run has ended' }).waitFor();
  expect(await page.getByRole('region', { name: 'Run of Names' }).innerText()).toMatch(
    /Finished.*2 of 2 rows.*1 not done.*Row 3 of ended.csv.*Not entered.*<b>No good<\/b>/s,
  );
  await look(page, 'run-ended');
});

test('a pause that outlasts a deadline fails no row', async () => {
  const client = new Runtime({ headless: true, cwd: folder });
  onTestFinished(() => client.close());
  const { seen, send } = await connect(await ownerLink(client.host));
  const drive = (driver: string) => send({ type: 'drive', session: sessionsOf(client.host).list()[0].label, driver });
  const url = site.route('/pause', async () => (await drive('paused'), 'Here'));
  const flow = write('pause.yaml', `version: 1\nurl: ${url}\nsteps:\n  - { expect: { text: Here }, timeout_ms: 2000 }`);
  const running = runFlow({ flow, out: path.join(folder, 'paused'), client });
  await eventually(() => client.host.activity.calls.some(({ outcome }) => outcome?.error?.includes('paused')));
  await drive('agent');
  expect((await running).ok).toBe(true);
  await eventually(() => seen.state.runs[0]?.ending === 'Finished');
});
