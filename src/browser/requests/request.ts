// The one classifier of requests: whether each is a read, a write or a beacon, and whether the site refused it.
import { refusalKindOf, type Write } from '../../contract/writes.js';
import type { RequestRole } from '../page/types.js';
import type { Headers, Response, SentRequest } from '../protocol/network.js';
import { holdsList, messageIn, refusalInBody, retryAfterMs } from './answer.js';
import type { Fields } from './json.js';
import { payloadOf, SAFE_METHODS, type Intent } from './payload.js';
import { hasSignInForm, isSingleSignOn, leadsBackTo } from './sign-in-page.js';

export type RequestKind = 'read' | 'write' | 'beacon';

export interface Refusal {
  by: NonNullable<Write['refused_by']>;
  /** It proves that the site stored nothing. */
  isClean: boolean;
  error?: string;
  message?: string;
}

/** What the tab knows as a request leaves. */
export interface Circumstances {
  /** Undefined where the page could not say who is behind it. */
  role?: RequestRole;
  /** A person has taken over. */
  isPersons: boolean;
  /** The page made it so that it could not read the answer. */
  isOpaque: boolean;
  /** The page has loaded data from the same host. */
  isBackend: boolean;
  /** The values that were entered in the page. */
  entered: readonly string[];
  storedBody: () => Promise<string | undefined>;
  /** Makes the server's words fit to be shown. */
  censor: (words: string) => string | undefined;
}

/** Errors that come before a byte is sent. https://source.chromium.org/chromium/chromium/src/+/main:net/base/net_error_list.h */
const NEVER_SENT =
  /ERR_(BLOCKED_BY_CLIENT|NAME_NOT_RESOLVED|NAME_RESOLUTION_FAILED|ADDRESS_UNREACHABLE|UNSAFE_PORT|CERT_)/;
const CREDENTIAL_FIELD = /pass(word|wd)?\]?$|pwd|otp|^samlre/;
const URL_CHARS = 200;
/** A value this long is not in a body by chance, even as a part of another. */
const DISTINCTIVE_CHARS = 8;

export class TrackedRequest {
  readonly startedAt = performance.now();
  readonly method: string;
  /** Without its query. */
  readonly url: string;
  readonly type: string;
  role: RequestRole | undefined;
  /** When the headers of its answer came, or it failed. */
  answeredAt: number | undefined;
  endedAt: number | undefined;
  status: number | undefined;
  mimeType: string | undefined;
  refusal: Refusal | undefined;
  /** Its outcome is not known yet, and may still come. */
  isOpen = true;
  /** The page sends this by itself, as a heartbeat or a long poll. */
  isRoutine = false;
  carriesInput = false;
  fingerprint = '';

  private intent: Intent = 'unknown';
  private operation = '';
  private fields: Fields = {};
  private retryAfterMs: number | undefined;
  private isList = false;
  private isCacheOnly = false;
  private isAnswerRead = false;
  private isReadingSeen = false;
  private wasTransmitted = false;
  /** Where it was sent on to, once a redirect has made a GET of it. */
  private redirectedTo: string | undefined;
  private readonly sent: Omit<SentRequest, 'body'>;

  constructor(
    { body, ...sent }: SentRequest,
    private readonly circumstances: Circumstances,
  ) {
    this.sent = sent;
    this.method = sent.method;
    this.type = sent.type;
    this.url = sent.url.slice(0, URL_CHARS).replace(/\?.*/s, '');
    this.role = circumstances.role;
    this.takeBody(body);
  }

  /** With its query. */
  get href(): string {
    return this.sent.url;
  }

  get headers(): Headers {
    return this.sent.headers;
  }

  get isCrossSite(): boolean {
    return this.sent.isCrossSite;
  }

  get endpoint(): string {
    return `${this.method} ${this.url}`;
  }

  /** The same for the calls of a poll that counts, or that defeats a cache, in its path. */
  get shape(): string {
    return `${this.endpoint.replace(/[^/]*\d[^/]*/g, '*')} ${this.operation}`;
  }

  get cause(): Write['cause'] {
    if (this.circumstances.isPersons) return 'person';
    if (this.role === undefined) return 'unknown';
    return this.role === 'own' ? 'page' : 'action';
  }

  get kind(): RequestKind {
    if (this.isBeacon) return 'beacon';
    if (this.intent === 'read' || this.isCacheOnly) return 'read';
    // A POST that was only guessed to be a read counts as a write once it is refused.
    const seemsRead = this.intent === 'lookup' || (this.intent === 'query' && this.isList);
    return seemsRead && !this.refusal ? 'read' : 'write';
  }

  get outcome(): Write['outcome'] {
    if (this.refusal) return 'refused';
    return this.isOpen || this.status === undefined ? 'unanswered' : 'accepted';
  }

  /** Whether the body of this answer can change the outcome, or explain it. */
  needsBody({ status, mimeType }: Response): boolean {
    const isText = /^text\/(plain|html|xml)$|[/+]json$|[/+]xml$|javascript$/.test(mimeType);
    if (!isText || status === 204 || this.circumstances.isOpaque || this.intent === 'report') return false;
    if (status >= 400) return this.isByScript || !SAFE_METHODS.has(this.method);
    return !SAFE_METHODS.has(this.method) && (this.isByScript || this.redirectedTo !== undefined);
  }

  /** The body of its answer, for as long as the browser keeps it. */
  storedBody(): Promise<string | undefined> {
    return this.circumstances.storedBody();
  }

