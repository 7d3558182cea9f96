import { quote } from '../contract/text.js';
import { defineTool, type Lines } from '../tools/tool.js';
import { input, output, type RunFlowResult } from './run-flow-schema.js';

/** Below the minute after which many MCP hosts give a call up. */
export const WAIT_MS = 50_000;

function countsLine({ state, counts, passed }: Partial<RunFlowResult>): string | undefined {
  const shown = Object.entries({ ...counts, 'of them passed': passed ?? 0 })
    .filter(([status, rows]) => rows > 0 || status === 'done')
    .map(([status, rows]) => `${rows} ${status}`);
  return counts && `${state}: ${shown.join(', ')}`;
}

function runLines(result: Partial<RunFlowResult>): Lines {
  const { not_read_back, saved_files, skipped_steps, hand_over, read, files, results, retry, report } = result;
  const { not_compared, marked_done, problems = [], warnings = [] } = result;
  return [
    countsLine(result),
    not_read_back !== undefined && `${not_read_back} of the done rows not read back`,
    marked_done !== undefined && `${marked_done} of the done rows only marked as done`,
    not_compared && `the check did not compare ${not_compared.map(quote).join(', ')}`,
    saved_files !== undefined && `${saved_files} file(s) saved`,
    skipped_steps !== undefined && `${skipped_steps} step(s) skipped`,
    result.state === 'running' && `go on waiting with run_id ${result.run_id}`,
    hand_over && `a person has to do this at ${hand_over.url}: ${quote(hand_over.message)}`,
    ...problems.map(({ place, status, error }) => `${place}, ${status}: ${quote(error)}`),
    read && `read ${JSON.stringify(read)}`,
    files && `saved ${files.map(quote).join(', ')}`,
    ...warnings.map((warning) => `warning: ${warning}`),
    ...Object.entries({ results, retry, report }).map(([name, file]) => file && `${name} ${quote(file)}`),
  ];
}

export const runFlowTool = defineTool({
  name: 'run_flow',
  description: 'Take each row through a flow, at most once and with no model, in a browser of its own.',
  kind: 'control',
  destructive: true,
  area: 'jobs',
  listed: 'always',
  timeoutMs: WAIT_MS,
  paths: { flow: 'read', rows: 'read', out: 'write' },
  input,
  output,
  run: async (args, context): Promise<RunFlowResult> => (await import('./flow-runs.js')).awaitRun(args, context),
  text: runLines,
});
