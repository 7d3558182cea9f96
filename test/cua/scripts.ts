// Scripts as a user of Cua Driver writes them. Each returns what came of it, as an app or a site saw it where one can.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { PATIENT, type TestDesktop } from '../support/desktop.js';
import type { Site } from '../support/site.js';

export interface Stage {
  call: (tool: string, args?: object) => Promise<any>;
  desktop: TestDesktop;
  site: Site;
  /** An empty folder. */
  folder: string;
}

const foreground = { delivery_mode: 'foreground' };

function windowOf({ call }: Stage, pid: number) {
  return vi.waitFor(async () => {
    const [{ window_id }] = (await call('list_windows', { pid })).windows;
    return { pid, window_id };
  }, PATIENT);
}

async function inApp<T>(stage: Stage, name: string, args: string[], work: (window: any) => Promise<T>): Promise<T> {
  const { pid } = await stage.call('launch_app', { name, additional_arguments: args });
  try {
    return await work(await windowOf(stage, pid));
  } finally {
    await stage.call('kill_app', { pid });
  }
}

const inEditor = <T>(stage: Stage, work: (window: any, file: string) => Promise<T>) => {
  const file = path.join(stage.folder, 'note.txt');
  return inApp(stage, 'mousepad', ['--disable-server', file], (window) => work(window, file));
};

function tokenOf({ call }: Stage, window: any, matches: (element: any) => boolean) {
  return vi.waitFor(async () => {
    const { elements, tree_markdown } = await call('get_window_state', {
      ...window,
      include_screenshot: true,
      tree_format: 'both',
      timeout_ms: 20_000,
    });
    const found = elements.find(matches);
    if (!found || !tree_markdown.includes(`[${found.element_index}]`)) throw new Error(`Not in:\n${tree_markdown}`);
    return { pid: window.pid, element_token: found.element_token };
  }, PATIENT);
}

const isTextArea = ({ role, frame }: any) => /^text/.test(role) && frame?.h > 100;
const textArea = (stage: Stage, window: any) => tokenOf(stage, window, isTextArea);

async function save({ call }: Stage, window: any, file: string) {
  await call('invoke_menu', { ...window, path: ['File', 'Save'] });
  return vi.waitUntil(
    () => readdirSync(path.dirname(file)).includes('note.txt') && readFileSync(file, 'utf8'),
    PATIENT,
  );
}

async function calculator(stage: Stage) {
  return inApp(stage, 'gnome-calculator', [], async (window) => {
    for (const key of ['6', '×', '7', '=']) {
      await stage.call(
        'click',
        await tokenOf(
          stage,
          window,
          ({ role, label }) => /button/.test(role) && [key, `${key} ${key}`].includes(label),
        ),
      );
    }
    await stage.call('hotkey', { ...window, ...foreground, keys: ['ctrl', 'a'] });
    await stage.call('hotkey', { ...window, ...foreground, keys: ['ctrl', 'c'] });
    return vi.waitUntil(() => stage.desktop.run('xclip', '-o', '-selection', 'clipboard').catch(() => ''), PATIENT);
  });
}

async function editor(stage: Stage) {
  const { call } = stage;
  return inEditor(stage, async (window, file) => {
    await call('type_text', { ...(await textArea(stage, window)), text: 'Dear Ada' });
    await call('press_key', { target: { kind: 'window', ...window }, ...foreground, key: 'return' });
    await call('type_text', { ...window, ...foreground, text: 'Hello' });
    const saved = await save(stage, window, file);
    const expect = [{ window: { exists: true } }];
    const { predicates } = await call('verify_state', { ...window, expect, stable_samples: 2 });
    return { saved, verified: predicates.map(({ status }) => status) };
  });
}

async function steps(stage: Stage) {
  return inEditor(stage, async (window, file) => {
    const area = await textArea(stage, window);
    const patient = { timeout_ms: 10_000 };
    const { ok, executed, observation } = await stage.call('run_steps', {
      app: 'mousepad',
      steps: [
        { tool: 'set_value', args: { ...area, value: 'Dear' }, expect: [{ role: 'menu', name: 'File', ...patient }] },
        { wait_for: { name: 'No such thing', gone: true, ...patient } },
        { press_key: { ...foreground, key: 'end' } },
        { type_text: { ...foreground, text: ' Ada' } },
      ],
      observe: {},
    });
    return { ok, executed, observed: observation.ok, saved: await save(stage, window, file) };
  });
}

async function frames(stage: Stage) {
  const { call, desktop } = stage;
  return inEditor(stage, async (window) => {
    await call('set_window_frame', { ...window, x: 100, y: 120, width: 700, height: 500 });
    await call('bring_to_front', window);
    const [{ bounds }] = (await call('list_windows', { pid: window.pid, on_screen_only: true })).windows;
    const seen = (await desktop.run('xwininfo', '-id', String(window.window_id))).match(/(Absolute|Width|Height).*/g);
    return { bounds, seen, active: (await desktop.activeWindow()) === window.window_id };
  });
}

