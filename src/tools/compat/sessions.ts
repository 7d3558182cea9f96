import { z } from 'zod';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { agentCursor } from '../../native/agent-cursor.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { count } from '../native/shapes.js';
import { endSession, getSession, listSessions, startSession } from '../session/sessions.js';
import { sessionsOf } from '../../session/sessions.js';
import { defineTool, toolInput } from '../tool.js';
import { requireKnownTheme, setMotion, setTheme, themeSchema } from './cursor.js';
import { extension, without, type Extension, type NamedExtension } from './extension.js';
import { motionSchema } from './motion.js';

const scopeSchema = z.enum(['auto', 'window', 'desktop']);
const captureScope: Resource<{ scope: z.output<typeof scopeSchema> }, Session> = { create: () => ({ scope: 'auto' }) };

function scopeKeys(session: Session | undefined): Record<string, unknown> {
  const scope = session?.peek(captureScope)?.scope ?? 'auto';
  return {
    capture_scope: scope,
    effective_scope: scope === 'desktop' ? scope : 'window',
    desktop_unlocked: scope !== 'window',
    desktop_capture_authorized: scope !== 'window',
    escalation_reason: null,
    escalation_detail: null,
  };
}

/** For the tools that see or act on either a window or the desktop: keeps a session to its `capture_scope`. */
export function withinCaptureScope(tool: string): Extension {
  return {
    run(args, { session }, core) {
      const { scope = 'auto' } = session.peek(captureScope) ?? {};
      const wanted = tool === 'get_desktop_state' || args.scope === 'desktop' ? 'desktop' : 'window';
      if (scope === 'auto' || scope === wanted) return core(args);
      const hint = 'Call start_session with capture_scope:"auto".';
      throw new SidehandError('policy_denied', `This session was started with capture_scope:"${scope}".`, hint);
    },
  };
}

const LIFECYCLE_KEYS = [
  'state',
  'implicit',
  'idle_seconds',
  'expires_in_seconds',
  'cursor_visible',
  'recording_active',
];

function lifecycleKeys(session: Session | undefined): Record<string, unknown> {
  if (!session) return {};
  const { idleMs } = session.host.settings;
  const idle = Date.now() - session.lastUsedAt.getTime();
  return {
    state: 'active',
    implicit: session.label === 'default',
    idle_seconds: Math.floor(idle / 1000),
    expires_in_seconds: idleMs ? Math.max(0, Math.floor((idleMs - idle) / 1000)) : null,
    cursor_visible: session.peek(agentCursor)?.visible ?? false,
    recording_active: session.describeResources().recording === true,
  };
}

export const sessionExtensions: NamedExtension[] = [
  extension(startSession, {
    arguments: {
      capture_scope: scopeSchema.optional().describe('Keeps the native tools to windows, or to the desktop'),
      cursor_motion: motionSchema.optional().describe('As set_agent_cursor_motion'),
      cursor_theme: themeSchema.optional().describe('As set_agent_cursor_theme'),
    },
    async run(args, context, core) {
      const { capture_scope: scope, cursor_motion: motion, cursor_theme: theme } = args;
      if (theme) requireKnownTheme(theme);
      const started = await core(args);
      const { session } = context;
      if (scope) session.use(captureScope).scope = scope;
      if (motion) setMotion(session, motion);
      if (theme) setTheme(session, theme);
      return { ...started, ...scopeKeys(session), active: true, revived: false, cursor_motion: motion };
    },
  }),
  extension(endSession, { keys: () => ({ active: false }) }),
  extension(getSession, {
    keys: (_state, _args, { host, label }) => lifecycleKeys(sessionsOf(host).find(label)),
    forText: (state) => without(state, LIFECYCLE_KEYS),
  }),
  extension(listSessions, {
    arguments: {
      limit: count.optional().describe('The most sessions to return'),
      cursor: z.string().optional().describe('The next_cursor of the page before'),
    },
    async run(args, { host }, core) {
      const { limit = Infinity, cursor = '0' } = args;
      if (!/^\d+$/.test(cursor)) throw invalidArguments('cursor is not one that list_sessions returned.');
      const { sessions } = await core(args);
      const end = Number(cursor) + limit;
      return {
        sessions: sessions
          .slice(Number(cursor), end)
          .map((one) => ({ ...one, ...lifecycleKeys(sessionsOf(host).find(one.session)) })),
        next_cursor: end < sessions.length ? String(end) : null,
      };
    },
    forText: ({ sessions }) => ({
      sessions: (sessions as Record<string, unknown>[] | undefined)?.map((one) => without(one, LIFECYCLE_KEYS)),
    }),
  }),
];

export const getSessionState = defineTool({
  name: 'get_session_state',
  description: "A session's capture_scope. For the rest, use get_session.",
  input: toolInput({}),
  output: z.looseObject({ session: z.string(), capture_scope: scopeSchema.optional() }),
  kind: 'read',
  area: 'session',
  listed: 'all',
  standsFor: ['get_session'],
  async run(args, context) {
    const { session } = await getSession.run(args, context);
    return { session, ...scopeKeys(sessionsOf(context.host).find(session)) };
  },
  text: ({ capture_scope: scope }) => [scope && `capture_scope=${scope}`],
});
