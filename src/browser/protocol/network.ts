// The requests that a page makes, and how they end.
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../contract/debug.js';
import { BODY_END_MS, RESPONSE_BODY_MS, SLOW_BODY_MS } from '../timing.js';
import type { CdpSession } from './connection.js';

/** The browser says only ERR_FAILED. https://wicg.github.io/local-network-access/ */
const LOCAL_NETWORK_DENIED =
  ' (this site may not call this computer or its network without the permission loopback-network or local-network)';

/** By their names in lower case. */
export type Headers = Record<string, string | undefined>;

export interface SentRequest {
  id: string;
  method: string;
  url: string;
  /** Such as Document, XHR, Fetch or Script. */
  type: string;
  frameId?: string;
  headers: Headers;
  /** Undefined also where it `hasBody`, if that is long or holds a file. */
  body?: string;
  hasBody: boolean;
  /** It goes to another site than those of the tab and of the frame that made it. */
  isCrossSite: boolean;
}

export interface Response {
  status: number;
  headers: Headers;
  mimeType: string;
  isFromCache: boolean;
}

export interface RequestListener {
  /** Again, with the same id and the status that sent it on, for each redirect. */
  sent(request: SentRequest, redirectStatus?: number): void;
  /** Its headers have gone out on a connection. */
  transmitted(id: string): void;
  responded(id: string, response: Response): void;
  /** A request that the page or the browser gave up has no `error`. */
  ended(id: string, error?: string, wasGivenUp?: boolean): void;
  socketMessageSent(): void;
  /** A script has changed or added the frame's history entry. */
  historyRewritten(frameId: string): void;
  /** A new document has come in a frame. `isFetched`: from a server, or in place of one that failed. */
  committed(frameId: string, isFetched: boolean): void;
}

/** A longer response is taken to be data rather than an error message, so only this much is read. */
const BODY_BYTES = 256 * 1024;
/** The longest answer that the browser keeps to be asked for. */
const STORED_BYTES = 2 * 1024 * 1024;

function headersOf(headers: Protocol.Network.Headers): Headers {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

export const hostOf = (url: string): string =>
  URL.canParse(url) ? new URL(url.replace(/^blob:(?=http)/, '')).hostname : '';

export function onRequests(page: CdpSession, listener: RequestListener): void {
  page.on('Network.requestWillBeSent', ({ requestId: id, request, type = '', frameId, ...event }) => {
    const { method, url, postData: body, hasPostData: hasBody = false, isSameSite } = request;
    // A worker's script: only the worker's own session is told when it has loaded.
    if (!event.loaderId && type === 'Script') return;
    const isCrossSite = isSameSite !== true && hostOf(url) !== hostOf(event.documentURL);
    const headers = headersOf(request.headers);
    const sent = { id, method, url, type, frameId, headers, body, hasBody, isCrossSite };
    listener.sent(sent, event.redirectResponse?.status);
  });
  page.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => listener.transmitted(requestId));
  page.on('Network.responseReceived', ({ requestId, response }) => {
    const { status, headers, mimeType, fromDiskCache: isFromCache = false } = response;
    listener.responded(requestId, { status, headers: headersOf(headers), mimeType, isFromCache });
  });
  page.on('Network.loadingFinished', ({ requestId }) => listener.ended(requestId));
  page.on('Network.loadingFailed', ({ requestId, errorText, canceled, corsErrorStatus }) => {
    const cause = corsErrorStatus?.corsError === 'LocalNetworkAccessPermissionDenied' ? LOCAL_NETWORK_DENIED : '';
    listener.ended(requestId, canceled ? undefined : errorText + cause, canceled);
  });
  page.on('Network.webSocketFrameSent', () => listener.socketMessageSent());
  page.on('Page.navigatedWithinDocument', ({ frameId, navigationType }) => {
    if (navigationType === 'historyApi') listener.historyRewritten(frameId);
  });
  page.on('Page.frameNavigated', ({ frame }) =>
    listener.committed(frame.id, frame.unreachableUrl !== undefined || frame.url.startsWith('http')),
  );
  page.post('Network.enable', {
    maxTotalBufferSize: 4 * STORED_BYTES,
    maxResourceBufferSize: STORED_BYTES,
    maxPostDataSize: BODY_BYTES,
  });
}

export function bypassCache(page: CdpSession, cacheDisabled: boolean): void {
  page.post('Network.setCacheDisabled', { cacheDisabled });
}

/** Undefined once the page has let go of it. */
export function requestBody(page: CdpSession, requestId: string): Promise<string | undefined> {
  const asking = page.send('Network.getRequestPostData', { requestId });
  return asking.then(({ postData }) => postData, ignore("reading a request's body"));
}

/** The body of an answer that has ended. Undefined if it was too long to keep, or went with its document. */
export function storedBody(page: CdpSession, requestId: string): Promise<string | undefined> {
  return page
    .send('Network.getResponseBody', { requestId })
    .then(
      ({ body, base64Encoded }) => (base64Encoded ? Buffer.from(body, 'base64').toString() : body),
      ignore("reading a response's body"),
    );
}

/**
 * The start of the body of a response whose headers have just arrived, if it is available. Chromium may never report
 * the end of a body that the page does not read, so a late one is streamed until `isWhole` or until data stops coming.
 */
export function responseBody(
  page: CdpSession,
  requestId: string,
  isWhole: (text: string) => boolean | undefined,
): Promise<string | undefined> {
  return new Promise((resolve) => {
    let received = Buffer.alloc(0);
    let hasEnded = false;
    const finish = (body?: string): void => {
      hasEnded = true;
      clearTimeout(timer);
      for (const stop of stops) stop();
      resolve(body);
    };
    const take = (base64: string): void => {
      if (hasEnded) return;
      received = Buffer.concat([received, Buffer.from(base64, 'base64')]);
      if (received.length > BODY_BYTES) return finish(received.toString());
      const text = received.toString();
      const whole = isWhole(text);
      clearTimeout(timer);
      if (whole) finish(text);
      else timer = setTimeout(() => finish(text), whole === false ? SLOW_BODY_MS : RESPONSE_BODY_MS).unref();
    };
    const fetchStored = ({ requestId: id }: { requestId: string }): void => {
      if (id !== requestId) return;
      hasEnded = true;
      clearTimeout(timer);
      void storedBody(page, requestId).then((body) => finish((body ?? received.toString()).slice(0, BODY_BYTES)));
    };
    let timer = setTimeout(() => {
      page.send('Network.streamResourceContent', { requestId }).then(
        ({ bufferedData }) => take(bufferedData),
        // It has ended meanwhile, or the browser is too old to stream.
        () => take(''),
      );
    }, BODY_END_MS).unref();
    const stops = [
      page.on('Network.dataReceived', ({ requestId: id, data }) => id === requestId && data && take(data)),
      page.on('Network.loadingFinished', fetchStored),
      page.on('Network.loadingFailed', fetchStored),
    ];
  });
}
