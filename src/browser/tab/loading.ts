// Waits for what a page is fetching: documents, downloads and popups.
import { ownsTabs } from './facts.js';
import type { Tab } from './tab.js';
import type { Visit } from './visit.js';
import { DOCUMENT_PARSE_MS, NAVIGATION_START_MS, REPORT_MS, SIDE_LOAD_MS } from '../timing.js';
import type { Mark } from './event-log.js';

const NEXT_STAGE = {
  asked: 'the navigation to start',
  fetching: 'the server to respond',
  parsing: 'the rest of the page and its scripts',
};

/** At most `ms`, and less where the deadline is near. */
export function timeLeft({ deadline }: Visit, ms = Infinity): number {
  return Math.max(0, Math.min(ms, deadline.remaining - Math.min(REPORT_MS, deadline.timeoutMs / 5)));
}

/** Until the tab's document has arrived and, unless that takes very long, is parsed. */
export async function awaitDocument(visit: Visit, parseMs = DOCUMENT_PARSE_MS): Promise<void> {
  const { main } = visit.tab.frames;
  for (let progress = main.progress; progress !== 'idle'; progress = main.progress) {
    const limit =
      progress === 'fetching'
        ? undefined
        : progress === 'asked'
          ? NAVIGATION_START_MS
          : timeLeft(visit, main.progressSince + parseMs - performance.now());
    if (
      await visit.waitFor(
        NEXT_STAGE[progress],
        visit.until(() => main.progress !== progress, limit),
      )
    )
      continue;
    if (progress === 'asked') main.advance('idle');
    break;
  }
}

/** The browser ends a load that turns out to be a file a moment before it announces the download. */
export function isDownloadDue({ browser, frames, traffic }: Tab): boolean {
  const isRecent = performance.now() - (traffic.unshownSince ?? -Infinity) < SIDE_LOAD_MS;
  return isRecent && frames.main.progress === 'idle' && ownsTabs(browser.facts);
}

export async function awaitDownloadStart(visit: Visit): Promise<void> {
  const hasStarted = (): boolean => !isDownloadDue(visit.tab);
  if (!hasStarted()) await visit.waitFor('a download to start', visit.until(hasStarted, timeLeft(visit, SIDE_LOAD_MS)));
}

/** A frame whose document has just begun to arrive would be shown as empty. */
export async function awaitFramesParsed(visit: Visit): Promise<void> {
  const parsing = visit.tab.frames.all.filter(({ parent, progress }) => parent && progress === 'parsing');
  const left = Math.max(...parsing.map(({ progressSince }) => progressSince)) + SIDE_LOAD_MS - performance.now();
  const areParsed = (): boolean => parsing.every(({ progress }) => progress !== 'parsing');
  if (!areParsed()) await visit.waitFor('frames to load', visit.until(areParsed, timeLeft(visit, left)));
}

/** Until as many new tabs as the page has asked for since the mark show where they are going. */
export async function awaitPopups(visit: Visit, mark: Mark): Promise<void> {
  const { browser, events } = visit.tab;
  const showsSomething = ({ frames: { main }, dialog }: Tab): boolean => main.documents > 0 || dialog !== undefined;
  const haveArrived = (): boolean =>
    [...browser.newTabs].filter(showsSomething).length + events.since(mark, 'download_started', 'url_blocked').length >=
    events.since(mark, 'popup_requested').length;
  await visit.waitFor('the new tab to load', visit.until(haveArrived, timeLeft(visit, SIDE_LOAD_MS)));
}
