// The steps that save a file. It arrives in a folder of its own, and gets its name once it is whole.
import path from 'node:path';
import { sheetFormatOf } from '../../browser/files/sheets.js';
import { LIMITS } from '../../contract/limits.js';
import { redactionError } from '../../contract/redacted.js';
import { extensionOf } from '../rows/scope.js';
import { requireNoOtherPages } from './first-page.js';
import { oneDeadline, type Performer } from './performer.js';

export const download: Performer<'download'> = async ({ from, as }, { tab, scope, target, options, outputs }) => {
  // A name that cannot be used is refused before the click.
  const folder = path.dirname(scope.outputFile(as ?? 'any', 'ext'));
  // If the flow's name has a fixed extension, the engine checks that the file is of that type.
  const fixed = as && scope.outputFile(as, 'ext') === scope.outputFile(as) && path.extname(scope.outputFile(as));
  const name = fixed ? path.basename(scope.outputFile(as)) : undefined;
  const file = await tab.download(target(from), { ...options, folder: outputs.stage(), name });
  await outputs.keep(file.path, as ? scope.outputFile(as, extensionOf(file.name)) : path.join(folder, file.name));
  return file;
};

export const table: Performer<'table'> = async (
  { from, pages, next, as },
  { tab, step, scope, target, options, outputs },
) => {
  const wanted = scope.outputFile(as);
  const staged = path.join(outputs.stage(), `table.${sheetFormatOf(wanted) ?? 'csv'}`);
  // The flow's timeout is meant for one page, so a paged table gets the longest that a call may take.
  const paged = pages !== undefined || next !== undefined;
  const wait = paged && {
    appearMs: options.appearMs ?? options.timeoutMs ?? LIMITS.callMs,
    timeoutMs: step.timeout_ms ?? LIMITS.maxCallMs,
  };
  const saved = await tab.saveRecords(staged, target(from), { ...options, ...wait, pages, next: next && target(next) });
  if (saved.redacted) throw redactionError(saved.redacted);
  requireNoOtherPages({ pages, next }, saved.complete);
  await outputs.keep(staged, wanted, saved.row_count);
};

function savingAs(format: 'pdf' | 'png'): Performer<'pdf' | 'screenshot'> {
  return async (name, { tab, scope, options, outputs }) => {
    const wanted = scope.outputFile(name.toLowerCase().endsWith(`.${format}`) ? name : `${name}.${format}`);
    const clock = oneDeadline(options);
    await tab.tools.call('browser_settle', { timeout_ms: options.timeoutMs });
    const file = await tab.save(format, { ...clock(), folder: outputs.stage(), fullPage: true });
    await outputs.keep(file.path, wanted);
  };
}

export const pdf = savingAs('pdf');
export const screenshot = savingAs('png');
