import { ERROR_CODES } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { flatSchema, listing, type FlatSchema } from '../runtime/tool-list.js';
import { TOOLS } from '../runtime/registry.js';
import type { Tool } from '../tools/tool.js';
import { noteFor } from './argument-notes.js';

const AREA_TITLES: Record<Tool['area'], string> = {
  browser: 'Browser',
  clipboard: 'Clipboard',
  session: 'Sessions and batches',
  native: 'Native applications',
  recording: 'Recording',
  jobs: 'Flows and tasks',
};

const KINDS: Record<Tool['kind'], string> = { read: 'Read-only', action: 'An action', control: 'Manages state' };

const LISTED: Record<Tool['listed'], string> = {
  always: 'listed by default',
  display: 'listed where there is a display',
  model: 'listed with `--model`',
  all: 'listed with `--tools all`',
};

export interface ArgumentRow {
  name: string;
  type: string;
  notes: string;
  /** It means the same in every tool of its area. */
  isShared: boolean;
}

function typeOf({ type = 'any', enum: choices, items }: FlatSchema): string {
  if (items) return `list of ${typeOf(items)}`;
  return choices?.join(' | ') ?? type;
}

/** Arguments whose keys are not listed: they repeat those of `find` or `expect`, or have no effect. */
const NOT_SPELLED_OUT = /(\.find|^scope|^destination|^next|^until|\.any|^screenshot_of|effects)$/;

/** One row for each argument, with the keys of an object or of a list's items under it. */
export function argumentRows(tool: Tool, schema = flatSchema(tool.input), prefix = ''): ArgumentRow[] {
  const { properties = {}, required = [] } = schema;
  return Object.entries(properties).flatMap(([key, field]) => {
    const name = prefix + key;
    const { note, isShared } = noteFor(tool, name, field.description);
    const isRequired = required.includes(key);
    const notes = [isRequired && 'Required.', note].filter(Boolean).join(' ');
    const inner = NOT_SPELLED_OUT.test(name)
      ? []
      : argumentRows(tool, field.items ?? field, name + (field.items ? '[].' : '.'));
    return [{ name, type: typeOf(field), notes, isShared: isShared && !isRequired }, ...inner];
  });
}

export function resultKeys(tool: Tool): string[] {
  return Object.keys(tool.output.shape);
}

/** All that is known of a tool, for programs. */
export function toolDescription(tool: Tool): object {
  return {
    ...listing(tool),
    inputSchema: flatSchema(tool.input),
    outputSchema: flatSchema(tool.output),
    area: tool.area,
    listed: tool.listed,
    timeout_ms: tool.timeoutMs ?? LIMITS.callMs,
  };
}

const codeList = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');
const cell = (text: string): string => text.replace(/[|<]/g, '\\$&');

function tableOf(rows: ArgumentRow[]): string[] {
  const lines = rows.map(({ name, type, notes }) => `| \`${name}\` | ${cell(type)} | ${cell(notes)} |`);
  return rows.length > 0 ? [['| Argument | Type | Notes |', '| --- | --- | --- |', ...lines].join('\n')] : [];
}

const rowsOf = (tool: Tool): ArgumentRow[] => argumentRows(tool).filter(({ name }) => name !== 'session');

function toolSection(tool: Tool): string[] {
  const rows = rowsOf(tool);
  const shared = rows.flatMap(({ name, isShared }) => (isShared && !name.includes('.') ? name : []));
  return [
    `### ${tool.name}`,
    tool.description,
    `${KINDS[tool.kind]}; ${LISTED[tool.listed]}; ${(tool.timeoutMs ?? LIMITS.callMs) / 1000} s deadline.`,
    ...tableOf(rows.filter(({ isShared }) => !isShared)),
    ...(shared.length > 0 ? [`Common arguments: ${codeList(shared)}.`] : []),
    `Returns ${codeList(resultKeys(tool))}.`,
  ];
}

function areaSection(title: string, tools: Tool[]): string[] {
  const shared = new Map(tools.flatMap(rowsOf).flatMap((row) => (row.isShared ? [[row.name, row] as const] : [])));
  const common = tableOf([...shared.values()].sort((one, other) => one.name.localeCompare(other.name, 'en')));
  return [`## ${title}`, ...(common.length > 0 ? ['Common arguments:', ...common] : []), ...tools.flatMap(toolSection)];
}

/** docs/tools.md. */
export function toolReference(): string {
  const areas = Object.entries(AREA_TITLES).map(([area, title]) => ({
    title,
    tools: TOOLS.filter((tool) => tool.area === area),
  }));
  const index = areas.map(
    ({ title, tools }) => `- ${title}: ${tools.map(({ name }) => `[${name}](#${name})`).join(', ')}`,
  );
  return [
    '# Tool reference',
    '<!-- Made from the tool definitions by `npm run docs`. Edit those, not this file. -->',
    'Every tool also takes `session`, a label that defaults to `default`, and returns `status`: `ok`, `refused` (nothing was sent) or `failed` (input was or may have been sent). The last two carry `error: {code, message, hint}`. Arguments that several tools share are explained once, at the top of their section. [BROWSER.md](../BROWSER.md) explains the loop.',
    index.join('\n'),
    ...areas.flatMap(({ title, tools }) => areaSection(title, tools)),
    '## Error codes',
    `${codeList(ERROR_CODES)}.`,
  ].join('\n\n');
}
