import type { ToolArguments, ToolName, ToolResult } from '../tools/registry.js';

export interface CallOptions {
  signal?: AbortSignal;
}

/** The tools, in this process or in a daemon. A call never throws for an outcome: look at its `status`. */
export interface Client {
  call<Name extends ToolName>(tool: Name, args: ToolArguments<Name>, options?: CallOptions): Promise<ToolResult<Name>>;
  close(): Promise<void>;
}
