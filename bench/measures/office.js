// Four jobs in a stock Django admin: `sidehand run` against a Playwright script, and against their page loads alone.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify as toCsv } from 'csv-stringify/sync';
import { stringify as toYaml } from 'yaml';
import { CLERK, startBackOffice } from '../../test/django/backoffice.js';
import { bareCdp } from '../drivers/bare-cdp.js';
import { CHROMIUM, fromBench } from '../drivers/common.js';
import { sidehand, SIDEHAND_CLI } from '../drivers/sidehand.js';
import { runCommand } from '../processes.js';

const script = { id: 'playwright' };
const SAVE = [{ click: 'Save', commit: true }, { expect: { text: 'was added successfully' } }];
const SETUP = [
  { navigate: '/admin/login/' },
  { fill: { Username: CLERK.username, Password: { secret: 'ADMIN_PASSWORD' } } },
  { click: 'Log in' },
  { expect: { text: 'Log out' } },
];

const times = (count, make) =>
  Array.from({ length: count }, (_, index) => make(String(index + 1).padStart(3, '0'), index));
const customer = (id) => ({ name: `Customer ${id}`, email: `c${id}@example.com` });
const saved = (folder, name) => readFileSync(path.join(folder, 'out', name), 'utf8');

/** A script that sends the page's form with these values, and a file if it takes one. */
const submit = (values) => `{
  const form = document.querySelector('#login-form, #content-main form');
  for (const [name, value] of Object.entries(${JSON.stringify(values)})) {
    const field = form.elements[name];
    if (field.matches('.admin-autocomplete')) field.add(new Option('', value));
    if (field.type === 'checkbox') field.checked = value;
    else if (field.type !== 'file') field.value = value;
    else {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['scan'], value));
      field.files = transfer.files;
    }
  }
  form.submit();
}`;

/** `seed` fills the database, `bare` makes only the job's requests, and `verify` throws unless the job was done. */
export const OFFICE_JOBS = {
  customers: {
    title: '30 customers: text, select, date, checkbox',
    model: 'customer/add',
    rows: times(30, (id, index) => ({
      ...customer(id),
      country: 'Norway',
      since: '2026-03-14',
      newsletter: index % 2 ? 'yes' : 'no',
    })),
    steps: [
      {
        fill: {
          Name: '{{name}}',
          Email: '{{email}}',
          Country: '{{country}}',
          'Customer since': '{{since}}',
          Newsletter: '{{newsletter}}',
        },
      },
      ...SAVE,
    ],
    async bare(client, url) {
      for (const row of this.rows) {
        await client.navigate(url);
        await client.leave(submit({ ...row, country: 'NO', newsletter: row.newsletter === 'yes' }));
      }
    },
    verify(site) {
      const expected = this.rows.map((row) => ({
        ...row,
        country: 'NO',
        newsletter: Number(row.newsletter === 'yes'),
      }));
      assert.deepEqual(
        site.sql('select name, email, country, since, newsletter from office_customer order by 1'),
        expected,
      );
    },
  },
  invoices: {
    title: '20 invoices: autocomplete, upload',
    model: 'order/add',
    seed: (site) =>
      site.insert(
        'customer',
        times(60, (id) => ({ id: Number(id), ...customer(id) })),
      ),
    rows: times(20, (id) => ({
      reference: `R-${id}`,
      due: '2027-05-20',
      customer: customer(String(Number(id) + 40).padStart(3, '0')).name,
      scan: 'scan.txt',
    })),
    steps: [
      { fill: { Reference: '{{reference}}', Shipping: 'Air', Due: '{{due}}', Customer: '{{customer}}' } },
      { upload: { to: 'Scan', files: '{{scan}}' } },
      ...SAVE,
    ],
    async bare(client, url) {
      for (const row of this.rows) {
        await client.navigate(url);
        const query = new URLSearchParams({
          term: row.customer,
          app_label: 'office',
          model_name: 'order',
          field_name: 'customer',
        });
        const id = await client.evaluate(
          `fetch('/admin/autocomplete/?${query}').then((found) => found.json()).then(({ results }) => results[0].id)`,
        );
        await client.leave(submit({ ...row, shipping: 'Air', customer: id }));
      }
    },
    verify(site) {
      const orders =
        site.sql(`select reference, due, name as customer, iif(scan like 'scans/scan%', 'scan.txt', scan) as scan
        from office_order join office_customer on office_customer.id = customer_id order by 1`);
      assert.deepEqual(orders, this.rows);
    },
  },
  list: {
    title: 'A paged table of 300 records',
    model: 'customer',
    seed: (site) => site.insert('customer', times(300, customer)),
    steps: [{ table: { from: 'Email', pages: 'all', as: 'customers.csv' } }],
    async bare(client, url) {
      for (let page = 1; page <= 12; page++) await client.navigate(`${url}?p=${page}`);
    },
    verifyFiles: (folder) =>
      assert.deepEqual(
        saved(folder, 'customers.csv').match(/c\d+@example.com/g),
        times(300, (id) => customer(id).email),
      ),
  },
  downloads: {
    title: '20 downloads from a paged list',
    model: 'attachment',
    seed: (site) =>
      site.insert(
        'attachment',
        times(20, (id) => ({ reference: `A-${id}`, title: `File ${id}`, file: site.store(`${id}.txt`, id) })),
      ),
    flow: { rows: { table: 'Reference', pages: 'all' }, key: 'Reference' },
    steps: [{ download: { from: { name: 'Download', within: '{{Reference}}' }, as: '{{Title}}.txt' } }],
    async bare(client, url) {
      for (let page = 1; page <= 4; page++) {
        await client.navigate(`${url}?p=${page}`);
        await client.evaluate(
          `(async () => { for (const { href } of document.querySelectorAll('.field-link a')) await (await fetch(href)).text() })()`,
        );
      }
    },
    verifyFiles: (folder) => times(20, (id) => assert.equal(saved(folder, `File ${id}.txt`), id)),
  },
};

