// Finds the DevTools endpoint of a browser that is already running, and joins the one connection to it.
import { ignore } from '../../contract/debug.js';
import { within, type Deadline } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { BrowserDesktop, NativeWindow } from '../desktop/desktop.js';
import type { Transport } from '../protocol/transport.js';
import { ALLOW_MS, ENDPOINT_PROBE_MS } from '../timing.js';
import { joinBrowser } from './holder-client.js';
import type { Endpoint } from './messages.js';

/** Chromium falls back to the second where another program has its port on the first. */
const LOOPBACK = ['127.0.0.1', '[::1]'];
const CHROMIUM = /chrom|edge|brave|vivaldi|opera|electron/i;

export type Owner = Pick<NativeWindow, 'pid' | 'appName'>;

export interface JoinOptions {
  ownTabsOnly: boolean;
  /** The caller gave no timeout, so the call's deadline is paused while the person is asked. */
  isPatient?: boolean;
}

export function howToTurnOn(appName = ''): string {
  const page = `${/edge/i.test(appName) ? 'edge' : 'chrome'}://inspect/#remote-debugging`;
  return `In that browser (version 144 or later), open ${page} and tick "Allow remote debugging for this browser instance". Then try again, and choose Allow when it asks.`;
}

function needsSetup({ appName }: Owner): SidehandError {
  if (CHROMIUM.test(appName))
    return new SidehandError('browser_requires_setup', 'Remote debugging is off in the browser.', howToTurnOn(appName));
  return new SidehandError(
    'browser_route_unavailable',
    `${quote(appName)} has no DevTools endpoint.`,
    'Use get_window_state. If it is built on Chromium, the person can start it with --remote-debugging-port=0.',
  );
}

/** Empty if no browser responds. Only the path is taken from the response, because it could name any host. */
async function endpointAt(authority: string): Promise<Endpoint[]> {
  try {
    const response = await fetch(`http://${authority}/json/version`, {
      redirect: 'error',
      signal: AbortSignal.timeout(ENDPOINT_PROBE_MS),
    });
    // Turned on from chrome://inspect, the endpoint serves nothing but its socket.
    if (response.status === 404) return [{ url: `ws://${authority}/devtools/browser`, asks: true }];
    const { webSocketDebuggerUrl } = (await response.json()) as { webSocketDebuggerUrl: string };
    return [{ url: `ws://${authority}${new URL(webSocketDebuggerUrl).pathname}`, asks: false }];
  } catch (error) {
    return ignore('probing a port for DevTools', [])(error);
  }
}

/** Tries only the ports that the process listens on, and checks that the browser which responds is that process. */
export async function connectToOwner(
  desktop: BrowserDesktop,
  owner: Owner & JoinOptions,
  deadline: Deadline,
): Promise<Transport> {
  const { pid, ownTabsOnly, isPatient } = owner;
  const [held, commandLine = []] = await Promise.all([desktop.listeningPorts(pid), desktop.commandLine(pid)]);
  const declared = Number(/--remote-debugging-port[= ](\d+)/.exec(commandLine.join(' '))?.[1]);
  const ports = declared > 0 ? held.filter((port) => port === declared) : held;
  const probes = ports.flatMap((port) => LOOPBACK.map((host) => endpointAt(`${host}:${port}`)));
  const endpoints = (await deadline.race(Promise.all(probes))).flat();
  const joining =
    endpoints.length > 0
      ? joinBrowser({ pid, endpoints, commandLine, ownTabsOnly }, deadline.signal)
      : Promise.resolve('unreachable' as const);
  const asks = endpoints.some((endpoint) => endpoint.asks);
  const what = asks ? 'the person to choose Allow in their browser' : 'the browser to accept the connection';
  if (asks && isPatient) await deadline.paused(() => within(ALLOW_MS, joining));
  const outcome = await deadline.waitFor(what, joining);
  if (typeof outcome === 'object') return outcome;
  if (outcome === 'declined') {
    throw new SidehandError(
      'browser_consent_required',
      'The browser asked whether to allow remote debugging, and that was declined.',
      'To work in that browser, try again and choose Allow.',
    );
  }
  if (outcome === 'unreachable' && !(declared > 0 && ports.length === 0)) throw needsSetup(owner);
  throw new SidehandError(
    'browser_endpoint_owner_mismatch',
    `The DevTools endpoint that process ${pid} was started with is not its own.`,
    'Another program has its port. The person can start it again with --remote-debugging-port=0.',
  );
}
