import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { refused } from '../support/browser.js';
import { User } from '../support/cli.js';

const user = new User();
const outside = user.folder('outside');
beforeAll(() => ['HOME', 'TMPDIR', 'SIDEHAND_HOME'].forEach((name) => vi.stubEnv(name, user.env[name])));
afterEach(() => vi.useRealTimers());
afterAll(() => user.dispose());

const start = (settings = {}) => new Runtime({ cwd: user.work, ...settings });
const under = (yaml: string | Buffer, settings = {}) =>
  start({ capabilityManifest: user.file('policy.yaml', yaml), ...settings });
const reading = (runtime: Runtime, file: string, cwd?: string) => () =>
  runtime.host.policy.paths.resolve(file, 'read', cwd);

describe('paths', () => {
  test('the usual folders are open, and a relative path means the working folder', () => {
    expect(reading(start(), 'a/b.txt')()).toBe(path.join(user.work, 'a/b.txt'));
    expect(reading(start(), '~/Documents/b.txt')()).toBe(path.join(user.home, 'Documents/b.txt'));
    expect(reading(start(), 'b.txt', outside)()).toBe(path.join(outside, 'b.txt'));
    expect(reading(start({ allowDirs: [outside] }), '../outside/b.txt')()).toBe(path.join(outside, 'b.txt'));
  });

  test.each([
    ['../outside/b.txt', /outside the allowed/],
    ['../work-2/b.txt', /outside the allowed/],
    ['~/notes.txt', /outside the allowed/],
    ['.env', /hidden/],
    ['.git/config', /hidden/],
    ['../state/token', /own state/],
    ['a\0b', /NUL/],
    ['a/'.repeat(5000), /at most/],
  ])('case %# is refused with its cause', (file, cause) => expect(reading(start(), file)).toThrow(cause));

  test.runIf(process.platform === 'linux')('compiled code cannot be written, even in an allowed folder', () => {
    vi.stubEnv('XDG_CACHE_HOME', outside);
    const { paths } = start({ allowDirs: [outside] }).host.policy;
    expect(() => paths.resolve('../outside/sidehand/code', 'write')).toThrow(/own state/);
  });

  test('a link counts as where it leads, even to nothing yet', () => {
    symlinkSync(outside, path.join(user.work, 'door'));
    symlinkSync(path.join(outside, 'new.txt'), path.join(user.work, 'dangling'));
    symlinkSync('circle', path.join(user.work, 'circle'));
    for (const file of ['door/b.txt', 'dangling']) expect(reading(start(), file)).toThrow(/outside the allowed/);
    expect(reading(start(), 'circle')).toThrow(/circle/);
  });

  test('a working folder that holds the home folder opens nothing', () => {
    for (const cwd of [user.home, user.root]) expect(reading(start({ cwd }), '~/notes.txt')).toThrow(/outside/);
  });

  test('unrestricted mode lifts the limits and the grants, but not for the secrets', () => {
    const runtime = start({ dangerouslyBypassApprovals: true, secretsFile: user.file('secrets.txt', 'PIN=1234') });
    expect(reading(runtime, '../outside/.b')()).toBe(path.join(outside, '.b'));
    expect(() => runtime.host.policy.requireGrant('existing-profile')).not.toThrow();
    expect(reading(runtime, 'secrets.txt')).toThrow(/secrets/);
  });
});

describe('modes', () => {
  test.each([
    [{ permissionMode: 'unrestricted' }, /needs --dangerously-bypass-approvals/],
    [{ permissionMode: 'standard', dangerouslyBypassApprovals: true }, /does not go with/],
    [{ permissionMode: 'bounded' }, /needs a --capability-manifest/],
    [{ capabilityManifest: 'missing.yaml' }, /Cannot read the capability manifest/],
  ])('%j does not start', (settings, cause) => expect(() => start(settings)).toThrow(cause));

  test('bounded closes what the manifest leaves out, and standard leaves it as it was', () => {
    const yaml = 'allow: {tools: [browser_prepare]}';
    const openings = (runtime: Runtime) => {
      const { policy } = runtime.host;
      return [policy.allowsUrl('https://a.test/'), policy.allowsApp({ name: 'editor' })];
    };
    expect(openings(under(yaml))).toEqual([true, true]);
    expect(openings(under(yaml, { permissionMode: 'bounded' }))).toEqual([false, false]);
    expect(reading(under(yaml, { permissionMode: 'bounded' }), 'a.txt')).toThrow(/does not list/);
  });
});

