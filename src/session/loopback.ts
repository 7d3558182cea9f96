import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** How the token of the app's link begins, so that any Sidehand on this machine knows such a link. */
export const APP_TOKEN_PREFIX = 'sidehand-app-';
const APP_TOKENS = new RegExp(`${APP_TOKEN_PREFIX}[\\w-]{32}`, 'g');

export function withoutAppTokens(text: string): string {
  return text.includes(APP_TOKEN_PREFIX) ? text.replace(APP_TOKENS, '[the app]') : text;
}

/** The header that gives away another site's page: it reaches loopback under its own name by DNS rebinding, or with its own Origin. */
export function foreignHeader({ host = '', origin }: IncomingHttpHeaders): 'Host' | 'Origin' | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'Host';
  return origin === undefined || origin === `http://${host}` ? undefined : 'Origin';
}
