// Cua Driver's arguments and tools, judged by what an editor saves and what X itself reports.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { renderResult } from '../../src/runtime/text-form.js';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';
import { refused } from '../support/results.js';
import { startSite } from '../support/site.js';

const bench = useDesktop({ settings: { history: true } });
let editor, file;

beforeAll(async () => {
  file = bench.file('private title.txt');
  editor = await bench.launch({ launch_path: `mousepad --disable-server "${file}"` });
  await bench.ok('set_window_frame', { ...editor, x: 300, y: 200, width: 600, height: 400 });
  await bench.person();
});

/** Gives the editor this text, and returns the top left corner of its text area in a screenshot with these options. */
async function startWith(value: string, options = {}) {
  await bench.ok('set_value', { ...(await bench.on(editor, 'textbox')), value });
  return (await bench.element({ ...editor, ...options }, 'textbox')).frame;
}

async function expectSaved(text: string | RegExp) {
  await bench.ok('hotkey', { target: { kind: 'window', ...editor }, keys: ['ctrl', 's'] });
  const expected = typeof text === 'string' ? text : expect.stringMatching(text);
  await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toEqual(expected), PATIENT);
}

test('the tree has [N], and each element its place in it', async () => {
  const state = await bench.ok('get_window_state', editor);
  const { element_index: index, element_token: token, frame } = state.elements.find(({ label }) => label === 'File');
  expect(state.tree_markdown).toContain(`- [${index}] menu "File" [${token}]`);
  expect(renderResult('get_window_state', state)).toContain(`- menu "File" [${token}]`);
  expect(frame.w).toBe(frame.width);
  expect(state.elements[state.elements[index].parent_index].role).toBe('menubar');
});

test("keys go to x,y of a scaled screenshot, of a zoom, and of the desktop's", async () => {
  const before = await bench.desktop.personsView();
  const area = await startWith('middle', { include_screenshot: true, max_image_dimension: 300 });
  expect(area.width).toBeLessThanOrEqual(300);
  await bench.ok('type_text', { ...editor, x: area.x + 250, y: area.y + 100, text: ' end' });
  const zoomed = await bench.ok('zoom', { ...editor, x1: area.x, y1: area.y, x2: area.x + 50, y2: area.y + 20 });
  expect(zoomed.width).toBeGreaterThan(100);
  await bench.ok('press_key', { ...editor, from_zoom: true, x: 4, y: 20, key: 'a' });
  await bench.ok('get_desktop_state', { max_image_dimension: 640 });
  const onDesktop = { ...editor, coordinate_frame: 'desktop' };
  await bench.ok('type_text', { ...onDesktop, x: 400, y: 250, text: '!' });
  refused(await bench.call('type_text', { ...onDesktop, x: 10, y: 10, text: '?' }), 'invalid_arguments');
  await expectSaved('amiddle end!');
  expect(await bench.desktop.personsView()).toEqual(before);
});

test('a button stays down over three calls, and selects', async () => {
  const { x, y } = await startWith('first\nsecond');
  refused(await bench.call('mouse_drag', { x, y }), 'invalid_arguments');
  await bench.ok('mouse_button_down', { ...editor, x: x + 1, y: y + 8 });
  await bench.ok('mouse_drag', { x: x + 300, y: y + 8, steps: 3 });
  await bench.ok('mouse_button_up');
  await bench.ok('press_key', { ...editor, key: 'x' });
  await expectSaved('x\nsecond');
});

test('scroll by page goes further than a line, and a number is a value', async () => {
  await bench.ok('set_value', { ...(await bench.on(editor, 'textbox')), value: 42 });
  await expectSaved('42');
  await startWith('\n'.repeat(200));
  await bench.ok('hotkey', { ...editor, keys: ['ctrl', 'Home'] });
  await bench.ok('scroll', { ...editor, direction: 'down', by: 'page', amount: 2 });
  await bench.ok('press_key', { ...editor, key: 'x' });
  await expectSaved(/^\n{20,80}x/);
});

