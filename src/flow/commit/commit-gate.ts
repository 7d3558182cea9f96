import { SidehandError } from '../../contract/errors.js';
import type { TakeOver } from '../../session/control.js';
import type { CallOptions, Client } from '../../tools/client.js';
import { BASIC_TOOLS, type ToolArguments, type ToolName, type ToolResult } from '../../tools/registry.js';

type Aimed = ToolArguments<'browser_click'> & Partial<ToolArguments<'browser_fill'>> & { changes?: object };

/** What a step's input is held to. */
export interface Guard {
  /** Awaited ahead of the step's first action. */
  beforeInput?: () => Promise<void>;
  /** An earlier row has found the step's element, so it is not looked for ahead of `beforeInput`. */
  isFamiliar?: boolean;
  /** The fields that must hold what they were read back with. */
  fields?: string[];
}

const PAGE_INPUT = new Set<ToolName>([
  'browser_click',
  'browser_pointer',
  'browser_press',
  'browser_fill',
  'browser_type',
  'browser_paste',
  'browser_set_input_files',
  'browser_download',
  'browser_navigate',
]);

const isRead = (tool: string): boolean => BASIC_TOOLS.some(({ name, kind }) => name === tool && kind === 'read');

/** When the target cannot be found, that error is returned in place of the action's result. */
const refusalOf = <T>(look: object): T => look as T;

/**
 * Stands between a worker and the tools, so that no input of a row can leave before the journal knows of it, or before
 * the row knows what a person has done.
 */
export class CommitGate implements Client {
  /** Whether any input may have reached the page since `guard` began. A refusal means that none did. */
  sent = false;
  /** What people have changed in the live view. Whoever heeds it removes it. */
  readonly takeOvers: TakeOver = [];
  onTakeOver: CallOptions['onTakeOver'];
  private current: Guard | undefined;

  constructor(private readonly client: Client) {}

  async guard<T>(guard: Guard, work: () => Promise<T>): Promise<T> {
    this.sent = false;
    this.current = guard;
    try {
      return await work();
    } finally {
      this.current = undefined;
    }
  }

  async call<Name extends ToolName>(
    tool: Name,
    args: ToolArguments<Name>,
    options?: CallOptions,
  ): Promise<ToolResult<Name>> {
    const { current } = this;
    if (!current || isRead(tool)) return this.pass(tool, args, options);
    const held = PAGE_INPUT.has(tool) ? { ...args, as_left: { by_person: true, fields: current.fields } } : args;
    if (this.sent) return this.pass(tool, held, options);
    const startedAt = performance.now();
    const { session, tab_id, timeout_ms, find, fields } = args as Aimed;
    const first = current.beforeInput && !current.isFamiliar && (find ?? fields?.[0]?.find);
    // Find the target before the journal is written, so that a missing button fails the row and does not leave it unknown.
    const looked =
      first && (await this.pass('get_browser_state', { session, tab_id, timeout_ms, locate: [first] }, options));
    if (looked && looked.status !== 'ok') return refusalOf(looked);
    this.requireHeeded(tool);
    await current.beforeInput?.();
    // Set first: a client that throws has not said that nothing was sent.
    this.sent = true;
    // The commit keeps a fair share of the step's time, as running out of it leaves the row unknown.
    const left = timeout_ms && Math.max(timeout_ms - (performance.now() - startedAt), timeout_ms / 4);
    const result = await this.pass(tool, looked ? { ...held, timeout_ms: left } : held, options);
    this.sent = result.status !== 'refused';
    return looked && looked.changes
      ? { ...result, changes: { ...looked.changes, ...(result as Aimed).changes } }
      : result;
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private requireHeeded(tool: ToolName): void {
    if (!this.current || this.takeOvers.length === 0 || !PAGE_INPUT.has(tool)) return;
    throw new SidehandError('session_paused', 'A person has worked in the tab.', 'Look at the page.');
  }

  private async pass<Name extends ToolName>(
    tool: Name,
    args: ToolArguments<Name>,
    options?: CallOptions,
  ): Promise<ToolResult<Name>> {
    this.requireHeeded(tool);
    const result = await this.client.call(tool, args, { ...options, onTakeOver: async () => this.onTakeOver?.() });
    const { taken_over = [] } = result as { taken_over?: TakeOver };
    this.takeOvers.push(...taken_over);
    const wasHeldBack = result.status === 'refused' && result.error.code === 'session_paused' && taken_over.length > 0;
    // Outside a row's steps, nothing that a person did can make a call wrong.
    return wasHeldBack && !(this.current && PAGE_INPUT.has(tool)) ? this.pass(tool, args, options) : result;
  }
}
