import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Bench } from './bench.js';
import { CHROMIUM, fromBench } from './drivers/common.js';
import { DRIVERS } from './drivers/index.js';
import { MEASURES } from './measures/index.js';
import { writeDocument } from './report/document.js';
import { printResults } from './report/terminal.js';
import { startSite } from './site.js';

const RESULTS = fromBench('../.cache/bench.json');

function count(given) {
  if (!/^[1-9]\d*$/.test(given)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(given);
}

const someOf = (flag, what, names) => new Option(`${flag} <names...>`, what).choices(names).default(names, 'all');

const options = new Command('npm run bench --')
  .description('Measures Sidehand and its peers side by side.')
  .addOption(someOf('--measures', 'what to measure', Object.keys(MEASURES)))
  .addOption(
    someOf(
      '--drivers',
      'who takes part in the comparisons',
      DRIVERS.map(({ id }) => id),
    ),
  )
  .option('--rounds <count>', "timed rounds (default: each measure's own)", count)
  .option('--elements <count>', 'the largest generated page', count, 500_000)
  .option('--rows <count>', 'the rows of a flow; checked-flow takes twice and long-flow ten times as many', count, 50)
  .option('--no-rest', 'do not wait for an idle machine before each sample')
  .option('--show', 'print what each driver returned')
  .option('--write', 'put the latest figures of every measure into docs/performance.md and its chart')
  .parse()
  .opts();

const drivers = DRIVERS.filter(({ id }) => options.drivers.includes(id));
const bench = new Bench(await startSite(), drivers, options);

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => bench.closeClients().finally(() => process.exit(130)));
}

const results = {
  machine: {
    cpu: os.cpus()[0].model,
    cores: os.availableParallelism(),
    node: process.version,
    chromium: /[\d.]+/.exec(execFileSync(CHROMIUM, ['--version'], { stdio: 'pipe' }))[0],
  },
  drivers: DRIVERS.map(({ id, name, version, isFloor }) => ({ id, name, version, isFloor })),
  samples: bench.samples,
};
const earlier = existsSync(RESULTS) ? JSON.parse(readFileSync(RESULTS, 'utf8')).samples : {};
const latest = () => ({ ...results, samples: { ...earlier, ...results.samples } });

function save() {
  mkdirSync(path.dirname(RESULTS), { recursive: true });
  writeFileSync(RESULTS, JSON.stringify(latest()));
}

for (const name of options.measures) {
  console.error(`${Math.round(process.uptime())} s: measuring ${name}`);
  try {
    await MEASURES[name](bench);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  await bench.closeClients();
  save();
}

printResults(results);
if (options.write && !process.exitCode) await writeDocument(latest());
// The desktops would keep the process alive.
process.exit();
