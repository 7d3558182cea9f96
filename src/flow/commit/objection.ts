// A form that its site has handed back with an error, under a status that says nothing.
import type { Tab } from '../../library/tab.js';
import { pageText } from '../steps/page-words.js';
import type { Commit } from './commit.js';
import type { CommitEvidence } from './verdict.js';

/**
 * Whether the page has a new message, and the form with the row's values in it. `before`: its lines before the commit.
 * On a page that was not loaded anew a message may be a sign of progress, so there a field must be marked as wrong.
 */
export async function objectionIn(
  tab: Tab,
  commit: Commit,
  values: string[],
  before: string[] = [],
): Promise<CommitEvidence['objection']> {
  const isNew = (message: string): boolean => !before.some((line) => message === line || message.endsWith(`: ${line}`));
  const messages = (await pageText(tab, 'messages')).lines.filter(isNew);
  if (messages.length === 0) return undefined;
  const { refs = [] } = await tab.tools.call('get_browser_state', {});
  if (values.length > 0 && !refs.some(({ value }) => value && values.includes(value))) return undefined;
  const flagged = refs.filter(({ states }) => states.invalid);
  if (flagged.some(({ name }) => messages.some((message) => message.startsWith(name.replace(/[\s:*]+$/, '')))))
    return 'field';
  return commit.hasNavigated && values.length > 0 && (flagged.length > 0 || !commit.wasRedirected) ? 'form' : undefined;
}
