import { z } from 'zod';
import { defineTool, toolInput } from '../tool.js';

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
