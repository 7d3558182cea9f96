import { describe, expect, test } from 'vitest';
import { confirmed, useBrowser } from '../support/browser.js';
import { openApp } from './apps.js';

const bench = useBrowser();
const TEXT = 'function greet(name) {\n    if (name) {\n\treturn "Hi <b>" + name;\n\n    }\n}  // 日本 😀';

describe.each(['ProseMirror', 'Quill', 'CodeMirror'])('%s', (editor) => {
  const held = async (page) => (await page.evaluate('state()'))[editor];

  test('holds exactly what was filled in, with nothing doubled or indented anew', async () => {
    const page = await openApp(bench, 'editors');
    expect(confirmed(await page.fill({ [editor]: TEXT })).fields[0].value).toBe(TEXT);
    expect(await held(page)).toBe(TEXT);
  });

  test('takes more text at its end, and can be emptied', async () => {
    const page = await openApp(bench, 'editors');
    confirmed(await page.type(editor, ' and new'));
    expect(await held(page)).toBe('old and new');
    confirmed(await page.type(editor, '', { replace: true }));
    expect(await held(page)).toBe('');
  });

  test('keystrokes are confirmed only if the editor kept them as they were', async () => {
    const page = await openApp(bench, 'editors');
    const result = await page.type(editor, TEXT, { replace: true, mode: 'keystrokes' });
    expect(result.value).toBe(await held(page));
    expect(result.status).toBe(result.value === TEXT ? 'ok' : 'failed');
  });

  test('a document longer than the editor draws goes in whole, and is not called cut short', async () => {
    const page = await openApp(bench, 'editors');
    const text = Array.from({ length: 600 }, (_, line) => `line ${line};`).join('\n');
    const result = await page.type(editor, text, { replace: true });
    expect(await held(page)).toBe(text);
    expect(result.status, JSON.stringify(result.error)).toBe('ok');
  });
});
