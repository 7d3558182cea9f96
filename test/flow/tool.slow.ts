// run_flow, through real MCP and HTTP clients.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newUser, type User } from '../support/cli.js';
import { startMcp } from '../support/mcp.js';
import { startSite } from '../support/site.js';
import { CLAIM_FLOW, flowOf, serveClaims } from './support.js';

vi.setConfig({ testTimeout: 180_000 });

async function claims(user: User, onPost?: (name: string) => unknown) {
  const site = await startSite();
  onTestFinished(() => site.close());
  const { url, posted } = serveClaims(site, onPost);
  user.file('flow.yaml', flowOf(CLAIM_FLOW, url));
  return { site, posted };
}

/** Calls again with the run_id for as long as the run goes on. */
async function toTheEnd(call: (args: object) => Promise<any>, args: object) {
  let result = await call(args);
  while (result.state === 'running' && result.status === 'ok') result = await call({ run_id: result.run_id });
  return result;
}

test('over MCP it sends progress, names the rows that went wrong, and resumes', async () => {
  const user = newUser();
  const { posted } = await claims(user);
  const mcp = await startMcp({ cwd: user.work });
  onTestFinished(() => mcp.close());
  const progress: string[] = [];
  // Those between two rows only say that the call is alive.
  const onprogress = ({ progress: done, total, message }: any) =>
    Number.isInteger(done) && progress.push(`${done}/${total} ${message}`);
  const call = (args: object) => mcp.call('run_flow', { ...args }, { onprogress });
  const files = { flow: 'flow.yaml', rows: 'rows.csv', out: 'run' };

  user.file('rows.csv', 'name,country\nAda,France\nBo,Mars');
  const first = await toTheEnd(call, files);
  expect(first).toMatchObject({ status: 'failed', counts: { done: 1, failed: 1 }, mcp: { isError: true } });
  expect(first.mcp.text).toMatch(/1 done, 1 failed[^]*line 3 of rows.csv, failed: .*Country[^]*retry ".*retry.csv"/);
  expect(progress).toEqual(['1/2 line 2 of rows.csv, done', '2/2 line 3 of rows.csv, failed']);

  user.file('rows.csv', 'name,country\nAda,France\nBo,Guinea');
  expect((await call(files)).error).toMatchObject({
    hint: expect.stringContaining('with resume, or give another out'),
  });
  expect(await toTheEnd(call, { ...files, resume: true })).toMatchObject({ status: 'ok', counts: { done: 2 } });
  expect(posted()).toEqual(['Ada', 'Bo']);
});

test('over HTTP it returns the counts so far, goes on waiting, and keeps to the policy', async () => {
  const user = newUser();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const { site, posted } = await claims(user, () => held);
  const manifest = user.file(
    '../manifest.yaml',
    `resources:\n  browser:\n    origins: [${new URL(site.url()).origin}]`,
  );
  const daemon = await user.serve(['--capability-manifest', manifest]);
  const call = (args: object) => daemon.call('run_flow', args);
  const inputs = { name: 'Ada', country: 'France' };

  const begun = await call({ flow: 'flow.yaml', inputs, out: 'run', timeout_ms: 1000 });
  expect(begun).toMatchObject({ status: 'ok', state: 'running', counts: { done: 0 } });
  release();
  expect(await toTheEnd(call, { run_id: begun.run_id })).toMatchObject({ status: 'ok', read: { reference: 'R-Ada' } });

  const outside = await call({ flow: 'flow.yaml', inputs, out: path.join(user.home, 'run') });
  expect([outside.error.code, existsSync(path.join(user.home, 'run'))]).toEqual(['path_not_allowed', false]);
  user.file('other.yaml', flowOf(CLAIM_FLOW, site.otherUrl('/new')));
  const other = await toTheEnd(call, { flow: 'other.yaml', inputs, out: 'other' });
  expect(other.problems).toEqual([
    { row: 1, place: 'row 1', status: 'failed', error: expect.stringContaining('localhost') },
  ]);
  expect([posted(), site.requests.filter(({ host }) => host === 'localhost')]).toEqual([['Ada'], []]);
});
