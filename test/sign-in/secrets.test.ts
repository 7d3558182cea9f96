import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { Bench, confirmed, ok, refused } from '../support/browser.js';
import { pdfText } from '../support/pdf.js';
import { codeOf, otpUri, pixelsOf, SEED } from './support.js';

const PERIOD_S = 2;
const ODD = 'Qu1nce&<pear>"9';
const MASK = '#5b6675';
const bench = new Bench();
let secretsFile: string;

beforeAll(async () => {
  await bench.start({}, false);
  const origins = `${bench.site.url()},${bench.site.otherUrl()}`;
  const secrets = { CODE: otpUri(PERIOD_S), SLOW_CODE: otpUri(2_000_000), PASS: 'correct horse', ODD };
  const lines = Object.entries(secrets).map(([name, value]) => `${name}='${value}'\n${name}_ORIGINS=${origins}\n`);
  secretsFile = bench.file('secrets.env', lines.join(''));
  bench.runtime = new Runtime({ ...bench.runtime.host.settings, secretsFile });
  bench.prepared = ok(await bench.call('browser_prepare'));
});
afterAll(() => bench.stop());

describe('one-time codes', () => {
  test('each is of its time and new, in a field or in boxes, and is in no result', async () => {
    const boxes = '<input maxlength=1 size=1 aria-label=Digit oninput="nextElementSibling?.focus()">'.repeat(6);
    const page = await bench.open(`<input aria-label=Code oninput="echo.textContent = 'Got ' + value"><p id=echo></p>
      <div id=digits>${boxes}</div>`);
    const first = Math.floor(Date.now() / 1000 / PERIOD_S);
    const results = [confirmed(await page.call('browser_type', { ref: page.control('Code'), secret: 'CODE' }))];
    const ref = page.state.refs.find(({ name }) => name === 'Digit').ref;
    results.push(confirmed(await page.call('browser_fill', { fields: [{ ref, secret: 'CODE' }] })));
    results.push(await page.call('browser_read'));
    const last = Math.floor(Date.now() / 1000 / PERIOD_S);

    const typed = await page.evaluate(
      `[document.querySelector('input').value, [...digits.children].map((box) => box.value).join('')]`,
    );
    const valid = Array.from({ length: last - first + 1 }, (_, index) => codeOf(first + index));
    expect(valid).toEqual(expect.arrayContaining(typed));
    expect(typed[0]).not.toBe(typed[1]);
    expect(results[2].text).toContain('Got [secret:CODE]');
    expect(JSON.stringify(results)).not.toMatch(new RegExp(`${SEED}|\\b${typed[0]}\\b`));
  });

  test('a refused call keeps its code, and another runtime waits past its deadline for the next', async () => {
    const page = await bench.open('<input aria-label=Code><input aria-label=Off disabled>');
    refused(await page.call('browser_type', { ref: page.control('Off'), secret: 'SLOW_CODE' }));
    confirmed(await page.call('browser_type', { ref: page.control('Code'), secret: 'SLOW_CODE' }));

    const other = new Runtime({ secretsFile });
    const args = { ref: 'p1:1', secret: 'SLOW_CODE', timeout_ms: 20 };
    refused(await other.dispatch('browser_type', args, { signal: AbortSignal.timeout(300) }), 'operation_cancelled');
  });
});

describe('pictures', () => {
  const place = (top: number) => `style="position:absolute;left:0;top:${top}px;width:200px;height:40px;border:0"`;

  test('a field with a secret is masked, in a frame too, and only a picture whose text shows it is left out', async () => {
    const inner = bench.site.page(`<input aria-label=Inner ${place(0)}>`).replace('127.0.0.1', 'localhost');
    const page = await bench.open(`<input aria-label=Word id=word ${place(0)}><input value=Plain ${place(50)}>
      <iframe src="${inner}" ${place(100)}></iframe><p id=echo ${place(200)}></p>
      <button ${place(150)} onclick="echo.innerHTML = '<b>' + word.value.replace(' ', '</b> <b>') + '</b>'">Show</button>`);
    const folder = path.join(bench.folder, 'recording');
    ok(await bench.call('start_recording', { output_dir: folder }));
    const fields = ['Word', 'Inner'].map((name) => ({ ref: page.control(name), secret: 'PASS' }));
    confirmed(await page.call('browser_fill', { fields }));
    ok(await page.click('Show'));
    ok(await bench.call('stop_recording'));

    const { at } = pixelsOf(readFileSync(path.join(folder, 'turn-00001', 'after.png')));
    expect([at(150, 20), at(150, 70), at(150, 120)]).toEqual([MASK, '#ffffff', MASK]);
    const kept = ['before', 'after'].map((moment) => existsSync(path.join(folder, 'turn-00002', `${moment}.png`)));
    expect(kept).toEqual([true, false]);
  });

  test('one element, in a frame below the fold, and the full page', async () => {
    const inner = bench.site
      .page('<button aria-label=Green style="margin:30px;width:120px;height:60px;border:0;background:#0f0"></button>')
      .replace('127.0.0.1', 'localhost');
    const page = await bench.open(`<body style="margin:0"><div style="height:1400px;background:#00f"></div>
      <iframe src="${inner}" style="display:block;height:190px;border:5px solid #f00"></iframe>`);
    const scope_ref = (await page.query('Green')).refs[0].ref;

    const element = pixelsOf(ok(await page.call('get_browser_state', { scope_ref, screenshot_of: 'scope' })).image);
    expect([element.width, element.height, element.at(1, 1), element.at(118, 58)]).toEqual([
      120,
      60,
      '#00ff00',
      '#00ff00',
    ]);
    const whole = pixelsOf((await page.look({ screenshot_of: 'full_page' })).image);
    expect([whole.height, whole.at(2, 2), whole.at(2, 1598)]).toEqual([1600, '#0000ff', '#ff0000']);
  });
});

describe('a saved page holds no secret', () => {
  const escaped = ODD.replace('&', '&amp;').replace('<', '&lt;').replace('"', '&quot;');
  const framed = () => bench.site.page(`<p>${escaped}</p>`);

  test.each([
    ['in its text', () => `<p>Wrong: ${escaped}</p>`],
    ['across elements', () => `<p><mark>Qu1</mark>${escaped.slice(3)}</p>`],
    [
      'in a link and a field',
      () => `<a href="/again?p=${encodeURIComponent(ODD)}">Again</a><input hidden value="${escaped}">`,
    ],
    ['that shows only in print', () => `<style>@media screen { p { display: none } }</style><p>${escaped}</p>`],
    ['in frames', () => `<iframe src="${framed()}"></iframe><iframe src="${bench.site.otherUrl(framed())}"></iframe>`],
  ])('%s', async (_, html) => {
    const page = await bench.open(`<h1>Receipt</h1>${html()}`);
    const save = async (format) =>
      ok(await page.call('browser_save', { format, destination_root: bench.emptyFolder() })).path;
    const [copy, pdf] = [await save('html'), await save('pdf')];
    expect(pdfText(pdf)).toContain('Receipt');
    expect(
      [readFileSync(copy, 'utf8'), pdfText(pdf), readFileSync(pdf, 'latin1')].filter((text) => text.includes('pear')),
    ).toEqual([]);
  });
});
