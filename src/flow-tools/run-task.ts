import { z } from 'zod';
import { LIMITS } from '../contract/limits.js';
import { quote } from '../contract/text.js';
import { defineTool, toolInput } from '../tools/tool.js';
import { savedFlowLines, savedFlowSchema } from './save-flow.js';

export const runTask = defineTool({
  name: 'run_task',
  description: "Have Sidehand's own model do a task. Only expect can verify it.",
  kind: 'control',
  destructive: true,
  area: 'jobs',
  listed: 'model',
  timeoutMs: LIMITS.maxCallMs,
  paths: { save: 'write' },
  input: toolInput({
    task: z.string().max(20_000).describe('What to do, with the values to use'),
    url: z.string().optional().describe("The page to start on. Default: the session's tab"),
    expect: z.string().max(1_000).optional().describe('Text that the page shows once it is done'),
    max_steps: z.number().int().positive().max(200).optional().describe('The most tool calls. Default: 40'),
    save: z.string().optional().describe('A new .yaml file for what was done, as a flow'),
  }),
  output: z.object({
    verified: z.boolean().describe('The page showed the expected text, which it had not before'),
    answer: z.string().optional().describe("The model's last words, which prove nothing"),
    steps: z.array(z.string()),
    tokens: z.object({
      input: z.number(),
      cached: z.number().describe('The part of input that was cached'),
      output: z.number(),
    }),
    saved: savedFlowSchema.optional(),
  }),
  run: async (args, context) => (await import('../teach/task/as-tool.js')).runTaskTool(args, context),
  text: ({ verified, answer, steps = [], tokens, saved }) => [
    verified !== undefined && (verified ? 'verified' : 'unverified'),
    answer && `the model says ${quote(answer)}`,
    ...steps,
    tokens && `${tokens.input + tokens.output} tokens`,
    ...savedFlowLines(saved ?? {}),
  ],
});
