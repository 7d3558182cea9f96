import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLERK, startBackOffice } from '../django/backoffice.js';
import { confirmed, failed, ok, useBrowser } from '../support/browser.js';

const bench = useBrowser();
let office;

beforeAll(async () => {
  office = await startBackOffice();
  // The first page of results has only one of the two that are called Acme.
  const numbered = (name: string, length: number) => Array.from({ length }, (_, index) => `${name} ${index + 1}`);
  const names = [...numbered('Abel', 19), 'Acme', 'Acme', ...numbered('Customer', 50)];
  office.insert(
    'customer',
    names.map((name, index) => ({ name, email: `${index}@example.org`, since: '2020-01-01', credit_limit: 0 })),
  );
  const page = await bench.open(`${office.origin}/admin/login/`);
  confirmed(await page.fill({ 'Username:': CLERK.username, 'Password:': CLERK.password }));
  confirmed(await page.click('Log in'));
});
afterAll(() => office?.stop());

async function fillInvoice(values: Record<string, string>) {
  const page = await bench.openUnseen(`${office.origin}/admin/office/invoice/add/`);
  const fields = Object.entries(values).map(([find, value]) => ({ find, value }));
  return { page, result: await page.call('browser_fill', { fields }) };
}

test("the admin's autocomplete searches the server, and its date field takes an ISO date", async () => {
  const { page, result } = await fillInvoice({ Number: 'A-1', Customer: 'Customer 47', Date: '2028-05-06' });
  confirmed(result);
  ok(await page.call('browser_click', { find: 'Save' }));
  expect(
    office.sql('select name, date from office_invoice join office_customer as one on one.id = customer_id'),
  ).toEqual([{ name: 'Customer 47', date: '2028-05-06' }]);
});

test.each([
  ['Acme', 'target_ambiguous'],
  ['Customer', 'target_not_found'],
])('it chooses nothing for %j', async (name, code) => {
  const { result } = await fillInvoice({ Customer: name });
  failed(result, code);
  expect(result.fields[0].value).toBe('');
});
