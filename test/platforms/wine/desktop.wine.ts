import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { desktopContract, pixelsOf, samplePng } from '../contract.js';
import { eventually, soon } from '../editor.js';
import { notepadRig, win32Cases, type Win32Rig } from '../win32-cases.js';
import { startWine, windowsPath, type Wine } from './wine.js';

let wine: Wine;
let rig: Win32Rig;

beforeAll(async () => {
  wine = await startWine();
  const { desktop, witness, pid, port } = await wine.openDesktop();
  const listener = { pid, port, argument: 'bridge.js' };
  rig = notepadRig({ desktop, witness, listener, folder: wine.x.home, nativePath: windowsPath });
  // For a moment after a move, Wine may still give a place that the pointer has left.
  rig.pointer = async () => (await wine.x.personsView()).pointer;
});
afterAll(() => wine?.stop());

// Wine has no UI Automation, prints no window of another process, and gives every listening port to pid 0.
const contract = desktopContract(() => rig, ['accessibility', 'covered capture', 'port owners']);
win32Cases(() => rig, contract);

test('the table of listening ports is read', async () => {
  expect(await rig.desktop.processes.listeningPorts(0)).toContain(rig.listener.port);
});

test('the facts that the traps go by are read', async () => {
  const script = `
    import { desktopFacts } from './dist/native/platform/windows/checks.js';
    import { integrityOf } from './dist/native/platform/windows/process-info.js';
    console.log(JSON.stringify({ ...desktopFacts(), integrity: integrityOf(${(await contract.editors().editor.window()).pid}) }));`;
  await contract.editors().editor.front();
  const facts = JSON.parse((await wine.runNode(['--input-type=module', '-e', script])).output);
  // Wine runs everything as an administrator.
  expect(facts).toEqual({ session: 1, inputDesktop: 'Default', foregroundProgram: 'notepad', integrity: 0x3000 });
});

test('PrintWindow shows a window that is off the screen', async () => {
  const script = `
    import { printWindow } from './dist/native/platform/windows/bitmaps.js';
    import { user32 } from './dist/native/platform/windows/win32.js';
    const [WS_POPUP, WS_VISIBLE, SS_WHITERECT] = [0x80000000, 0x10000000, 6];
    const style = WS_POPUP + WS_VISIBLE + SS_WHITERECT;
    const { width, height, data } = printWindow(user32.CreateWindowExW(0, 'STATIC', '', style, -500, -500, 30, 20, 0, 0, 0, null));
    console.log(width, height, data.every((value) => value > 200));`;
  expect((await wine.runNode(['--input-type=module', '-e', script])).output.trim()).toBe('30 20 true');
});

test('a covered window that prints black is refused, not shown as its cover', async () => {
  const { editor, other } = contract.editors();
  const [window, cover] = [await editor.window(), await other.window()];
  await rig.desktop.windows.setFrame(cover, window.bounds);
  await other.front();
  await eventually(() => rig.desktop.screen.capture(window, soon()).catch((error) => error.code)).toBe(
    'background_unavailable',
  );
  await rig.desktop.windows.setFrame(cover, cover.bounds);
});

test('an activation block comes off when its runtime is killed', async () => {
  const { id } = await contract.editors().editor.window();
  const doomed = await wine.openDesktop();
  await doomed.desktop.focus.blockActivation(id);
  expect(await rig.witness.hasNoActivateStyle(id)).toBe(true);
  await wine.runNode(['-e', `process.kill(${doomed.pid}, 'SIGKILL')`]);
  await eventually(() => rig.witness.hasNoActivateStyle(id)).toBe(false);
});

test('a Start menu shortcut is an installed app', async () => {
  const folder = path.join(process.env.WINEPREFIX!, 'drive_c/ProgramData/Microsoft/Windows/Start Menu/Programs/Test');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, 'Éditeur 2.0.lnk'), '');
  const apps = await rig.desktop.processes.installed();
  rmSync(folder, { recursive: true });
  expect(apps).toContainEqual({ name: 'Éditeur 2.0', aliases: [], location: expect.stringMatching(/Test\\Éditeur/) });
});

