import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import { bySystem, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import { desktopOf } from '../platform/index.js';
import type { WindowInfo } from '../results.js';
import { launched } from './launch.js';
import { identitiesOfTarget, isAllowed, namesOf, requireAllowed } from './policy.js';
import { listWindows, mentions, type WindowFilter } from './windows.js';

const QUIT_MS = 2_000;

export async function killApp({ host, session, call }: Caller, pid: number): Promise<Outcome> {
  const { processes, windows } = await desktopOf(session);
  const { program, identities = [] } = host.use(launched).get(pid) ?? {};
  if (program === undefined) {
    const hint = 'Close it through its own menu. A browser from browser_prepare closes with end_session.';
    throw new SidehandError('policy_denied', `launch_app did not start process ${pid} in this runtime.`, hint);
  }
  requireAllowed(host, identities, 'terminate');
  const isGone = async (): Promise<boolean> => (await processes.commandLine(pid))?.[0] !== program;
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    if (await isGone()) break;
    call.sending('system_api');
    process.kill(pid, signal);
    await readUntil(isGone, Boolean, QUIT_MS, call.deadline);
  }
  if (await isGone()) {
    // Its windows outlast it by a moment, and a launch would take them for a running instance.
    const hasWindow = async (): Promise<boolean> => (await windows.list()).some((window) => window.pid === pid);
    await readUntil(hasWindow, (has) => !has, QUIT_MS, call.deadline);
    return bySystem({ evidence: ['state_changed'] });
  }
  throw new SidehandError(
    'expectation_failed',
    `Process ${pid} still runs.`,
    'It may be stuck in the kernel: try later.',
  );
}

export interface AppInfo {
  name: string;
  running: boolean;
  pid: number | null;
  window_count: number;
}

/** Running apps, the nearest first, then those that are only installed. */
export async function listApps(
  caller: Caller,
  filter: WindowFilter,
): Promise<{ apps: AppInfo[]; windows: WindowInfo[] }> {
  const windows = await listWindows(caller, filter);
  const installed = await (await desktopOf(caller.session)).processes.installed();
  const running = [...new Set(windows.map(({ pid }) => pid))].map((pid) => {
    const own = windows.filter((window) => window.pid === pid);
    const { app_name: appName } = own[0]!;
    const name = installed.find((app) => namesOf(app).includes(appName.toLowerCase()))?.name ?? appName;
    return { name, running: true, pid, window_count: own.length };
  });
  const launchable = installed.filter((app) =>
    isAllowed(caller.host, identitiesOfTarget({ kind: 'installed', app }), 'launch'),
  );
  const names = filter.pid || filter.on_screen_only ? [] : [...new Set(launchable.map(({ name }) => name))].sort();
  const idle = names
    .filter((name) => mentions(name, filter.app_name) && !running.some((app) => app.name === name))
    .map((name) => ({ name, running: false, pid: null, window_count: 0 }));
  return { apps: [...running, ...idle], windows };
}
