import { describe, expect, test } from 'vitest';
import { confirmed, failed, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;
const MODES = ['insert_text', 'keystrokes'];
const FIELD = '<input id="field" aria-label="Field">';

test.each(['Locked', 'Off', 'Fenced'])('a read-only or disabled field is refused: %s', async (name) => {
  const page = await bench.open('text/awkward.html');
  refused(await page.type(name, 'new', { replace: true, timeout_ms: 1_000 }), 'browser_action_unavailable');
  refused(await page.fill({ Other: 'first', [name]: 'new' }, { timeout_ms: 1_000 }), 'browser_action_unavailable');
  expect(await page.evaluate(`[${name.toLowerCase()}.value, other.value]`)).toEqual(['fixed', '']);
});

test.each([
  ['Short', 'abcdefgh', 'abcde'],
  ['Stubborn', 'new', 'old'],
  ['Late', 'new', 'old'],
  ['Digits', '1.50', '150'],
  ['Digits', '-5', '5'],
])('%s, given %s, is partial and says that it holds %s', async (name, text, value) => {
  const page = await bench.open('text/awkward.html');
  const typed = await page.type(name, text, { replace: true });
  failed(typed, 'browser_input_incomplete');
  expect(typed).toMatchObject({ effect: 'partial', value, delivered_count: expect.any(Number) });
  const filled = await page.fill({ [name]: text });
  expect(filled).toMatchObject({ status: 'failed', effect: 'partial', fields: [{ status: 'failed', value }] });
  expect(await page.evaluate(`${name.toLowerCase()}.value`)).toBe(value);
});

test.each([
  ['Capitals', 'ab12', 'AB12'],
  ['Thousands', '1234567', '1,234,567'],
])('%s, given %s, is confirmed as reformatted', async (name, text, value) => {
  const page = await bench.open('text/awkward.html');
  expect(confirmed(await page.type(name, text))).toMatchObject({ value, reformatted: true });
  expect(await page.evaluate(`${name.toLowerCase()}.value`)).toBe(value);
});

describe.each(MODES)('%s', (mode) => {
  test('no text reaches the field that a focus handler prefers', async () => {
    const page = await bench.open('text/awkward.html');
    const result = await page.type('Decoy', 'private', { mode });
    expect(await page.evaluate('other.value')).toBe('');
    expect(result.status === 'ok').toBe((await page.evaluate('decoy.value')) === 'private');
  });

  test('no text follows focus that leaves half-way', async () => {
    const page = await bench.open('text/awkward.html');
    const result = await page.type('Leaky', 'private', { mode });
    expect(await page.evaluate('other.value')).toBe('');
    expect(result.status === 'ok').toBe((await page.evaluate('leaky.value')) === 'private');
  });

  test.each([
    ['printable ASCII', String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))],
    ['CJK', '日本語のテキスト 한국어 中文'],
    ['flags and joined emoji', '🇳🇴 👩‍👩‍👧‍👦 👍🏽 e\u0301'],
    ...['00123', '1e5', 'true', '["a"]'].map((text) => [text, text]),
  ])('%s makes the round trip', async (_, text) => {
    const page = await bench.open(FIELD);
    const result = confirmed(await page.type('Field', text, { mode }));
    expect([result.value, await page.evaluate('field.value')]).toEqual([text, text]);
    expect(result.reformatted).toBeFalsy();
  });

  test('indented lines go into a textarea and an editable element exactly', async () => {
    const text = 'if ready:\n    go()\n\n\tdone';
    const page = await bench.open(`<textarea id="area" aria-label="Area">old</textarea>
      <div id="editor" contenteditable aria-label="Editor" style="white-space: pre-wrap">old</div>`);
    for (const name of ['Area', 'Editor']) {
      expect(confirmed(await page.type(name, text, { mode, replace: true })).value).toBe(text);
    }
    expect(await page.evaluate('area.value')).toBe(text);
    expect((await page.evaluate('editor.innerText')).split(/\n+/)).toEqual(text.split(/\n+/));
  });

  test('a line break never submits', async () => {
    const page = await bench.open(`<form onsubmit="report('submit'); return false">${FIELD}</form>
      <textarea aria-label="Chat" onkeydown="if (event.key === 'Enter' && !event.shiftKey) report('submit')"></textarea>`);
    refused(await page.type('Field', 'one\ntwo\n', { mode }), 'invalid_arguments');
    confirmed(await page.type('Chat', 'one\ntwo', { mode }));
    expect(site.events('submit')).toEqual([]);
  });
});

