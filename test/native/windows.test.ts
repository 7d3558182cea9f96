import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { beforeAll, expect, test, vi } from 'vitest';
import { desktopOf } from '../../src/native/platform/index.js';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';
import { refused, failed } from '../support/results.js';

// Wider than an inline picture may be, so that pictures are scaled.
const bench = useDesktop({ size: '2600x700' });
let editor, person;

const pixelsOf = ({ image }) => PNG.sync.read(Buffer.from(image.data, 'base64'));
const picture = (window) => bench.ok('get_window_state', { ...window, include_screenshot: true });
const place = (window, x, y, width, height) => bench.ok('set_window_frame', { ...window, x, y, width, height });

beforeAll(async () => {
  const { pid, window_id } = await bench.person();
  person = { pid, window_id };
  const lines = Array.from({ length: 200 }, (_, index) => `line ${index}`).join('\n');
  editor = await bench.launch({ path: 'mousepad', args: ['--disable-server'], urls: [bench.file('lines.txt', lines)] });
});

test('windows are listed as the window manager has them, the nearest first', async () => {
  const { windows } = await bench.ok('list_windows');
  expect(windows.map(({ window_id }) => window_id)).toEqual([person.window_id, editor.window_id]);
  for (const { windowId, pid, title } of await bench.desktop.windows()) {
    expect(windows).toContainEqual(expect.objectContaining({ window_id: windowId, pid, title }));
  }
  const { apps } = await bench.ok('list_apps', { app_name: 'calc' });
  expect(apps).toMatchObject([{ name: 'Calculator', running: false, pid: null, window_count: 0 }]);
});

test('a frame is read back, and one that the app will not take fails', async () => {
  const before = await bench.desktop.personsView();
  await place(editor, 100, 80, 600, 400);
  const info = await bench.desktop.run('xwininfo', '-id', String(editor.window_id));
  expect(info).toMatch(/upper-left X: +100\n.*upper-left Y: +80\n[^]*Width: 600\n +Height: 400/);
  failed(await bench.call('set_window_frame', { ...editor, width: 2 }), 'expectation_failed');
  expect(await bench.desktop.personsView()).toEqual(before);
});

test('a covered window is captured as it looks uncovered', async () => {
  await place(editor, 100, 80, 600, 400);
  await place(person, 1000, 50, 800, 600);
  await vi.waitFor(async () => {
    await place(person, 1000, 50, 800, 600);
    const uncovered = pixelsOf(await picture(editor));
    await place(person, 50, 50, 800, 600);
    expect(pixelsOf(await picture(editor)).data.equals(uncovered.data)).toBe(true);
  }, PATIENT);
});

test('a point of a scaled picture, of a window that starts left of the screen, reaches its line', async () => {
  await place(editor, -40, 60, 2400, 400);
  const { screenshot, elements } = await picture(editor);
  expect(screenshot.width).toBe(2000);
  const { frame } = elements.find(({ role }) => role === 'textbox');
  const before = await bench.desktop.personsView();
  await bench.ok('click', { ...editor, x: 1900, y: frame.y + 4 });
  const { value } = await bench.ok('type_text', { ...editor, text: '!' });
  expect(value).toMatch(/^line 0!\nline 1\n/);

  await bench.ok('scroll', { ...editor, direction: 'down', amount: 10 });
  await vi.waitFor(async () => {
    await bench.ok('click', { ...editor, x: 1900, y: frame.y + 4 });
    expect((await bench.ok('type_text', { ...editor, text: '?' })).value).toMatch(/line \d\d+\?/);
  }, PATIENT);
  expect(await bench.desktop.personsView()).toEqual(before);
});

test('a double click and a drag select text, with the real pointer elsewhere', async () => {
  await place(editor, 100, 80, 600, 400);
  await bench.ok('set_value', { ...(await bench.on(editor, 'textbox')), value: 'first second' });
  const { frame } = (await picture(editor)).elements.find(({ role }) => role === 'textbox');
  const [x, y] = [frame.x + 8, frame.y + 8];
  await bench.ok('double_click', { ...editor, x, y });
  expect((await bench.ok('type_text', { ...editor, text: 'other' })).value).toBe('other second');
  await bench.ok('drag', { ...editor, from_x: 500, from_y: y, to_x: frame.x, to_y: y });
  expect((await bench.ok('type_text', { ...editor, text: 'all' })).value).toBe('all');
});

test('a point outside the picture, or of a window that has moved since, is refused', async () => {
  await picture(editor);
  refused(await bench.call('click', { ...editor, x: 2000, y: 10 }), 'invalid_arguments');
  await place(editor, 130, 80, 600, 400);
  refused(await bench.call('click', { ...editor, x: 10, y: 10 }), 'stale_capture');
});

test('the desktop is captured, enlarged and pointed at through one mapping', async () => {
  const { screenshot } = await bench.ok('get_desktop_state');
  expect(screenshot).toMatchObject({ width: 2000, height: 538 });
  await bench.ok('move_cursor', { scope: 'desktop', x: 1000, y: 100 });
  expect(await bench.desktop.run('xdotool', 'getmouselocation')).toMatch(/^x:1300 y:130 /);

  const zoomed = await bench.ok('zoom', { x1: 1500, y1: 200, x2: 1600, y2: 250 });
  await bench.ok('move_cursor', { scope: 'desktop', capture_id: zoomed.capture_id, x: 40, y: 0 });
  expect(await bench.ok('get_cursor_position')).toMatchObject({ x: 1960, y: 260 });
});

test('a saved picture answers its hash, and never overwrites', async () => {
  const { screenshot } = await bench.ok('get_desktop_state', { screenshot_out_file: 'shot.png' });
  expect(createHash('sha256').update(readFileSync(screenshot.path)).digest('hex')).toBe(screenshot.sha256);
  expect((await bench.call('get_desktop_state', { screenshot_out_file: 'shot.png' })).status).toBe('refused');
});

test('a file opens in its default app, which kill_app ends', async () => {
  await bench.desktop.run('xdg-mime', 'default', 'org.xfce.mousepad.desktop', 'text/plain');
  const { pid, windows } = await bench.ok('launch_app', { urls: [bench.file('by-default.txt', 'words\n')] });
  expect(windows[0].title).toContain('by-default.txt');
  await bench.ok('kill_app', { pid });
  await vi.waitFor(async () => expect((await bench.desktop.windows()).map((one) => one.pid)).not.toContain(pid));
});

test('bring_to_front takes the focus and leaves it there', async () => {
  await bench.ok('bring_to_front', editor);
  expect(await bench.desktop.activeWindow()).toBe(editor.window_id);
});

test("a window that opens while this process is stalled still goes behind the person's", async () => {
  await bench.desktop.activate(person.window_id);
  const { focus } = await desktopOf(bench.runtime.host);
  const stopGuarding = await focus.guardNewWindows(
    (pid) => pid === app.pid,
    () => {},
  );
  const app = bench.desktop.spawn('mousepad', ['--disable-server', bench.file('stalled.txt')]);
  // Synchronous, so that no event is read until the window is on the screen.
  execFileSync('xdotool', ['search', '--sync', '--onlyvisible', '--name', 'stalled.txt'], { timeout: PATIENT.timeout });
  await stopGuarding();
  const [nearest, next] = (await bench.ok('list_windows')).windows;
  expect([nearest.pid, next.pid]).toEqual([person.pid, app.pid]);
  await vi.waitFor(async () => expect(await bench.desktop.activeWindow()).toBe(person.window_id), PATIENT);
});
