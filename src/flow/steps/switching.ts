// A click on a box and an upload set a field too, which must still be so when the row is submitted.
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { TOGGLE_ROLES } from '../../contract/names.js';
import type { ActOptions } from '../../library/tab.js';
import { isCaused, writesOf } from '../commit/writes.js';
import { pageText } from './page-words.js';
import type { Performer, StepContext } from './performer.js';

/** Whether the step has sent a write. Such a field is never set again, as that would send it twice. */
async function hasWritten({ tab, since }: StepContext): Promise<boolean> {
  return since === undefined || (await writesOf(tab, since)).writes.some(isCaused);
}

export const click: Performer<'click'> = async (on, context) => {
  const { tab, target, fields } = context;
  const result = await tab.click(target(on), context.options);
  const [found] = result.found ?? [];
  if (found && TOGGLE_ROLES.has(found.role) && !(await hasWritten(context))) {
    const set = (options: ActOptions): Promise<unknown> => click(on, { ...context, options });
    const by = found.role.endsWith('radio') ? 'choice' : 'click';
    fields.hold({ tab, ref: found.ref, name: found.name, by, isDraft: true, set });
  }
  return result;
};

export const upload: Performer<'upload'> = async ({ to, files }, context) => {
  const { tab, scope, target, outputs, fields } = context;
  const paths = files.flatMap((template) => outputs.savedAs(template, scope) ?? scope.inputFiles(template));
  if (paths.length === 0) {
    if (context.keepsEmpty) return undefined;
    const hint = 'If a row may have none, add "empty: keep" to the step.';
    throw new SidehandError('file_not_found', 'The row names no file.', hint);
  }
  // An uploader empties its input once it has sent or listed the files.
  const isTaken = async (): Promise<boolean> => {
    const { writes } = await writesOf(tab, context.since);
    if (writes.some(({ carries_input, cause }) => carries_input && cause !== 'person')) return true;
    const shown = (await pageText(tab)).lines.join(' ');
    return paths.some((file) => shown.includes(path.basename(file)));
  };
  const set = async (options: ActOptions): Promise<unknown> => {
    const result = await tab.upload(target(to), paths, options);
    const [found] = result.found ?? [];
    if (found && !(await hasWritten(context)))
      fields.hold({ tab, ref: found.ref, name: found.name, by: 'upload', isDraft: true, isTaken, set });
    return result;
  };
  return set(context.options);
};
