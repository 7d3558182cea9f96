// A person's browser, turned on from chrome://inspect, in which they go on working with the real keyboard.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { askHolder } from '../../src/browser/own/holder-client.js';
import { findBrowser } from '../../src/browser/launch/find.js';
import { Runtime } from '../../src/runtime/runtime.js';
import type { Settings } from '../../src/session/settings.js';
import { sidehand as start } from '../flow/support.js';
import { isAlive, User } from '../support/cli.js';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';
import { CLI } from '../support/mcp.js';
import { ok, refused } from '../support/results.js';
import { eventually, sha256, Site } from '../support/site.js';
import { clickOn, fillIn, serveModel } from '../teach/stand-in.js';

vi.setConfig({ testTimeout: 180_000 });
const bench = useDesktop({ env: { ACCESSIBILITY_ENABLED: '1' } });
const site = new Site();
const user = new User();
const EXAMPLE = path.resolve('examples/own-browser');
const receipts: { reference: string; file: string; sha256: string }[] = [];
let browser: { pid: number; window_id: number };
let data: string, downloads: string, env: Record<string, string>;
/** The portal waits for this before it sends a confirmation. */
let beforeConfirmation = async () => {};

const xdotool = (...args: string[]) => bench.desktop.run('xdotool', ...args);
const sidehand = (...args: string[]) => user.run(args, { env });
const example = (command: string, out: string) => [
  ...[command, '--own-browser', `${EXAMPLE}/file-receipts.yaml`, '--rows', `${EXAMPLE}/receipts.csv`],
  ...['--out', out, '--origin', site.url(), '--allow-dir', path.resolve('examples')],
];
const answer = async (button: string) => bench.ok('click', await bench.on(browser, 'button', button));
const sessions = async () => (await askHolder('status'))?.browsers[0]?.sessions;

async function tabs() {
  const { elements } = ok(await bench.runtime.dispatch('get_window_state', browser));
  return elements.filter(({ role }) => role === 'tab').map(({ label }) => label.replace(/ - .*/, ''));
}

async function openByHand(url: string) {
  await xdotool('key', 'ctrl+t');
  // The address bar drops keys while the new tab is loading, and would search for what is left.
  await vi.waitFor(async () => {
    await xdotool('key', 'ctrl+l');
    await xdotool('type', '--delay', '25', url);
    await xdotool('key', 'Delete');
    const { elements } = ok(await bench.runtime.dispatch('get_window_state', browser));
    expect(elements.find(({ label }) => /^Address/.test(label ?? ''))?.value).toBe(url);
  }, 60_000);
  await xdotool('key', 'Return');
}

function savePreferences(more = {}) {
  const download = { default_directory: downloads, ...more };
  writeFileSync(path.join(data, 'Default', 'Preferences'), JSON.stringify({ download }));
}

async function withRuntime(settings: Settings, work: (runtime: Runtime) => Promise<void>) {
  const runtime = new Runtime({ cwd: user.work, ...settings });
  await work(runtime).finally(() => runtime.close());
}

/** The person types in their tab all through `work`, and loses neither a key nor their place. */
async function whileTyping(work: () => Promise<unknown>) {
  const round = 'the quick brown fox 13. ';
  await xdotool('key', 'ctrl+a', 'Delete');
  let [typed, working] = ['', true];
  const typing = (async () => {
    for (; working; typed += round) await xdotool('type', '--delay', '25', round);
  })();
  await work().finally(() => ((working = false), typing));
  await xdotool('key', 'F2');
  await vi.waitFor(() => expect(site.events('typed').at(-1)).toBe(typed), PATIENT);
  expect(await bench.desktop.activeWindow()).toBe(browser.window_id);
  await vi.waitFor(async () => expect(await tabs()).toEqual(['Notes', 'Mail']), PATIENT);
}

