// Workbooks as other programs write them.
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { escapeHtml } from '../../src/contract/text.js';
import { Columns } from '../../src/flow/rows/columns.js';
import { requireForm } from '../../src/flow/file/formats.js';
import { JobList } from '../../src/flow/rows/jobs.js';
import { readRows } from '../../src/flow/rows/read.js';
import { scratch } from './support.js';

const { write } = scratch();
const FLOW = { file: 'flow.yaml', columns: [{ name: 'value', line: 1 }], reads: [] };
const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const related = (...parts: string[][]) =>
  `<Relationships>${parts.map(([type, part]) => `<Relationship Id="${type}" Type="x/${type}" Target="${part}"/>`).join('')}</Relationships>`;

interface Parts {
  /** Of the cells with s="1". */
  format?: string | number;
  settings?: string;
  strings?: string;
}

/** `rows` go below the header "name, value". */
async function read(rows: string, { format = 0, settings = '', strings = '' }: Parts = {}, options = {}) {
  const own = typeof format === 'string' ? `<numFmt numFmtId="164" formatCode="${escapeHtml(format)}"/>` : '';
  const parts = {
    '_rels/.rels': related(['officeDocument', '/xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': related(['worksheet', 'a.xml'], ['styles', 'b.xml'], ['sharedStrings', 'c.xml']),
    'xl/workbook.xml': `<x:workbook>${settings}<x:sheets><x:sheet name="A" r:id="worksheet"/></x:sheets></x:workbook>`,
    'xl/a.xml': `<worksheet><sheetData><row>${text('name')}${text('value')}</row>${rows}</sheetData></worksheet>`,
    'xl/b.xml': `<styleSheet><numFmts>${own}</numFmts><cellXfs><xf/><xf numFmtId="${own ? 164 : format}"/></cellXfs></styleSheet>`,
    'xl/c.xml': `<sst>${strings}</sst>`,
  };
  const zip = zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)])));
  const table = await readRows(FLOW, write('rows.xlsx', Buffer.from(zip)), options);
  return { ...table, values: [...table.rows].map(({ cells, problem }) => problem ?? cells[1]) };
}

const row = (cell: string, attributes = '') => `<row ${attributes}>${text('A')}${cell}</row>`;
const number = (value: number) => row(`<c s="1"><v>${value}</v></c>`);

test.each([
  ['0#" "##" "##" "##" "##', 612345678, '06 12 34 56 78'],
  ['"INV-"0000', 42, 'INV-0042'],
  ['[<=9999999]###-####;(###) ###-####', 2125550100, '(212) 555-0100'],
  ['000\\.000\\.000\\-00', 1234567890, '012.345.678-90'],
  ['"Yes";;"No"', 0, 'No'],
  ['0.0" kg"', 12.5, '12.5 kg'],
  ['0.00', 23.7881, '23.79'],
  ['#,##0.00\\ [$€-407]', 1234.5, '1234.50'],
  ['"CHF" 0.00', 5, '5.00'],
  ['0_);[Red](0)', -5, '-5'],
  ['0;-0;"-"', 0, '0'],
  ['0.00E+00', 4006381333931, '4006381333931'],
  [43, -1234.5, '-1234.50'],
  [10, 0.075, '7.50%'],
  [0, 0.1 + 0.2, '0.3'],
  [0, 1e-7, '0.0000001'],
  [14, 46450, '2027-03-04'],
  [31, 46450, '2027-03-04'],
  [58, 46450, '2027-03-04'],
  [32, 0.75, '18:00'],
  ['[$-411]ggge"年"m"月"d"日"', 46450, '2027-03-04'],
  ['[h]:mm', 1.5, '36:00'],
])('the format %s shows %d as %s', async (format, value, shown) => {
  expect((await read(number(value), { format }, { numbers: 'shown' })).values).toEqual([shown]);
});

const numbersOf = (table, options = {}) =>
  table.values.map((value) => requireForm('number', new Columns(table, options).parse('value', value)));

