// Names from before Cua Driver had windows as targets. Each passes its call on to the tool that replaced it.
import { z } from 'zod';
import { desktopOf } from '../../native/platform/index.js';
import { pictureSchema, type Picture } from '../../native/results.js';
import { planCapture } from '../../native/state/coordinates.js';
import { seenBy } from '../../native/state/seen.js';
import type { Arguments } from '../../session/call.js';
import { click, drag, moveCursor } from '../native/pointer.js';
import { pictureLine, windowArguments } from '../native/shapes.js';
import { defineTool, toolInput, type Tool, type ToolContext } from '../tool.js';
import { imageSide } from './config.js';
import { passOn } from './extension.js';

/** Without a window, x,y are the latest desktop screenshot's or, where none was taken, the screen's own. */
async function aimed(args: Arguments, { session }: ToolContext): Promise<Arguments> {
  if (args.pid ?? args.window_id ?? args.element_token ?? args.snapshot_id ?? args.capture_id) return args;
  const seen = seenBy(session);
  if (!seen.latestCapture(undefined)) {
    seen.addCapture(planCapture(undefined, await (await desktopOf(session)).screen.bounds(), { maxSide: Infinity }));
  }
  return { scope: 'desktop', ...args };
}

function olderName<const Name extends string, Input extends z.ZodObject, Output extends z.ZodObject>(
  name: Name,
  tool: Tool<string, Input, Output>,
): Tool<Name, Input, Output> {
  return {
    ...tool,
    name,
    description: `An older name of ${tool.name}. Without a window, it uses the real pointer on the desktop.`,
    listed: 'all',
    standsFor: [tool.name],
    // The call that it passes on is asked about, and recorded.
    consent: undefined,
    observed: false,
    run: async (args, context) => (await passOn(context, tool.name, await aimed(args, context))) as z.input<Output>,
  };
}

export const moveMouse = olderName('move_mouse', moveCursor);
export const clickMouse = olderName('click_mouse', click);
export const dragMouse = olderName('drag_mouse', drag);

export const screenshot = defineTool({
  name: 'screenshot',
  description: "A picture of a window, whose pixels are that window's x,y.",
  input: toolInput({
    ...windowArguments,
    screenshot_out_file: z.string().optional().describe('Saves it, in place of returning it'),
    max_image_dimension: imageSide,
    format: z.enum(['png']).optional().describe('Only png'),
  }),
  output: pictureSchema,
  kind: 'read',
  area: 'native',
  listed: 'all',
  standsFor: ['get_window_state'],
  async run({ pid, window_id, screenshot_out_file, max_image_dimension }, context) {
    const { findWindow } = await import('../../native/apps/windows.js');
    const window = (pid ?? window_id) ? await findWindow(context, { pid, window_id }) : undefined;
    const address = window && { pid: window.pid, window_id: window.id, include_accessibility_tree: false };
    const tool = address ? 'get_window_state' : 'get_desktop_state';
    const result = await passOn(context, tool, { ...address, screenshot_out_file, max_image_dimension });
    return result as Picture;
  },
  text: (picture) => [pictureLine(picture)],
});
