import { existsSync } from 'node:fs';
import { z } from 'zod';
import { hasCode, invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { desktopOf } from '../../native/platform/index.js';
import { windowSchema, type WindowInfo } from '../../native/results.js';
import { killApp, launchApp, listApps } from '../native/apps.js';
import { windowLine } from '../native/shapes.js';
import { defineTool, toolInput } from '../tool.js';
import { extension, type NamedExtension } from './extension.js';
import { windowKeys } from './windows.js';

/** A command line as a program and its arguments. No shell runs it, so what only a shell could mean is refused. */
function commandOf(line: string): { path?: string; args: string[] } {
  if (existsSync(line)) return { path: line, args: [] };
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (words.some((word) => /[|&;<>$`*]/.test(word.replace(quoted, '')))) {
    throw invalidArguments('launch_path is not run by a shell.', 'Give a program and plain arguments.');
  }
  const [path, ...args] = words.map((word) => word.replace(quoted, '$1$2'));
  return { path, args };
}

const launching = extension(launchApp, {
  arguments: { launch_path: z.string().optional().describe("One from list_apps, or a program's command line") },
  translate(args) {
    const { name, bundle_id: id, launch_path: line, ...rest } = args;
    if (line) return { ...rest, launch_path: line };
    // On Linux, Cua Driver's bundle_id is the id of a desktop entry, and gives way to a name.
    return id && process.platform === 'linux' ? { ...rest, name: name ?? id } : args;
  },
  consent: ({ launch_path: line, args = [], additional_arguments: more = [], urls = [] }) =>
    line && `launch ${[line, ...args, ...more, ...urls].map(quote).join(' ')}`,
  async run({ launch_path: line, ...args }, { session }, core) {
    if (line) {
      const app = (await (await desktopOf(session)).processes.installed()).find(({ location }) => location === line);
      if (app) return core({ ...args, name: app.aliases[0] ?? app.name });
      const command = commandOf(line);
      return core({ ...args, path: command.path, args: [...command.args, ...(args.args ?? [])] });
    }
    return core(args).catch(async (error: unknown) => {
      const { name, ...rest } = args;
      const { default: which } = await import('which');
      if (!name || !hasCode(error, 'target_not_found') || !(await which(name, { nothrow: true }))) throw error;
      return core({ ...rest, path: name });
    });
  },
  keys: ({ pid, windows }, { name, path, bundle_id = null, launch_path }) =>
    windows
      ? {
          name: name ?? windows[0]?.app_name ?? path ?? launch_path ?? null,
          bundle_id,
          running: pid !== null,
          active: false,
          launcher_pid: pid,
          windows: windows.map(windowKeys),
        }
      : {},
});

const processesOf = (windows: WindowInfo[]): { pid: number; name: string }[] => [
  ...new Map(windows.map(({ pid, app_name: name }) => [pid, { pid, name }])).values(),
];

export const appExtensions: NamedExtension[] = [
  launching,
  extension(killApp, {
    keys: ({ effect }, { pid }) =>
      effect === 'confirmed' ? { pid, terminated: true, observation: 'process_absent' } : { pid, terminated: false },
  }),
  extension(listApps, {
    async run(args, { session }, core) {
      const [{ apps, windows }, { processes }] = await Promise.all([core(args), desktopOf(session)]);
      const installed = await processes.installed();
      const described = apps.map((app) => {
        const known = installed.find(({ name }) => name === app.name);
        const entryId = known?.aliases[0]?.match(/^(.*)\.desktop$/)?.[1];
        return {
          ...app,
          active: false,
          bundle_id: entryId ?? null,
          kind: known ? 'desktop' : null,
          last_used: null,
          launch_path: known?.location ?? null,
          windows: windows.filter(({ pid }) => pid === app.pid).map(windowKeys),
        };
      });
      return { apps: described, windows, processes: processesOf(windows) };
    },
  }),
];

export const getAccessibilityTree = defineTool({
  name: 'get_accessibility_tree',
  description: 'The windows on the screen and their processes. For controls, use get_window_state.',
  input: toolInput({}),
  output: z.object({
    windows: z.array(windowSchema),
    processes: z.array(z.object({ pid: z.number(), name: z.string() })),
  }),
  kind: 'read',
  area: 'native',
  listed: 'all',
  standsFor: ['list_windows'],
  async run(_args, context) {
    const { listWindows } = await import('../../native/apps/windows.js');
    const windows = await listWindows(context, { on_screen_only: true });
    return { windows: windows.map(windowKeys), processes: processesOf(windows) };
  },
  text: ({ windows = [] }) => windows.map(windowLine),
});