test('the agent cursor is on the screen, in no screenshot, and in the way of no click', async () => {
  const isCursor = (data: Buffer, at: number) => data.readUIntBE(at, 3) === 0x7c3aed;
  const shows = (png: Buffer) =>
    PNG.sync.read(png).data.some((_, at, data) => at % 4 === 0 && isCursor(data as Buffer, at));
  const { x, y } = await startWith('text');
  await bench.ok('bring_to_front', editor);
  const before = await bench.desktop.personsView();
  await bench.ok('set_agent_cursor_enabled', { enabled: true });
  await bench.ok('click', { ...editor, x: x + 200, y: y + 100 });
  const { position } = await bench.ok('get_agent_cursor_state');
  expect(position).toEqual({ x: 300 + x + 200, y: 200 + y + 100 });
  expect(await bench.desktop.personsView()).toEqual(before);

  for (const args of [{}, editor]) {
    expect(shows(Buffer.from((await bench.ok('screenshot', args)).image.data, 'base64'))).toBe(false);
  }
  const grabbed = path.join(bench.desktop.home, 'screen.png');
  await bench.desktop.run('ffmpeg', '-f', 'x11grab', '-i', bench.desktop.env.DISPLAY!, '-frames:v', '1', grabbed);
  expect(shows(readFileSync(grabbed))).toBe(true);
  await bench.desktop.run(
    'xdotool',
    'mousemove',
    `${position.x + 3}`,
    `${position.y + 10}`,
    'click',
    '--repeat',
    '3',
    '1',
  );
  await bench.ok('press_key', { ...editor, key: 'x' });
  await expectSaved('x');
  await bench.ok('set_agent_cursor_enabled', { enabled: false });
});

test('the older names use the real pointer', async () => {
  await bench.ok('move_mouse', { session: 'older', x: 40, y: 50 });
  expect((await bench.desktop.personsView()).pointer).toMatch(/^x:40 y:50 /);
});

test('a recording keeps the trees when asked', async () => {
  const folder = path.join(bench.desktop.home, 'recording');
  await bench.ok('start_recording', { output_dir: folder, include_accessibility_tree: true, state_timeout_ms: 4000 });
  await startWith('recorded');
  expect(await bench.ok('get_recording_state')).toMatchObject({ enabled: true, next_turn: 2 });
  await bench.ok('stop_recording');
  expect(readFileSync(path.join(folder, 'turn-00001/after_state.json'), 'utf8')).toContain('"label": "File"');
});

test("run_steps finds controls by name, keeps the caller's tokens, and stops at a check that does not hold", async () => {
  const area = await bench.on(editor, 'textbox');
  const write = (value: string) => ({ set_value: { role: 'textfield', value } });
  const malformed = await bench.call('run_steps', {
    ...editor,
    steps: [write('never'), { click: { button: 'fourth' } }],
  });
  expect(refused(malformed, 'invalid_arguments').message).toContain('Step 2');
  const ambiguous = await bench.call('run_steps', { ...editor, steps: [{ click: { role: 'menu' } }] });
  expect(refused(ambiguous, 'target_ambiguous').message).toContain('"File"');

  const steps = [
    { ...write('first'), expect: { text: 'first' } },
    { tool: 'set_value', args: { ...area, value: 'second' }, expect: [{ name: 'File', gone: true, timeout_ms: 0 }] },
    write('never'),
  ];
  expect(await bench.call('run_steps', { window: 'private title', steps, observe: {} })).toMatchObject({
    ...{ status: 'failed', ok: false, executed: 2, failed_step: 1 },
    steps: [{ ok: true }, { ok: false, phase: 'expect' }],
    observation: { state: { tree_markdown: expect.stringContaining('second') } },
  });
  await expectSaved('second');
});

test('a window is minimized, maximized and restored while the person keeps the focus, and closes politely', async () => {
  await startWith('recorded');
  const person = await bench.person();
  const stateOf = () => bench.desktop.run('xprop', '-id', `${editor.window_id}`, '_NET_WM_STATE');
  for (const [tool, state] of [
    ['minimize_window', /HIDDEN/],
    ['restore_window', /= $/],
    ['maximize_window', /MAXIMIZED_VERT/],
    ['restore_window', /= $/],
  ] as const) {
    expect((await bench.ok(tool, editor)).effect).toBe('confirmed');
    expect(await stateOf()).toMatch(state);
    expect(await bench.desktop.activeWindow()).toBe(person.window_id);
  }
  const asked = await bench.ok('close_window', editor);
  expect(asked).toMatchObject({ closed: false, effect: 'unverifiable' });
  await bench.ok(
    'click',
    await bench.on(
      asked.changes.windows_opened.map(({ pid, window_id }) => ({ pid, window_id }))[0],
      'button',
      'Cancel',
    ),
  );
  await expectSaved('recorded');
  expect(await bench.ok('close_window', editor)).toMatchObject({ closed: true, effect: 'confirmed' });
  expect((await bench.desktop.windows()).map(({ windowId }) => windowId)).not.toContain(editor.window_id);
});

