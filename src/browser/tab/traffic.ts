import { cut } from '../../contract/text.js';
import type { Session } from '../../session/session.js';
import type { PageSignal, RequestRole } from '../page/types.js';
import type { CdpSession } from '../protocol/connection.js';
import {
  bypassCache,
  onRequests,
  requestBody,
  responseBody,
  storedBody,
  type Response,
  type SentRequest,
} from '../protocol/network.js';
import { onSignal } from '../protocol/signals.js';
import { isWholeBody, retryAfterMs } from '../requests/answer.js';
import { LongPolls } from '../requests/long-polls.js';
import { Habits, type ActionState } from '../requests/habits.js';
import { SAFE_METHODS } from '../requests/payload.js';
import { TrackedRequest } from '../requests/request.js';
import { RESPONSE_BODY_MS } from '../timing.js';

interface Followed {
  request: TrackedRequest;
  cdp: CdpSession;
  frameId?: string;
  isAwaited: boolean;
  isReported: boolean;
  /** Its answer has come, and its body is being read. */
  isReading?: boolean;
  /** Its answer is no stream, and the browser will load all of it. */
  hasFiniteBody?: boolean;
}

export interface FailedRequest {
  /** Its method and URL, without the query. */
  request: string;
  http_status?: number;
  error?: string;
  message?: string;
}

const DATA_TYPES = new Set(['Document', 'XHR', 'Fetch']);
const FOLLOWED_TYPES = new Set([...DATA_TYPES, 'Script', 'Stylesheet']);
const WHOLE_TYPES = /^(text|application)\/(json|html|xml|css|javascript)$/;
const MOST_KEPT = 200;
const MOST_FAILURES = 3;
const MESSAGE_CHARS = 200;
const ERRORS = { sign_in: 'redirected to a sign-in page', body: 'the answer reports an error', http: undefined };

export const hasContent = (status = 0): boolean => status >= 200 && status < 300 && status !== 204 && status !== 205;

function asksForPassword({ status, headers }: Response): boolean {
  const challenge = headers['www-authenticate'] ?? headers['proxy-authenticate'];
  // eslint-disable-next-line local/no-word-lists -- HTTP's schemes
  return (status === 401 || status === 407) && /\b(basic|digest|ntlm)\b/i.test(challenge ?? '');
}

/** Follows a tab's requests, to tell when the page has what an action made it ask for, and what the site made of it. */
export class Traffic {
  /** How the latest load of the top document went. */
  document: { status?: number; error?: string; challenged?: boolean; retryAfterMs?: number } = {};
  /** Whether a reload would send a POST again. Undefined for a document that came before the tab was followed. */
  isPosted: boolean | undefined;
  /** When a load of the top document ended with content that has become neither a page nor, so far, a download. */
  unshownSince: number | undefined;
  /** When each of these kinds of request last began. */
  readonly latest = {
    /** One that is worth waiting for, and that the page does not wait for itself. */
    unfollowed: -Infinity,
    /** One that no action is known to have caused. */
    unexplained: -Infinity,
    /** Any that the page made for its content, and that the server could not serve. */
    unserved: -Infinity,
    /** A message on a WebSocket, which may be a write that nothing here can judge. */
    socketMessage: -Infinity,
    /** One for a document or for data that the cache answered without asking the server. */
    cached: -Infinity,
  };

  /** Hears of each request that its method does not show to be a read. Its `kind` may change until it is answered. */
  onPossibleWrite: ((request: TrackedRequest) => void) | undefined;

  private readonly open = new Map<string, Followed>();
  private readonly recent: TrackedRequest[] = [];
  /** Kept apart, so that a page's many reads cannot push one out. Those of its popups are here too. */
  private readonly possibleWrites: TrackedRequest[] = [];
  /** What the page has said of the requests that it is about to make. */
  private readonly announced = new Map<string, { role: RequestRole; opaque?: boolean }>();
  private readonly longPolls = new LongPolls();
  private readonly failures = new Set<TrackedRequest>();
  private habits = new Habits();
  private documentRequest: string | undefined;
  private documentMethod = 'GET';
  private hasCommitted = false;
  private bypassesCache = false;
  private committedAt = 0;
  private actionAt = 0;
  private action: ActionState = 'none yet';

