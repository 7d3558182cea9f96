import { z } from 'zod';
import { pressTarget } from '../../browser/act/click.js';
import { parseChord } from '../../browser/act/keys.js';
import { press } from '../../browser/act/press.js';
import { type } from '../../browser/controls/type.js';
import { tableHtml } from '../../browser/observe/copy.js';
import { KEY_MS } from '../../browser/timing.js';
import { LIMITS } from '../../contract/limits.js';
import { defineTool, textArgument, toolInput } from '../tool.js';
import { act, locatorOf, requireLocator, requireOne, subjectOf } from './locate.js';
import { elementArguments, navigatingArguments, pageActionFields, readBackFields } from './shapes.js';
import { pageLines, readBackText } from './text.js';

const MOST_PRESSES = 10_000;
const ACTIVATING_KEYS = new Set(['Enter', ' ']);

/** The default deadline grows with the number of keys, as a page handles them one by one. */
const timeForKeys = (keys: number): number => Math.min(LIMITS.callMs + keys * KEY_MS, LIMITS.maxCallMs);

export const browserType = defineTool({
  name: 'browser_type',
  description:
    'Type text or a named secret into a field and read it back. Appends unless replace. submit presses Enter.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    ...elementArguments,
    ref: z.string().optional().describe('Default: whatever has the focus'),
    text: textArgument.optional(),
    secret: z.string().optional(),
    replace: z.boolean().optional(),
    at: z.enum(['start', 'end']).optional().describe('Insert there, not at the caret'),
    instead_of: z.string().max(LIMITS.textBytes).optional().describe('Replace this one exact phrase'),
    mode: z.enum(['insert_text', 'keystrokes']).optional(),
    submit: z.boolean().optional(),
    ...navigatingArguments,
  }),
  timeoutMsFor: ({ mode, text = '' }) => timeForKeys(mode === 'keystrokes' ? text.length : 0),
  output: z.object({ ...readBackFields, submit_ignored: z.boolean().optional(), ...pageActionFields }),
  consent: async (args, context) =>
    args.submit ? `type and press Enter in ${await subjectOf(context, args, 'fill')}` : undefined,
  run(args, context) {
    requireOne(args, ['text', 'secret']);
    return act(context, { ...args, valuesReported: true }, [locatorOf(args, 'fill')], (action, [target]) => {
      action.visit.tab.traffic.noteEntered([args.text]);
      return type(action, target, args);
    });
  },
  text: (result) => [
    readBackText(result, 300),
    result.submit_ignored && 'Enter was pressed, and nothing was seen to change',
    ...pageLines(result),
  ],
});

export const browserPress = defineTool({
  name: 'browser_press',
  description: 'Press a key, such as Enter or Mod+A.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    key: z.string().max(100),
    ...elementArguments,
    count: z.number().int().positive().max(MOST_PRESSES).optional().describe('Times to press it'),
    ...navigatingArguments,
  }),
  timeoutMsFor: ({ count = 0 }) => timeForKeys(count),
  output: z.object(pageActionFields),
  consent: async (args, context) =>
    ACTIVATING_KEYS.has(parseChord(args.key, false).key.key)
      ? `press ${args.key.trim() || 'Space'} on ${await subjectOf(context, args, 'any')}`
      : undefined,
  run: (args, context) =>
    act(context, { ...args, ifInterrupted: 'judge' }, [locatorOf(args, 'any')], (action, [target]) =>
      press(action, args.key, target, args.count),
    ),
  text: pageLines,
});

export const browserPaste = defineTool({
  name: 'browser_paste',
  description: 'Click a grid or an editor, and offer it a table as a paste. No clipboard is used.',
  kind: 'action',
  area: 'browser',
  listed: 'all',
  standsFor: ['browser_click', 'browser_type'],
  input: toolInput({ ...elementArguments, text: textArgument.describe('Tab-separated rows'), ...navigatingArguments }),
  output: z.object({ taken: z.boolean().optional().describe('The page handled the paste'), ...pageActionFields }),
  consent: async (args, context) => `click and paste into ${await subjectOf(context, args, 'click')}`,
  async run(args, context) {
    requireOne(args, ['ref', 'find']);
    const { parse } = await import('csv-parse/sync');
    const html = tableHtml(parse(args.text, { delimiter: '\t', relax_column_count: true, relax_quotes: true }));
    return act(context, args, [requireLocator(args, 'click')], async (action, [target]) => {
      await pressTarget(action, target);
      context.call.report({ taken: await action.page(target.world).pasteTable(target.id, args.text, html) });
      return action.observation(await action.settle(target.world));
    });
  },
  text: (result) => [result.taken === false && 'The page did not take the paste.', ...pageLines(result)],
});
