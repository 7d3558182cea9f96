// browser_read of PDFs and spreadsheets.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeSheet } from '../../src/browser/files/sheets.js';
import { useBrowser } from '../support/browser.js';
import { ok } from '../support/results.js';
import { drawPdfs, grid, printPdf, type Drawn } from './pdfs.js';

const bench = useBrowser();
const at = (name: string) => path.join(bench.folder, name);
const read = (file: string, args = {}) => bench.call('browser_read', { file, ...args });

/** Each label by itself, as another that is asked for gives a hint. A list means that it is ambiguous. */
async function valuesIn(file: string, labels: string[]) {
  const results = await Promise.all(labels.map((label) => read(file, { fields: [label] })));
  const found = results.map((result) => ok(result).fields[0]);
  return Object.fromEntries(found.map(({ name, value, candidates }) => [name, value ?? candidates ?? null]));
}

const DRAWN: [string, Drawn[], object][] = [
  [
    'after a colon',
    grid('Invoice no: 17 Date: 2027-01-05', 'Customer: Acme Ltd'),
    { 'Invoice no': '17', Customer: 'Acme Ltd' },
  ],
  [
    'a list',
    grid('Number|A-1', 'Customer|Acme', 'Order|', 'Due|2027-02-01'),
    { Number: 'A-1', Customer: 'Acme', Order: '', Nothing: null },
  ],
  ['bold labels above', grid('!Customer|!Contact', 'Acme|Jane'), { Customer: 'Acme', Contact: 'Jane' }],
  ['bold labels beside', grid('!Customer|Acme', '!Contact|Jane'), { Customer: 'Acme', Contact: 'Jane' }],
  ['no way to tell', grid('Customer|Acme', 'Contact|Jane'), { Customer: ['Acme', 'Contact'] }],
  [
    'a row of headers',
    grid('Number|Customer|Total', 'A-1|Acme|12.00'),
    { Number: 'A-1', Customer: 'Acme', Total: '12.00' },
  ],
  [
    'two columns',
    grid('Bill to|Number|A-1', 'Acme|Date|2027-01-05', '1 Main St|Due|2027-02-04'),
    { 'Bill to': 'Acme', Number: 'A-1', Due: '2027-02-04' },
  ],
  [
    'two lists',
    grid('Customer|Acme|Number|A-1', 'VAT id|DE123|Date|2027-01-05', 'Contact|Jane|Due|2027-02-04'),
    { Customer: 'Acme', Number: 'A-1', Contact: 'Jane' },
  ],
  [
    'a total below a column of totals',
    grid('Item|Quantity|Total', 'Bolt|2|4.00', 'Nut|3|6.00', '', '|Subtotal|10.00', '|Total|11.90'),
    { Total: '11.90', Quantity: ['2', '3'] },
  ],
  [
    'leaders and a sign apart',
    [
      [40, 60, 'Net ............ 10.00'],
      [40, 80, 'Total'],
      [300, 80, '$'],
      [400, 80, '11.90', 'right'],
    ],
    { Net: '10.00', Total: '$ 11.90' },
  ],
  [
    'a filled form',
    [
      [40, 60, 'Name'],
      [140, 60, 'Ada King', 'field'],
      [40, 90, 'Amount'],
      [140, 90, '12.50', 'field'],
    ],
    { Name: 'Ada King', Amount: '12.50' },
  ],
  [
    'Chinese',
    grid(
      '发票号码：25112000|开票日期：2027年01月05日',
      '购买方|北京东方贸易有限公司',
      '价税合计|￥1,130.00',
      '备注|无',
    ),
    { 发票号码: '25112000', 开票日期: '2027年01月05日', 购买方: '北京东方贸易有限公司', 价税合计: '￥1,130.00' },
  ],
];

