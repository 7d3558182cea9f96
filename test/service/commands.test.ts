import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { lastingNodePath } from '../../src/cli/invocation.js';
import { User } from '../support/cli.js';
import { ERAS, startMcp } from '../support/mcp.js';
import { ok, refused } from '../support/results.js';

const user = new User();
afterAll(() => user.dispose());
const onLinux = process.platform === 'linux';

test('a tool takes its arguments as JSON, and a flag wins', async () => {
  expect((await user.json(['start_session', '{"session":"a"}'])).session).toBe('a');
  expect((await user.json(['start_session', '-', '--session', 'c'], { input: '{"session":"b"}' })).session).toBe('c');
  expect(await user.run(['start_session', '{session:a}'])).toMatchObject({
    code: 2,
    err: expect.stringContaining('JSON'),
  });
});

test('diagnose reports the daemon and the checks, and no token', async () => {
  const { out } = await user.run(['diagnose'], { env: { SIDEHAND_TOKEN: 'not-for-reports' } });
  expect(out).toMatch(/daemon +pid \d+.*browser +ok/s);
  expect(out).not.toContain('not-for-reports');
});

test('skills status tells a current copy from an edited one', async () => {
  const state = async () => (await user.json(['skills', 'status', '--dir', 'skills'])).skills[0].state;
  expect(await state()).toBe('missing');
  await user.run(['skills', 'install', '--dir', 'skills']);
  expect(await state()).toBe('current');
  user.file('skills/sidehand/SKILL.md', 'my notes');
  expect(await state()).toBe('different');
  expect(existsSync(path.join((await user.run(['skills', 'path'])).out.trim(), 'SKILL.md'))).toBe(true);
});

test.runIf(onLinux)('autostart kick starts the unit', async () => {
  const calls = path.join(user.work, 'calls');
  const env = { PATH: path.dirname(user.file('bin/systemctl', `#!/bin/sh\necho "$*" >> ${calls}`, 0o755)) };
  expect((await user.run(['autostart', 'kick'], { env })).code).toBe(0);
  expect(readFileSync(calls, 'utf8')).toContain('--user start sidehand.service');
});

test.runIf(onLinux)('mcp-config passes the desktop on, in the form of each host', async () => {
  const env = { DISPLAY: ':77', XAUTHORITY: '/run/cookie', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/bus' };
  const config = async (host: string) => (await user.run(['mcp-config', host], { env })).out;
  expect(JSON.parse(await config('cursor')).mcpServers.sidehand.env).toMatchObject(env);
  expect(await config('codex')).toMatch(/\[mcp_servers.sidehand.env\]\nDISPLAY = ":77"/);
  expect(await config('claude')).toMatch(/ --env DISPLAY=:77 .* -- /);
});

test("mcp-config names a model's key and never prints it, and gives the hosts that take one a timeout", async () => {
  const env = {
    ANTHROPIC_API_KEY: 'sk-hunter',
    ANTHROPIC_BASE_URL: 'https://gateway.invalid',
    HTTPS_PROXY: 'http://ann:hunter@proxy.invalid',
  };
  const hosts = ['cursor', 'codex', 'gemini', 'claude-desktop'];
  const runs = await Promise.all(
    hosts.map((host) => user.run(['mcp-config', host, '--model', 'anthropic:m'], { env })),
  );
  const [cursor, codex, gemini, desktop] = runs;
  expect(JSON.stringify(runs)).not.toContain('hunter');
  expect(JSON.parse(cursor.out).mcpServers.sidehand.env).toMatchObject({
    ANTHROPIC_API_KEY: '${env:ANTHROPIC_API_KEY}',
    ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL,
    HTTPS_PROXY: '${env:HTTPS_PROXY}',
  });
  expect(codex.out).toMatch(/env_vars = \["ANTHROPIC_API_KEY","HTTPS_PROXY".*\n.*\ntool_timeout_sec = 660/);
  expect(JSON.parse(gemini.out).mcpServers.sidehand.timeout).toBe(660_000);
  expect(desktop.err).toContain('in place of YOUR_ANTHROPIC_API_KEY');
});

test.runIf(onLinux)('Node is named by the link that an upgrade keeps', () => {
  const versioned = user.file('Cellar/node@22/22.3.0/bin/node', '', 0o755);
  expect(lastingNodePath(versioned)).toBe(versioned);
  symlinkSync(path.dirname(path.dirname(versioned)), path.join(user.folder('work/opt'), 'node@22'));
  expect(lastingNodePath(versioned)).toBe(path.join(user.work, 'opt/node@22/bin/node'));
  symlinkSync(versioned, path.join(user.folder('linked'), 'node'));
  vi.stubEnv('PATH', user.folder('linked'));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(lastingNodePath(versioned)).toBe(path.join(user.folder('linked'), 'node'));
});

test.each(ERAS)('the %s computer-use mode lists a screenshot of one window, and has instructions', async (era) => {
  const mcp = await startMcp({ era, flags: ['--structured', '--claude-code-computer-use-compat'] });
  onTestFinished(() => mcp.close());
  const { tools } = await mcp.client.listTools();
  expect(tools.find(({ name }) => name === 'screenshot')!.inputSchema.required).toEqual(['pid', 'window_id']);
  refused(await mcp.call('screenshot'), 'invalid_arguments');
  ok(await mcp.call('list_sessions'));
  // The newer revision gives them on request.
  expect(mcp.client.getInstructions() ?? (await mcp.client.discover()).instructions).toContain('browser_prepare');
});

test.runIf(onLinux)('the Python example in docs/http.md fills in a form', async () => {
  const [, example] = /```python\n(.*?)```/s.exec(readFileSync('docs/http.md', 'utf8'))!;
  const received: string[] = [];
  const site = http.createServer((request, response) => {
    const query = new URL(request.url!, 'http://site').searchParams.get('q');
    if (query) received.push(query);
    response.setHeader('content-type', 'text/html');
    response.end(query ? '<h1>Results</h1>' : '<form><label>Search <input name="q"></label></form>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const other = new User();
  onTestFinished(() => Promise.all([other.dispose(), site.close()]).then(() => {}));
  const { url } = await other.serve([], { SIDEHAND_TOKEN: 'a'.repeat(32) });
  const env = { PATH: process.env.PATH, SIDEHAND_URL: url, SIDEHAND_TOKEN: 'a'.repeat(32) };
  const page = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const { stdout } = await promisify(execFile)('python3', [other.file('example.py', example), page], { env });
  expect([stdout, received]).toEqual(['confirmed\n', ['sidehand']]);
});
