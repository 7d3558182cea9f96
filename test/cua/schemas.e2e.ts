// Every tool and argument in Cua Driver's own schemas, with each of its choices and bounds.
import { afterAll, describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/runtime/arguments.js';
import { findTool } from '../../src/runtime/registry.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { refused } from '../support/results.js';
import { startCua } from './cua.js';

const REFUSED = [
  'page',
  'run_script',
  'parse_visual_regions',
  'install_ffmpeg',
  'parallel_mouse_drag',
  'escalate_session',
];
/** Where the schema says less than the tool needs. */
const EXAMPLES = { display_id: ['primary'], 'cursor.motion': ['default'] };

/** Values that are refused by name. docs/cua-driver.md lists them too. */
const REFUSED_VALUES = {
  set_window_frame: /^(x|y|width|height): expected a whole number/,
  start_recording: /^state_timeout_ms: Too big/,
};

const cua = await startCua();
const tools = await cua.tools();
afterAll(() => cua.close());

/** Values that the schema allows, the most ordinary first. */
function examples(schema: any, name: string): unknown[] {
  if (name in EXAMPLES) return EXAMPLES[name];
  if ('const' in schema) return [schema.const];
  if (schema.enum) return schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => examples(choice, name));
  return [schema.type ?? 'string'].flat().flatMap((type): unknown[] => {
    if (type === 'null') return [null];
    if (type === 'boolean') return [true, false];
    if (type === 'string') return ['a'];
    if (type === 'array') return examples(schema.items, name).map((item) => Array(schema.minItems || 1).fill(item));
    if (type === 'object') return objects(schema);
    const bounds = [schema.minimum, schema.maximum, schema.default].filter((bound) => typeof bound === 'number');
    return [Math.max(2, schema.minimum ?? 0), ...bounds, ...(type === 'number' ? [2.5] : [])];
  });
}

/** The required properties, with each value of each property in turn. */
function objects({ properties = {}, required = [] }: any): object[] {
  const least = Object.fromEntries(required.map((name) => [name, examples(properties[name], name)[0]]));
  return Object.entries(properties).flatMap(([name, schema]) =>
    examples(schema, name).map((value) => ({ ...least, [name]: value })),
  );
}

test('there are 64 tools', () => expect(tools).toHaveLength(64));

describe.each(tools)('$name', ({ name, inputSchema }) => {
  if (REFUSED.includes(name)) {
    test('is refused, with our way', async () => {
      const runtime = new Runtime();
      expect(refused(await runtime.dispatch(name, objects(inputSchema)[0]), 'tool_unsupported').hint).toBeTruthy();
      await runtime.close();
    });
    return;
  }
  test('takes every argument', () => {
    const rejected = objects(inputSchema).flatMap((args) => {
      try {
        parseArguments(findTool(name)!, args);
        return [];
      } catch (error) {
        const { message } = error as Error;
        return REFUSED_VALUES[name]?.test(message) ? [] : [`${JSON.stringify(args)}: ${message}`];
      }
    });
    expect(rejected).toEqual([]);
  });
});
