// A whole flow through each way in: one on a page, and one in a desktop program.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify as toCsv } from 'csv-stringify/sync';
import { stringify as toYaml } from 'yaml';
import { fromBench } from '../drivers/common.js';
import { sidehand } from '../drivers/sidehand.js';
import { flagsFor, withWays } from '../drivers/ways.js';
import { FIELDS } from '../pages.js';

const ROWS = 10;

/** `entered` counts the records that the site or the program has got. */
export const FLOWS = {
  page: {
    title: `${ROWS} rows of ten fields, on a page`,
    row: (index) => Object.fromEntries(FIELDS.map(({ label, value }) => [label, `${value}${index}`])),
    flow: (fill, { site }) => ({
      url: site.url('/form'),
      steps: [{ fill }, { click: 'Submit', commit: true }, { expect: { text: 'Saved' } }],
    }),
    entered: async ({ site }) => (await site.takePosts()).length,
  },
  desktop: {
    title: `${ROWS} rows of four fields, in a GTK program`,
    row: (index) => ({
      Name: `Customer ${index}`,
      Amount: `${index}.50`,
      Kind: 'Goods',
      Paid: index % 2 ? 'yes' : 'no',
    }),
    flow: (fill, { ledger }) => ({
      steps: [
        { app: { name: '/usr/bin/python3', args: [fromBench('../test/native/ledger.py'), ledger] } },
        { fill },
        { click: 'Save', commit: true },
        { expect: { column: 'Customer', within: { Customer: '{{Name}}' } } },
      ],
    }),
    entered: ({ ledger }) => readFileSync(ledger, 'utf8').trim().split('\n').length,
  },
};

export const FLOW_WAYS = { library: 'Library', mcp: 'MCP', http: 'HTTP', run: '`sidehand run`', job: 'A saved job' };

/** Returns the function that runs the flow. The app runs its jobs as `job run` does. */
async function prepare(way, clients, folder, { flow, rows, out }) {
  const { run } = clients.command;
  if (way === 'run') return () => run('run', flow, '--rows', rows, '--out', out, ...flagsFor(folder));
  if (way !== 'job') return () => clients[way].call('run_flow', { flow, rows, out });
  const name = path.basename(path.dirname(flow));
  await run('job', 'add', name, flow, '--rows', rows);
  return () => run('job', 'run', name);
}

export async function flowWays(bench) {
  const env = await bench.desktopOf(sidehand);
  const folder = mkdtempSync(path.join(env.HOME, 'flow-ways-'));
  await withWays(folder, env, async (clients) => {
    for (const [id, kind] of Object.entries(FLOWS)) {
      const table = Array.from({ length: ROWS }, (_, index) => kind.row(index));
      const fill = Object.fromEntries(Object.keys(table[0]).map((column) => [column, `{{${column}}}`]));
      await bench.interleave(Object.keys(FLOW_WAYS), 2, async (way, round) => {
        const own = mkdtempSync(path.join(folder, 'run-'));
        const [flow, rows, out, ledger] = ['flow.yaml', 'rows.csv', 'out', 'ledger'].map((name) =>
          path.join(own, name),
        );
        const place = { site: bench.site, ledger };
        writeFileSync(flow, toYaml({ version: 1, ...kind.flow(fill, place) }));
        writeFileSync(rows, toCsv(table, { header: true }));
        const run = await prepare(way, clients, folder, { flow, rows, out });
        await bench.time(`flow-way-${id}-${way}`, sidehand, round, run);
        assert.equal(await kind.entered(place), ROWS);
      });
    }
  });
}
