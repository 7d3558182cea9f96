import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { Expectation, meantPredicates, refsIn } from '../../browser/act/expect.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import type { SavedFile } from '../../browser/files/save.js';
import { sheetFormatOf, writeSheet } from '../../browser/files/sheets.js';
import { saveNew } from '../../browser/files/write.js';
import { readFields, whyNoValue, type NamedValue } from '../../browser/observe/fields.js';
import {
  contentOf,
  firstPart,
  firstPartOfFile,
  isReading,
  nextPart,
  nextPartOfFile,
  type Content,
  type PlainFormat,
} from '../../browser/observe/read.js';
import { restOfTable } from '../../browser/observe/rest-of-table.js';
import type { Changes } from '../../browser/observe/updates.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Visit } from '../../browser/tab/visit.js';
import { PAGED_READ_MS } from '../../browser/timing.js';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { withTargets } from '../../browser/locate/locator.js';
import { quote } from '../../contract/text.js';
import { redactedIn } from '../../contract/redacted.js';
import { defineTool, toolInput, type ToolContext } from '../tool.js';
import { inputsFor, nextArgument, pageCount, pagesArgument, walkerFor } from './paging.js';
import { locatorOf, look } from './locate.js';
import {
  changesSchema,
  foundFields,
  predicatesArgument,
  scopeArguments,
  tabArguments,
  verdictsSchema,
} from './shapes.js';
import { pageLines } from './text.js';

