import { z } from 'zod';
import { perform, type Performed } from '../../browser/act/perform.js';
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
    no_cache: z
      .boolean()
      .optional()
      .meta({ description: 'Ask the server for everything, until the next navigation by this tool', unlisted: true }),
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
    const go = (visit: Visit): Promise<Performed> => {
      tab.traffic.bypassCache(tab.sessions, args.no_cache === true);
      return perform(visit, request, (action) => navigate(action, to));
    };
    return Visit.run(tab, call, go, { revives: true });
  },
  text: (result) => [
    !result.page && !result.changes?.navigation && result.url && `still at ${result.url}`,
    ...pageLines(result),
  ],
});
