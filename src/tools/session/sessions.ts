import { z } from 'zod';
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Session } from '../../session/session.js';
import { defineTool, toolInput } from '../tool.js';

/** Each layer adds its own keys, such as the browsers that it holds. None of them is content. */
const sessionStateSchema = z.looseObject({
  session: z.string(),
  started_at: z.string(),
  last_used_at: z.string(),
  idle_timeout_ms: z.number().optional(),
});
type SessionState = z.infer<typeof sessionStateSchema>;

function stateOf(session: Session): SessionState {
  return {
    session: session.label,
    started_at: session.startedAt.toISOString(),
    last_used_at: session.lastUsedAt.toISOString(),
    idle_timeout_ms: session.host.settings.idleMs || undefined,
    ...session.describeResources(),
  };
}

function stateLine({ session = '', ...state }: SessionState): string {
  const facts = Object.entries(state).filter(([key, value]) => key !== 'status' && value !== undefined);
  return [`session ${quote(session)}`, ...facts.map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(' ');
}

export const startSession = defineTool({
  name: 'start_session',
  description: 'Optional: any call starts the session that it names. Sessions share no browsers or refs.',
  input: toolInput({}),
  output: z.object({ session: z.string(), started: z.boolean(), idle_timeout_ms: z.number().optional() }),
  kind: 'control',
  area: 'session',
  listed: 'always',
  run(_args, context) {
    const { host, label } = context;
    const started = !host.sessions.find(label);
    return Promise.resolve({
      session: context.session.label,
      started,
      idle_timeout_ms: host.settings.idleMs || undefined,
    });
  },
  text: ({ session, started }) => [session && `session ${quote(session)}${started ? '' : ' was already running'}`],
});

export const endSession = defineTool({
  name: 'end_session',
  description: 'End a session and close its browsers.',
  input: toolInput({}),
  output: z.object({ session: z.string(), ended: z.boolean() }),
  kind: 'control',
  destructive: true,
  area: 'session',
  listed: 'always',
  run: async (_args, { host, label }) => ({ session: label, ended: await host.sessions.end(label) }),
  text: ({ ended }) => [ended === false && 'There was no such session.'],
});

export const getSession = defineTool({
  name: 'get_session',
  description: "A session's state, without content. Looking does not keep it from expiring.",
  input: toolInput({}),
  output: sessionStateSchema,
  kind: 'read',
  area: 'session',
  listed: 'all',
  run(_args, { host, label }) {
    const session = host.sessions.find(label);
    if (session) return Promise.resolve(stateOf(session));
    throw new SidehandError(
      'session_ended',
      `There is no session ${quote(label)}: it has ended, or never started.`,
      'See list_sessions, or start it with start_session.',
    );
  },
  text: (state) => [state.session && stateLine(sessionStateSchema.parse(state))],
});

export const listSessions = defineTool({
  name: 'list_sessions',
  description: 'The state of every session, without content.',
  input: toolInput({}),
  output: z.object({ sessions: z.array(sessionStateSchema) }),
  kind: 'read',
  area: 'session',
  listed: 'all',
  run: (_args, { host }) => Promise.resolve({ sessions: host.sessions.list().map(stateOf) }),
  text: ({ sessions }) => (sessions?.length === 0 ? ['No sessions.'] : (sessions?.map(stateLine) ?? [])),
});
