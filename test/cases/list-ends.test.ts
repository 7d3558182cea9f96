// What is a record, and when a list may be called whole.
import { describe, expect, test } from 'vitest';
import { ok, refused, useBrowser } from '../support/browser.js';
import { recordsOf, serveList } from '../support/lists.js';

const bench = useBrowser();
const { site } = bench;
const TABLE = '<table><tr><th>Code<th>Sum<tr><td>A-1<td>10<tr><td>A-2<td>25</table>';
const ROWS = [
  ['Code', 'Sum'],
  ['A-1', '10'],
  ['A-2', '25'],
];

async function read(source: string, args: object = { pages: 'all' }) {
  return ok(await (await bench.openUnseen(source)).call('browser_read', args));
}

describe('records', () => {
  test('are not headings, totals, repeated headers or notes', async () => {
    const { rows, complete } = await read(`<table><thead><tr><th colspan="2">Open items<tr><th>Code<th>Sum</thead>
      <tr><td colspan="2">Kiireellinen (1)<tr><td>A-1<td>10<tr><th>Code<th>Sum<tr><th colspan="2">Muut<tr><td>A-2<td>25
      <tr style="font-weight: bold"><td>Yhteensä<td>35<tfoot><tr><td>Average<td>17.5</table>`);
    expect([rows, complete]).toEqual([ROWS, true]);
  });

  test("are a table's rows where the scope is one of its headers", async () => {
    const heads = ['Code', 'Sum', 'Town', 'Day'].map((name) => `<th class="head"><a href="?by=${name}">${name}</a>`);
    const table = `<table><thead><tr>${heads.join('')}<tbody><tr><td>A-1<td>10<td>Lyon<td>Monday</table>`;
    expect((await read(table, { format: 'records', scope: 'Code' })).rows.at(-1)).toEqual([
      'A-1',
      '10',
      'Lyon',
      'Monday',
    ]);
  });

  test('are none in an empty table whose rows all look clickable', async () => {
    const { rows, complete } = await read(`<style>tbody tr { cursor: pointer }</style>
      <table><thead><tr><th>Code<th>Sum<tbody><tr><td colspan="2">Ei vastaavia tietueita</table>`);
    expect([rows, complete]).toEqual([[ROWS[0]], true]);
  });

  test('are not the toolbar or the menu of an empty table', async () => {
    const tools = ['New invoice', 'Export', 'Print'].map(
      (name) => `<button class="tool"><span>${name}</span></button>`,
    );
    const around = `<nav><ul><li><a href="/home">Home</a><li><a href="/a">Invoices</a></ul></nav><div>${tools.join('')}</div>`;
    const empty = `${around}<table><thead><tr><th>Code<th>Sum<tbody></table>`;
    expect(await read(empty, { format: 'records' })).toMatchObject({ columns: ROWS[0], rows: [], complete: true });
    const cards = `${empty}<ul><li>Call Ada<li>Call Bob</ul>`;
    expect((await read(cards, { format: 'records' })).rows).toEqual([['Call Ada'], ['Call Bob']]);
  });

  test.each(['table', 'records'])('of a table that is still empty are waited for, as %s', async (format) => {
    const page = await bench.openUnseen('<table><thead><tr><th>Code<th>Sum<tbody id="body"></table><script></script>');
    await page.evaluate(`body.className = 'new'; setTimeout(() => (body.innerHTML = '<tr><td>A-1<td>10'), 300)`);
    expect(ok(await page.call('browser_read', { format })).rows.at(-1)).toEqual(ROWS[1]);
  });

  test.each([
    ['counts none', '<p class="paginator">0 invoices</p>', true],
    ['has no results', '<p>No results</p>', true],
    ['says nothing', '<h1>Welcome</h1><p>0 messages</p>', undefined],
    ['has records under other headers', `${TABLE}<p>No results</p>`, undefined],
    ['is loading', '<p class="paginator">0 invoices</p><p>Loading…</p>', undefined],
    ['lost a request', `<p>No results</p><script>fetch('/lost')</script>`, undefined],
  ])('of a table that is not there, on a page that %s, are none only on its word', async (_, source, isEmpty) => {
    site.route('/lost', (_, response) => void response.writeHead(503).end());
    const page = await bench.openUnseen(source);
    const result = await page.call('browser_read', { pages: 1, scope: { name: 'Number', wait_ms: 1 } });
    expect(refused(result, 'target_not_found').detail.is_empty).toBe(isEmpty);
  });

  test('may look like a total, or have a cell that spans', async () => {
    const { rows } = await read(`<table><tr><th>Name<th>A<th>B<tr><td>Shell<td>1<td>1<tr><td>Aral<td colspan="2">closed
      <tr><td>Total<td>7<td>9</table>`);
    expect(rows.map(([name]) => name)).toEqual(['Name', 'Shell', 'Aral', 'Total']);
  });

  test('go by their plain headers, in one row', async () => {
    const { rows } =
      await read(`<table><thead><tr><th rowspan="2"><div><span>2</span></div><div><a href="?o=1">Code</a></div>
      <th colspan="2">May<th>June<tr><th>In ▲<th>Out<th>In</thead><tr><td>A-1<td>1<td><td>3</table>`);
    expect(rows).toEqual([
      ['Code', 'May In', 'Out', 'June In'],
      ['A-1', '1', '', '3'],
    ]);
  });

  test('of a table that is made of boxes keep their columns', async () => {
    const line = (cells: string[], style = '') =>
      `<div style="display: flex; ${style}">${cells.map((cell) => `<span style="width: 90px">${cell}</span>`).join('')}</div>`;
    const rows = [['Nr', 'Ort', 'Wert'], ...recordsOf(3).with(1, ['R-2', '', '7'])];
    const page = await bench.openUnseen(
      `<main>${rows.map((cells, at) => line(cells, at ? '' : 'font-weight: 700')).join('')}</main>`,
    );
    expect(ok(await page.call('browser_read', { format: 'table', scope: { name: 'Ort' } })).rows).toEqual(rows);
    expect(ok(await page.call('browser_read', { format: 'records' }))).toMatchObject({
      columns: rows[0],
      rows: rows.slice(1),
    });
  });

  test('of a CSS grid of bare cells are found by a caption', async () => {
    const cells = ROWS.flatMap((row, at) =>
      row.map((cell) => `<div style="font-weight: ${at ? 400 : 700}">${cell}</div>`),
    );
    const grid = `<div style="display: grid; grid-template-columns: 90px 90px">${cells.join('')}</div>`;
    const { rows, complete } = await read(grid, { pages: 'all', format: 'table', scope: { name: 'Sum' } });
    expect([rows, complete]).toEqual([ROWS, true]);
  });

  test('are not the subtotals of groups, or headings that span nothing', async () => {
    const { rows } = await read(`<table><tr><th>Code<th>Place<th>Sum<tr class="group"><td>North<td><td>
      <tr><td>A-1<td>Oslo<td>10<tr><td>A-2<td>Oulu<td>25<tr><td colspan="2">Välisumma<td>35<tr><td>South
      <tr><td>A-3<td>Bari<td>5<tr><td colspan="2">Shipping<td>9<tr><th colspan="2">Yhteensä<td>49</table>`);
    expect(rows.map(([code]) => code)).toEqual(['Code', 'A-1', 'A-2', 'A-3', 'Shipping']);
  });

  test.each(['th', 'td'])(
    'are not the details under each, labelled in a %s, and gain no columns by a wide span',
    async (tag) => {
      const detail = `<tr><${tag}>Note</${tag}><td colspan="61">Call first`;
      const { rows, complete } = await read(`<table><tr><th>Code<th>Sum<th colspan="100">Due
      <tr><td>A-1<td>10<td>May${detail}<tr><td>A-2<td>25<td>June${detail}</table>`);
      expect([complete, rows.map(String)]).toEqual([true, ['Code,Sum,Due', 'A-1,10,May', 'A-2,25,June']]);
    },
  );

  test('are doubted when there are more than the page states', async () => {
    expect((await read(`${TABLE}<p>1–1 of 1</p>`)).missing).toContain('2 rows were read where the page states 1');
  });

  test("are not a pager's items, on a page with one card", async () => {
    const pager = '<ul><li><a href="?page=1">‹</a><li><a href="?page=1">1</a><li><b>2</b><li>›</ul>';
    const { rows } = await read(`<article><h3>R-3</h3><p>Oslo</p></article>${pager}`, { format: 'records' });
    expect(rows).toEqual([['R-3', 'Oslo']]);
  });

  test('are taken once from a table whose last row loads more as it comes into view', async () => {
    const { rows, complete } =
      await read(`<div style="height: 90px; overflow: auto"><table><thead><tr><th><th>No<th>Name<tbody id="body"></table></div>
      <script>let count = 0;
      const observer = new IntersectionObserver(([{ target, isIntersecting }]) => isIntersecting && target.click());
      function add() {
        document.querySelector('button')?.closest('tr').remove();
        for (const end = count + 8; count < end; ) body.insertRow().innerHTML = '<td><td>' + ++count + '<td>Depot ' + count;
        if (count === 24) return;
        body.insertRow().innerHTML = '<td></td><td colspan="2"><button onclick="add()">Lisää</button>';
        observer.observe(document.querySelector('button'));
      }
      add();</script>`);
    expect([complete, rows.slice(1).map(([number]) => Number(number))]).toEqual([
      true,
      Array.from({ length: 24 }, (_, at) => at + 1),
    ]);
  });

  test.each(['grid', 'contents'])(
    'come whole from a CSS grid that draws few, whose rows are display: %s',
    async (display) => {
      const { rows, complete } = await read(
        `<div id="grid" role="grid" style="display: grid; height: 400px; overflow: auto; grid-template-columns: 90px 90px; grid-template-rows: 20px repeat(70, 20px)"></div>
      <script>const line = (at, role, texts) => '<div role="row" aria-rowindex="' + at + '" style="display: ${display}; grid-area: ' + at + ' / 1 / auto / -1; grid-template-columns: subgrid">' +
        texts.map((text) => '<div role="' + role + '" style="grid-row: ' + ${display === 'grid' ? '1' : 'at'} + '">' + text + '</div>').join('') + '</div>';
      (grid.onscroll = () => {
        const first = Math.floor(grid.scrollTop / 20);
        grid.innerHTML = line(1, 'columnheader', ['No', 'Name']) + Array.from({ length: 22 }, (_, at) => first + at)
          .filter((at) => at > 0 && at <= 70).map((at) => line(at + 1, 'gridcell', [at, 'Box'])).join('');
      })();</script>`,
        { format: 'table', timeout_ms: 30_000 },
      );
      expect([complete, rows.length, rows.at(-1)]).toEqual([true, 71, ['70', 'Box']]);
    },
  );
});

