import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { connectDaemon } from '../../src/runtime/daemon/client.js';
import { sidehand } from '../flow/support.js';
import { newUser, type User } from '../support/cli.js';
import { startDesktop } from '../support/desktop.js';
import { ERAS, startMcp } from '../support/mcp.js';
import { ok, refused } from '../support/results.js';
import { eventually, startSite } from '../support/site.js';
import { clickPicture, usePersonsBrowser } from './watcher.js';

const openInOwnBrowser = usePersonsBrowser();
const site = await startSite();
afterAll(() => site.close());

const BUTTON = 'style="position:absolute;left:0;top:0;width:200px;height:40px" autofocus';
const signInUrl = site.page(
  `<title>Sign in</title><form method=post action=/enter><button ${BUTTON}>Enter</button></form>`,
);
site.route(
  '/enter',
  (_, response) => (response.setHeader('set-cookie', 'id=ada; HttpOnly'), '<title>Welcome</title>Welcome'),
);
const whoUrl = site.route('/who', ({ headers }) => `<title>Who</title>You are ${headers.cookie ?? 'nobody'}`);

/** A browser that the person started, in their usual profile folder, with remote debugging on. */
async function runOwnBrowser(user: User) {
  const profile = user.folder('home/.config/chromium');
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-port=0', `--user-data-dir=${profile}`, whoUrl];
  const browser = spawn(findBrowser(), flags, { env: user.env, stdio: 'ignore', detached: true });
  const exited = once(browser, 'exit');
  // With its helpers, which would go on writing to the user's folder.
  onTestFinished(async () => void (process.kill(-browser.pid!, 'SIGKILL'), await exited));
  const file = path.join(profile, 'DevToolsActivePort');
  const port = await eventually(() => existsSync(file) && parseInt(readFileSync(file, 'utf8')));
  return { pid: browser.pid!, endpoint: `http://127.0.0.1:${port}` };
}

