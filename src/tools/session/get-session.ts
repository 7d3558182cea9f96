import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';
import { sessionStateSchema, stateLine, stateOf } from './session-state.js';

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
