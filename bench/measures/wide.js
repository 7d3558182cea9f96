// Each feature through each way in, and how the cost of some grows with the page. All headless.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { bareCdp } from '../drivers/bare-cdp.js';
import { sidehand } from '../drivers/sidehand.js';
import { library, withWays } from '../drivers/ways.js';

const timeout_ms = 300_000;

const fill = (find, value) => ({
  title: `Fill: ${find.toLowerCase()}`,
  where: '/kinds',
  tool: 'browser_fill',
  args: () => ({ fields: [{ find, value }] }),
  shows: /confirmed/,
});

export const FEATURES = {
  text: fill('Text', 'Some text'),
  number: fill('Number', '1234'),
  select: fill('Select', 'Two'),
  checkbox: fill('Checkbox', 'true'),
  date: fill('Date', '2027-03-04'),
  'text-date': fill('Date as text', '2027-03-04'),
  slider: fill('Slider', '35'),
  editor: fill('Editor', 'Some text'),
  verify: {
    title: 'Check a text',
    where: '/ledger?count=100',
    tool: 'browser_verify',
    args: () => ({ expect: [{ text: 'C-99' }] }),
    shows: /ok/,
  },
  table: {
    title: 'Read a table of 100 rows',
    where: '/ledger?count=100',
    tool: 'browser_read',
    args: () => ({ format: 'table' }),
    shows: /C-99/,
  },
  pdf: {
    title: 'Read that table as a PDF',
    where: '/kinds',
    tool: 'browser_read',
    args: (folder) => ({ file: path.join(folder, 'ledger.pdf') }),
    shows: /C-99/,
  },
};

export async function ways(bench) {
  const env = await bench.desktopOf(sidehand);
  const folder = mkdtempSync(path.join(env.HOME, 'ways-'));
  await withWays(folder, env, async (clients) => {
    for (const { call } of Object.values(clients))
      await call('browser_prepare', { url: bench.site.url('/ledger?count=100') });
    await clients.library.call('browser_save', { format: 'pdf', destination_root: folder, name: 'ledger.pdf' });
    for (const [id, { where, tool, args, shows }] of Object.entries(FEATURES)) {
      await bench.interleave(Object.entries(clients), 3, async ([way, { call }], round) => {
        await call('browser_navigate', { url: bench.site.url(where) });
        assert.match(await bench.time(`way-${id}-${way}`, sidehand, round, () => call(tool, args(folder))), shows);
      });
    }
  });
}

/** Each is timed at `size` and at ten times that, on a page that has just been loaded. */
export const GROWING = {
  fields: {
    title: 'Fill all fields, by name',
    size: 20,
    where: '/fields',
    run: (call, count) =>
      call('browser_fill', {
        fields: Array.from({ length: count }, (_, index) => ({ find: `Field ${index}`, value: `Value ${index}` })),
      }),
    shows: /"effect":"confirmed","evidence"/,
  },
  frames: {
    title: 'Click in the last of the frames, by name',
    size: 10,
    where: '/frames',
    run: (call, count) => call('browser_click', { find: `Go ${count - 1}` }),
    shows: /"effect":"confirmed"/,
  },
  save: {
    title: "Save a table's rows",
    size: 2_000,
    where: '/ledger',
    async run(call, count, folder) {
      const out_file = path.join(folder, `${randomUUID()}.csv`);
      await call('browser_read', { format: 'table', out_file });
      return String(readFileSync(out_file, 'utf8').match(/C-\d+/g).length === count);
    },
    shows: /true/,
  },
  find: {
    title: "Find the last of a table's rows",
    size: 2_000,
    where: '/ledger',
    run: (call, count) => call('browser_find_record', { cells: [{ column: 'Code', text: `C-${count - 1}` }] }),
    shows: /"shown":true/,
  },
};

/** What the browser alone takes for the fields: each is selected, and gets its text. */
async function fillBare(bench) {
  const { size, where } = GROWING.fields;
  const client = await bareCdp.start(await bench.desktopOf(bareCdp), { headless: true });
  await bench
    .interleave([size, size * 10], 2, async (count, round) => {
      await client.navigate(bench.site.url(`${where}?count=${count}`));
      await bench.time(`growth-fields-${count}`, bareCdp, round, async () => {
        for (let index = 0; index < count; index++) await client.type({ index }, `Value ${index}`);
      });
    })
    .finally(() => client.close());
}

export async function growth(bench) {
  await fillBare(bench);
  const folder = mkdtempSync(path.join((await bench.desktopOf(sidehand)).HOME, 'growth-'));
  const client = library(folder);
  const call = (tool, args) => client.call(tool, { ...args, timeout_ms });
  try {
    await call('browser_prepare', {});
    for (const [id, { size, where, run, shows }] of Object.entries(GROWING)) {
      await bench.interleave([size, size * 10], 2, async (count, round) => {
        // An outline would read all of the small page ahead of the clock, and only a part of the large one.
        await call('browser_navigate', { url: bench.site.url(`${where}?count=${count}`), new_page_outline: false });
        assert.match(await bench.time(`growth-${id}-${count}`, sidehand, round, () => run(call, count, folder)), shows);
      });
    }
  } finally {
    await client.close();
  }
}
