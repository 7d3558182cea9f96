import { buffer } from 'node:stream/consumers';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { invalidArguments } from '../contract/errors.js';
import { parseJsonArguments } from '../runtime/json-arguments.js';
import { flatSchema, type FlatSchema } from '../runtime/tool-list.js';
import type { Tool } from '../tools/tool.js';
import { noteFor } from './argument-notes.js';
import { addDaemonFlags, callAndPrint, JSON_HINT } from './daemon-call.js';

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It is not valid JSON. Where a shell mangles quotes, pipe JSON to `sidehand call`.');
  }
}

/** The schema decides what a flag's text becomes, never the look of the text: `00123` stays as it is in a string. */
function parseValue(text: string, { type, properties }: FlatSchema): unknown {
  if (type === 'string') return text;
  if (type === 'number' || type === 'integer') {
    if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It is not a number.');
    return Number(text);
  }
  if (type === 'boolean' && text !== 'true' && text !== 'false') throw new InvalidArgumentError('Give true or false.');
  // An element may be given by its name alone.
  if (properties?.within && !/^\s*\{/.test(text)) return text;
  return parseJson(text);
}

/** One item, or a whole JSON array. A file named `[1].txt` is no array. */
function parseItems(text: string, item: FlatSchema): unknown[] {
  const isArray = item.type === 'string' ? /^\s*\[\s*(".*")?\s*\]\s*$/s.test(text) : /^\s*\[/.test(text);
  return isArray ? (parseJson(text) as unknown[]) : [parseValue(text, item)];
}

function placeholderOf(schema: FlatSchema): string {
  const { type, enum: choices } = schema.items ?? schema;
  if (type === 'boolean') return '[true|false]';
  return `<${choices?.join('|') ?? { string: 'text', number: 'number', integer: 'number' }[type ?? ''] ?? 'json'}>`;
}

function optionFor(name: string, schema: FlatSchema, required: boolean): Option {
  const { items } = schema;
  const notes = [required && '(required)', items && '(repeatable)', schema.description].filter(Boolean);
  // Commander takes a second long flag as another spelling.
  const spellings = [...new Set([`--${name}`, `--${name.replaceAll('_', '-')}`])];
  const option = new Option(`${spellings.join(', ')} ${placeholderOf(schema)}`, notes.join(' '));
  return option.argParser((text, earlier: unknown) =>
    items ? [...((earlier as unknown[] | undefined) ?? []), ...parseItems(text, items)] : parseValue(text, schema),
  );
}

async function objectIn(json: string | undefined): Promise<object> {
  if (json === undefined) return {};
  const parsed = parseJsonArguments(json === '-' ? await buffer(process.stdin) : json, JSON_HINT);
  if (typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed)) return parsed;
  throw invalidArguments('The arguments are not a JSON object.', JSON_HINT);
}

/** `sidehand TOOL`, with a flag for each of the tool's arguments. */
export function defineToolCommand(command: Command, tool: Tool): void {
  const { properties = {}, required = [] } = flatSchema(tool.input);
  const options = Object.entries(properties).map(([name, schema]) => ({
    name,
    option: optionFor(
      name,
      { ...schema, description: noteFor(tool, name, schema.description).note },
      required.includes(name),
    ),
  }));
  for (const { option } of options) command.addOption(option.helpGroup('Arguments:'));
  command.description(tool.description).argument('[json]', 'the arguments as one object, or - for stdin; flags win');
  addDaemonFlags(command).action(async (json: string | undefined, given: Record<string, unknown>) => {
    const flagged = options.map(({ name, option }) => [name, given[option.attributeName()]] as const);
    const args = {
      ...(await objectIn(json)),
      ...Object.fromEntries(flagged.filter(([, value]) => value !== undefined)),
    };
    if (given.imageOut && 'include_screenshot' in properties) args.include_screenshot ??= true;
    const flags = { ...given };
    for (const { option } of options) delete flags[option.attributeName()];
    return callAndPrint(tool.name, args, flags);
  });
}
