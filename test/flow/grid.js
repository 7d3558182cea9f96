// `npm run test:grid`: runs a flow on a real Selenium Grid, a hub and two nodes on loopback, and kills one node part of
// the way through. It needs Linux, Java 11 or later, and Debian's chromium and chromium-driver.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ensurePackages, fail, setUp } from '../../scripts/setup.js';

const SELENIUM = '4.20.0';
const ROWS = 16;
const KILL_AT_ROW = 8;
const PATIENCE_MS = 300_000;

const missing = ensurePackages(['default-jre-headless', 'chromium', 'chromium-driver'], '--no-install-recommends');
if (missing.length > 0) fail(`This needs the Debian packages ${missing.join(' ')}.`);
await setUp();
const { parse } = await import('csv-parse/sync');
const { startDemoSite } = await import('../../dist/demo/site.js');

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-grid-'));
const started = new Set();

function serverJar() {
  const cache = path.resolve('.cache/selenium');
  const jar = path.join(cache, `package/lib/selenium-server-${SELENIUM}.jar`);
  if (existsSync(jar)) return jar;
  mkdirSync(cache, { recursive: true });
  const archive = execFileSync('npm', ['pack', '--silent', `@nightwatch/selenium-server@${SELENIUM}`], { cwd: cache });
  execFileSync('tar', ['xzf', String(archive).trim()], { cwd: cache });
  return jar;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** In a process group of its own, which its drivers and browsers join. */
function startJava(name, args) {
  const log = openSync(path.join(folder, `${name}.log`), 'w');
  const java = ['-XX:TieredStopAtLevel=1', '-jar', serverJar(), ...args, '--host', '127.0.0.1', '--tracing', 'false'];
  const child = spawn('java', java, {
    stdio: ['ignore', log, log],
    detached: true,
    env: { ...process.env, TMPDIR: folder },
  });
  started.add(child);
  return child;
}

function kill(child) {
  if (started.delete(child) && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
}

async function until(what, holds) {
  for (const endsAt = Date.now() + PATIENCE_MS; !(await holds()); await pause(100)) {
    assert.ok(Date.now() < endsAt, `Timed out waiting for ${what}. The logs are in ${folder}.`);
  }
}

process.on('exit', () => started.forEach(kill));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const [port, publish, subscribe, ...nodePorts] = await Promise.all(Array.from({ length: 5 }, freePort));
const grid = `http://127.0.0.1:${port}`;
const bus = ['--publish-events', `tcp://127.0.0.1:${publish}`, '--subscribe-events', `tcp://127.0.0.1:${subscribe}`];
const driver = [
  ...['--detect-drivers', 'false', '--driver-configuration', 'display-name=chromium', 'max-sessions=1'],
  'webdriver-executable=/usr/bin/chromedriver',
  'stereotype={"browserName":"chrome"}',
];
startJava('hub', ['hub', '--port', port, ...bus]);
const nodes = nodePorts.map((at) =>
  startJava(`node-${at}`, ['node', '--port', at, '--grid-url', grid, ...bus, ...driver]),
);

const nodesUp = () =>
  fetch(`${grid}/status`)
    .then(async (response) => (await response.json()).value.nodes.filter(({ availability }) => availability === 'UP'))
    .catch(() => []);
const isBusy = ({ slots }) => slots.some(({ session }) => session);
await until('two nodes', async () => (await nodesUp()).length === 2);
console.log(`Selenium Grid ${SELENIUM} is up, with two nodes of one slot each.`);

const site = await startDemoSite();
site.ledger.claims.length = 0;
const receipts = Array.from({ length: ROWS }, () => randomBytes(700_000));
mkdirSync(path.join(folder, 'receipts'));
receipts.forEach((bytes, row) => writeFileSync(path.join(folder, 'receipts', `${row}.bin`), bytes));
const lines = receipts.map((_, row) => `${row},Travel,2026-11-03,10.50,no,${row}.bin`);
const [rows, out] = [path.join(folder, 'rows.csv'), path.join(folder, 'out')];
writeFileSync(rows, ['description,category,date,amount,billable,receipt', ...lines].join('\n'));

// One worker more than there are slots, so that one waits in the Grid's queue.
const flags = ['--rows', rows, '--out', out, '--origin', site.url, '--grid', grid, '--workers', '3'];
const run = spawn(process.execPath, ['dist/cli/main.js', 'run', 'examples/expenses.yaml', ...flags], {
  stdio: 'inherit',
});
const ended = once(run, 'exit');
await until(
  'both nodes to be at work',
  async () => (await nodesUp()).filter(isBusy).length === 2 || run.exitCode !== null,
);
await until('half of the rows', () => site.ledger.claims.length >= KILL_AT_ROW || run.exitCode !== null);
kill(nodes[0]);
console.log(`Killed one node after ${site.ledger.claims.length} rows.`);
await ended;
await site.close();

const results = parse(readFileSync(path.join(out, 'results.csv')), { bom: true, columns: true });
const done = results.filter(({ status }) => status === 'done');
const seen = site.ledger.claims.map(({ description }) => description);
assert.equal(new Set(seen).size, seen.length, 'The site saw a row twice.');
assert.ok(done.length >= ROWS - 1, 'The lost node cost more than one row.');
for (const { description, status } of results) {
  if (status === 'failed') assert.ok(!seen.includes(description), `Row ${description} is failed, yet was submitted.`);
}
for (const { description, reference } of done) {
  const sent = receipts[description];
  assert.ok(site.ledger.find(reference).receipt.bytes.equals(sent), `The upload of ${reference} differs.`);
  assert.ok(readFileSync(path.join(out, `${reference}.txt`)).equals(sent), `The download of ${reference} differs.`);
}
const survivor = (await nodesUp()).find(({ uri }) => uri.endsWith(`:${nodePorts[1]}`));
assert.ok(!isBusy(survivor), 'A browser was not handed back.');
console.log(`${done.length} of ${ROWS} rows are done, none twice, with every upload and download whole.`);
started.forEach(kill);
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
