// Folder inputs, and the File System Access pickers.
import { randomBytes } from 'node:crypto';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { confirmed, failed, HEADED, ok, refused, useBrowser } from '../support/browser.js';
import { sha256 } from '../support/site.js';

const bench = useBrowser();
const { site } = bench;

const give = (page, name, files) => page.call('browser_set_input_files', { find: name, files });
const button = (name: string, script: string) =>
  `<button id="go">${name}</button><script>go.onclick = async () => { try { ${script} } catch (error) { report('error', error.name) } }</script>`;

function scans(name: string) {
  bench.file(`${name}/week 1/b.txt`, 'two');
  return path.dirname(bench.file(`${name}/a.txt`, 'one!'));
}

describe('an input that takes a folder', () => {
  const FOLDER = `<label>Scans <input type="file" webkitdirectory
    onchange="report('got', [...this.files].map((file) => file.webkitRelativePath).sort())"></label>
    <label>Letter <input type="file"></label>`;

  test('gets its files under their paths, also a second time', async () => {
    const page = await bench.open(FOLDER);
    expect(confirmed(await give(page, 'Scans', [scans('march')])).file_count).toBe(2);
    expect(site.events('got')).toEqual([['march/a.txt', 'march/week 1/b.txt']]);
    expect(confirmed(await give(page, 'Scans', [scans('march')])).file_count).toBe(2);
  });

  test('gets no hidden file, and nothing that a link leads out to', async () => {
    const page = await bench.open(FOLDER);
    const folder = scans('april');
    bench.file('april/.env', 'KEY=1');
    expect(confirmed(await give(page, 'Scans', [folder])).left_out).toEqual(['april/.env']);
    writeFileSync(path.join(bench.home, 'private.txt'), 'private');
    symlinkSync(path.join(bench.home, 'private.txt'), path.join(folder, 'link.txt'));
    refused(await give(page, 'Scans', [folder]), 'path_not_allowed');
    expect(site.events('got')).toEqual([['april/a.txt', 'april/week 1/b.txt']]);
  });

  test('takes no file and no empty folder, and another input takes no folder', async () => {
    const page = await bench.open(FOLDER);
    refused(await give(page, 'Scans', [bench.file('one.txt', '1')]), 'invalid_arguments');
    refused(await give(page, 'Scans', [bench.emptyFolder()]), 'invalid_arguments');
    refused(await give(page, 'Letter', [scans('may')]), 'invalid_arguments');
    expect(site.events('got')).toEqual([]);
  });
});

describe('a picker', () => {
  test('that opens files gets real handles, and is restored afterwards', async () => {
    const bytes = randomBytes(700_000);
    const page = await bench.open(
      '<script>const before = showOpenFilePicker</script>' +
        button(
          'Browse',
          `const [handle] = await showOpenFilePicker(), file = await handle.getFile(), body = new FormData();
           const own = await Array.fromAsync((await navigator.storage.getDirectory()).keys());
           report('handle', [structuredClone(handle) instanceof FileSystemFileHandle, file.type, own]);
           body.append('file', file); await fetch('/in', { method: 'POST', body })`,
        ),
    );
    confirmed(await give(page, 'Browse', [bench.file('été.png', bytes)]));
    expect((await site.request('/in')).files).toMatchObject([{ name: 'été.png', sha256: sha256(bytes) }]);
    expect(site.events('handle')).toEqual([[true, 'image/png', []]]);
    expect(await page.evaluate('before === showOpenFilePicker')).toBe(true);
  });

  test('for one file is cancelled when it is given two', async () => {
    const page = await bench.open(button('Browse', 'await showOpenFilePicker()'));
    failed(await give(page, 'Browse', [bench.file('a.txt', 'a'), bench.file('b.txt', 'b')]), 'invalid_arguments');
    expect(await site.event('error')).toBe('AbortError');
  });

  test('for a folder gets one', async () => {
    const page = await bench.open(
      button(
        'Browse',
        `const folder = await showDirectoryPicker(), inner = await (await folder.getDirectoryHandle('week 1')).getFileHandle('b.txt');
         report('got', [folder.name, await (await inner.getFile()).text()])`,
      ),
    );
    confirmed(await give(page, 'Browse', [scans('june')]));
    expect(await site.event('got')).toEqual(['june', 'two']);
  });

  test('that saves gives a download, also when the page saves to the same handle again', async () => {
    const page = await bench.open(
      button(
        'Export',
        `window.kept ??= await showSaveFilePicker({ suggestedName: 'list.csv' }); window.count = (window.count ?? 0) + 1;
         const out = await kept.createWritable(); await out.write('a,b\\n');
         await new Promise((done) => setTimeout(done, 100)); await out.write('1,' + count); await out.close()`,
      ),
    );
    // In a window, a plain click opens the real picker.
    if (!HEADED) expect(ok(await page.click('Export')).changes.file_chooser).toContain('browser_download');
    for (const count of [1, 2]) {
      const saved = confirmed(
        await page.call('browser_download', { find: 'Export', destination_root: bench.emptyFolder() }),
      );
      expect([saved.name, readFileSync(saved.path, 'utf8')]).toEqual(['list.csv', `a,b\n1,${count}`]);
      expect(saved.changes?.file_chooser).toBeUndefined();
    }
  });
});
