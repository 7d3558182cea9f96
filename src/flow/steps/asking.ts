// A flow's dealings with a person: its `ask` steps, and the pauses that they make in the live view.
import { hasCode } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { Predicate } from '../../library/predicates.js';
import type { Tab } from '../../library/tab.js';
import { duration } from '../../recordings/report.js';
import type { CallOptions, Client } from '../../tools/client.js';
import type { ToolArguments, ToolName, ToolResult } from '../../tools/registry.js';
import { RunStop } from '../sign-in/sign-ins.js';

export interface AskOptions {
  /** An `ask` step is waiting for a person, who can do it at this link. */
  onAsk?: (message: string, url: string) => void;
  signal?: AbortSignal;
}

export async function askPerson(
  tab: Tab,
  message: string,
  until?: Predicate[],
  timeoutMs: number = LIMITS.maxCallMs,
): Promise<void> {
  const endAt = Date.now() + timeoutMs;
  try {
    // A person who says Done before the page shows it is asked again.
    for (let leftMs = timeoutMs; ; leftMs = Math.max(1, endAt - Date.now())) {
      const { expect = [] } = await tab.tools.call('browser_hand_over', { message, until, timeout_ms: leftMs });
      if (expect.every(({ status }) => status === 'satisfied')) return;
    }
  } catch (error) {
    if (!hasCode(error, 'operation_timeout')) throw error;
    throw new RunStop(`Nobody did the step within ${duration(timeoutMs)}.`, 'Use --resume when somebody can.');
  }
}

/** A client whose calls outwait a pause, and whose hand-overs are announced. */
export function attended(client: Client, { onAsk, signal }: AskOptions): Client {
  const announce: CallOptions['ask'] = (message, _moot, url) => Promise.resolve(void (url && onAsk?.(message, url)));
  /** By session. A run that has been stopped waits for a pause only once. */
  const lastRefusals = new Map<string | undefined, object>();
  return {
    async call<Name extends ToolName>(
      tool: Name,
      args: ToolArguments<Name>,
      options: CallOptions = {},
    ): Promise<ToolResult<Name>> {
      if (tool === 'browser_hand_over') return client.call(tool, args, { signal, ...options, ask: announce });
      const { session } = args;
      if (lastRefusals.has(session) && tool !== 'end_session') return lastRefusals.get(session) as ToolResult<Name>;
      for (;;) {
        const result = await client.call(tool, args, options);
        const isPaused = result.status === 'refused' && result.error.code === 'session_paused';
        // A daemon cannot call back.
        if (isPaused && result.error.detail?.driver === 'person') await options.onTakeOver?.();
        if (isPaused && signal?.aborted && !('taken_over' in result)) lastRefusals.set(session, result);
        // What a person has done meanwhile may make the call wrong.
        if (!isPaused || 'taken_over' in result || signal?.aborted) return result;
      }
    },
    close: () => client.close(),
  };
}