function servePortal() {
  const signedIn = (handler) => (request, response) =>
    request.headers.cookie?.includes('user=ada')
      ? handler(request, response)
      : void response.writeHead(302, { location: '/login' }).end();
  site.route(
    '/receipts/new',
    signedIn(({ method, fields: { reference }, files: [file] }) => {
      if (method === 'POST') {
        receipts.push({ reference, file: file.name, sha256: file.sha256 });
        return `<p role=status>Filed</p><a href="/confirmation?of=${reference}">Confirmation</a>`;
      }
      return `<form method=post enctype=multipart/form-data><label>Reference <input name=reference></label>
        <label>Receipt <input type=file name=file></label><button>File receipt</button></form>`;
    }),
  );
  site.route(
    '/confirmation',
    signedIn(async ({ query }, response) => {
      await beforeConfirmation();
      response
        .writeHead(200, { 'content-disposition': 'attachment; filename=confirmation.txt' })
        .end(`Filed ${query.of}`);
    }),
  );
  const rows = () => receipts.map(({ reference, file }) => `<tr><td>${reference}<td>${file}`).join('');
  site.route(
    '/receipts',
    signedIn(() => `<table><thead><tr><th>Reference<th>File<tbody>${rows()}</table>`),
  );
}

beforeAll(async () => {
  await site.start();
  servePortal();
  const { DISPLAY, XDG_CONFIG_HOME, SIDEHAND_HOME } = process.env as Record<string, string>;
  env = { DISPLAY, XDG_CONFIG_HOME, SIDEHAND_HOME };
  [data, downloads] = [path.join(XDG_CONFIG_HOME, 'chromium'), user.folder('their-downloads')];
  mkdirSync(path.join(data, 'Default'), { recursive: true });
  savePreferences();
  const notes =
    site.page(`<title>Notes</title><textarea autofocus></textarea><script>document.cookie = 'user=ada; path=/';
    onkeydown = ({ key, target }) => { key === 'F2' ? report('typed', target.value) : key === 'F4' && (location = '${site.file('own.txt', 'theirs')}') }</script>`);
  const flags = ['--no-sandbox', '--test-type', '--no-first-run', '--disable-background-networking'];
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
  const args = [
    ...flags,
    offline,
    '--password-store=basic',
    `--user-data-dir=${data}`,
    notes,
    site.page('<title>Mail</title>'),
  ];
  const { pid, windowId } = await bench.desktop.openWindow(findBrowser(), args, /Notes/);
  browser = { pid, window_id: windowId };
});
afterAll(async () => {
  await askHolder('stop');
  await Promise.all([site.close(), user.dispose()]);
});

test('it says how to turn it on, and that is enough', async () => {
  const { code, out } = await sidehand(...example('run', 'first'));
  expect(code).toBe(1);
  expect(out).toContain('chrome://inspect/#remote-debugging');
  await openByHand('chrome://inspect/#remote-debugging');
  await bench.ok('click', await bench.on(browser, 'checkbox', /Allow remote debugging for this browser instance/));
  await eventually(() => existsSync(path.join(data, 'DevToolsActivePort')));
  await xdotool('key', 'ctrl+w', 'ctrl+1');
});

test('nothing asks the person without consent at launch, and a refusal is reported as one', async () => {
  const own = { own_browser: true };
  await withRuntime({}, async (runtime) => {
    refused(await runtime.call('browser_prepare', own), 'browser_consent_required');
  });
  const capabilityManifest = user.file('isolated.yaml', 'version: 1\nresources: {browser: {profiles: [isolated]}}');
  await withRuntime({ ownBrowser: true, capabilityManifest }, async (runtime) => {
    refused(await runtime.call('browser_prepare', {}), 'policy_denied');
  });
  await withRuntime({ ownBrowser: true }, async (runtime) => {
    refused(await runtime.call('get_browser_state', browser), 'browser_consent_required');
    refused(await runtime.call('browser_prepare', { permissions: ['camera'] }), 'invalid_arguments');
    expect(await askHolder('status')).toBeUndefined();
    const [declined] = await Promise.all([runtime.call('browser_prepare', {}), answer('Cancel')]);
    expect(refused(declined, 'browser_consent_required').message).toContain('declined');
  });
});

