// Positions here are points, as macOS counts them; a Retina picture has more pixels than its window has points.
import { ignore } from '../../../contract/debug.js';
import { briefly, type Deadline } from '../../../contract/deadline.js';
import { SidehandError } from '../../../contract/errors.js';
import type { Accessibility, Bitmap, Desktop, DesktopWindow } from '../../desktop.js';
import { describeRect } from '../../geometry.js';
import { capability } from '../capability.js';
import { Child } from '../child/child.js';
import { Xa11yAccessibility } from '../xa11y/accessibility.js';
import { missingPermission } from '../xa11y/library.js';
import { dependsOnLayout, forLayout } from './keyboard.js';
import { withSheetOwners } from './sheets.js';
import { macSystem, type MacSystem, type Permissions } from './system.js';
import type { MacWorker } from './worker.js';

const NO_BACKGROUND_INPUT = 'on macOS only accessibility actions work in the background';
/** From here up are the Dock, the menu bar, status items and overlays. */
const DOCK_LAYER = 20;
const WINDOW_COMMANDS = { minimized: 'minimize', maximized: 'maximize', normal: 'restore' } as const;

/** Without its permission macOS drops input, and shows the wallpaper in place of a window, with no error. */
function permissionCheck(system: MacSystem): (name: keyof Permissions) => Promise<void> {
  let known: Permissions | undefined;
  return async (name) => {
    if (!known?.[name]) known = await system.permissions();
    if (!known[name]) throw missingPermission(name);
  };
}

export function createDesktop(system = macSystem): Desktop {
  const worker = (): Child<MacWorker> => new Child('macos/worker');
  const server = worker();
  const clipboardWorker = worker();
  const ax = new Xa11yAccessibility();
  const need = permissionCheck(system);
  const asked = new Map<number, Promise<unknown>>();
  let layers: Record<number, number | undefined> = {};

  async function appWindowIds(deadline: Deadline): Promise<number[]> {
    // Without it the package lists no window of another app.
    await need('Screen Recording');
    const ids = await server.call('windowIds', [], deadline);
    if (ids.some((id) => layers[id] === undefined)) {
      layers = { ...Object.fromEntries(ids.map((id) => [id, 0])), ...(await system.layers()) };
    }
    return ids.filter((id) => (layers[id] ?? 0) < DOCK_LAYER);
  }

  const list = (): Promise<DesktopWindow[]> =>
    briefly(async (deadline) =>
      withSheetOwners(await server.call('listWindows', [await appWindowIds(deadline)], deadline)),
    );

  async function capture(window: DesktopWindow | undefined, deadline: Deadline): Promise<Bitmap> {
    await need('Screen Recording');
    return server.call('capture', [window?.id], deadline);
  }

  async function activate(windowId: number): Promise<void> {
    await need('Accessibility');
    const window = (await list()).find(({ id }) => id === windowId);
    if (!window) throw new SidehandError('window_target_not_found', 'The window has closed.', 'Call list_windows.');
    await briefly((deadline) => ax.command(window, 'activate', deadline));
  }

  const accessibility: Accessibility = {
    async tree(window, options, deadline) {
      await need('Accessibility');
      if (!asked.has(window.pid))
        asked.set(window.pid, system.enableAccessibility(window.pid).catch(ignore("turning on an app's tree")));
      await deadline.race(asked.get(window.pid)!);
      return ax.tree(window, options, deadline);
    },
    read: (...args) => ax.read(...args),
    perform: (...args) => ax.perform(...args),
  };

  const desktop: Desktop = {
    windows: {
      list,
      setFrame: (window, frame) => briefly((deadline) => ax.setFrame(window, frame, deadline)),
      setState: (window, state) => briefly((deadline) => ax.command(window, WINDOW_COMMANDS[state], deadline)),
      close: (window) => briefly((deadline) => ax.command(window, 'close', deadline)),
    },
    focus: {
      active: () => briefly(async (deadline) => server.call('activeWindow', [await appWindowIds(deadline)], deadline)),
      activate,
      // macOS has no way to hold an app back. The caller gives the focus back if it is taken.
      blockActivation: () => Promise.resolve(() => Promise.resolve()),
    },
    processes: system.processes,
    screen: {
      bounds: () => briefly((deadline) => server.call('screenBounds', [], deadline)),
      displays: () => briefly((deadline) => server.call('displays', [], deadline)),
      cursor: () => system.cursor(),
      capture,
    },
    input: {
      backgroundObstacle: () => Promise.resolve(NO_BACKGROUND_INPUT),
      async send(_window, gesture, mode, deadline) {
        if (mode === 'background') {
          const hint = 'Use delivery_mode "foreground".';
          throw new SidehandError('background_unavailable', `Not sent: ${NO_BACKGROUND_INPUT}.`, hint);
        }
        await need('Accessibility');
        // Asked each time, as each app may have its own layout.
        const placed = dependsOnLayout(gesture) ? forLayout(gesture, await deadline.race(system.layout())) : gesture;
        await server.call('send', [placed], deadline);
      },
    },
    accessibility,
    clipboard: {
      read: (deadline) => clipboardWorker.call('readClipboard', [], deadline),
      write: (content, deadline) => clipboardWorker.call('writeClipboard', [content], deadline),
    },
    probe: (deadline) =>
      Promise.all([
        capability('display', async () => `main display, ${describeRect(await desktop.screen.bounds())}`),
        capability('accessibility', () =>
          need('Accessibility').then(async () => `AX, ${await ax.countApps(deadline)} apps`),
        ),
        capability('input', () => need('Accessibility').then(() => 'keys and pointer, in the foreground only')),
        capability('capture', () => capture(undefined, deadline).then(() => 'windows and the main display')),
        capability('clipboard', () => desktop.clipboard.read(deadline).then(() => 'text, HTML or an image; no files')),
      ]),
    close() {
      for (const part of [server, clipboardWorker, ax]) part.close();
      return Promise.resolve();
    },
  };
  return desktop;
}
