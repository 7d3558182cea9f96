// What SIDEHAND_DEBUG=1 prints of each call. Arguments and page content are left out, as they may be private.
import type { CallLog, Step } from '../contract/call-log.js';
import type { Result } from '../contract/result.js';
import { foldSpace } from '../contract/text.js';
import type { Secrets } from '../session/secrets.js';
import { outcomeLine } from './text-form.js';

function stepLine({ kind, what, startedAt, ms }: Step, log: CallLog): string {
  const at = `${(startedAt - log.startedAt).toFixed(0).padStart(7)} ms`;
  if (kind === 'note') return `${at}  ${foldSpace(what)}`;
  const took = ms === undefined ? 'unfinished' : `${ms.toFixed(0)} ms`;
  return `${at}  ${kind === 'wait' ? 'wait for ' : '  '}${foldSpace(what)} (${took})`;
}

/** One block of lines, so that calls which run side by side do not mix. */
export function debugText(tool: string, result: Result, log: CallLog, secrets: Secrets): string {
  const steps = log.steps.toSorted((one, other) => one.startedAt - other.startedAt);
  const heading = `sidehand: ${tool} (${(performance.now() - log.startedAt).toFixed(0)} ms) ${outcomeLine(result)}`;
  return `${[heading, ...secrets.redact(steps.map((step) => stepLine(step, log)))].join('\n')}\n`;
}
