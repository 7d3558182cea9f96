// Lists, opens, selects and closes tabs, from the browser's process: a frozen page holds none of it up.
import { ignore } from '../../contract/debug.js';
import { within, type Deadline } from '../../contract/deadline.js';
import { cut } from '../../contract/text.js';
import type { Call } from '../../session/call.js';
import { bindingsOf, type Binding } from '../tab/bindings.js';
import { presenceOf, quietly } from '../desktop/presence.js';
import type { Tab } from '../tab/tab.js';
import { UNLOAD_MS } from '../timing.js';
import { ping } from '../protocol/runtime.js';
import { listPages, type TargetInfo } from '../protocol/targets.js';

export interface TabFacts {
  tab_id: string;
  title: string;
  url: string;
  /** False for all of several tabs if the browser does not say, as before Chrome 150. */
  active: boolean;
}

export async function listTabs(binding: Binding, deadline: Deadline): Promise<TabFacts[]> {
  const { cdp, session, selected } = binding.browser;
  const presence = presenceOf(binding.browser);
  if (binding.scoped && presence) await deadline.race(presence.windows.survey());
  const { pages, selected: inFront } = await deadline.race(listPages(cdp));
  const tabs = bindingsOf(session).tabsOf(binding);
  // CDP reports the selected tabs as `tab` targets, which can be matched to pages only by what they show.
  const infoOf = ({ targetId }: Tab): TargetInfo | undefined => pages.find((info) => info.targetId === targetId);
  const likeliestFirst = tabs.toSorted((a, b) => Number(b === selected) - Number(a === selected));
  const active = inFront.map(({ url, title }) =>
    likeliestFirst.find((tab) => infoOf(tab)?.url === url && infoOf(tab)?.title === title),
  );
  binding.browser.markReported(tabs);
  return tabs.map((tab) => ({
    tab_id: tab.id,
    title: cut(infoOf(tab)?.title ?? '', 200),
    url: cut(tab.url, 500),
    active: inFront.length > 0 ? active.includes(tab) : tabs.length === 1,
  }));
}

export async function openTabIn({ browser, windowId }: Binding, call: Call): Promise<Tab> {
  const tab = await quietly(browser, call, undefined, () => call.deadline.race(browser.openTab()));
  if (windowId !== undefined) presenceOf(browser)?.windows.welcome(tab, windowId);
  return tab;
}

export async function selectTab({ browser }: Binding, tab: Tab, call: Call): Promise<void> {
  call.sending('trusted_input');
  await call.deadline.race(browser.select(tab));
}

/** A page that asks before it is left keeps its tab open, with that dialog. */
export async function closeTab(tab: Tab, call: Call): Promise<void> {
  const { changed } = tab.browser;
  const { signal } = call.deadline;
  call.sending('trusted_input');
  const responds = !tab.dialog && !tab.crashed && tab.frames.main.progress !== 'fetching';
  if (responds && (await call.deadline.race(within(UNLOAD_MS, ping(tab.cdp).catch(ignore('waking a tab')))))) {
    tab.requestClose();
    if (await changed.until(() => tab.closed || tab.dialog !== undefined, signal, UNLOAD_MS)) return;
  }
  tab.destroy();
  await call.deadline.waitFor(
    'the tab to close',
    changed.until(() => tab.closed, signal),
  );
}
