// Workbooks that we write, as another reader sees them.
import { readFileSync } from 'node:fs';
import { convertBinary } from '@borgar/xlsx-convert';
import { expect, test } from 'vitest';
import { writeSheet } from '../../src/browser/files/sheets.js';
import { readRows } from '../../src/flow/rows/read.js';
import { parseValue } from '../../src/language/value.js';
import { scratch } from './support.js';

const { write } = scratch();

async function saved(columns: string[][], fromPage: boolean, decimal: 'point' | 'comma' = 'point') {
  const file = write('saved.xlsx', '');
  const rows = columns[0].map((_, line) => columns.map((cells) => cells[line]));
  await writeSheet(file, 'xlsx', rows, fromPage ? undefined : (_, text) => parseValue(text, { decimal }));
  const [{ cells }] = (await convertBinary(readFileSync(file), 'saved.xlsx')).sheets;
  const table = await readRows({ file: '', columns: [{ name: columns[0][0], line: 1 }], reads: [] }, file);
  return {
    held: rows.slice(1).map((_, index) => cells[`A${index + 2}`]?.v),
    readBack: [...table.rows].map((row) => row.cells[0]),
  };
}

test.each([
  [
    ['Betrag', '1.234,50 €', '-7,00 €', '–'],
    [1234.5, -7, '–'],
  ],
  [
    ['Amount', '$1,234.50', '($5.00)'],
    [1234.5, -5],
  ],
  [
    ['Stock', '1,234', '12.5'],
    [1234, 12.5],
  ],
  [
    ['Qty', '5', '120'],
    [5, 120],
  ],
  [['Rate', '7,5 %'], [0.075]],
  [
    ['Due', '04/03/2027', '25/03/2027'],
    [46450, 46471],
  ],
  [
    ['日期', '2027年3月4日', '2027年3月4日 下午6:00'],
    [46450, 46450.75],
  ],
  [['At', '18:00'], [0.75]],
])('%j is saved as %j', async (column, held) => {
  expect((await saved([column], true)).held).toEqual(held);
});

test.each([
  ['Stock', '1,234', '12'],
  ['Due', '04/03/2027'],
  ['Born', '1850-03-04'],
  ['Office', '00123', '5'],
  ['Office', '10115', '80331'],
  ['Order no.', '17', '1042'],
  ['订单号', '17', '1042'],
  ['Version', '1.10', '1.2'],
  ['Card', '4111111111111111', '12'],
  ['Contact', '+49301234'],
  ['Part', '12E3', '10-11-12'],
  ['Weight', '5 kg'],
  ['Price', '$5', '€5'],
])('the column %s with %s stays text', async (...column) => {
  expect((await saved([column], true)).held).toEqual(column.slice(1));
});

test("one column's notation settles another's", async () => {
  expect(
    (
      await saved(
        [
          ['Menge', '1.250'],
          ['Preis', '19,90'],
        ],
        true,
      )
    ).held,
  ).toEqual([1250]);
});

test("a run's own rows are typed only where they read back as they were", async () => {
  for (const [column, held] of [
    [
      ['sum', '19.90', '-5'],
      [19.9, -5],
    ],
    [
      ['day', '2027-03-04', '2027-03-04 18:00'],
      [46450, 46450.75],
    ],
    [['sum', '19,90 €'], ['19,90 €']],
  ] as [string[], unknown[]][])
    expect(await saved([column], false)).toEqual({ held, readBack: column.slice(1) });
});

test("a run's own 2.125 stays the number, or the text, that the run took it for", async () => {
  expect((await saved([['sum', '2.125', '3 kg']], false)).held).toEqual([2.125, '3 kg']);
  expect((await saved([['sum', '2.125']], false, 'comma')).held).toEqual(['2.125']);
});

test('rows past those that decide the types are typed too, where they fit', async () => {
  const { held } = await saved([['Sum', ...Array(2_500).fill('2,5'), '007']], true);
  expect([held.length, ...held.slice(-2)]).toEqual([2_501, 2.5, '007']);
});