  /** A long body, or one with a file, comes after the rest of the request. */
  takeBody(body: string | undefined): void {
    const { url, headers, isCrossSite } = this.sent;
    const { intent, operation, fields, values, fingerprint } = payloadOf(
      this.method,
      url,
      body,
      headers['content-type'],
    );
    this.intent = intent;
    this.operation = operation;
    this.fields = fields;
    this.fingerprint = fingerprint;
    // Trackers put the page's address, with what was searched for, in their own.
    const inQuery = isCrossSite ? [] : new URLSearchParams(/\?(.*)/s.exec(url)?.[1]).values();
    const said = [...values, ...inQuery];
    this.carriesInput = this.circumstances.entered.some((text) =>
      said.some((value) => (text.length >= DISTINCTIVE_CHARS ? value.includes(text) : value === text)),
    );
  }

  onTransmitted(): void {
    this.wasTransmitted = true;
  }

  /** It was sent in order to sign in or out, so a sign-in page is where it should lead. */
  expectSignIn(): void {
    if (this.refusal?.by === 'sign_in' && !this.carriesInput) this.refusal = undefined;
  }

  /** A step in history asks the cache for a page that a form led to, and sends nothing. */
  onCacheOnly(): void {
    this.isCacheOnly = true;
  }

  /** The page was seen to look at the answer. */
  onRead(): void {
    this.isAnswerRead = true;
  }

  onRedirect({ method, url }: SentRequest, status: number): void {
    if (SAFE_METHODS.has(this.method)) return;
    // After a 307 or 308 the write itself goes on to the new address.
    if (method !== this.method) this.status ??= status;
    this.redirectedTo = url;
    // A sign-in that succeeds goes on through the same addresses.
    const isSigningIn = Object.keys(this.fields).some((key) => CREDENTIAL_FIELD.test(key));
    if (isSingleSignOn(url) && !isSigningIn) this.refusal = { by: 'sign_in', isClean: false };
  }

  /** `isWatched`: an action is running, so the page would be seen to read the answer to a request that it caused. */
  onResponse({ status, headers, mimeType, isFromCache }: Response, isWatched = false): void {
    this.isReadingSeen = isWatched && this.cause === 'action';
    if (isFromCache) this.onCacheOnly();
    this.mimeType = mimeType;
    // The site has let the page read it, and whether the page does so cannot be seen.
    this.isAnswerRead ||= this.type === 'XHR';
    this.answeredAt = performance.now();
    this.retryAfterMs = retryAfterMs(headers);
    const wasRedirected = this.status !== undefined;
    if (status >= 400) this.refusal ??= { by: 'http', isClean: !wasRedirected && refusalKindOf(status) !== undefined };
    if (status >= 400 || !wasRedirected) this.status = status;
  }

  /** With the start of the answer's body, where that was needed and could be had. */
  onAnswered(body = ''): void {
    const { redirectedTo, circumstances } = this;
    const leadsBack = redirectedTo !== undefined && leadsBackTo(redirectedTo, this.sent.url);
    // A script that asked for data has no use for a page, whether or not its sign-in form is drawn yet.
    const isSignIn = hasSignInForm(redirectedTo ? body : '') || (leadsBack && this.isByScript && /^\s*</.test(body));
    if (isSignIn) this.refusal = { by: 'sign_in', isClean: leadsBack };
    else if (this.refusal?.by === 'http') this.refusal.message = circumstances.censor(messageIn(body));
    else if (!this.refusal) {
      const words = refusalInBody(body, this.fields);
      if (words !== undefined) this.refusal = { by: 'body', isClean: false, message: circumstances.censor(words) };
      this.isList = this.intent === 'query' && holdsList(body);
    }
    this.close();
  }

  /** Without an error, it was given up by the page or the browser, and the server may have acted on it all the same. */
  onEnded(error?: string): void {
    this.endedAt = performance.now();
    this.answeredAt ??= this.endedAt;
    const isClean = this.status === undefined && NEVER_SENT.test(error ?? '');
    if (error) this.refusal ??= { by: 'network', isClean: isClean || this.wasNeverConnected(error), error };
    this.close();
  }

  toWrite(): Write {
    const { method, url, fingerprint, outcome, cause, refusal } = this;
    return {
      method,
      url,
      fingerprint,
      outcome,
      open: (this.isOpen && !refusal) || undefined,
      cause,
      carries_input: this.carriesInput || undefined,
      http_status: this.status,
      redirected: this.redirectedTo !== undefined || undefined,
      refused_by: refusal?.by,
      error: refusal?.error,
      nothing_stored: refusal?.isClean || undefined,
      message: refusal?.message,
      retry_after_ms: this.retryAfterMs,
    };
  }

  private get isByScript(): boolean {
    return this.type === 'XHR' || this.type === 'Fetch';
  }

  private get isBeacon(): boolean {
    const { isOpaque, isBackend } = this.circumstances;
    const { isCrossSite, headers } = this.sent;
    if (this.intent === 'report') return true;
    if (!this.isByScript || !isCrossSite) return false;
    if (isOpaque) return !this.carriesInput;
    if (this.intent !== 'unknown' || this.carriesInput || this.isAnswerRead || isBackend) return false;
    if ('authorization' in headers) return false;
    if (this.isReadingSeen) return true;
    // Trackers send plain text, which spares them a preflight, and are what blockers and filtering resolvers stop.
    return !headers['content-type']?.includes('json') || NEVER_SENT.test(this.refusal?.error ?? '');
  }

  /**
   * Chromium sends a request again when a connection that it reused drops, so a refused connection may follow a first
   * sending that arrived. https://www.rfc-editor.org/rfc/rfc9112#name-retrying-requests
   */
  private wasNeverConnected(error: string): boolean {
    return error.includes('CONNECTION_REFUSED') && this.status === undefined && !this.wasTransmitted;
  }

  private close(): void {
    this.isOpen = false;
    this.fields = {};
  }
}
