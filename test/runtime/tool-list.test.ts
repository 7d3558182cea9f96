import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { argumentRows } from '../../src/cli/reference.js';
import { parseArguments } from '../../src/runtime/arguments.js';
import { flatSchema, type FlatSchema } from '../../src/runtime/tool-list.js';
import { findTool, TOOLS } from '../../src/runtime/registry.js';
import { startMcp } from '../support/mcp.js';

const KEYWORDS = ['type', 'description', 'enum', 'items', 'properties', 'required'];
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean'];

function lint(schema: FlatSchema, where: string): string[] {
  const faults = [
    ...Object.keys(schema).filter((keyword) => !KEYWORDS.includes(keyword)),
    !TYPES.includes(schema.type!) && 'not of one type',
    schema.enum?.some((choice) => typeof choice !== 'string') && 'an enum that is not of strings',
    schema.type === 'array' && !schema.items && 'an array without items',
    schema.type === 'object' && Object.keys(schema.properties ?? {}).length === 0 && 'an object without properties',
    schema.required?.some((name) => !schema.properties?.[name]) && 'requires what it does not have',
  ];
  return [
    ...faults.filter(Boolean).map((fault) => `${where}: ${fault}`),
    ...(schema.items ? lint(schema.items, `${where}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => lint(field, `${where}.${name}`)),
  ];
}

async function toolsListed(flags: string[], env = {}) {
  const mcp = await startMcp({ flags, env });
  const { tools } = await mcp.client.listTools();
  await mcp.close();
  return tools;
}

test('the reference explains every argument', () => {
  const unexplained = TOOLS.flatMap((tool) =>
    argumentRows(tool).flatMap(({ name, notes }) => (/^(Required\.)?$/.test(notes) ? `${tool.name} ${name}` : [])),
  );
  expect(unexplained).toEqual([]);
});

describe('as an MCP host receives them', () => {
  test('every tool has a flat schema and an annotation', async () => {
    const tools = await toolsListed(['--tools', 'all', '--model', 'openai:any']);
    expect(tools.map(({ name }) => name)).toEqual([...new Set(TOOLS.map(({ name }) => name)), 'keep_waiting']);
    expect(tools.flatMap(({ name, inputSchema }) => lint(inputSchema as FlatSchema, name))).toEqual([]);
    for (const { name, inputSchema, annotations } of tools) {
      expect(name).toMatch(/^[a-z_]{1,40}$/);
      expect(inputSchema.properties, name).toHaveProperty(name === 'keep_waiting' ? 'call_id' : 'session');
      expect(annotations?.readOnlyHint ?? annotations?.destructiveHint, name).toBeTypeOf('boolean');
    }
  });

  // Playwright MCP's list, the shortest of our peers', has 3,923 tokens and no native tools.
  test.each([
    ['with no display', '', 3_900],
    ['with the native tools', 'none', 5_100],
  ])('the default list %s stays within its budget of tokens', async (_, DISPLAY, budget) => {
    // Listing opens no display: its name is enough to bring the native tools in.
    const tools = await toolsListed([], { DISPLAY, WAYLAND_DISPLAY: '' });
    expect(tools.some(({ name }) => name === 'get_window_state')).toBe(DISPLAY !== '');
    const forModel = JSON.stringify(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    );
    expect(forModel).not.toMatch(/cursor_id|from_zoom|launch_path|mouse_button/);
    expect(countTokens(forModel)).toBeLessThanOrEqual(budget);
  });
});

/** A value for a required argument that any tool's schema takes. */
function sample(schema: FlatSchema, optional: (name: string, field: FlatSchema) => unknown): unknown {
  if (schema.items) return [sample(schema.items, optional)];
  if (schema.type !== 'object') return schema.enum?.[0] ?? { string: 'p123456:1', boolean: true }[schema.type!] ?? 7;
  const fields = Object.entries(schema.properties ?? {});
  return Object.fromEntries(
    fields.map(([name, field]) => [
      name,
      schema.required?.includes(name) ? sample(field, optional) : optional(name, field),
    ]),
  );
}

/** What a model sends for an argument that it does not mean, where the contract says that this is absent. */
function emptyValue(name: string, field: FlatSchema): unknown {
  if (name === 'observe') return null;
  if (field.type === 'object') {
    return Object.fromEntries(
      Object.entries(field.properties ?? {}).map(([key, inner]) => [key, emptyValue(key, inner)]),
    );
  }
  if (field.type === 'string') return ['text', 'value', 'prompt_text'].includes(name) ? null : '';
  if (field.type === 'array') return [];
  return field.type !== 'boolean' && /pid|window_id|timeout|^max_(?!image)|samples/.test(name) ? 0 : null;
}

describe.each(TOOLS.map((tool) => [tool.name, tool] as const))('%s', (_, tool) => {
  const given = (optional) => parseArguments(tool, sample(flatSchema(tool.input), optional));

  test('takes filler in every optional argument for absent', () => {
    const bare = given(() => undefined);
    expect(given(() => null)).toEqual(bare);
    expect(given(emptyValue)).toEqual(bare);
  });
});

describe('filler that needs its neighbours to tell', () => {
  const parse = (name, args) => parseArguments(findTool(name)!, args);
  const ref = 'p123456:1';

  test.each([
    ['browser_type', { ref, text: '' }, { ref, text: '' }],
    ['browser_type', { ref, text: '', secret: 'PIN' }, { ref, secret: 'PIN' }],
    ['browser_type', { ref, text: '["a"]' }, { ref, text: '["a"]' }],
    ['browser_fill', { fields: [{ ref, value: '', values: ['a'] }] }, { fields: [{ ref, values: ['a'] }] }],
    ['browser_fill', { fields: JSON.stringify([{ ref, value: '', values: [] }]) }, { fields: [{ ref, value: '' }] }],
    ['clipboard_write', { ref, text: '' }, { ref }],
    ['browser_click', { ref, x: 0, y: 0 }, { ref }],
    ['browser_click', { ref: '', x: 0, y: 0 }, { x: 0, y: 0 }],
    [
      'browser_prepare',
      { profile: '{"mode":"isolated_named","name":"a"}' },
      { profile: { mode: 'isolated_named', name: 'a' } },
    ],
  ])('%s %j', (name, args, meant) => {
    expect(parse(name, args)).toEqual({ ...parse(name, meant), ...meant });
  });

  test('a number is not taken for text, as its zeros may be gone already', () => {
    expect(() => parse('browser_type', { ref, text: 123 })).toThrow(/text: .*expected string/);
  });
});
