import http from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';

export type RemoteFlag = '--grid' | '--browser-endpoint';

export function remoteUrl(flag: RemoteFlag, given: string): URL {
  const schemes = flag === '--grid' ? /^https?:\/\//i : /^(http|ws)s?:\/\//i;
  if (schemes.test(given) && URL.canParse(given)) return new URL(given);
  const example = flag === '--grid' ? 'http://grid.example:4444' : 'http://browser.example:9222, or a ws:// URL';
  throw invalidArguments(`${flag} is not a URL such as ${example}.`, `Start Sidehand with another ${flag}.`);
}

/** Names only the host, as the rest of such a URL often holds a key. */
export function unreachable(flag: RemoteFlag, { hostname }: URL, error: unknown): SidehandError {
  if (error instanceof SidehandError) return error;
  return new SidehandError(
    'browser_requires_setup',
    `${flag} at ${hostname} gave no browser: ${(error as NodeJS.ErrnoException).code ?? messageOf(error)}.`,
    'Check that it runs, and that this machine can reach it.',
  );
}

/** Unlike `fetch`, this accepts a password in the URL, and returns the request so that its socket can be unref'd. */
export function requestJson(
  url: URL,
  options: http.RequestOptions,
  body?: object,
): { request: http.ClientRequest; response: Promise<unknown> } {
  const headers = { 'content-type': 'application/json; charset=utf-8' };
  const request = (url.protocol === 'https:' ? https : http).request(url, { ...options, headers, agent: false });
  const response = new Promise<http.IncomingMessage>((resolve, reject) => {
    request.on('response', resolve).on('error', reject);
    request.end(body && JSON.stringify(body));
  }).then((response) => json(response).catch(() => Promise.reject(new Error(`HTTP ${response.statusCode}, not JSON`))));
  return { request, response };
}

/** A path below a base URL, with the base's password and query. */
export function below(base: URL, path: string): URL {
  return Object.assign(new URL(base), { pathname: `${base.pathname.replace(/\/$/, '')}/${path}` });
}

export function socketUrl(url: URL): string {
  return url.href.replace(/^http/, 'ws');
}
