import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { descriptionIn, type Description, type Purpose } from '../contract/names.js';
import type { ToolArguments, ToolName, ToolPayload } from '../tools/registry.js';
import { CallError, type Answer } from './caller.js';
import { timeLeftOf, type DialogAnswer, type TabCaller } from './tab-caller.js';

export type RefEntry = NonNullable<ToolPayload<'get_browser_state'>['refs']>[number];
type Find = Description & { purpose: Purpose; wait_ms: number };

/** Scripts and flows name elements, so their messages go without refs. */
const CANDIDATE_REFS = /(?<=[:,] )p\d+:\d+ /g;

export interface WaitOptions {
  /** The deadline of the whole operation, from looking for its element to reading the outcome. */
  timeoutMs?: number;
  /** How long to wait for an element to appear. Default: `timeoutMs`, or 10 s. */
  appearMs?: number;
}

/** Whether it says that the page has no such element, as opposed to no such option. */
export function isAbsence(error: unknown): boolean {
  return error instanceof SidehandError && !(error instanceof CallError) && error.code === 'target_not_found';
}

/** One method of a tab. However many calls it takes, they share one deadline. */
export class Operation {
  private readonly startedAt = performance.now();
  private readonly appearMs: number;
  private readonly timeoutMs: number | undefined;

  constructor(
    private readonly caller: TabCaller,
    private readonly options: WaitOptions & { dialog?: DialogAnswer },
  ) {
    const { timeoutMs, appearMs = timeoutMs ?? LIMITS.callMs } = options;
    const usual = timeoutMs ?? LIMITS.callMs;
    this.appearMs = appearMs;
    this.timeoutMs = appearMs > usual ? Math.min(appearMs + usual, LIMITS.maxCallMs) : timeoutMs;
  }

  /** How much longer an element may take to appear. */
  get waitMs(): number {
    return Math.max(0, this.appearMs - this.elapsedMs);
  }

  /** The description as tools take it. They would take a wait of 0 for none given. */
  find(wanted: Description, purpose: Purpose, waitMs = this.waitMs): Find {
    return { ...descriptionIn(wanted), purpose, wait_ms: Math.min(Math.max(1, waitMs), LIMITS.maxCallMs) };
  }

  async call<Name extends ToolName>(tool: Name, args: ToolArguments<Name>): Promise<Answer<Name>> {
    const timeout_ms = timeLeftOf(this.timeoutMs, this.startedAt);
    try {
      return await this.caller.call(tool, { ...args, timeout_ms }, this.options.dialog);
    } catch (error) {
      // A name that fits no element, or several, is the caller's fault and not a call's.
      if (!(error instanceof CallError && error.detail?.wanted)) throw error;
      throw SidehandError.from({ ...error.result.error, message: error.message.replace(CANDIDATE_REFS, '') });
    }
  }

  /** The first of these once it appears, and those after it for as long as they are in the page too. */
  async locate(wanted: Description[], purpose: Purpose, waitMs?: number): Promise<[RefEntry, ...RefEntry[]]> {
    const locate = wanted.map((one) => this.find(one, purpose, waitMs));
    const { found = [] } = await this.call('get_browser_state', { locate });
    return found.map(({ argument: _, ...entry }) => entry) as [RefEntry, ...RefEntry[]];
  }

  async locateNow(wanted: Description, purpose: Purpose): Promise<RefEntry | undefined> {
    try {
      return (await this.locate([wanted], purpose, 0))[0];
    } catch (error) {
      if (isAbsence(error)) return undefined;
      throw error;
    }
  }

  private get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }
}
