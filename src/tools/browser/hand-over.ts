import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { meantPredicates, refsIn } from '../../browser/act/expect.js';
import { handOver } from '../../browser/act/hand-over.js';
import { compact, takeUpdates } from '../../browser/observe/updates.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { LIMITS } from '../../contract/limits.js';
import { noteTurn } from '../../recordings/history.js';
import { defineTool, toolInput } from '../tool.js';
import { changesSchema, predicatesArgument, tabArguments, verdictsSchema } from './shapes.js';
import { pageLines } from './text.js';

export const browserHandOver = defineTool({
  name: 'browser_hand_over',
  description: 'Ask a person to do a step, such as a CAPTCHA. On a timeout, give them url and call again.',
  kind: 'control',
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  input: toolInput({
    message: z.string().trim().min(1).max(2_000).describe('What they should do'),
    until: predicatesArgument.optional().describe('Ends the wait, as expect'),
    ...tabArguments,
  }),
  output: z.object({
    url: z.string().describe('The page on which the person does the step'),
    ended_by: z.enum(['until', 'person']).describe('until held, or the person said that they were done'),
    expect: verdictsSchema.optional().describe('How until stood at the end'),
    changes: changesSchema.optional(),
  }),
  async run(args, { session, call, invite }) {
    const until = meantPredicates(args.until, 'until');
    const tab = bindingsOf(session).locate(args, refsIn(until));
    // However short the deadline, the caller gets the link.
    const url = await call.deadline.paused(async () => (await import('../../watch/server.js')).guestLink(session));
    call.report({ url });
    const announce = invite && ((withdrawn: AbortSignal) => invite(args.message, withdrawn, url));
    const ending = await handOver(tab, call, { message: args.message, until, announce });
    // Noted for save_flow once it has ended. The tool is not observed, so that no recording shows what the person did.
    noteTurn(session, 'browser_hand_over', args)?.({ status: 'ok' });
    const title = tab.closed ? undefined : await tab.title().catch(ignore("reading a tab's title"));
    return { url, ...ending, changes: compact(takeUpdates(tab, title)) };
  },
  text: ({ url, ended_by, ...result }) => [
    ended_by === 'until' && 'until holds',
    ended_by === 'person' && 'the person says that they are done',
    !ended_by && url && `url ${url}`,
    ...pageLines(result),
  ],
});