  constructor(
    private readonly mainFrameId: string,
    private readonly session: Session,
    private readonly changed: () => void,
    private readonly opener?: Traffic,
  ) {}

  /** An answer has come whose body may yet say that the request was refused. */
  get isReadingAnswers(): boolean {
    const reported = [...this.open.values()].filter(({ isReported }) => isReported).map(({ request }) => request);
    return [...reported, ...this.possibleWrites].some(({ isOpen, answeredAt }) => isOpen && answeredAt !== undefined);
  }

  /** Of a worker's requests, only those that may be writes. */
  follow(cdp: CdpSession, isWorker = false): void {
    onSignal<PageSignal>(cdp, (signal) => {
      if (this.announced.size >= MOST_KEPT) this.announced.clear();
      if (signal.type === 'request') this.announced.set(signal.url, signal);
      if (signal.type === 'answer_read') this.recent.findLast((one) => one.href === signal.url && one.status)?.onRead();
    });
    cdp.ended.addEventListener('abort', () => {
      for (const [id, followed] of this.open) if (followed.cdp === cdp) this.end(id);
    });
    if (this.bypassesCache) bypassCache(cdp, true);
    onRequests(cdp, {
      sent: (request, redirectStatus) => {
        const isIgnored = isWorker && SAFE_METHODS.has(request.method) && redirectStatus === undefined;
        if (!isIgnored) this.onSent(cdp, request, redirectStatus);
      },
      transmitted: (id) => this.open.get(id)?.request.onTransmitted(),
      responded: (id, response) => this.onResponse(cdp, id, response),
      ended: (id, error, wasGivenUp) => {
        if (id === this.documentRequest && error && !this.document.status) this.document = { error };
        if (id === this.documentRequest && wasGivenUp && !this.hasCommitted && hasContent(this.document.status))
          this.unshownSince = performance.now();
        // A document that goes to another process ends in that one's session, and its body cannot be had.
        const followed = this.open.get(id);
        if (error || !followed?.isReading || followed.cdp !== cdp) this.end(id, error);
      },
      socketMessageSent: () => (this.latest.socketMessage = performance.now()),
      historyRewritten: (frameId) => frameId === this.mainFrameId && (this.isPosted = false),
      committed: (frameId, isFetched) => this.onCommitted(frameId, isFetched),
    });
  }

  bypassCache(sessions: CdpSession[], bypasses: boolean): void {
    if (bypasses !== this.bypassesCache) for (const cdp of sessions) bypassCache(cdp, bypasses);
    this.bypassesCache = bypasses;
  }

  beginAction(): void {
    this.action = 'running';
    this.actionAt = performance.now();
  }

  endAction(): void {
    if (this.action === 'running') this.action = 'over';
  }

  /** A request that holds one of these is the caller's business, whatever sends it and wherever it goes. */
  noteEntered(values: (string | undefined)[]): void {
    this.habits.noteEntered(values);
  }

  /** The requests made since then that the page is still waiting for. Without `since`, weak signs of a long poll will do. */
  pending(since = -Infinity): TrackedRequest[] {
    const now = performance.now();
    return [...this.open.values()].flatMap(({ request, isReading, hasFiniteBody }) => {
      const { type, kind, startedAt, answeredAt = now } = request;
      if (type === 'Document' || kind === 'beacon' || startedAt < since) return [];
      if (!isReading && !hasFiniteBody && now - answeredAt >= RESPONSE_BODY_MS) return [];
      const poll = this.longPolls.judge(request);
      return poll === 'sure' || (poll && since === -Infinity) ? [] : [request];
    });
  }

  requestsSince(since: number): TrackedRequest[] {
    return this.recent.filter(({ startedAt }) => startedAt >= since);
  }

