import { z } from 'zod';
import { describeRect } from '../../native/geometry.js';
import { pictureSchema, rectSchema, windowSchema } from '../../native/results.js';
import { defineTool, toolInput, type ToolContext } from '../tool.js';
import { pictureLine, windowArguments, windowLine } from './shapes.js';

const common = { kind: 'read', area: 'native', listed: 'all' } as const;
const outFile = { screenshot_out_file: z.string().optional() };

async function screenOf({ session }: ToolContext) {
  return (await (await import('../../native/platform/index.js')).desktopOf(session)).screen;
}

export const getDesktopState = defineTool({
  ...common,
  name: 'get_desktop_state',
  description: 'A screenshot of the whole desktop, for actions with scope:"desktop".',
  input: toolInput(outFile),
  output: pictureSchema.extend({ windows: z.array(windowSchema) }),
  paths: { screenshot_out_file: 'write' },
  run: async (args, context) => (await import('../../native/state/state.js')).desktopState(context, args),
  text: (state) => [pictureLine(state), ...(state.windows ?? []).map(windowLine)],
});

export const zoom = defineTool({
  ...common,
  name: 'zoom',
  description: "Enlarge part of a window's latest screenshot, or the desktop's. Pass its capture_id to click in it.",
  input: toolInput({
    ...windowArguments,
    x1: z.number(),
    y1: z.number(),
    x2: z.number(),
    y2: z.number(),
    capture_id: z.string().optional(),
    ...outFile,
  }),
  output: pictureSchema,
  paths: { screenshot_out_file: 'write' },
  run: async (args, context) => (await import('../../native/state/state.js')).zoom(context, args),
  text: (picture) => [pictureLine(picture)],
});

export const getScreenSize = defineTool({
  ...common,
  name: 'get_screen_size',
  description: 'The bounds of all monitors together, in pixels.',
  input: toolInput({}),
  output: rectSchema,
  run: async (_args, context) => (await screenOf(context)).bounds(),
  text: ({ x = 0, y = 0, width, height = 0 }) => [width !== undefined && describeRect({ x, y, width, height })],
});

export const listDisplays = defineTool({
  ...common,
  name: 'list_displays',
  description: 'Each monitor, with its place on the desktop.',
  input: toolInput({}),
  output: z.object({ displays: z.array(z.object({ bounds: rectSchema, primary: z.boolean() })) }),
  run: async (_args, context) => ({ displays: await (await screenOf(context)).displays() }),
  text: ({ displays = [] }) =>
    displays.map(({ bounds, primary }) => describeRect(bounds) + (primary ? ' primary' : '')),
});

export const getCursorPosition = defineTool({
  ...common,
  name: 'get_cursor_position',
  description: "Where the person's pointer is, in desktop pixels.",
  input: toolInput({}),
  output: z.object({ x: z.number(), y: z.number() }),
  run: async (_args, context) => (await screenOf(context)).cursor(),
  text: ({ x, y }) => [x !== undefined && `${x},${y}`],
});
