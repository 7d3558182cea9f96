// The whole product under Windows Node: the tools on Notepad, and the CLI with its daemon.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { eventually } from '../editor.js';
import { CHROME, installBrowser } from './browser.js';
import { linuxPath, startWine, type Wine } from './wine.js';

let wine: Wine;
let uninstall: () => void;
beforeAll(async () => {
  wine = await startWine();
  uninstall = await installBrowser(wine);
});
afterAll(async () => {
  uninstall?.();
  await wine?.stop();
});

describe('the tools', () => {
  let windows: Awaited<ReturnType<Wine['openDesktop']>>;
  let temp: string;

  async function ok(tool: string, args: object = {}) {
    const result = await windows.runtime.dispatch(tool, args);
    expect(result.status, JSON.stringify(result.error)).toBe('ok');
    return result;
  }

  async function openNotepad(name: string) {
    const file = `${temp}\\${name}`;
    writeFileSync(linuxPath(file), '\ufeff');
    const [{ pid, window_id }] = (await ok('launch_app', { name: 'Notepad', urls: [file] })).windows;
    return { window: { pid, window_id }, saved: () => readFileSync(linuxPath(file), 'utf8').slice(1) };
  }

  beforeAll(async () => {
    windows = await wine.openDesktop();
    const made = await wine.runNode(['-p', 'fs.mkdtempSync(path.join(os.tmpdir(), "Süd 文 "))']);
    temp = made.output.trim();
  });

  test('an app is launched, typed in, saved and ended, and the person keeps the focus', async () => {
    await ok('bring_to_front', (await openNotepad('person.txt')).window);
    const { window, saved } = await openNotepad('work.txt');
    expect(await ok('type_text', { ...window, text: 'Grüße\n你好' })).toMatchObject({ route: 'synthetic_events' });
    const save = { ...window, keys: ['ctrl', 's'] };
    expect((await windows.runtime.dispatch('hotkey', save)).error.code).toBe('background_unavailable');
    expect(await windows.witness.focusedTitle()).toContain('person.txt');

    expect(await ok('hotkey', { ...save, delivery_mode: 'foreground' })).toMatchObject({ focus_restored: true });
    await eventually(saved).toBe('Grüße\r\n你好');
    expect(await windows.witness.focusedTitle()).toContain('person.txt');

    await ok('kill_app', { pid: window.pid });
    expect((await ok('list_windows', { pid: window.pid })).windows).toEqual([]);
  });

  test('a window without a tree says why, and its picture is saved', async () => {
    const { window } = await openNotepad('picture.txt');
    await ok('bring_to_front', window);
    const frame = { x: 40, y: 50, width: 500, height: 300 };
    expect(await ok('set_window_frame', { ...window, ...frame })).toMatchObject({ effect: 'confirmed', bounds: frame });
    const file = `${temp}\\window.png`;
    expect((await ok('get_window_state', { ...window, screenshot_out_file: file })).note).toContain('xa11y');
    expect(PNG.sync.read(readFileSync(linuxPath(file)))).toMatchObject({ width: 500, height: 300 });
  });

  test('a window is minimized, maximized, restored and closed, and the person keeps the focus', async () => {
    const { window } = await openNotepad('states.txt');
    await ok('bring_to_front', (await openNotepad('keeper.txt')).window);
    for (const [tool, state] of [
      ['minimize_window', 'minimized'],
      ['restore_window', 'normal'],
      ['maximize_window', 'maximized'],
      ['restore_window', 'normal'],
    ]) {
      expect(await ok(tool, window), tool).toMatchObject({ effect: 'confirmed', window: { state } });
      expect(await windows.witness.focusedTitle(), tool).toContain('keeper.txt');
    }
    expect(await ok('close_window', window)).toMatchObject({ effect: 'confirmed', closed: true });
  });

  test('displays are listed, and the clipboard is cleared', async () => {
    const bounds = { x: 0, y: 0, width: 1280, height: 900 };
    expect((await ok('list_displays')).displays).toEqual([{ bounds, primary: true }]);
    await ok('clipboard_write', { text: 'copied' });
    await ok('clipboard_clear');
    expect((await ok('clipboard_read')).types).toEqual([]);
  });

  test('the agent cursor moves, and is no window and takes no focus', async () => {
    await ok('bring_to_front', (await openNotepad('watcher.txt')).window);
    const before = await ok('list_windows');
    await ok('set_agent_cursor_enabled', { enabled: true });
    await ok('move_cursor', { x: 200, y: 200 });
    expect(await ok('get_session')).toMatchObject({ cursor_visible: true });
    expect((await ok('list_windows')).windows).toEqual(before.windows);
    await ok('get_desktop_state');
    expect(await windows.witness.focusedTitle()).toContain('watcher.txt');
    await ok('set_agent_cursor_enabled', { enabled: false });
  });

  test('a browser is driven over its pipe, and ends with the session, leaving no profile', async () => {
    const { prepared_pid: pid } = await ok('browser_prepare', { session: 'web', allow_launch: true, headless: true });
    const commandLine = (await windows.desktop.processes.commandLine(pid))!;
    const profile = linuxPath(commandLine.find((word) => word.startsWith('--user-data-dir='))!.split('=')[1]);
    expect([commandLine[0], existsSync(profile)]).toEqual([CHROME, true]);
    await ok('end_session', { session: 'web' });
    await eventually(() => windows.desktop.processes.commandLine(pid)).toBeUndefined();
    await eventually(() => existsSync(profile)).toBe(false);
  });

  test('downloads with names that Windows reserves, or takes for one, are all kept', async () => {
    const script = `
      import { writeFileSync } from 'node:fs';
      import { safeName, saveFile } from './dist/browser/files/save.js';
      const [, folder, ...names] = process.argv;
      for (const name of names) {
        writeFileSync(folder + '.part', name);
        await saveFile(folder + '.part', folder, safeName(name));
      }`;
    const names = ['NUL', 'con.txt', 'a:b.txt', '..\\up.txt', 'dot.', 'Same.txt', 'same.txt'];
    const folder = `${temp}\\saved`;
    expect(await wine.runNode(['--input-type=module', '-e', script, folder, ...names])).toEqual({
      code: 0,
      output: '',
    });
    const files = readdirSync(linuxPath(folder));
    const kept = Object.fromEntries(files.map((file) => [readFileSync(linuxPath(`${folder}\\${file}`), 'utf8'), file]));
    expect(names.map((name) => kept[name])).toEqual([
      'download_NUL',
      'download_con.txt',
      'a_b.txt',
      '_up.txt',
      'dot_',
      'Same.txt',
      'same (1).txt',
    ]);
  });

  test.each(['NUL', 'con.png', 'a.png:stream', 'a?.png', 'dot.png.'])('%s is refused as a file name', async (name) => {
    const result = await windows.runtime.dispatch('get_desktop_state', { screenshot_out_file: `${temp}\\${name}` });
    expect([result.status, result.error?.code]).toEqual(['refused', 'path_not_allowed']);
  });

  test('a folder is allowed in any letter case, and the system folder is not', async () => {
    await ok('get_desktop_state', { screenshot_out_file: `${temp.toUpperCase()}/case.png` });
    expect(PNG.sync.read(readFileSync(linuxPath(`${temp}\\case.png`))).width).toBe(1280);
    const refused = await windows.runtime.dispatch('get_desktop_state', { screenshot_out_file: 'C:\\Windows\\a.png' });
    expect(refused.error.code).toBe('path_not_allowed');
  });
});

