// What a cell means, by itself and by the cells around it.
import { describe, expect, test } from 'vitest';
import { columnsFor } from '../../src/flow/rows/doubts.js';
import { requireForm } from '../../src/flow/file/formats.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { readRows } from '../../src/flow/rows/read.js';
import { Scope } from '../../src/flow/rows/scope.js';
import { flowOf, scratch } from './support.js';

const { write } = scratch();
const rowsOf = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));

async function open(steps: string, csv: string | Buffer, options = {}) {
  const flow = loadFlow(write('flow.yaml', flowOf(steps)));
  const table = await readRows(flow, write('rows.csv', csv), options);
  const row = { ...table.rows.at(0)!, number: 1 };
  return { table, scope: new Scope(columnsFor(flow, table, options), { inputs: [], out: '' }, { row, rows: [row] }) };
}

/** The first cell of the column a, or the refusal. */
async function written(form: any, csv: string, options = {}, template = '{{a}}') {
  try {
    const value = (await open(`- fill: { A: '${template}' }`, csv, options)).scope.value(template);
    return form ? requireForm(form, value) : value.text;
  } catch (error: any) {
    return `${error.message} ${error.hint}`;
  }
}
const column = (cells: string) =>
  `id;a\n${cells
    .split(' & ')
    .map((cell, index) => `r${index};${cell}`)
    .join('\n')}`;
const resultOf = (expected: string) =>
  expected.startsWith('!') ? expect.stringContaining(expected.slice(1)) : expected;

test.each(
  rowsOf(`
  date   | 03/04/2027 & 25/12/2027        | 2027-04-03
  date   | 03/04/2027 & 12/25/2027        | 2027-03-04
  date   | 03/04/2027                     | !--date-order
  date   | 03/04/2027 & 25/12/2027 & 12/25/2027 | !--date-order
  date   | 3.4.2027                       | 2027-04-03
  date   | 04.03.27                       | 2027-03-04
  date   | 27.03.04 & 미정                 | !--date-order
  date   | 27. 3. 4.                      | 2027-03-04
  date   | 12/25/27                       | 2027-12-25
  date   | 4-Mar-27                       | 2027-03-04
  date   | 04.03.85                       | 1985-03-04
  date   | April 3rd, 2027                | 2027-04-03
  date   | Do., 4. März 2027              | 2027-03-04
  date   | 4. Mrz 2027                    | 2027-03-04
  date   | 1er AOUT 2027                  | 2027-08-01
  date   | mar. 4 mai 2027                | 2027-05-04
  date   | quinta-feira, 4 de março de 2027 | 2027-03-04
  date   | 4 марта 2027 г.                | 2027-03-04
  date   | 4 Mart 2027 Perşembe           | 2027-03-04
  date   | Thursday 04/03/2027            | 2027-03-04
  date   | Monday, 4 March 2027           | !is not a date
  date   | 2027年3月4日 星期四               | 2027-03-04
  date   | ２０２７／３／４（木）              | 2027-03-04
  date   | 2027년 3월 4일                  | 2027-03-04
  date   | 令和9年3月4日                    | 2027-03-04
  date   | 令和元年5月1日                   | 2019-05-01
  date   | R9.3.4                         | 2027-03-04
  date   | 民國116年3月4日                  | 2027-03-04
  date   | 9999-12-31                     | 9999-12-31
  date   | 20270304                       | 2027-03-04
  date   | 2027-03-04 00:00:00.000        | 2027-03-04
  date   | 2027-02-30                     | !is not a date
  date   | before 4 March 2027            | !is not a date
  date   | 4 jui 2027                     | !is not a date
  date   | 2027-03-04T23:30:00Z           | !is not a date
  date   | 46480                          | !serial number
  month  | mars 2027                      | 2027-03
  month  | 03/2027                        | 2027-03
  datetime-local | 2027/4/3 5:05 PM       | 2027-04-03T17:05
  datetime-local | 4 mars 2027 à 14h30    | 2027-03-04T14:30
  datetime-local | 2027年3月4日 下午3点半    | 2027-03-04T15:30
  datetime-local | 2027-03-04             | 2027-03-04T00:00
  time   | 9:30                           | 09:30
  time   | 9.30                           | 09:30
  time   | 下午 3:30                       | 15:30
  time   | 午後3時30分                      | 15:30
  time   | 오전 12:05                      | 00:05
  time   | 中午12:30                       | 12:30
  time   | 晚上12:30                       | !not a time
  time   | 3:30 p. m.                     | 15:30
  time   | ÖS 3:30                        | 15:30
  time   | 3pm                            | 15:00
  time   | 14h                            | 14:00
  time   | 14.30 Uhr                      | 14:30
  time   | 3:30 nachts                    | !not a time
  time   | 15:30 AM                       | !not a time
  number | 1.234,5                        | 1234.5
  number | 1,234 & 2,5                    | 1.234
  number | 1.234 € & 2,50 €               | 1234
  number | 1.234                          | !--decimal
  number | ($5.00) & $7                   | -5.00
  number | -€5 & 7 EUR                    | -5
  number | $5 & €5                        | !several currencies
  number | 129,99-                        | -129.99
  number | 5,- €                          | 5.00
  number | 560元                           | 560
  number | 1.5万                           | 15000
  number | ▲5                             | -5
  number | １，２３４．５                     | 1234.5
  number | 12,34,567.5                    | 1234567.5
  number | R$ 1.234,50                    | 1234.50
  number | 1 234,5 руб.                   | 1234.5
  number | Fr. 12.50                      | 12.50
  number | 1.5E+3                         | 1500
  number | 12345678901234567.89           | 12345678901234567.89
  number | (-5)                           | !number alone
  number | 5$6                            | !number alone
  number | 5 kg                           | !number alone
  number | 15%                            | !number alone
  number | 12 34                          | !number alone
  answer | Yes                            | true
  answer | √                              | true
  answer | ×                              | false
  answer | x                              | true
  answer | X & O                          | false
  answer | HAYIR                          | false
  answer | はい                            | true
  answer |                                | false
  answer | maybe                          | !yes or no
`),
)('a field for a %s gets %s as %s', async (form, cells, expected) => {
  expect(await written(form, column(cells))).toEqual(resultOf(expected));
});