test('after one Allow, two workers upload and download while the person types and downloads', async () => {
  const running = sidehand(...example('run', 'first'), '--workers', '2');
  await answer('Allow');
  await eventually(sessions);
  beforeConfirmation = async () => {
    beforeConfirmation = async () => {};
    await xdotool('key', 'F4');
    await eventually(() => existsSync(path.join(downloads, 'own.txt')));
  };
  await whileTyping(async () => expect(await running).toMatchObject({ code: 0 }));
  const sent = (file: string) => sha256(readFileSync(`examples/receipts/${file}`));
  expect(receipts.map(({ reference }) => reference).sort()).toEqual(['R-101', 'R-102', 'R-103', 'R-104']);
  for (const { reference, file, sha256 } of receipts) {
    expect(sha256).toBe(sent(file));
    expect(readFileSync(path.join(user.work, 'first', `${reference}.txt`), 'utf8')).toBe(`Filed ${reference}`);
  }
  expect(readdirSync(downloads)).toEqual(['own.txt']);
  expect(readFileSync(path.join(downloads, 'own.txt'), 'utf8')).toBe('theirs');
  expect(await sidehand(...example('check', 'checked'))).toMatchObject({ code: 0 });
});

test('sessions see only their own tabs, whose popups and warnings leave the person where they are', () =>
  withRuntime({ ownBrowser: browser.pid }, async (runtime) => {
    const popup = site.page(
      `<title>Popup</title><button onclick="report('popup', [Boolean(opener), toolbar.visible]); this.after('ok')">Go</button>`,
    );
    const url = site.page(`<title>Ours</title><a href="${popup}" target=_blank>Link</a>
      <button onclick="window.open('${popup}')">Script</button> <a href="${popup}" target=report>Named</a>
      <form method=post action="${popup}" target=_blank><input name=note value=kept><button>Form</button></form>
      <button onclick="document.forms[0].submit()">Scripted form</button>
      <script>onbeforeunload = (event) => { localStorage.left = 'yes'; event.preventDefault() }</script>`);
    await whileTyping(async () => {
      const { tab_id } = ok(await runtime.call('browser_prepare', { url }));
      const other = ok(await runtime.call('browser_prepare', { session: 'other' }));
      expect(other.tabs).toMatchObject([{ url: 'about:blank', active: false }]);
      for (const name of ['Link', 'Script', 'Named', 'Form', 'Scripted form']) {
        ok(await runtime.call('browser_click', { tab_id, find: { name } }));
        const listed = ok(await runtime.call('browser_tabs', { action: 'list' })).tabs;
        expect(listed).toHaveLength(2);
        const inPopup = { tab_id: listed[1].tab_id };
        ok(await runtime.call('browser_click', { ...inPopup, find: { name: 'Go' } }));
        ok(await runtime.call('browser_tabs', { ...inPopup, action: 'close' }));
      }
      ok(
        await runtime.call('browser_navigate', {
          url: site.page(`<script>report('left', localStorage.left)</script>`),
        }),
      );
      refused(await runtime.call('browser_share_sign_in', { action: 'copy' }), 'invalid_arguments');
      for (const session of ['default', 'other']) ok(await runtime.call('end_session', { session }));
    });
    const popups = site.events('popup');
    expect(popups.map(([hasOpener]) => hasOpener)).toEqual([false, true, true, false, false]);
    // A popup that was opened with noopener, as the first is, says that it has a toolbar.
    expect(popups.slice(1).map(([, hasToolbar]) => hasToolbar)).not.toContain(true);
    expect(site.requests.filter(({ method, body }) => method === 'POST' && String(body) === 'note=kept')).toHaveLength(
      2,
    );
    expect(site.events('left')).toEqual(['yes']);
  }));

test("a tab that a page opens all the same is given up for the person's, and the origin list holds for ours alone", () => {
  const manifest = `version: 1\nresources: {browser: {origins: ['${site.url().slice(0, -1)}']}}`;
  return withRuntime({ ownBrowser: true, capabilityManifest: user.file('origins.yaml', manifest) }, async (runtime) => {
    const url = site.page(
      `<img src="${site.otherUrl('/outside')}"><form target=_blank rel=noopener action=/opened><button>Open</button></form>`,
    );
    ok(await runtime.call('browser_prepare', { url }));
    ok(await runtime.call('browser_click', { find: { name: 'Open' } }));
    await site.request('/opened');
    await eventually(async () => (await xdotool('getactivewindow', 'getwindowname')).startsWith('Notes'));
    await openByHand(site.otherUrl('/theirs'));
    await site.request('/theirs');
    await xdotool('key', 'ctrl+w', 'ctrl+1');
    expect(ok(await runtime.call('browser_tabs', { action: 'list' })).tabs).toHaveLength(2);
    expect(site.requests.map((request) => request.path)).not.toContain('/outside');
  });
});

