import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { agentCursor } from '../../native/agent-cursor.js';
import { hotkey, pressKey, setValue, typeText } from '../native/keyboard.js';
import { click, doubleClick, drag, moveCursor, rightClick, scroll } from '../native/pointer.js';
import { count, inputTool, pointArguments, targetWords, windowArguments } from '../native/shapes.js';
import { defineTool, textArgument, toolInput } from '../tool.js';
import { extension, type Extension, type NamedExtension } from './extension.js';
import { frameArguments, targeting, withZoom } from './targeting.js';

const MOST_STEPS = 200;
const DEFAULT_PAGES = 3;

const pace = {
  duration_ms: count.max(LIMITS.callMs).optional().describe('How long the move takes'),
  steps: count.max(MOST_STEPS).optional().describe('How many moves it is made of'),
};
/** Leaves room for the longest `duration_ms`. */
const PACED_MS = 2 * LIMITS.callMs;

const clickFirst = {
  x: z.number().optional().describe('With y: click here first'),
  y: z.number().optional().describe('With x: click here first'),
  capture_id: pointArguments.capture_id,
};

const pointed = [click, doubleClick, rightClick, drag, scroll, moveCursor, typeText, pressKey, hotkey];

export const inputExtensions: NamedExtension[] = [
  extension(typeText, {
    arguments: clickFirst,
    consent: (args, context) => (args.x === undefined ? undefined : `click and type in ${targetWords(args, context)}`),
  }),
  extension(pressKey, { arguments: clickFirst }),
  extension(hotkey, { arguments: clickFirst }),
  extension(setValue, {
    arguments: { value: z.union([textArgument, z.number().transform(String)]).meta({ type: 'string' }) },
  }),
  extension(drag, {
    arguments: pace,
    timeoutMs: PACED_MS,
    run(args, _context, core) {
      if (!args.steps || process.platform !== 'darwin') return core(args);
      throw invalidArguments('steps cannot be chosen on macOS.', 'Leave steps out; duration_ms sets the pace.');
    },
  }),
  extension(scroll, {
    arguments: {
      by: z.enum(['line', 'page']).optional().describe('page: Page Up or Page Down, in place of the wheel'),
    },
    async run(args, context, core) {
      if (args.by !== 'page') return core(args);
      const key = { up: 'PageUp', down: 'PageDown' }[args.direction as string];
      if (!key || args.x !== undefined) {
        throw invalidArguments('by:"page" goes only up and down, and not with x,y.', 'Use by:"line", or a token.');
      }
      const { pressChord } = await import('../../native/input/keyboard.js');
      return { ...(await pressChord(context, { ...args, repeat: args.amount ?? DEFAULT_PAGES }, [key])) };
    },
  }),
  extension(moveCursor, {
    async run(args, { session }, core) {
      const { x, y, pid, window_id, element_token, capture_id, scope } = args;
      const isAimed = (pid ?? window_id ?? element_token ?? capture_id) !== undefined || scope === 'desktop';
      if (isAimed || x === undefined || y === undefined) return core(args);
      await session.use(agentCursor).moveTo({ x: Math.round(x), y: Math.round(y) });
      return { effect: 'unverifiable', route: 'synthetic_events', delivery: { mode: 'background' } };
    },
  }),
  // Later extensions wrap earlier ones, so those above get the arguments as this one has translated them.
  ...pointed.map(({ name }): NamedExtension => [name, targeting as Extension]),
];

const loadHold = () => import('../../native/input/hold.js');
const held = { ...inputTool, listed: 'all', standsFor: ['click', 'drag'] } as const;
const where = { ...windowArguments, ...frameArguments, x: z.number(), y: z.number() };

export const mouseButtonDown = defineTool({
  ...held,
  name: 'mouse_button_down',
  description: "Press a button at x,y of a window's screenshot, in the background, and keep it down.",
  input: toolInput({ ...where, button: z.enum(['left', 'middle', 'right']).optional().describe('Default: left') }),
  consent: (args, context) => `press the mouse button in ${targetWords(args, context)}`,
  run: async (args, context) => (await loadHold()).pressButton(context, withZoom(args, context.session)),
});

export const mouseDrag = defineTool({
  ...held,
  name: 'mouse_drag',
  description: 'Move to x,y with the button of mouse_button_down still down.',
  input: toolInput({ ...where, ...pace }),
  timeoutMs: PACED_MS,
  run: async (args, context) => (await loadHold()).dragHeld(context, withZoom(args, context.session)),
});

export const mouseButtonUp = defineTool({
  ...held,
  name: 'mouse_button_up',
  description: 'Release the button of mouse_button_down, at x,y or where it is.',
  input: toolInput({ ...where, x: z.number().optional(), y: z.number().optional() }),
  run: async (args, context) => (await loadHold()).releaseButton(context, withZoom(args, context.session)),
});