test('a file opens in its default app', async () => {
  const file = path.join(rig.folder, 'by default.txt');
  writeFileSync(file, '');
  await rig.desktop.processes.launch({ target: { kind: 'default' }, args: [], urls: [windowsPath(file)] });
  await eventually(async () => (await rig.desktop.windows.list()).map(({ title }) => title)).toContain(
    'by default.txt - Notepad',
  );
});

// Wine converts between the Windows formats and X's, so xclip checks ours against another implementation of them.
describe('the clipboard, against xclip', () => {
  const paste = (type: string) =>
    execFileSync('xclip', ['-selection', 'clipboard', '-o', '-t', type], { stdio: 'pipe', timeout: 5_000 });
  const read = () => rig.desktop.clipboard.read(soon());
  /**
   * What Sidehand reads of xclip's copy. Wine imports one as it loses the X selection, and gives up for good if a
   * reader has the clipboard open just then. So each further offer begins by giving Wine the selection again.
   */
  function copied(type: string, content: string | Buffer) {
    const file = path.join(rig.folder, 'copied');
    writeFileSync(file, content);
    let offeredAt = 0;
    return async () => {
      if (Date.now() - offeredAt > 2_000) {
        await rig.desktop.clipboard.write({ text: 'before' }, soon());
        await eventually(() => String(paste('UTF8_STRING'))).toBe('before');
        wine.x.spawn('xclip', ['-selection', 'clipboard', '-quiet', '-t', type, file]);
        offeredAt = Date.now();
      }
      return read();
    };
  }

  test('HTML, both ways', async () => {
    const html = '<p>Größe 你好 <i>😀</i></p>';
    await rig.desktop.clipboard.write({ html, text: 'plain' }, soon());
    await eventually(() => String(paste('text/html'))).toBe(html);
    const readCopy = copied('text/html', '<h1>été</h1>');
    // Wine ends the fragment with a line break of its own.
    await eventually(async () => (await readCopy()).html).toBe('<h1>été</h1>\n');
  });

  test('files, both ways', async () => {
    // Wine garbles a name outside ASCII on its way to X, so that one goes the other way only.
    const [first, second, third] = ['one two.txt', 'b.txt', '三.txt'].map((name) => path.join(rig.folder, name));
    for (const file of [first, second, third]) writeFileSync(file, '');
    await rig.desktop.clipboard.write({ files: [first, second].map(windowsPath) }, soon());
    await eventually(() =>
      decodeURIComponent(String(paste('text/uri-list')))
        .trim()
        .split('\r\n'),
    ).toEqual([`file://${first}`, `file://${second}`]);
    const readCopy = copied('text/uri-list', `${pathToFileURL(third)}\r\n`);
    await eventually(async () => (await readCopy()).files).toEqual([windowsPath(third)]);
  });

  test('a picture for apps that know only bitmaps, both ways', async () => {
    await rig.desktop.clipboard.write({ png: samplePng() }, soon());
    await eventually(() => String(paste('TARGETS'))).toContain('image/bmp');
    const bitmap = paste('image/bmp');
    await rig.desktop.clipboard.write({ text: 'between' }, soon());
    await eventually(() => String(paste('UTF8_STRING'))).toBe('between');
    const readCopy = copied('image/bmp', bitmap);
    await eventually(async () => pixelsOf((await readCopy()).png)).toEqual(pixelsOf(samplePng()));
  });

  test('what was copied outlasts the runtime that copied it', async () => {
    const brief = await wine.openDesktop();
    await brief.desktop.clipboard.write({ text: 'left behind' }, soon());
    await wine.runNode(['-e', `process.kill(${brief.pid}, 'SIGKILL')`]);
    expect((await read()).text).toBe('left behind');
  });
});
