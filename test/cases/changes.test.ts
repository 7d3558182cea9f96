import { describe, expect, test } from 'vitest';
import { renderResult } from '../../src/runtime/text-form.js';
import { confirmed, entries, entry, failed, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;
const statuses = (result) => result.expect.map((predicate) => predicate.status);

describe('changes', () => {
  test.each([
    ['at once', 'reveal()'],
    ['in the next frame', 'requestAnimationFrame(reveal)'],
    ['after a request', `fetch('/slow').then(reveal)`],
    ['after an animation', 'this.animate({ opacity: [1, 0.5] }, 150).finished.then(reveal)'],
  ])('a field revealed %s comes with a working ref, and nothing else does', async (_, handler) => {
    site.route('/slow', () => new Promise((answer) => setTimeout(answer, 200, 'done')));
    const page =
      await bench.open(`<h1>Delivery</h1><input aria-label="Street"><button onclick="${handler}">Add note</button>
      <input id="note" aria-label="Note" hidden><script>const reveal = () => (note.hidden = false)</script>`);
    const { changes } = confirmed(await page.click('Add note'));
    expect(changes.outline).not.toMatch(/Delivery|Street/);
    confirmed(await page.call('browser_type', { ref: entry(changes, 'textbox', 'Note').ref, text: 'Ring twice' }));
    expect(await page.evaluate('note.value')).toBe('Ring twice');
  });

  test.each([
    ['a class on an ancestor', `document.body.className = 'open'`],
    ['a popover', 'menu.popover = "auto"; menu.className = "shown"; menu.showPopover()'],
  ])('a menu opened by %s is listed', async (_, handler) => {
    const page = await bench.open(`<style>#menu { display: none } .open #menu, #menu.shown { display: block }</style>
      <button id="more">More</button><div id="menu" role="menu"><div role="menuitem" onclick="report('hit')">Rename</div></div>
      <script>more.onclick = () => { ${handler} }</script>`);
    const { changes } = confirmed(await page.click('More'));
    ok(await page.call('browser_click', { ref: entry(changes, 'menuitem', 'Rename').ref }));
    expect(site.events('hit')).toHaveLength(1);
  });

  test('an error that appears, and a row that goes, are told', async () => {
    const page =
      await bench.open(`<button onclick="out.textContent = 'Card declined'">Pay</button><p id="out" role="alert"></p>
      <ul><li>Milk <button onclick="this.parentNode.remove()">Remove</button></ul>`);
    expect(confirmed(await page.click('Pay')).changes.outline).toContain('Card declined');
    confirmed(await page.click('Remove'));
  });

  test("a submit that the browser's validation stops names the fields", async () => {
    const page = await bench.open('text/sign-up.html');
    const { changes } = await page.click('Create account');
    expect(changes.validation).toMatchObject([
      { ref: page.control('Name'), name: 'Name', message: expect.any(String) },
    ]);
    expect(site.posts).toEqual([]);
  });

  const LIST = `<ul id="list"></ul><button onclick="names.reverse(), draw()">Sort</button><button onclick="draw()">Refresh</button>
    <button onclick="names.splice(1, 1), draw()">Remove</button><script>const names = ['a.txt', 'draft.txt', 'c.txt', 'd.txt'];
    const item = (name) => '<li><button onclick="report(\\'hit\\', this.textContent)">' + name + '</button>';</script>`;
  const drawing = (draw: string) =>
    `${LIST}<script>list.innerHTML = names.map(item).join(''); const draw = () => { ${draw} }</script>`;
  const DRAWINGS = {
    'drawn anew': `list.innerHTML = names.map(item).join('')`,
    moved: `list.replaceChildren(...names.map((name) => [...list.children].find((li) => li.textContent === name)))`,
    reused: `[...list.children].forEach((li, index) => (names[index] ? (li.firstChild.textContent = names[index]) : li.remove()))`,
  };

  test.each(Object.entries(DRAWINGS))(
    'a list whose items are %s says what went, and its new order',
    async (_, draw) => {
      const page = await bench.open(drawing(draw));
      expect(confirmed(await page.click('Remove')).changes.gone).toEqual([{ role: 'button', name: 'draft.txt' }]);
      const { changes } = confirmed(await page.click('Sort'));
      expect(changes.outline).toMatch(/d\.txt[^]*a\.txt/);
      expect(changes.gone).toBeUndefined();
    },
  );

  test('what was only drawn anew is left out, and its refs go on working', async () => {
    const page = await bench.open(drawing(DRAWINGS['drawn anew']));
    expect(ok(await page.click('Refresh'))).toMatchObject({ effect: 'unverifiable' });
    expect(ok(await page.click('Refresh')).changes).toBeUndefined();
    ok(await page.click('c.txt'));
    expect(site.events('hit')).toEqual(['c.txt']);
  });

  test.each([
    ['drawn anew', `rows.innerHTML = next.map((cells) => '<tr><td>' + cells.join('<td>')).join('')`],
    [
      'reused',
      `next.forEach((cells, row) => cells.forEach((text, at) => { const cell = rows.rows[row].cells[at]; if (cell.textContent !== text) cell.textContent = text }))`,
    ],
  ])('a new row is told whole where rows are %s, and one that stays is not', async (_, draw) => {
    const page = await bench.open(`<button onclick="${draw}">Next</button><table><thead><tr><th>Payer<th>Note<th>State
      <tbody id="rows"><tr><td>Ida<td>Old<td>Paid<tr><td>Jon<td>Late<td>Due<tr><td>Kim<td>Kept<td>Due</table>
      <script>const next = [['Lea', 'Late', 'Paid'], ['Max', 'Old', 'Due'], ['Kim', 'Kept', 'Due']]</script>`);
    const { changes } = confirmed(await page.click('Next'));
    expect(entries(changes, 'cell').map(({ name }) => name)).toEqual(['Lea', 'Late', 'Paid', 'Max', 'Old', 'Due']);
  });

  test('the budget cuts no row in two', async () => {
    const page = await bench.open(`<button onclick="out.innerHTML = Array.from({ length: 20 }, (_, row) =>
      '<tr>' + [1, 2, 3, 4, 5, 6].map((cell) => '<td>r' + row + 'c' + cell).join('')).join('')">Load</button><table id="out"></table>`);
    const { changes } = confirmed(await page.click('Load'));
    expect([entries(changes, 'cell').length % 6, changes.more]).toEqual([0, true]);
  });

  test.each([
    ['with a role', '<ul role=menu><li role=menuitem>Rename</ul>'],
    ['with none', '<div style=position:fixed;top:0;right:0><button>Rename</button></div>'],
  ])('a menu %s comes before a list that was drawn with it', async (_, menu) => {
    const page = await bench.open(`<button onclick="list.innerHTML = Array.from({ length: 90 }, (_, at) =>
      '<a href=#>' + at + '</a> ').join(''); layer.innerHTML = '${menu}'">More</button><div id="list"></div><div id="layer"></div>`);
    expect(
      confirmed(await page.click('More'))
        .changes.outline.split('\n', 2)
        .join(),
    ).toContain('Rename');
  });

  test('a screenshot keeps the refs', async () => {
    const page = await bench.open(`<button onclick="report('hit')">Send</button>`);
    ok(await page.call('get_browser_state', { include_screenshot: true }));
    ok(await page.click('Send'));
    expect(site.events('hit')).toHaveLength(1);
  });

  test('a container that goes is named by its content', async () => {
    const page = await bench.open(
      `<table><tr><td>Milk<td>2 l<td><button onclick="this.closest('tr').remove()">Drop</button><tr><td>Tea<td>1 kg</table>`,
    );
    expect(confirmed(await page.click('Drop')).changes.gone).toEqual([{ role: 'row', name: 'Milk 2 l Drop' }]);
  });

  test('a message in a drawer that is shut is left out', async () => {
    const page = await bench.open(`<button onclick="log.textContent = 'Trouble'; this.after('Saved')">Save</button>
      <div style="position: fixed; inset: auto 0 0">Log<div style="height: 80px; margin-bottom: -80px; overflow: auto"><p id="log"></p></div></div>`);
    const { outline } = confirmed(await page.click('Save')).changes;
    expect([outline.includes('Saved'), outline.includes('Trouble')]).toEqual([true, false]);
  });

  test('a panel that a script slides open is there, and so is what an expect found', async () => {
    const page = await bench.open(`<button onclick="slide(performance.now())">More</button>
      <div id="panel" style="height: 0; overflow: hidden"><button>Archive</button></div><script>
      const slide = (start) => setTimeout(() => { const share = Math.max(0, performance.now() - start - 60) / 200;
        panel.style.height = Math.min(1, share) * 40 + 'px'; panel.dataset.share = share; if (share < 1) slide(start) }, 13)</script>`);
    expect(confirmed(await page.click('More')).changes.outline).toContain('Archive');
    const other = await bench.open(
      `<button onclick="box.hidden = false">Open</button><div id="box" role="dialog" hidden><button>Close</button></div>`,
    );
    expect(confirmed(await other.click('Open', { expect: [{ role: 'dialog' }] })).changes.outline).toContain('Close');
  });

  test('an icon that changes is a change', async () => {
    const page = await bench.open(
      `<button onclick="this.firstChild.className = 'icon-pause'"><i class="icon-play" style="padding: 8px"></i></button>`,
    );
    expect(ok(await page.call('browser_click', { ref: page.ref('button') })).changes.outline).toContain('icon-pause');
  });

  test('a flood of new content stays within the budget', async () => {
    const page = await bench.open(
      `<button onclick="out.innerHTML = '<p><a href=#>Result</a></p>'.repeat(5000)">Search</button><div id="out">`,
    );
    const { changes } = confirmed(await page.click('Search'));
    expect(entries(changes, 'link').length).toBeGreaterThan(0);
    expect(changes.outline.length).toBeLessThan(10_000);
  });

  test('a slow navigation is awaited, and include_snapshot shows the new page', async () => {
    const url = site.route(
      '/next',
      () => new Promise((answer) => setTimeout(answer, 700, '<title>Next</title><button>Go on</button>')),
    );
    const page = await bench.open(`<a href="${url}">Next</a>`);
    const result = confirmed(await page.click('Next', { include_snapshot: true }));
    expect(result.changes.navigation).toMatchObject({ url, title: 'Next' });
    expect(entries(result, 'button', 'Go on')).toHaveLength(1);
  });

  test('a route change in a single-page app is a navigation', async () => {
    const page = await bench.open(`<button onclick="history.pushState(null, '', '/inbox')">Inbox</button>`);
    expect(confirmed(await page.click('Inbox')).changes.navigation.url).toBe(site.url('/inbox'));
  });

  test('a long poll is not waited for', async () => {
    site.route('/poll', () => {});
    const page = await bench.open(`<button onclick="fetch('/poll'); this.after('Listening')">Listen</button>`);
    confirmed(await page.click('Listen', { timeout_ms: 600_000 }));
    await site.request('/poll');
  });

  test('a navigation between two calls is reported by the next', async () => {
    const page = await bench.open('<p>Start</p>');
    const url = site.page(`<body onload="report('loaded')">Signed out`);
    await page.evaluate(`void setTimeout(() => (location.href = '${url}'))`);
    await site.event('loaded');
    expect((await page.call('browser_press', { key: 'Shift' })).changes.navigation.url).toBe(url);
  });
});

describe('expect', () => {
  test('waits for what a bare timer does', async () => {
    const page = await bench.open(`<button onclick="setTimeout(() => this.after('Saved'), 800)">Store</button>`);
    expect(statuses(confirmed(await page.click('Store', { expect: [{ text: 'Saved' }] })))).toEqual(['satisfied']);
  });

  test('that does not hold is a partial failure, and the click is not repeated', async () => {
    const page = await bench.open(`<button onclick="report('hit'); this.after('Denied')">Store</button>`);
    const result = await page.click('Store', { expect: [{ text: 'Saved' }], timeout_ms: 2500 });
    failed(result, 'expectation_failed');
    expect([result.effect, statuses(result)]).toEqual(['partial', ['unsatisfied']]);
    expect(result.changes.outline).toContain('Denied');
    expect(site.events('hit')).toHaveLength(1);
  });

  test('that held before confirms nothing', async () => {
    const page = await bench.open('<button>Store</button><p>Saved</p>');
    const result = ok(await page.click('Store', { expect: [{ text: 'Saved' }] }));
    expect(result).toMatchObject({ effect: 'suspected_noop', expect: [{ held_before: true }] });
  });

  test('follows the page through two navigations', async () => {
    const end = site.page('<title>Receipt</title>Thank you');
    const middle = site.page(`<script>setTimeout(() => (location.href = '${end}'), 300)</script>`);
    const page = await bench.open(`<a href="${middle}">Pay</a>`);
    const result = await page.click('Pay', { expect: [{ text: 'Thank you', title_contains: 'Receipt' }] });
    expect(confirmed(result).changes.navigation.url).toBe(end);
  });

  test('an empty predicate is refused before the click', async () => {
    const page = await bench.open(`<button onclick="report('hit')">Store</button>`);
    for (const empty of [{}, { absent: true }])
      refused(await page.click('Store', { expect: [empty] }), 'invalid_arguments');
    expect(site.events('hit')).toEqual([]);
  });
});

describe('browser_verify', () => {
  const PAGE = `<title>Order 7</title><p>Total:\n  <b>12</b>.50&nbsp;EUR</p><p hidden>Refunded</p><script>'Scripted'</script>
    <input aria-label="Code" value="A1"><input type="checkbox" aria-label="Gift" checked><button disabled>Ship</button>
    <iframe srcdoc="Framed words"></iframe><div id="host"></div><script>host.attachShadow({ mode: 'open' }).append('Shadowed')</script>`;

  test('is satisfied by what the page shows', async () => {
    const page = await bench.open(PAGE);
    const predicates = [
      { text: 'Total: 12.50 EUR' },
      { text: 'Framed words' },
      { text: 'Shadowed', url_contains: '/page-', title_contains: 'Order' },
      { ref: page.control('Code'), value: 'A1' },
      { role: 'checkbox', name: 'Gift', state: 'checked' },
      { ref: page.control('Ship'), state: 'disabled' },
      { text: 'Refunded', absent: true },
      { role: 'dialog', absent: true },
    ];
    expect(statuses(ok(await page.call('browser_verify', { expect: predicates })))).toEqual(Array(8).fill('satisfied'));
  });

  test('is not satisfied by hidden text, a near value or half a predicate', async () => {
    const page = await bench.open(PAGE);
    const predicates = [
      { text: 'Refunded' },
      { text: 'Scripted' },
      { text: 'Total', title_contains: 'Order 8' },
      { ref: page.control('Code'), value: 'A' },
      { role: 'button', name: 'Gift' },
      { text: 'Framed words', absent: true },
      { text: 'Total' },
    ];
    const result = await page.call('browser_verify', { expect: predicates, timeout_ms: 2000 });
    failed(result, 'expectation_failed');
    expect(statuses(result)).toEqual([...Array(6).fill('unsatisfied'), 'satisfied']);
  });

  test('waits for a ref to go', async () => {
    const page = await bench.open('<p id="busy" role="status">Saving</p>');
    const waiting = page.call('browser_verify', { expect: [{ ref: page.ref('status'), absent: true }] });
    await page.evaluate('setTimeout(() => busy.remove(), 300)');
    ok(await waiting);
    expect(await page.evaluate('document.querySelector("p")')).toBeNull();
  });
});

test('a batch stops at the first step that is not ok', async () => {
  const page = await bench.open(`<input aria-label="Code" maxlength="2"><button onclick="report('hit')">Send</button>`);
  const steps = [
    { tool: 'browser_click', arguments: { ref: page.control('Send') } },
    { tool: 'browser_type', arguments: { ref: page.control('Code'), text: 'long' } },
    { tool: 'browser_click', arguments: { ref: page.control('Send') } },
  ];
  failed(await bench.call('batch', { steps }));
  expect(site.events('hit')).toHaveLength(1);
});

test('a batch tells its changes once, as they stand at its end', async () => {
  const page = await bench.open(`<button onclick="note.hidden = false; this.after('Note added')">Add note</button>
    <input id="note" aria-label="Note" hidden><button onclick="menu.hidden = false">More</button>
    <div id="menu" role="menu" hidden><div role="menuitem" onclick="menu.hidden = true; out.textContent = 'Flagged'">Flag</div></div>
    <p id="out"></p>`);
  const steps = [
    { tool: 'browser_click', arguments: { find: 'Add note' } },
    { tool: 'browser_fill', arguments: { fields: [{ find: 'Note', value: 'Ring twice' }] } },
    { tool: 'browser_click', arguments: { find: 'More' } },
    { tool: 'browser_click', arguments: { find: 'Flag' } },
  ].map((step) => ({ ...step, arguments: { ...step.arguments, tab_id: page.tabId } }));
  const result = ok(await bench.call('batch', { steps }));
  expect(result.steps.map((step) => [step.result.effect, step.result.changes])).toEqual(
    Array(4).fill(['confirmed', undefined]),
  );
  expect(result.changes.outline).toMatch(/Note added[^]*"Note" \S+ value="Ring twice"[^]*Flagged/);
  expect([result.changes.outline.includes('menu'), result.changes.gone]).toEqual([false, undefined]);
  expect(renderResult('batch', result).match(/Flagged/g)).toHaveLength(1);
  confirmed(await page.call('browser_type', { ref: entry(result.changes, 'textbox', 'Note').ref, text: '!' }));
});
