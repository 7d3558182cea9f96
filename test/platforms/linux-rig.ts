import { afterAll, beforeAll } from 'vitest';
import type { Desktop } from '../../src/native/desktop.js';
import { startDesktop, type TestDesktop } from '../support/desktop.js';
import { listenHere, type Rig } from './editor.js';

/** Mousepad on a private X desktop, for a back end that runs on Linux. */
export function useLinuxRig(create: (x: TestDesktop) => Desktop, frameSlack = 0) {
  let rig: Rig & { x: TestDesktop };
  beforeAll(async () => {
    const x = await startDesktop({ env: { GDK_CORE_DEVICE_EVENTS: '1' } });
    rig = {
      x,
      desktop: create(x),
      frameSlack,
      folder: x.home,
      startEditor: (file) => x.openWindow('mousepad', ['--disable-server', file], /Mousepad/),
      listener: await listenHere(),
      focusedTitle: () => x.run('xdotool', 'getactivewindow', 'getwindowname').catch(() => ''),
      async freeze({ pid }) {
        process.kill(pid, 'SIGSTOP');
        return () => process.kill(pid, 'SIGCONT');
      },
    };
  });
  afterAll(async () => {
    await rig?.desktop.close();
    await rig?.x.stop();
  });
  return () => rig;
}
