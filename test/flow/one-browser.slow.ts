// A run's workers, and any sessions of one group, share a browser's process and nothing else.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { runFlow } from '../../src/flow/run.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { isAlive, newUser } from '../support/cli.js';
import { ok } from '../support/results.js';
import { eventually, startSite } from '../support/site.js';

const site = await startSite();
afterAll(() => site.close());

function setUp() {
  const user = newUser();
  const runtime = new Runtime({ headless: true, cwd: user.work });
  onTestFinished(() => runtime.close());
  const as =
    (session: string) =>
    async (tool: string, args = {}) =>
      ok(await runtime.dispatch(tool, { session, ...args }));
  return { user, runtime, ada: as('ada'), bo: as('bo') };
}

test('cookies, permissions, tabs, sign-in prompts and downloads stay apart, and a page sees no difference', async () => {
  const { user, runtime, ada, bo } = setUp();
  const frame = site.page(
    `<script>document.cookie = 'third=1; SameSite=None; Secure'; parent.postMessage(document.cookie, '*')</script>`,
  );
  const url = site.page(`<script>onmessage = async ({ data: third }) => {
      const { state } = await navigator.permissions.query({ name: 'geolocation' });
      report('seen', { cookie: document.cookie, state, third, size: [innerWidth, innerHeight] });
      document.cookie = 'first=1';
    }</script><iframe src="${site.otherUrl(new URL(frame).pathname)}"></iframe>`);
  const group = { browser_group: 'one' };
  const [first, second] = await Promise.all([
    ada('browser_prepare', { ...group, permissions: ['geolocation'] }),
    bo('browser_prepare', group),
  ]);
  const alone = ok(await runtime.call('browser_prepare', { url }));
  expect([second.prepared_pid, alone.prepared_pid].map((pid) => pid === first.prepared_pid)).toEqual([true, false]);
  const plain = await site.event('seen');
  for (const [index, session] of [ada, bo].entries()) {
    await session('browser_navigate', { url });
    await eventually(() => site.events('seen')[index + 1]);
  }
  expect(site.events('seen').slice(1)).toEqual([{ ...plain, state: 'granted' }, plain]);

  const secret = site.route('/secret', ({ headers }, response) =>
    headers.authorization ? 'Inside' : void response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  await runtime.dispatch('browser_navigate', { url: secret, session: 'ada' });
  expect((await ada('browser_dialog', { action: 'inspect' })).present).toBe(true);
  expect((await bo('browser_dialog', { action: 'inspect' })).present).toBe(false);
  await ada('browser_dialog', { action: 'accept', username: 'ada', prompt_text: 'word' });

  const saved = await Promise.all(
    [ada, bo].map((session, index) =>
      session('browser_download', { url: site.file(`${index}.txt`, `of ${index}`), destination_root: user.work }),
    ),
  );
  expect(saved.map((file) => readFileSync(file.path, 'utf8'))).toEqual(['of 0', 'of 1']);
  await ada('end_session');
  const { tabs, changes } = await bo('browser_tabs', { action: 'list' });
  expect([tabs.length, changes?.downloads]).toEqual([1, undefined]);
  await bo('end_session');
  expect(isAlive(first.prepared_pid)).toBe(false);
});

/** Three workers, each held in its first row until all are. Returns their browsers' pids. */
async function pidsOfRun(step: string, meanwhile: (pids: number[]) => unknown = () => {}) {
  const { user, runtime } = setUp();
  const pids = new Set<number>();
  const client = Object.assign(Object.create(runtime), {
    async call(tool, args, options) {
      const result: any = await runtime.call(tool, args, options);
      if (result.prepared_pid) pids.add(result.prepared_pid);
      return result;
    },
  });
  let arrived = 0;
  site.reset();
  const url = site.route('/form', async ({ method }) => {
    if (method === 'POST') return 'Saved';
    if (++arrived === 3) meanwhile([...pids]);
    await eventually(() => arrived >= 3);
    return '<form method=post><input aria-label=Name name=name><button>Save</button></form>';
  });
  const steps = `[{fill: {Name: '{{name}}'}}, ${step}{click: Save, commit: true}, {expect: {text: Saved}}]`;
  const flow = user.file('flow.yaml', `{version: 1, url: '${url}', steps: ${steps}}`);
  await runFlow({
    flow,
    rows: user.file('rows.csv', 'name\nA\nB\nC'),
    out: path.join(user.work, 'out'),
    workers: 3,
    client,
  });
  expect(site.posts.map(({ fields }) => fields.name).sort()).toEqual(['A', 'B', 'C']);
  expect([...pids].filter(isAlive)).toEqual([]);
  return [...pids];
}

test('the workers of a run share one browser, and get one more when it is killed', async () => {
  expect(await pidsOfRun('', ([pid]) => process.kill(pid, 'SIGKILL'))).toHaveLength(2);
});

test('workers that paste have a browser each, as it has one clipboard', async () => {
  expect(await pidsOfRun('{press: Mod+V}, ')).toHaveLength(3);
});
