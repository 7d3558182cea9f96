/** A browser on another machine, for as long as a session uses it. */
export interface Lease {
  /** Its CDP WebSocket. */
  socket: string;
  /** A folder on its machine that goes when the lease does. */
  folder?: string;
  /** Called now and then, so that it is not taken for abandoned. */
  renew?: () => Promise<unknown>;
  giveBack?: () => Promise<unknown>;
}
