import { statSync } from 'node:fs';
import path from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectDaemon } from '../../src/runtime/daemon/client.js';
import { TOOLS } from '../../src/runtime/registry.js';
import { send, User } from '../support/cli.js';
import { ERAS, mcpClient, toolCaller } from '../support/mcp.js';

const user = new User();
let daemon;
beforeAll(async () => (daemon = await user.serve(['--structured'])));
afterAll(() => user.dispose());

describe('tools', () => {
  test('a session is still there for a client that reconnects for every call', async () => {
    expect(await daemon.call('start_session', { session: 'kept' })).toMatchObject({ status: 'ok', started: true });
    expect(await daemon.call('start_session', { session: 'kept' })).toMatchObject({ status: 'ok', started: false });
  });

  test.each([
    ['a refusal by the tool', 'get_session', { session: 'never' }, 200, 'session_ended'],
    ['an unknown argument', 'start_session', { label: 'x' }, 400, 'invalid_arguments'],
    ['arguments that are no object', 'start_session', [1], 400, 'invalid_arguments'],
    ['broken JSON', 'start_session', '{"session":', 400, 'invalid_arguments'],
    ['Latin-1', 'start_session', Buffer.from('{"session":"café"}', 'latin1'), 400, 'invalid_arguments'],
    ['too many steps', 'batch', { steps: Array(101).fill({ tool: 'list_sessions' }) }, 400, 'limit_exceeded'],
    ['an unknown tool', 'browser_clack', {}, 404, 'tool_unsupported'],
    ['a name that does not decode', '%E0%A4%A', {}, 400, 'invalid_arguments'],
  ])('%s has the shape of a result', async (_, tool, body, status, code) => {
    const response = await daemon.request(`/v1/tools/${tool}`, body);
    const error = { code, message: expect.any(String), hint: expect.any(String) };
    expect(response).toMatchObject({ status, body: { status: 'refused', error, refusal: error } });
  });

  test('a body past the limit is refused before it is read', async () => {
    const response = await daemon.request('/v1/tools/start_session', '{', { 'content-length': 9 * 1024 * 1024 });
    expect([response.status, response.body.error.code]).toEqual([413, 'limit_exceeded']);
  });

  test.each([
    ['no body', '', {}],
    ['an empty JSON body', '', { 'content-type': 'application/json' }],
    ["curl's default type", '{}', { 'content-type': 'application/x-www-form-urlencoded' }],
    ['a byte order mark', '\uFEFF{}', { 'content-type': 'application/json; charset=utf-8' }],
  ])('%s will do', async (_, body, headers) => {
    expect((await daemon.request('/v1/tools/list_sessions', body, headers)).body.status).toBe('ok');
  });

  test('the text form is given to a caller that accepts nothing else', async () => {
    const response = await daemon.request('/v1/tools/start_session', { session: 't' }, { accept: 'text/plain' });
    expect([response.body, response.headers['sidehand-status']]).toEqual(['ok\nsession "t"\n', 'ok']);
  });

  test('every tool that needs no model is in the list and in the OpenAPI document', async () => {
    const names = TOOLS.map(({ name }) => name).filter((name) => name !== 'run_task');
    expect((await daemon.request('/v1/tools')).body.tools.map(({ name }) => name)).toEqual(names);
    const { paths } = (await daemon.request('/openapi.json')).body;
    expect(Object.keys(paths)).toEqual(names.map((name) => `/v1/tools/${name}`));
    const { schema } = paths['/v1/tools/batch'].post.requestBody.content['application/json'];
    expect(schema.properties.steps.maxItems).toBe(100);
  });
});

describe('the port', () => {
  const ROUTES = ['/healthz', '/v1/tools', '/openapi.json', '/mcp', '/v1/tools/start_session', '/v1/stop', '/nowhere'];

  test.each(ROUTES)('%s needs the token, our Host and no foreign Origin', async (route) => {
    for (const body of [undefined, { session: 'intruder' }]) {
      const status = async (headers) => (await daemon.request(route, body, headers)).status;
      expect((await send(daemon.url + route, body)).status).toBe(401);
      expect(await status({ authorization: 'Bearer wrong' })).toBe(401);
      expect(await status({ host: 'site.test' })).toBe(403);
      expect(await status({ host: '127.0.0.1.site.test' })).toBe(403);
      for (const origin of ['https://site.test', 'http://127.0.0.1:1', 'null'])
        expect(await status({ origin })).toBe(403);
    }
    expect((await daemon.call('get_session', { session: 'intruder' })).status).toBe('refused');
  });

  test('its own origin passes', async () => {
    expect((await daemon.request('/healthz', undefined, { origin: daemon.url })).body).toEqual({ status: 'ok' });
  });

  // Windows has neither modes nor a file for the socket.
  test.skipIf(process.platform === 'win32')(
    "the token and the socket are their user's alone, and the token is not logged",
    () => {
      for (const file of [path.join(user.state, 'token'), user.socket]) expect(statSync(file).mode & 0o777).toBe(0o600);
      expect(daemon.log()).not.toContain(daemon.token);
    },
  );

  test("the library's client works over it, and says why when it may not", async () => {
    const client = await connectDaemon({ url: daemon.url, token: daemon.token });
    expect(await client.call('start_session', { session: 'library' })).toMatchObject({ status: 'ok', started: true });
    await expect(connectDaemon({ url: daemon.url, token: 'wrong' })).rejects.toThrow(/token is missing or wrong/);
  });
});

test.each(ERAS)('/mcp speaks the %s protocol, and shares its sessions with the other routes', async (era) => {
  const client = mcpClient(era);
  const requestInit = { headers: { authorization: `Bearer ${daemon.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', daemon.url), { requestInit }));
  expect(client.getNegotiatedProtocolVersion() === '2026-07-28').toBe(era === 'modern');
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('batch');
  expect(await toolCaller(client)('start_session', { session: era })).toMatchObject({ status: 'ok', started: true });
  await client.close();
  expect((await daemon.call('get_session', { session: era })).status).toBe('ok');
});
