// `copy` and `paste` on a page.
import type { Description } from '../../contract/names.js';
import { unredacted } from '../../contract/redacted.js';
import type { ActOptions } from '../../library/arguments.js';
import { isAbsence } from '../../library/operation.js';
import { copied, keepCopy, tableText } from './clipboard.js';
import { oneDeadline, type Performer, type StepContext } from './performer.js';

const TABLES = new Set(['table', 'grid', 'treegrid']);

/** `value` reads what is no table. Without a paste step, the copy is meant for a key or for another program. */
export async function copy(from: Description, context: StepContext, value: () => Promise<string>): Promise<unknown> {
  const { tab, scope, target, options, pastes } = context;
  const table = async (): Promise<string> => unredacted(tableText(await tab.table(target(from), options)));
  let text = TABLES.has(from.role ?? '') ? await table() : await value();
  // In a table's plain text, a line break inside a cell would begin a row.
  if (text.includes('\t') && from.role === undefined)
    text = await table().catch((error: unknown) => {
      if (isAbsence(error)) return text;
      throw error;
    });
  return pastes ? keepCopy(scope, text) : tab.tools.session.call('clipboard_write', { text });
}

/** A line replaces what a field holds, as a fill does. In an editor or a grid, it goes in at the cursor. */
export const paste: Performer<'paste'> = async (into, context) => {
  const { tab, scope, target, fields } = context;
  const text = copied(scope);
  const where = target(into);
  const clock = oneDeadline(context.options);
  if (text.includes('\t')) {
    const offered = await tab.tools.call('browser_paste', { find: where, text, timeout_ms: clock().timeoutMs });
    if (offered.taken) return offered;
  }
  const put = async (value: string, options: ActOptions, replace: boolean): Promise<unknown> => {
    const result = await tab.type(where, value, { ...options, replace });
    const [found] = result.found ?? [];
    const set = (again: ActOptions): Promise<unknown> => put(text, again, true);
    if (found && (replace || result.value === text))
      fields.hold({ tab, ref: found.ref, name: found.name, target: where, isDraft: false, set });
    return result;
  };
  const { found = [] } = await tab.tools.call('get_browser_state', {
    locate: [{ ...where, purpose: 'fill' }],
    timeout_ms: clock().timeoutMs,
  });
  return put(text, clock(), found[0]?.states.multiline !== true);
};
