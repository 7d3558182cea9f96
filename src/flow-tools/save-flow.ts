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
});

export function savedFlowLines({ path: file, yaml }: Partial<z.output<typeof savedFlowSchema>>): Lines {
  return [file && `wrote ${quote(file)}:`, yaml?.trimEnd()];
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
  }),
  output: savedFlowSchema,
  async run({ out, inputs }, context) {
    const { saveSession } = await import('../teach/draft/session-flow.js');
    return saveSession(context, out, { name: path.parse(out).name, inputs });
  },
  text: savedFlowLines,
});
