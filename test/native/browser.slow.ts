import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { runDemo } from '../../src/demo/demo.js';
import { startDemoSite } from '../../src/demo/site.js';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';
import { startMcp } from '../support/mcp.js';
import { entry } from '../support/results.js';
import { eventually, Site } from '../support/site.js';

const bench = useDesktop();
const site = new Site();
let person;

beforeAll(async () => {
  await site.start();
  person = await bench.person();
});
afterAll(() => site.close());

test('all that the person types reaches their editor, while the whole demo runs in a window', async () => {
  const demoSite = await startDemoSite();
  const lines: string[] = [];
  const before = await bench.desktop.personsView();
  const demo = async () =>
    expect(
      await runDemo(bench.runtime, { site: demoSite, folder: bench.desktop.home }, (line) => lines.push(line)),
      lines.join('\n'),
    ).toBe(true);
  await person.typesDuring(demo, { characters: 200 }).finally(() => demoSite.close());
  expect(demoSite.ledger.notifications).toBe('granted');
  await bench.ok('end_session');
  await vi.waitFor(async () => expect(await bench.desktop.personsView()).toEqual(before), PATIENT);
}, 120_000);

test('sessions that share a browser each know their own window, and take no key from the person', async () => {
  const url = site.page(`<title>Alike</title><button onclick="this.after('done')">Go</button>`);
  const sessions = ['one', 'two', 'three'];
  const work = async (session: string) => {
    const prepared = await bench.ok('browser_prepare', { session, browser_group: 'alike', url });
    await bench.ok('browser_click', { session, find: { name: 'Go' } });
    return prepared;
  };
  await person.typesDuring(async () => {
    const prepared = await Promise.all(sessions.map(work));
    const windows = (await bench.desktop.windows()).filter(({ pid }) => pid === prepared[0].prepared_pid);
    expect(prepared.map(({ window_id }) => window_id).sort()).toEqual(windows.map(({ windowId }) => windowId).sort());
  });
  for (const session of sessions) await bench.ok('end_session', { session });
});

