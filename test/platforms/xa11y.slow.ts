// xa11y and the capture and clipboard packages have one API everywhere, so the macOS back end, and with it the adapter
// that Windows uses for UI Automation, can run here against real apps. Only what a Mac alone can answer is stood in for.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { inBackground } from '../../src/native/action/focus.js';
import * as linux from '../../src/native/platform/linux/index.js';
import { createDesktop } from '../../src/native/platform/macos/index.js';
import { US_KEYS } from '../../src/native/platform/macos/keyboard.js';
import { macSystem, type MacSystem } from '../../src/native/platform/macos/system.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { Call } from '../../src/session/call.js';
import { PATIENT, type TestDesktop } from '../support/desktop.js';
import { desktopContract } from './contract.js';
import { controlsContract } from './controls.js';
import { key, soon } from './editor.js';
import { useLinuxRig } from './linux-rig.js';

const WINDOW_DECORATION = 30;

function standIn(x: TestDesktop, granted: boolean): MacSystem {
  return {
    ...macSystem,
    permissions: async () => ({ Accessibility: granted, 'Screen Recording': granted }),
    layers: async () => ({}),
    layout: async () => ({ plain: [...US_KEYS], shift: [], command: [...US_KEYS], commandShift: [] }),
    async cursor() {
      const [left, top] = (await x.run('xdotool', 'getmouselocation')).match(/\d+/g)!.map(Number);
      return { x: left, y: top };
    },
  };
}

describe.runIf(process.platform === 'linux')('the macOS back end, on Linux', () => {
  const rig = useLinuxRig((x) => createDesktop(standIn(x, true)), WINDOW_DECORATION);
  const { editors } = desktopContract(rig, ['background input', 'covered capture', 'clipboard of several forms']);

  test('the tools press 6 × 7 in the calculator, by the tokens of one look', async () => {
    const { x, desktop } = rig();
    vi.spyOn(linux, 'createDesktop').mockReturnValue({ ...desktop, close: async () => {} });
    const runtime = new Runtime({ cwd: x.home });
    onTestFinished(() => runtime.close());
    const { pid, windowId: window_id } = await x.openWindow('gnome-calculator', [], /Calculator/);
    const look = async (): Promise<any[]> =>
      ((await runtime.dispatch('get_window_state', { pid, window_id, timeout_ms: 30_000 })) as any).elements;
    const tokens = await vi.waitFor(async () => {
      const found = await look();
      return ['6', '×', '7', '='].map(
        (key) => found.find(({ role, label }) => role === 'button' && label.startsWith(key)).element_token,
      );
    }, PATIENT);
    for (const element_token of tokens) {
      const clicked = await runtime.dispatch('click', { element_token });
      expect(clicked, JSON.stringify(clicked)).toMatchObject({ status: 'ok', route: 'accessibility' });
    }
    expect((await look()).map(({ value }) => value)).toContain('42');
  });

  controlsContract(rig);

  test('a window in the layer of the status items is not listed', async () => {
    const { id } = await editors().editor.window();
    const desktop = createDesktop({ ...standIn(rig().x, true), layers: async () => ({ [id]: 25 }) });
    onTestFinished(() => desktop.close());
    const listed = (await desktop.windows.list()).map((window) => window.id);
    expect(listed).toContain((await editors().other.window()).id);
    expect(listed).not.toContain(id);
  });

  test('a focus that cannot be given back does not cost the action its outcome', async () => {
    const { x } = rig();
    const permissions = async () => ({ Accessibility: false, 'Screen Recording': true });
    const desktop = createDesktop({ ...standIn(x, true), permissions });
    onTestFinished(() => desktop.close());
    const [ours, persons] = await Promise.all([editors().editor.window(), editors().other.window()]);
    await x.activate(persons.id);
    const call = new Call(soon());
    const takeFocus = () => x.activate(ours.id).then(() => 'done');
    expect(await inBackground(desktop, call, { isOurs: (pid) => pid === ours.pid }, takeFocus)).toBe('done');
    expect(call.findings).toEqual({ focus_restored: false });
  });

  test('a missing permission is named, with where to give it', async () => {
    const desktop = createDesktop(standIn(rig().x, false));
    onTestFinished(() => desktop.close());
    const window = await editors().editor.window();
    const needs = (permission: string) => ({ code: 'tool_unsupported', hint: expect.stringContaining(permission) });
    const options = { maxNodes: 10, hidden: false, webContent: false };
    await expect(desktop.accessibility.tree(window, options, soon())).rejects.toMatchObject(needs('Accessibility'));
    await expect(desktop.input.send(window, key('x'), 'foreground', soon())).rejects.toMatchObject(
      needs('Accessibility'),
    );
    await expect(desktop.screen.capture(window, soon())).rejects.toMatchObject(needs('Screen Recording'));
    await expect(desktop.windows.list()).rejects.toMatchObject(needs('Screen Recording'));
  });
});
