// Finds the browser that a person runs with their usual profile.
import { readlink } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import type { BrowserDesktop } from '../desktop/desktop.js';
import { howToTurnOn } from './endpoint.js';
import { usualDataFolders } from './profile.js';

const BROWSER_PROGRAM = /(^|[\\/ ])(chrome|chromium|msedge|edge|brave|vivaldi)[^\\/]*$/i;

/** Reads each profile's SingletonLock link. That needs no desktop, but Windows has no such link. */
async function pidsInLocks(): Promise<number[]> {
  const locks = usualDataFolders().map((folder) => path.join(folder, 'SingletonLock'));
  const holders = locks.map((lock) => readlink(lock).catch(ignore("reading a profile's lock", '')));
  return (await Promise.all(holders)).flatMap((holder) => Number(/-(\d+)$/.exec(holder)?.[1]) || []);
}

/** A browser with --user-data-dir was started by a program, such as Sidehand, and is not the person's. */
async function pidsWithWindows(desktop: BrowserDesktop): Promise<number[]> {
  const windows = (await desktop.windows().catch(ignore('listing windows'))) ?? [];
  const found = [...new Set(windows.map(({ pid }) => pid))].map(async (pid) => {
    const [program = '', ...flags] = (await desktop.commandLine(pid)) ?? [];
    return BROWSER_PROGRAM.test(program) && !flags.some((flag) => flag.includes('--user-data-dir')) ? [pid] : [];
  });
  return (await Promise.all(found)).flat();
}

/** The process of the one browser that is running. Of several, the one that has a port open. */
export async function runningBrowser(desktop: BrowserDesktop): Promise<number> {
  const pids = new Set((await Promise.all([pidsInLocks(), pidsWithWindows(desktop)])).flat());
  const found = await Promise.all(
    [...pids].map(async (pid) => {
      const [program] = (await desktop.commandLine(pid)) ?? [];
      return program ? [{ pid, program, ports: await desktop.listeningPorts(pid) }] : [];
    }),
  );
  const running = found.flat();
  const listening = running.filter(({ ports }) => ports.length > 0);
  const [only, ...others] = listening.length > 0 ? listening : running.slice(0, 1);
  if (!only) {
    const hint = `Start Chrome or Edge, or give the pid of one that runs with another profile. ${howToTurnOn()}`;
    throw new SidehandError('browser_requires_setup', 'No browser was found running with its usual profile.', hint);
  }
  if (others.length === 0) return only.pid;
  const choices = listening.map(({ pid, program }) => `${pid} (${path.basename(program)})`).join(', ');
  throw new SidehandError('browser_binding_ambiguous', 'Several browsers are running.', `Give the pid: ${choices}.`);
}
