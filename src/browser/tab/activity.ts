// The one answer to "is the page still working?": its documents, requests, timers, transitions and loading indicators.
import type { Work } from '../page/types.js';
import { LONGEST_CHURN_MS, NAVIGATION_START_MS, QUIET_MS, RECHECK_MS } from '../timing.js';
import { unlessGone } from '../errors.js';
import type { Frame } from './frames.js';
import { isDownloadDue, timeLeft } from './loading.js';
import type { Tab } from './tab.js';
import type { Visit } from './visit.js';
import type { World } from './world.js';

export type { Work };

export interface WorkQuery {
  /** Only frames and requests that began at or after this `performance.now()`. */
  since?: number;
  /** Timers that the latest action set count if they fall due within this time. */
  timersMs?: number;
  /** A frame's document to ask, besides the tab's own. */
  world?: World;
}

export interface IdleQuery extends WorkQuery {
  /** The longest wait, if less than the call may take. */
  ms?: number;
  /** Ends the wait early. */
  until?: () => boolean;
}

export const describeWork = (work: Work[]): string => [...new Set(work.map(({ what }) => what))].slice(0, 3).join(', ');

function isLoading({ progress, progressSince }: Frame): boolean {
  return progress === 'asked' ? performance.now() - progressSince < NAVIGATION_START_MS : progress !== 'idle';
}

/** What the browser knows to be under way. This asks the page nothing. */
export function networkWork(tab: Tab, since = -Infinity): Work[] {
  const { main, all } = tab.frames;
  const work: Work[] = [];
  if (isLoading(main)) work.push({ kind: 'document', what: "the tab's page" });
  if (all.some((frame) => frame !== main && frame.progressSince >= since && isLoading(frame)))
    work.push({ kind: 'frame', what: "a frame's page" });
  if (isDownloadDue(tab)) work.push({ kind: 'download', what: 'a download' });
  if (tab.traffic.isBusy(since)) work.push({ kind: 'read', what: 'a request' });
  return work;
}

/** All that is under way now. Empty if the page is idle. */
export async function workUnderWay(visit: Visit, { since, timersMs, world }: WorkQuery = {}): Promise<Work[]> {
  const { tab } = visit;
  const before = networkWork(tab, since);
  // Until its next document arrives, a tab responds to nothing.
  if (tab.frames.main.progress === 'fetching') return before;
  const ask = (one: World): Promise<Work[]> => visit.page(one).pageWork(timersMs);
  const [outer, inner = []] = await Promise.all([
    visit.inMain(ask),
    world?.frame.parent ? ask(world).catch(unlessGone) : [],
  ]);
  // An answer that came while the page was being asked may not have been handled yet.
  const after = networkWork(tab, since);
  return [...(after.length > 0 ? after : before), ...outer, ...inner];
}

/** Waits until nothing is under way and the page has stopped changing. Returns what still is when the time is up. */
export function awaitIdle(visit: Visit, query: IdleQuery = {}): Promise<Work[]> {
  const { tab } = visit;
  const endsAt = performance.now() + timeLeft(visit, query.ms);
  const left = (ms: number): number => Math.max(0, Math.min(ms, endsAt - performance.now()));
  const nextMutation = (ms: number): Promise<boolean> =>
    visit.inMain((world) => visit.page(world).nextMutation(left(ms)));
  let work: Work[] = [];
  return visit.waitFor(
    () => (work.length > 0 ? describeWork(work) : 'the page to stop changing'),
    async () => {
      // Work that can't be seen, such as a timer that a page set as it loaded, gets a quiet moment to show itself.
      for (let idleSince = performance.now(), wasQuiet = false; ;) {
        work = await workUnderWay(visit, query);
        if (work.length > 0) [idleSince, wasQuiet] = [performance.now(), false];
        else if (wasQuiet || performance.now() - idleSince > LONGEST_CHURN_MS) return work;
        if (left(1) === 0 || query.until?.()) return work;
        const isNetworkIdle = (): boolean => networkWork(tab, query.since).length === 0;
        if (!isNetworkIdle()) await visit.until(() => isNetworkIdle() || query.until?.() === true, left(RECHECK_MS));
        else if (work.length > 0) await nextMutation(RECHECK_MS);
        else wasQuiet = !(await nextMutation(QUIET_MS));
      }
    },
  );
}
