// `read` of a value that has no label: a part of the page's text, or of its address.
import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { partOfUrl, partsOfText } from '../../contract/part.js';
import { keepLooking } from '../../contract/poll.js';
import { unredacted } from '../../contract/redacted.js';
import { cut, quote } from '../../contract/text.js';
import type { Tab } from '../../library/tab.js';
import { awaitFinished, requireServed } from './finished-page.js';
import type { StepContext } from './performer.js';
import { withRowValues } from './targets.js';

async function partsOfAddress(tab: Tab, pattern: string): Promise<string[]> {
  const { tabs = [] } = await tab.tools.call('browser_tabs', { action: 'list' });
  return [partOfUrl(tabs.find(({ tab_id }) => tab_id === tab.id)?.url ?? '', pattern) ?? []].flat();
}

export async function readPart(
  { text, url }: { text?: string; url?: string },
  { tab, scope, options, since }: StepContext,
): Promise<string> {
  const { text_is: pattern } = withRowValues({ text_is: text ?? url ?? '' }, scope);
  const look = async (): Promise<string[] | undefined> => {
    const found = text === undefined ? await partsOfAddress(tab, pattern) : partsOfText(await tab.text(), pattern);
    return found.length > 0 ? found : undefined;
  };
  await awaitFinished(tab, options.timeoutMs);
  const parts = (await keepLooking(options.appearMs ?? options.timeoutMs ?? LIMITS.callMs, look)) ?? [];
  await requireServed(tab, since);
  const [only, other] = parts;
  if (only !== undefined && other === undefined) return unredacted(only);
  if (only === undefined) {
    const message = `The page's ${text === undefined ? 'address' : 'text'} has nothing like ${quote(pattern)}.`;
    throw new SidehandError('target_not_found', message, 'Look at the page.');
  }
  const shown = parts.slice(0, 5).map((part) => quote(cut(part, 40)));
  const message = `${parts.length} values fit ${quote(pattern)}: ${shown.join(', ')}.`;
  throw new SidehandError('target_ambiguous', message, 'Give more of the text around it.');
}
