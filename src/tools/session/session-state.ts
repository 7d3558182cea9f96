import { z } from 'zod';
import { quote } from '../../contract/text.js';
import type { Session } from '../../session/session.js';

/** Each layer adds its own keys, such as the browsers that it holds. None of them is content. */
export const sessionStateSchema = z.looseObject({
  session: z.string(),
  started_at: z.string(),
  last_used_at: z.string(),
  idle_timeout_ms: z.number().optional(),
});
type SessionState = z.infer<typeof sessionStateSchema>;

export function stateOf(session: Session): SessionState {
  return {
    session: session.label,
    started_at: session.startedAt.toISOString(),
    last_used_at: session.lastUsedAt.toISOString(),
    idle_timeout_ms: session.host.settings.idleMs || undefined,
    ...session.describeResources(),
  };
}

export function stateLine({ session = '', ...state }: SessionState): string {
  const facts = Object.entries(state).filter(([key, value]) => key !== 'status' && value !== undefined);
  return [`session ${quote(session)}`, ...facts.map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(' ');
}
