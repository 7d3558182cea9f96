import { z } from 'zod';
import { outsideScope } from '../../browser/errors.js';
import type { TrackedRequest } from '../../browser/requests/request.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { REPORT_MS } from '../../browser/timing.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { writeSchema } from '../../contract/writes.js';
import { defineTool, toolInput } from '../tool.js';
import { tabArguments } from './shapes.js';

/** A request that the page started by itself may be a long poll, so it is awaited only if it carries input. */
const isAwaited = ({ isOpen, cause, carriesInput }: TrackedRequest): boolean =>
  isOpen && (cause !== 'page' || carriesInput);

export const browserWrites = defineTool({
  name: 'browser_writes',
  description: 'The requests by which a tab may have changed something since a mark, and how the site answered each.',
  kind: 'read',
  area: 'browser',
  listed: 'all',
  standsFor: ['browser_verify'],
  timeoutMs: LIMITS.maxCallMs,
  input: toolInput({
    since: z.number().optional().describe("An earlier call's mark. Without it, only a mark is returned"),
    wait_ms: z.number().min(0).optional().describe('How long to wait for their answers'),
    at_least: z.number().int().min(0).optional().describe('Also wait until this many have been sent'),
    ...tabArguments,
  }),
  output: z.object({
    mark: z.number(),
    writes: z.array(writeSchema),
    failed_reads: z.array(writeSchema).describe('What the current document asked its own site for, and has not got'),
    from_cache: z.boolean().describe('A document or data came from the cache, and may be out of date'),
    socket_sent: z.boolean().describe('The page sent a message on a WebSocket, which may have been a write'),
  }),
  async run(args, { session, call, host }) {
    const { since, wait_ms: waitMs = 0, at_least: least = 0 } = args;
    const tab = bindingsOf(session).tab(args);
    const { browser, traffic } = tab;
    if (!browser.facts.owned && !host.policy.allowsUrl(tab.url)) throw outsideScope(tab.url);
    if (!since) return { mark: performance.now(), writes: [], failed_reads: [], from_cache: false, socket_sent: false };
    const writes = (): TrackedRequest[] => traffic.writesSince(since).filter(({ isRoutine }) => !isRoutine);
    const areAnswered = (): boolean => tab.closed || (writes().length >= least && !writes().some(isAwaited));
    const { signal, remaining } = call.deadline;
    if (waitMs > 0) await browser.changed.until(areAnswered, signal, Math.min(waitMs, remaining - REPORT_MS));
    return {
      mark: performance.now(),
      writes: writes().map((write) => write.toWrite()),
      failed_reads: traffic.failedReadsSince(since).map((read) => read.toWrite()),
      from_cache: traffic.latest.cached >= since,
      socket_sent: traffic.latest.socketMessage >= since,
    };
  },
  text: ({ mark, writes = [] }) => [
    ...writes.map(({ method, url, outcome, http_status, error, message }) =>
      [method, quote(url), outcome, error ?? http_status, message && quote(message)].filter(Boolean).join(' '),
    ),
    mark !== undefined && `mark ${mark}`,
  ],
});
