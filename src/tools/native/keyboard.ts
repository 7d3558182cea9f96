import { z } from 'zod';
import { cut, quote } from '../../contract/text.js';
import { defineTool, textArgument, timeoutArgument, toolInput, type Lines } from '../tool.js';
import {
  actionLines,
  actionSchema,
  elementArguments,
  inputArguments,
  inputTool,
  scopeArgument,
  targetWords,
} from './shapes.js';

const target = { ...inputArguments, ...elementArguments };
const force = z.boolean().optional();

const typedSchema = actionSchema.extend({ value: z.string().optional(), delivered_count: z.number().optional() });

/** A value that changed is in the changes already. */
function typedLines(result: Partial<z.output<typeof typedSchema>>): Lines {
  const { value, changes } = result;
  return [value !== undefined && !changes?.tree_markdown && `Value: ${quote(cut(value, 300))}`, ...actionLines(result)];
}

export const typeText = defineTool({
  ...inputTool,
  name: 'type_text',
  description: "Type at a native field's caret, and read it back.",
  input: toolInput({ text: textArgument, ...target, ...scopeArgument, timeout_ms: timeoutArgument }),
  output: typedSchema,
  listed: 'display',
  consent: (args, context) => (/[\r\n]/.test(args.text) ? `type lines into ${targetWords(args, context)}` : undefined),
  run: async (args, context) => (await import('../../native/input/typing.js')).typeText(context, args),
  text: typedLines,
});

export const setValue = defineTool({
  ...inputTool,
  name: 'set_value',
  description: "Replace a native control's text, number, choice or checked state (true/false).",
  input: toolInput({
    value: textArgument,
    ...target,
    mode: z
      .enum(['keystrokes', 'leave'])
      .optional()
      .meta({ description: 'Type it, or move the focus on afterwards', unlisted: true }),
    timeout_ms: timeoutArgument,
  }),
  output: typedSchema,
  listed: 'display',
  run: async (args, context) => (await import('../../native/input/set-value.js')).setValue(context, args),
  text: typedLines,
});

export const pressKey = defineTool({
  ...inputTool,
  name: 'press_key',
  description: 'Press a key or chord (Enter, ctrl+s) in a native window.',
  input: toolInput({ key: z.string(), modifiers: z.array(z.string()).optional(), ...target, ...scopeArgument, force }),
  listed: 'display',
  consent: (args, context) =>
    `press ${quote([...(args.modifiers ?? []), args.key].join('+'))} in ${targetWords(args, context)}`,
  run: async (args, context) =>
    (await import('../../native/input/keyboard.js')).pressChord(context, args, [...(args.modifiers ?? []), args.key]),
});

export const hotkey = defineTool({
  ...inputTool,
  name: 'hotkey',
  description: 'Press a chord, such as ["ctrl","s"]. One that locks, leaves or closes needs force.',
  input: toolInput({ keys: z.array(z.string()), ...target, ...scopeArgument, force }),
  listed: 'all',
  consent: (args, context) => `press ${quote(args.keys.join('+'))} in ${targetWords(args, context)}`,
  run: async (args, context) => (await import('../../native/input/keyboard.js')).pressChord(context, args, args.keys),
});

export const invokeMenu = defineTool({
  ...inputTool,
  name: 'invoke_menu',
  description: 'Choose a menu item by path, such as ["File","Save"].',
  input: toolInput({ path: z.array(z.string()), ...inputArguments }),
  listed: 'display',
  consent: (args, context) => `choose ${quote(args.path.join(' > '))} in ${targetWords(args, context)}`,
  run: async (args, context) => (await import('../../native/input/menu.js')).invokeMenu(context, args),
});