test.each(['input', 'keyup'])('one call enters a code into boxes that pass focus on at %s', async (event) => {
  const page = await bench.open(`text/code-boxes.html?${event}`);
  expect(confirmed(await page.type('Digit 1', '804213')).value).toBe('804213');
  expect(await page.evaluate('code()')).toBe('804213');
  confirmed(await page.fill({ 'Digit 1': '119950' }));
  expect(await page.evaluate('[code(), remarks.value]')).toEqual(['119950', '']);
});

test('a mask that is built from key events takes keystrokes, and a fill', async () => {
  const page = await bench.open('text/key-mask.html');
  failed(await page.type('Phone', '5551234567', { mode: 'insert_text' }), 'browser_input_incomplete');
  const result = confirmed(await page.type('Phone', '5551234567', { mode: 'keystrokes' }));
  expect(result).toMatchObject({ value: '(555) 123-4567', reformatted: true });
  expect(await page.evaluate('digits')).toBe('5551234567');
  const again = await bench.open('text/key-mask.html?again');
  confirmed(await again.fill({ Phone: '5559876543' }));
  expect(await again.evaluate('digits')).toBe('5559876543');
});

test('text goes at the end, or at the caret of a focused field, or replaces what is there', async () => {
  const page = await bench.open(
    `<input id="field" aria-label="Field" value="ac"><input aria-label="Email" type="email" value="a@b">`,
  );
  expect(confirmed(await page.type('Field', 'd')).value).toBe('acd');
  await page.evaluate('field.setSelectionRange(1, 1)');
  expect(confirmed(await page.type('Field', 'b')).value).toBe('abcd');
  expect(confirmed(await page.type('Email', '.org')).value).toBe('a@b.org');
  ok(await page.call('browser_press', { key: 'Mod+A', ref: page.control('Field') }));
  expect(confirmed(await page.type('Field', 'new')).value).toBe('new');
  confirmed(await page.type('Field', '', { replace: true }));
  expect(await page.evaluate('field.value')).toBe('');
});

test('`submit`, and Enter, each post a one-field form once', async () => {
  const form = '<form method="post" action="/search"><input name="q" aria-label="Field"></form>';
  const submitted = confirmed(await (await bench.open(form)).type('Field', 'first', { submit: true }));
  expect(submitted.changes.navigation.url).toBe(site.url('/search'));
  const page = await bench.open(form);
  confirmed(await page.type('Field', 'second'));
  confirmed(await page.call('browser_press', { key: 'Enter' }));
  expect(site.posts.map((post) => post.fields.q)).toEqual(['first', 'second']);
});

test('`submit` is held back after a bad read-back', async () => {
  const page = await bench.open(`<form onsubmit="report('submit')"><input aria-label="Field" maxlength="2"></form>`);
  failed(await page.type('Field', 'long', { submit: true }), 'browser_input_incomplete');
  expect(site.events('submit')).toEqual([]);
});

test('a long text goes in whole, and its answer stays small', async () => {
  const page = await bench.open('<textarea id="field" aria-label="Field"></textarea>');
  const text = 'A line of a long report.\n'.repeat(4000);
  expect(JSON.stringify(confirmed(await page.type('Field', text))).length).toBeLessThan(20_000);
  expect(await page.evaluate('field.value')).toBe(text);
  refused(await page.type('Field', 'x'.repeat(4 * 1024 * 1024 + 1)), 'limit_exceeded');
});

test('a button takes no text', async () => {
  const page = await bench.open(`<button onclick="report('hit')">Delete</button>`);
  refused(await page.type('Delete', 'a b', { mode: 'keystrokes' }), 'browser_action_unavailable');
  expect(site.events('hit')).toEqual([]);
});
