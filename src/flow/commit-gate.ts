import type { CallOptions, Client } from '../runtime/client.js';
import { findTool, type ToolArguments, type ToolName, type ToolResult } from '../tools/registry.js';

/** Stands between a worker and the tools, so that no input of a commit step can leave before the journal knows. */
export class CommitGate implements Client {
  /** Whether any input may have reached the page since `guard` began. A refusal means that none did. */
  sent = false;
  private beforeInput: (() => Promise<void>) | undefined;

  constructor(private readonly client: Client) {}

  /** Runs `work`, with `beforeInput` awaited ahead of its first action. */
  async guard<T>(beforeInput: () => Promise<void>, work: () => Promise<T>): Promise<T> {
    this.sent = false;
    this.beforeInput = beforeInput;
    try {
      return await work();
    } finally {
      this.beforeInput = undefined;
    }
  }

  async call<Name extends ToolName>(
    tool: Name,
    args: ToolArguments<Name>,
    options?: CallOptions,
  ): Promise<ToolResult<Name>> {
    if (!this.beforeInput || this.sent || findTool(tool)?.kind === 'read') return this.client.call(tool, args, options);
    await this.beforeInput();
    // Set first: a client that throws has not said that nothing was sent.
    this.sent = true;
    const result = await this.client.call(tool, args, options);
    this.sent = result.status !== 'refused';
    return result;
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
