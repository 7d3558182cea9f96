// What flows ask of an app beyond the everyday tools. They are not in the default list.
import { z } from 'zod';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { defineTool, timeoutArgument, toolInput } from '../tool.js';
import { actionSchema, count } from './shapes.js';

export const openApp = defineTool({
  name: 'open_app',
  description: 'Find the one running copy of an app that has these arguments or this window, or else start it.',
  standsFor: ['launch_app'],
  input: toolInput({
    name: z.string().describe('An installed app, or a program'),
    args: z.array(z.string()).optional().describe('Its command line, such as a file to open'),
    window: z.string().optional().describe("A part of its window's title"),
    timeout_ms: timeoutArgument,
  }),
  output: actionSchema.extend({
    pid: z.number(),
    launched: z.boolean(),
    other_windows: z.array(z.number()).describe('The other main windows of that process'),
  }),
  kind: 'action',
  area: 'native',
  listed: 'all',
  timeoutMs: LIMITS.longCallMs,
  consent: ({ name, args = [] }) => `open ${[name, ...args].map(quote).join(' ')}`,
  run: async (args, context) => (await import('../../native/apps/open.js')).openApp(context, args),
  text: ({ pid, launched }) => [pid !== undefined && `pid ${pid}${launched ? '' : ', which was already running'}`],
});

const controlSchema = z.object({
  id: z.string().optional().describe('Its element_token'),
  role: z.string(),
  name: z.string(),
  label: z.string().optional().describe('The text beside or above it'),
  value: z.string().optional(),
  states: z.array(z.string()),
  within: z.array(z.string()),
  parent: z.number().optional(),
  row: z.number().optional(),
  column: z.string().optional(),
  group: z.number().optional(),
});

export const getAppState = defineTool({
  name: 'get_app_state',
  description: "All of an app's windows, and each control with its label, section, row and column.",
  standsFor: ['get_window_state'],
  input: toolInput({
    pid: count,
    except: z.array(count).optional().describe('Windows to leave out, with their dialogs'),
    read: z
      .enum(['all', 'unblocked', 'brief', 'none'])
      .optional()
      .describe('Whose controls to read. brief: unblocked, with long lists cut short'),
    timeout_ms: timeoutArgument,
  }),
  output: z.object({
    windows: z.array(
      z.object({
        window_id: z.number(),
        pid: z.number(),
        title: z.string(),
        is_dialog: z.boolean(),
        blocked: z.boolean(),
        complete: z.boolean(),
        note: z.string().optional(),
        controls: z.array(controlSchema),
      }),
    ),
  }),
  kind: 'read',
  area: 'native',
  listed: 'all',
  run: async (args, context) => (await import('../../native/state/app-state.js')).appState(context, args),
  text: ({ windows = [] }) =>
    windows.map(
      ({ window_id, title, controls }) => `window_id ${window_id} ${quote(title)}: ${controls.length} controls`,
    ),
});