async function pointer(stage: Stage) {
  const { call } = stage;
  return inEditor(stage, async (window, file) => {
    await call('set_value', { ...(await textArea(stage, window)), value: 'alpha beta' });
    await textArea(stage, window);
    await call('zoom', { ...window, x1: 0, y1: 0, x2: 200, y2: 100 });
    await call('scroll', { ...window, ...foreground, x: 300, y: 300, direction: 'down', amount: 1 });
    await call('click', { ...window, ...foreground, x: 300, y: 300 });
    const { elements } = await call('get_window_state', {
      ...window,
      include_screenshot: true,
      full_output: true,
      timeout_ms: 20_000,
    });
    const { x, y } = elements.find(isTextArea).screenshot_frame;
    await call('double_click', { ...window, ...foreground, x: x + 20, y: y + 8 });
    await call('type_text', { ...window, ...foreground, text: 'gamma' });
    await call('drag', { ...window, ...foreground, from_x: 300, from_y: 300, to_x: 320, to_y: 300, steps: 2 });
    return save(stage, window, file);
  });
}

async function browser(stage: Stage) {
  const { call, site } = stage;
  const url =
    site.page(`<title>Order</title><h1>Order</h1><input aria-label="Name" value="Ada"><input type="file" aria-label="Scan">
    <select aria-label="Size"><option value="0">none<option value="2">1<option value="1">2</select>
    <button onclick="report('sent', [...document.querySelectorAll('input, select')].map((one) => one.value))">Send</button>`);
  const scan = path.join(stage.folder, 'scan.txt');
  writeFileSync(scan, 'scanned');
  const { prepared_pid } = await call('browser_prepare', { allow_launch: true, profile: { mode: 'isolated_new' } });
  const { target_id, tabs } = await call('get_browser_state', await windowOf(stage, prepared_pid));
  const tab = { target_id, tab_id: tabs[0].tab_id };
  await call('browser_navigate', { ...tab, url });
  await call('get_browser_state', { ...tab, snapshot_format: 'dom_refs_v1' });
  const { refs } = await vi.waitUntil(async () => {
    const state = await call('get_browser_state', { ...tab, snapshot_format: 'semantic_v2', include_screenshot: true });
    return state.refs.some(({ name }) => name === 'Send') && state;
  }, PATIENT);
  const on = (label: string) => ({ ...tab, ref: refs.find(({ name }) => name === label).ref });
  await call('browser_type', { ...on('Name'), text: 'Grace', replace: true });
  await call('browser_type', { ...on('Name'), text: ' Hopper', mode: 'keystrokes' });
  await call('browser_set_input_files', { ...on('Scan'), files: [scan] });
  const { label } = await call('browser_select', { ...on('Size'), value: '1' });
  await call('browser_pointer', { ...on('Send'), ...foreground, action: 'hover' });
  await call('browser_click', { ...on('Send'), ...foreground });
  const { present } = await call('browser_dialog', { ...tab, action: 'inspect' });
  return { sent: await site.event('sent'), present, label };
}

async function recording(stage: Stage) {
  const { call } = stage;
  const dir = path.join(stage.folder, 'recording');
  return inEditor(stage, async (window, file) => {
    await textArea(stage, window);
    await call('start_recording', { output_dir: dir });
    await call('type_text', { ...window, ...foreground, text: 'again ' });
    const { enabled, next_turn } = await call('get_recording_state');
    await call('stop_recording');
    const { tool, arguments: given } = JSON.parse(readFileSync(path.join(dir, 'turn-00001/action.json'), 'utf8'));
    const { succeeded, failed } = await call('replay_trajectory', { dir, delay_ms: 0 });
    return { enabled, next_turn, tool, text: given.text, succeeded, failed, saved: await save(stage, window, file) };
  });
}

async function machine(stage: Stage) {
  const { call } = stage;
  const { width, height } = await call('get_screen_size');
  const { screen_width } = await call('get_desktop_state');
  await call('clipboard_write', { text: 'copied' });
  const { text } = await call('clipboard_read', { include_text: true });
  await call('set_agent_cursor_motion', { arc_size: 0.5, timing: 'calm', effects: { glow: 'on' } });
  await call('set_agent_cursor_enabled', { enabled: false });
  const { enabled, motion } = await call('get_agent_cursor_state');
  const looks = ['list_apps', 'get_accessibility_tree', 'get_cursor_position', 'check_permissions', 'health_report'];
  await inEditor(stage, async () => {
    for (const tool of [...looks, 'get_config', 'get_session', 'get_session_state']) await call(tool);
  });
  const topics = (await call('get_guide')).topics.map(({ name }) => name);
  return { width, height, screen_width, text, enabled, topics, glow: motion.effects.glow, arc: typeof motion.arc_size };
}

export const SCRIPTS = [
  { name: "the calculator's 6 × 7", run: calculator, outcome: '42' },
  { name: "an editor's type, save and verify", run: editor, outcome: { saved: 'Dear Ada\nHello' } },
  { name: 'a batch of steps', run: steps, outcome: { ok: true, executed: 4, saved: 'Dear Ada' } },
  { name: 'window frames', run: frames, outcome: { bounds: { width: 700, height: 500 }, active: true } },
  { name: 'the pointer', run: pointer, outcome: 'gamma beta' },
  {
    name: 'the browser loop',
    run: browser,
    outcome: { sent: ['Grace Hopper', 'C:\\fakepath\\scan.txt', '1'], label: '2' },
  },
  { name: 'a recording', run: recording, outcome: { saved: 'again again ' } },
  { name: 'the machine and the session', run: machine, outcome: { text: 'copied' } },
];
