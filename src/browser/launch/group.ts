// Sessions that share one launched browser, each in a context with cookies, storage, permissions and tabs of its own.
import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { abortable, within } from '../../contract/deadline.js';
import { ignore } from '../../contract/debug.js';
import type { Host } from '../../session/host.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { userAgentOf } from '../protocol/browser.js';
import { Connection } from '../protocol/connection.js';
import { ContextTransport } from '../protocol/context.js';
import { SharedTransport } from '../protocol/shared.js';
import type { Transport } from '../protocol/transport.js';
import { Browser } from '../tab/browser.js';
import type { BrowserFacts, GroupFacts } from '../tab/facts.js';
import { BROWSER_HUNG_MS } from '../timing.js';
import { removeFolder } from './profile.js';

/** The browser refuses to create a context, as it does where a policy forbids private windows. */
export class NoContexts extends Error {}

export class BrowserGroup implements GroupFacts {
  readonly pairedWindows = new Set<number>();
  readonly firstWindows = new Mutex();
  private readonly shared: SharedTransport;
  private readonly whole: Connection;
  private members = 0;
  private ending: Promise<void> | undefined;

  /** `facts.release` ends the process, once its last member has left. */
  constructor(
    transport: Transport,
    private readonly facts: BrowserFacts,
  ) {
    this.shared = new SharedTransport(transport);
    this.whole = new Connection(transport);
  }

  get ended(): AbortSignal {
    return this.whole.root.ended;
  }

  get isOpen(): boolean {
    return !this.ending && !this.ended.aborted;
  }

  /** Returns a `Browser` for a new context. The caller starts it. */
  async join(session: Session, environment: BrowserFacts['environment'], signal: AbortSignal): Promise<Browser> {
    this.members++;
    const opening = this.shared
      .branch()
      .then((branch) => ContextTransport.open(branch, {}).catch(() => Promise.reject(new NoContexts())));
    try {
      const context = await abortable(abortable(opening, this.ended), signal);
      const scratch = await mkdtemp(path.join(this.facts.scratch, 'context-'));
      const release = (): Promise<void> => this.leave().then(() => removeFolder(scratch));
      const facts = { ...this.facts, environment, scratch, group: this, release };
      return new Browser(new Connection(context), session, facts);
    } catch (error) {
      opening.then((late) => late.close()).catch(ignore('closing a context'));
      await this.leave();
      throw error;
    }
  }

  /** Ends the process for the last member, or if it is hung, so that a member who retries does not get it again. */
  private async leave(): Promise<void> {
    const responds = (): Promise<unknown> =>
      within(BROWSER_HUNG_MS, userAgentOf(this.whole.root)).catch(ignore('asking whether the browser is there'));
    if (this.members > 1 && (await responds()) && this.members > 1) this.members--;
    else await (this.ending ??= this.facts.release());
  }
}

/** The groups by name. A promise is pending while its launch is under way, and gives undefined if that failed. */
const GROUPS: Resource<Map<string, Promise<BrowserGroup | undefined>>, Host> = { create: () => new Map() };

/**
 * The first caller launches the browser, and passes its group to `announce` once the launch has been checked. Later callers
 * join that group. If the launch fails, the next caller launches for itself, and so gets an error of its own.
 */
export async function inGroup(
  host: Host,
  name: string,
  signal: AbortSignal,
  ways: {
    join(group: BrowserGroup): Promise<Browser>;
    launch(announce: (group: BrowserGroup) => void): Promise<Browser>;
  },
): Promise<Browser> {
  const groups = host.use(GROUPS);
  const forget = (entry: unknown): void => {
    if (groups.get(name) === entry) groups.delete(name);
  };
  for (let known = groups.get(name); known; known = groups.get(name)) {
    const group = await abortable(known, signal);
    if (group?.isOpen) return ways.join(group);
    forget(known);
  }
  let announce: (group?: BrowserGroup) => void = () => undefined;
  const launching = new Promise<BrowserGroup | undefined>((resolve) => (announce = resolve));
  groups.set(name, launching);
  void launching.then((group) =>
    group ? group.ended.addEventListener('abort', () => forget(launching)) : forget(launching),
  );
  return ways.launch(announce).finally(() => announce());
}
