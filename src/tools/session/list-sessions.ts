import { z } from 'zod';
import { defineTool, toolInput } from '../tool.js';
import { sessionStateSchema, stateLine, stateOf } from './session-state.js';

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
