import { z } from 'zod';
import { perform } from '../../browser/act/perform.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { checkedUrl, navigate } from '../../browser/act/navigate.js';
import { prepare } from '../../browser/prepare.js';
import { listTabs, openTabIn } from '../../browser/act/tabs.js';
import { checkedEnvironment } from '../../browser/tab/environment.js';
import { ownsTabs } from '../../browser/tab/facts.js';
import { Visit } from '../../browser/tab/visit.js';
import { LIMITS } from '../../contract/limits.js';
import { defineTool, timeoutArgument, toolInput } from '../tool.js';
import { desktopFor } from './desktop.js';
import { changesSchema, snapshotFields, tabsSchema } from './shapes.js';
import { pageLines, tabLines } from './text.js';

const side = z.number().int().min(100).max(8_192);

export const browserPrepare = defineTool({
  name: 'browser_prepare',
  description: 'Launch a browser. With url, returns its snapshot.',
  kind: 'control',
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  input: toolInput({
    url: z.string().optional(),
    allow_launch: z.boolean().optional(),
    headless: z.boolean().optional(),
    profile: z
      .strictObject({ mode: z.enum(['isolated_new', 'isolated_named']).optional(), name: z.string().optional() })
      .optional(),
    permissions: z.array(z.string()).max(32).optional(),
    viewport: z.strictObject({ width: side, height: side }).optional().describe('In CSS pixels'),
    locale: z.string().optional().describe('Such as de-DE'),
    timezone: z.string().optional().describe('Such as Europe/Berlin'),
    own_browser: z.boolean().optional().meta({
      description:
        'Work in new tabs of the browser that the person runs, with their sign-ins. Its other tabs stay unseen',
      unlisted: true,
    }),
    browser_group: z.string().max(64).optional().meta({
      description: 'Sessions that give the same name share one browser process and its clipboard, and nothing else',
      unlisted: true,
    }),
    pid: z.number().int().positive().optional(),
    window_id: z.number().int().positive().optional(),
    strategy: z.strictObject({ kind: z.literal('existing_profile') }).optional(),
    timeout_ms: timeoutArgument,
  }),
  output: z.object({
    prepared_pid: z.number().optional(),
    target_id: z.string(),
    window_id: z.number().optional(),
    tab_id: z.string().optional(),
    tabs: tabsSchema,
    changes: changesSchema.optional(),
    ...snapshotFields,
  }),
  consent: ({ strategy, own_browser, pid, allow_launch, url }) =>
    strategy || own_browser || (pid && !allow_launch)
      ? `attach to ${pid ? `the browser with pid ${pid}` : 'your own browser'}`
      : `launch a browser${url ? ` and open ${url}` : ''}`,
  async run(args, { session, call, host }) {
    const url = args.url === undefined ? undefined : checkedUrl(host.policy, args.url);
    let { profile } = args;
    if (profile?.name && !profile.mode) {
      profile = { ...profile, mode: 'isolated_named' };
      host.policy.requireProfile({ mode: 'isolated_named', name: profile.name });
    }
    const environment = checkedEnvironment(args);
    const binding = await prepare(session, call, { ...args, profile, environment }, desktopFor(session));
    const { browser } = binding;
    const bound = { prepared_pid: browser.facts.pid, target_id: binding.id, window_id: binding.windowId };
    if (url === undefined) return { ...bound, tabs: await listTabs(binding, call.deadline) };
    const tab =
      bindingsOf(session)
        .tabsOf(binding)
        .find((one) => ownsTabs(browser.facts) && one.url === 'about:blank') ?? (await openTabIn(binding, call));
    call.report({ ...bound, tab_id: tab.id });
    const request = { include_snapshot: true, blind: true, ifInterrupted: 'judge' } as const;
    const { page, snapshot, outline, refs, content_refs, changes } = await Visit.run(tab, call, (visit) =>
      perform(visit, request, (action) => navigate(action, { url })),
    );
    const tabs = await listTabs(binding, call.deadline);
    return { ...bound, tabs, page, snapshot, outline, refs, content_refs, changes };
  },
  text: (result) => [
    result.target_id &&
      [
        `target ${result.target_id}`,
        result.prepared_pid && `pid ${result.prepared_pid}`,
        result.window_id && `window ${result.window_id}`,
        result.tab_id && `tab ${result.tab_id}`,
      ]
        .filter(Boolean)
        .join(' '),
    ...(result.page && result.tabs?.length === 1 ? [] : tabLines(result.tabs)),
    ...pageLines(result),
  ],
});
