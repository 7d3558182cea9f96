import { z } from 'zod';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { windowSchema } from '../../native/results.js';
import { defineTool, timeoutArgument, toolInput } from '../tool.js';
import { actionLines, actionSchema, count, windowLine } from './shapes.js';

const strings = z.array(z.string()).optional();

export const launchApp = defineTool({
  name: 'launch_app',
  description: 'Start an app in the background, or reuse a running one. urls alone open in their default app.',
  input: toolInput({
    name: z.string().optional(),
    path: z.string().optional(),
    aumid: z.string().optional(),
    bundle_id: z.string().optional(),
    urls: z.array(z.string()).max(LIMITS.files).optional(),
    args: strings,
    additional_arguments: strings,
    creates_new_application_instance: z.boolean().optional(),
    timeout_ms: timeoutArgument,
  }),
  output: actionSchema.extend({ pid: z.number().nullable(), windows: z.array(windowSchema), reused: z.boolean() }),
  kind: 'action',
  area: 'native',
  listed: 'display',
  timeoutMs: LIMITS.longCallMs,
  consent({ name, path, aumid, bundle_id, urls = [], args = [], additional_arguments = [] }) {
    const app = name ?? path ?? aumid ?? bundle_id;
    const given = [...args, ...additional_arguments, ...urls].map(quote).join(' ');
    return app ? `launch ${quote(app)} ${given}`.trim() : `open ${given}`;
  },
  run: async (args, context) => (await import('../../native/apps/launch.js')).launchApp(context, args),
  text: ({ pid, windows, reused, ...rest }) => [
    reused && 'It was already running.',
    ...(windows ?? []).map(windowLine),
    windows?.length === 0 && (pid ? `pid ${pid} has no window yet.` : 'The program ended without showing a window.'),
    ...actionLines(rest),
  ],
});

export const killApp = defineTool({
  name: 'kill_app',
  description: 'End an app that launch_app started. Unsaved work is lost.',
  input: toolInput({ pid: count }),
  output: actionSchema,
  kind: 'action',
  area: 'native',
  listed: 'all',
  consent: ({ pid }) => `end process ${pid}`,
  run: async ({ pid }, context) => (await import('../../native/apps/apps.js')).killApp(context, pid),
  text: () => [],
});

const filters = { pid: count.optional(), app_name: z.string().optional(), on_screen_only: z.boolean().optional() };

export const listApps = defineTool({
  name: 'list_apps',
  description: 'List running and installed apps.',
  input: toolInput(filters),
  output: z.object({
    apps: z.array(
      z.object({ name: z.string(), running: z.boolean(), pid: z.number().nullable(), window_count: z.number() }),
    ),
    windows: z.array(windowSchema),
  }),
  kind: 'read',
  area: 'native',
  listed: 'all',
  run: async (args, context) => (await import('../../native/apps/apps.js')).listApps(context, args),
  text({ apps = [] }) {
    const idle = apps.filter(({ running }) => !running).map(({ name }) => quote(name));
    return [
      ...apps.map((app) => app.running && `pid ${app.pid} ${quote(app.name)} windows: ${app.window_count}`),
      idle.length > 0 && `Installed: ${idle.join(', ')}`,
    ];
  },
});

export const listWindows = defineTool({
  name: 'list_windows',
  description: 'List native windows, nearest first.',
  input: toolInput(filters),
  output: z.object({ windows: z.array(windowSchema) }),
  kind: 'read',
  area: 'native',
  listed: 'display',
  run: async (args, context) => ({
    windows: await (await import('../../native/apps/windows.js')).listWindows(context, args),
  }),
  text: ({ windows }) => (windows?.length === 0 ? ['No windows.'] : (windows ?? []).map(windowLine)),
});
