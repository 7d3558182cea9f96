// xa11y and the capture and clipboard packages have one API everywhere, so the macOS back end, and with it the adapter
// that Windows uses for UI Automation, can run here against real apps. Only what a Mac alone can answer is stood in for.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createDesktop } from '../../src/native/macos/index.js';
import { macSystem, type MacSystem } from '../../src/native/macos/system.js';
import { PATIENT, type TestDesktop } from '../support/desktop.js';
import { desktopContract } from './contract.js';
import { eventually, flatten, key, soon } from './editor.js';
import { useLinuxRig } from './linux-rig.js';

const WINDOW_DECORATION = 30;

function standIn(x: TestDesktop, granted: boolean): MacSystem {
  return {
    ...macSystem,
    permissions: async () => ({ Accessibility: granted, 'Screen Recording': granted }),
    async cursor() {
      const [left, top] = (await x.run('xdotool', 'getmouselocation')).match(/\d+/g)!.map(Number);
      return { x: left, y: top };
    },
  };
}

describe.runIf(process.platform === 'linux')('the macOS back end, on Linux', () => {
  const rig = useLinuxRig((x) => createDesktop(standIn(x, true)), WINDOW_DECORATION);
  const { editors } = desktopContract(rig, ['background input', 'covered capture', 'clipboard of several forms']);

  test('6 × 7 is pressed in the calculator', async () => {
    const { x, desktop } = rig();
    const { windowId } = await x.openWindow('gnome-calculator', [], /Calculator/);
    const window = (await desktop.windows.list()).find(({ id }) => id === windowId)!;
    const options = { maxNodes: 2_000, hidden: false, webContent: true };
    const nodes = async () => flatten((await desktop.accessibility.tree(window, options, soon())).root);
    const buttons = await vi.waitFor(async () => {
      const found = await nodes();
      return ['6', '×', '7', '='].map(
        (label) => found.find((node) => node.role === 'button' && node.label.startsWith(label))!.handle,
      );
    }, PATIENT);
    for (const handle of buttons) await desktop.accessibility.perform(window, handle, { kind: 'press' }, soon());
    await eventually(async () => (await nodes()).map((node) => node.value)).toContain('42');
  });

  test('a check item of a closed menu is toggled, and reads back', async () => {
    const { accessibility } = rig().desktop;
    const { editor } = editors();
    const [window, { root }] = [await editor.window(), await editor.tree({ hidden: true })];
    const { handle, states } = flatten(root).find((node) => node.label.trim() === 'Word Wrap')!;
    await accessibility.perform(window, handle, { kind: 'press' }, soon());
    await eventually(async () => (await accessibility.read(window, handle, soon()))?.states.checked).toBe(
      !states.checked,
    );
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
  });
});
