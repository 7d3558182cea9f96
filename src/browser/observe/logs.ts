// A tab's console and requests, newest last, a page of them at a time.
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { cut } from '../../contract/text.js';
import type { Call } from '../../session/call.js';
import { newHandle } from '../../session/handles.js';
import { storedMessages, type ConsoleMessage } from '../protocol/logs.js';
import { attachAside } from '../protocol/screencast.js';
import { dialogOpen } from '../tab/dialog.js';
import type { Tab } from '../tab/tab.js';
import { within } from '../../contract/deadline.js';
import { FRAME_RESPONSE_MS } from '../timing.js';

export interface LogEntry {
  time: string;
  level?: string;
  text?: string;
  source?: string;
  method?: string;
  url?: string;
  type?: string;
  http_status?: number;
  error?: string;
  ms?: number;
}

export interface LogRequest {
  kind?: 'console' | 'network';
  query?: string;
  continuation?: string;
}

export interface Logs {
  entries: LogEntry[];
  /** Gives the entries before these. */
  continuation?: string;
  /** Requests that are too old to have been kept. */
  dropped?: number;
}

const TEXT_CHARS = 1_000;
const HIDDEN = '[hidden]';
const CREDENTIAL_NAME = String.raw`[\w.-]*(?:token|secret|passw(?:or)?d|pwd|api[_-]?key|signature|credential|session[_-]?id|sessid|authorization|cookie|saml\w+)|sid|sig|jwt|otp`;
const CREDENTIALS: [RegExp, string][] = [
  [/(\/\/)[^/\s@]+@/g, '$1'],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${HIDDEN}`],
  [/\b((?:set-)?cookie: )(?!")[^\n]+/gi, `$1${HIDDEN}`],
  [/([?&#](?:code|key|ticket|auth|pass|session)=)[^&#\s"']+/gi, `$1${HIDDEN}`],
  [new RegExp(String.raw`(?<![\w.-])((?:${CREDENTIAL_NAME})=)[^&#;\s"']+`, 'gi'), `$1${HIDDEN}`],
  [new RegExp(String.raw`(?<![\w.-])((?:${CREDENTIAL_NAME})"?: ?")[^"]*`, 'gi'), `$1${HIDDEN}`],
];

/** The older entries of each tab's latest reading. */
const unread = new WeakMap<Tab, { continuation: string; entries: LogEntry[] }>();

/** Hides whatever has the name or the form of a credential. Named secrets are redacted separately. */
function withoutCredentials(text: string): string {
  const hidden = CREDENTIALS.reduce((rest, [form, stand]) => rest.replace(form, stand), cut(text, 2 * TEXT_CHARS));
  return cut(hidden, TEXT_CHARS);
}

async function messagesOf(tab: Tab, targetId: string): Promise<ConsoleMessage[]> {
  const side = await attachAside(tab.browser.cdp, targetId);
  return storedMessages(side.cdp).finally(() => side.detach());
}

async function consoleEntries(tab: Tab, { deadline }: Call): Promise<LogEntry[]> {
  if (tab.dialog && tab.dialog.kind !== 'sign_in') throw dialogOpen(tab.dialog);
  // A frame in a process of its own is a target, under the frame's id.
  const inner = tab.frames.all.filter(({ parent, cdp }) => parent && parent.cdp !== cdp);
  const reading = Promise.all([
    messagesOf(tab, tab.targetId),
    ...inner.map(({ id }) => within(FRAME_RESPONSE_MS, messagesOf(tab, id)).catch(ignore("reading a frame's log"))),
  ]);
  const messages = (await deadline.waitFor("the page's console", reading)).flatMap((some) => some ?? []);
  return messages
    .sort((a, b) => a.at - b.at)
    .map(({ at, level, text, url, line }) => ({
      time: new Date(at).toISOString(),
      level,
      text: withoutCredentials(text),
      source: url ? `${withoutCredentials(url)}${line === undefined ? '' : `:${line + 1}`}` : undefined,
    }));
}

function networkEntries({ requestLog }: Tab): LogEntry[] {
  return requestLog.requests.map(({ at, method, url, type, http_status, error, ms }) => ({
    time: new Date(at).toISOString(),
    method,
    url: withoutCredentials(url),
    type,
    http_status,
    error,
    ms,
  }));
}

/** The newest entries that fit a result. */
function lastPage(tab: Tab, entries: LogEntry[]): Logs {
  const page: LogEntry[] = [];
  let chars = 0;
  while (chars < LIMITS.resultChars - 2 * TEXT_CHARS) {
    const entry = entries.pop();
    if (!entry) break;
    chars += JSON.stringify(entry).length;
    page.unshift(entry);
  }
  unread.delete(tab);
  if (entries.length === 0) return { entries: page };
  const continuation = newHandle('c');
  unread.set(tab, { continuation, entries });
  return { entries: page, continuation };
}

export function continuesLogs(tab: Tab, continuation: string): boolean {
  return unread.get(tab)?.continuation === continuation;
}

export async function readLogs(tab: Tab, call: Call, { kind, query, continuation }: LogRequest): Promise<Logs> {
  if (continuation !== undefined) {
    if (continuesLogs(tab, continuation)) return lastPage(tab, unread.get(tab)?.entries ?? []);
    throw new SidehandError('browser_ref_stale', 'The continuation is not from the latest logs.', 'Leave it out.');
  }
  // Redact before filtering, or queries could reveal a secret letter by letter.
  const all = tab.browser.session.host.secrets.redact(
    kind === 'network' ? networkEntries(tab) : await consoleEntries(tab, call),
  );
  const wanted = query?.toLowerCase() ?? '';
  const matches = ({ level, text, source, method, url, type, http_status, error }: LogEntry): boolean =>
    [level, text, source, method, url, type, http_status, error].join(' ').toLowerCase().includes(wanted);
  return {
    ...lastPage(tab, all.filter(matches)),
    dropped: (kind === 'network' && tab.requestLog.dropped) || undefined,
  };
}
