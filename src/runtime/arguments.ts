import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { cut } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import type { Tool } from '../tools/tool.js';

// Models often give every optional argument, with null, 0, "" or {} for those that they don't mean: filler.

/** Arguments in which 0 is a real value. In any other (a pid, a timeout, a limit) it is filler. */
const ZERO_COUNTS = new Set([
  ...['x', 'y'].flatMap((axis) => [axis, `${axis}1`, `${axis}2`, `from_${axis}`, `to_${axis}`, `delta_${axis}`]),
  'element_index',
  'idle_hide_ms',
  'max_image_dimension',
  'value',
]);
/** Arguments in which "" is a real value, unless another argument is given in their place. */
const EMPTY_COUNTS = ['text', 'value', 'prompt_text'];
/** Beside one of these targets, the point 0,0 is filler. */
const POINTS = [
  { x: 'x', y: 'y', targets: ['ref', 'find', 'element_token', 'snapshot_id'] },
  { x: 'to_x', y: 'to_y', targets: ['destination_ref', 'destination'] },
];

function isRecord(value: unknown): value is Arguments {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function innerOf(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? innerOf(schema.unwrap()) : schema;
}

function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function isFiller(key: string, value: unknown): boolean {
  if (value === null || value === undefined) return true;
  if (value === 0) return !ZERO_COUNTS.has(key);
  if (value === '') return !EMPTY_COUNTS.includes(key);
  // In run_steps, `observe: {}` asks for a final get_window_state with its defaults.
  return typeof value === 'object' && key !== 'observe' && Object.keys(value).length === 0;
}

/** Drops filler, and parses arrays and objects that came as JSON text. */
function withoutFiller(given: unknown, outer: z.core.$ZodType, tool: Tool): unknown {
  const schema = innerOf(outer);
  const structured = schema instanceof z.ZodArray || schema instanceof z.ZodObject || schema instanceof z.ZodRecord;
  let value = structured && typeof given === 'string' ? parseIfJson(given) : given;
  // Some objects may be given as the text of one of their keys, even if that text reads as a number.
  const shorthand = z.globalRegistry.get(schema)?.shorthand;
  if (typeof shorthand === 'string' && typeof given === 'string' && !isRecord(value)) value = { [shorthand]: given };
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item) => withoutFiller(item, schema.element, tool));
  }
  if (!(schema instanceof z.ZodObject) || !isRecord(value)) return value;

  const shape: Record<string, z.core.$ZodType> = schema.shape;
  const kept: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    const cleaned = field ? withoutFiller(item, field, tool) : item;
    if (field ? !isFiller(key, cleaned) : item !== null && item !== undefined) kept.push([key, cleaned]);
  }
  const args = Object.fromEntries(kept);
  const alternatives =
    tool.area === 'clipboard' ? ['ref', 'find', 'html', 'image_path', 'file_path'] : ['values', 'secret'];
  if (alternatives.some((key) => key in args)) for (const key of EMPTY_COUNTS) if (args[key] === '') delete args[key];
  for (const { x, y, targets } of POINTS) {
    if (args[x] || args[y] || !targets.some((key) => key in args)) continue;
    for (const key of [x, y]) if (Object.hasOwn(shape, key)) delete args[key];
  }
  return args;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const where = toDotPath(issue.path);
  if (issue.code === 'unrecognized_keys')
    return `Unknown argument ${cut(issue.keys.join(', '), 200)}${where && ` in ${where}`}`;
  if (issue.code === 'invalid_type' && issue.message.endsWith('undefined')) return `${where} is required`;
  return `${where || 'arguments'}: ${issue.message}`;
}

export function parseArguments(tool: Tool, given: unknown): Arguments {
  const parsed = tool.input.safeParse(withoutFiller(given ?? {}, tool.input, tool));
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const message = `${issues.slice(0, 5).map(describeIssue).join('; ')}.`;
  if (issues.some((issue) => issue.code === 'too_big')) {
    throw new SidehandError('limit_exceeded', message, 'Stay within the limit, or split the work over several calls.', {
      arguments: issues.slice(0, 5).map((issue) => toDotPath(issue.path)),
    });
  }
  throw invalidArguments(message, `${tool.name} takes: ${Object.keys(tool.input.shape).join(', ')}.`);
}
