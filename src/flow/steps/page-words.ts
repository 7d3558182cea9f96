// What the site said about a row, in its own words.
import { ignore } from '../../contract/debug.js';
import { redactedIn } from '../../contract/redacted.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import type { Tab } from '../../library/tab.js';

const READ_MS = 3_000;
const MOST = { lines: 8, chars: 300 };

export interface PageText {
  lines: string[];
  /** Nothing was cut off, unread or masked. */
  isWhole: boolean;
}

/** The first lines of the page. None if it cannot be read. */
export async function pageText(tab: Tab, format: 'text' | 'messages' = 'text'): Promise<PageText> {
  const page = await tab.tools.call('browser_read', { format, timeout_ms: READ_MS }).catch(ignore('reading the page'));
  const { text = '', complete = false } = page ?? {};
  return {
    lines: text.split('\n').map(foldSpace).filter(Boolean),
    isWhole: complete && redactedIn(text) === undefined,
  };
}

/** Its messages, quoted. With the lines from `before` a commit: those that it brought, or else any new text. */
export async function pageWords(tab: Tab, before?: string[]): Promise<string> {
  const known = new Set(before);
  const { lines: shown } = await pageText(tab, 'messages');
  const messages = [...tab.tools.alerts.map(foldSpace), ...shown];
  const brought = messages.filter((line) => !known.has(line));
  const added = brought.length > 0 || !before ? [] : (await pageText(tab)).lines.filter((line) => !known.has(line));
  const [said = []] = [brought, added, messages].filter(({ length }) => length > 0);
  return quoteLines(said);
}

/** The first few different lines, each in quotes. */
export function quoteLines(lines: string[]): string {
  return [...new Set(lines)]
    .slice(0, MOST.lines)
    .map((line) => quote(cut(line, MOST.chars)))
    .join(' ');
}