test('a cell that shows fewer digits than it holds stops the run until an option settles it', async () => {
  const [rows, parts] = [number(2) + number(12.54), { format: '0.0" kg"' }];
  await expect(read(rows, parts)).rejects.toMatchObject({
    message: expect.stringContaining('"value" shows 12.5 kg at line 3, but holds 12.54 kg'),
    hint: 'Give --numbers shown or --numbers exact.',
  });
  const [shown, exact] = [await read(rows, parts, { numbers: 'shown' }), await read(rows, parts, { numbers: 'exact' })];
  expect([numbersOf(shown), numbersOf(exact)]).toEqual([
    ['2.0', '12.5'],
    ['2.0', '12.54'],
  ]);
  // Else a resumed run would enter the row again.
  expect(new JobList(FLOW as any, exact).idOf(1)).toBe(new JobList(FLOW as any, shown).idOf(1));
});

test.each([
  ['0.00', 1000.1 - 1000, '0.10'],
  ['0.00', 19.9 * 3, '59.70'],
  ['0.00', 0.1 + 0.2 - 0.3, '0.00'],
  ['0.00', Math.fround(19.9), '19.90'],
  ['0%', 0.07, '7%'],
  [0, 1000.1 - 1000, '0.1'],
  [0, 1 / 3, '0.333333333333333'],
  [0, 2.5e-10, '0.00000000025'],
])('noise is no digit: the format %s of %d gives %s', async (format, value, shown) => {
  expect((await read(number(value), { format })).values).toEqual([shown]);
});

test('a number of 16 digits is kept whole, or its row is set aside', async () => {
  const rows = ['4111111111111111', '4.11111111111111E+15', '12345678901234567891'].map((digits) =>
    row(`<c><v>${digits}</v></c>`),
  );
  const cut = expect.stringContaining('keeps only 15 digits');
  expect((await read(rows.join('') + row(text('12345678901234567891')))).values).toEqual([
    '4111111111111111',
    cut,
    cut,
    '12345678901234567891',
  ]);
});

test('a number is one whatever the decimal mark, and a text that looks like one is not', async () => {
  const table = await read(number(2.125) + number(19.9) + row(text('1.250')));
  expect(numbersOf(table, { decimal: 'comma' })).toEqual(['2.125', '19.9', '1250']);
  expect(numbersOf(table, { locale: 'de-DE' })).toEqual(['2.125', '19.9', '1250']);
  expect(() => numbersOf(table)).toThrow('"1.250" is ambiguous');
});

test.each(['1', 'true'])('dates count from 1904 with date1904="%s"', async (flag) => {
  const rows = number(44988) + row('<c s="1" t="d"><v>2027-03-04T00:00:00</v></c>');
  const { values } = await read(rows, { format: 14, settings: `<x:workbookPr date1904="${flag}"/>` });
  expect(values).toEqual(['2027-03-04', '2027-03-04']);
});

test.each(['1', 'true'])('a row with hidden="%s" stops the run until an option settles it', async (flag) => {
  const rows = row(text('seen')) + row(text('hidden'), `hidden="${flag}"`);
  await expect(read(rows)).rejects.toMatchObject({
    message: expect.stringContaining('1 row hidden or filtered out (line 3)'),
    hint: expect.stringContaining('--hidden-rows'),
  });
  expect((await read(rows, {}, { hiddenRows: 'skip' })).values).toEqual(['seen']);
  expect((await read(rows, {}, { hiddenRows: 'include' })).values).toEqual(['seen', 'hidden']);
});

test("a formula with no result, or with its writer's 0, is said to be never calculated", async () => {
  const formula = (result: string) => row(`<c><f>1+1</f><v>${result}</v></c>`);
  const settings = '<x:calcPr fullCalcOnLoad="1"/>';
  const never = expect.stringContaining('"value" was never calculated');
  expect((await read(formula('') + formula('0'), { settings })).values).toEqual([never, never]);
  expect((await read(formula('2') + formula('0'), { settings })).values).toEqual(['2', '0']);
  expect((await read(formula('0') + row('<c t="str"><f>""</f><v></v></c>'))).values).toEqual(['0', '']);
});

test('text is read in all of its runs, and without how it is spoken', async () => {
  const strings = '<si><r><t>東</t></r><r><t>京 &amp;_x000A_Co</t></r><rPh><t>トウキョウ</t></rPh></si>';
  expect((await read(row('<c t="s"><v>0</v></c>'), { strings })).values).toEqual(['東京 &\nCo']);
});
