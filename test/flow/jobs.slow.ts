// The example flows, on a stock Django admin. Its database is the judge.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { convertBinary } from '@borgar/xlsx-convert';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { CLERK, startBackOffice } from '../django/backoffice.js';
import { pdfText } from '../support/pdf.js';
import { resultsIn, scratch, sidehand } from './support.js';

vi.setConfig({ testTimeout: 240_000 });
const { folder, write } = scratch();
const example = (name: string) => path.resolve('examples/back-office', name);
let office;

beforeAll(async () => void (office = await startBackOffice()));
beforeEach(() => office.clear());
afterAll(() => office.stop());

async function run(flow: string, out: string, ...flags: string[]) {
  const secrets = write('secrets.env', `ADMIN_PASSWORD=${CLERK.password}\nADMIN_PASSWORD_ORIGINS=${office.origin}`);
  const common = ['--out', out, '--origin', office.origin, '--secrets', secrets, '--headless'];
  const { code, output } = await sidehand(['run', example(flow), ...common, ...flags], { cwd: folder }).ended;
  return { code, output, out: path.join(folder, out), rows: () => resultsIn(path.join(folder, out)) };
}

const customers = (columns: string) =>
  office.sql(`select ${columns} from office_customer order by name`).map(Object.values);
const KNOWN = [
  { name: 'Müller GmbH', email: 'info@mueller.example', phone: '+49 30 1234', credit_limit: 12000 },
  { name: 'Nordlys AS', email: 'post@nordlys.example', phone: '+47 22 12 34 56', credit_limit: 700 },
  { name: 'Nordlys AS Holding', email: 'x.post@nordlys.example', phone: '', credit_limit: 1 },
];

test('rows that the site rejects fail in its own words, and are entered once they are corrected', async () => {
  const rows = write('customers.csv', readFileSync(example('customers.csv')));
  const first = await run('enter-customers.yaml', 'customers', '--rows', rows);
  expect(
    first.rows().map(({ status, error }) => [status, error]),
    first.output,
  ).toEqual([
    ['done', ''],
    ['failed', expect.stringContaining('"Credit limit: A credit limit above 50,000 needs approval."')],
    ['done', ''],
    ['failed', expect.stringContaining('"Phone: A phone number starts with + or 0."')],
    ['failed', expect.stringMatching(/Email.*(valid email address|@)/)],
  ]);

  const corrected = (text: string) =>
    text.replace('80000', '8000').replace('7946', '020 7946').replace('sales.prairie', 'sales@prairie');
  writeFileSync(rows, corrected(readFileSync(rows, 'utf8')));
  const second = await run('enter-customers.yaml', 'customers', '--rows', rows, '--resume');
  expect([second.code, second.output]).toEqual([0, expect.stringContaining('5 done')]);
  expect(customers('name, phone, country, since, credit_limit')).toEqual([
    ['Atelier Roux', '06 12 34 56 78', 'FR', '2026-01-25', 8000],
    ['Harbour Ltd', '020 7946 0018', 'GB', null, 5000],
    ['Müller GmbH', '+49 30 1234', 'DE', '2025-02-01', 12000],
    ['Nordlys AS', '+47 22 12 34 56', 'NO', '2027-04-03', 0],
    ['Prairie Inc', '', 'US', '2024-12-11', null],
  ]);
  expect(readFileSync(path.join(second.out, 'report.html'), 'utf8')).toContain('5 of 5 rows done');
});

test('a record is updated if it exists and created if not, and empty cells change nothing', async () => {
  office.insert('customer', KNOWN);
  const { rows, output } = await run('update-customers.yaml', 'changes', '--rows', example('changes.csv'));
  expect(
    rows().map(({ error, branch }) => error || branch.split(' ')[0]),
    output,
  ).toEqual(['then', 'else', 'then']);
  expect(customers('name, phone, credit_limit')).toEqual([
    ['Kestrel BV', '+31 20 123 4567', 2500],
    ['Müller GmbH', '+49 30 1234', 0],
    ['Nordlys AS Holding', '', 1],
    ['Nordlys Fisk AS', '+47 55 00 11 22', 700],
  ]);
});

