import type { Result } from '../contract/result.js';
import { findTool } from '../tools/registry.js';

/** A result as compact text, complete by itself, with the outcome first. */
export function renderResult(toolName: string, result: Result): string {
  const { effect } = result as { effect?: string };
  const outcome = effect && effect !== result.status ? `${result.status} ${effect}` : result.status;
  const opening =
    result.status === 'ok'
      ? [outcome]
      : [`${outcome} ${result.error.code}: ${result.error.message}`, `Next: ${result.error.hint}`];
  return [...opening, ...(findTool(toolName)?.text(result, renderResult) ?? [])].filter(Boolean).join('\n');
}