describe('the CLI', () => {
  async function json(...args: string[]) {
    const { output } = await wine.runNode(['dist/cli/main.js', ...args, '--json']);
    expect(output).toMatch(/^\{/);
    return JSON.parse(output);
  }

  test("a browser whose policy names the person's profile is not started", async () => {
    const key = 'HKCU\\SOFTWARE\\Policies\\Google\\Chrome';
    const reg = (...args: string[]) => once(wine.x.spawn('wine', ['reg', ...args, '/f']), 'exit');
    onTestFinished(async () => void (await reg('delete', key)));
    await reg('add', key, '/v', 'UserDataDir', '/d', '${roaming_app_data}\\Chrome');
    await reg('add', key, '/v', 'DownloadRestrictions', '/t', 'REG_DWORD', '/d', '3');
    await reg('add', `${key}\\URLBlocklist`, '/v', '1', '/d', 'example.com');
    const { checks } = await json('doctor');
    expect(checks[0]).toMatchObject({ status: 'failed', detail: expect.stringContaining('the policy UserDataDir') });
    const named = checks.filter(({ name }) => name === 'policy').map(({ detail }) => detail.split(' ')[0]);
    expect(named).toEqual(['UserDataDir', 'URLBlocklist', 'DownloadRestrictions']);
  });

  test('doctor finds the browser, proves a page, and names what Wine lacks', async () => {
    const { checks } = await json('doctor', '--self-test', '--headless');
    const named = (status: string) => checks.filter((check) => check.status === status).map(({ name }) => name);
    expect(named('ok'), JSON.stringify(checks)).toEqual([
      'browser',
      'display',
      'input',
      'capture',
      'clipboard',
      'page',
    ]);
    expect(named('missing')).toEqual(['accessibility']);
    expect(checks[0].detail).toBe(CHROME);
  });

  test('the demo fills a form, uploads and downloads', async () => {
    const { code, output } = await wine.runNode(['dist/cli/main.js', 'demo', '--headless']);
    expect(output).toContain('checks agree');
    expect(code, output).toBe(0);
  });

  test('a call starts the daemon on a named pipe, which keeps the session until it is stopped', async () => {
    expect(await json('call', 'start_session', '{"session":"kept"}')).toMatchObject({ status: 'ok' });
    expect(await json('call', 'list_sessions')).toMatchObject({ sessions: [{ session: 'kept' }] });
    expect(await json('status')).toMatchObject({ running: true, socket: expect.stringContaining('\\\\.\\pipe\\') });
    await json('stop');
    expect(await json('status')).toMatchObject({ running: false });
  });
});
