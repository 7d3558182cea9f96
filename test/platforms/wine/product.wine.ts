// The whole product under Windows Node: the tools on Notepad, and the CLI with its daemon.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../editor.js';
import { startWine, type Wine } from './wine.js';

let wine: Wine;
beforeAll(async () => void (wine = await startWine()));
afterAll(() => wine?.stop());

describe('the tools', () => {
  let windows: Awaited<ReturnType<Wine['openDesktop']>>;
  let temp: string;
  const onLinux = (file: string) => path.join(process.env.WINEPREFIX!, 'drive_c', file.slice(3).replaceAll('\\', '/'));

  async function ok(tool: string, args: object = {}) {
    const result = await windows.runtime.dispatch(tool, args);
    expect(result.status, JSON.stringify(result.error)).toBe('ok');
    return result;
  }

  async function openNotepad(name: string) {
    const file = `${temp}\\${name}`;
    writeFileSync(onLinux(file), '\ufeff');
    const [{ pid, window_id }] = (await ok('launch_app', { name: 'Notepad', urls: [file] })).windows;
    return { window: { pid, window_id }, saved: () => readFileSync(onLinux(file), 'utf8').slice(1) };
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
    expect(PNG.sync.read(readFileSync(onLinux(file)))).toMatchObject({ width: 500, height: 300 });
  });

  test.each(['NUL', 'con.png', 'a.png:stream', 'a?.png', 'dot.png.'])('%s is refused as a file name', async (name) => {
    const result = await windows.runtime.dispatch('get_desktop_state', { screenshot_out_file: `${temp}\\${name}` });
    expect([result.status, result.error?.code]).toEqual(['refused', 'path_not_allowed']);
  });

  test('a folder is allowed in any letter case, and the system folder is not', async () => {
    await ok('get_desktop_state', { screenshot_out_file: `${temp.toUpperCase()}/case.png` });
    expect(PNG.sync.read(readFileSync(onLinux(`${temp}\\case.png`))).width).toBe(1280);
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

  test('a call starts the daemon on a named pipe, which keeps the session until it is stopped', async () => {
    expect(await json('call', 'start_session', '{"session":"kept"}')).toMatchObject({ status: 'ok' });
    expect(await json('call', 'list_sessions')).toMatchObject({ sessions: [{ session: 'kept' }] });
    expect(await json('status')).toMatchObject({ running: true, socket: expect.stringContaining('\\\\.\\pipe\\') });
    await json('stop');
    expect(await json('status')).toMatchObject({ running: false });
  });
});
