import type { Observation } from '../../contract/evidence.js';
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { Policy } from '../../session/policy.js';
import type { Action } from './action.js';
import { bindingsOf } from '../tab/bindings.js';
import type { ResponseRule } from '../tab/interception.js';
import { loadError } from '../tab/load-error.js';
import { awaitDocument } from '../tab/loading.js';
import { outsideScope, unavailable } from '../errors.js';
import { historyEntry, loadHistoryEntry, loadUrl, reload, stopLoading } from '../protocol/navigation.js';

export type History = 'back' | 'forward' | 'reload';
type Where = { url: string } | { history: History; resubmit?: boolean };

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

function resubmitRequired(what: string): SidehandError {
  return new SidehandError(
    'browser_resubmit_required',
    `${what} would send a form to the site again.`,
    'Open a url instead. If it is meant to be sent twice, give resubmit: true.',
  );
}

async function send<T>({ visit }: Action, command: () => Promise<T>): Promise<T> {
  visit.call.sending('trusted_input');
  visit.tab.expectNavigation();
  const reply = await visit.waitFor('the server to respond', command());
  await awaitDocument(visit);
  return reply;
}

async function reloadPage(action: Action, resubmit: boolean): Promise<void> {
  const { visit } = action;
  // Unlike the browser's own button, the command does not ask first.
  if (!resubmit && (visit.tab.traffic.isPosted ?? (await historyEntry(visit, 0))?.isFromForm))
    throw resubmitRequired('A reload');
  await send(action, () => reload(visit));
}

/** The browser takes a page that a POST led to from its cache. If it is not there, it shows an error, and waits for a reload. */
async function stepInHistory(action: Action, direction: 'back' | 'forward', resubmit: boolean): Promise<void> {
  const { visit } = action;
  const { tab } = visit;
  const entry = await historyEntry(visit, direction === 'back' ? -1 : 1);
  if (!entry) throw unavailable(`There is no page to go ${direction} to.`, 'Give a url.');
  let isUncached = false;
  const stayIfUncached: ResponseRule = ({ method, status, frameId }) => {
    if (method !== 'POST' || status !== undefined || frameId !== tab.targetId) return 'show';
    isUncached = true;
    return resubmit ? 'show' : 'drop';
  };
  const { browser } = bindingsOf(tab.browser.session).of(tab);
  await browser.requests.withRule(tab, stayIfUncached, () => send(action, () => loadHistoryEntry(visit, entry.id)));
  if (!isUncached) return;
  for (const request of tab.traffic.writesSince(action.startedAt))
    if (request.type === 'Document') request.onCacheOnly();
  if (resubmit) {
    tab.traffic.takeFailures();
    return reloadPage(action, true);
  }
  visit.call.markHeldBack();
  throw resubmitRequired(`Going ${direction}`);
}

/** Returns why a URL could not be loaded. */
async function go(action: Action, to: Where): Promise<string | undefined> {
  if ('url' in to) {
    const { errorText, isDownload } = await send(action, () => loadUrl(action.visit, to.url));
    return isDownload ? undefined : errorText;
  }
  const { history, resubmit = false } = to;
  await (history === 'reload' ? reloadPage(action, resubmit) : stepInHistory(action, history, resubmit));
  return undefined;
}

export async function navigate(action: Action, to: Where): Promise<Observation> {
  const { visit } = action;
  const { tab } = visit;
  const { url: from } = tab;
  let refusal: string | undefined;
  try {
    refusal = await go(action, to);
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
