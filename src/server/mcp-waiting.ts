// Calls that outlast an MCP host's request timeout: their progress, and the handle with which to go on waiting.
import { isDeepStrictEqual } from 'node:util';
import type { ServerContext } from '@modelcontextprotocol/server';
import { ignore } from '../contract/debug.js';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import type { Result } from '../contract/result.js';
import { cut, quote } from '../contract/text.js';
import { errorResult } from '../runtime/outcome.js';
import { findTool } from '../runtime/registry.js';
import type { Listing } from '../runtime/tool-list.js';
import { newHandle } from '../session/handles.js';
import type { CallProgress } from '../tools/tool.js';
import type { HeldCall } from './held-calls.js';

/** Below the minute after which many hosts give a call up, and above the time after which a flow returns its counts. */
export const MAX_WAIT_MS = 55_000;
const HEARTBEAT_MS = 15_000;
/** MCP requires `progress` to grow with every notification, even if the call has come no further. */
const HEARTBEAT_STEP = 0.001;
/** How long a result that nobody has fetched is kept. */
const RESULT_MS = 600_000;

export const KEEP_WAITING: Listing = {
  name: 'keep_waiting',
  description: 'For a running call.',
  inputSchema: { type: 'object', properties: { call_id: { type: 'string' } } },
  annotations: { readOnlyHint: true },
};

/** Tells this request of the call's steps, and between them that it is alive. Returns how to stop. */
export function sendProgress(call: HeldCall, { mcpReq }: ServerContext, maxWait: number): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => undefined;
  let sent = 0;
  const send = (report: CallProgress): void => {
    heartbeat.refresh();
    sent = Math.max(report.progress, sent + HEARTBEAT_STEP);
    const params = { progressToken, ...report, progress: sent };
    // The host has gone if this fails, and that cancels the call.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(ignore('sending progress'));
  };
  const heartbeat = setInterval(
    () => send(call.progress ?? { progress: 0, message: 'running' }),
    Math.min(HEARTBEAT_MS, maxWait / 3),
  );
  call.onProgress = send;
  return () => {
    clearInterval(heartbeat);
    if (call.onProgress === send) call.onProgress = undefined;
  };
}

export interface Request {
  name: string;
  arguments?: Record<string, unknown>;
}

/** The calls that have returned a handle, until their result is fetched. */
export class LongCalls {
  private readonly calls = new Map<HeldCall, { id: string; request: Request }>();

  /** What a request returns in place of the result. It is not `ok`, so that no program takes it for success. */
  keep(call: HeldCall, { name, arguments: args }: Request): Result {
    const kept = this.calls.get(call) ?? { id: newHandle('w'), request: { name, arguments: args } };
    if (!this.calls.has(call)) void call.ended.then(() => setTimeout(() => this.forget(call), RESULT_MS).unref());
    this.calls.set(call, kept);
    const error = new SidehandError(
      'still_running',
      `${call.tool} has not finished${call.progress ? ` (${call.progress.message})` : ''}.`,
      `Call ${KEEP_WAITING.name} with call_id ${kept.id} for its result. Do not start the work again.`,
      { call_id: kept.id },
    );
    return { status: 'failed', error: error.toBody() };
  }

  withId(id: unknown): HeldCall | Result {
    const [call] = [...this.calls].find(([, kept]) => kept.id === id) ?? [];
    const message =
      typeof id === 'string'
        ? `No call ${quote(cut(id, 40))} is running, or has a result left.`
        : 'call_id is required.';
    return call ?? errorResult(invalidArguments(message, 'Look at the state before doing the work again.'));
  }

  /** A caller that tries again in place of waiting joins its call, which would otherwise submit twice. */
  repeatedBy({ name, arguments: args }: Request): HeldCall | undefined {
    if (findTool(name)?.kind === 'read') return undefined;
    return [...this.calls].find(([, { request }]) => isDeepStrictEqual(request, { name, arguments: args }))?.[0];
  }

  forget(call: HeldCall): void {
    this.calls.delete(call);
  }
}
