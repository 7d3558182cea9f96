import { z } from 'zod';
import { LIMITS } from '../../contract/limits.js';
import type { WindowState } from '../../native/desktop.js';
import { describeRect } from '../../native/geometry.js';
import { elementSchema, pictureSchema, rectSchema, windowSchema, type WindowInfo } from '../../native/results.js';
import { defineTool, timeoutArgument, toolInput } from '../tool.js';
import {
  actionLines,
  actionSchema,
  count,
  pictureLine,
  targetWords,
  whole,
  windowArguments,
  windowLine,
} from './shapes.js';

export const getWindowState = defineTool({
  name: 'get_window_state',
  description: "A native window's controls, each with a token: browser tabs and prompts, file choosers, other apps.",
  input: toolInput({
    pid: count,
    window_id: count.optional(),
    query: z.string().optional(),
    include_screenshot: z.boolean().optional(),
    screenshot_out_file: z.string().optional(),
    max_elements: count.max(LIMITS.maxNodes).optional(),
    max_depth: count.optional(),
    timeout_ms: timeoutArgument,
  }),
  output: windowSchema.extend({
    snapshot_id: z.string(),
    tree_markdown: z.string(),
    elements: z.array(elementSchema),
    complete: z.boolean(),
    total_element_count: z.number(),
    note: z.string().optional(),
    ...pictureSchema.partial().shape,
  }),
  kind: 'read',
  area: 'native',
  listed: 'display',
  paths: { screenshot_out_file: 'write' },
  run: async (args, context) => (await import('../../native/state/state.js')).windowState(context, args),
  text: (state) => [
    state.bounds && windowLine(state as WindowInfo),
    state.tree_markdown,
    state.note,
    pictureLine(state),
  ],
});

const flag = z.boolean().optional();

export const verifyState = defineTool({
  name: 'verify_state',
  description: 'Wait until a native window or its controls are as expected.',
  input: toolInput({
    pid: count,
    window_id: count,
    expect: z
      .array(
        z.strictObject({
          element: z
            .strictObject({
              selector: z.strictObject({ role: z.string().optional(), label_contains: z.string().optional() }),
              exists: flag,
              enabled: flag,
              selected: flag,
              value_equals: z.string().optional(),
            })
            .optional(),
          window: z
            .strictObject({
              exists: flag,
              bounds: rectSchema.extend({ tolerance_px: z.number() }).partial().strict().optional(),
            })
            .optional(),
        }),
      )
      .max(LIMITS.predicates),
    stable_samples: count.optional(),
    timeout_ms: timeoutArgument,
  }),
  output: z.object({
    expect: z.array(z.object({ status: z.enum(['satisfied', 'unsatisfied', 'unknown']), observed: z.string() })),
  }),
  kind: 'read',
  area: 'native',
  listed: 'all',
  run: async (args, context) => (await import('../../native/state/verify.js')).verifyState(context, args),
  text: ({ expect = [] }) => expect.map(({ status, observed }, index) => `${index + 1}. ${status}: ${observed}`),
});

/** X11 and Win32 both hold a window's place in 16 bits. */
const MOST_PX = 32_767;
const position = whole.min(-MOST_PX).max(MOST_PX).optional();
const length = count.max(MOST_PX).optional();

export const setWindowFrame = defineTool({
  name: 'set_window_frame',
  description: 'Move or resize a window, in desktop pixels, without activating it.',
  input: toolInput({ ...windowArguments, x: position, y: position, width: length, height: length }),
  output: actionSchema.extend({ bounds: rectSchema.optional() }),
  kind: 'action',
  destructive: false,
  area: 'native',
  listed: 'all',
  run: async (args, context) => (await import('../../native/apps/arrange.js')).setWindowFrame(context, args),
  text: ({ bounds }) => [bounds && describeRect(bounds)],
});

export const bringToFront = defineTool({
  name: 'bring_to_front',
  description: "Raise and focus a window, and leave it so. This takes the person's focus.",
  input: toolInput(windowArguments),
  output: actionSchema.extend({ window_id: z.number() }),
  kind: 'action',
  destructive: false,
  area: 'native',
  listed: 'all',
  run: async (args, context) => (await import('../../native/apps/arrange.js')).bringToFront(context, args),
  text: () => [],
});

function stateTool<const Name extends string>(name: Name, description: string, state: WindowState) {
  return defineTool({
    name,
    description,
    input: toolInput(windowArguments),
    output: actionSchema.extend({ window: windowSchema.optional() }),
    kind: 'action',
    destructive: false,
    area: 'native',
    listed: 'all',
    run: async (args, context) => (await import('../../native/apps/arrange.js')).setWindowState(context, args, state),
    text: (result) => [result.window && windowLine(result.window), ...actionLines(result)],
  });
}

export const minimizeWindow = stateTool('minimize_window', 'Minimize a window.', 'minimized');
export const maximizeWindow = stateTool('maximize_window', 'Maximize a window, without activating it.', 'maximized');
export const restoreWindow = stateTool(
  'restore_window',
  'Return a minimized or maximized window to its usual size, without activating it.',
  'normal',
);

export const closeWindow = defineTool({
  name: 'close_window',
  description: 'Close a window as its close button does. The app may ask about unsaved work first.',
  input: toolInput(windowArguments),
  output: actionSchema.extend({ closed: z.boolean() }),
  kind: 'action',
  area: 'native',
  listed: 'all',
  consent: (args, context) => `close ${targetWords(args, context)}`,
  run: async (args, context) => (await import('../../native/apps/arrange.js')).closeWindow(context, args),
  text: (result) => [result.closed === false && 'The window is still open.', ...actionLines(result)],
});
