import { z } from 'zod';
import { click } from '../../browser/act/click.js';
import { isMac } from '../../browser/act/keyboard.js';
import { modifierNamed } from '../../browser/act/keys.js';
import { drag, type DragRequest } from '../../browser/act/drag.js';
import { hover, scroll } from '../../browser/act/pointer.js';
import { noteState } from '../../browser/controls/committed.js';
import { selectText } from '../../browser/controls/select-text.js';
import type { Target } from '../../browser/tab/refs.js';
import { TOGGLE_ROLES } from '../../contract/names.js';
import { quote } from '../../contract/text.js';
import { invalidArguments } from '../../contract/errors.js';
import { deliveryModeSchema } from '../../contract/result.js';
import { defineTool, textArgument, toolInput } from '../tool.js';
import { act, locatorOf, spotOf, subjectOf } from './locate.js';
import { elementArguments, findArgument, navigatingArguments, pageActionFields } from './shapes.js';
import { pageLines } from './text.js';

const coordinate = z.number().optional();
const spotArguments = { ...elementArguments, x: coordinate, y: coordinate };
const routeArguments = {
  input_route: z.enum(['trusted', 'dom_event']).optional(),
  delivery_mode: deliveryModeSchema.optional(),
};

const dragArguments = {
  destination_ref: z.string().optional(),
  destination: findArgument,
  to_x: coordinate,
  to_y: coordinate,
  delta_x: coordinate,
  delta_y: coordinate,
  place: z.enum(['before', 'after', 'on']).optional().describe('Where to drop, in a list'),
  path: z
    .array(z.object({ x: z.number(), y: z.number() }))
    .max(1_000)
    .optional()
    .describe('Points to drag through'),
  hold_ms: z.number().int().positive().max(60_000).optional().describe('Hold before dragging'),
};

function dragOf(
  source: Target | undefined,
  destination: Target | undefined,
  args: z.output<z.ZodObject<typeof spotArguments & typeof dragArguments>>,
): DragRequest {
  const { x, y, to_x, to_y, delta_x = 0, delta_y = 0, path = [], place, hold_ms } = args;
  const offset = delta_x || delta_y ? { x: delta_x, y: delta_y } : undefined;
  const startOfPath = !source && !x && !y ? path[0] : undefined;
  const waypoints = startOfPath ? path.slice(1) : path;
  // With no destination, the drag ends at its offset or at the end of its path.
  const hasOwnEnd = !destination && !to_x && !to_y && (offset ?? waypoints[0]) !== undefined;
  const names = 'destination_ref or destination, or to_x and to_y';
  return {
    source: startOfPath ?? spotOf(source, x, y),
    destination: hasOwnEnd ? undefined : spotOf(destination, to_x, to_y, names),
    offset,
    path: waypoints,
    place,
    holdMs: hold_ms,
  };
}

function isByScript({ input_route, ref, find }: { input_route?: string; ref?: string; find?: object }): boolean {
  if (input_route === 'dom_event' && (ref ?? find) === undefined)
    throw invalidArguments('input_route:"dom_event" needs ref or find.');
  return input_route === 'dom_event';
}

export const browserClick = defineTool({
  name: 'browser_click',
  description:
    'Click a ref, or x,y. In any page tool, find stands for a ref with no snapshot: it waits for the one element with that whole name (within: its section, or a cell of its row). Actions return what changed, with fresh refs; expect waits as in browser_verify.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    ...spotArguments,
    modifiers: z.array(z.string()).max(4).optional(),
    ...routeArguments,
    ...navigatingArguments,
  }),
  output: z.object(pageActionFields),
  consent: async (args, context) => `click ${await subjectOf(context, args, 'click')}`,
  run: (args, context) =>
    act(context, { ...args, ifInterrupted: 'judge' }, [locatorOf(args, 'click')], async (action, [target]) => {
      const modifiers = args.modifiers?.map((name) => modifierNamed(name, isMac(action.visit)));
      const seen = await click(action, spotOf(target, args.x, args.y), { modifiers }, isByScript(args));
      if (args.as_left && target && TOGGLE_ROLES.has(target.role))
        noteState(action.visit, target.ref, target, 'toggle');
      return seen;
    }),
  text: pageLines,
});

export const browserPointer = defineTool({
  name: 'browser_pointer',
  description: 'Hover, right- or double-click, scroll, drag or select text.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    action: z.enum(['hover', 'right_click', 'double_click', 'scroll', 'drag', 'select_text']),
    ...spotArguments,
    ...dragArguments,
    text: textArgument.optional().describe('The phrase to select'),
    ...routeArguments,
    ...navigatingArguments,
  }),
  output: z.object({
    scrolled: z.object({ x: z.number(), y: z.number() }).optional(),
    at_end: z.boolean().optional(),
    order: z.array(z.string()).optional(),
    selected: z.string().optional(),
    ...pageActionFields,
  }),
  consent: async (args, context) =>
    args.action === 'hover' || args.action === 'scroll' || args.action === 'select_text'
      ? undefined
      : `${args.action.replace('_', '-')} ${await subjectOf(context, args, 'any')}`,
  run(args, context) {
    const { action: kind, x, y, delta_x = 0, delta_y = 0 } = args;
    if (kind === 'scroll' && !delta_x && !delta_y) throw invalidArguments('A scroll needs delta_x or delta_y.');
    const request = {
      ...args,
      ifInterrupted: 'judge',
      scrolled: kind === 'scroll',
      isHover: kind === 'hover',
    } as const;
    const locators = [
      locatorOf(args, kind === 'scroll' || kind === 'select_text' ? 'scope' : 'any'),
      locatorOf(args, 'any', 'destination'),
    ] as const;
    return act(context, request, locators, (action, [target, destination]) => {
      switch (kind) {
        case 'scroll': {
          const spot = target || x || y ? spotOf(target, x, y) : undefined;
          return scroll(action, spot, { x: delta_x, y: delta_y }, args.input_route === 'dom_event');
        }
        case 'drag':
          return drag(action, dragOf(target, destination, args));
        case 'select_text':
          return selectText(action, target, args.text);
        case 'hover':
          return hover(action, spotOf(target, x, y), isByScript(args));
        case 'right_click':
          return click(action, spotOf(target, x, y), { button: 'right' }, isByScript(args));
        case 'double_click':
          return click(action, spotOf(target, x, y), { count: 2 }, isByScript(args));
      }
    });
  },
  text: (result) => [
    result.scrolled && `scrolled ${result.scrolled.x},${result.scrolled.y}${result.at_end ? ' at the end' : ''}`,
    result.order && `order: ${result.order.map(quote).join(', ')}`,
    result.selected !== undefined && `selected ${quote(result.selected)}`,
    ...pageLines(result),
  ],
});
