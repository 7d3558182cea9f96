import { execFile, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { ignore } from '../../contract/debug.js';
import { TASKKILL_MS } from '../timing.js';

function taskkill(pid: number): Promise<unknown> {
  const program = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  return promisify(execFile)(program, ['/pid', `${pid}`, '/t', '/f'], { windowsHide: true, timeout: TASKKILL_MS });
}

/** Ends a browser and its helper processes, which would write to a profile that is being removed, or on Windows lock it. */
export async function killTree(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return;
  try {
    if (process.platform !== 'win32') process.kill(-child.pid, 'SIGKILL');
    // Windows reuses the pid of an exited process quickly.
    else if (child.exitCode === null && child.signalCode === null) await taskkill(child.pid);
  } catch (error) {
    ignore("ending the browser's process group")(error);
    child.kill('SIGKILL');
  }
}
