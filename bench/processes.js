// What Linux knows of a process's memory and CPU time.
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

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

/** The CPU time of a process group, such as a browser and its helpers. */
export function groupCpuMs(group) {
  const stats = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) =>
      proc(pid, 'stat')
        .replace(/^.*\) /, '')
        .split(' ')
        .map(Number),
    );
  // After the name come state, parent and group; user and system time, and those of ended children, are 11 to 14.
  const ticks = stats.filter((fields) => fields[2] === group).flatMap((fields) => fields.slice(11, 15));
  return ticks.reduce((sum, one) => sum + one, 0) * TICK_MS;
}