describe('a list with no pager', () => {
  const button = (name: string, state = '') => `<button ${state} onclick="report('pressed')">${name}</button>`;

  test.each([
    ['the number of its only page', `<p class="pager">${button('1', 'aria-current="page"')}</p>`],
    [
      'buttons that do something else',
      `<p>${button('Undo', 'disabled')}${button('Archive all')}</p><a href="/help">Ohje</a>`,
    ],
    [
      'a stepper of months',
      `<p>${button('‹', 'aria-label="Previous month"')} March 2027 ${button('›', 'aria-label="Next month"')}</p>`,
    ],
    [
      "another list's pager",
      `<h2>Others</h2><table><tr><th>X<th>Y<tr><td>1<td>2</table><p class="pager">${button('Next')}</p>`,
    ],
  ])('is whole beside %s', async (_, around) => {
    expect(await read(TABLE + around, { pages: 'all', scope: { name: 'Code' } })).toMatchObject({
      complete: true,
      rows: ROWS,
    });
    expect(site.events('pressed')).toEqual([]);
  });

  test.each([
    ['a button that nothing explains', button('Näytä loput'), 'näytä loput'],
    ['two of them', `<p>${button('Hyväksy')}${button('Hylkää')}</p>`, 'hyväksy'],
    ['a greater total', '<p>1–2 / 40</p>', '2 of the 40'],
  ])('is not whole beside %s', async (_, around, cause) => {
    expect(await read(TABLE + around)).toMatchObject({
      complete: false,
      rows: ROWS,
      missing: expect.stringContaining(cause),
    });
    expect(site.events('pressed')).toEqual([]);
  });

  test('is whole when it is empty, unless its request failed', async () => {
    const empty = '<table><thead><tr><th>Code<th>Sum</thead><tr><td colspan="2">Ei tuloksia</table>';
    expect(await read(empty)).toMatchObject({ complete: true, rows: ROWS.slice(0, 1) });
    const broken = site.route('/records', (_, response) => void response.writeHead(503).end());
    expect(await read(`${empty}<script>fetch('${broken}')</script>`)).toMatchObject({ complete: false });
  });
});