describe('sidehand login', () => {
  const whoIn = async (user: User) =>
    (await user.json(['browser_prepare', '--url', whoUrl, '--profile', '{"name":"shop"}'])).outline;

  function login(user: User, env = {}) {
    const { child, ended } = sidehand(['login', 'shop', signInUrl], { env: { ...user.env, ...env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    return { ended, says: (pattern: RegExp) => eventually(() => pattern.exec(said)) };
  }

  test('with no display, the person signs in on a page, and the profile keeps it', async () => {
    const user = newUser();
    const { ended, says } = login(user);
    const page = await openInOwnBrowser((await says(/Open (\S+)\n/))[1]);
    await clickPicture(page, 100, 20);
    await page.getByRole('heading', { name: 'Welcome' }).waitFor();
    await page.getByRole('button', { name: 'Done' }).click();
    expect((await ended).code).toBe(0);
    expect(await whoIn(user)).toContain('id=ada');
  });

  test.runIf(process.platform === 'linux')('in a window, which takes the keys, and whose closing ends it', async () => {
    const user = newUser();
    const desktop = await startDesktop();
    onTestFinished(() => desktop.stop());
    const { ended, says } = login(user, { DISPLAY: process.env.DISPLAY });
    await says(/Sign in in the window/);
    const title = () => desktop.run('xdotool', 'getactivewindow', 'getwindowname').catch(() => '');
    await eventually(async () => (await title()).includes('Sign in'));
    await desktop.run('xdotool', 'key', 'Return');
    await eventually(async () => (await title()).includes('Welcome'));
    await desktop.run('wmctrl', '-c', 'Welcome');
    expect((await ended).code).toBe(0);
    expect(await whoIn(user)).toContain('id=ada');
  });
});

test.runIf(process.platform === 'linux')(
  "with no native layer, the person's browser is attached to, under the grant only",
  async () => {
    const user = newUser();
    const { pid } = await runOwnBrowser(user);
    const strategy = { kind: 'existing_profile' };
    const env = { ...user.env, WAYLAND_DISPLAY: 'wayland-0' } as Record<string, string>;
    const plain = await startMcp({ env });
    refused(await plain.call('browser_prepare', { strategy }), 'browser_consent_required');
    await plain.close();

    const mcp = await startMcp({ env, flags: ['--structured', '--grant', 'existing-profile'] });
    onTestFinished(() => mcp.close());
    expect(ok(await mcp.call('browser_prepare', { strategy, session: 'found' })).prepared_pid).toBe(pid);
    ok(await mcp.call('get_browser_state', { pid }));
    ok(await mcp.call('browser_verify', { expect: [{ text: 'You are nobody' }] }));
  },
);

test('a remote browser is seen and worked in, and its sign-in goes to one other session only', async () => {
  const runtime = new Runtime({ browserEndpoint: (await runOwnBrowser(newUser())).endpoint });
  onTestFinished(() => runtime.close());
  ok(await runtime.call('browser_prepare', { url: signInUrl }));
  const request = { message: 'Sign in', until: [{ text: 'Welcome' }] };
  const { url } = await runtime.call('browser_hand_over', { ...request, timeout_ms: 1 });
  await clickPicture(await openInOwnBrowser(url!), 100, 20);
  ok(await runtime.call('browser_hand_over', request));

  const { sign_in_id } = ok(await runtime.call('browser_share_sign_in', { action: 'copy' }));
  for (const session of ['second', 'third']) ok(await runtime.call('browser_prepare', { session }));
  ok(await runtime.call('browser_share_sign_in', { action: 'apply', sign_in_id, session: 'second' }));
  const who = async (session: string) =>
    ok(await runtime.call('browser_navigate', { url: whoUrl, include_snapshot: true, session })).outline;
  expect([await who('second'), await who('third')]).toEqual([
    expect.stringContaining('id=ada'),
    expect.stringContaining('nobody'),
  ]);
});

test("sidehand watch gives the daemon's link, which the port does not; an answer there reaches a caller who was asked too", async () => {
  const user = newUser();
  const daemon = await user.serve(['--confirm']);
  expect((await daemon.request('/v1/watch', {})).body.error.code).toBe('policy_denied');
  const page = await openInOwnBrowser((await user.run(['watch'])).out.trim());

  const client = await connectDaemon({ socket: user.socket });
  const ask = async () => {
    await page.getByRole('button', { name: 'Allow' }).click();
    await page.getByRole('button', { name: 'Take over' }).waitFor();
    return false;
  };
  ok(await client.call('browser_prepare', {}, { ask }));
  daemon.child.kill('SIGKILL');
  await page.getByRole('heading', { name: 'Disconnected' }).waitFor();
  expect(await page.locator('body').innerText()).not.toMatch(/Working|Take over/);
});

test.each(ERAS)('over MCP, %s protocol, a hand-over is put to the person by elicitation', async (era) => {
  const messages: string[] = [];
  async function elicit(message: string) {
    if (messages.push(message) > 1) return messages.length === 2;
    const page = await openInOwnBrowser(/http\S+/.exec(message)![0]);
    await clickPicture(page, 100, 20);
    await page.getByText('The tab has been given back').waitFor();
    return true;
  }
  const mcp = await startMcp({ era, elicit });
  onTestFinished(() => mcp.close());
  ok(await mcp.call('browser_prepare', { url: signInUrl }));
  const held = await mcp.call('browser_hand_over', { message: 'Sign in', until: [{ text: 'Welcome' }] });
  expect(held).toMatchObject({ status: 'ok', ended_by: 'until', changes: { navigation: { title: 'Welcome' } } });
  expect(ok(await mcp.call('browser_hand_over', { message: 'Approve it on your phone' })).ended_by).toBe('person');
  refused(await mcp.call('browser_hand_over', { message: 'Once more' }), 'policy_denied');
  expect(messages[1]).toContain('Approve it on your phone');
});