describe('a launched browser', () => {
  const PAGE = `<title>Main</title>
    <button onclick="navigator.geolocation.getCurrentPosition(() => {})">Locate</button>
    <button onclick="navigator.permissions.query({ name: 'geolocation' }).then(({ state }) => report('state', state))">State</button>
    <button onclick="showOpenFilePicker().then(async ([file]) => report('picked', await (await file.getFile()).text()))">Pick</button>
    <button onclick="showSaveFilePicker().then(async (file) => { const out = await file.createWritable(); await out.write('kept'); await out.close(); report('saved') })">Keep</button>
    <button onclick="open('/twin', '', 'width=400,height=300,left=50,top=50')">Popup</button>
    <button onclick="setTimeout(() => alert('late'), 1000)">Later</button>
    <a href="/other" target="_blank">Other</a>`;
  let window, tab_id;

  async function click(name, args = {}) {
    const { ref } = entry({ refs: (await bench.ok('get_browser_state', { tab_id })).refs }, undefined, name);
    return bench.ok('browser_click', { ref, ...args });
  }

  beforeAll(async () => {
    site.page('<title>Other</title>', '/other');
    site.page('<title>Twin</title>', '/twin');
    const prepared = await bench.ok('browser_prepare', { url: site.page(PAGE) });
    window = { pid: prepared.prepared_pid, window_id: prepared.window_id };
    tab_id = prepared.tab_id;
  });

  test('a permission bubble is named by the click that raised it, and answered natively', async () => {
    const before = await bench.desktop.personsView();
    expect((await click('Locate')).changes.browser_ui).toEqual([
      { kind: 'permission', name: 'geolocation', ...window },
    ]);
    await bench.element(window, 'button', 'Allow this time');
    const { tree_markdown: tree } = await bench.ok('get_window_state', window);
    expect(tree.match(/Allow this time/g)).toHaveLength(1);
    expect(tree).not.toMatch(/Locate|\uFFFC|- group \[/);
    await bench.ok('click', await bench.on(window, 'button', 'Allow this time'));
    await vi.waitFor(async () => expect((await click('Locate')).changes?.browser_ui).toBeUndefined(), PATIENT);
    await click('State');
    expect(await site.event('state')).toBe('granted');
    expect(await bench.desktop.personsView()).toEqual(before);
  });

  test('files go in and out through the GTK chooser', async () => {
    const choose = async (name, file) => {
      const [{ kind, pid, window_id }] = (await click(name, { timeout_ms: 30_000 })).changes.browser_ui;
      expect(kind).toBe('file_chooser');
      await bench.ok('set_value', { ...(await bench.on({ pid, window_id }, 'filechooser')), value: file });
      await bench.ok('click', await bench.on({ pid, window_id }, 'button', /^(Open|Select|Save)$/));
    };
    const kept = path.join(bench.desktop.home, 'kept.txt');
    await person.typesDuring(async () => {
      await choose('Pick', bench.file('picked.txt', 'chosen'));
      expect(await site.event('picked')).toBe('chosen');
      await choose('Keep', kept);
      await site.event('saved');
    });
    expect(readFileSync(kept, 'utf8')).toBe('kept');
  });

  test('a new tab, the tab strip and the address bar take no keys from the person', async () => {
    await person.typesDuring(async () => {
      await click('Other');
      await bench.ok('set_value', { ...(await bench.on(window, 'textbox', /^Address/)), value: site.url('/typed') });
      await bench.ok('press_key', { ...(await bench.on(window, 'textbox', /^Address/)), key: 'Enter' });
      await site.request('/typed');
      await bench.ok('click', await bench.on(window, 'tab', /^Main/));
    });
    const { tabs } = await bench.ok('browser_tabs', { action: 'list' });
    expect(tabs.filter(({ active }) => active).map((tab) => tab.tab_id)).toEqual([tab_id]);
  });

  test('identical popups stay behind, and each binds to its own tab', async () => {
    const opened: string[] = [];
    await person.typesDuring(async () => {
      for (let count = 0; count < 2; count++) opened.push((await click('Popup')).changes.tabs_opened[0].tab_id);
    });
    const twins = (await bench.ok('list_windows', { pid: window.pid })).windows.filter(({ title }) =>
      /Twin/.test(title),
    );
    for (const { window_id } of twins)
      await bench.ok('set_window_frame', { window_id, x: 60, y: 60, width: 500, height: 400 });
    const bound: string[] = [];
    for (const { pid, window_id } of twins.toSorted((a, b) => a.window_id - b.window_id)) {
      bound.push(...(await bench.ok('get_browser_state', { pid, window_id })).tabs.map((tab) => tab.tab_id));
    }
    expect(bound).toEqual(opened);
    for (const one of opened) await bench.ok('browser_tabs', { action: 'close', tab_id: one });
  });

  test('the foreground is borrowed and given back, and so is the focus that a late dialog takes', async () => {
    const before = await bench.desktop.personsView();
    expect(await click('Later', { delivery_mode: 'foreground' })).toMatchObject({ focus_restored: true });
    await eventually(async () => (await bench.ok('browser_dialog', { action: 'inspect', tab_id })).present);
    await vi.waitFor(async () => expect(await bench.desktop.personsView()).toEqual(before), PATIENT);
    await bench.ok('browser_dialog', { action: 'accept', tab_id });
  });

  test('between actions the person can click into it', async () => {
    const hints = () => bench.desktop.run('xprop', '-id', String(window.window_id), 'WM_HINTS');
    await eventually(async () => !/input focus: False/.test(await hints()));
    await bench.desktop.run('xdotool', 'mousemove', '1200', '850', 'click', '1');
    await eventually(async () => (await bench.desktop.activeWindow()) === window.window_id);
    await bench.ok('end_session');
  });
});

test('a window that is guarded when the runtime is killed can be used again', async () => {
  const { pid, window_id } = await bench.person();
  await bench.desktop.activate(person.window_id);
  const mcp = await startMcp({ env: { ...bench.desktop.env } as Record<string, string> });
  const hints = () => bench.desktop.run('xprop', '-id', String(window_id), 'WM_HINTS');
  mcp.call('type_text', { pid, window_id, text: 'x'.repeat(4_000_000), timeout_ms: 60_000 }).catch(() => undefined);
  await eventually(async () => /input focus: False/.test(await hints()));
  process.kill(mcp.pid, 'SIGKILL');
  await eventually(async () => /input focus: True/.test(await hints()));
  await bench.desktop.activate(window_id);
  await mcp.close();
});
