import { z } from 'zod';
import { compact, takeBrowserUpdates, takeUpdates } from '../../browser/observe/updates.js';
import { perform } from '../../browser/act/perform.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { quietly } from '../../browser/desktop/presence.js';
import { checkedUrl, navigate } from '../../browser/act/navigate.js';
import { closeTab, listTabs, openTabIn, selectTab } from '../../browser/act/tabs.js';
import { Visit } from '../../browser/tab/visit.js';
import { verdictOf } from '../../contract/evidence.js';
import { LIMITS } from '../../contract/limits.js';
import { defineTool, toolInput } from '../tool.js';
import { navigatingArguments, pageActionFields, tabsSchema } from './shapes.js';
import { pageLines, tabLines } from './text.js';

export const browserTabs = defineTool({
  name: 'browser_tabs',
  description: 'List, open, close or select tabs. Unselected tabs take calls too.',
  kind: 'control',
  observed: true,
  destructive: true,
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  input: toolInput({
    action: z.enum(['list', 'open', 'close', 'select']),
    url: z.string().optional(),
    ...navigatingArguments,
  }),
  output: z.object(pageActionFields).partial().extend({ tabs: tabsSchema, tab_id: z.string().optional() }),
  async run(args, { session, call, host }) {
    const { deadline } = call;
    const bindings = bindingsOf(session);
    if (args.action === 'list') {
      const chosen =
        (args.target_id ?? args.tab_id) === undefined && bindings.live.length > 1
          ? bindings.live
          : [bindings.binding(args)];
      const changes = chosen[0] && compact(takeBrowserUpdates(chosen[0].browser));
      const tabs = (await Promise.all(chosen.map((binding) => listTabs(binding, deadline)))).flat();
      return { tabs: [...new Map(tabs.map((tab) => [tab.tab_id, tab])).values()], changes };
    }
    const binding = bindings.binding(args);
    if (args.action === 'open') {
      const url = args.url === undefined ? undefined : checkedUrl(host.policy, args.url);
      call.sending('trusted_input');
      const tab = await openTabIn(binding, call);
      call.report({ tab_id: tab.id });
      const request = { ...args, blind: true, ifInterrupted: 'doubt' } as const;
      const opened =
        url === undefined
          ? undefined
          : await Visit.run(tab, call, (visit) => perform(visit, request, (action) => navigate(action, { url })));
      const verdict = verdictOf({ evidence: ['tab_opened', ...(opened?.evidence ?? [])] });
      return { ...opened, ...verdict, tabs: await listTabs(binding, deadline) };
    }
    const tab = bindings.tab(args);
    await tab.browser.requireUsable(tab);
    await quietly(tab.browser, call, tab, () =>
      args.action === 'close' ? closeTab(tab, call) : selectTab(binding, tab, call),
    );
    const changes = compact(takeUpdates(tab));
    const tabs = await listTabs(binding, deadline);
    const isDone =
      args.action === 'close' ? tab.closed : tabs.some(({ tab_id, active }) => tab_id === tab.id && active);
    const verdict = verdictOf(isDone ? { evidence: ['state_changed'] } : { doubts: ['the tab is as it was, so far'] });
    return { ...verdict, tab_id: tab.id, changes, tabs };
  },
  text: (result) => [
    result.tab_id && `tab_id ${result.tab_id}`,
    ...(result.changes?.navigation ? [] : tabLines(result.tabs)),
    ...pageLines(result),
  ],
});
