import { z } from 'zod';
import { quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';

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