describe('a read of one page', () => {
  const LONG = `<style>tr { height: 40px }</style><table><thead><tr><th>Code<th>Sum<tbody id="body"></table><p id="end"></p>
    <script>const add = () => { for (let left = 30; left-- && body.rows.length < 60; ) body.insertRow().innerHTML = '<td>A-' + body.rows.length + '<td>1' };
    add();</script>`;
  const LOADERS = {
    'a listener': 'onscroll = () => scrollY > 300 && setTimeout(add, 200)',
    'an observer': 'new IntersectionObserver(([one]) => one.isIntersecting && add()).observe(end)',
    'a clock': 'setInterval(() => scrollY > 300 && add(), 200)',
  };

  test.each([
    ['a listener', 'records'],
    ['an observer', 'table'],
    ['a clock', 'records'],
  ] as const)('is not all of a list that loads more by %s, as %s', async (by, format) => {
    const page = await bench.openUnseen(`${LONG}<script>${LOADERS[by]}</script>`);
    expect(await page.call('browser_read', { format })).toMatchObject({ complete: false, more_pages: true });
    expect(await page.evaluate('scrollY')).toBe(0);
  });

  test('is all of a long list on a page that never rests', async () => {
    const url = site.route('/pulse', () => 'ok');
    const source = `${LONG}<script>setInterval(() => fetch('${url}').then(() => (body.rows[0].cells[1].textContent = Date.now())), 100)</script>`;
    const { complete, rows } = await read(source, { format: 'table' });
    expect([complete, rows.length]).toEqual([true, 31]);
  });

  test('is not all of a list whose address names a later page', async () => {
    const url = site.route('/last', () => TABLE);
    for (const format of ['table', 'records'])
      expect(await read(`${url}?page=3`, { format })).toMatchObject({ complete: false, more_pages: true });
    expect(await read(`${url}?p=3`, { format: 'table' })).toMatchObject({ complete: true });
  });
});

