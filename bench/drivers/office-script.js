// What a programmer would write for each job in the Django admin. Arguments: the browser, the site and the job.
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { chromium } from 'playwright-core';

const [executablePath, baseURL, job] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, headless: true });
const page = await browser.newPage({ baseURL });
const rows = () => parse(readFileSync('rows.csv'), { columns: true });
const field = (label) => page.getByLabel(`${label}:`, { exact: true });

async function save() {
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.getByText('was added successfully').waitFor();
}

async function eachPage(model, work) {
  await page.goto(`/admin/office/${model}/`);
  for (const next = page.locator('.paginator .this-page + a'); ; await page.waitForLoadState()) {
    await work(page.locator('#result_list tbody tr'));
    if ((await next.count()) === 0) return;
    await next.click();
  }
}

const JOBS = {
  async customers() {
    for (const row of rows()) {
      await page.goto('/admin/office/customer/add/');
      await field('Name').fill(row.name);
      await field('Email').fill(row.email);
      await field('Country').selectOption({ label: row.country });
      await field('Customer since').fill(row.since);
      await page.getByLabel('Newsletter').setChecked(row.newsletter === 'yes');
      await save();
    }
  },
  async invoices() {
    for (const row of rows()) {
      await page.goto('/admin/office/order/add/');
      await field('Reference').fill(row.reference);
      await field('Shipping').selectOption('Air');
      await field('Due').fill(row.due);
      await page.locator('.field-customer .select2-selection').click();
      await page.locator('.select2-search__field').fill(row.customer);
      await page.getByRole('option', { name: row.customer, exact: true }).click();
      await field('Scan').setInputFiles(row.scan);
      await save();
    }
  },
  async list() {
    const records = [];
    const cellsOf = (lines) => lines.map((line) => [...line.cells].slice(1).map((cell) => cell.innerText));
    await eachPage('customer', async (lines) => records.push(...(await lines.evaluateAll(cellsOf))));
    writeFileSync('out/customers.csv', stringify(records));
  },
  downloads: () =>
    eachPage('attachment', async (lines) => {
      for (const line of await lines.all()) {
        const title = await line.locator('.field-title').innerText();
        const [file] = await Promise.all([page.waitForEvent('download'), line.getByText('Download').click()]);
        await file.saveAs(`out/${title}.txt`);
      }
    }),
};

await page.goto('/admin/login/');
await field('Username').fill('clerk');
await field('Password').fill(process.env.ADMIN_PASSWORD);
await page.getByRole('button', { name: 'Log in' }).click();
await page.getByText('Log out').waitFor();
await JOBS[job]();
await browser.close();
