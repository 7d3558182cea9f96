// Rewrites the tables of docs/performance.md, which stand between marks, and its chart. The prose is left alone.
import { readFileSync, writeFileSync } from 'node:fs';
import * as prettier from 'prettier';
import { fromBench } from '../drivers/common.js';
import { WAYS } from '../drivers/ways.js';
import { FLOW_WAYS, FLOWS } from '../measures/flow-ways.js';
import { SLOW_ANSWER_MS } from '../measures/flow.js';
import { OUTCOMES } from '../measures/live.js';
import { OFFICE_JOBS } from '../measures/office.js';
import { PHASES } from '../measures/profile.js';
import { SIZES, TABLE_ROWS } from '../measures/scale.js';
import { FEATURES, GROWING } from '../measures/wide.js';
import { chartOf } from './chart.js';
import { COMPARED, figureOf, format, ratioOf } from './figures.js';

const DOCUMENT = fromBench('../docs/performance.md');
const CHART = fromBench('../docs/performance.svg');

const table = (head, ...rows) =>
  [head, head.map((_, column) => (column ? '--:' : '---')), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** Each throws if a measure that it needs has not been run. */
function blocksOf(results) {
  const { cpu, cores, node, chromium } = results.machine;
  function figure(row, driver) {
    if (!(row in results.samples)) throw new Error(`${row} was not measured`);
    return figureOf(results, row, driver);
  }
  const cell = (row, driver) => format(figure(row, driver));
  const compared = ({ id, title, unit }) => {
    const absent = agents.find((driver) => figure(id, driver.id) === undefined);
    if (absent) throw new Error(`${id} was not measured for ${absent.name}`);
    const cells = results.drivers.map((driver) => cell(id, driver.id));
    return [`${title}, ${unit}`, ...cells, ratioOf(results, id).toFixed(2)];
  };
  const whole = (title, id) => [
    title,
    ...['outline', 'text'].flatMap((how) => [cell(`whole-${how}-${id}-calls`), cell(`whole-${how}-${id}`)]),
  ];
  const flow = (title, row, driver) => {
    const [rows, ms] = [figure(`${row}-rows`, driver), figure(row, driver)];
    return [title, format(rows), format(ms / 1000), format((rows * 1000) / ms), cell(`${row}-memory`, driver)];
  };
  const beside = (title, row, limit = figure(row, 'cdp')) => {
    const [ours, script] = [figure(row), figure(row, 'playwright')];
    return [
      title,
      ...[ours, script, limit].map((ms) => format(ms / 1000)),
      (script / ours).toFixed(2),
      (script / limit).toFixed(2),
    ];
  };
  const grown = (title, id, driver) => {
    const { size } = GROWING[id];
    const [small, large] = [size, size * 10].map((count) => figure(`growth-${id}-${count}`, driver));
    return [title, ...[size, small, large, large / small].map(format)];
  };
  const agents = results.drivers.filter(({ isFloor }) => !isFloor);
  const versions = results.drivers.flatMap(({ name, version }) => (version ? `${name} ${version}` : []));
  return {
    machine: () =>
      `Measured on ${cores} cores (${cpu}) with Node ${node}, Chromium ${chromium},\n${versions.join(', ')}.`,
    live: () =>
      table(
        ['Of 100 clicks', ...agents.map(({ name }) => name)],
        ...Object.entries(OUTCOMES).map(([kind, title]) => [
          title,
          ...agents.map(({ id }) => cell(`live-${kind}`, id)),
        ]),
      ),
    compared: () => table(['', ...results.drivers.map(({ name }) => name), 'Ratio'], ...COMPARED.map(compared)),
    batch: () =>
      table(
        ['', 'Sidehand', "Ratio to the best peer's job"],
        ['ms', cell('batch'), ratioOf(results, 'form', 'batch').toFixed(2)],
        ['Tokens', cell('batch-tokens'), ratioOf(results, 'form-tokens', 'batch-tokens').toFixed(2)],
      ),
    table: () =>
      table(
        ['Rows', ...TABLE_ROWS.map(format)],
        ['Click, ms', ...TABLE_ROWS.map((rows) => cell(`table-click-${rows}`))],
        ['`browser_verify` by role and name, ms', ...TABLE_ROWS.map((rows) => cell(`table-verify-${rows}`))],
      ),
    profile: () =>
      table(
        ['ms', 'Click', 'Type', 'Form job'],
        ...Object.entries(PHASES).map(([phase, title]) => [
          title,
          ...['click', 'type', 'form'].map((job) => cell(`profile-${job}-${phase}`)),
        ]),
      ),
    scale: () =>
      table(
        ['Elements', ...SIZES.map(format)],
        ['Snapshot, ms', ...SIZES.map((size) => cell(`snapshot-${size}`))],
        ['`query` for the last row, ms', ...SIZES.map((size) => cell(`query-${size}`))],
      ),
    whole: () =>
      table(
        ['Page', 'Outline, calls', 'Outline, ms', '`browser_read`, calls', '`browser_read`, ms'],
        whole('stdtypes.html', 'stdtypes'),
        ...SIZES.slice(1, 3).map((size) => whole(`Table of ${format(size)} elements`, size)),
      ),
    growth: () =>
      table(
        ['', 'Size', 'ms', 'At ten times the size, ms', 'Ratio'],
        ...Object.entries(GROWING).map(([id, { title }]) => grown(title, id)),
        grown('The fields with bare CDP', 'fields', 'cdp'),
      ),
    ways: () =>
      table(
        ['ms', ...Object.values(WAYS)],
        ...Object.entries(FEATURES).map(([id, { title }]) => [
          title,
          ...Object.keys(WAYS).map((way) => cell(`way-${id}-${way}`)),
        ]),
      ),
    flowWays: () =>
      table(
        ['Seconds', ...Object.values(FLOW_WAYS)],
        ...Object.entries(FLOWS).map(([id, { title }]) => [
          title,
          ...Object.keys(FLOW_WAYS).map((way) => format(figure(`flow-way-${id}-${way}`) / 1000)),
        ]),
      ),
    native: () =>
      table(
        ['', 'ms'],
        ["The chrome's tree, Sidehand", cell('chrome')],
        ["The chrome's tree, Cua Driver", cell('chrome', 'cua')],
        ['CPU for a load, bare CDP', cell('load-cpu-bare')],
        ['CPU for a load, Sidehand with page tools only', cell('load-cpu-pages')],
        ['CPU for a load, Sidehand after `get_window_state`', cell('load-cpu-native')],
      ),
    flow: () =>
      table(
        ['', 'Rows', 'Seconds', 'Rows a second', "Node's peak memory, MB"],
        flow('`sidehand run`, 1 worker', 'flow-1'),
        flow('Playwright script, 1 worker', 'flow-1', 'playwright'),
        flow('Bare CDP, 1 worker', 'flow-1', 'cdp'),
        flow('`sidehand run`, 2 workers', 'flow-2'),
        flow('Playwright script, 2 workers', 'flow-2', 'playwright'),
        flow('Bare CDP, 2 workers', 'flow-2', 'cdp'),
        flow('`sidehand run`, 1 worker', 'flow-unchecked'),
        flow('The same, with a `check` by one list', 'flow-checked'),
        flow('`sidehand run`, 2 workers', 'flow-long'),
      ),
    office: () =>
      table(
        ['', 'Sidehand, s', 'Script, s', 'Page loads alone, s', "Speed to the script's", 'Its limit'],
        ...Object.entries(OFFICE_JOBS).map(([id, { title }]) => beside(title, id)),
        beside(
          'Eight workers on a slow site',
          'flow-slow',
          Math.ceil(figure('flow-slow-rows') / 8) * 2 * SLOW_ANSWER_MS,
        ),
      ),
    workers: () =>
      `With eight workers, Node and its browser take ${cell('flow-slow-memory')} MB, and the script's ${cell('flow-slow-memory', 'playwright')} MB.`,
    service: () =>
      table(
        ['', 'Figure'],
        ['`sidehand call get_browser_state`, with the daemon running', `${cell('cli')} ms`],
        ["Of that, Node's own start (`node -e ''`)", `${cell('cli-node')} ms`],
        ["The live view's lag behind the tab, on loopback", `${cell('watch-lag')} ms`],
        ["The runtime's resident memory, 1 session", `${cell('memory-1')} MB`],
        ["The runtime's resident memory, 10 sessions", `${cell('memory-10')} MB`],
      ),
  };
}

export async function writeDocument(results) {
  const blocks = blocksOf(results);
  function rewritten(old, start, name, end) {
    try {
      const block = blocks[name]();
      if (name === 'compared') writeFileSync(CHART, chartOf(results));
      return `${start}\n\n${block}\n\n${end}`;
    } catch (error) {
      console.error(`The table "${name}" stays as it is: ${error.message}.`);
      return old;
    }
  }
  const text = readFileSync(DOCUMENT, 'utf8').replace(/(<!-- (\w+) -->)[^]*?(<!-- end -->)/g, rewritten);
  writeFileSync(DOCUMENT, await prettier.format(text, { parser: 'markdown' }));
}
