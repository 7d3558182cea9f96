// What a programmer would write in place of a flow. Arguments: the browser, the form's URL, a CSV file, the workers.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { chromium } from 'playwright-core';

const [executablePath, url, file, workers] = process.argv.slice(2);
const rows = parse(readFileSync(file), { columns: true });
const browser = await chromium.launch({ executablePath, headless: true });

async function work() {
  const page = await browser.newPage();
  for (let row; (row = rows.shift());) {
    await page.goto(url);
    for (const [label, value] of Object.entries(row)) await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole('button', { name: 'Submit' }).click();
    await page.getByText('Saved').waitFor();
  }
}

await Promise.all(Array.from({ length: Number(workers) }, work));
await browser.close();
