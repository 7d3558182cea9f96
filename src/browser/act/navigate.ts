import type { Observation } from '../../contract/evidence.js';
import { hasCode, invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { Policy } from '../../session/policy.js';
import type { Action } from './action.js';
import { loadError } from '../tab/load-error.js';
import { awaitDocument } from '../tab/loading.js';
import { outsideScope, unavailable } from '../errors.js';
import { historyEntry, loadHistoryEntry, loadUrl, reload, stopLoading } from '../protocol/navigation.js';

export type History = 'back' | 'forward' | 'reload';

const BARE_HOST = /^([\w-]+(\.[\w-]+)+|localhost)(:\d+)?([/?#]|$)/i;
const LOCAL_HOST = /^(localhost|[\d.]+)([:/?#]|$)/i;

/** The URL that a caller may open. A bare host name gets the scheme that an address bar would try. */
export function checkedUrl(policy: Policy, given: string): string {
  const text = given.trim();
  const written = BARE_HOST.test(text) ? `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}` : text;
  if (!URL.canParse(written))
    throw invalidArguments(
      `${quote(cut(given, 100))} is not a URL.`,
      'Give a whole URL, such as https://example.com/.',
    );
  const { href, protocol } = new URL(written);
  // Other about: pages are the browser's settings.
  if (!/^(https?:|about:blank($|[?#]))/.test(href))
    throw invalidArguments(`A ${protocol} URL cannot be opened.`, 'Give an http or https URL, or about:blank.');
  if (!policy.allowsUrl(href)) throw outsideScope(href);
  return href;
}

async function start(action: Action, to: { url: string } | { history: History }): Promise<string | undefined> {
  const { visit } = action;
  const { tab, call } = visit;
  let entryId: number | undefined;
  if ('history' in to && to.history !== 'reload') {
    entryId = await historyEntry(visit, to.history === 'back' ? -1 : 1);
    if (entryId === undefined) throw unavailable(`There is no page to go ${to.history} to.`, 'Give a url.');
  }
  call.sending('trusted_input');
  tab.expectNavigation();
  if (!('url' in to))
    return void (await visit.waitFor(
      'the server to respond',
      entryId === undefined ? reload(visit) : loadHistoryEntry(visit, entryId),
    ));
  const { errorText, isDownload } = await visit.waitFor('the server to respond', loadUrl(visit, to.url));
  return isDownload ? undefined : errorText;
}

export async function navigate(action: Action, to: { url: string } | { history: History }): Promise<Observation> {
  const { visit } = action;
  const { tab } = visit;
  const { url: from } = tab;
  let refusal: string | undefined;
  try {
    refusal = await start(action, to);
    await awaitDocument(visit);
  } catch (error) {
    // Until a navigation ends, the tab's page answers nothing.
    if (hasCode(error, 'operation_timeout', 'operation_cancelled') && tab.frames.main.progress === 'fetching')
      stopLoading(tab.cdp);
    throw error;
  }
  await action.settle();
  if (action.blockedUrl) throw outsideScope(action.blockedUrl);
  const { status, error, retryAfterMs } = tab.traffic.document;
  visit.call.report({ url: tab.url, http_status: status, retry_after_ms: retryAfterMs });
  const cause = action.leftPage ? error : refusal;
  if (cause) throw loadError(cause);
  if (action.leftPage || tab.url !== from || ('url' in to && tab.url === to.url)) return { evidence: ['navigated'] };
  if (tab.events.latest(action.mark, 'download_started')) return { evidence: ['download_started'] };
  return { doubts: ['the tab is where it was'] };
}
