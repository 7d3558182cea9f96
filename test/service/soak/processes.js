import { readdirSync, readFileSync } from 'node:fs';

function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function liveProcesses() {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({
      pid: Number(pid),
      parent: Number(/^PPid:\s+(\d+)/m.exec(read(pid, 'status'))?.[1]),
      command: read(pid, 'cmdline'),
    }))
    .filter(({ command }) => command !== '');
}

/** The processes that descend from this one. The soak kills no others. */
export function descendantsOf(pid, all = liveProcesses()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** Finds orphans too, as a browser's processes name its profile. */
export function processesNaming(folder) {
  return liveProcesses().filter(({ command }) => command.includes(folder));
}

export function footprintOf(pid) {
  return {
    megabytes: Math.round(Number(/^VmRSS:\s+(\d+)/m.exec(read(pid, 'status'))[1]) / 1024),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}
