import type { RunOptions, RunSummary } from './flow/run.js';

export { ERROR_CODES, SidehandError, type ErrorBody, type ErrorCode } from './contract/errors.js';
export type { Effect, Result } from './contract/result.js';
export type { JobTool } from './flow-tools/index.js';
export type { Progress } from './flow/results/progress.js';
export { Browser, type BrowserOptions } from './library/browser.js';
export { CallError } from './library/caller.js';
export { Element } from './library/element.js';
export type { Value } from './library/arguments.js';
export type { Field } from './library/fields.js';
export type { Description } from './contract/names.js';
export type { ListContent, ListOptions } from './library/lists.js';
export type { Predicate } from './library/predicates.js';
export { Sidehand } from './sidehand.js';
export type { DialogAnswer } from './library/tab-caller.js';
export { Tab, type ActOptions, type SaveOptions, type Target, type WaitOptions } from './library/tab.js';
export type { CallOptions, Client } from './runtime/client.js';
export type { Settings } from './session/settings.js';
export type { ToolArguments, ToolName, ToolResult } from './tools/registry.js';
export type { RunOptions, RunSummary };

/** What `sidehand run` does. The readers of flows and rows load on first use. */
export async function runFlow(options: RunOptions): Promise<RunSummary> {
  return (await import('./flow/run.js')).runFlow(options);
}
