import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { Deadline } from '../../src/contract/deadline.js';
import { systemClipboard } from '../../src/native/platform/index.js';
import { newUser } from '../support/cli.js';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';

const bench = useDesktop();
const TEXT = '剪贴板 👩‍👩‍👧\nsecond line';
// More than one X request holds, so that it goes in pieces.
const LARGE = randomBytes(900_000);

async function onClipboard(work) {
  const deadline = new Deadline(20_000);
  return work(await systemClipboard(bench.runtime.host), deadline).finally(() => deadline.dispose());
}
const write = (content) => onClipboard((clipboard, deadline) => clipboard.write(content, deadline));
const read = () => onClipboard((clipboard, deadline) => clipboard.read(deadline));
const pasted = (target) =>
  execFileSync('xclip', ['-o', '-selection', 'clipboard', '-t', target], { maxBuffer: 8 << 20 });

function copy(target, content) {
  bench.desktop.spawn('xclip', ['-quiet', '-selection', 'clipboard', '-t', target, bench.file('copied', content)]);
}

test('HTML goes with its plain fallback', async () => {
  await write({ text: TEXT, html: `<b>${TEXT}</b>` });
  expect(String(pasted('UTF8_STRING'))).toBe(TEXT);
  expect(String(pasted('text/html'))).toBe(`<b>${TEXT}</b>`);
});

test('what a command copied can be pasted after it has exited, and its daemon too', async () => {
  const user = newUser();
  const env = { DISPLAY: bench.desktop.env.DISPLAY! };
  const copied = await user.json(['call', 'clipboard_write', JSON.stringify({ text: 'outlives' })], { env });
  expect(copied).toMatchObject({ status: 'ok', effect: 'confirmed', clipboard: 'system' });
  await user.dispose();
  expect(String(pasted('UTF8_STRING'))).toBe('outlives');
});

test('a large picture and a list of files are pasted whole', async () => {
  await write({ png: LARGE });
  expect(pasted('image/png').equals(LARGE)).toBe(true);
  await write({ files: ['/tmp/a b.txt', '/tmp/文件#1.pdf'] });
  expect(String(pasted('text/uri-list'))).toBe('file:///tmp/a%20b.txt\r\nfile:///tmp/%E6%96%87%E4%BB%B6%231.pdf\r\n');
});

test('what xclip copies is read in each form', async () => {
  const forms: [string, string | Buffer, (content) => boolean][] = [
    ['UTF8_STRING', TEXT, ({ text }) => text === TEXT],
    ['text/html', `<i>${TEXT}</i>`, ({ html }) => html === `<i>${TEXT}</i>`],
    ['image/png', LARGE, ({ png }) => png !== undefined && LARGE.equals(png)],
    ['text/uri-list', `# note\r\n${pathToFileURL('/tmp/文 件')}\r\n`, ({ files }) => files?.join() === '/tmp/文 件'],
  ];
  for (const [target, content, holds] of forms) {
    copy(target, content);
    await vi.waitFor(async () => expect(holds(await read()), target).toBe(true), PATIENT);
  }
});
