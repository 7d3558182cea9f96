// An action returns its outcome or says that more is on its way, and a look that does not last confirms nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { confirmed, entries, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

const STYLE = `<style>@keyframes turn { to { transform: rotate(1turn) } } .is-loading { color: gray }
  .ring { display: inline-block; width: 12px; height: 12px; animation: turn 1s infinite }</style>`;
const open = (handler: string, rest = '') =>
  bench.open(`${STYLE}<div id="box"><ul id="list"><li>Old</ul></div><p id="out">Ready</p><input id="field" value="a">
    <form onsubmit="return false"><button id="save">Save</button></form>${rest}
    <script>const later = setTimeout.bind(window); save.onclick = ${handler}</script>`);

beforeAll(() => {
  site.route('/data', () => 'ok');
  site.route('/never/*', () => {});
  site.route('/slow', () => sleep(1_700, 'ok'));
});

describe('is not confirmed by', () => {
  test.each([
    ['a button that is switched off', '() => (save.disabled = field.disabled = true)', 'only looks busy'],
    ['a label that trails off', `() => (save.textContent = 'Tallennetaan…')`, 'only looks busy'],
    ['a class for loading', `() => save.classList.add('is-loading')`, 'only looks busy'],
    [
      'a row that is taken out again',
      `() => { const row = list.appendChild(list.firstChild.cloneNode(true)); setTimeout(() => row.remove(), 200) }`,
      'changed back',
    ],
    [
      'a row that is gone when the list is drawn anew',
      `async () => { const old = box.innerHTML; list.innerHTML += '<li>New'; await fetch('/data'); box.innerHTML = old }`,
      'made a request',
    ],
    ['a message that an error follows', `() => { out.textContent = 'Saved'; store() }`, 'store is not defined'],
    [
      'a message that a rejection follows',
      `async () => { out.textContent = 'Saved'; await fetch('/data'); throw new Error('no token') }`,
      'Error: no token',
    ],
    ['an error in its timer', `() => setTimeout(() => store())`, 'store is not defined'],
  ])('%s', async (_, handler, doubt) => {
    const result = ok(await (await open(handler)).click('Save'));
    expect([result.effect, String(result.doubts)]).toEqual(['unverifiable', expect.stringContaining(doubt)]);
  });

  test("a field's value that is put back", async () => {
    const page = await open(`() => { field.value = ''; setTimeout(() => (field.value = 'a'), 20) }`);
    expect(ok(await page.click('Save')).effect).toBe('suspected_noop');
  });

  test.each([
    ['a spinner', `() => (out.innerHTML = '<i class="ring"></i>')`],
    ['a word for loading', `() => (out.textContent = '読み込み中')`],
    ['a new label while a request is open', `() => { save.textContent = 'Hetki'; fetch('/never/1').then(String) }`],
  ])('%s, and says that the page is loading', async (_, handler) => {
    const result = ok(await (await open(handler)).click('Save', { timeout_ms: 1_000 }));
    expect(result).toMatchObject({ effect: 'unverifiable', changes: { loading: true } });
  });
});

