// A folder of PDFs goes into a stock Django admin. Its database and its files are the judge.
import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLERK, startBackOffice } from '../django/backoffice.js';
import { resultsIn, sidehand } from '../flow/support.js';
import { useBrowser } from '../support/browser.js';
import { drawPdfs, grid, printPdf } from './pdfs.js';

const bench = useBrowser();
let office;
beforeAll(async () => void (office = await startBackOffice()));
afterAll(() => office.stop());

const BILLS = Array.from({ length: 20 }, (_, index) => ({
  number: `00${index + 1}`,
  supplier: index % 2 ? 'Müller & Söhne GmbH' : '北京东方贸易有限公司',
  date: new Date(Date.UTC(2027, 2, index + 1)),
  total: 990.5 + index * 7,
}));

test('twenty bills from two programs are entered with their files and checked, and each bad file fails by itself', async () => {
  const inbox = (name: string) => path.join(bench.folder, 'inbox', name);
  mkdirSync(inbox(''));
  for (const [index, { number, supplier, date, total }] of BILLS.entries()) {
    const file = inbox(`bill ${number}.pdf`);
    if (index % 2) {
      const [day, sum] = [
        date.toLocaleDateString('de', { timeZone: 'UTC' }),
        total.toLocaleString('de', { style: 'currency', currency: 'EUR' }),
      ];
      const head = `<table><tr><th>Supplier<td>${supplier}<th>Invoice number<td>${number}<tr><th>Contact<td>Sales<th>Invoice date<td>${day}</table>`;
      await printPdf(
        bench,
        `${head}<table style="break-before: page"><tr><td>Subtotal<td>1,00 €<tr><th>Total<td>${sum}</table>`,
        file,
      );
    } else {
      const [day, sum] = [
        date.toLocaleDateString('en', { dateStyle: 'long', timeZone: 'UTC' }),
        total.toLocaleString('en', { minimumFractionDigits: 2 }),
      ];
      drawPdfs({
        [file]: {
          pages: [
            grid('!Invoice number|!Invoice date|!Supplier', `${number}|${day}|${supplier}`, '', '', `Total: ${sum}`),
          ],
        },
      });
    }
  }
  const head = ['Invoice number: 9', 'Supplier: Acme', 'Invoice date: 2027-01-05'];
  drawPdfs({
    [inbox('scan.PDF')]: { pages: [[]] },
    [inbox('twice.pdf')]: { pages: [grid(...head, 'Total: 5.00'), grid('Total: 6.00')] },
    [inbox('unclear.pdf')]: { pages: [grid(...head.slice(0, 2), 'Invoice date: 03/04/2027', 'Total: 5.00')] },
  });
  bench.file('inbox/copy.pdf', readFileSync(inbox('bill 001.pdf')));
  const flow = bench.file('enter-bills.yaml', readFileSync('examples/back-office/enter-bills.yaml'));
  const secrets = bench.file(
    'secrets.env',
    `ADMIN_PASSWORD=${CLERK.password}\nADMIN_PASSWORD_ORIGINS=${office.origin}`,
  );
  const flags = ['--out', 'run', '--resume', '--origin', office.origin, '--secrets', secrets, '--headless'];
  const run = () => sidehand(['run', flow, ...flags], { cwd: bench.folder }).ended;

  const { output } = await run();
  const results = resultsIn(path.join(bench.folder, 'run'));
  expect(
    results.map(({ status, check, error }) => check || `${status}: ${error}`),
    output,
  ).toEqual([
    ...BILLS.map(() => 'matches'),
    expect.stringMatching(/^failed: .*scan/),
    'failed: 2 values go by "Total": "5.00" on page 1, "6.00" on page 2.',
    expect.stringMatching(/^failed: .*--date-order/),
  ]);
  expect(results[1].found_on).toBe('number: page 1; supplier: page 1; date: page 1; total: page 2');
  expect(output).toMatch(/copy\.pdf is a copy of .*bill 001\.pdf[^]*scan\.PDF, failed/);

  // A file is known by its content, whatever it is called, and may leave the folder.
  renameSync(inbox('bill 002.pdf'), inbox('renamed.pdf'));
  renameSync(inbox('bill 003.pdf'), path.join(bench.folder, 'filed.pdf'));
  expect((await run()).output).toContain('20 done, 3 failed');
  const stored = office.sql('select * from office_bill order by id');
  expect(
    stored.map(({ number, supplier, date, total }) => ({ number, supplier, date: new Date(date), total })),
  ).toEqual(BILLS);
  expect(readFileSync(path.join(office.media, stored[1].document))).toEqual(readFileSync(inbox('renamed.pdf')));
}, 240_000);