test("where the settings say to ask for a file's place, ours are diverted, and theirs still get their name", () =>
  withRuntime({ ownBrowser: true }, async (runtime) => {
    rmSync(path.join(downloads, 'own.txt'));
    ok(await runtime.call('browser_prepare', {}));
    beforeConfirmation = async () => {
      await xdotool('key', 'F4');
      await eventually(() => readdirSync(downloads).includes('own.txt'));
    };
    savePreferences({ prompt_for_download: true });
    const args = { url: site.url('/confirmation?of=X'), destination_root: user.work };
    const { path: saved } = ok(await runtime.call('browser_download', args));
    expect(readFileSync(saved, 'utf8')).toBe('Filed X');
    expect(readdirSync(downloads)).toEqual(['own.txt']);
    expect(readFileSync(path.join(downloads, 'own.txt'), 'utf8')).toBe('theirs');
  }));

test('a job is shown and said in their browser, and what was shown runs there', async () => {
  const names: string[] = [];
  site.route('/guests', ({ method, fields, headers }) => {
    if (method !== 'POST')
      return `<title>Guests</title><form method=post><label>Guest <input name=guest style="height: 400px"></label><button>Add</button></form>`;
    if (headers.cookie?.includes('user=ada')) names.push(fields.guest);
    return `<title>Added</title><p role=status>${fields.guest} was added</p>`;
  });
  const url = site.url('/guests');
  const rows = ['--rows', user.file('guests.csv', 'guest\nKestrel\nNordlys\n'), '--own-browser'];
  const shows = (title: string) =>
    vi.waitFor(async () => expect(await xdotool('getactivewindow', 'getwindowname')).toContain(title), PATIENT);

  const { child, ended } = start(['record', url, '--out', 'guests.yaml', ...rows], {
    cwd: user.work,
    env: { ...user.env, ...env },
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
  await vi.waitUntil(() => said.includes('Recording.') || child.exitCode !== null, 60_000);
  await shows('Guests');
  expect((await bench.desktop.windows()).some(({ title }) => title.startsWith('Sidehand'))).toBe(true);
  await xdotool('mousemove', '--window', String(browser.window_id), '150', '350', 'click', '1');
  await xdotool('type', '--delay', '25', 'Kestrel\n');
  await shows('Added');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 0 });
  expect(await sidehand(.../^ {2}sidehand (run .*)$/m.exec(said)![1].split(' '))).toMatchObject({ code: 0 });

  const model = serveModel(site, [fillIn({ Guest: 'Roux' }), clickOn('Add'), { text: 'Done.' }]);
  const flags = ['--url', url, '--expect', 'was added', '--yes', '--own-browser', ...model.flags];
  expect(await sidehand('do', 'Add Roux', ...flags)).toMatchObject({ code: 0 });
  expect(names).toEqual(['Kestrel', 'Nordlys', 'Roux']);
  await vi.waitFor(async () => expect(await tabs()).toEqual(['Notes', 'Mail']), PATIENT);
});

test('a killed run leaves no tab, and stop ends the connection and nothing else', async () => {
  await new Promise<void>((resolve) => {
    const run = spawn(process.execPath, [CLI, ...example('run', 'killed')], {
      cwd: user.work,
      env: { ...user.env, ...env },
    });
    beforeConfirmation = async () => void run.kill('SIGKILL');
    run.on('exit', () => resolve());
  });
  await vi.waitFor(async () => expect(await tabs()).toEqual(['Notes', 'Mail']), PATIENT);
  const { pid } = (await askHolder('status'))!;
  expect((await sidehand('stop')).out).toContain('connection to your own browser has ended');
  await eventually(() => !isAlive(pid));
  expect(await tabs()).toEqual(['Notes', 'Mail']);
});