describe('returns', () => {
  const BACKDROP = `const layer = document.body.appendChild(document.createElement('div'));
    layer.style = 'position: fixed; inset: 0; background: #000; opacity: 0; transition: opacity 0.2s';
    const show = () => layer.insertAdjacentHTML('afterend', '<div role=dialog style="position: fixed; top: 0">Done</div>')`;

  test.each([
    ['a label that stays', `() => Object.assign(save, { disabled: true, textContent: 'Done' })`],
    [
      'a dialog that follows the fading in of its backdrop',
      `() => { ${BACKDROP}; layer.offsetTop; layer.style.opacity = 0.5; layer.ontransitionend = show }`,
    ],
    [
      'a dialog that follows its backdrop by a timer',
      `() => { ${BACKDROP}; out.hidden = true; setTimeout(show, 650) }`,
    ],
    [
      'what a slow request brings',
      `async () => { await (await fetch('/slow')).text(); setTimeout(() => (out.textContent = 'Done'), 100) }`,
    ],
    [
      'what takes the place of its spinner',
      `() => { out.innerHTML = '<i class="ring"></i>'; later(() => (out.textContent = 'Done'), 400) }`,
    ],
    [
      'a message, though the page has errors of its own',
      `(setInterval(() => missing(), 5), () => (out.textContent = 'Done'))`,
    ],
    [
      'a message that a timer will hide',
      `() => { out.textContent = 'Done'; setTimeout(() => (out.textContent = ''), 60_000) }`,
    ],
  ])('%s', async (_, handler) => {
    const { changes } = confirmed(await (await open(handler)).click('Save'));
    expect([changes.outline, changes.loading]).toEqual([expect.stringContaining('Done'), undefined]);
  });

  test('loading for work that is put off for longer, or a page that comes with a spinner', async () => {
    const page = await open(`() => setTimeout(() => (out.textContent = 'Done'), 4_500)`);
    expect(ok(await page.click('Save')).changes.loading).toBe(true);
    const url = site.page(`${STYLE}<i class="ring"></i>`);
    expect(ok(await page.call('browser_navigate', { url })).changes.loading).toBe(true);
  });
});

test.each([
  ['itself', `() => postMessage('save')`, ''],
  ['a hidden frame', `() => frames[0].postMessage('save', '*')`, '<iframe hidden srcdoc="Helper"></iframe>'],
])('a message that a page posts to %s is a doubt', async (_, handler, rest) => {
  expect(ok(await (await open(handler, rest)).click('Save')).effect).toBe('unverifiable');
});

test.each([
  ['itself', `() => postMessage('save')`],
  ["another site's frame, which replies", `() => helper.contentWindow.postMessage('save', '*')`],
])('a save that waits for a message to %s is followed', async (_, handler) => {
  site.page(`<script>onmessage = ({ source }) => source.postMessage('go', '*')</script>Helper`, '/helper');
  const page = await open(
    handler,
    `<iframe id="helper" src="${site.otherUrl('/helper')}"></iframe>
    <script>onmessage = async () => { await fetch('/data', { method: 'POST' }); out.textContent = 'Done' }</script>`,
  );
  await page.until('Helper');
  expect(confirmed(await page.click('Save')).evidence).toEqual(['content_changed', 'request_succeeded']);
});

test('a row whose blank cell has got its first figure is the same row', async () => {
  const rows = ['INV-1001', 'INV-1002'].map(
    (id) => `<tr><td>${id}<td><td><button onclick="report('paid', '${id}')">Pay</button>`,
  );
  const page = await bench.open(`<table id="table">${rows.join('')}</table>`);
  await page.evaluate(`for (const row of table.rows) row.cells[1].textContent = '5.00'`);
  ok(await page.call('browser_click', { ref: entries(page.state, 'button', 'Pay')[1].ref }));
  expect(site.events('paid')).toEqual(['INV-1002']);
});

describe('a page has not settled', () => {
  test('while a slow request is open, whatever was done meanwhile', async () => {
    const page = await open(`() => save.after('Clicked')`);
    await page.evaluate(`void fetch('/never/orders')`);
    await site.request('/never/orders');
    await sleep(1_100);
    confirmed(await page.click('Save'));
    const error = refused(await page.call('browser_settle', { timeout_ms: 1_000 }), 'operation_timeout');
    expect(error.message).toContain('/never/orders');
  });

  test('but for a request that says that it waits, or that is sent again as soon as it is answered', async () => {
    let asked = 0;
    site.route('/next', () => (asked++ === 0 ? sleep(1_100, 'ok') : undefined));
    const page = await bench.openUnseen(`<script>fetch('/never/x?transport=polling');
      (async () => { for (;;) await (await fetch('/next')).text() })()</script>`);
    ok(await page.call('browser_settle'));
    expect(asked).toBe(2);
  });
});