test('displays are listed, and the clipboard is cleared', async () => {
  expect((await bench.ok('list_displays')).displays).toEqual([
    { bounds: { x: 0, y: 0, width: 1280, height: 900 }, primary: true },
  ]);
  await bench.ok('clipboard_write', { text: 'gone soon' });
  await bench.ok('clipboard_clear');
  await expect(bench.desktop.run('xclip', '-o', '-selection', 'clipboard')).rejects.toThrow(/not available/);
});

test('history holds time, tool, app and outcome, and nothing else; without the flag there is none', async () => {
  const { events } = await bench.ok('history_query', { limit: 200, session_id: 'default' });
  expect(events).toContainEqual(expect.objectContaining({ tool: 'type_text', app: 'Mousepad', outcome: 'confirmed' }));
  expect(events).toContainEqual(expect.objectContaining({ tool: 'type_text', outcome: 'refused' }));
  expect((await bench.ok('history_query', { since_sequence: events.at(-1).sequence })).events).toHaveLength(1);
  const folder = path.join(bench.desktop.env.SIDEHAND_HOME!, 'history');
  const kept = () =>
    readdirSync(folder)
      .map((name) => readFileSync(path.join(folder, name), 'utf8'))
      .join();
  const before = kept();
  expect(before).not.toMatch(/private title|middle|gone soon|\/tmp|older/);

  const plain = new Runtime();
  await plain.call('clipboard_clear', {});
  expect(await plain.call('history_status', {})).toMatchObject({ enabled: false });
  refused(await plain.call('history_query', {}), 'tool_unsupported');
  await plain.close();
  expect(kept()).toBe(before);
});

test('set_config limits pictures, and never touches the policy', async () => {
  await bench.ok('set_config', { session: 'small', key: 'max_image_dimension', value: 320 });
  expect((await bench.ok('get_desktop_state', { session: 'small' })).screenshot_width).toBe(320);
  expect((await bench.ok('get_desktop_state')).screenshot_width).toBe(1280);
  expect((await bench.ok('get_desktop_state', { session: 'small', max_image_dimension: 0 })).screenshot_width).toBe(
    1280,
  );
  await bench.ok('set_config', { session: 'small', max_image_dimension: 0 });
  expect((await bench.ok('get_desktop_state', { session: 'small' })).screenshot_width).toBe(1280);
  expect(refused(await bench.call('set_config', { key: 'permission_mode', value: 'unrestricted' })).message).toContain(
    'permission_mode',
  );
});

test.each([
  ['page', { action: 'get_text' }, /browser_read/],
  ['escalate_session', { reason: 'other' }, /foreground/],
  ['click', { target: { kind: 'desktop', display_id: 'second' }, x: 1, y: 1 }, /display_id/],
  ['click', { target: { kind: 'window', pid: 2, window_id: 3 }, pid: 4, x: 1, y: 1 }, /target/],
  ['click', { pid: 2, from_zoom: true, x: 1, y: 1, session: 'new' }, /from_zoom/],
  ['scroll', { pid: 2, direction: 'left', by: 'page' }, /by:/],
  ['launch_app', { launch_path: 'true; true' }, /launch_path/],
  ['set_agent_cursor_theme', { theme_id: 'other' }, /theme_id/],
  ['health_report', { include: ['nothing'] }, /nothing/],
])('%s %j is refused by name', async (tool, args, named) => {
  const { message, hint } = refused(await bench.call(tool, args));
  expect(`${message} ${hint}`).toMatch(named);
});

test("a session keeps to its capture_scope, and an older name to the manifest's word on the newer", async () => {
  await bench.ok('start_session', { session: 'narrow', capture_scope: 'window' });
  refused(await bench.call('screenshot', { session: 'narrow' }), 'policy_denied');
  const denying = new Runtime({ capabilityManifest: bench.file('deny.yaml', 'version: 1\ndeny: { tools: [click] }') });
  for (const tool of ['click_mouse', 'mouse_button_down'])
    refused(await denying.dispatch(tool, { x: 1, y: 1 }), 'policy_denied');
  await denying.close();
});

test('browser_select takes a value for a value, and a label only whole', async () => {
  const site = await startSite();
  onTestFinished(() => site.close());
  const url = site.page(`<select aria-label="Size" onchange="report('chosen', value)">
    <option value="a">None<option value="b">Large<option value="2">1<option value="1">2</select>`);
  const { refs, target_id } = await bench.ok('browser_prepare', { url, headless: true });
  const select = (option: object) => bench.call('browser_select', { target_id, ref: refs[0].ref, ...option });
  refused(await select({ label: 'large' }), 'target_not_found');
  expect(await select({ value: '1' })).toMatchObject({ effect: 'confirmed', label: '2', changed: true });
  expect(site.events('chosen')).toEqual(['1']);
});