  /** Of the tab, its frames and its popups, whatever documents they have had. */
  writesSince(since: number): TrackedRequest[] {
    return this.possibleWrites.filter(({ startedAt, kind }) => startedAt >= since && kind === 'write');
  }

  /** What this document asked its own site for and did not get, then or later. */
  failedReadsSince(since: number): TrackedRequest[] {
    const asked = this.requestsSince(Math.max(since, this.committedAt));
    return asked.filter(
      ({ refusal, kind, type, isCrossSite, isRoutine, shape, url }, index) =>
        refusal &&
        (kind === 'read' || (kind === 'write' && isRoutine)) &&
        DATA_TYPES.has(type) &&
        (!isCrossSite || this.habits.isBackend(url)) &&
        !asked.slice(index + 1).some((one) => one.shape === shape && one.url === url && one.outcome === 'accepted'),
    );
  }

  /** Each is reported once. A page often shows nothing when its server turns a change down. */
  takeFailures(): FailedRequest[] {
    const failures = new Map<string, FailedRequest>();
    for (const { endpoint, status, refusal, kind } of this.failures) {
      if (!refusal || kind === 'beacon' || failures.has(endpoint)) continue;
      const error = refusal.by === 'network' ? refusal.error : ERRORS[refusal.by];
      failures.set(endpoint, { request: endpoint, http_status: status, error, message: refusal.message });
    }
    this.failures.clear();
    return [...failures.values()].slice(0, MOST_FAILURES);
  }

  private onCommitted(frameId: string, isFetched: boolean): void {
    const isMain = frameId === this.mainFrameId;
    // Nothing more is heard of the requests of a document that has gone.
    for (const [id, { request, isReading, ...asker }] of this.open) {
      const isNew = request.type === 'Document' && asker.frameId === frameId && request.answeredAt !== undefined;
      const isOrphan = isMain || (asker.frameId === frameId && request.type !== 'Document');
      if (isOrphan && !isNew && !isReading) this.end(id);
    }
    if (!isMain) return;
    for (const kept of [this.announced]) kept.clear();
    this.habits = new Habits();
    this.action = 'none yet';
    // A page that is restored from the back/forward cache makes no request, and came by GET.
    this.isPosted = isFetched && !this.hasCommitted && this.documentMethod === 'POST';
    this.hasCommitted = true;
    this.committedAt = performance.now();
    this.unshownSince = undefined;
    if (!isFetched) this.document = {};
  }

  private onSent(cdp: CdpSession, sent: SentRequest, redirectStatus: number | undefined): void {
    const { id, url, type, frameId } = sent;
    if (type === 'Document' && frameId === this.mainFrameId) {
      this.documentRequest = id;
      this.documentMethod = sent.method;
      this.document = {};
      this.hasCommitted = false;
    }
    if (redirectStatus !== undefined) return this.open.get(id)?.request.onRedirect(sent, redirectStatus);
    if (!FOLLOWED_TYPES.has(type)) return;
    const byScript = type === 'XHR' || type === 'Fetch';
    const { role: told, opaque = false } = (byScript && this.announced.get(url)) || {};
    if (byScript) this.announced.delete(url);
    const isPersons = this.session.control.driver === 'person';
    const request = new TrackedRequest(sent, {
      role: told,
      isPersons,
      isOpaque: opaque,
      isBackend: sent.isCrossSite && this.habits.isBackend(url),
      entered: this.habits.entered,
      storedBody: () => storedBody(cdp, id),
      // A secret that a person typed may be anywhere in an answer.
      censor: (words) => (isPersons ? '' : cut(this.session.host.secrets.redact(words), MESSAGE_CHARS)) || undefined,
    });
    if (sent.hasBody && sent.body === undefined) void requestBody(cdp, id).then((body) => request.takeBody(body));
    if (byScript) this.habits.weigh(request, this.action);
    const { shape, role } = request;

    const previous = this.recent.findLast((one) => one.shape === shape);
    if (previous && (previous.answeredAt ?? 0) > Math.max(this.actionAt, this.committedAt))
      this.longPolls.noteRepeat(request, previous);
    const isWork = type !== 'Document' && role !== 'own' && request.kind !== 'beacon';
    const isAwaited = isWork && this.longPolls.judge(request) !== 'sure';
    if (!role && isAwaited) this.latest.unfollowed = request.startedAt;
    if (!role || role === 'own') this.latest.unexplained = request.startedAt;
    if (this.open.size >= MOST_KEPT) this.end(this.leastNeeded());
    this.open.set(id, { request, cdp, frameId, isAwaited, isReported: this.mayAnswerAnAction(request, byScript) });
    if (this.recent.push(request) > MOST_KEPT) this.recent.shift();
    if (!SAFE_METHODS.has(request.method)) {
      this.notePossibleWrite(request);
      this.onPossibleWrite?.(request);
    }
    this.changed();
  }

