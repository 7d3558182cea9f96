import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeSheet } from '../../src/browser/files/sheets.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { readRows } from '../../src/flow/rows/read.js';
import { flowOf, scratch } from './support.js';

const { write } = scratch();
const flowUsing = (template: string) => loadFlow(write('flow.yaml', flowOf(`- fill: { A: "${template}" }`)));
const flow = flowUsing('{{full_name}} {{zip}}');
async function tableOf(...args: Parameters<typeof readRows>) {
  const table = await readRows(...args);
  return { ...table, rows: [...table.rows] };
}
const read = (name: string, content: string | Buffer, options = {}) => tableOf(flow, write(name, content), options);
const CLEAN = [
  ['Müller, Ada', '00123'],
  ['Bo €', '10115'],
];

describe('rows as people save them', () => {
  test.each([
    ['a.csv', 'full_name,zip\n"Müller, Ada",00123\nBo €,10115'],
    ['a.CSV', '\ufeffsep=;\r\nFull Name ;ZIP;\r\nMüller, Ada;00123;\r\n;;\r\n\r\nBo €;10115;\r\n'],
    ['a.csv', 'Claims, March\rExported by "the system"\r\rfull-name, zip\r"Müller, Ada", 00123\r Bo € ,10115\r'],
    ['a.txt', Buffer.from('\ufefffull name\tzip\r\nMüller, Ada\t00123\r\nBo €\t10115\r\n', 'utf16le')],
    ['a.json', '{"rows": [{"full_name": "Mu\\u0308ller, Ada", "zip": "00123"}, {"ZIP": 10115, "Full name": "Bo €"},]}'],
    ['a.jsonl', '{"full_name": "Müller, Ada", "zip": "00123"}\r\n\r\n{"full_name": "Bo €", "zip": 10115}\r\n'],
  ])('%s %#', async (name, content) => {
    const { rows } = await read(name, content);
    expect(rows.map(({ cells, problem }) => problem ?? cells)).toEqual(CLEAN);
  });

  test('an empty cell between tabs keeps its place', async () => {
    expect((await read('a.tsv', 'a\tfull_name\tzip\n\t\t1\n')).rows[0].cells).toEqual(['', '', '1']);
  });

  test('an encoding that is not UTF-8 has to be named', async () => {
    const bytes = Buffer.from('full_name;zip\nM\xfcller, Ada;00123\nBo \x80;10115\n', 'latin1');
    await expect(read('a.csv', bytes)).rejects.toMatchObject({ hint: expect.stringContaining('--encoding') });
    expect((await read('a.csv', bytes, { encoding: 'windows-1252' })).rows.map(({ cells }) => cells)).toEqual(CLEAN);
  });

  test('an East Asian encoding is read, and an unknown one is named', async () => {
    const bytes = Buffer.from('full_name,zip\n\x93\x8c,1', 'latin1');
    expect((await read('a.csv', bytes, { encoding: 'shift_jis' })).rows[0].cells).toEqual(['東', '1']);
    await expect(read('a.csv', bytes, { encoding: 'ansi' })).rejects.toThrow('There is no encoding ansi');
  });

  test('a long number in JSON keeps its digits', async () => {
    const { rows } = await read('a.json', '[{"full_name": 1.50, "zip": 12345678901234567890}]');
    expect(rows[0].cells).toEqual(['1.50', '12345678901234567890']);
  });

  test('a workbook gives what its sheet shows, with dates in ISO form', async () => {
    const { columns, rows } = await tableOf(flowUsing('{{name}} {{amount}}'), 'test/flow/claims.xlsx');
    expect(columns).toEqual(['Name', 'Zip', 'Born', 'Amount', 'Team', 'At']);
    expect(rows.map(({ cells, problem }) => problem ?? cells)).toEqual([
      ['Ada', '00123', '1990-03-04', '0.3', 'North', '09:30'],
      ['Bo', '10115', '1985-12-25', '20.00', 'North', '2027-04-03 17:05'],
      expect.stringContaining('never calculated'),
    ]);
  });

  test('a row that is not one is set aside with its line', async () => {
    const { rows } = await read('a.csv', 'full_name,zip\n"A\nB",1\nMüller, Ada,2\nC\nD,#N/A\nTotal,3\n');
    expect(rows.map(({ line, problem }) => [line, problem])).toEqual([
      [2, undefined],
      [4, expect.stringContaining('3 cell')],
      [5, expect.stringContaining('1 cell')],
      [6, expect.stringContaining('#N/A')],
      [7, expect.stringContaining('totals')],
    ]);
  });

  test.each([
    ['a.csv', 'name,zip\nA,1', /flow.yaml:4: There is no column "full_name"/],
    ['a.csv', 'full_name,zip,ZIP\nA,1,2', /two columns named "zip"/],
    ['a.csv', 'full_name,zip\n"A,1\nB,2', /Quote Not Closed/],
    ['a.csv', 'Ada,75001', /There is no column "full_name"/],
    ['a.jsonl', '{"zip": 1}\n{"zip": 2}\n{"zip"', /Line 3 is not valid JSON/],
    ['a.xlsx', 'not a workbook', /not a readable workbook/],
  ])('%s %j is refused with the cause', async (name, content, message) => {
    await expect(read(name, content)).rejects.toThrow(message);
  });

  test.each([
    ['a.csv', ''],
    ['a.csv', 'full_name,zip\r\n,\r\n'],
    ['a.json', '[]'],
  ])('%s %j has no rows, which is no mistake', async (name, content) => {
    expect(await read(name, content)).toHaveProperty('rows.length', 0);
  });
});

test('no cell of a CSV runs as a formula, whichever separator the spreadsheet expects', async () => {
  const file = write('out.csv', '');
  await writeSheet(file, 'csv', [['=1+1', '@x', '-5', 'a;=1', '+49 30 1234', '+49-30-1234']]);
  expect(readFileSync(file, 'utf8')).toBe("\ufeff'=1+1,'@x,-5,\"a;=1\",+49 30 1234,'+49-30-1234\n");
});

test.each(['csv', 'xlsx', 'json'] as const)('a %s file of ours reads back as it was written', async (format) => {
  const values = [
    '+49 30 1234',
    '+49-30',
    '=1+1',
    "'=1",
    "'t Hooft",
    '007',
    '1e5',
    'a\n"b" <&>',
    '_x0041_',
    'a\u0001b',
    '😀',
  ];
  const file = write(`ours.${format}`, '');
  await writeSheet(file, format, [['full_name', 'zip'], ...values.map((value) => [value, '1'])]);
  expect((await tableOf(flow, file)).rows.map(({ cells }) => cells[0])).toEqual(values);
});

test('a cell too long for a workbook is an error that names its row', async () => {
  const writing = writeSheet(write('long.xlsx', ''), 'xlsx', [['note'], ['short'], ['x'.repeat(40_000)]]);
  await expect(writing).rejects.toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining('row 3') });
});

test("results given back as rows have their own columns again, and not the run's", async () => {
  const file = write('results.csv', 'name,input_status,status,error,files\nAda,gold,done,,a.pdf\nBo,new,failed,No,');
  expect(await tableOf(flowUsing('{{name}} {{status}}'), file)).toMatchObject({
    columns: ['name', 'status'],
    rows: [{ cells: ['Ada', 'gold'] }, { cells: ['Bo', 'new'] }],
    enteredBefore: 1,
  });
});