test('a total that is only an estimate does not end a list whose Next is live', async () => {
  const url = site.route('/capped', ({ query: { page = '1' } }) => {
    const next = page === '4' ? '' : `<a href="?page=${Number(page) + 1}">Next</a>`;
    return `${TABLE.replace(/A-/g, `P${page}-`)}<p>${Number(page) * 2 - 1}–${Number(page) * 2} of about 6</p>${next}`;
  });
  const { rows, complete } = await read(url);
  expect([complete, rows.length]).toEqual([true, 9]);
});

test('an empty page on the way back to the first is no empty list', async () => {
  const page = await bench.openUnseen(`<div id="list">${TABLE}<nav>
    <button onclick="list.querySelectorAll('tr:has(td),nav').forEach((part) => part.remove())">Previous</button>
    <b aria-current="page">2</b><button disabled>Next</button></nav></div>`);
  expect(await page.call('browser_read', { pages: 'all' })).toMatchObject({
    complete: false,
    missing: expect.stringContaining('came without records'),
  });
});

test('a folded group leaves a list incomplete', async () => {
  const { missing } =
    await read(`${TABLE.replace('</table>', '')}<tr><td colspan="2"><button aria-expanded="false">Closed</button>
    <tr><td colspan="2"><button aria-expanded="true">Open</button><tr><td>A-3<td>1</table>`);
  expect(missing).toContain('folded');
});

