// Finds the one running copy of an app that a flow means, or starts it. Two copies on one file would undo each other's saves.
import path from 'node:path';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { containsName, sameName } from '../../contract/names.js';
import { readUntil } from '../../contract/poll.js';
import { quote } from '../../contract/text.js';
import { bySystem, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import type { Desktop, DesktopWindow, LaunchTarget } from '../desktop.js';
import { desktopOf } from '../platform/index.js';
import { targetOf } from './launch-target.js';
import { launchApp, windowsOfApp } from './launch.js';
import { visibleWindows } from './windows.js';

export interface OpenRequest {
  name: string;
  args?: string[];
  /** Part of its window's title. */
  window?: string;
}

export interface OpenedApp extends Outcome {
  pid: number;
  launched: boolean;
  /** The process's other documents, which are the person's. */
  other_windows: number[];
}

const titlesOf = (windows: DesktopWindow[]): string => windows.map(({ title }) => quote(title)).join(', ');

/** An installed app, or else a program. */
async function targetNamed(desktop: Desktop, name: string): Promise<LaunchTarget | SidehandError> {
  try {
    return await targetOf(desktop, { name });
  } catch (error) {
    if (!hasCode(error, 'target_not_found')) throw error;
    return targetOf(desktop, { path: name }).catch(() => error);
  }
}

async function startedWith(desktop: Desktop, windows: DesktopWindow[], args: string[]): Promise<DesktopWindow[]> {
  const commands = await Promise.all(windows.map(({ pid }) => desktop.processes.commandLine(pid)));
  return windows.filter((_, index) => args.every((arg) => commands[index]?.includes(arg)));
}

function refuseIfShown(windows: DesktopWindow[], { name, args = [] }: OpenRequest): void {
  const files = args.filter((arg) => path.isAbsolute(arg)).map((file) => path.basename(file));
  const showing = windows.filter(({ title }) => files.some((file) => containsName(title, file)));
  if (showing.length === 0) return;
  throw new SidehandError(
    'ambiguous_window_target',
    `${name} already shows ${titlesOf(showing)}, which may be the same file.`,
    'If it is, give a part of that title as window. If not, close it.',
  );
}

export async function openApp(caller: Caller, request: OpenRequest): Promise<OpenedApp> {
  const { name, args = [], window: title } = request;
  const { deadline } = caller.call;
  const desktop = await desktopOf(caller.session);
  const target = await targetNamed(desktop, name);
  const mainWindows = async (): Promise<DesktopWindow[]> =>
    (await visibleWindows(caller)).filter(({ ownerId }) => ownerId === undefined);
  const titled = (windows: DesktopWindow[]): DesktopWindow[] =>
    windows.filter((window) => title === undefined || containsName(window.title, title));

  const before = await mainWindows();
  const ofTarget = target instanceof SidehandError ? [] : await windowsOfApp(desktop, before, target);
  const running = before.filter((window) => ofTarget.includes(window) || sameName(window.appName, name));
  let own = title !== undefined && titled(running).length > 0 ? running : await startedWith(desktop, running, args);
  let launched = false;
  if (own.length === 0) {
    if (target instanceof SidehandError) throw target;
    refuseIfShown(running, request);
    const program = target.kind === 'path' ? { path: target.path } : { name };
    const newCopy = { ...program, args, creates_new_application_instance: true };
    const { pid, windows, reused } = await launchApp(caller, newCopy);
    launched = !reused;
    const isOwn = (window: DesktopWindow): boolean =>
      reused ? windows.some(({ window_id }) => window_id === window.id) : window.pid === pid;
    const read = async (): Promise<DesktopWindow[]> => (await mainWindows()).filter(isOwn);
    const patience = pid === null ? 0 : deadline.remaining / 2;
    own = await deadline.log.during(
      'the window',
      readUntil(read, (found) => titled(found).length > 0, patience, deadline),
    );
  }

  const fitting = titled(own);
  const [window] = fitting;
  if (!window) {
    const cause =
      own.length > 0
        ? `has no window with ${quote(title ?? '')} in its title, only ${titlesOf(own)}`
        : 'shows no window';
    throw new SidehandError('window_target_not_found', `${name} ${cause}.`, 'Start it by hand, and see what it says.');
  }
  // A copy that was just started may show several windows, such as a splash screen. None of them is the person's.
  const ownsAllWindows = launched && title === undefined;
  if (fitting.length > 1 && !ownsAllWindows) {
    const message = `${name} has ${fitting.length} windows: ${titlesOf(fitting)}.`;
    throw new SidehandError(
      'ambiguous_window_target',
      message,
      'Give a part of its title as window, or close the others.',
    );
  }
  const others = ownsAllWindows
    ? []
    : (await mainWindows()).filter(({ pid, id }) => pid === window.pid && id !== window.id);
  return {
    ...bySystem({ evidence: ['value_read_back'] }),
    pid: window.pid,
    launched,
    other_windows: others.map(({ id }) => id),
  };
}
