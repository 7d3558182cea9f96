import path from 'node:path';
import { z } from 'zod';
import { upload } from '../../browser/act/upload.js';
import { noteState } from '../../browser/controls/committed.js';
import { findFiles } from '../../browser/files/local-files.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import { defineTool, toolInput } from '../tool.js';
import { act, requireLocator, subjectOf } from './locate.js';
import { elementArguments, navigatingArguments, pageActionFields } from './shapes.js';
import { pageLines } from './text.js';

export const browserSetInputFiles = defineTool({
  name: 'browser_set_input_files',
  description: 'Upload files or a folder to a file input, its button or a drop zone.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  paths: { files: 'read' },
  input: toolInput({
    ...elementArguments,
    files: z.array(z.string()).min(1).max(LIMITS.files),
    ...navigatingArguments,
  }),
  output: z.object({
    file_count: z.number().optional(),
    files: z.array(z.object({ name: z.string(), size: z.number() })).optional(),
    not_accepted: z.array(z.string()).optional(),
    left_out: z.array(z.string()).optional().describe("A folder's hidden files"),
    ...pageActionFields,
  }),
  consent: async (args, context) =>
    `upload ${args.files.map((file) => quote(path.basename(file))).join(', ')} to ${await subjectOf(context, args, 'upload')}`,
  async run(args, context) {
    const files = await findFiles(args.files, context.host.policy.paths);
    const request = { ...args, wantsChooser: true, valuesReported: true };
    return act(context, request, [requireLocator(args, 'upload')], async (action, [target]) => {
      const seen = await upload(action, target, files);
      if (args.as_left) noteState(action.visit, target.ref, action.targets.at(-1) ?? target, 'value');
      return seen;
    });
  },
  text: (result) => [
    result.files &&
      `the page got ${result.files.map(({ name, size }) => `${quote(name)} (${size} bytes)`).join(', ') || 'no file'}`,
    result.files && (result.file_count ?? 0) > result.files.length && `${result.file_count} files in all`,
    result.left_out && `hidden, and left out: ${result.left_out.map(quote).join(', ')}`,
    result.not_accepted && `not of a type that the input accepts: ${result.not_accepted.map(quote).join(', ')}`,
    ...pageLines(result),
  ],
});
