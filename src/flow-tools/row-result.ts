// The result of a flow that is called as a tool.
import { z } from 'zod';
import { quote } from '../contract/text.js';
import type { Lines } from '../tools/tool.js';
import { output } from './run-flow-schema.js';

export const rowOutput = z.object({
  row_status: output.shape.counts.keyof(),
  check: z.string().optional().describe('What reading the record back found, if the flow has a check'),
  repeated: z.boolean().optional().describe('An earlier call took this row, so nothing was entered now'),
  read: z.record(z.string(), z.string()).optional(),
  files: z.array(z.string()).optional().describe('What the row saved'),
  counts: output.shape.counts.optional().describe('Of a flow that takes its rows from the site'),
  hand_over: output.shape.hand_over,
  report: z.string(),
});
export type RowResult = z.output<typeof rowOutput>;

export function rowLines({ row_status, check, repeated, read, files, counts, hand_over }: Partial<RowResult>): Lines {
  const unchecked = row_status === 'done' ? ', not read back' : '';
  const readBack = check ? `, check ${check}` : unchecked;
  return [
    row_status && `row_status ${row_status}${readBack}`,
    repeated && 'An earlier call took this row, so nothing was entered now.',
    counts && `rows ${JSON.stringify(counts)}`,
    read && `read ${JSON.stringify(read)}`,
    files && `saved ${files.map(quote).join(', ')}`,
    hand_over && `a person has to do this at ${hand_over.url}: ${quote(hand_over.message)}`,
  ];
}
