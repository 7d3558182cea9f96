import path from 'node:path';
import { readUntil } from '../../contract/poll.js';
import type { Host } from '../../session/host.js';
import type { AppIdentity } from '../../session/policy.js';
import type { Resource } from '../../session/scope.js';
import { bySystem, type Outcome } from '../action/action.js';
import { inBackground } from '../action/focus.js';
import type { Caller } from '../caller.js';
import type { Desktop, DesktopWindow, LaunchTarget } from '../desktop.js';
import { desktopOf } from '../platform/index.js';
import type { WindowInfo } from '../results.js';
import { checkedUrl, targetOf, type LaunchArguments } from './launch-target.js';
import { identitiesOfTarget, namesOf, requireAllowed } from './policy.js';
import { visibleWindows, windowInfo } from './windows.js';

/** How long a program may take to show a window, and how long after it handed over to a running instance. */
const FIRST_WINDOW_MS = 15_000;
const HAND_OVER_MS = 1_500;

/** What this runtime started, by pid. `program` tells the process apart from a later one that reuses its pid. */
export const launched: Resource<Map<number, { program?: string; identities: AppIdentity[] }>, Host> = {
  create: () => new Map(),
};

async function descendsFrom(desktop: Desktop, pid: number | undefined, ancestor: number | undefined): Promise<boolean> {
  if (pid === undefined || ancestor === undefined) return false;
  const seen = new Set<number>();
  for (let at: number | undefined = pid; at && !seen.has(at); at = await desktop.processes.parentOf(at)) {
    if (at === ancestor) return true;
    seen.add(at);
  }
  return false;
}

export async function windowsOfApp(
  desktop: Desktop,
  windows: DesktopWindow[],
  target: LaunchTarget,
): Promise<DesktopWindow[]> {
  if (target.kind !== 'installed' && target.kind !== 'path') return [];
  const names = target.kind === 'path' ? [path.basename(target.path).toLowerCase()] : namesOf(target.app);
  const commands = await Promise.all(windows.map(({ pid }) => desktop.processes.commandLine(pid)));
  return windows.filter(({ appName }, index) => {
    const [program = '', script] = commands[index] ?? [];
    const isScript = target.kind === 'path' && script === target.path;
    return isScript || [appName, path.basename(program)].some((name) => names.includes(name.toLowerCase()));
  });
}

type Launched = Outcome & { pid: number | null; windows: WindowInfo[]; reused: boolean };

export async function launchApp(caller: Caller, request: LaunchArguments): Promise<Launched> {
  const { host, session, call } = caller;
  const desktop = await desktopOf(session);
  const before = await visibleWindows(caller);
  const target = await targetOf(desktop, request);
  const identities = identitiesOfTarget(target);
  requireAllowed(host, identities, 'launch');
  const urls = (request.urls ?? []).map((url) => checkedUrl(host, url));
  const args = [...(request.args ?? []), ...(request.additional_arguments ?? [])];
  const running = await windowsOfApp(desktop, before, target);
  if (running[0] && urls.length + args.length === 0 && !request.creates_new_application_instance) {
    const { pid } = running[0];
    const windows = running.filter((window) => window.pid === pid).map(windowInfo);
    return { ...bySystem({ evidence: ['value_read_back'] }), pid, windows, reused: true };
  }

  let child: number | undefined;
  const isOurs = async (pid: number): Promise<boolean> =>
    running.some((window) => window.pid === pid) || descendsFrom(desktop, pid, child);
  const appeared = async (handedOver: boolean): Promise<DesktopWindow[]> => {
    const now = await visibleWindows(caller);
    const fresh = now.filter(
      ({ id, title }) => !before.some((old) => old.id === id && (!handedOver || old.title === title)),
    );
    const ours = await Promise.all(fresh.map(({ pid }) => isOurs(pid)));
    const named = await windowsOfApp(desktop, fresh, target);
    return fresh.filter((window, index) => ours[index] || named.includes(window));
  };
  const windows = await inBackground(desktop, call, { isOurs }, async () => {
    call.deadline.check();
    child = await desktop.processes.launch({ target, args, urls });
    call.sending('system_api');
    const patience = Math.min(FIRST_WINDOW_MS, call.deadline.remaining / 2);
    const hasEnded = async (): Promise<boolean> => child !== undefined && !(await desktop.processes.commandLine(child));
    await call.deadline.log.during(
      'the app to show a window',
      readUntil(async () => (await appeared(false)).length > 0 || hasEnded(), Boolean, patience, call.deadline),
    );
    const handedOver = await hasEnded();
    const read = (): Promise<DesktopWindow[]> => appeared(handedOver);
    return readUntil(read, (found) => found.length > 0, handedOver ? HAND_OVER_MS : 0, call.deadline);
  });

  const own = child && (await desktop.processes.commandLine(child)) ? child : undefined;
  const pid = windows[0]?.pid ?? own;
  const reused = before.some((window) => window.pid === pid);
  for (const started of new Set([own, reused ? undefined : pid])) {
    if (!started) continue;
    host.use(launched).set(started, { program: (await desktop.processes.commandLine(started))?.[0], identities });
  }
  const outcome = bySystem(windows.length > 0 ? { evidence: ['state_changed'] } : { doubts: ['it shows no window'] });
  return { ...outcome, pid: pid ?? null, windows: windows.map(windowInfo), reused };
}
