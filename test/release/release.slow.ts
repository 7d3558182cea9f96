// What was released keeps working. The folders here are written by pin.js with the released code, and never edited.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { runFlow } from '../../src/index.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { resultsIn } from '../flow/support.js';
import { newUser, User } from '../support/cli.js';
import { ok } from '../support/results.js';
import { ORIGIN, startClaimsSite } from './site.js';
import { surfaceOf } from './surface.js';

const RELEASES = ['3977453', '1791998'];
const folderOf = (release: string) => path.join(import.meta.dirname, release);
const namesIn = (list = '') => list.split(' ').filter(Boolean);

describe('the surface', () => {
  const surfaceIn = (release: string) => JSON.parse(readFileSync(path.join(folderOf(release), 'surface.json'), 'utf8'));
  let today;
  beforeAll(async () => void (today = await surfaceOf(process.cwd())), 180_000);

  test.each(RELEASES)('no tool, argument, result key, error code, command, flag or export of %s is gone', (release) => {
    const released = surfaceIn(release);
    const gone = Object.entries<string>(released.offers).flatMap(([subject, names]) =>
      subject in today.offers
        ? namesIn(names).flatMap((name) => (namesIn(today.offers[subject]).includes(name) ? [] : `${subject}: ${name}`))
        : subject,
    );
    expect(gone).toEqual([]);
  });

  test.each(RELEASES)('no tool requires more than it did in %s', (release) => {
    const released = surfaceIn(release);
    const added = Object.entries<string>(released.requires).flatMap(([tool, names]) => {
      const known = namesIn(released.offers[`${tool} arguments`]).map((name) => name.split(':')[0]);
      // A new, optional argument may require keys of its own.
      const concernsOldCallers = (name: string) => !name.includes('.') || known.includes(name.replace(/\.\w+$/, ''));
      const isNew = (name: string) => !namesIn(names).includes(name) && concernsOldCallers(name);
      return namesIn(today.requires[tool]).flatMap((name) => (isNew(name) ? `${tool}: ${name}` : []));
    });
    expect(added).toEqual([]);
  });

  test('every HTTP route responds as it did', async () => {
    const { request, exited } = await newUser().serve();
    const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const accept = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
    const routes: [string, unknown, number, unknown][] = [
      ['/healthz', undefined, 200, { status: 'ok' }],
      ['/v1/status', undefined, 200, { pid: expect.any(Number), version: expect.any(String), sessions: 0 }],
      ['/v1/tools', undefined, 200, { tools: expect.any(Array) }],
      ['/openapi.json', undefined, 200, { paths: { '/v1/tools/browser_click': { post: {} } } }],
      ['/v1/tools/start_session', { session: 'kept' }, 200, { status: 'ok' }],
      ['/v1/tools/start_session', { nonsense: 1 }, 400, { refusal: { code: 'invalid_arguments' } }],
      ['/v1/answers/none', { agreed: true }, 404, { error: { message: expect.stringContaining('question') } }],
      ['/v1/revoke', { session: 'kept' }, 200, { ended: ['kept'] }],
    ];
    for (const [route, sent, status, body] of routes)
      expect(await request(route, sent), route).toMatchObject({ status, body });
    const mcp = await request('/mcp', { jsonrpc: '2.0', id: 1, method: 'initialize', params: hello }, accept);
    expect(JSON.stringify(mcp.body)).toContain('serverInfo');
    expect((await request('/v1/stop', {})).body).toEqual({ pid: expect.any(Number) });
    await exited;
  });
});

describe.each(RELEASES)('the files of %s', async (release) => {
  const user = new User();
  const site = await startClaimsSite();
  const copied = (name: string) => path.join(user.work, name);
  const EVE = { kind: 'meals', name: 'Eve', country: 'Guinea' };
  let client;

  beforeAll(() => {
    cpSync(folderOf(release), user.work, { recursive: true });
    cpSync(copied('profile'), path.join(user.state, 'profiles', 'work'), { recursive: true });
    vi.stubEnv('SIDEHAND_HOME', user.state);
    client = new Runtime({ cwd: user.work, headless: true, proxy: site.proxy });
  });
  beforeEach(() => void (site.claims.length = 0));
  afterAll(async () => {
    await client.close();
    site.close();
    vi.unstubAllEnvs();
    await user.dispose();
  });

  test('a half-done run of a flow resumes, and repeats no row', async () => {
    await runFlow({ flow: copied('flow.yaml'), rows: copied('rows.csv'), out: copied('run'), resume: true, client });
    expect(site.claims).toEqual([
      { kind: 'meals', name: 'Cy', country: 'France' },
      { kind: 'travel', name: 'Di', country: 'Guinea' },
    ]);
    expect(resultsIn(copied('run')).map(({ name, status, reference }) => [name, status, reference])).toEqual([
      ['Ann', 'done', 'R-Ann'],
      ['Bo', 'unknown', ''],
      ['Cy', 'done', 'R-Cy'],
      ['Di', 'done', 'R-Di'],
    ]);
  });

  test('a flow that it exported runs', async () => {
    const summary = await runFlow({ flow: copied('exported.yaml'), out: copied('exported-run'), client });
    expect([summary.ok, site.claims]).toEqual([true, [EVE]]);
  });

  test('a recording replays, renders and exports', async () => {
    expect(ok(await client.call('replay_trajectory', { dir: 'recording' })).succeeded).toBe(5);
    ok(await client.call('end_session', {}));
    expect(site.claims).toEqual([EVE]);
    const [rendered, exported] = await Promise.all(
      ['render', 'export'].map((command) => user.run(['recording', command, 'recording'])),
    );
    expect(readFileSync(path.resolve(user.work, rendered.out.trim()), 'utf8')).toMatch(/Full name[^]*data:image\/png/);
    expect(exported.out).toMatch(/Meals[^]*Eve[^]*Submit/);
  });

  // Other systems encrypt cookies with another key.
  test.runIf(process.platform === 'linux')('a named profile is still signed in', async () => {
    const profile = { mode: 'isolated_named', name: 'work' };
    ok(await client.call('browser_prepare', { profile, url: `${ORIGIN}/account` }));
    expect(ok(await client.call('browser_read', {})).text).toMatch(/visit=ann\s+for ann/);
    ok(await client.call('end_session', {}));
  });
});
