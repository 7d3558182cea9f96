import { createHash } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import { stateFolder } from '../../session/settings.js';

/** Headers that the daemon reads from callers on its socket only, and the one that it adds to a result. */
export const HEADERS = {
  /** The caller's working folder, percent-encoded. */
  cwd: 'sidehand-cwd',
  /** The caller can put a question to a person. */
  canAsk: 'sidehand-can-ask',
  status: 'sidehand-status',
} as const;

/** The HTTP status of a call that waits for a person. Its body is a `Question`. */
export const ASKING = 202;

export interface Question {
  question: string;
  question_id: string;
}

export interface DaemonStatus {
  pid: number;
  version: string;
  started_at: string;
  socket: string;
  url?: string;
  sessions: number;
  /** What it was launched with, as `describeSettings` gives it. */
  settings: Record<string, string>;
}

/** The least that any system allows for a socket's path. */
const LONGEST_SOCKET_PATH = 103;

export function defaultSocket(): string {
  if (process.env.SIDEHAND_SOCKET) return process.env.SIDEHAND_SOCKET;
  const folder = stateFolder();
  const name = `sidehand-${createHash('sha256').update(folder).digest('hex').slice(0, 16)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  const socket = path.join(folder, 'daemon.sock');
  return Buffer.byteLength(socket) <= LONGEST_SOCKET_PATH ? socket : path.join(os.tmpdir(), name, 'daemon.sock');
}

export function tokenFile(): string {
  return path.join(stateFolder(), 'token');
}

export function logFile(): string {
  return path.join(stateFolder(), 'daemon.log');
}
