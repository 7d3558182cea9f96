// Merges the changes that the steps of a batch reported, so that its result tells each of them once.
import type { View } from '../../browser/observe/outline.js';
import { compact, type Changes } from '../../browser/observe/updates.js';
import type { Result } from '../../contract/result.js';

export interface StepResult {
  tool: string;
  result: Result;
}

/** What the batch needs of the session's tabs. */
export interface Tabs {
  /** The tab in which this ref is still good. */
  idOf(ref: string): string | undefined;
  /** What the batch has changed in a tab, as it is now. Undefined if the tab cannot be read. */
  changesSoFar(tabId: string): Promise<Changes | undefined>;
}

/** A native window's changes stay with their step. */
const isOfPage = ({ tool }: StepResult): boolean => tool.includes('browser');
const changesOf = (step: StepResult): Changes =>
  (isOfPage(step) && (step.result as { changes?: Changes }).changes) || {};
const entriesOf = ({ refs = [], content_refs = [] }: Changes): View['refs'] => [...refs, ...content_refs];
const viewIn = ({ outline, refs, content_refs, more }: Changes): Changes => ({ outline, refs, content_refs, more });
const entersValues = ({ tool }: StepResult): boolean => tool === 'browser_fill' || tool === 'browser_type';

/** Without duplicates, of which the last is kept. Undefined if there are none at all. */
function distinct<Item>(
  lists: (Item[] | undefined)[],
  keyOf: (item: Item) => string = JSON.stringify,
): Item[] | undefined {
  const items = lists.flatMap((list) => list ?? []);
  return items.length > 0 ? [...new Map(items.map((item) => [keyOf(item), item])).values()] : undefined;
}

/** Leaves out elements that appeared during the batch and went again, or went and came back. */
function goneIn(steps: Changes[]): Changes['gone'] {
  const shown = steps.flatMap(entriesOf);
  const gone = steps.flatMap(({ gone = [] }) => gone);
  const wasShown = ({ role, name }: { role: string; name: string }): boolean =>
    shown.some((entry) => entry.role === role && (entry.name === name || (entry.name === '' && role !== 'row')));
  return distinct([gone.filter((one) => !wasShown(one))]);
}

/** The lists of what happened, from all steps. Any other key is that of the last step that has it. */
function eventsIn(all: Changes[]): Changes {
  const each = <Key extends keyof Changes>(key: Key): Changes[Key][] => all.map((changes) => changes[key]);
  return {
    ...(Object.assign({}, ...all) as Changes),
    downloads: distinct(each('downloads'), ({ download_id }) => download_id),
    tabs_opened: distinct(each('tabs_opened'), ({ tab_id }) => tab_id),
    tabs_closed: distinct(each('tabs_closed')),
    failed_requests: distinct(each('failed_requests')),
  };
}

/** Moves the changes out of the steps. A step keeps only a page that failed to load, or what it showed of another tab. */
export async function mergeChanges(ran: StepResult[], tabs: Tabs): Promise<{ steps: StepResult[]; changes?: Changes }> {
  const all = ran.map(changesOf);
  const lastPage = all.findLastIndex(({ navigation }) => navigation);
  const current = all.slice(Math.max(0, lastPage));
  const tabIds = all.map((changes) => entriesOf(changes).flatMap(({ ref }) => tabs.idOf(ref) ?? [])[0]);
  const tabId = tabIds.findLast(Boolean);
  const views = all.filter(
    (changes, index) =>
      changes.outline && index >= lastPage && (entriesOf(changes).length === 0 || (tabId && tabIds[index] === tabId)),
  );
  const latest = all[ran.findLastIndex(isOfPage)] ?? {};
  const isUpToDate = views.length === 0 || (views.length === 1 && views[0] === latest);
  // An outline from before the last step may be out of date, so the page is asked again.
  const fresh = isUpToDate || !tabId ? undefined : await tabs.changesSoFar(tabId);
  const sinceLastEntry = all.slice(Math.max(0, lastPage, ran.findLastIndex(entersValues)));
  const validations = sinceLastEntry.map(({ validation }) => validation);
  const changes = compact({
    ...eventsIn([...all, fresh ?? {}]),
    ...viewIn(fresh ?? lastViews(views)),
    dialog: (fresh ?? latest).dialog,
    loading: latest.loading,
    gone: goneIn([...current, fresh ?? {}]),
    validation: distinct(validations, ({ ref }) => ref),
  });

  const keptBy = (index: number): Changes => {
    const { navigation, ...own } = all[index] ?? {};
    if ((tabIds[index] ?? tabId) !== tabId) return { navigation, ...viewIn(own) };
    const hasFailed = (navigation?.error ?? navigation?.http_status) !== undefined;
    return hasFailed && index !== lastPage ? { navigation } : {};
  };
  const steps = ran.map((step, index): StepResult => {
    if (!isOfPage(step) || !('changes' in step.result)) return step;
    return { ...step, result: Object.assign({}, step.result, { changes: compact(keptBy(index)) }) };
  });
  return { steps, changes };
}

/** If the page cannot be asked again, only the last two outlines are likely to be still true. */
function lastViews(views: Changes[]): Changes {
  if (views.length === 0) return {};
  const last = views.slice(-2);
  return {
    outline: last.map(({ outline }) => outline).join('\n'),
    refs: last.flatMap(({ refs = [] }) => refs),
    content_refs: last.flatMap(({ content_refs = [] }) => content_refs),
    more: views.length > last.length || last.some(({ more }) => more),
  };
}
