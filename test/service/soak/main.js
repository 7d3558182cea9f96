// `npm run soak -- [--calls N] [--sessions N] [--minutes N]`, on Linux. Sessions work in parallel through one daemon,
// while its renderers and browsers are killed at random.
import { randomInt } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startDaemon } from '../daemon-process.js';
import { descendantsOf, footprintOf, processesNaming } from './processes.js';
import { startSite } from './site.js';
import { Worker } from './worker.js';

const CALLS_BETWEEN_KILLS = 125;
/** Past the longest default deadline, or the one that the call gave. */
const GRACE_MS = 10_000;
/** From the third fifth of the run, when the heap has found its size, to the last. */
const MOST_GROWTH = 1.15;

const number = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({ options: { calls: number(10_000), sessions: number(8), minutes: number(30) } });
const labels = Array.from({ length: Number(values.sessions) }, (_, index) => `s${index}`);
const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-soak-'));
const daemon = await startDaemon(folder);
const startedAt = Date.now();
const faults = [];
const outcomes = {};
const kills = { renderer: 0, browser: 0 };
const memory = [];
let calls = 0;

function killOne() {
  const kind = randomInt(3) === 0 ? 'browser' : 'renderer';
  const victims = descendantsOf(daemon.pid).filter(({ parent, command }) =>
    kind === 'browser' ? parent === daemon.pid : command.includes('--type=renderer'),
  );
  try {
    process.kill(victims[randomInt(victims.length)].pid, 'SIGKILL');
    kills[kind]++;
  } catch {
    // There was none, or it had gone already.
  }
}

const run = {
  site: await startSite(labels),
  saved: 0,
  get isOver() {
    return calls >= Number(values.calls) || faults.length > 20 || Date.now() - startedAt > values.minutes * 60_000;
  },
  fault(kind, detail) {
    faults.push(kind);
    console.error(`FAULT ${kind}: ${detail}`);
  },
  async call(tool, args) {
    if (++calls % CALLS_BETWEEN_KILLS === 0) setTimeout(killOne, randomInt(50));
    if (calls % 20 === 0) memory.push(footprintOf(daemon.pid).megabytes);
    if (calls % 1000 === 0) console.log(`${calls} calls, ${memory.at(-1)} MB`);
    const result = await fetch(`${daemon.url}/v1/tools/${tool}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${daemon.token}` },
      body: JSON.stringify(args),
      signal: AbortSignal.timeout((args.timeout_ms ?? 30_000) + GRACE_MS),
    }).then(
      (response) => response.json(),
      (error) => ({ status: 'failed', error: { code: 'hang', message: error.message } }),
    );
    const { code, message } = result.error ?? {};
    if (code === 'hang' || code === 'internal_error') this.fault(code, `${tool}: ${message}`);
    const outcome = [tool, result.status, code].filter(Boolean).join(' ');
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    return result;
  },
};

function medianOfFifth(fifth) {
  const part = memory.slice(((fifth - 1) * memory.length) / 5, (fifth * memory.length) / 5).sort((a, b) => a - b);
  return part[part.length >> 1];
}

function leftovers() {
  const files = [daemon.tmp, daemon.state].flatMap((place) => readdirSync(place, { recursive: true }));
  const profiles = files.filter((file) => path.basename(file) === 'Default');
  return [...processesNaming(folder).map(({ pid }) => `process ${pid}`), ...profiles.map((file) => `profile ${file}`)];
}

const before = footprintOf(daemon.pid);
run.workers = labels.map((label) => new Worker(label, run));
await Promise.all(run.workers.map((worker) => worker.work()));
const seconds = Math.round((Date.now() - startedAt) / 1000);

// The daemon still runs: ending the sessions must be enough.
for (let tries = 0; tries < 50 && leftovers().length > 0; tries++) await delay(200);
for (const leftover of leftovers()) run.fault('left over', leftover);
run.site.close();
const after = footprintOf(daemon.pid);
await daemon.stop();

const fifths = [1, 2, 3, 4, 5].map(medianOfFifth);
if (fifths[4] > fifths[2] * MOST_GROWTH) run.fault('memory', `${fifths[2]} MB grew to ${fifths[4]} MB`);
if (after.descriptors > before.descriptors + 2 * labels.length)
  run.fault('left over', `${after.descriptors} descriptors`);
if (calls < Number(values.calls)) run.fault('unfinished', `${calls} of ${values.calls} calls`);
if (run.saved < calls / 10) run.fault('no progress', `${run.saved} saves`);
if (readFileSync(daemon.log, 'utf8').includes('unhandled rejection')) run.fault('unhandled rejection', daemon.log);
for (const [label, saved] of run.site.saves) {
  if (saved.some((value) => !value.startsWith(`${label}-`))) run.fault('crossed sessions', `in the saves of ${label}`);
}

console.table(Object.fromEntries(Object.entries(outcomes).sort()));
console.log(
  `${calls} calls in ${seconds} s, ${run.saved} saves; killed ${kills.renderer} renderers, ${kills.browser} browsers`,
);
console.log(
  `The daemon's memory by fifths: ${fifths.join(', ')} MB; descriptors: ${before.descriptors}, then ${after.descriptors}`,
);
console.log(faults.length > 0 ? `${faults.length} faults; see ${folder}` : 'No faults.');
if (faults.length === 0) rmSync(folder, { recursive: true });
process.exitCode = faults.length > 0 ? 1 : 0;
