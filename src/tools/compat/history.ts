// With --history, a week of what was done: when, by which tool, in which app, and how it ended. Nothing else is kept.
import { createHash } from 'node:crypto';
import { appendFile, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { invalidArguments, unsupported } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { Arguments } from '../../session/call.js';
import { stateFolder } from '../../session/settings.js';
import { count } from '../native/shapes.js';
import { defineTool, toolInput, type Tool, type ToolContext } from '../tool.js';
import type { Extension } from './extension.js';

const RETENTION_DAYS = 7;
const DAY_MS = 86_400_000;
const DEFAULT_EVENTS = 50;
const MOST_EVENTS = 200;

const eventSchema = z.object({
  sequence: z.number(),
  time: z.string(),
  session_id: z.string(),
  tool: z.string(),
  app: z.string().optional(),
  outcome: z.string().describe('The effect, or refused or failed'),
});
type HistoryEvent = z.output<typeof eventSchema>;

let lastSequence = 0;
let droppedEvents = 0;

const folder = (): string => path.join(stateFolder(), 'history');
const fileName = (time: number): string => `${new Date(time).toISOString().slice(0, 10)}.jsonl`;
/** Hashed, because a session's label is free text and may be private. */
const sessionId = (label: string): string => createHash('sha256').update(label).digest('hex').slice(0, 32);

/** The files of the days that are kept, oldest first. It removes the others. */
async function keptFiles(): Promise<string[]> {
  const oldest = fileName(Date.now() - (RETENTION_DAYS - 1) * DAY_MS);
  const names = (await readdir(folder()).catch(ignore('listing the history', [])))
    .filter((name) => name.endsWith('.jsonl'))
    .sort();
  await Promise.all(
    names.filter((name) => name < oldest).map((name) => rm(path.join(folder(), name), { force: true })),
  );
  return names.filter((name) => name >= oldest).map((name) => path.join(folder(), name));
}

async function append(event: Omit<HistoryEvent, 'sequence' | 'time'>): Promise<void> {
  const now = Date.now();
  // From the clock, so that runtimes that share the folder need no counter between them.
  lastSequence = Math.max(lastSequence + 1, now * 1000);
  const line = JSON.stringify({ sequence: lastSequence, time: new Date(now).toISOString(), ...event });
  await mkdir(folder(), { recursive: true, mode: 0o700 });
  await Promise.all([appendFile(path.join(folder(), fileName(now)), `${line}\n`, { mode: 0o600 }), keptFiles()]);
}

async function readAll(): Promise<string> {
  return (await Promise.all((await keptFiles()).map((file) => readFile(file, 'utf8')))).join('');
}

function parseEvent(line: string): HistoryEvent[] {
  try {
    return [eventSchema.parse(JSON.parse(line))];
  } catch (error) {
    // A crash or a full disk cut it short.
    ignore('reading a line of the history')(error);
    return [];
  }
}

async function appOf(args: Arguments, context: ToolContext): Promise<string> {
  const { findTargetWindow } = await import('../../native/apps/windows.js');
  return (await findTargetWindow(context, args)).appName;
}

export function keptInHistory({ name: tool, area }: Tool): Extension {
  return {
    async run(args, context, core) {
      if (!context.host.settings.history) return core(args);
      let app = area === 'native' ? await appOf(args, context).catch(ignore("finding an action's app")) : area;
      let outcome: string | undefined;
      try {
        const result = await core(args);
        app ??= (result.windows as { app_name: string }[] | undefined)?.[0]?.app_name;
        outcome = (result.effect as string | undefined) ?? 'ok';
        return result;
      } finally {
        outcome ??= context.call.sent ? 'failed' : 'refused';
        const event = { session_id: sessionId(context.label), tool, app: app && cut(app, 80), outcome };
        await append(event).catch(() => droppedEvents++);
      }
    },
  };
}

/** Adds the fields under the names that Cua Driver's readers look for. */
function withEnvelope(event: HistoryEvent): HistoryEvent & Record<string, unknown> {
  const { sequence, session_id, tool, app, outcome } = event;
  const payload = { kind: 'action_completed', effect: outcome };
  const data = { sequence, session_id, capability: tool, application: app && { display_name: app }, payload };
  return { ...event, type: 'cua-driver.history.action_completed.v0', data };
}

function eventLine({ sequence, time, tool, app, outcome }: HistoryEvent): string {
  return `${sequence} ${time} ${tool} ${app ? `${quote(app)} ` : ''}${outcome}`;
}

const common = { kind: 'read', area: 'recording', listed: 'all' } as const;

export const historyStatus = defineTool({
  ...common,
  name: 'history_status',
  description: 'Whether a history of actions is kept (--history), and its size.',
  input: toolInput({}),
  output: z.looseObject({
    enabled: z.boolean(),
    health: z.string(),
    retention_days: z.number(),
    bytes_used: z.number(),
  }),
  async run(_args, { host }) {
    const enabled = host.settings.history === true;
    const healthIfEnabled = droppedEvents > 0 ? 'events_dropped' : 'ready';
    return {
      supported: true,
      admitted: enabled,
      enabled,
      paused: false,
      encrypted: false,
      retention_days: RETENTION_DAYS,
      bytes_used: enabled ? Buffer.byteLength(await readAll()) : 0,
      dropped_events: droppedEvents,
      health: enabled ? healthIfEnabled : 'disabled',
    };
  },
  text: ({ health, bytes_used: bytes }) => [health && `${health}, ${bytes} bytes`],
});

export const historyQuery = defineTool({
  ...common,
  name: 'history_query',
  description: 'The latest actions, oldest first: time, tool, app and outcome. Needs --history.',
  input: toolInput({
    limit: count.max(MOST_EVENTS).optional().describe(`Default: ${DEFAULT_EVENTS}`),
    session_id: z.string().optional().describe("An event's session_id, or a session's label"),
    since_sequence: count.optional().describe('The first sequence to include'),
    until_sequence: count.optional().describe('The last sequence to include'),
  }),
  output: z.looseObject({ events: z.array(eventSchema), metadata_only: z.boolean() }),
  async run(args, { host }) {
    const {
      limit = DEFAULT_EVENTS,
      session_id: wanted,
      since_sequence: from = 0,
      until_sequence: to = Infinity,
    } = args;
    if (!host.settings.history)
      throw unsupported('No history is kept.', 'The person can start Sidehand with --history.');
    if (from > to) throw invalidArguments('since_sequence is above until_sequence.');
    const ids = wanted && [wanted, sessionId(wanted)];
    const events = (await readAll())
      .split('\n')
      .flatMap(parseEvent)
      .filter(({ sequence, session_id }) => sequence >= from && sequence <= to && (!ids || ids.includes(session_id)))
      .sort((one, other) => one.sequence - other.sequence);
    return { events: events.slice(-limit).map(withEnvelope), metadata_only: true, model_context_disclosure: true };
  },
  text: ({ events }) => [events?.length === 0 && 'No events.', ...(events ?? []).map(eventLine)],
});
