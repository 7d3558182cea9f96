import { z } from 'zod';
import { outsideScope } from '../../browser/errors.js';
import { continuesLogs, readLogs, type LogEntry } from '../../browser/observe/logs.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';
import { tabArguments } from './shapes.js';

const entrySchema = z
  .object({
    level: z.string(),
    text: z.string(),
    source: z.string(),
    method: z.string(),
    url: z.string(),
    type: z.string(),
    http_status: z.number(),
    error: z.string(),
    ms: z.number(),
  })
  .partial()
  .extend({ time: z.string() });

function entryLine({ time, level, text, source, method, url, type, http_status, error, ms }: LogEntry): string {
  const parts =
    text === undefined
      ? [method, quote(url ?? ''), type, http_status, error, ms === undefined ? 'pending' : `${ms} ms`]
      : [level, quote(text), source && `at ${quote(source)}`];
  return [time.slice(11, 19), ...parts].filter(Boolean).join(' ');
}

export const browserLogs = defineTool({
  name: 'browser_logs',
  description: 'The console with uncaught errors, or requests.',
  kind: 'read',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    kind: z.enum(['console', 'network']).optional().describe('Default: console'),
    query: z.string().max(1_000).optional().describe('Text to look for'),
    continuation: z.string().optional().describe('For older entries'),
    ...tabArguments,
  }),
  output: z.object({
    entries: z.array(entrySchema).describe('The newest that fit, oldest first'),
    continuation: z.string().optional().describe('Gives the entries before these'),
    dropped: z.number().optional().describe('Requests too old to have been kept'),
  }),
  run(args, { session, call, host }) {
    const { continuation } = args;
    const tab = bindingsOf(session).tab(
      args,
      continuation === undefined ? undefined : (one) => continuesLogs(one, continuation),
    );
    if (!tab.browser.facts.owned && !host.policy.allowsUrl(tab.url)) throw outsideScope(tab.url);
    return readLogs(tab, call, args);
  },
  text: ({ entries, continuation, dropped }) => [
    dropped !== undefined && `${dropped} older requests were not kept`,
    continuation && `… older: continuation ${continuation}`,
    ...(entries?.length === 0 ? ['(nothing)'] : (entries ?? []).map(entryLine)),
  ],
});