describe('a list that states no total', () => {
  test.each(['numbers', 'more'] as const)(
    'is not whole when a record goes from a page of %s that was read',
    async (kind) => {
      const records = recordsOf(12);
      const onPage = (page: number) => void (page === 3 && records.length === 12 && records.splice(5, 1));
      const { complete, missing } = await read(serveList(site, kind, records, { size: 4, onPage }));
      expect([complete, missing]).toEqual([false, expect.stringContaining('changed while it was read')]);
    },
  );

  test('is read whole again from a last page that has no way back', async () => {
    const url = site.route('/forward', ({ query: { sivu } }) =>
      sivu ? TABLE.replace(/A-/g, 'B-') : `${TABLE}<a href="?sivu=2">Eteenpäin</a>`,
    );
    const page = await bench.openUnseen(url);
    for (let reads = 0; reads < 2; reads++) {
      const { rows, complete } = ok(await page.call('browser_read', { pages: 'all' }));
      expect([complete, rows.map(([code]) => code).join()]).toEqual([true, 'Code,A-1,A-2,B-1,B-2']);
    }
  });

  test('is not whole from a later page when its first does not come', async () => {
    const url = site.route('/later', ({ query: { offset } }, response) =>
      offset ? TABLE : void response.writeHead(503).end('Busy'),
    );
    expect(await read(`${url}?offset=2`)).toMatchObject({
      complete: false,
      missing: expect.stringContaining('first page'),
    });
  });

  test('is not whole when a live Next brings an empty page', async () => {
    const url = site.route('/emptied', ({ query: { page } }) =>
      page ? '<table><tr><th>Code<th>Sum</table>' : `${TABLE}<a href="?page=2">Next</a>`,
    );
    expect(await read(url)).toMatchObject({ complete: false, missing: expect.stringContaining('without records') });
  });
});

test('several tables are listed with their refs', async () => {
  const page = await bench.openUnseen(`<div role="grid"><p role="row"><b role="gridcell">Oak</b></p></div>${TABLE}`);
  const result = await page.call('browser_read', { format: 'table' });
  refused(result, 'target_ambiguous');
  const [, ref] = /(\S+) "Code, Sum/.exec(result.error.message)!;
  expect(ok(await page.call('browser_read', { format: 'table', scope_ref: ref })).rows).toEqual(ROWS);
});

test('a record that was on the page a moment ago is not found once the list has changed', async () => {
  const page = await bench.openUnseen(
    `<button onclick="document.querySelector('tr:last-child td').textContent = 'A-3'">Rename</button><h1>Open items</h1>${TABLE}`,
  );
  const isShown = async (text: string) =>
    ok(await page.call('browser_find_record', { cells: [{ column: 'Code', text }] })).shown;
  expect([await isShown('A-1'), await isShown('A-2')]).toEqual([true, true]);
  ok(await page.call('browser_click', { find: 'Rename' }));
  expect([await isShown('A-2'), await isShown('A-3')]).toEqual([false, true]);
});

test.each([
  ['A-', ''],
  ['A-2027', '<p>(1-2/2)</p>'],
])('a link that clears the filter %s is not the next page', async (code, range) => {
  site.route('/filtered', ({ query }) =>
    query.code
      ? `${TABLE}${range}<p><a href="/filtered">Tyhjennä</a></p>`
      : '<table><tr><th>Code<th>Sum<tr><td>B-1<td>7<tr><td>B-2<td>8</table>',
  );
  const page = await bench.openUnseen('<p>Start');
  ok(await page.call('browser_navigate', { url: site.url(`/filtered?code=${code}`) }));
  expect(ok(await page.call('browser_read', { pages: 'all' })).rows).toEqual(ROWS);
});
