import { z } from 'zod';
import { hasDisplay } from '../session/settings.js';
import { findTool, TOOLS } from './registry.js';
import { isDestructive } from '../tools/registry.js';
import { toolInput, type Tool } from '../tools/tool.js';

/** The part of JSON Schema that every MCP host understands. */
export type FlatSchema = {
  type?: string;
  description?: string;
  enum?: string[];
  items?: FlatSchema;
  properties?: Record<string, FlatSchema>;
  required?: string[];
};

export type Listing = {
  name: string;
  description: string;
  inputSchema: FlatSchema & { type: 'object' };
  annotations: { readOnlyHint?: boolean; destructiveHint?: boolean };
};

/** Bounds and the like are left out: they cost every agent tokens, and a refusal names them when it matters. */
function flatten(schema: FlatSchema & { const?: string; anyOf?: FlatSchema[] }): FlatSchema {
  // Of several forms that an argument may take, the first is listed. A result that may be null must say so.
  const isNullable = [schema.type, ...(schema.anyOf ?? []).map(({ type }) => type)].flat().includes('null');
  const [plainest] = schema.type || isNullable ? [] : (schema.anyOf ?? []);
  if (plainest) return flatten({ ...plainest, description: schema.description });
  const { description, items, properties, required } = schema;
  const type = isNullable ? schema.type : [schema.type].flat()[0];
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const fields =
    properties &&
    Object.entries(properties)
      .filter(([, field]) => !('unlisted' in field))
      .map(([name, field]) => [name, flatten(field)] as const);
  return {
    type,
    ...(description && { description }),
    ...(choices && { enum: choices }),
    ...(items && { items: flatten(items) }),
    ...(fields && { properties: Object.fromEntries(fields) }),
    ...(required?.length && { required }),
  };
}

export function flatSchema(schema: z.ZodObject): FlatSchema {
  return flatten(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as FlatSchema);
}

/** An object schema that lists only these keys, as examples. */
const someOf = (...names: string[]): FlatSchema => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});

/** Some hosts refuse an object that has no properties. A free-form one is listed as JSON text, which is parsed. */
function withoutBareObjects(schema: FlatSchema): FlatSchema {
  const { type, description, items, properties = {} } = schema;
  if (items) return { ...schema, items: withoutBareObjects(items) };
  if (type !== 'object') return schema;
  const fields = Object.entries(properties).map(([name, field]) => [name, withoutBareObjects(field)] as const);
  if (fields.length > 0) return { ...schema, properties: Object.fromEntries(fields) };
  return { type: 'string', description: description ? `${description}, as a JSON object` : 'A JSON object' };
}

/** browser_click lists the keys of `find` once, for all the arguments that describe an element. */
function withShortDescriptions(schema: FlatSchema): FlatSchema {
  const { items, properties } = schema;
  if (items) return { ...schema, items: withShortDescriptions(items) };
  if (!properties) return schema;
  if (properties.nth) return someOf('name', 'within');
  const fields = Object.entries(properties).map(([name, field]) => [name, withShortDescriptions(field)] as const);
  return { ...schema, properties: Object.fromEntries(fields) };
}

/** browser_verify lists the keys of a predicate once, for all the tools that take predicates. */
function shortenPredicates(tool: Tool, { expect, until }: Record<string, FlatSchema> = {}): void {
  const predicates = until ?? (tool.kind === 'read' ? undefined : expect);
  if (predicates?.items) predicates.items = someOf('text');
  const tests = expect?.items?.properties ?? {};
  if (tests.any) tests.any.items = someOf('text');
  for (const rare of ['column', 'name_contains', 'nth']) delete tests[rare];
}

/** A tool as MCP lists it. Every agent pays for the list in tokens, so what tools share is spelled out only once. */
export function listing(tool: Tool): Listing {
  const inputSchema = flatSchema(tool.coreInput ?? tool.input);
  shortenPredicates(tool, inputSchema.properties);
  if (tool.name !== 'browser_click')
    for (const field of Object.values(inputSchema.properties ?? {})) Object.assign(field, withShortDescriptions(field));
  const step = inputSchema.properties?.steps?.items?.properties;
  if (step?.arguments) step.arguments = { ...someOf('ref'), description: 'Any that the tool takes' };
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...withoutBareObjects(inputSchema), type: 'object' },
    annotations: tool.kind === 'read' ? { readOnlyHint: true } : { destructiveHint: isDestructive(tool) },
  };
}

/** `computer-use` is the default list and a `screenshot` that needs its window named. */
export type ToolList = 'default' | 'all' | 'computer-use';

/** Tools that are not listed can be called all the same. */
export function listedTools(which: ToolList = 'default'): Tool[] {
  if (which === 'all') return TOOLS.map((tool) => ({ ...tool, coreInput: undefined }));
  const usual = TOOLS.filter(({ listed }) => listed !== 'all' && (listed !== 'display' || hasDisplay()));
  if (which === 'default') return usual;
  return [...usual, { ...findTool('screenshot')!, coreInput: toolInput({ pid: z.number(), window_id: z.number() }) }];
}
