// What a tab has sent to its site.
import { LIMITS } from '../../contract/limits.js';
import type { Write } from '../../contract/writes.js';
import type { Answer } from '../../library/caller.js';
import type { Tab } from '../../library/tab.js';

/** The call asks the page nothing, so only a paused session can hold it up. */
const ASKING_MS = 2_000;

/** The writes since a mark, and a new mark. With `waitMs`, it waits until `atLeast` are sent and all are answered. */
export function writesOf(tab: Tab, since?: number, waitMs = 0, atLeast = 0): Promise<Answer<'browser_writes'>> {
  const args = {
    since,
    wait_ms: waitMs,
    at_least: atLeast,
    timeout_ms: Math.min(waitMs + ASKING_MS, LIMITS.maxCallMs),
  };
  return tab.tools.call('browser_writes', args);
}

/** What a page sends by its own clock is the row's only if it holds the row's values. */
export const isCaused = ({ cause, carries_input }: Write): boolean => cause !== 'page' || carries_input === true;

/**
 * Drops the writes of blocked trackers: they hold no value of the row, and failed to reach some other server than the
 * one that answered. `usedSocket`: the row may have gone by a WebSocket.
 */
export function withoutBlocked(writes: Write[], usedSocket: boolean): Write[] {
  const originOf = ({ url }: Write): string => (URL.canParse(url) ? new URL(url).origin : url);
  const answering = writes.filter(({ http_status }) => http_status !== undefined).map(originOf);
  const isBlocked = (write: Write): boolean =>
    write.refused_by === 'network' && !write.carries_input && !answering.includes(originOf(write));
  return answering.length > 0 || usedSocket ? writes.filter((write) => !isBlocked(write)) : writes;
}
