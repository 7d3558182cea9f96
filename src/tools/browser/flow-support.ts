// What flows ask of a page beyond the everyday tools. They are not in the default list.
import { z } from 'zod';
import { reportFound, withTargets } from '../../browser/locate/locator.js';
import { distinctHeaders } from '../../browser/files/sheets.js';
import { findFormLines } from '../../browser/observe/form-lines.js';
import { isStillShown, rememberPage } from '../../browser/observe/last-page.js';
import type { Records } from '../../browser/observe/record-set.js';
import { awaitSettled } from '../../browser/observe/settled.js';
import { changedFields } from '../../browser/controls/committed.js';
import { workUnderWay } from '../../browser/tab/activity.js';
import { Visit } from '../../browser/tab/visit.js';
import { PAGED_READ_MS } from '../../browser/timing.js';
import { LIMITS } from '../../contract/limits.js';
import { plainText } from '../../contract/names.js';
import { quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';
import { locatorOf, look, tabOf } from './locate.js';
import { nextArgument, walkerFor } from './paging.js';
import { changesSchema, foundFields, scopeArguments, tabArguments } from './shapes.js';
import { pageLines } from './text.js';

const common = { kind: 'read', area: 'browser', listed: 'all' } as const;

export const browserSettle = defineTool({
  ...common,
  name: 'browser_settle',
  description:
    'Wait until the page has what it asked its server for, shows no sign of loading, and has stopped changing.',
  standsFor: ['browser_verify'],
  input: toolInput({
    timers_ms: z
      .number()
      .min(0)
      .optional()
      .describe("Also wait for the latest action's timers that fall due within this time. By default 500"),
    if_busy: z.boolean().optional().describe('Return at once if nothing is seen to be under way'),
    ...tabArguments,
  }),
  output: z.object({ changes: changesSchema.optional() }),
  run: (args, context) =>
    look(context, tabOf(context, args, []), async (visit) => {
      const query = { timersMs: args.timers_ms };
      if (!args.if_busy || (await workUnderWay(visit, query)).length > 0) await awaitSettled(visit, query);
      return {};
    }),
  text: pageLines,
});

export const browserChangedFields = defineTool({
  ...common,
  name: 'browser_changed_fields',
  description: 'Those of these fields that no longer hold what they were filled with, or have left the page.',
  standsFor: ['browser_verify'],
  input: toolInput({ refs: z.array(z.string()).min(1), ...tabArguments }),
  output: z.object({
    fields: z.array(
      z.object({
        ref: z.string(),
        state: z.enum(['same', 'changed', 'gone']),
        value: z.string().optional(),
        filled: z.string().optional().describe('What it was read back with'),
      }),
    ),
    changes: changesSchema.optional(),
  }),
  run: (args, context) =>
    look(context, tabOf(context, args, []), async (visit) => ({
      fields: (await changedFields(visit, args.refs)).filter(({ state }) => state !== 'same'),
    })),
  text: ({ fields = [], changes }) => [
    ...fields.map(({ ref, state, value }) => `${ref} ${state}${value === undefined ? '' : ` to ${quote(value)}`}`),
    ...pageLines({ changes }),
  ],
});

export const browserFindLines = defineTool({
  ...common,
  name: 'browser_find_lines',
  description: "The repeated lines of a form, such as an invoice's. Each field is also in found.",
  standsFor: ['get_browser_state'],
  input: toolInput({
    columns: z
      .array(z.string())
      .min(1)
      .max(LIMITS.fields)
      .describe('The column headers or labels of the fields of a line'),
    ...scopeArguments,
    ...tabArguments,
  }),
  output: z.object({
    lines: z.array(z.object({ free: z.boolean().describe('It holds no item yet'), refs: z.array(z.string()) })),
    unknown: z.array(z.string()).describe('The columns that no field has'),
    ...foundFields,
    changes: changesSchema.optional(),
  }),
  run(args, context) {
    const scope = locatorOf(args, 'container', 'scope');
    return look(context, tabOf(context, args, [scope]), (visit) =>
      withTargets(visit, [scope], async ([target]) => {
        const { world, lines, unknown } = await findFormLines(visit, args.columns, target);
        const refsOf = ({ free, fields }: (typeof lines)[number], line: number): { free: boolean; refs: string[] } => ({
          free,
          refs: fields.map((entry, column) => {
            const ref = visit.tab.refs.refFor(world, entry);
            reportFound(visit, `lines[${line}][${column}]`, { world, ...entry, ref, entry });
            return ref;
          }),
        });
        return { lines: lines.map(refsOf), unknown };
      }),
    );
  },
  text: ({ lines = [], unknown = [], changes }) => [
    ...lines.map(({ free, refs }) => `${refs.join(' ')}${free ? ' free' : ''}`),
    unknown.length > 0 && `no field for ${unknown.map(quote).join(', ')}`,
    ...pageLines({ changes }),
  ],
});

export const browserFindRecord = defineTool({
  ...common,
  name: 'browser_find_record',
  description: 'Page on through a table or list until it shows a record, and stay there.',
  standsFor: ['browser_read'],
  timeoutMs: PAGED_READ_MS,
  input: toolInput({
    cells: z
      .array(z.strictObject({ column: z.string(), text: z.string() }))
      .min(1)
      .max(LIMITS.fields)
      .describe('What the record has in some of its columns'),
    ...scopeArguments,
    next: nextArgument,
    ...tabArguments,
  }),
  output: z.object({
    shown: z.boolean(),
    url: z.string().describe('Of the page that the tab is on now'),
    ...foundFields,
    changes: changesSchema.optional(),
  }),
  async run(args, context) {
    const scope = locatorOf(args, 'table', 'scope');
    const tab = tabOf(context, args, [scope]);
    const indexIn = ({ headers, rows }: Records): number => {
      const names = distinctHeaders(headers.at(-1) ?? []).map(plainText);
      const wanted = args.cells.map(
        ({ column, text }) => [names.indexOf(plainText(column)), text.normalize().trim()] as const,
      );
      return rows.findIndex((row) => wanted.every(([at, text]) => (row[at] ?? '').normalize().trim() === text));
    };
    const scopeKey = JSON.stringify(scope ?? null);
    if (await Visit.run(tab, context.call, (visit) => isStillShown(visit, scopeKey, indexIn)))
      return { shown: true, url: tab.url };
    const walker = await walkerFor(context, tab, { scope, pages: Infinity, next: args.next });
    const page = await walker.seek(indexIn);
    if (page) rememberPage(tab, scopeKey, page);
    return { shown: page !== undefined, url: tab.url };
  },
  text: (result) => [result.shown !== undefined && (result.shown ? 'shown' : 'not in the list'), ...pageLines(result)],
});
