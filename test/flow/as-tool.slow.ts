// A flow that is offered as a tool, through real MCP and HTTP clients.
import { expect, onTestFinished, test, vi } from 'vitest';
import { newUser, type User } from '../support/cli.js';
import { startMcp } from '../support/mcp.js';
import { startSite } from '../support/site.js';
import { CLAIM_FLOW, flowOf, serveClaims } from './support.js';

vi.setConfig({ testTimeout: 180_000 });

async function claims(user: User, top = '', onPost?: (name: string) => unknown) {
  const site = await startSite();
  onTestFinished(() => site.close());
  const { url, posted } = serveClaims(site, onPost);
  user.file('add-claim.yaml', top + flowOf(CLAIM_FLOW.replace('{{name}}', '{{Full name}}'), url));
  return { site, posted };
}

test('over MCP it has an argument for each column, and a row is entered once, whichever server is asked', async () => {
  const user = newUser();
  const { posted } = await claims(user, 'key: Full name\n');
  const start = () => startMcp({ cwd: user.work, flags: ['--structured', '--flow', 'add-claim.yaml'] });
  const first = await start();
  const [listed] = (await first.client.listTools()).tools;
  expect(listed).toMatchObject({
    name: 'add_claim',
    inputSchema: { properties: { full_name: { type: 'string' }, country: { type: 'string' } } },
  });
  const ada = { full_name: 'Ada', country: 'France' };
  expect(await first.call('add_claim', ada)).toMatchObject({ row_status: 'done', read: { reference: 'R-Ada' } });
  const refused = await first.call('add_claim', { full_name: 'Bo', country: 'Mars' });
  expect(refused).toMatchObject({
    row_status: 'failed',
    mcp: { isError: true, text: expect.stringContaining('Mars') },
  });
  await first.close();

  const second = await start();
  onTestFinished(() => second.close());
  const again = await second.call('add_claim', ada);
  expect(again).toMatchObject({ status: 'ok', row_status: 'done', repeated: true, read: { reference: 'R-Ada' } });
  expect(await second.call('add_claim', { ...ada, country: 'Guinea' })).toMatchObject({ row_status: 'mismatch' });
  expect(await second.call('add_claim', { 'Full name': 'Bo', country: 'Guinea' })).toMatchObject({
    row_status: 'done',
  });
  expect(posted()).toEqual(['Ada', 'Bo']);
});

test('over HTTP, a caller that hangs up and tries again, several times at once, enters nothing twice', async () => {
  const user = newUser();
  const hangUp = new AbortController();
  const { posted } = await claims(user, '', () => hangUp.abort());
  const { request, call } = await user.serve(['--flow', 'add-claim.yaml']);
  const [ada, bo] = ['Ada', 'Bo'].map((full_name) => ({ full_name, country: 'France' }));
  await expect(request('/v1/tools/add_claim', ada, {}, hangUp.signal)).rejects.toThrow('aborted');
  const results = await Promise.all([ada, bo, ada, bo].map((row) => call('add_claim', row)));
  expect(results.map(({ read }) => read?.reference)).toEqual(['R-Ada', 'R-Bo', 'R-Ada', 'R-Bo']);
  expect(posted()).toEqual(['Ada', 'Bo']);
  expect((await request('/openapi.json')).body.paths).toHaveProperty(['/v1/tools/add_claim']);
  expect((await request('/v1/tools/add_claim', { colour: 'red' })).status).toBe(400);
});

test('a flow with groups takes a list for each column of its lines, and one that only reads is run each time', async () => {
  const user = newUser();
  const { site } = await claims(user);
  let stock = 7;
  site.route('/stock', () => `<p>In stock: ${stock--}`);
  site.route('/orders', () => 'Saved');
  const form = site.page(
    '<form method=post action=/orders><label>Number <input name=n></label><table><tr><th>Item<tr><td><input name=a><tr><td><input name=b></table><button>Save</button></form>',
  );
  const steps = `- fill: { Number: '{{number}}' }\n- lines: { Item: '{{item}}' }\n- { click: Save, commit: true }\n- expect: { text: Saved }`;
  user.file('order.yaml', `group_by: number\n${flowOf(steps, form)}`);
  user.file('stock.yaml', flowOf('- read: { from: In stock, as: left }', new URL('/stock', form).href));
  const { call } = await user.serve(['--flow', 'order.yaml', '--flow', 'stock.yaml']);
  expect(await call('order', { number: 12, item: ['Bolt', 'Nut'] })).toMatchObject({ row_status: 'done' });
  expect(site.posts.map(({ fields }) => fields)).toEqual([{ n: '12', a: 'Bolt', b: 'Nut' }]);
  expect([(await call('stock')).read, (await call('stock')).read]).toEqual([{ left: '7' }, { left: '6' }]);
});

test.each([
  ['batch.yaml', flowOf('- click: Go'), 'There is a tool "batch" already.'],
  ['broken.yaml', flowOf('- clik: Go'), 'broken.yaml:4'],
])('%s keeps the server from starting', async (name, flow, cause) => {
  const user = newUser();
  user.file(name, flow);
  const results = await Promise.all(['mcp', 'serve'].map((command) => user.run([command, '--flow', name])));
  for (const { code, err } of results) expect([code, err]).toEqual([2, expect.stringContaining(cause)]);
});

test('it names the fields that its check has left out', async () => {
  const user = newUser();
  const site = await startSite();
  onTestFinished(() => site.close());
  const { url, posted } = serveClaims(site);
  site.route(
    '/names',
    () => `<table><tr><th>Name<th>Kind${posted().map((name) => `<tr><td>${name}<td>Claim`)}</table>`,
  );
  const check = `check: { url: /names, find: { Name: '{{name}}' }, compare: { Name: '{{name}}' } }\n`;
  user.file('add-claim.yaml', check + flowOf(CLAIM_FLOW, url));
  const { call } = await user.serve(['--flow', 'add-claim.yaml']);
  const result = await call('add_claim', { name: 'Ada', country: 'France' });
  expect(result).toMatchObject({ row_status: 'done', check: 'matches', not_compared: ['Country'] });
});
