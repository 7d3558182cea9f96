// A browser's cookies, and what a page keeps in web storage.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession, Sender } from './connection.js';
import { onPaused } from './fetch.js';

export type Cookie = Protocol.Network.Cookie;

export async function allCookies(browser: Sender): Promise<Cookie[]> {
  return (await browser.send('Storage.getCookies', {})).cookies;
}

export async function replaceCookies(browser: Sender, cookies: Cookie[]): Promise<void> {
  await browser.send('Storage.clearCookies', {});
  const params = cookies.map((cookie) => ({ ...cookie, expires: cookie.session ? undefined : cookie.expires }));
  await browser.send('Storage.setCookies', { cookies: params });
}

/** Until this session ends, every document that the tab asks for is empty, and no site hears of it. */
export function serveEmptyDocuments(page: CdpSession): Promise<void> {
  // The link stops the browser from asking the site for its favicon.
  onPaused(page, (paused) => paused.serve('<link rel="icon" href="data:,">'));
  return page.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
}
