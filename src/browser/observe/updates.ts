// The events in a tab and its browser since the last report, as far as they are known without asking the page.
import { cut } from '../../contract/text.js';
import { bindingsOf } from '../tab/bindings.js';
import type { BrowserUi } from '../desktop/prompts.js';
import { downloadsOf, type DownloadFacts } from '../files/downloads.js';
import type { FailedRequest } from '../tab/traffic.js';
import type { View } from './outline.js';
import { factsOf, type DialogFacts } from '../tab/dialog.js';
import type { Tab, TabHost } from '../tab/tab.js';

export interface Changes extends Partial<View> {
  navigation?: { url: string; title: string; http_status?: number; error?: string };
  dialog?: DialogFacts;
  tabs_opened?: { tab_id: string; url: string }[];
  tabs_closed?: string[];
  downloads?: DownloadFacts[];
  validation?: { ref: string; name: string; message: string }[];
  failed_requests?: FailedRequest[];
  gone?: { role: string; name: string }[];
  /** The outline left something out. */
  more?: boolean;
  /** The page is still waiting for its server. */
  loading?: boolean;
  /** A navigation that the capability manifest stopped. */
  blocked_url?: string;
  file_chooser?: string;
  /** What the browser itself shows because of the action, for the native tools to answer. */
  browser_ui?: BrowserUi[];
}

const URL_CHARS = 500;

function some<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Undefined where there is nothing to report. */
export function compact(changes: Changes): Changes | undefined {
  const present = Object.entries(changes).filter(([, value]) => value !== undefined && value !== false);
  return present.length > 0 ? Object.fromEntries(present) : undefined;
}

export function takeBrowserUpdates(browser: TabHost): Changes {
  const { session } = browser;
  const visible = new Set(session.ended.aborted ? [] : bindingsOf(session).tabs());
  const { opened, closed } = browser.takeTabChanges((tab) => visible.has(tab));
  return {
    tabs_opened: some(opened.map(({ id, url }) => ({ tab_id: id, url: cut(url, URL_CHARS) }))),
    tabs_closed: some(closed.map(({ id }) => id)),
    downloads: some(downloadsOf(browser).takeUnreported()),
  };
}

/** Each is reported once, except a dialog, which is reported for as long as it is open. */
export function takeUpdates(tab: Tab, title = ''): Changes {
  const { unreported, dialog } = tab;
  const { status, error } = tab.traffic.document;
  tab.markReported();
  return {
    navigation:
      unreported.navigation && !tab.closed
        ? { url: cut(tab.url, URL_CHARS), title, http_status: status && status >= 400 ? status : undefined, error }
        : undefined,
    dialog: dialog && !tab.closed ? factsOf(dialog) : undefined,
    failed_requests: some(tab.traffic.takeFailures()),
    blocked_url: unreported.blockedUrl && cut(unreported.blockedUrl, URL_CHARS),
    ...takeBrowserUpdates(tab.browser),
  };
}
