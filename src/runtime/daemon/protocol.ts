import { createHash } from 'node:crypto';
import path from 'node:path';
import { SidehandError, type ErrorBody } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { stateFolder } from '../../session/settings.js';
import { socketInStateFolder } from '../../session/sockets.js';

/** What our own client says of itself, as percent-encoded JSON in `CALLER_HEADER`. */
export interface Caller {
  /** Its working folder. Trusted only on the socket. */
  cwd?: string;
  /** It can put a question to a person. Trusted only on the socket. */
  canAsk?: boolean;
  /** Launch flags that the daemon must have, as `describeSettings` gives them. */
  expects?: Record<string, string>;
}

export const CALLER_HEADER = 'sidehand-caller';
/** A result's `status`, for callers that asked for its text form. */
export const STATUS_HEADER = 'sidehand-status';

/** How often the daemon tells our own client that a call is still running. */
export const HEARTBEAT_MS = 5000;

/** What a daemon that was started in the background tells its starter. */
export type StartReport = { ready: true } | { ready: false; error: ErrorBody };

/** The HTTP status of a call that waits for a person. Its body is a `Question`. */
export const ASKING = 202;

export interface Question {
  question: string;
  question_id: string;
  /** Set for a hand-over: the page on which the step is done. */
  url?: string;
}

export interface DaemonStatus {
  pid: number;
  version: string;
  started_at: string;
  socket: string;
  url?: string;
  /** Where the token for `url` is, unless it came from SIDEHAND_TOKEN. */
  token_file?: string;
  sessions: number;
  /** What it was launched with, as `describeSettings` gives it. */
  settings: Record<string, string>;
}

export function bodyTooLarge(): SidehandError {
  const limit = `${LIMITS.httpBodyBytes / 1024 / 1024} MB`;
  return new SidehandError('limit_exceeded', `A request holds at most ${limit}.`, 'Split the work over several calls.');
}

/** A socket as a person named it. On Windows a bare name means a pipe. */
export function socketPath(given: string): string {
  if (process.platform !== 'win32') return path.resolve(given);
  return given.startsWith('\\\\') ? given : `\\\\.\\pipe\\${given.replaceAll('\\', '/')}`;
}

export function defaultSocket(): string {
  if (process.env.SIDEHAND_SOCKET) return socketPath(process.env.SIDEHAND_SOCKET);
  return socketInStateFolder('daemon.sock', '');
}

/** Names the process that has a socket, for when it is too stuck to say so itself. */
export function pidFile(socket: string): string {
  if (process.platform !== 'win32') return `${socket}.pid`;
  return path.join(stateFolder(), `${createHash('sha256').update(socket).digest('hex').slice(0, 16)}.pid`);
}

export function tokenFile(): string {
  return path.join(stateFolder(), 'token');
}

export function logFile(): string {
  return path.join(stateFolder(), 'daemon.log');
}
