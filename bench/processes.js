// Runs commands, and reads what Linux knows of a process's memory and CPU time.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;
const WATCH_MS = 1_000;

function proc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended.
    return '';
  }
}

/** `VmRSS` is the resident memory now, and `VmHWM` the most that it has been. */
export const megabytes = (pid, key = 'VmRSS') =>
  Number(new RegExp(`${key}:\\s+(\\d+)`).exec(proc(pid, 'status'))?.[1] ?? 0) / 1024;

/** For each process, its id and the numbers that follow its name in `stat`. */
const allStats = () =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({
      pid: Number(pid),
      fields: proc(pid, 'stat')
        .replace(/^.*\) /, '')
        .split(' ')
        .map(Number),
    }));

/** A process and all below it. Memory that they share counts once. */
export function treeMegabytes(pid, stats = allStats()) {
  const own = Number(/Pss:\s+(\d+)/.exec(proc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;
  const children = stats.filter(({ fields }) => fields[1] === pid);
  return children.reduce((sum, child) => sum + treeMegabytes(child.pid, stats), own);
}

/** Runs Node with these arguments, and returns the peak of its memory. */
export async function runCommand(args, options, memoryOf = (pid) => megabytes(pid, 'VmHWM')) {
  const child = spawn(process.execPath, args, options);
  let [log, peak] = ['', 0];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log = (log + chunk).slice(-2000)));
  const watch = setInterval(() => (peak = Math.max(peak, memoryOf(child.pid))), WATCH_MS);
  const [code] = await once(child, 'exit').finally(() => clearInterval(watch));
  assert.equal(code, 0, log);
  return peak;
}

/** The CPU time of a process group, such as a browser and its helpers. */
export function groupCpuMs(group) {
  const stats = allStats().map(({ fields }) => fields);
  // After the name come state, parent and group; user and system time, and those of ended children, are 11 to 14.
  const ticks = stats.filter((fields) => fields[2] === group).flatMap((fields) => fields.slice(11, 15));
  return ticks.reduce((sum, one) => sum + one, 0) * TICK_MS;
}