describe.runIf(process.platform === 'linux')('a PDF that was drawn', () => {
  beforeAll(() =>
    drawPdfs({
      ...Object.fromEntries(DRAWN.map(([name, page]) => [at(`${name}.pdf`), { pages: [page] }])),
      [at('pages.pdf')]: {
        pages: [grid('Number|A-1', 'Total|5.00'), grid('Number|A-1', 'Total|9.00', 'IBAN|DE02 1203'), []],
      },
      [at('locked.pdf')]: { pages: [grid('Total|1')], password: 'secret' },
      [at('scan.pdf')]: { pages: [[]] },
      [at('long.pdf')]: { pages: Array.from({ length: 501 }, () => []) },
    }),
  );

  test.each(DRAWN)('gives values by their labels: %s', async (name, _, expected) => {
    expect(await valuesIn(at(`${name}.pdf`), Object.keys(expected))).toEqual(expected);
  });

  test('says on which page each value stands, and which page has no text', async () => {
    expect(await read(at('pages.pdf'), { fields: ['Number', 'IBAN', 'Total'] })).toMatchObject({
      fields: [{ value: 'A-1', page: 1 }, { value: 'DE02 1203', page: 2 }, { candidates: ['5.00', '9.00'] }],
      complete: false,
      missing: '2 values go by "Total": "5.00" on page 1, "9.00" on page 2.',
    });
    expect(await read(at('pages.pdf'))).toMatchObject({ complete: false, missing: expect.stringContaining('Page 3') });
  });

  test.each([
    ['locked.pdf', /encrypted/],
    ['scan.pdf', /scan/],
    ['long.pdf', /501 pages/],
    ['cut.pdf', /damaged/],
    ['page.pdf', /not a PDF/],
    ['large.pdf', /over 32 MB/],
    ['absent.pdf', /no file/],
  ])('%s is refused with its cause', async (name, cause) => {
    bench.file('cut.pdf', readFileSync(at('pages.pdf')).subarray(0, 900));
    bench.file('page.pdf', '<h1>Sign in</h1>');
    if (name === 'large.pdf') bench.file(name, Buffer.alloc(33 * 2 ** 20));
    expect(await read(at(name))).toMatchObject({ status: 'refused', error: { message: expect.stringMatching(cause) } });
  });
});

describe('a PDF that Chromium printed', () => {
  test('gives wrapped, spaced and Chinese values whole', async () => {
    const html = `<h1>Invoice</h1><div style="display: flex; gap: 80px">
      <p><b>Bill to</b><br>Müller &amp; Söhne<br>Hauptstraße 1</p>
      <table><tr><th>Invoice number<td>R-2027/15<tr><th>Subject<td style="width: 150px">Office chairs and standing desks for the first floor
      <tr><th>Terms<td>Thirty days after delivery, net
      <tr><th>Total<td>1.234,50&nbsp;€</table></div>
      <p><b>Our reference</b> Jane Doe</p><p lang=zh>名&emsp;&emsp;称：西安长江金门贸易有限公司&emsp;&emsp;电话：029-1234</p>`;
    const expected = {
      'Bill to': 'Müller & Söhne',
      'Invoice number': 'R-2027/15',
      Subject: 'Office chairs and standing desks for the first floor',
      Terms: 'Thirty days after delivery, net',
      Total: '1.234,50 €',
      'Our reference': 'Jane Doe',
      名称: '西安长江金门贸易有限公司',
    };
    await printPdf(bench, html, at('printed.pdf'));
    expect(await valuesIn(at('printed.pdf'), Object.keys(expected))).toEqual(expected);
  });

  test('gives a table of several pages as one, and long text in parts', async () => {
    const rows = Array.from({ length: 400 }, (_, row) => [
      `P-${row}`,
      row % 7 ? `A part of the kind ${row}` : '',
      `${row}.50`,
    ]);
    const body = rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('');
    const file = await printPdf(
      bench,
      `<h1>Stock</h1><table><thead><tr><th>Code<th>Name<th>Price<tbody>${body}</table>`,
      at('table.pdf'),
    );
    const saved = ok(await read(file, { scope: 'Code', out_file: at('table.json') }));
    const records = JSON.parse(readFileSync(saved.path, 'utf8'));
    expect([saved.complete, records.map(Object.values)]).toEqual([true, rows]);
    const first = ok(await read(file));
    const rest = ok(await bench.call('browser_read', { continuation: first.continuation }));
    expect([first.complete, rest.complete, (first.text + rest.text).match(/P-\d+/g).length]).toEqual([
      false,
      true,
      400,
    ]);
  });
});

test.each(['csv', 'xlsx'] as const)('a %s file gives all its lines, and values by label or header', async (format) => {
  const rows = [
    ['Account', '0012', ''],
    ['Item', 'Unit', 'Price'],
    ['Bolt', 'box', '2.50'],
    ['Nut', 'box', '1.00'],
  ];
  await writeSheet(at(`export.${format}`), format, rows);
  expect(ok(await read(at(`export.${format}`))).rows).toEqual(rows);
  expect(await valuesIn(at(`export.${format}`), ['Account', 'Unit', 'Price'])).toEqual({
    Account: '0012',
    Unit: 'box',
    Price: ['2.50', '1.00'],
  });
});

test('a file outside the allowed folders is not read', async () => {
  expect(await read(path.join(bench.folder, '.hidden/a.pdf'))).toMatchObject({ error: { code: 'path_not_allowed' } });
});