  private leastNeeded(): string {
    const entries = [...this.open];
    return (entries.find(([, { request }]) => request.kind !== 'write') ?? entries[0])?.[0] ?? '';
  }

  private notePossibleWrite(request: TrackedRequest): void {
    const writes = this.possibleWrites;
    if (writes.push(request) > MOST_KEPT) {
      const needless = writes.findIndex(({ kind, isOpen, isRoutine }) => isRoutine || (kind !== 'write' && !isOpen));
      writes.splice(Math.max(0, needless), 1);
    }
    this.opener?.notePossibleWrite(request);
  }

  /** Also a form's post, an autosave on the page's own clock, or a call through a function that the page kept earlier. */
  private mayAnswerAnAction({ cause, carriesInput, isRoutine, method }: TrackedRequest, byScript: boolean): boolean {
    if (cause === 'action' || (carriesInput && !SAFE_METHODS.has(method))) return true;
    if (cause === 'page' || this.action === 'none yet' || isRoutine) return false;
    return !SAFE_METHODS.has(method) || (byScript && this.action === 'running');
  }

  private onResponse(cdp: CdpSession, id: string, response: Response): void {
    const { status, headers, mimeType } = response;
    if (id === this.documentRequest)
      this.document = { status, challenged: asksForPassword(response), retryAfterMs: retryAfterMs(headers) };
    const followed = this.open.get(id);
    if (!followed) return;
    const { request } = followed;
    followed.cdp = cdp;
    if (response.isFromCache && DATA_TYPES.has(request.type)) this.latest.cached = performance.now();
    request.onResponse(response, this.action === 'running');
    // Chromium loads the body of a fetch that must not be stored only as the page reads it, which may be never.
    const mayStall = request.type === 'Fetch' && headers['cache-control']?.includes('no-store');
    followed.hasFiniteBody = WHOLE_TYPES.test(mimeType) && !mayStall && status !== 204;
    if (request.kind === 'read' && hasContent(status) && mimeType.endsWith('json'))
      this.habits.noteBackend(request.url);
    followed.isReading = !request.isRoutine && request.needsBody(response);
    if (followed.isReading) {
      void responseBody(cdp, id, (text) => isWholeBody(text, response)).then((body) => {
        request.onAnswered(body);
        this.end(id);
      });
    } else {
      request.onAnswered();
      this.noteRefusal(followed);
    }
    this.changed();
  }

  private end(id: string, error?: string): void {
    const followed = this.open.get(id);
    if (!followed) return;
    const wasNoted = !followed.request.isOpen && !followed.isReading && followed.request.refusal !== undefined;
    this.open.delete(id);
    followed.request.onEnded(error);
    if (!wasNoted) this.noteRefusal(followed);
    this.changed();
  }

  private noteRefusal({ request, isAwaited, isReported }: Followed): void {
    const { refusal, status } = request;
    if (!refusal) return;
    if (isAwaited && status !== 404 && !refusal.error?.includes('ABORTED')) this.latest.unserved = performance.now();
    if (isReported && this.failures.size < MOST_KEPT) this.failures.add(request);
  }
}
