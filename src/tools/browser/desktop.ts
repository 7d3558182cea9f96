import type { BrowserDesktop } from '../../browser/desktop/desktop.js';
import type { Session } from '../../session/session.js';

/** Gives the browser engine the native desktop, lazily: a headless browser never loads it. */
export function desktopFor(session: Session): () => Promise<BrowserDesktop> {
  return async () => new (await import('../../native/for-browser.js')).DesktopForBrowser(session);
}
