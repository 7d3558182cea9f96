// Which open requests a server holds on purpose. That a request is slow never shows this by itself.
import { LONG_POLL_MS, LONG_POLL_ROUND_MS } from '../timing.js';
import type { TrackedRequest } from './request.js';

/** `likely`: it may as well be the next page of a slow list. */
export type Certainty = 'sure' | 'likely';

/** How Engine.IO, SignalR, CometD, SockJS, Consul, Kubernetes, CouchDB and their like mark a request that waits. */
const POLL_PATH = /\/((long[-_]?)?poll(ing)?|cometd?(\/connect)?|subscribe|listen|watch|stream|xhr_streaming)\/?$/i;
const POLL_QUERY = /[?&](transport=(long)?polling|feed=(longpoll|continuous)|watch=(true|1)|(wait|timeout)=\d)/i;
const PUSH_PATH = /\/(events|updates|notifications|changes|live|realtime|push|channel|sync|wait)\/?$/i;
const CACHE_BUSTER = /[?&]\w+=(\d{13}|0\.\d{6,})(?=&|$)/g;
const MOST_KEPT = 200;

const heldMs = ({ startedAt, answeredAt }: TrackedRequest): number => (answeredAt ?? performance.now()) - startedAt;

function saysItWaits({ href, url, headers }: TrackedRequest): boolean {
  return POLL_PATH.test(url) || POLL_QUERY.test(href) || headers.accept === 'text/event-stream';
}

function isSame(one: TrackedRequest, other: TrackedRequest): boolean {
  if (one.method !== 'GET') return one.fingerprint === other.fingerprint;
  return one.href.replace(CACHE_BUSTER, '') === other.href.replace(CACHE_BUSTER, '');
}

/** What a tab has learnt of its site's long polls. It lasts across documents. */
export class LongPolls {
  private readonly known = new Map<string, Certainty>();

  /** `previous` had the same shape, and no input has come between them. */
  noteRepeat(request: TrackedRequest, previous: TrackedRequest): void {
    const { answeredAt, refusal } = previous;
    const isAtOnce = answeredAt !== undefined && request.startedAt - answeredAt < LONG_POLL_MS;
    if (!isAtOnce || refusal || heldMs(previous) < LONG_POLL_MS || this.known.size >= MOST_KEPT) return;
    if (isSame(request, previous) || saysItWaits(request)) this.known.set(request.shape, 'sure');
    else if (heldMs(previous) >= LONG_POLL_ROUND_MS) this.known.set(request.shape, 'likely');
  }

  judge(request: TrackedRequest): Certainty | undefined {
    if (request.carriesInput || (request.kind === 'write' && !request.isRoutine)) return undefined;
    const known = this.known.get(request.shape);
    if (saysItWaits(request) && (known || heldMs(request) >= LONG_POLL_MS)) return 'sure';
    // The same address may serve what a click asks for.
    if (request.role === 'evidence') return undefined;
    return known ?? (PUSH_PATH.test(request.url) && heldMs(request) >= LONG_POLL_ROUND_MS ? 'likely' : undefined);
  }
}
