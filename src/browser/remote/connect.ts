// A browser on another machine, from a CDP endpoint or a Selenium Grid.
import { randomUUID } from 'node:crypto';
import { ignore } from '../../contract/debug.js';
import { within, type Deadline } from '../../contract/deadline.js';
import { invalidArguments } from '../../contract/errors.js';
import type { Session } from '../../session/session.js';
import { Browser } from '../tab/browser.js';
import { Connection } from '../protocol/connection.js';
import { socketTransport } from '../protocol/transport.js';
import { launchFlags, parseProxy } from '../launch/flags.js';
import type { LaunchRequest } from '../launch/launch.js';
import { makeScratchFolder, removeFolder } from '../launch/profile.js';
import { trustPreferences } from '../launch/trust.js';
import { ContextTransport, type ContextOptions } from '../protocol/context.js';
import { leaseFromGrid } from './grid.js';
import { leaseEndpoint, type Lease } from './lease.js';
import { remoteUrl, unreachable } from './request.js';
import { HEARTBEAT_MS, HEARTBEAT_SILENCE_MS } from '../timing.js';
import { userAgentOf } from '../protocol/browser.js';
import { Downloads } from '../files/downloads.js';
import { remoteStore } from './download.js';

/** A context takes the proxy, or the fence around the allowed origins, that a launch would give as flags. */
function contextOptions(flags: string[]): ContextOptions {
  const valueOf = (name: string): string | undefined => flags.find((flag) => flag.startsWith(name))?.slice(name.length);
  return { proxyServer: valueOf('--proxy-server='), proxyBypassList: valueOf('--proxy-bypass-list=') };
}

function downloadFolder(lease: Lease, userAgent: string): string {
  const name = `sidehand-${randomUUID()}`;
  return userAgent.includes('Windows')
    ? `${lease.folder ?? 'C:\\Windows\\Temp'}\\${name}`
    : `${lease.folder ?? '/tmp'}/${name}`;
}

function keepAlive(connection: Connection, lease: Lease): void {
  const beat = async (): Promise<void> => {
    void lease.renew?.();
    const asking = within(HEARTBEAT_SILENCE_MS, userAgentOf(connection.root));
    if ((await asking.catch(ignore('sending a heartbeat'))) === undefined) await connection.close();
  };
  const timer = setInterval(() => void beat(), HEARTBEAT_MS).unref();
  connection.root.ended.addEventListener('abort', () => clearInterval(timer));
}

export async function connectRemote(session: Session, request: LaunchRequest, deadline: Deadline): Promise<Browser> {
  const { settings, policy, certificates } = session.host;
  const flag = settings.grid ? '--grid' : '--browser-endpoint';
  const url = remoteUrl(flag, settings.grid ?? settings.browserEndpoint ?? '');
  if (request.profile?.mode === 'isolated_named') {
    throw invalidArguments(`A browser from ${flag} keeps no named profile.`, 'Leave the profile out, and sign in.');
  }
  if (certificates.some(({ ca }) => !(settings.grid && ca))) {
    throw invalidArguments(
      `A browser from ${flag} cannot be made to trust ${settings.grid ? "a server's own" : 'another'} certificate.`,
      settings.grid ? "Give --trust-cert its authority's certificate." : "Install it on the browser's machine.",
    );
  }
  const proxy = settings.proxy ? parseProxy(settings.proxy) : undefined;
  const headless = request.headless ?? settings.headless ?? true;
  const flags = launchFlags({ profile: '', headless, proxy, origins: policy.origins });
  const undo: (() => Promise<unknown> | undefined)[] = [];
  const release = async (): Promise<void> => void (await Promise.allSettled(undo.splice(0).map(async (one) => one())));
  const response = <T>(work: Promise<T>): Promise<T> => deadline.waitFor('the remote browser to respond', work);
  try {
    const lease = await (settings.grid
      ? leaseFromGrid(url, flags, deadline, trustPreferences(certificates))
      : response(leaseEndpoint(url, deadline)));
    const connecting = socketTransport(lease.socket);
    undo.push(
      () => void connecting.then((transport) => transport.close()).catch(ignore('closing a late connection')),
      () => lease.giveBack?.(),
    );
    const whole = await response(connecting);
    const connection = new Connection(await response(ContextTransport.open(whole, contextOptions(flags))));
    const userAgent = await response(userAgentOf(connection.root));
    const scratch = await makeScratchFolder();
    const remoteFolder = downloadFolder(lease, userAgent);
    // CDP cannot delete a file. The remote folder goes only if it turns out to be on this machine.
    undo.push(() => Promise.all([scratch, remoteFolder].map(removeFolder)));
    const browser = new Browser(connection, session, {
      // Any windows that it has are on another machine's screen.
      headless: true,
      owned: true,
      remote: true,
      scratch,
      environment: request.environment,
      proxyCredentials: proxy?.credentials,
      release,
    });
    Downloads.attach(browser, remoteStore(browser, remoteFolder));
    keepAlive(connection, lease);
    await response(browser.start().then(() => browser.openTab({ newWindow: true })));
    return browser;
  } catch (error) {
    await release();
    deadline.check();
    throw unreachable(flag, url, error);
  }
}