/** Wraps a page's text in a fence longer than any inside it, so that it cannot be mistaken for Sidehand's output. */
function fenced(text: string): string {
  const longest = (text.match(/~{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '~'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

const readInput = toolInput({
  ...scopeArguments,
  format: z
    .enum(['text', 'markdown', 'table', 'records', 'messages'])
    .optional()
    .describe('records: cards or list items'),
  fields: z.array(z.string()).max(LIMITS.fields).optional().describe('Labels to read'),
  file: z.string().optional().describe('PDF, CSV or XLSX'),
  encoding: z.string().optional().meta({ description: 'Of a CSV file that is not UTF-8', unlisted: true }),
  continuation: z.string().optional(),
  pages: pagesArgument,
  next: nextArgument,
  out_file: z.string().optional().describe('Save it here instead. Rows: .csv, .xlsx or .json'),
  ...tabArguments,
});
type ReadArguments = z.output<typeof readInput>;

const readOutput = z.object({
  text: z.string().optional(),
  columns: z.array(z.string()).optional().describe('The names of the fields of records'),
  rows: z.array(z.array(z.string())).optional(),
  fields: z
    .array(
      z.object({
        name: z.string(),
        value: z.string().optional().describe('Left out if nothing goes by the name, or several values do'),
        values: z.array(z.string()).optional().describe('Each of several choices'),
        block: z.string().optional().describe('All that stands by the label, where that is more than the value'),
        input_type: z.string().optional(),
        candidates: z.array(z.string()).optional(),
        page: z.number().optional().describe('Of a PDF: where the value stands'),
        pages: z.array(z.number()).optional().describe('The same for each candidate'),
      }),
    )
    .optional(),
  language: z.string().optional().describe('With fields or pages: the language that the page states'),
  continuation: z.string().optional(),
  complete: z.boolean(),
  missing: z.string().optional(),
  more_pages: z.boolean().optional().describe('All that is missing is on pages that were not asked for'),
  path: z.string().optional().describe('Where out_file was saved. No file is overwritten'),
  bytes: z.number().optional(),
  sha256: z.string().optional(),
  redacted: z.string().optional().describe('A secret that is masked in that file'),
  row_count: z.number().optional().describe('The rows in that file, below its header'),
  ...foundFields,
  changes: changesSchema.optional(),
});
type ReadResult = z.input<typeof readOutput>;

/** `columns` are the names of the fields of records, which unlike a table's headers are no row. */
type Read = Content & { columns?: string[]; changes?: Changes };

async function readAll(args: ReadArguments, context: ToolContext, tab: Tab): Promise<Read> {
  const { format, out_file: file, next } = args;
  const pages = pageCount(args.pages) ?? (next === undefined ? undefined : Infinity);
  const asRows = format ? format === 'table' || format === 'records' : Boolean(pages ?? (file && sheetFormatOf(file)));
  if (pages && !asRows) throw invalidArguments('pages goes with the format table or records.');
  if (file && asRows && !sheetFormatOf(file))
    throw invalidArguments('An out_file for rows ends in .csv, .xlsx or .json.');
  const scope = locatorOf(args, asRows && format !== 'records' ? 'table' : 'scope', 'scope');
  // One page of a table is shown as it stands, with its headings and its footer. A file gets only records.
  if (!asRows || (format === 'table' && !pages && file === undefined)) {
    const plain = (format ?? 'text') as PlainFormat;
    const { asRead, ...read } = await look(context, tab, (visit) =>
      withTargets(visit, [scope], ([target]) => contentOf(visit, plain, target)),
    );
    const rest = asRead && (await restOfTable(tab, context.call, asRead, inputsFor(context, tab)));
    if (rest !== 'filled') return { ...read, ...rest };
    const again = await readAll(args, context, tab);
    return { ...again, changes: read.changes ?? again.changes };
  }
  const listFormat = format === 'table' || format === 'records' ? format : undefined;
  const walker = await walkerFor(context, tab, { scope, format: listFormat, pages: pages ?? 1, next });
  const { headers, rows, ...wholeness } = await walker.read();
  const isTable = format ? format === 'table' : walker.isTable;
  return { ...wholeness, ...(isTable ? { content: [...headers, ...rows] } : { content: rows, columns: headers[0] }) };
}

/** Callers need the page's language to parse its dates and numbers. */
const languageOf = async (visit: Visit): Promise<string | undefined> =>
  (await visit.inMain((world) => visit.page(world).pageLanguage())) || undefined;

function fieldsRead(fields: NamedValue[]): ReadResult {
  const missing = fields.flatMap((field) => (field.value === undefined ? whyNoValue(field) : [])).join(' ');
  return { fields, complete: !missing, missing: missing || undefined };
}

function readNamed(names: string[], args: ReadArguments, context: ToolContext, tab: Tab): Promise<ReadResult> {
  const other = (['pages', 'next', 'out_file'] as const).find((key) => args[key] !== undefined && args[key] !== '0');
  if (other) throw invalidArguments(`fields goes without ${other}.`);
  return look(context, tab, (visit) =>
    withTargets(visit, [locatorOf(args, 'scope', 'scope')], async ([scope]) => {
      const [fields, language] = await Promise.all([readFields(visit, names, scope), languageOf(visit)]);
      return { ...fieldsRead(fields), language };
    }),
  );
}

function writeTo(file: string, { content, columns }: Read): Promise<SavedFile> {
  return saveNew(path.dirname(file), path.basename(file), (scratch) =>
    typeof content === 'string'
      ? writeFile(scratch, content)
      : writeSheet(scratch, sheetFormatOf(file) ?? 'csv', columns ? [columns, ...content] : content),
  );
}

async function saveRead(file: string, read: Read, context: ToolContext): Promise<ReadResult> {
  const { content, columns, missing, hasMorePages: more_pages } = read;
  const masked = context.host.secrets.redact(read);
  const { path: saved, bytes, sha256 } = await writeTo(file, masked);
  context.call.report({ redacted: redactedIn(JSON.stringify([masked.columns, masked.content])) });
  const row_count = typeof content === 'string' ? undefined : Math.max(0, content.length - (columns ? 0 : 1));
  return { path: saved, bytes, sha256, row_count, columns, complete: !missing, missing, more_pages };
}

export const browserRead = defineTool({
  name: 'browser_read',
  description: 'Exact content of the page, scope_ref or a file.',
  kind: 'read',
  area: 'browser',
  listed: 'always',
  paths: { file: 'read', out_file: 'write' },
  timeoutMsFor: ({ pages, next, file }) =>
    file ? LIMITS.longCallMs : pageCount(pages) || next ? PAGED_READ_MS : undefined,
  input: readInput,
  output: readOutput,
  async run(args, context) {
    const { continuation, out_file: file } = args;
    if (args.file !== undefined && continuation === undefined) {
      const { fileContent, fileFields } = await import('./read-file.js');
      const source = { ...args, file: args.file };
      const { signal } = context.call.deadline;
      if (args.fields?.length) return fieldsRead(await fileFields(source, args.fields, signal));
      const content = await fileContent(source, signal);
      return file === undefined ? firstPartOfFile(context.session, content) : saveRead(file, content, context);
    }
    const bindings = bindingsOf(context.session);
    if (continuation !== undefined) {
      const ofFile = nextPartOfFile(context.session, continuation);
      if (ofFile) return ofFile;
      const tab = bindings.tab(args, (one) => isReading(one, continuation));
      return look(context, tab, () => Promise.resolve(nextPart(tab, continuation)));
    }
    const tab = bindings.locate(args, [args.scope_ref]);
    if (args.fields?.length) return readNamed(args.fields, args, context, tab);
    const language = pageCount(args.pages) ? await Visit.run(tab, context.call, languageOf) : undefined;
    const { changes: own, ...read } = await readAll(args, context, tab);
    const changes = own ?? context.call.findings.changes;
    if (file === undefined) return { ...firstPart(tab, read), columns: read.columns, language, changes };
    return { ...(await saveRead(file, read, context)), changes };
  },
  text: ({ text, columns, rows = [], fields = [], continuation, missing, path: saved, bytes, row_count, ...rest }) => [
    ...pageLines(rest),
    saved && `saved ${quote(saved)} ${bytes} bytes${row_count === undefined ? '' : `, ${row_count} rows`}`,
    text !== undefined && fenced(text),
    columns && `columns ${columns.map(quote).join(',')}`,
    ...rows.map((row) => `[${row.map(quote).join(',')}]`),
    ...fields.map(
      ({ name, value, page }) => value !== undefined && `${quote(name)}: ${quote(value)}${page ? ` page ${page}` : ''}`,
    ),
    missing,
    continuation && `… more: continuation ${continuation}`,
  ],
});

export const browserVerify = defineTool({
  name: 'browser_verify',
  description: 'Wait until all predicates hold.',
  kind: 'read',
  observed: true,
  area: 'browser',
  listed: 'always',
  input: toolInput({ expect: predicatesArgument.min(1), ...tabArguments }),
  output: z.object({ expect: verdictsSchema, changes: changesSchema.optional() }),
  run(args, context) {
    const predicates = meantPredicates(args.expect);
    const tab = bindingsOf(context.session).locate(args, refsIn(predicates));
    return look(context, tab, async (visit) => ({ expect: await new Expectation(visit, predicates).await() }));
  },
  text: pageLines,
});
