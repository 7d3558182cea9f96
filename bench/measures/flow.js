// Rows of a CSV file into the ten-field form: `sidehand run` against a Playwright script and bare CDP, all headless.
import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify as toCsv } from 'csv-stringify/sync';
import { stringify as toYaml } from 'yaml';
import { bareCdp } from '../drivers/bare-cdp.js';
import { CHROMIUM, fromBench } from '../drivers/common.js';
import { sidehand, SIDEHAND_CLI } from '../drivers/sidehand.js';
import { FIELDS } from '../pages.js';
import { runCommand, treeMegabytes } from '../processes.js';
import { enterForm } from './side-by-side.js';

const script = { id: 'playwright' };
export const SLOW_ANSWER_MS = 400;

const rowBy = (key, index) => Object.fromEntries(FIELDS.map((field) => [field[key], `${field.value}${index}`]));

function commandFor(driver, { folder, url, count, workers, check }) {
  const [rows, flow, out] = ['rows.csv', 'flow.yaml', 'out'].map((name) => path.join(folder, name));
  const table = Array.from({ length: count }, (_, index) => rowBy('label', index));
  writeFileSync(rows, toCsv(table, { header: true }));
  if (driver === script) return [fromBench('drivers/playwright-script.js'), CHROMIUM, url, rows, workers];
  const fill = Object.fromEntries(FIELDS.map(({ label }) => [label, `{{${label}}}`]));
  const steps = [{ fill }, { click: 'Submit', commit: true }, { expect: { text: 'Saved' } }];
  writeFileSync(flow, toYaml({ version: 1, url, steps, check }));
  const flags = ['--rows', rows, '--out', out, '--workers', workers, '--headless', '--browser', CHROMIUM];
  return [SIDEHAND_CLI, 'run', flow, ...flags];
}

function runBare(bench, env, { count, workers }) {
  let next = 0;
  async function work() {
    const client = await bareCdp.start(env, { headless: true });
    try {
      while (next < count) {
        const values = rowBy('label', next++);
        const fields = FIELDS.map(({ label }) => ({ label, value: values[label] }));
        await enterForm(bench, bareCdp, client, fields);
      }
    } finally {
      await client.close();
    }
  }
  return Promise.all(Array.from({ length: workers }, work));
}

/** Times the whole command, with its start and its report. */
async function enterRows(bench, row, driver, { count, workers, check, form = '/form', memoryOf }) {
  const env = await bench.desktopOf(driver);
  if (driver === bareCdp) await bench.time(row, driver, 1, () => runBare(bench, env, { count, workers }));
  else {
    const folder = mkdtempSync(path.join(env.HOME, 'rows-'));
    const args = commandFor(driver, { folder, url: bench.site.url(form), count, workers, check });
    const peak = await bench.time(row, driver, 1, () => runCommand(args, { env, cwd: folder }, memoryOf));
    bench.record(`${row}-memory`, driver, peak);
  }
  bench.record(`${row}-rows`, driver, count);
  const sorted = (posts) => posts.map((post) => JSON.stringify(post)).sort();
  const expected = Array.from({ length: count }, (_, index) => rowBy('name', index));
  assert.deepEqual(sorted(await bench.site.takePosts()), sorted(expected), 'The site did not get each row once.');
}

export async function flow(bench) {
  const drivers = [sidehand, script, bareCdp].filter(({ id }) => bench.options.drivers.includes(id));
  for (const workers of [1, 2]) {
    await bench.interleave(drivers, 2, (driver) =>
      enterRows(bench, `flow-${workers}`, driver, { count: bench.options.rows, workers }),
    );
  }
}

/** The site takes 400 ms for each answer, so workers mostly wait. The memory is that of Node and its browsers. */
export async function slowSite(bench) {
  const drivers = [sidehand, script].filter(({ id }) => bench.options.drivers.includes(id));
  const run = {
    count: bench.options.rows * 2,
    workers: 8,
    form: `/form?delay=${SLOW_ANSWER_MS}`,
    memoryOf: treeMegabytes,
  };
  await bench.interleave(drivers, 2, (driver) => enterRows(bench, 'flow-slow', driver, run));
}

/** Every field of every row is compared, in one list. */
export async function checkedFlow(bench) {
  const check = { url: '/customers', find: { Email: '{{Email}}' } };
  const runs = [['flow-unchecked'], ['flow-checked', check]];
  await bench.interleave(runs, 3, ([row, check]) =>
    enterRows(bench, row, sidehand, { count: bench.options.rows * 2, workers: 1, check }),
  );
}

export function longFlow(bench) {
  return enterRows(bench, 'flow-long', sidehand, { count: bench.options.rows * 10, workers: 2 });
}