test.each([
  ['date', 'a;b\n03/04/2027;25/12/2027', {}, '2027-04-03'],
  ['date', 'a;b\n03/04/2027;25/12/2027\n12/25/2027;', {}, '2027-03-04'],
  ['date', 'a;b\n03/04/2027;1', { locale: 'en-GB' }, '2027-04-03'],
  ['date', 'a;b\n03/04/2027;12/25/2027', { locale: 'en-GB' }, '2027-03-04'],
  ['date', 'a;b\n03/04/2027;12/25/2027', { dateOrder: 'dmy' }, '2027-04-03'],
  ['date', 'a;b\n12/25/2027;1', { dateOrder: 'dmy' }, '!in the order'],
  ['date', 'a;b\n27/03/04;1', { locale: 'ja' }, '2027-03-04'],
  ['date', 'a;b\n03/04/2027;1', { locale: 'ja' }, '!--date-order'],
  ['date', 'a;b\n03/04/2027;1', { locale: 'german' }, '!no locale'],
  ['number', 'a;b\n1.250;19,90', {}, '1250'],
  ['number', 'a;b\n1.250;1', { locale: 'de_DE' }, '1250'],
  ['number', 'a,b\n1.250,1', {}, '1.250'],
  ['number', 'a,b\n1.250,"19,90"', {}, '1250'],
  ['number', 'a,b\n1.250,25.12.2027', {}, '!--decimal'],
  ['number', 'a,b\n1.250,"1,2"', {}, '!--decimal'],
  ['number', 'a;b\n1.250;1.2', {}, '!--decimal'],
  ['number', 'a;b\n1.250;1,2', {}, '1250'],
  ['number', 'a,b\n1.125E+00,1', {}, '1.125'],
  ['number', 'a,status,error\n1.250,failed,', { locale: 'de' }, '!--decimal'],
  ['number', 'a\tb\n1.250\t1', {}, '!--decimal'],
  ['number', 'a;b\n12,5;1', { decimal: 'point' }, '!decimal mark'],
])('a %s in %j with %j is %s', async (form, csv, options, expected) => {
  expect(await written(form, csv, options)).toEqual(resultOf(expected));
});

test.each(
  rowsOf(`
  19.90       | 0,00             |       | 19,90
  1234.5      | #.##0,00         |       | 1.234,50
  1234.5      | # ##0,00 €       |       | 1 234,50 €
  1234,5      | #,##0.00         | de-DE | 1,234.50
  1234.5      | #.##0            |       | 1.235
  1234.5      | #,##0            |       | 1,235
  19.9        | 0.000            |       | 19.900
  19.9        | 0,000            |       | !decimals or for thousands
  19.9        | 0,000            | fr    | 19,900
  19.9        | 0.000            | de    | !decimals or for thousands
  42          | 00000            |       | 00042
  7,5 %       | 0.0%             |       | 7.5%
  12345678901234567 | 0          |       | !more digits
  2027-03-04  | dd/mm/aaaa       |       | 04/03/2027
  2027-03-04  | jj/mm/aaaa       |       | 04/03/2027
  2027-03-04  | TT.MM.JJJJ       |       | 04.03.2027
  2027-03-04  | gg.aa.yyyy       |       | 04.03.2027
  2027-03-04  | dd-mm-jj         |       | 04-03-27
  2027-03-04  | ДД.ММ.ГГГГ       |       | 04.03.2027
  2027-03-04  | yyyy年m月d日       |       | 2027年3月4日
  2027-03-04  | jj/mm            |       | !locale
  2027-03-04  | jj/mm            | fr    | 04/03
  2027-03-04  | d mmmm yyyy      |       | 4 March 2027
  2027-03-04  | T. MMMM JJJJ     |       | !locale
  2027-03-04  | TTTT, T. MMMM JJJJ | de  | Donnerstag, 4. März 2027
  2027-03-04  | d mmmm rrrr      | pl    | 4 marca 2027
  2027-03-04  | dd/mm/xxxx       |       | !not a date or number format
  2027-03-04 15:30 | dd-mm-jjjj uu:mm |  | 04-03-2027 15:30
  2027-03-04 15:30 | yyyy-mm-dd"T"hh:mm:ss | | 2027-03-04T15:30:00
  下午 3:30    | hh:mm            |       | 15:30
  2027-03-04 15:30 | yyyy-mm-ddThh:mm |  | 2027-03-04T15:30
  2027-03-04  | yyyy/m/d aaa     | ja    | 2027/3/4 木
  15:30       | h:mm AM/PM       |       | 3:30 PM
  15:30       | dd/mm/yyyy       |       | !not a date
  03/04/2027  | text             |       | 03/04/2027
`),
)('%s in the format %s (%s) is %s', async (cell, format, locale, expected) => {
  expect(await written('', column(cell), { locale: locale || undefined }, `{{a | ${format}}}`)).toEqual(
    resultOf(expected),
  );
});

