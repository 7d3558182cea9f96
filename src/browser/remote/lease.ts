import { z } from 'zod';
import type { Deadline } from '../../contract/deadline.js';
import { below, requestJson, socketUrl } from './request.js';

/** A browser on another machine, for as long as a session uses it. */
export interface Lease {
  /** Its CDP WebSocket. */
  socket: string;
  /** A folder on its machine that is removed when the lease ends. */
  folder?: string;
  /** Called periodically, so that the Grid does not end the session as idle. */
  renew?: () => Promise<unknown>;
  giveBack?: () => Promise<unknown>;
}

const versionSchema = z.object({ webSocketDebuggerUrl: z.url() });

/** The browser at a CDP endpoint, which needs neither renewing nor giving back. */
export async function leaseEndpoint(url: URL, { signal }: Deadline): Promise<Lease> {
  if (url.protocol.startsWith('ws')) return { socket: url.href };
  const version = versionSchema.safeParse(await requestJson(below(url, 'json/version'), { signal }).response).data;
  if (!version) throw new Error('it is not a CDP endpoint');
  // Behind a tunnel or in a container, a browser does not know the address that reaches it.
  const { pathname, search } = new URL(version.webSocketDebuggerUrl);
  return { socket: socketUrl(Object.assign(new URL(url), { pathname, search: search || url.search })) };
}
