import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import { SidehandError } from '../../contract/errors.js';
import { checkOwner } from '../../session/sockets.js';
import { CALLER_HEADER, HEARTBEAT_MS, pidFile, STATUS_HEADER, type Caller } from './protocol.js';

export type Address = { socket: string } | { url: string; token?: string };

export interface DaemonRequest {
  path: string;
  /** Makes it a POST. */
  body?: unknown;
  caller: Caller;
  asText?: boolean;
  signal?: AbortSignal;
}

export interface DaemonResponse {
  httpStatus: number;
  /** The result's `status`, where the body is a result. */
  status?: string;
  body: string;
}

/** The request got no answer. If `delivered`, the daemon may have acted on it. */
export class NoAnswer extends SidehandError {
  constructor(
    readonly delivered: boolean,
    message: string,
    hint: string,
  ) {
    super('daemon_unavailable', message, hint);
  }
}

const SILENCE_MS = 4 * HEARTBEAT_MS;

function frozen(address: Address): NoAnswer {
  const file = 'socket' in address ? pidFile(address.socket) : undefined;
  const pid = file && existsSync(file) ? parseInt(readFileSync(file, 'utf8')) : undefined;
  const kill = process.platform === 'win32' ? `taskkill /f /pid ${pid}` : `kill -9 ${pid}`;
  return new NoAnswer(
    true,
    `The daemon${pid ? ` with pid ${pid}` : ''} is frozen: it sent nothing for ${SILENCE_MS / 1000} s.`,
    `End it${pid ? ` with \`${kill}\`` : ''}, and its sessions with it. Then look at what it had done.`,
  );
}

/** One request on a connection of its own, so that a failure to connect proves that nothing was sent. */
export function requestDaemon(address: Address, request: DaemonRequest): Promise<DaemonResponse> {
  const onSocket = 'socket' in address;
  const where = onSocket ? address.socket : address.url;
  if (onSocket) checkOwner(address.socket);
  const body = request.body === undefined ? undefined : Buffer.from(JSON.stringify(request.body));
  return new Promise((resolve, reject) => {
    let connected = false;
    const fail = (error: NodeJS.ErrnoException): void => {
      const cause = error.code ?? error.message;
      reject(
        connected
          ? new NoAnswer(true, `The daemon at ${where} did not answer (${cause}).`, 'See sidehand status, then look.')
          : new NoAnswer(false, `No daemon is listening at ${where} (${cause}).`, 'Start it with sidehand serve.'),
      );
    };
    const outgoing = http.request(new URL(request.path, onSocket ? 'http://localhost' : address.url), {
      socketPath: onSocket ? address.socket : undefined,
      method: body ? 'POST' : 'GET',
      agent: false,
      signal: request.signal,
      timeout: SILENCE_MS,
      headers: {
        'content-type': 'application/json',
        accept: request.asText ? 'text/plain' : 'application/json',
        [CALLER_HEADER]: encodeURIComponent(JSON.stringify(request.caller)),
        ...(!onSocket && address.token && { authorization: `Bearer ${address.token}` }),
      },
    });
    outgoing.on('socket', (socket) => socket.once('connect', () => (connected = true)));
    outgoing.on('timeout', () => {
      if (connected) reject(frozen(address));
      outgoing.destroy(new Error('timed out'));
    });
    outgoing.on('error', fail);
    outgoing.on('response', (response) => {
      const chunks: Buffer[] = [];
      const status = response.headers[STATUS_HEADER] as string | undefined;
      response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', fail);
      response.on('end', () =>
        resolve({ httpStatus: response.statusCode ?? 0, status, body: Buffer.concat(chunks).toString() }),
      );
    });
    outgoing.end(body);
  });
}
