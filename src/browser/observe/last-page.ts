// The page of a list on which a record was last found. The next record that a flow seeks is usually on it too.
import { hasCode } from '../../contract/errors.js';
import { DocumentGone } from '../errors.js';
import { workUnderWay } from '../tab/activity.js';
import type { Tab } from '../tab/tab.js';
import type { Visit } from '../tab/visit.js';
import type { List } from './open-list.js';
import type { Records } from './record-set.js';

export interface ShownPage extends List {
  records: Records;
  fingerprint: string;
}

/** `scope` says how the caller named the list. */
const lastPages = new WeakMap<Tab, ShownPage & { scope: string }>();

export function rememberPage(tab: Tab, scope: string, page: ShownPage): void {
  lastPages.set(tab, { ...page, scope });
}

/** Whether that page has the record, is unchanged, and has no work under way. Otherwise the list has to be read. */
export async function isStillShown(
  visit: Visit,
  scope: string,
  indexIn: (records: Records) => number,
): Promise<boolean> {
  const last = lastPages.get(visit.tab);
  if (last?.scope !== scope || indexIn(last.records) < 0) return false;
  const { world, handle, fingerprint } = last;
  const { main } = visit.tab.frames;
  if (world !== main.knownWorld || main.progress !== 'idle') return false;
  const page = visit.page(world);
  try {
    const [now, state, work] = await Promise.all([
      page.listAgain(handle, true),
      page.listState(handle),
      workUnderWay(visit),
    ]);
    // A virtual list may have to be scrolled to the record.
    return (
      now?.id === handle.id && state.fingerprint === fingerprint && state.height === undefined && work.length === 0
    );
  } catch (error) {
    if (!visit.signal.aborted && (error instanceof DocumentGone || hasCode(error, 'browser_ref_stale'))) return false;
    throw error;
  }
}
