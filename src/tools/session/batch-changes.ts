// From the changes that each step of a batch reported, those of the whole.
import type { View } from '../../browser/observe/outline.js';
import { compact, type Changes } from '../../browser/observe/updates.js';
import type { Result } from '../../contract/result.js';

export interface Ran {
  tool: string;
  result: Result;
}

/** What the batch needs of the session's tabs. */
export interface Tabs {
  /** The tab in which this ref is still good. */
  idOf(ref: string): string | undefined;
  /** What the batch has changed in a tab, as it is now. Undefined if the tab cannot be read. */
  recap(tabId: string): Promise<Changes | undefined>;
}

/** A native window's changes stay with their step. */
const isOfPage = ({ tool }: Ran): boolean => tool.includes('browser');
const changesOf = (step: Ran): Changes => (isOfPage(step) && (step.result as { changes?: Changes }).changes) || {};
const entriesOf = ({ refs = [], content_refs = [] }: Changes): View['refs'] => [...refs, ...content_refs];
const viewIn = ({ outline, refs, content_refs, more }: Changes): Changes => ({ outline, refs, content_refs, more });
const entersValues = ({ tool }: Ran): boolean => tool === 'browser_fill' || tool === 'browser_type';

function lastOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] | undefined {
  return items.length > 0 ? [...new Map(items.map((item) => [keyOf(item), item])).values()] : undefined;
}

/** What came during the batch and went again, or went and came back, is no change. */
function goneIn(steps: Changes[]): Changes['gone'] {
  const shown = steps.flatMap(entriesOf);
  const gone = steps.flatMap(({ gone = [] }) => gone);
  const wasShown = ({ role, name }: { role: string; name: string }): boolean =>
    shown.some((entry) => entry.role === role && (entry.name === name || (entry.name === '' && role !== 'row')));
  return lastOfEach(
    gone.filter((one) => !wasShown(one)),
    (one) => JSON.stringify(one),
  );
}

/** Takes the changes out of the steps. A step keeps only a page that failed to load, and what it showed of another tab. */
export async function withChangesOnce(ran: Ran[], tabs: Tabs): Promise<{ steps: Ran[]; changes?: Changes }> {
  const all = ran.map(changesOf);
  const lastPage = all.findLastIndex(({ navigation }) => navigation);
  const current = all.slice(Math.max(0, lastPage));
  const tabIds = all.map((changes) => entriesOf(changes).flatMap(({ ref }) => tabs.idOf(ref) ?? [])[0]);
  const tabId = tabIds.findLast(Boolean);
  const isElsewhere = (index: number): boolean => (tabIds[index] ?? tabId) !== tabId;
  const views = all.filter(
    (changes, index) =>
      changes.outline && index >= lastPage && (entriesOf(changes).length === 0 || (tabId && tabIds[index] === tabId)),
  );
  const latest = all[ran.findLastIndex(isOfPage)] ?? {};
  const isUpToDate = views.length === 0 || (views.length === 1 && views[0] === latest);
  const recap = isUpToDate || !tabId ? undefined : await tabs.recap(tabId);
  const events = [...all, recap ?? {}];
  const sinceEntry = all.slice(Math.max(0, lastPage, ran.findLastIndex(entersValues)));
  const changes = compact({
    ...(Object.assign({}, ...events) as Changes),
    ...viewIn(recap ?? { outline: undefined }),
    ...(!recap && views.length > 0 && joined(views)),
    dialog: (recap ?? latest).dialog,
    loading: latest.loading,
    gone: goneIn([...current, recap ?? {}]),
    validation: lastOfEach(
      sinceEntry.flatMap(({ validation = [] }) => validation),
      ({ ref }) => ref,
    ),
    downloads: lastOfEach(
      events.flatMap(({ downloads = [] }) => downloads),
      ({ download_id }) => download_id,
    ),
    tabs_opened: lastOfEach(
      events.flatMap(({ tabs_opened = [] }) => tabs_opened),
      ({ tab_id }) => tab_id,
    ),
    tabs_closed: lastOfEach(
      events.flatMap(({ tabs_closed = [] }) => tabs_closed),
      String,
    ),
    failed_requests: lastOfEach(
      events.flatMap(({ failed_requests = [] }) => failed_requests),
      (one) => JSON.stringify(one),
    ),
  });
  const steps = ran.map((step, index): Ran => {
    if (!isOfPage(step) || !('changes' in step.result)) return step;
    const own = all[index] ?? {};
    const { navigation } = own;
    const isTroubled = index !== lastPage && (navigation?.error ?? navigation?.http_status) !== undefined;
    const kept = isElsewhere(index) ? { navigation, ...viewIn(own) } : isTroubled ? { navigation } : {};
    return { ...step, result: Object.assign({}, step.result, { changes: compact(kept) }) };
  });
  return { steps, changes };
}

/** Where the page cannot be asked again, the last two outlines are the most that is likely still so. */
function joined(views: Changes[]): Changes {
  const last = views.slice(-2);
  return {
    outline: last.map(({ outline }) => outline).join('\n'),
    refs: last.flatMap(({ refs = [] }) => refs),
    content_refs: last.flatMap(({ content_refs = [] }) => content_refs),
    more: views.length > last.length || last.some(({ more }) => more),
  };
}
