// The messages between a client and the holder that are not CDP. They use the same framing.
import { socketInStateFolder } from '../../session/sockets.js';

export interface Endpoint {
  url: string;
  /** The browser asks the person before it accepts a connection. */
  asks: boolean;
}

export interface JoinRequest {
  pid: number;
  endpoints: Endpoint[];
  commandLine: string[];
  /** The client sees only the tabs that it opens. */
  ownTabsOnly: boolean;
}

/** `foreign`: the endpoint belongs to another process. */
export type JoinOutcome = 'joined' | 'declined' | 'foreign' | 'unreachable';

export interface HolderStatus {
  pid: number;
  browsers: { pid: number; sessions: number }[];
}

export const HOLDER = {
  join: 'Holder.join',
  leave: 'Holder.leave',
  status: 'Holder.status',
  stop: 'Holder.stop',
} as const;

export function holderSocket(): string {
  return socketInStateFolder('browser.sock');
}
