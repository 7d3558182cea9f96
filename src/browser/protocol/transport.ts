import { EventEmitter, once } from 'node:events';
import { finished, type Readable, type Writable } from 'node:stream';
import Chrome from 'chrome-remote-interface/lib/chrome.js';

/** Emits `event` for each CDP event, and `disconnect` once. */
export type Transport = Pick<Chrome, 'send' | 'close'> & {
  on(...listening: Parameters<EventEmitter['on']>): unknown;
};

export interface CdpEvent {
  method: string;
  params: unknown;
  /** Missing for an event of the browser itself. */
  sessionId?: string;
}

/** On a pipe, each message is JSON that ends with a NUL. */
export function onMessages(stream: Readable, listener: (message: unknown) => void): void {
  let unfinished = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const messages = chunk.split('\0');
    messages[0] = unfinished + messages[0];
    unfinished = messages.pop() ?? '';
    for (const message of messages) listener(JSON.parse(message));
  });
}

/** The messages of one tick go in one write. */
export function sendMessage(stream: Writable, message: object | string): void {
  if (!stream.writable) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
  stream.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\0`);
}

// Commands are sent by name, so the client needs no description of the protocol.
const NO_PROTOCOL = { protocol: { domains: [] as [] } };

/** Speaks over --remote-debugging-pipe: no port opens, and the browser exits when this process does. */
export class PipeTransport extends Chrome {
  constructor(
    private readonly toBrowser: Writable,
    fromBrowser: Readable,
  ) {
    super(NO_PROTOCOL, new EventEmitter());
    this._ws = {
      send: (message, sent) => {
        sent();
        sendMessage(toBrowser, message);
      },
    };
    onMessages(fromBrowser, (message) => this._handleMessage(message));
    // Also if the browser has gone already.
    finished(fromBrowser, { writable: false }, () => this.emit('disconnect'));
    for (const stream of [toBrowser, fromBrowser]) stream.on('error', () => fromBrowser.destroy());
  }

  protected override async _start(): Promise<void> {}

  override close(): Promise<void> {
    this.toBrowser.end();
    return Promise.resolve();
  }
}

export async function socketTransport(webSocketUrl: string): Promise<Transport> {
  const notifier = new EventEmitter();
  const client = new Chrome({ ...NO_PROTOCOL, target: webSocketUrl }, notifier);
  await once(notifier, 'connect');
  return client;
}
