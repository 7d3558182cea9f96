// Pausing requests on their way to the network, and responses on their way back.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession, Sender } from './connection.js';

export interface Credentials {
  username?: string;
  password?: string;
}

export interface AuthChallenge {
  requestId: string;
  frameId: string;
  origin: string;
  realm: string;
  fromProxy: boolean;
  /** With no credentials, the sign-in is cancelled. */
  respond(credentials?: Credentials): void;
  /** Lets the browser ask in its own window. */
  passOn(): void;
}

/** It stays paused until it is resumed, blocked or saved. */
export class PausedRequest {
  constructor(
    private readonly cdp: CdpSession,
    private readonly event: Protocol.Fetch.RequestPausedEvent,
  ) {}

  get url(): string {
    return this.event.request.url;
  }

  get method(): string {
    return this.event.request.method;
  }

  get frameId(): string {
    return this.event.frameId;
  }

  get isDocument(): boolean {
    return this.event.resourceType === 'Document';
  }

  get wasRedirected(): boolean {
    return this.event.redirectedRequestId !== undefined;
  }

  /** Undefined until the server has responded. */
  get status(): number | undefined {
    return this.event.responseStatusCode;
  }

  /** A header of the response, by its name in lower case. */
  header(name: string): string | undefined {
    return this.event.responseHeaders?.find((header) => header.name.toLowerCase() === name)?.value;
  }

  resume(): void {
    this.cdp.post('Fetch.continueRequest', { requestId: this.event.requestId });
  }

  /** Answers with this page, and nothing reaches the network. */
  serve(html: string): void {
    const { requestId } = this.event;
    const responseHeaders = [{ name: 'Content-Type', value: 'text/html' }];
    const body = Buffer.from(html).toString('base64');
    this.cdp.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body });
  }

  serveEmpty(): void {
    this.serve('');
  }

  /** An aborted navigation leaves the page as it was. */
  block(): void {
    const errorReason = this.isDocument ? 'Aborted' : 'BlockedByClient';
    this.cdp.post('Fetch.failRequest', { requestId: this.event.requestId, errorReason });
  }

  /** Makes the response a download, under the name that the server gave it. */
  save(): void {
    const { requestId, responseHeaders = [] } = this.event;
    const value = `attachment${/;.*/.exec(this.header('content-disposition') ?? '')?.[0] ?? ''}`;
    const others = responseHeaders.filter(({ name }) => name.toLowerCase() !== 'content-disposition');
    this.cdp.post('Fetch.continueResponse', {
      requestId,
      responseCode: this.status,
      responseHeaders: [...others, { name: 'Content-Disposition', value }],
    });
  }
}

export interface Interception {
  requests: 'all' | 'documents' | 'none';
  responses: boolean;
  /** Of the requests that are paused. */
  signIns: boolean;
}

export function intercept(cdp: Sender, { requests, responses, signIns }: Interception): Promise<void> {
  const patterns: Protocol.Fetch.RequestPattern[] = [];
  if (requests !== 'none') patterns.push(requests === 'all' ? {} : { resourceType: 'Document' });
  if (responses) patterns.push({ requestStage: 'Response' });
  return patterns.length > 0
    ? cdp.send('Fetch.enable', { patterns, handleAuthRequests: signIns })
    : cdp.send('Fetch.disable');
}

/** `stage` is `response` too where the request has failed, and then there is no status. */
export function onPaused(
  cdp: CdpSession,
  listener: (paused: PausedRequest, stage: 'request' | 'response') => void,
): void {
  cdp.on('Fetch.requestPaused', (event) => {
    const stage = event.responseStatusCode || event.responseErrorReason ? 'response' : 'request';
    listener(new PausedRequest(cdp, event), stage);
  });
}

export function onAuthChallenge(cdp: CdpSession, listener: (challenge: AuthChallenge) => void): void {
  cdp.on('Fetch.authRequired', ({ requestId, frameId, authChallenge: { origin, realm, source } }) =>
    listener({
      requestId,
      frameId,
      origin,
      realm,
      fromProxy: source === 'Proxy',
      respond: (credentials) =>
        cdp.post('Fetch.continueWithAuth', {
          requestId,
          authChallengeResponse: { response: credentials ? 'ProvideCredentials' : 'CancelAuth', ...credentials },
        }),
      passOn: () => cdp.post('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'Default' } }),
    }),
  );
}

/** From now on, whatever the tab asks for is an empty page, and nothing reaches the network. */
export function serveEmptyPages(page: CdpSession): Promise<void> {
  onPaused(page, (paused) => paused.serveEmpty());
  return page.send('Fetch.enable', {});
}

/** Needs the Network domain, which this turns on. */
export async function bypassServiceWorkers(page: Sender): Promise<void> {
  await page.send('Network.enable', {});
  await page.send('Network.setBypassServiceWorker', { bypass: true });
}