test('the rows of an invoice become its lines', async () => {
  office.insert('customer', KNOWN);
  const { rows, output } = await run('enter-invoices.yaml', 'invoices', '--rows', example('invoices.csv'));
  expect(
    rows().map(({ status, error }) => error || status),
    output,
  ).toEqual(['done', 'done', 'done', 'done']);
  const lines = office.sql(`select number, name, date, description, quantity, unit_price from office_line l
    join office_invoice i on i.id = invoice_id join office_customer c on c.id = customer_id order by l.id`);
  expect(lines.map(Object.values)).toEqual([
    ['INV-1001', 'Müller GmbH', '2027-03-04', 'Desk', 2, 349],
    ['INV-1001', 'Müller GmbH', '2027-03-04', 'Lamp', 4, 39.9],
    ['INV-1001', 'Müller GmbH', '2027-03-04', 'Assembly', 1, 1200],
    ['INV-1002', 'Nordlys AS', '2027-03-05', 'Delivery', 1, 25],
  ]);
});

test("each attachment of a paged list is downloaded, and next week's run takes only the new ones", async () => {
  const attach = (numbers: number[]) =>
    office.insert(
      'attachment',
      numbers.map((n) => ({
        reference: `A-${n}`,
        title: `Scan ${n}`,
        file: n === 4 ? '' : office.store(`f${n}.${n % 2 ? 'txt' : 'csv'}`, `file ${n}`),
      })),
    );
  const saved = (out: string) =>
    readdirSync(out)
      .filter((name) => name.startsWith('Scan'))
      .sort()
      .map((name) => `${name}: ${readFileSync(path.join(out, name))}`);
  const files = (numbers: number[]) => numbers.map((n) => `Scan ${n}.${n % 2 ? 'txt' : 'csv'}: file ${n}`);

  attach([1, 2, 3, 4, 5, 6, 7]);
  const first = await run('download-attachments.yaml', 'attachments');
  expect(first.output).toContain('7 done; 6 files saved; 1 step skipped');
  expect(first.output).not.toMatch(/commit|twice/);
  expect(first.rows().find(({ Reference }) => Reference === 'A-4')).toMatchObject({
    files: '',
    skipped: expect.stringContaining('download'),
  });

  office.sql(`delete from office_attachment where reference = 'A-1'`);
  attach([8, 9]);
  const second = await run('download-attachments.yaml', 'attachments', '--resume');
  expect([second.code, second.output]).toEqual([0, expect.stringMatching(/2\/2 rows[^]*9 done; 8 files saved/)]);
  expect(saved(second.out)).toEqual(files([1, 2, 3, 5, 6, 7, 8, 9]));

  const listed = second.rows();
  office.clear();
  const third = await run('download-attachments.yaml', 'attachments', '--resume');
  expect([third.code, new Set(third.rows())], third.output).toEqual([0, new Set(listed)]);
});

test('a list that is empty, and so has no table, gives no rows', async () => {
  const { code, output } = await run('download-attachments.yaml', 'no-attachments');
  expect([code, output]).toEqual([0, expect.stringMatching(/no rows/i)]);
});

test('a paged table of 300 records becomes a workbook of text cells', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `=Customer ${String(index).padStart(3, '0')}`);
  office.insert(
    'customer',
    names.map((name, index) => ({ name, email: `c${index}@example.org`, phone: `+49 30 ${index}` })),
  );
  const { code, output, out } = await run('export-customers.yaml', 'export');
  expect(code, output).toBe(0);
  const [{ cells }] = (await convertBinary(readFileSync(path.join(out, 'customers.xlsx')), 'a.xlsx')).sheets;
  const column = (letter: string) =>
    Object.entries(cells)
      .filter(([address]) => address.startsWith(letter))
      .map(([, { v, f }]) => f ?? v);
  expect(column('A')).toEqual(['Name', ...names]);
  expect(column('C')).toEqual(['Phone', ...names.map((_, index) => `+49 30 ${index}`)]);
});

test('each invoice of a paged list becomes a PDF', async () => {
  office.insert('customer', [{ ...KNOWN[0], id: 1 }]);
  const numbers = [1, 2, 3, 4, 5, 6, 7].map((n) => `2027/${n}`);
  office.insert(
    'invoice',
    numbers.map((number) => ({ number, customer_id: 1 })),
  );
  const { code, output, out } = await run('print-invoices.yaml', 'printed');
  expect(code, output).toBe(0);
  const printed = readdirSync(path.join(out, 'invoices'))
    .sort()
    .map((name) => [name, pdfText(path.join(out, 'invoices', name))]);
  expect(printed).toEqual(
    numbers.map((number) => [
      `${number.replace('/', '_')}.pdf`,
      expect.stringContaining(`Invoice ${number} For Müller GmbH`),
    ]),
  );
});