async function runBare(env, origin, url, job) {
  const client = await bareCdp.start(env, { headless: true });
  try {
    await client.navigate(`${origin}/admin/login/`);
    await client.leave(submit({ ...CLERK, next: '/admin/' }));
    await job.bare(client, url);
  } finally {
    await client.close();
  }
}

/** Writes the job's files into `folder`, and returns the command that does it there. */
export function commandFor(driver, id, { origin, url, folder }) {
  const { rows, steps, flow } = OFFICE_JOBS[id];
  const write = (name, text) => writeFileSync(path.join(folder, name), text);
  write('scan.txt', 'scan');
  if (rows) write('rows.csv', toCsv(rows, { header: true }));
  if (driver.id === script.id) {
    mkdirSync(path.join(folder, 'out'), { recursive: true });
    return [fromBench('drivers/office-script.js'), CHROMIUM, origin, id];
  }
  write('flow.yaml', toYaml({ version: 1, url, ...flow, setup: SETUP, steps }));
  write('secrets.env', `ADMIN_PASSWORD=${CLERK.password}\nADMIN_PASSWORD_ORIGINS=${origin}\n`);
  const flags = ['--secrets', 'secrets.env', '--out', 'out', '--headless', '--browser', CHROMIUM];
  return [SIDEHAND_CLI, 'run', 'flow.yaml', ...(rows ? ['--rows', 'rows.csv'] : []), ...flags];
}

async function measure(bench, id) {
  const job = OFFICE_JOBS[id];
  const site = await startBackOffice();
  const { origin } = site;
  const url = `${origin}/admin/office/${job.model}/`;
  const drivers = [sidehand, script, bareCdp].filter((driver) => bench.options.drivers.includes(driver.id));
  await bench
    .interleave(drivers, 3, async (driver, round) => {
      site.sql('delete from office_order');
      site.clear();
      job.seed?.(site);
      const env = { ...(await bench.desktopOf(driver)), ADMIN_PASSWORD: CLERK.password };
      if (driver === bareCdp) await bench.time(id, driver, round, () => runBare(env, origin, url, job));
      else {
        const folder = mkdtempSync(path.join(env.HOME, 'job-'));
        const args = commandFor(driver, id, { origin, url, folder });
        await bench.time(id, driver, round, () => runCommand(args, { env, cwd: folder }));
        job.verifyFiles?.(folder);
      }
      job.verify?.(site);
    })
    .finally(() => site.stop());
}

export const office = Object.fromEntries(Object.keys(OFFICE_JOBS).map((id) => [id, (bench) => measure(bench, id)]));
