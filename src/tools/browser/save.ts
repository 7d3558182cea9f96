import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { checkDestination } from '../../browser/act/download.js';
import { downloadsOf } from '../../browser/files/downloads.js';
import { safeName } from '../../browser/files/save.js';
import { saveNew } from '../../browser/files/write.js';
import { withTargets } from '../../browser/locate/locator.js';
import { PAGE_FORMATS, pageFile } from '../../browser/observe/page-file.js';
import { LIMITS } from '../../contract/limits.js';
import { head, quote } from '../../contract/text.js';
import { downloadsFolder } from '../../session/paths.js';
import { defineTool, toolInput } from '../tool.js';
import { locatorOf, look, tabOf } from './locate.js';
import { changesSchema, elementArguments, foundFields, savedFileFields, tabArguments } from './shapes.js';
import { pageLines } from './text.js';

const TITLE_CHARS = 60;

export const browserSave = defineTool({
  name: 'browser_save',
  description: 'Save the page or an element. Never overwrites.',
  kind: 'control',
  observed: true,
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  paths: { destination_root: 'write' },
  input: toolInput({
    format: z.enum(PAGE_FORMATS),
    ...elementArguments,
    full_page: z.boolean().optional().describe('For png'),
    destination_root: z.string().optional().describe('Default: Downloads'),
    name: z.string().max(250).optional().describe("Default: the page's title"),
    ...tabArguments,
  }),
  output: z.object({ ...savedFileFields, ...foundFields, changes: changesSchema.optional() }),
  async run(args, context) {
    const { format, destination_root: given } = args;
    const { policy, secrets } = context.host;
    await checkDestination({ folder: given, name: args.name });
    const locator = locatorOf(args, 'scope');
    const tab = tabOf(context, args, [locator]);
    const stem =
      args.name ?? safeName(head(secrets.redact(await context.call.deadline.race(tab.title())), TITLE_CHARS) || 'page');
    const name = new RegExp(`\\.${format}?$`, 'i').test(stem) ? stem : `${stem}.${format}`;
    const folder = given ?? path.dirname(policy.paths.resolve(path.join(downloadsFolder(), name), 'write'));
    return look(context, tab, async (visit) => {
      const bytes = await withTargets(visit, [locator], ([target]) =>
        pageFile(visit, { format, target, fullPage: args.full_page }),
      );
      const file = await saveNew(folder, name, (scratch) => writeFile(scratch, bytes));
      return { download_id: downloadsOf(tab.browser).adopt(file), ...file };
    });
  },
  text: (result) => [
    result.path && `${quote(result.path)} ${result.bytes} bytes ${result.mime_type} sha256 ${result.sha256}`,
    ...pageLines(result),
  ],
});
