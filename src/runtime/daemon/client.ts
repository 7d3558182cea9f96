import path from 'node:path';
import { cancelled, SidehandError, type ErrorBody } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { Result } from '../../contract/result.js';
import type { Settings } from '../../session/settings.js';
import type { ToolArguments, ToolName, ToolResult } from '../../tools/registry.js';
import type { CallOptions, Dispatcher } from '../client.js';
import { errorResult } from '../outcome.js';
import type { Listing } from '../tool-list.js';
import { ASKING, bodyTooLarge, defaultSocket, socketPath, type DaemonStatus, type Question } from './protocol.js';
import { NoAnswer, requestDaemon, type Address, type DaemonRequest, type DaemonResponse } from './request.js';
import { describeSettings } from './settings-summary.js';

export interface DaemonOptions {
  /** Default: SIDEHAND_SOCKET, else the one in Sidehand's state folder. */
  socket?: string;
  /** A daemon's port, such as `http://127.0.0.1:7420`, instead of its socket. */
  url?: string;
  /** For `url`. Default: SIDEHAND_TOKEN. */
  token?: string;
  /** Whether to start a daemon if none listens on the socket. Default: true. */
  start?: boolean;
  /** What a new daemon is started with. A running one that was started otherwise refuses. */
  settings?: Settings;
}

/** The result of a call that the daemon never answered. */
export function unansweredResult(error: unknown, signal?: AbortSignal): Result {
  const cause = signal?.aborted && error instanceof NoAnswer ? cancelled() : error;
  const result = errorResult(cause);
  if (result.status === 'ok' || !(error instanceof NoAnswer && error.delivered)) return result;
  return { status: 'failed', effect: 'unknown', error: result.error };
}

/** The tools of a daemon. Its sessions outlive this object. */
export class DaemonClient implements Dispatcher {
  private readonly address: Address;
  private readonly expects: Record<string, string>;

  constructor(private readonly options: DaemonOptions = {}) {
    const { url, socket, token = process.env.SIDEHAND_TOKEN, settings = {} } = options;
    this.address = url ? { url, token } : { socket: socket ? socketPath(socket) : defaultSocket() };
    this.expects = describeSettings(settings);
  }

  call<Name extends ToolName>(tool: Name, args: ToolArguments<Name>, options?: CallOptions): Promise<ToolResult<Name>> {
    return this.dispatch(tool, args, options);
  }

  async dispatch(tool: string, args: unknown, options: CallOptions = {}): Promise<Result> {
    try {
      return JSON.parse((await this.exchange(tool, args, options)).body) as Result;
    } catch (error) {
      return unansweredResult(error, options.signal);
    }
  }

  /** A call, with any questions for a person on the way, as far as the response that holds its result. */
  async exchange(tool: string, args: unknown, options: CallOptions & { asText?: boolean }): Promise<DaemonResponse> {
    const { ask, asText, signal = new AbortController().signal } = options;
    const body = args ?? {};
    // The daemon hangs up on such a body before it is all written, which would look like a lost call.
    if (Buffer.byteLength(JSON.stringify(body)) > LIMITS.httpBodyBytes) throw bodyTooLarge();
    const cwd = path.resolve(options.cwd ?? this.options.settings?.cwd ?? '.');
    const shared = { caller: { cwd, canAsk: ask !== undefined, expects: this.expects }, asText, signal };
    let response = await this.send({ path: `/v1/tools/${encodeURIComponent(tool)}`, body, ...shared });
    while (ask && response.httpStatus === ASKING) {
      const { question, question_id, url } = JSON.parse(response.body) as Question;
      const agreed = await ask(question, signal, url);
      response = await this.send({ path: `/v1/answers/${question_id}`, body: { agreed }, ...shared });
    }
    return response;
  }

  async allowedTools(): Promise<string[]> {
    const { tools } = await this.manage<{ tools: { name: string }[] }>('/v1/tools');
    return tools.map(({ name }) => name);
  }

  async listFlows(): Promise<Listing[]> {
    return (await this.manage<{ tools: Listing[] }>('/v1/flows')).tools;
  }

  status(): Promise<DaemonStatus> {
    return this.manage('/v1/status');
  }

  /** Has the daemon serve its live view, and returns the owner's link. Only over the socket. */
  watch(): Promise<{ url: string }> {
    return this.manage('/v1/watch', {});
  }

  /** One of the commands about saved jobs, or `link` for the app's. Only over the socket. */
  async jobs<T>(command: string, args?: unknown): Promise<T> {
    const { appKey } = await import('./app-key.js');
    return this.manage(`/v1/jobs/${command}`, { key: appKey(), args });
  }

  /** Ends one session, or all, whatever the policy allows callers. */
  revoke(session?: string): Promise<{ ended: string[] }> {
    return this.manage('/v1/revoke', session === undefined ? { all: true } : { session });
  }

  /** Returns once the daemon's sessions have ended. Its process exits just after. */
  stop(): Promise<{ pid: number }> {
    return this.manage('/v1/stop', {});
  }

  /** No connection is kept between calls, so there is nothing to close. */
  close(): Promise<void> {
    return Promise.resolve();
  }

  private async manage<T>(route: string, body?: unknown): Promise<T> {
    const response = await this.send({ path: route, body, caller: { expects: this.expects } });
    if (response.httpStatus === 200) return JSON.parse(response.body) as T;
    const { error } = JSON.parse(response.body) as { error: ErrorBody };
    throw SidehandError.from(error);
  }

  private async send(request: DaemonRequest): Promise<DaemonResponse> {
    const { address, options } = this;
    try {
      return await requestDaemon(address, request);
    } catch (error) {
      const absent = error instanceof NoAnswer && !error.delivered && !request.signal?.aborted;
      if (!absent || options.start === false || !('socket' in address)) throw error;
      const { startDaemon } = await import('./start.js');
      await startDaemon(address.socket, options.settings ?? {});
      return requestDaemon(address, request);
    }
  }
}

/** A client of a daemon that is known to run, and to have been started with these settings. */
export async function connectDaemon(options: DaemonOptions = {}): Promise<DaemonClient> {
  const client = new DaemonClient(options);
  await client.status();
  return client;
}
