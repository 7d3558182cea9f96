import path from 'node:path';
import { z } from 'zod';
import { quote } from '../contract/text.js';
import { defineTool, toolInput, type Lines } from '../tools/tool.js';

export const savedFlowSchema = z.object({
  path: z.string(),
  yaml: z.string().describe('The text of the flow'),
  columns: z.array(z.string()),
  secrets: z.array(z.string()),
  doubts: z.array(z.string()).describe('What to check. The flow starts with the same, as a comment'),
  questions: z
    .array(z.object({ id: z.string(), text: z.string(), open: z.boolean() }))
    .describe('What it is unsure of, with numbered answers. The flow does not run while one is open'),
});

export function savedFlowLines({ path: file, yaml, questions = [] }: Partial<z.output<typeof savedFlowSchema>>): Lines {
  const open = questions.filter((question) => question.open);
  return [
    file && `wrote ${quote(file)}:`,
    yaml?.trimEnd(),
    open.length > 0 && 'It will not run yet. Call save_flow again with the same arguments and answers: {ID: NUMBER}',
    ...open.map(({ id, text }) => `${quote(id)}: ${text}`),
  ];
}

export const saveFlow = defineTool({
  name: 'save_flow',
  description: 'Write what this session has done as a flow, which run_flow repeats with no model.',
  kind: 'control',
  area: 'jobs',
  listed: 'always',
  paths: { out: 'write' },
  input: toolInput({
    out: z.string().describe('A new .yaml file'),
    inputs: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe('Column: the value that you used. Each becomes {{column}}'),
    answers: z
      .record(z.string(), z.union([z.string(), z.number()]))
      .optional()
      .describe('To its questions, by id')
      .meta({ unlisted: true }),
  }),
  output: savedFlowSchema,
  async run({ out, inputs, answers }, context) {
    const { saveSession } = await import('../teach/draft/session-flow.js');
    return saveSession(context, out, { name: path.parse(out).name, inputs, replies: answers });
  },
  text: savedFlowLines,
});
