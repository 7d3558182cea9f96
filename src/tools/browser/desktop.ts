import type { BrowserDesktop } from '../../browser/desktop/desktop.js';
import type { Session } from '../../session/session.js';

/** The way from the browser to the native tools' desktop, which a headless browser never loads. */
export function desktopFor(session: Session): () => Promise<BrowserDesktop> {
  return async () => new (await import('../../native/for-browser.js')).DesktopForBrowser(session);
}