describe('a manifest', () => {
  test.each([
    ['', /empty/],
    ['allow: [', /not valid/],
    ['resources: {browser: {origin: []}}', /resources.browser: Unrecognized key: "origin"/],
    ['resources:\n  browser:\n    origins:\n', /origins: .*expected array/],
    ['resources: {browser: {origins: [a.test]}}', /"a.test" is not an origin/],
    ['resources: {browser: {origins: ["https://a.test/app"]}}', /with no path/],
    ['expires_after: soon', /expires_after: "soon" is not a time/],
    ['deny: {tools: [browser_clack]}', /no such tool: browser_clack/],
    ['allow: {tools: [type_text]}\nresources: {browser: {origins: ["https://a.test"]}}', /native input: type_text/],
  ])('%j is refused with its cause', (yaml, cause) => expect(() => under(yaml)).toThrow(cause));

  test('limits tools, in lists and inside a batch too', async () => {
    const runtime = under(Buffer.from('\uFEFFallow:\r\n  tools: [batch, start_session]\r\n', 'utf16le'));
    expect(await runtime.allowedTools()).toEqual(['batch', 'start_session']);
    refused(await runtime.call('list_sessions', {}), 'policy_denied');
    refused(await runtime.call('batch', { steps: [{ tool: 'list_sessions' }] }), 'policy_denied');
  });

  test.each(['\n', '\r\n', '\r'])('loses no limit to a comment where lines end in %j', async (end) => {
    const runtime = under(['version: 1 # ours', 'allow: {tools: [batch]}'].join(end));
    expect(await runtime.allowedTools()).toEqual(['batch']);
  });

  test('limits origins by scheme, host and port, which closes native input', async () => {
    const runtime = under('resources: {browser: {origins: ["https://A.test:443/", "http://*.b.test:81"]}}');
    const allows = (url) => runtime.host.policy.allowsUrl(url);
    const inside = [
      'https://a.test/x?y',
      'wss://a.test',
      'blob:https://a.test/1',
      'http://x.y.b.test:81',
      'about:blank',
    ];
    const others = [
      'http://a.test',
      'https://a.test:444',
      'https://a.test.c.test',
      'https://a.test@c.test',
      'http://xb.test:81',
    ];
    expect(inside.filter(allows)).toEqual(inside);
    expect([...others, 'data:text/html,x', 'file:///a', 'about:settings', 'a.test'].filter(allows)).toEqual([]);
    refused(await runtime.dispatch('press_key', { key: 'a' }), 'policy_denied');
  });

  test('narrows files by access, and cannot widen them', () => {
    const runtime = under(
      `resources: {files: {read: [{dir: in, recursive: false}, one.txt, "${outside}"], write: [out]}}`,
    );
    for (const file of ['in/a.txt', 'one.txt']) expect(reading(runtime, file)).not.toThrow();
    for (const file of ['in/deep/a.txt', 'two.txt', 'out/a.txt'])
      expect(reading(runtime, file)).toThrow(/does not list/);
    expect(() => runtime.host.policy.paths.resolve('out/deep/a.txt', 'write')).not.toThrow();
    expect(reading(runtime, '../outside/a.txt')).toThrow(/outside the allowed/);
  });

  test('narrows profiles, and grants none', async () => {
    const runtime = under('resources: {browser: {profiles: [{kind: isolated_named, name: work}, existing_profile]}}');
    refused(
      await runtime.dispatch('browser_prepare', { profile: { mode: 'isolated_named', name: 'home' } }),
      'policy_denied',
    );
    expect(() => runtime.host.policy.requireProfile({ mode: 'isolated_named', name: 'work' })).not.toThrow();
    expect(() => runtime.host.policy.requireGrant('existing-profile')).toThrow(/consent/);
    const granted = under('resources: {browser: {profiles: [isolated]}}', { grants: ['existing-profile'] });
    expect(() => granted.host.policy.requireGrant('existing-profile')).toThrow(/does not allow/);
  });

  test('narrows apps by what may be done to them, which closes the whole screen', () => {
    const { policy } = under(`resources: {apps: [Notes, {executable: "${process.execPath}", launch: true}]}`).host;
    const uses = (app) => (['use', 'launch', 'terminate'] as const).filter((use) => policy.allowsApp(app, use));
    expect([{ name: 'notes' }, { executable: process.execPath }, { name: 'mail' }, {}].map(uses)).toEqual([
      ['use'],
      ['use', 'launch'],
      [],
      [],
    ]);
    expect(() => policy.requireDesktop()).toThrow(/whole screen/);
  });

  test.each([
    ['expires_after', [20, 20, 30]],
    ['idle_timeout', [25, 25, 31]],
  ])('ends for good at its %s, but for ending sessions', async (key, minutes) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const runtime = under('expires_after: 1h\nidle_timeout: 30m'.replace('1h', key === 'idle_timeout' ? '8h' : '1h'));
    const outcomes: string[] = [];
    for (const wait of [...minutes, 0]) {
      vi.setSystemTime(Date.now() + wait * 60_000);
      const result = await runtime.call('start_session', {});
      outcomes.push(result.status === 'ok' ? 'ok' : result.error.message);
    }
    expect(outcomes).toEqual(['ok', 'ok', expect.stringContaining(key), expect.stringContaining(key)]);
    expect(await runtime.call('end_session', {})).toMatchObject({ status: 'ok', ended: true });
  });
});

test('a call that is cancelled before its question is put asks nobody', async () => {
  const runtime = start({ confirm: true });
  const cancel = new AbortController();
  const ask = vi.fn(() => new Promise<boolean>(() => {}));
  const calling = runtime.call('browser_prepare', {}, { ask, signal: cancel.signal });
  cancel.abort();
  refused(await calling, 'operation_cancelled');
  expect([ask.mock.calls, runtime.activity.questions.size]).toEqual([[], 0]);
  await runtime.close();
});
