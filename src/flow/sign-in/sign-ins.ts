import { Mutex } from 'async-mutex';
import { SidehandError } from '../../contract/errors.js';
import type { Tab } from '../../library/tab.js';
import type { Client } from '../../tools/client.js';
import { MAIN_SITE } from '../file/flow.js';
import { explained } from '../steps/explain.js';
import { SiteMessages } from '../commit/site-messages.js';

/** Ends the whole run: every other row would go the same way. */
export class RunStop extends SidehandError {
  constructor(message: string, hint: string) {
    super('expectation_failed', message, hint);
  }
}

/** What a worker has after signing in. */
export interface SignIn {
  /** What `read` steps in the setup gave. */
  read: Record<string, string>;
  /** Set where it is shared. */
  id?: string;
}

export interface SignInRequest {
  site: string;
  tab: Tab;
  /** The sign-in that the worker had, which has expired. */
  stale?: SignIn;
  asksPerson: boolean;
  signIn(): Promise<SignIn>;
  /** The worker has been closed, so its failure says nothing of the sign-in. */
  isCancelled(): boolean;
}

/** The sign-ins of a run. They take turns until one has worked, and none follows one that failed, so a wrong password is tried only once. */
export class SignIns {
  private readonly turns = new Mutex();
  private readonly sharedMessages = new Map<string, SiteMessages>();
  private failure: RunStop | undefined;
  /** The shared sign-in of each site. */
  private readonly latest = new Map<string, SignIn>();
  /** The sites whose latest sign-in has worked, so that its password is known to be right. */
  private readonly proven = new Set<string>();
  private isProfileTaken = false;
  private endFirst = (): void => undefined;
  /** Resolves when the first sign-in has ended, either way. */
  private readonly firstEnded = new Promise<void>((resolve) => (this.endFirst = resolve));

  constructor(
    private readonly client: Client,
    readonly isShared: boolean,
    /** All workers are in the person's own browser, so they have one set of cookies, and none is ever copied. */
    private readonly inOwnBrowser = false,
  ) {}

  /** The messages of a worker's session. A profile's may have some left over from an earlier run. */
  messagesFor(site: string, isKept: boolean): SiteMessages {
    const messages = this.sharedMessages.get(site) ?? new SiteMessages(isKept);
    if (this.isShared) this.sharedMessages.set(site, messages);
    return messages;
  }

  /** Only one browser can have a named profile open. The others get a copy of its sign-in. */
  takeProfile(): boolean {
    const isFree = !this.isShared || !this.isProfileTaken;
    this.isProfileTaken = true;
    return isFree;
  }

  /** For a worker that cannot go first, as another has the profile. */
  afterFirst(): Promise<void> {
    return this.firstEnded;
  }

  /** The worker with the profile got no browser, so nobody can sign in. */
  abandon(error: unknown): void {
    if (this.latest.size === 0) this.failure ??= new RunStop(explained(error), '');
    this.endFirst();
  }

  async obtain(request: SignInRequest): Promise<SignIn> {
    const inTurn = (): Promise<SignIn> => this.inTurn(request).finally(this.endFirst);
    const mayOverlap = (): boolean =>
      !this.isShared && !this.failure && !request.stale && !request.asksPerson && this.proven.has(request.site);
    const alone = await this.turns.runExclusive(() => (mayOverlap() ? undefined : inTurn()));
    // A site that cannot take several at once gets this one again, by itself.
    return (
      alone ??
      request.signIn().catch((error: unknown) => {
        if (request.isCancelled()) throw error;
        return this.turns.runExclusive(inTurn);
      })
    );
  }

  async forget(sites: Iterable<string> = this.latest.keys()): Promise<void> {
    for (const site of sites) {
      const id = this.latest.get(site)?.id;
      if (id) await this.client.call('browser_share_sign_in', { action: 'forget', sign_in_id: id });
    }
  }

  private async inTurn(request: SignInRequest): Promise<SignIn> {
    const { site, tab, stale } = request;
    if (this.failure) throw this.failure;
    const latest = this.latest.get(site);
    if (latest && latest !== stale) {
      const { id } = latest;
      if (id) await tab.tools.call('browser_share_sign_in', { action: 'apply', sign_in_id: id }, 'accept');
      return latest;
    }
    try {
      const signIn = await request.signIn();
      this.proven.add(site);
      if (!this.isShared) return signIn;
      const copy = this.inOwnBrowser ? undefined : await tab.tools.call('browser_share_sign_in', { action: 'copy' });
      await this.forget([site]);
      const shared = { ...signIn, id: copy?.sign_in_id };
      this.latest.set(site, shared);
      return shared;
    } catch (error) {
      if (request.isCancelled()) throw error;
      this.failure = error instanceof RunStop ? error : new RunStop(explained(error), '');
      if (site !== MAIN_SITE) this.failure.message = `In ${site}: ${this.failure.message}`;
      throw this.failure;
    }
  }
}
