import { describe, expect, test } from 'vitest';
import { ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;
const button = (name: string, id = name) => `<button onclick="report('hit', '${id}')">${name}</button>`;
const AT_ONCE = { wait_ms: 1 };

const RECORDS = [
  ['A-1', 'B-2', 'Open'],
  ['B-2', 'A-1', 'Not paid'],
  ['B-20', '', 'Paid'],
];
const HEADERS = ['Code ▲', 'Replaces', 'Status', 'Send', 'File'];
const rows = RECORDS.map((cells) => [...cells, button('Go', `send ${cells[0]}`), button('Go', `file ${cells[0]}`)]);
const wrap = (tag: string, parts: string[]) => parts.map((part) => `<${tag}>${part}</${tag.split(' ')[0]}>`).join('');
const lines = (row: string, cell: string, all = rows) =>
  wrap(
    row,
    all.map((cells) => wrap(cell, cells)),
  );
const FLEX = '<style>.line { display: flex } .line > * { width: 120px }</style>';
const LAYOUTS = {
  table: `<table><thead>${lines('tr', 'th', [HEADERS])}</thead>${lines('tr', 'td')}</table>`,
  'table whose headers are plain cells': `<table>${lines('tr', 'td', [HEADERS, ...rows])}</table>`,
  grid: `${FLEX}<div role="grid">${lines('div role="row" class="line"', 'div role="columnheader"', [HEADERS])}${lines('div role="row" class="line"', 'div role="gridcell"')}</div>`,
  'list under a line of captions': `${FLEX}${lines('div class="line"', 'b', [HEADERS])}<ul style="padding: 0">${lines('li class="line"', 'div')}</ul>`,
  cards: wrap(
    'article',
    rows.map(
      (cells) => `<dl>${cells.map((cell, at) => `<dt>${HEADERS[at]}</dt><dd>${cell || '-'}</dd>`).join('')}</dl>`,
    ),
  ),
};

test.each(Object.entries(LAYOUTS))('a record goes by its cell in a column: %s', async (_, html) => {
  const page = await bench.openUnseen(html);
  const click = (find: object) => page.call('browser_click', { find: { ...find, ...AT_ONCE } });
  ok(await click({ name: 'Go', column: 'File', within: { Code: 'B-2' } }));
  ok(await click({ column: 'Send', within: 'B-2', within_column: 'Replaces' }));
  ok(await click({ column: 'Send', within: { Code: 'B-20', Status: 'Paid' } }));
  refused(await click({ column: 'Send', within: { Code: 'B-2', Status: 'Paid' } }), 'target_not_found');
  refused(await click({ column: 'Send', within: { Number: 'B-2' } }), 'target_not_found');
  refused(await click({ name: 'Go', within: { Code: 'B-2' } }), 'target_ambiguous');
  expect(site.events('hit')).toEqual(['file B-2', 'send A-1', 'send B-20']);

  const scope = { column: 'Status', within: { Code: 'B-2' } };
  expect(ok(await page.call('browser_read', { scope, format: 'text' })).text.trim()).toBe('Not paid');
  const predicates = [
    { ...scope, text_is: 'Not paid' },
    { ...scope, text_is: 'Paid', absent: true },
    { within: { Code: 'A-1' }, text: 'Open' },
    { within: { Code: 'A-1' }, text: 'paid', absent: true },
    { within: { Code: 'C-3' }, absent: true },
    { within: { Code: 'A-1' }, role: 'button', name: 'Go' },
  ];
  ok(await page.call('browser_verify', { expect: predicates }));
});

test('a header that is not there lists those that are, and within_column needs its value', async () => {
  const page = await bench.openUnseen(LAYOUTS.table);
  const find = { name: 'Go', within: { State: 'Open' }, ...AT_ONCE };
  const { detail } = refused(await page.call('browser_click', { find }), 'target_not_found');
  expect(detail.candidates[0]).toMatchObject({ role: 'columnheader', name: 'Status' });
  const flat = { name: 'Go', within: '', within_column: 'Code', nth: 'first' };
  refused(await page.call('browser_click', { find: flat }), 'invalid_arguments');
  refused(await page.call('browser_click', { find: { name: 'Go', nth: 'second' } }), 'invalid_arguments');
});

test('nth counts in the order of the page, through frames', async () => {
  const frame = site.page(button('Pay', '2') + button('Pay', '3'));
  const page = await bench.openUnseen(`${button('Pay', '1')}<iframe src="${frame}"></iframe>${button('Pay', '4')}`);
  for (const nth of ['first', 2, '3', 'last']) ok(await page.call('browser_click', { find: { name: 'Pay', nth } }));
  refused(await page.call('browser_click', { find: { name: 'Pay', nth: 5, ...AT_ONCE } }), 'target_not_found');
  expect(site.events('hit')).toEqual(['1', '2', '3', '4']);
});

test('part of a name must have one match, and each of several has a ref', async () => {
  const page = await bench.openUnseen(button('Inbox (3)') + button('Inbox rules') + button('Sent (12)'));
  ok(await page.call('browser_click', { find: { name_contains: 'sent' } }));
  const { detail, message } = refused(
    await page.call('browser_click', { find: { name_contains: 'Inbox' } }),
    'target_ambiguous',
  );
  expect(message).toContain(`${detail.candidates[1].ref} button "Inbox rules"`);
  ok(await page.call('browser_click', { ref: detail.candidates[1].ref }));
  expect(site.events('hit')).toEqual(['Sent (12)', 'Inbox rules']);
});

test('links are one match only if they do the same', async () => {
  const twice = (name: string, one: string, other = one) => `<p><a ${one}>${name}</a><p><a ${other}>${name}</a>`;
  const next = site.page('<h1>Customers</h1>');
  const page = await bench.openUnseen(
    twice('Edit', 'href="#"') +
      twice('Run', 'href="javascript:void 0"') +
      twice('Open', 'href="/1"', 'href="/2"') +
      twice('Remove', 'href="/remove" data-id="1"', 'href="/remove" data-id="2"') +
      twice('Customers', `href="${next}"`, `href="${new URL(next).pathname}"`),
  );
  for (const find of ['Edit', 'Run', 'Open', 'Remove'])
    refused(await page.call('browser_click', { find }), 'target_ambiguous');
  expect(ok(await page.call('browser_click', { find: 'Customers' })).changes.navigation.url).toBe(next);
});

describe('predicates', () => {
  const holds = async (page: any, predicate: object, wanted: boolean) => {
    const result = await page.call('browser_verify', {
      expect: [{ ...predicate, absent: !wanted }],
      timeout_ms: 3_000,
    });
    expect(result.status, JSON.stringify(predicate)).toBe('ok');
  };

  test('text_is takes one whole message or line', async () => {
    const page = await bench.openUnseen(`<p>The order was <b>not</b> saved</p><p>Invoice 1042 sent</p><p>2 * 3</p>
      <div><span aria-hidden="true">✓</span> Archived <button>Undo</button></div><p>Copied <i>in part</i></p>
      <div role="alert"><h4>Done</h4><p>All is well.</p></div><table><tr><td>Paid<td>in full</table>`);
    const whole = ['Invoice * sent', 'invoice 1042 sent', 'Archived', 'Done All is well.', 'Paid', '2 \\* 3'];
    const partial = ['saved', 'The order was saved', 'Invoice', '1042 *', 'Copied', 'not', '2 \\*', 'Invoice * 3'];
    for (const text_is of [...whole, ...partial]) await holds(page, { text_is }, whole.includes(text_is));
  });

  test('within keeps a predicate to a dialog, a section or a frame, and any takes one of several', async () => {
    const page = await bench.openUnseen(`<div role="status" aria-label="Result">Saved</div>
      <h2>Billing</h2><p>Missing</p><label>Town <input value="Ulm"></label>
      <h2>Shipping</h2><p>Fine</p><label>Town <input value="Rome"></label>
      <section aria-label="Card"><iframe src="${site.page('<p>Declined')}"></iframe></section>`);
    const cases: [object, boolean][] = [
      [{ text_is: 'Saved', within: 'Result' }, true],
      [{ text: 'Missing', within: 'Billing' }, true],
      [{ text: 'Missing', within: 'Shipping' }, false],
      [{ name: 'Town', value: 'Rome', within: 'Shipping' }, true],
      [{ name: 'Town', value: 'Rome', within: 'Billing' }, false],
      [{ name: 'Town', value: 'Rome', nth: 'first' }, false],
      [{ text_is: 'Declined', within: 'Card' }, true],
      [{ text: 'Declined', within: 'Billing' }, false],
      [{ any: [{ text: 'Nowhere' }, { text_is: 'Fine' }] }, true],
      [{ any: [{ text: 'Nowhere' }, { text: 'Fine', absent: true }] }, false],
      [{ text: 'Nowhere', any: [{ text: 'Fine' }] }, false],
    ];
    for (const [predicate, wanted] of cases) await holds(page, predicate, wanted);
  });
});
