import type { Clipboard } from '../../../contract/clipboard.js';
import { briefly } from '../../../contract/deadline.js';
import { LIMITS } from '../../../contract/limits.js';
import type { Capability, Desktop, Input, Processes, Screen } from '../../desktop.js';
import { describeRect } from '../../geometry.js';
import { capability } from '../capability.js';
import { Child } from '../child/child.js';
import { UiAutomation } from './automation.js';
import { requireDesktop, requireResponse, requireWindow } from './checks.js';
import { WindowsFocus } from './focus.js';
import { installedApps } from './installed.js';
import { cursorPosition } from './pointer.js';
import { PostedInput } from './posted-input.js';
import { commandLineOf, listeningPortsOf, parentOf } from './process-info.js';
import { sendReal } from './real-input.js';
import { drawingTrap, integrityTrap } from './traps.js';
import { closeWindow, listDisplays, listWindows, placeBelow, screenBounds, setFrame, setState } from './window-list.js';
import type { Win32Worker } from './worker.js';

/** Wraps a synchronous Win32 call for the Desktop interface, whose methods return promises and never throw. */
function promised<Args extends unknown[], T>(work: (...args: Args) => T): (...args: Args) => Promise<T> {
  return (...args) => new Promise((resolve) => resolve(work(...args)));
}

function createInput(): Input {
  const posted = new PostedInput();
  return {
    backgroundObstacle: promised((window, gesture) => {
      requireWindow(window.id, integrityTrap);
      const route = posted.route(window.id, gesture);
      return typeof route === 'string' ? route : undefined;
    }),
    async send(window, gesture, mode, deadline) {
      if (window) {
        requireWindow(window.id, integrityTrap);
        await requireResponse(window.id, deadline.remaining);
      } else requireDesktop();
      deadline.check();
      if (window && mode === 'background') await posted.send(window.id, gesture, deadline);
      else await sendReal(gesture, deadline);
    },
  };
}

function createScreen(worker: Child<Win32Worker>): Screen {
  return {
    bounds: promised(screenBounds),
    displays: promised(listDisplays),
    async createOverlay() {
      const hwnd = await briefly((deadline) => worker.call('createOverlay', [], deadline));
      return {
        moveTo: (point) => briefly((deadline) => worker.call('moveOverlay', [hwnd, point], deadline)),
        remove: () => briefly((deadline) => worker.call('removeOverlay', [hwnd], deadline)),
      };
    },
    cursor: promised(() => {
      requireDesktop();
      return cursorPosition();
    }),
    async capture(window, deadline) {
      requireDesktop();
      if (!window) return worker.call('captureScreen', [], deadline);
      requireWindow(window.id, drawingTrap);
      await requireResponse(window.id, deadline.remaining);
      return worker.call('captureWindow', [window.id], deadline);
    },
  };
}

function createProcesses(worker: Child<Win32Worker>): Processes {
  return {
    installed: installedApps,
    async launch(request) {
      requireDesktop();
      return briefly((deadline) => worker.call('launch', [request], deadline), LIMITS.longCallMs);
    },
    parentOf: promised(parentOf),
    commandLine: promised(commandLineOf),
    listeningPorts: promised(listeningPortsOf),
  };
}

export function createDesktop(): Desktop {
  // One for each job, so that a frozen owner of the clipboard, say, holds up no screenshot.
  const worker = (): Child<Win32Worker> => new Child('windows/worker');
  const captureWorker = worker();
  const clipboardWorker = worker();
  const launchWorker = worker();
  const focus = new WindowsFocus();
  const accessibility = new UiAutomation(focus);
  const screen = createScreen(captureWorker);
  const clipboard: Clipboard = {
    read: (deadline) => clipboardWorker.call('readClipboard', [], deadline),
    write: (content, deadline) => clipboardWorker.call('writeClipboard', [content], deadline),
  };
  const onDesktop = (name: Capability['name'], attempt: () => string | Promise<string>): Promise<Capability> =>
    capability(name, () => {
      requireDesktop();
      return attempt();
    });
  return {
    windows: {
      list: promised(listWindows),
      setFrame: promised(setFrame),
      setState: promised(setState),
      close: promised(closeWindow),
      placeBelow: promised(placeBelow),
    },
    focus,
    processes: createProcesses(launchWorker),
    screen,
    input: createInput(),
    accessibility,
    clipboard,
    probe: (deadline) =>
      Promise.all([
        onDesktop('display', () => `Windows desktop, ${describeRect(screenBounds())}`),
        onDesktop('accessibility', async () => `UI Automation, ${await accessibility.countApps(deadline)} apps`),
        onDesktop('input', () => 'posted messages in the background, SendInput in the foreground'),
        capability('capture', () => screen.capture(undefined, deadline).then(() => 'PrintWindow and GDI')),
        capability('clipboard', () => clipboard.read(deadline).then(() => 'text, HTML, images and files')),
      ]),
    close: promised(() => {
      for (const part of [captureWorker, clipboardWorker, launchWorker, focus, accessibility]) part.close();
    }),
  };
}
