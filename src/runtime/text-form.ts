import { ignore } from '../contract/debug.js';
import type { ErrorBody } from '../contract/errors.js';
import type { Verdict } from '../contract/evidence.js';
import type { Result } from '../contract/result.js';
import { rowLines } from '../flow-tools/row-result.js';
import { findTool } from './registry.js';
import type { Lines } from '../tools/tool.js';
import { takeOverLines } from './supervision.js';

/** The action has happened by now, so a bug in a tool's text form must not lose its result. */
function detailLines(toolName: string, result: Result): Lines {
  try {
    // A name that is no built-in tool is a flow's, or unknown.
    return (findTool(toolName)?.text ?? rowLines)(result, renderResult);
  } catch (error) {
    ignore("writing a result's text")(error);
    return [JSON.stringify({ ...result, image: undefined })];
  }
}

export function outcomeLine(result: Result): string {
  const { effect, evidence, doubts } = result as Partial<Verdict>;
  const reasons = evidence?.join(', ') ?? doubts?.join('; ');
  const outcome = effect && (effect as string) !== result.status ? `${result.status} ${effect}` : result.status;
  // Not "failed", which makes a model start the work again.
  if (result.status !== 'ok' && result.error.code === 'still_running') return `running: ${result.error.message}`;
  if (result.status !== 'ok') return `${outcome} ${result.error.code}: ${result.error.message}`;
  return reasons ? `${outcome}: ${reasons}` : outcome;
}

function errorLines({ hint, detail }: ErrorBody): Lines {
  const waits = detail?.waited_for as { what: string; ms: number }[] | undefined;
  return [`Next: ${hint}`, waits && `Waited ${waits.map(({ what, ms }) => `${ms} ms for ${what}`).join('; ')}.`];
}

/** A result as compact text, complete by itself, with the outcome first. */
export function renderResult(toolName: string, result: Result): string {
  const opening = [outcomeLine(result), ...(result.status === 'ok' ? [] : errorLines(result.error))];
  return [...opening, ...takeOverLines(result), ...detailLines(toolName, result)].filter(Boolean).join('\n');
}
