// A company's browser policies, installed in a mount namespace so that no other browser of this machine sees them.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { newUser, type User } from '../support/cli.js';
import { CLI } from '../support/mcp.js';
import { ok, refused } from '../support/results.js';
import { Site } from '../support/site.js';

const canInstall = existsSync('/etc/chromium') && spawnSync('unshare', ['-rm', 'true']).status === 0;
const CALLS = `const [library, settings, calls] = process.argv.slice(1);
  const sidehand = new (await import(library)).Sidehand({ headless: true, ...JSON.parse(settings) });
  const results = [];
  for (const [tool, args] of JSON.parse(calls)) results.push(await sidehand.call(tool, args));
  await sidehand.close();
  console.log(JSON.stringify(results));`;
const [site, other] = [new Site(), new Site()];

beforeAll(() => Promise.all([site.start(), other.start()]));
afterAll(() => Promise.all([site.close(), other.close()]));

/** The start of a command line that runs the rest under these policies. */
function under(user: User, policies: object | string) {
  const file = user.file('policies.json', typeof policies === 'string' ? policies : JSON.stringify(policies));
  const folder = '/etc/chromium/policies/managed';
  return [
    'unshare',
    '-rm',
    'sh',
    user.file(
      'install.sh',
      `set -e; mount -t tmpfs none /etc/chromium; mkdir -p ${folder}; cp ${file} ${folder}; exec "$@"`,
    ),
  ];
}

function json(user: User, [program, ...args]: string[], env = {}): Promise<any> {
  const options = { cwd: user.work, env: { ...user.env, SIDEHAND_BROWSER: '', ...env } };
  return new Promise((resolve) => execFile(program, args, options, (_, out) => resolve(JSON.parse(out))));
}

const calling = (settings: object, ...calls: [string, object][]) => [
  ...[process.execPath, '--input-type=module', '-e', CALLS, path.resolve('dist/index.js')],
  ...[JSON.stringify(settings), JSON.stringify(calls)],
];

/** A browser whose policies only it can see, as it is with those from the cloud. */
const managedUnseen = (user: User, policies: object, name = 'managed') =>
  user.file(name, `#!/bin/sh\nexec ${under(user, policies).join(' ')} ${findBrowser()} --no-sandbox "$@"`, 0o755);

describe.runIf(canInstall)('under a policy', () => {
  test.each([
    ['RemoteDebuggingAllowed', false],
    ['DeveloperToolsAvailability', 2],
    ['HeadlessMode', 2],
    ['IncognitoModeAvailability', 2],
  ])('a launch that %s stops names it', async (policy, value) => {
    const user = newUser();
    const launch = calling({ browser: findBrowser() }, ['browser_prepare', {}]);
    const [result] = await json(user, [...under(user, { [policy]: value }), ...launch]);
    expect(refused(result, 'browser_requires_setup').message).toContain(`the policy ${policy} `);
  });

  test('the next browser is tried, and doctor names that one', async () => {
    const user = newUser();
    const first = managedUnseen(user, { DeveloperToolsAvailability: 2 }, 'bin/google-chrome-stable');
    const env = { PATH: `${path.dirname(first)}:${process.env.PATH}` };
    const { checks } = await json(user, [process.execPath, CLI, 'doctor', '--json'], env);
    expect(checks[0]).toMatchObject({ status: 'ok', detail: findBrowser() });
  });

  test('doctor names each policy that is in the way, and no other', async () => {
    const user = newUser();
    const policies = `{ // From IT
      "ProxySettings": {"ProxyMode": "direct"}, "DownloadRestrictions": 3, "DeveloperToolsAvailability": 1, "URLBlocklist": [], }`;
    const report = await json(user, [...under(user, policies), process.execPath, CLI, 'doctor', '--json']);
    const named = report.checks.filter(({ name }) => name === 'policy').map(({ detail }) => detail.split(' ')[0]);
    expect([report.ok, named]).toEqual([true, ['ProxySettings', 'DownloadRestrictions']]);
  });

  test.each(['can', 'cannot'])(
    'a proxy policy that %s be read lets no socket past the list of origins',
    async (readable) => {
      const user = newUser();
      const sockets: unknown[] = [];
      other['server'].on('upgrade', (request, socket) => (sockets.push(request.url), socket.destroy()));
      const url = site.page(
        `<script>new WebSocket('${other.url().replace('http', 'ws')}').onclose = () => document.write('Over')</script>`,
      );
      const policies = { ProxySettings: { ProxyMode: 'direct' } };
      const capabilityManifest = user.file('policy.yaml', `resources: {browser: {origins: ["${site.url()}"]}}`);
      const browser = readable === 'can' ? findBrowser() : managedUnseen(user, policies);
      const calls = calling(
        { browser, capabilityManifest },
        ['browser_prepare', { url }],
        ['browser_verify', { expect: [{ text: 'Over' }] }],
      );
      const [result] = await json(user, readable === 'can' ? [...under(user, policies), ...calls] : calls);
      expect(sockets).toEqual([]);
      expect(refused(result, 'browser_requires_setup').message).toContain('ProxySettings');
    },
  );
});

describe.runIf(process.platform === 'linux')('a browser', () => {
  const startedWith = (user: User, flag: string) => {
    const dropOurs = `for one; do shift; case "$one" in ${flag.split('=')[0]}=*) ;; *) set -- "$@" "$one";; esac; done`;
    return user.file('wrapped', `#!/bin/sh\n${dropOurs}\nexec ${findBrowser()} ${flag} "$@"`, 0o755);
  };

  // What UserDataDir does on Windows and macOS.
  test('that takes another profile is ended before it opens a page, and none is imported into it', async () => {
    const user = newUser();
    const browser = startedWith(user, `--user-data-dir=${user.folder('persons')}`);
    const url = site.page('Hello', '/profile');
    const [result] = await json(user, calling({ browser }, ['browser_prepare', { url }]));
    expect(refused(result, 'browser_requires_setup').message).toContain('UserDataDir');
    expect([
      site.requests.filter((request) => request.path === '/profile'),
      readdirSync(user.tmp).filter((name) => name.includes('sidehand')),
    ]).toEqual([[], []]);

    const { code, err } = await user.run(['profile', 'import', 'work', '-', '--browser', browser], {
      input: '{"cookies":[]}',
    });
    expect([code !== 0, err]).toEqual([true, expect.stringContaining('UserDataDir')]);
  });

  test('names the permission that a public page needs to call this computer', async () => {
    const user = newUser();
    const browser = startedWith(user, `--ip-address-space-overrides=127.0.0.1:${site.port}=public`);
    const device = other.route(
      '/print',
      (_, response) => void response.writeHead(200, { 'access-control-allow-origin': '*' }).end(),
    );
    const url = site.page(
      `<button onclick="fetch('${device}').then(() => 'Printed', () => 'No').then((text) => this.after(text))">Print</button>`,
    );
    const print = (session: string, text: string, permissions: string[]): [string, object][] => [
      ['browser_prepare', { session, url, permissions }],
      ['browser_click', { session, find: 'Print', expect: [{ text }] }],
    ];
    const [, denied, , allowed] = await json(
      user,
      calling({ browser }, ...print('a', 'No', []), ...print('b', 'Printed', ['loopback-network'])),
    );
    expect(denied.changes.failed_requests[0].error).toContain('loopback-network');
    ok(allowed);
  });
});
