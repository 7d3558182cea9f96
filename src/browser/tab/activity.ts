// The one answer to "is the page still working?": its documents, requests, timers, transitions and loading indicators.
import { unlessGone } from '../errors.js';
import type { PageWork, Work } from '../page/types.js';
import type { TrackedRequest } from '../requests/request.js';
import { LONGEST_CHURN_MS, NAVIGATION_START_MS, QUIET_MS, RECHECK_MS } from '../timing.js';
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

/** What the browser knows to be under way. This asks the page nothing. `counts` picks among the requests. */
export function networkWork(tab: Tab, since = -Infinity, counts?: (request: TrackedRequest) => boolean): Work[] {
  const { main, all } = tab.frames;
  const work: Work[] = [];
  if (isLoading(main)) work.push({ kind: 'document', what: "the tab's page" });
  if (all.some((frame) => frame !== main && frame.progressSince >= since && isLoading(frame)))
    work.push({ kind: 'frame', what: "a frame's page" });
  if (isDownloadDue(tab)) work.push({ kind: 'download', what: 'a download' });
  for (const request of tab.traffic.pending(since)) {
    if (counts?.(request) === false) continue;
    const isWrite = request.kind === 'write' && request.isOpen && !request.isRoutine;
    work.push({ kind: isWrite ? 'write' : 'read', what: `the answer to ${request.endpoint}` });
  }
  return work;
}

/** Waits until `isOver`, or for `ms`. A request may stop being work with no event to tell of it, as a long poll does. */
export async function awaitNetwork(visit: Visit, isOver: () => boolean, ms: number): Promise<void> {
  const endsAt = performance.now() + ms;
  while (!isOver() && performance.now() < endsAt)
    await visit.until(isOver, Math.min(RECHECK_MS, endsAt - performance.now()));
}

async function look(visit: Visit, { since, timersMs, world }: WorkQuery): Promise<PageWork> {
  const { tab } = visit;
  const before = networkWork(tab, since);
  // Until its next document arrives, a tab responds to nothing.
  if (tab.frames.main.progress === 'fetching') return { work: before, stillMs: 0 };
  const ask = (one: World): Promise<PageWork> => visit.page(one).pageWork(timersMs);
  const [outer, inner] = await Promise.all([
    visit.inMain(ask),
    world?.frame.parent ? ask(world).catch(unlessGone) : undefined,
  ]);
  // An answer that came while the page was being asked may not have been handled yet.
  const after = networkWork(tab, since);
  return {
    work: [...(after.length > 0 ? after : before), ...outer.work, ...(inner?.work ?? [])],
    stillMs: Math.min(outer.stillMs, inner?.stillMs ?? Infinity),
  };
}

/** All that is under way now. Empty if the page is idle. */
export async function workUnderWay(visit: Visit, query: WorkQuery = {}): Promise<Work[]> {
  return (await look(visit, query)).work;
}

/** Waits until nothing is under way and the page has stopped changing. Returns what still is when the time is up. */
export function awaitIdle(visit: Visit, query: IdleQuery = {}): Promise<Work[]> {
  const endsAt = performance.now() + timeLeft(visit, query.ms);
  const left = (ms = Infinity): number => Math.max(0, Math.min(ms, endsAt - performance.now()));
  const nextMutation = (ms: number): Promise<boolean> =>
    visit.inMain((world) => visit.page(world).nextMutation(left(ms)));
  const isNetworkIdle = (): boolean => networkWork(visit.tab, query.since).length === 0;
  let work: Work[] = [];
  const wait = async (): Promise<Work[]> => {
    for (let idleSince = performance.now(), wasWorking = false; ;) {
      const lookedAt = performance.now();
      const seen = await look(visit, query);
      work = seen.work;
      if (left() === 0 || query.until?.()) return work;
      if (work.length > 0) {
        if (isNetworkIdle()) await nextMutation(RECHECK_MS);
        else await awaitNetwork(visit, () => isNetworkIdle() || query.until?.() === true, left());
        // A page that polls is at work now and then for ever.
        if (performance.now() - lookedAt >= RECHECK_MS) idleSince = performance.now();
        wasWorking = true;
        continue;
      }
      // Work that cannot be seen, such as a timer that the page set as it loaded, gets a quiet moment to show itself.
      const quietMs = QUIET_MS - (wasWorking ? 0 : seen.stillMs);
      if (quietMs <= 0 || performance.now() - idleSince > LONGEST_CHURN_MS) return work;
      await nextMutation(quietMs);
      wasWorking = false;
    }
  };
  return visit.waitFor(() => (work.length > 0 ? describeWork(work) : 'the page to stop changing'), wait);
}