test('a timer that was cleared unseen is not waited for', async () => {
  const page = await open(
    `((clear) => () => { clear(setTimeout(String, 300)); out.textContent = 'Done' })(clearTimeout.bind(window))`,
  );
  confirmed(await page.click('Save'));
  ok(await page.call('browser_settle'));
});

test('an option that is chosen as the button goes down is confirmed', async () => {
  const page = await bench.open(`<p id="out"></p><div role="listbox" aria-label="Blocks">
    <div role="option" onmousedown="this.parentNode.remove(); out.textContent = 'Added'">Heading</div></div>`);
  confirmed(await page.call('browser_click', { find: { role: 'option', name: 'Heading' } }));
});

test("a new page's message is in the result while it is still out of view", async () => {
  const url = site.page(`<div role="status" style="position: relative; top: -100px">Published</div>
    <main>${'<a href="/">Page</a> '.repeat(80)}</main>`);
  const page = await bench.open(`<a href="${url}">Publish</a>`);
  expect(confirmed(await page.click('Publish')).changes.outline).toContain('Published');
});

test('an upload by a button under its own input waits for the writes that follow each other', async () => {
  const page = await bench.open(`<div style="position: relative"><button>Choose</button>
    <input id="files" type="file" multiple style="position: absolute; inset: 0; opacity: 0"></div><p id="out"></p>
    <script>files.onchange = async () => {
      for (const body of files.files) await fetch('/slow', { method: 'POST', body });
      out.textContent = 'Stored';
    }</script>`);
  const files = ['a.txt', 'b.txt'].map((name) => bench.file(name, name));
  const result = await page.call('browser_set_input_files', {
    ref: page.ref('button', 'Choose'),
    files,
    timeout_ms: 30_000,
  });
  expect(confirmed(result).changes.outline).toContain('Stored');
});

test('a click that the page spends on closing a list is not confirmed, and the next one is', async () => {
  const page = await open(
    `(event) => { event.stopPropagation(); out.textContent = 'Done' }`,
    `<script>document.addEventListener('click', (event) => { event.stopPropagation(); list.hidden = true }, { capture: true, once: true })</script>`,
  );
  expect(ok(await page.click('Save'))).toMatchObject({
    effect: 'unverifiable',
    doubts: ['the page stopped the click before it reached the element'],
  });
  expect(confirmed(await page.click('Save')).changes.outline).toContain('Done');
});

test.each([
  ['is hidden', 'menu.hidden = !isOpen'],
  ['is removed', 'isOpen ? document.body.append(Object.assign(menu, { hidden: false })) : menu.remove()'],
  ['is shown by a class around it', 'menu.hidden = false; holder.className = isOpen ? "open" : "shut"'],
])('a dead button is not confirmed by a popup that %s at any click', async (_, show) => {
  const page = await bench.open(`<style>.shut div { display: none }</style>
    <div id="holder"><button id="more" aria-expanded="false">More</button>
    <div id="list" hidden style="position: absolute; top: 200px">Archive</div></div>
    <button>Dead</button><button onclick="out.textContent = 'Sent'">Send</button><p id="out"></p>
    <script>const menu = list; let isOpen = false;
    document.onclick = ({ target }) => { isOpen = target === more && !isOpen; more.ariaExpanded = isOpen; ${show} }</script>`);
  confirmed(await page.click('More'));
  expect(ok(await page.click('Dead'))).toMatchObject({
    effect: 'unverifiable',
    doubts: ['only a popup elsewhere closed, as it may at any click'],
  });
  for (const name of ['More', 'More', 'More', 'Send']) confirmed(await page.click(name));
});

test('a frozen page is left', async () => {
  const page = await bench.open('<p>Start</p><script>onmessage = () => { report("frozen"); for (;;); }</script>');
  await page.evaluate('void setTimeout(postMessage, 0, 1)');
  await site.event('frozen');
  const url = site.page('<h1>Next</h1>');
  expect(confirmed(await page.call('browser_navigate', { url, timeout_ms: 30_000 })).url).toBe(url);
});
