// Takes a browser from Selenium Grid, which queues the request and chooses the node.
import type { ClientRequest } from 'node:http';
import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import type { Deadline } from '../../contract/deadline.js';
import { cut } from '../../contract/text.js';
import type { Lease } from './lease.js';
import { below, requestJson, socketUrl } from './request.js';
import { GRID_COMMAND_MS, GRID_LINGER_MS } from '../timing.js';

/** The driver sets these itself. */
const DRIVERS_OWN = /^--(remote-debugging-pipe|no-startup-window|user-data-dir)/;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

const profileSchema = z.object({ userDataDir: z.string().optional() }).optional();
const sessionSchema = z.object({
  value: z.object({
    sessionId: z.string(),
    capabilities: z.object({ 'se:cdp': z.string().optional(), chrome: profileSchema, msedge: profileSchema }),
  }),
});
const refusalSchema = z.object({ value: z.object({ message: z.string() }) });

/** Session requests that were given up. They cannot be taken out of the Grid's queue, and may still be granted. */
const abandoned = new Set<ClientRequest>();
let lingering: NodeJS.Timeout | undefined;

/** Keeps this process alive for a while, to return a browser that is granted late. Each slot that we free may grant one. */
function linger(): void {
  for (const { socket } of abandoned) socket?.ref();
  clearTimeout(lingering);
  lingering = setTimeout(() => abandoned.forEach(({ socket }) => socket?.unref()), GRID_LINGER_MS).unref();
}

function leaseOf(grid: URL, response: unknown): Lease & { hasCdp: boolean } {
  const granted = sessionSchema.safeParse(response).data?.value;
  if (!granted) {
    const message = refusalSchema.safeParse(response).data?.value.message ?? 'it is not a Selenium Grid';
    throw new Error(cut(message.replace(/\s*(Host|Build) info:.*/s, '').replaceAll('\n', ' '), 400));
  }
  const { chrome, msedge, 'se:cdp': cdp } = granted.capabilities;
  const base = Object.assign(new URL(grid), { pathname: grid.pathname.replace(/\/wd\/hub\/?$/, '') });
  const session = below(base, `session/${encodeURIComponent(granted.sessionId)}`);
  const command = (url: URL, method: string): Promise<unknown> => {
    const { response } = requestJson(url, { method, signal: AbortSignal.timeout(GRID_COMMAND_MS) });
    return response.catch(ignore('sending a command to the Grid'));
  };
  return {
    hasCdp: cdp !== undefined,
    // Through the hub: the address that a node advertises is often one inside its own network.
    socket: socketUrl(below(session, 'se/cdp')),
    folder: (chrome ?? msedge)?.userDataDir,
    renew: () => command(below(session, 'timeouts'), 'GET'),
    giveBack: () => command(session, 'DELETE').finally(linger),
  };
}

export async function leaseFromGrid(grid: URL, flags: string[], deadline: Deadline, prefs: object): Promise<Lease> {
  // --no-sandbox is there because this process runs as root, which says nothing of nodes on other machines.
  const args = flags.filter((flag) =>
    flag === '--no-sandbox' ? LOOPBACK.test(grid.hostname) : !DRIVERS_OWN.test(flag),
  );
  const firstMatch = [
    { browserName: 'chrome', 'goog:chromeOptions': { args, prefs } },
    { browserName: 'MicrosoftEdge', 'ms:edgeOptions': { args, prefs } },
  ];
  const body = { capabilities: { firstMatch } };
  const { request, response } = requestJson(below(grid, 'session'), { method: 'POST' }, body);
  const leasing = response.then((value) => leaseOf(grid, value));
  try {
    const lease = await deadline.waitFor('the Grid to have a free Chrome or Edge', leasing);
    if (!lease.hasCdp) throw new Error('its node does not pass CDP on');
    return lease;
  } catch (error) {
    abandoned.add(request);
    linger();
    void leasing
      .then((late) => late.giveBack?.())
      .catch(ignore('ending a Grid session'))
      .finally(() => abandoned.delete(request));
    throw error;
  }
}
