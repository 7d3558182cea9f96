import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { agentCursor } from '../../native/agent-cursor.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { defineTool, toolInput } from '../tool.js';
import { DEFAULT_MOTION, motionSchema, type Motion } from './motion.js';

const LONGEST_IDLE_MS = 60_000;
const THEME = { id: 'cua.default', profile: 'arrow', version: '1', fallback: null };
const STILL = {
  frame: 0,
  modifiers: [],
  phase: 'loop',
  preempted_count: 0,
  requested_action: 'idle',
  resolved_action: 'idle',
};

export const themeSchema = z.strictObject({
  theme_id: z.string().describe(`Only ${THEME.id}`),
  reduced_motion: z.enum(['auto', 'on', 'off']).optional().describe('Kept, and ignored'),
});

const appearance: Resource<{ motion: Motion; reducedMotion: string }, Session> = {
  create: () => ({ motion: DEFAULT_MOTION, reducedMotion: 'auto' }),
};

export function setMotion(session: Session, { idle_hide_ms: idleMs, effects, ...motion }: Motion): void {
  const kept = session.use(appearance);
  const flags = Object.entries(effects ?? {}).map(([name, value]) => [name, value === true || value === 'on'] as const);
  kept.motion = { ...kept.motion, ...motion, effects: { ...kept.motion.effects, ...Object.fromEntries(flags) } };
  if (idleMs !== undefined) session.use(agentCursor).idleHideMs = Math.max(0, Math.min(idleMs, LONGEST_IDLE_MS));
}

export function requireKnownTheme({ theme_id: id }: z.output<typeof themeSchema>): void {
  if (id !== THEME.id)
    throw invalidArguments(`theme_id ${quote(cut(id, 80))} is not installed.`, `There is only ${THEME.id}.`);
}

export function setTheme(session: Session, theme: z.output<typeof themeSchema>): void {
  requireKnownTheme(theme);
  session.use(appearance).reducedMotion = theme.reduced_motion ?? 'auto';
}

const stateSchema = z.object({
  session: z.string(),
  enabled: z.boolean(),
  position: z.object({ x: z.number(), y: z.number() }).nullable(),
  motion: motionSchema,
  theme: z.looseObject({ id: z.string() }),
  visual_state: z.looseObject({ phase: z.string() }),
});
type State = z.output<typeof stateSchema>;

function stateOf(session: Session): Promise<State> {
  const { enabled, position = null, idleHideMs } = session.use(agentCursor);
  const { motion, reducedMotion } = session.use(appearance);
  return Promise.resolve({
    session: session.label,
    enabled,
    position,
    motion: { ...motion, idle_hide_ms: idleHideMs },
    theme: { ...THEME, reduced_motion: reducedMotion },
    visual_state: STILL,
  });
}

const common = {
  kind: 'control',
  area: 'session',
  listed: 'all',
  output: stateSchema,
  text: ({ enabled, position }: Partial<State>) => [
    enabled !== undefined && `cursor ${enabled ? 'on' : 'off'}${position ? ` at ${position.x},${position.y}` : ''}`,
  ],
} as const;

export const setAgentCursorEnabled = defineTool({
  ...common,
  name: 'set_agent_cursor_enabled',
  description:
    "Show or hide a drawn pointer at this session's native actions. It takes no input, and is in no screenshot.",
  input: toolInput({ enabled: z.boolean().describe('Whether to show it') }),
  async run({ enabled }, { session }) {
    await session.use(agentCursor).setEnabled(enabled);
    return stateOf(session);
  },
});

export const setAgentCursorMotion = defineTool({
  ...common,
  name: 'set_agent_cursor_motion',
  description: 'Set how long the agent cursor stays after a move.',
  input: toolInput(motionSchema.shape),
  run(args, { session }) {
    setMotion(session, z.object(motionSchema.shape).parse(args));
    return stateOf(session);
  },
});

export const setAgentCursorTheme = defineTool({
  ...common,
  name: 'set_agent_cursor_theme',
  description: "Choose the agent cursor's theme. There is one.",
  input: toolInput(themeSchema.shape),
  run(args, { session }) {
    setTheme(session, args);
    return stateOf(session);
  },
});

export const getAgentCursorState = defineTool({
  ...common,
  name: 'get_agent_cursor_state',
  description: 'Whether the agent cursor is on, and where.',
  kind: 'read',
  input: toolInput({}),
  run: (_args, { session }) => stateOf(session),
});
