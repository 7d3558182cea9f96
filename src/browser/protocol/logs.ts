// What a page has written to its console, and the requests that it makes.
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../contract/debug.js';
import type { CdpSession } from './connection.js';

export interface ConsoleMessage {
  at: number;
  level: string;
  text: string;
  url?: string;
  /** From 0. */
  line?: number;
}

export interface RequestEvents {
  sent(id: string, request: { method: string; url: string; type: string }): void;
  responded(id: string, status: number): void;
  ended(id: string, error?: string): void;
}

type Value = Protocol.Runtime.RemoteObject;

const PROPERTIES_SHOWN = 10;

function plainText({ value, unserializableValue, description, type }: Value): string {
  return description ?? unserializableValue ?? (value === undefined ? type : String(value));
}

/** One level of a plain object or an array. Getters are not run. */
async function textOf(page: CdpSession, value: Value): Promise<string> {
  const { objectId, type, subtype } = value;
  if (!objectId || type !== 'object' || (subtype && subtype !== 'array')) return plainText(value);
  const reply = await page
    .send('Runtime.getProperties', { objectId, ownProperties: true })
    .catch(ignore('reading a logged object'));
  const own = reply?.result.filter(({ enumerable }) => enumerable) ?? [];
  const parts = own.slice(0, PROPERTIES_SHOWN).map(({ name, value: inner }) => {
    const plain = inner ? plainText(inner) : '(getter)';
    const text = inner?.type === 'string' ? JSON.stringify(inner.value) : plain;
    return subtype ? text : `${name}: ${text}`;
  });
  const listed = [...parts, ...(own.length > parts.length ? ['…'] : [])].join(', ');
  return subtype ? `[${listed}]` : `{${listed}}`;
}

async function formatted(page: CdpSession, args: Value[]): Promise<string> {
  const [first = '', ...rest] = await Promise.all(args.map((value) => textOf(page, value)));
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const next = rest.shift();
    if (next === undefined) return mark;
    return mark === '%c' ? '' : next;
  });
  return [filled, ...rest].join(' ');
}

/**
 * A renderer keeps the last thousand console messages, and replays them to a session that enables the Runtime domain.
 * Listening from the start would slow the page, and the page could detect it. Call this with a session to throw away.
 */
export async function storedMessages(page: CdpSession): Promise<ConsoleMessage[]> {
  const messages: (ConsoleMessage | Promise<ConsoleMessage>)[] = [];
  page.on('Runtime.consoleAPICalled', ({ timestamp: at, type, args, stackTrace }) => {
    const { url, lineNumber: line } = stackTrace?.callFrames[0] ?? {};
    const level = type === 'assert' ? 'error' : type;
    messages.push(formatted(page, args).then((text) => ({ at, level, text, url, line })));
  });
  page.on('Runtime.exceptionThrown', ({ timestamp: at, exceptionDetails: { text, exception, url, lineNumber } }) => {
    const thrown = exception && plainText(exception);
    const isSaid = !thrown || text.includes(thrown.split('\n', 1)[0] ?? '');
    messages.push({ at, level: 'error', text: isSaid ? text : `${text} ${thrown}`, url, line: lineNumber });
  });
  page.on('Log.entryAdded', ({ entry: { timestamp: at, level, text, url, lineNumber: line } }) => {
    if (level !== 'verbose') messages.push({ at, level, text, url, line });
  });
  await Promise.all([page.send('Runtime.enable'), page.send('Log.enable')]);
  return Promise.all(messages.map(async (message) => message));
}

/** Only listens: the tab has turned these events on for its own needs. */
export function onEveryRequest(page: CdpSession, on: RequestEvents): void {
  page.on('Network.requestWillBeSent', ({ requestId, request: { method, url }, type = 'Other', redirectResponse }) => {
    if (redirectResponse) {
      on.responded(requestId, redirectResponse.status);
      on.ended(requestId);
    }
    on.sent(requestId, { method, url, type });
  });
  page.on('Network.responseReceived', ({ requestId, response }) => on.responded(requestId, response.status));
  page.on('Network.loadingFinished', ({ requestId }) => on.ended(requestId));
  page.on('Network.loadingFailed', ({ requestId, errorText, corsErrorStatus, blockedReason }) =>
    on.ended(requestId, [errorText, corsErrorStatus?.corsError ?? blockedReason].filter(Boolean).join(' ')),
  );
}
