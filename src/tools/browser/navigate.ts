import { z } from 'zod';
import { perform } from '../../browser/act/perform.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { checkedUrl, navigate } from '../../browser/act/navigate.js';
import { Visit } from '../../browser/tab/visit.js';
import { LIMITS } from '../../contract/limits.js';
import { cut, quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';
import { requireOne } from './locate.js';
import { navigatingArguments, pageActionFields } from './shapes.js';
import { pageLines } from './text.js';

export const browserNavigate = defineTool({
  name: 'browser_navigate',
  description: 'Open a url, or move through history.',
  kind: 'action',
  destructive: false,
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  input: toolInput({
    url: z.string().optional(),
    history: z.enum(['back', 'forward', 'reload']).optional(),
    resubmit: z.boolean().optional(),
    ...navigatingArguments,
  }),
  output: z.object({
    url: z.string().optional(),
    http_status: z.number().optional(),
    retry_after_ms: z.number().optional(),
    ...pageActionFields,
  }),
  consent(args, { session }) {
    if (!args.resubmit || !args.history) return undefined;
    const { url } = bindingsOf(session).locate(args);
    return `send a form again, by ${args.history === 'reload' ? 'reloading' : `going ${args.history} from`} ${quote(cut(url, 120))}`;
  },
  run(args, { session, call, host }) {
    requireOne(args, ['url', 'history']);
    const to = args.history
      ? { history: args.history, resubmit: args.resubmit }
      : { url: checkedUrl(host.policy, args.url ?? '') };
    const tab = bindingsOf(session).locate(args);
    const request = { ...args, blind: true, ifInterrupted: 'doubt' } as const;
    return Visit.run(tab, call, (visit) => perform(visit, request, (action) => navigate(action, to)), {
      revives: true,
    });
  },
  text: (result) => [
    !result.page && !result.changes?.navigation && result.url && `still at ${result.url}`,
    ...pageLines(result),
  ],
});
