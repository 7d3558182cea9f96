import { z } from 'zod';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { privateDesktopOf, startPrivateDesktop } from '../../native/platform/index.js';
import { privateDisplays } from '../../session/display.js';
import type { Session } from '../../session/session.js';
import { sessionsOf } from '../../session/sessions.js';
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
  input: toolInput({
    desktop: z.enum(['shared', 'private']).optional().describe('private: a screen of its own (Linux)'),
  }),
  output: z.object({
    session: z.string(),
    started: z.boolean(),
    desktop: z.literal('private').optional(),
    idle_timeout_ms: z.number().optional(),
  }),
  timeoutMs: LIMITS.longCallMs,
  kind: 'control',
  area: 'session',
  listed: 'always',
  async run({ desktop }, context) {
    const { host, label, call } = context;
    const started = !sessionsOf(host).find(label);
    const { session } = context;
    const isPrivate = (): boolean => privateDesktopOf(session) !== undefined;
    // A session whose private desktop expired or failed to start has had every call refused, so it counts as new.
    const isFresh = started || (host.use(privateDisplays).has(label) && !isPrivate());
    if (!isFresh && desktop && (desktop === 'private') !== isPrivate()) {
      throw invalidArguments(
        `Session ${quote(label)} is running on a ${isPrivate() ? 'private' : 'shared'} desktop.`,
        'End it first, or give another session label.',
      );
    }
    if (desktop === 'private') await startPrivateDesktop(session, call.deadline);
    else if (isFresh) host.use(privateDisplays).delete(label);
    return {
      session: label,
      started: isFresh,
      desktop: isPrivate() ? ('private' as const) : undefined,
      idle_timeout_ms: host.settings.idleMs || undefined,
    };
  },
  text: ({ session, started, desktop }) => [
    session &&
      `session ${quote(session)}${started ? '' : ' was already running'}${desktop ? ' on a private desktop' : ''}`,
  ],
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
  async run(_args, { host, label }) {
    const ended = await sessionsOf(host).end(label);
    if (!sessionsOf(host).find(label)) host.peek(privateDisplays)?.delete(label);
    return { session: label, ended };
  },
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
    const session = sessionsOf(host).find(label);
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
  run: (_args, { host }) => Promise.resolve({ sessions: sessionsOf(host).list().map(stateOf) }),
  text: ({ sessions }) => (sessions?.length === 0 ? ['No sessions.'] : (sessions?.map(stateLine) ?? [])),
});