describe('a run is refused', () => {
  const guarded = (step: string) => `- { ${step}, when: '{{a}}' }`;

  test.each([
    [guarded(`fill: { Stock: '{{a}}' }`), '0 & 12', /"0" may be a value too/],
    [guarded('click: Urgent'), 'kyllä & ei', /also holds "kyllä"/],
    [`- type: { into: Due, text: '{{a}}' }`, '25/12/2027 & 03/04/2027', /swap day and month in "03\/04\/2027"/],
  ])('for %s with %s', async (steps, cells, message) => {
    await expect(open(steps, column(cells))).rejects.toThrow(message);
  });

  test.each([
    [guarded('click: Urgent'), 'ja & nein & '],
    [guarded(`upload: { to: Receipt, files: '{{a}}' }`), 'a.pdf & '],
    [`- type: { into: Due, text: '{{a | mm/dd/yyyy}}' }`, '25/12/2027 & 03/04/2027'],
  ])('but not for %s with %s', async (steps, cells) => {
    expect((await open(steps, column(cells))).table.rows.length).toBeGreaterThan(1);
  });
});

const problemLines = async (csv: string, cause: string) =>
  [...(await open(`- fill: { A: '{{a}}' }`, csv.replaceAll(' / ', '\n'))).table.rows]
    .filter(({ problem }) => problem?.includes(cause))
    .map(({ line }) => line);

test.each([
  ['a;b / Ada;1,50 / Bo;2 / Gesamtsumme;3,50', [4]],
  ['a;b / 甲;100元 / 乙;200元 / 总 计;300元', [4]],
  ['a;b;c / Ada;x;1 / Bo;y;2 / Итого:;;3 / Printed today;;', [4]],
  ['a;b;c / Ada;EUR;10 / Bo;EUR;20 / Total (2 orders);EUR;30', [4]],
  ['a;b;c / Ada;x;1 / Bo;y;2 / ;;3', [4]],
  ['a;b / Ada;10,25 / Bo;20 / Cy;7 / Yhteensä;37,25', [5]],
  ['a;b / Ada;1 / Bo;2 / North total;3 / Cy;4 / Di;5 / South total;9 / Total;12', [4, 7, 8]],
  ['a;b / Ada;10 / Total;25 / Bo;7', []],
  ['a;b / Ada;10 / Bo;20 / Cy;30', []],
  ['a;b;c / 1;Ada;1 / 2;Bo;1 / 3;Cy;', []],
  ['a;b;c / Ada;x;10 / Bo;y;20 / Total Care Ltd;z;45', []],
])('the totals in %s are at %j', async (csv, lines) => {
  expect(await problemLines(csv, 'totals')).toEqual(lines);
});

test('a number that a spreadsheet has shortened is set aside', async () => {
  const csv = 'a;b / 4.00638E+12;1 / 4,00638E+12;5 / 4.006381333931E+12;1 / 1.5E+3;1 / 1;4.00638E+12';
  expect(await problemLines(csv, 'last digits')).toEqual([2, 3]);
});

test.each([
  ['gbk', 'b1b1bea9', '北京'],
  ['shift_jis', '938c8b9e955c', '東京表'],
  ['euc-kr', 'bcadbfef', '서울'],
  ['windows-1251', 'cceef1eae2e0', 'Москва'],
  ['windows-1250', 'a3f3649f', 'Łódź'],
])('a file in %s is refused with its first such cell beside that flag', async (encoding, hex, cell) => {
  const bytes = Buffer.concat([Buffer.from('id,a\r\n1,x\r\n2,'), Buffer.from(hex, 'hex'), Buffer.from('\r\n')]);
  const steps = `- fill: { A: '{{a}}' }`;
  await expect(open(steps, bytes)).rejects.toMatchObject({
    hint: expect.stringMatching(`line 3[^]*--encoding ${encoding} +"${cell}"`),
  });
  expect((await open(steps, bytes, { encoding })).table.rows.at(1)?.cells[1]).toBe(cell);
});
