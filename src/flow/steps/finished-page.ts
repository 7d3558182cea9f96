// What a page lacks, or shows, counts only once it has finished and has got all that it asked for.
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Write } from '../../contract/writes.js';
import type { Tab } from '../../library/tab.js';
import { isOutage, type Outage } from '../commit/verdict.js';
import { withoutBlocked, writesOf } from '../commit/writes.js';

/** A mark from before any request. */
const EVER = Number.MIN_VALUE;
const UNAUTHORIZED = new Set([401, 403, 419, 440]);
/** Chromium's names for a server that cannot be reached, or that hung up. */
const UNREACHABLE =
  /ERR_(CONNECTION_|EMPTY_RESPONSE|TIMED_OUT|INTERNET_DISCONNECTED|NETWORK_CHANGED|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE)/;

/** The site did not serve something that a step needs. */
export class Unserved extends SidehandError {
  readonly outage: Outage | undefined;

  constructor(
    message: string,
    hint: string,
    readonly httpStatus?: number,
    retryAfterMs?: number,
  ) {
    super('browser_navigation_failed', message, hint);
    this.outage = isOutage(httpStatus) ? { retryAfterMs } : undefined;
  }
}

/** Set if this error shows that the site is down or busy. */
export function outageOf(error: unknown): Outage | undefined {
  if (error instanceof Unserved) return error.outage;
  return hasCode(error, 'browser_navigation_failed') && UNREACHABLE.test((error as Error).message) ? {} : undefined;
}

/** `quiet` also gives work that cannot be seen a moment to show itself. */
export async function awaitFinished(tab: Tab, timeoutMs: number | undefined, how?: 'quiet'): Promise<void> {
  await tab.tools.call('browser_settle', { timeout_ms: timeoutMs, if_busy: how !== 'quiet' });
}

/** A 404 counts as served. So does a 401 or 403, unless an action caused the request or it held the row's input. */
function wasUnserved({ http_status: status = 0, refused_by, cause, carries_input }: Write): boolean {
  if (refused_by !== 'http') return refused_by !== undefined;
  return (
    status >= 500 || isOutage(status) || (UNAUTHORIZED.has(status) && (cause === 'action' || carries_input === true))
  );
}

/** `since`: the mark of an input whose writes may have been a search. */
export async function requireServed(tab: Tab, since?: number): Promise<void> {
  const hint = 'What the page shows cannot be relied on. Use --resume when the site works.';
  const { url, http_status: status = 200, error } = tab.tools.navigation ?? {};
  if (error) throw new Unserved(`${url} could not be loaded: ${error}.`, hint);
  if (status >= 500 || isOutage(status)) throw new Unserved(`${url} returned HTTP ${status}.`, hint, status);
  const { failed_reads: reads } = await writesOf(tab, EVER);
  const { writes = [] } = since ? await writesOf(tab, since) : {};
  const lastTries = withoutBlocked(writes, false).filter(
    (one, index, all) => !all.slice(index + 1).some(({ url }) => url === one.url),
  );
  const failed = [...reads, ...lastTries.filter(({ cause }) => cause !== 'page')].find(wasUnserved);
  if (!failed) return;
  const cause =
    failed.refused_by === 'http' ? `HTTP ${failed.http_status}` : (failed.error ?? failed.message ?? 'refused');
  const message = `The page's request ${failed.method} ${failed.url} failed: ${cause}.`;
  throw new Unserved(message, hint, failed.http_status, failed.retry_after_ms);
}
