// The result of a flow that is called as a tool.
import { z } from 'zod';
import { quote } from '../contract/text.js';
import type { Lines } from '../tools/tool.js';
import { output } from './run-flow-schema.js';

export const rowOutput = z.object({
  row_status: output.shape.counts.keyof(),
  check: z.string().optional().describe('What reading the record back found, if the flow has a check'),
  not_compared: output.shape.not_compared,
  repeated: z.boolean().optional().describe('An earlier call took this row, so nothing was entered now'),
  read: z.record(z.string(), z.string()).optional(),
  files: z.array(z.string()).optional().describe('What the row saved'),
  counts: output.shape.counts.optional().describe('Of a flow that takes its rows from the site'),
  hand_over: output.shape.hand_over,
  report: z.string(),
});
export type RowResult = z.output<typeof rowOutput>;

export function rowLines(result: Partial<RowResult>): Lines {
  const { row_status, check, not_compared, repeated, read, files, counts, hand_over } = result;
  const unchecked = row_status === 'done' ? ', not read back' : '';
  const readBack = check ? `, check ${check}` : unchecked;
  return [
    row_status && `row_status ${row_status}${readBack}`,
    not_compared && `the check did not compare ${not_compared.map(quote).join(', ')}`,
    repeated && 'An earlier call took this row, so nothing was entered now.',
    counts && `rows ${JSON.stringify(counts)}`,
    read && `read ${JSON.stringify(read)}`,
    files && `saved ${files.map(quote).join(', ')}`,
    hand_over && `a person has to do this at ${hand_over.url}: ${quote(hand_over.message)}`,
  ];
}
