import type { Result } from '../contract/result.js';
import type { Client } from '../tools/client.js';
import type { Ask, CallOptions } from '../tools/tool.js';
import type { Listing } from './tool-list.js';

export type { Ask, CallOptions, Client };

/** A client that also takes names and arguments from outside, unchecked. */
export interface Dispatcher extends Client {
  dispatch(tool: string, args: unknown, options?: CallOptions): Promise<Result>;
  /** The names of the tools that the policy allows. */
  allowedTools(): Promise<string[]>;
  /** The flows that are offered as tools. Throws if one cannot be. */
  listFlows(): Promise<Listing[]>;
}
