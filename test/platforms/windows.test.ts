import { mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { createDesktop } from '../../src/native/platform/windows/index.js';
import { desktopContract } from './contract.js';
import { controlsContract } from './controls.js';
import { listenHere } from './editor.js';
import { notepadRig, win32Cases, type Win32Rig } from './win32-cases.js';
import { witness } from './win32-witness.js';

// This takes the real desktop, keyboard and clipboard, and needs the classic Notepad, as Windows Server has.
describe.runIf(process.platform === 'win32' && process.env.SIDEHAND_TEST_DESKTOP)('Win32 and UI Automation', () => {
  let rig: Win32Rig;
  const launched: number[] = [];

  beforeAll(async () => {
    const desktop = createDesktop();
    const { launch } = desktop.processes;
    desktop.processes.launch = async (request) => {
      const pid = await launch(request);
      if (pid) launched.push(pid);
      return pid;
    };
    const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-'));
    rig = notepadRig({ desktop, witness, folder, listener: await listenHere() });
  });

  afterAll(async () => {
    const open = (await rig.desktop.windows.list()).map((window) => window.pid);
    for (const pid of launched) if (open.includes(pid)) process.kill(pid);
    await rig.desktop.close();
  });

  win32Cases(
    () => rig,
    desktopContract(() => rig, []),
  );
  controlsContract(() => rig);
});
