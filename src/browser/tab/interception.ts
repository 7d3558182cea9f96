import { ignore } from '../../contract/debug.js';
import type { CdpSession } from '../protocol/connection.js';
import {
  bypassServiceWorkers,
  intercept,
  onAuthChallenge,
  onPaused,
  type AuthChallenge,
  type Interception,
  type PausedRequest,
} from '../protocol/fetch.js';
import { ownsTabs } from './facts.js';
import type { Tab, TabHost } from './tab.js';

/** The clipboard API needs a secure origin. This one is served by Sidehand, and never asked of the network. */
export const CLIPBOARD_PAGE = 'https://clipboard.sidehand.invalid/';

/** Decides about a tab's document as its response arrives, or fails to. */
export type ResponseRule = (response: PausedRequest) => 'save' | 'drop' | 'show';

/** Stands between a browser and the network: holds it to the allowed origins, asks for sign-ins, and saves documents. */
export class Requests {
  private readonly rules = new Map<Tab, ResponseRule>();
  /** Requests that were given the proxy's password. Being asked again means that it is wrong. */
  private readonly triedProxy = new Set<string>();

  /** Where others have tabs in the browser, each tab and frame is intercepted by itself, and theirs never wait for us. */
  private readonly isByTab: boolean;
  private readonly followed = new Set<CdpSession>();

  constructor(private readonly browser: TabHost) {
    this.isByTab = browser.facts.guest === true || browser.facts.group !== undefined;
    if (!this.isByTab) this.listen(browser.cdp);
  }

  async start(): Promise<void> {
    if (!this.isByTab) return intercept(this.browser.cdp, this.wanted);
    await Promise.all([...this.followed].map((cdp) => intercept(cdp, this.wanted).catch(ignore('intercepting a tab'))));
  }

  /** For each tab and cross-site frame, before it runs. */
  follow(cdp: CdpSession): void {
    if (!this.isByTab) return;
    const { facts, session } = this.browser;
    this.followed.add(cdp);
    cdp.ended.addEventListener('abort', () => this.followed.delete(cdp));
    this.listen(cdp);
    intercept(cdp, this.wanted).catch(ignore('intercepting a tab'));
    // A service worker's requests are no tab's, and a person's browser has no other fence.
    if (facts.guest && session.host.policy.limitsOrigins) bypassServiceWorkers(cdp).catch(ignore('fencing a tab'));
  }

  /** For a tab of Sidehand's own that answers its requests itself. */
  leave(cdp: CdpSession): void {
    this.followed.delete(cdp);
  }

  /** Applies a rule to the documents of a tab and its popups while `work` runs. */
  async withRule<T>(tab: Tab, rule: ResponseRule, work: () => Promise<T>): Promise<T> {
    this.rules.set(tab, rule);
    try {
      await this.start();
      return await work();
    } finally {
      this.rules.delete(tab);
      this.start().catch(ignore('starting to intercept'));
    }
  }

  private get wanted(): Interception {
    const { facts, session } = this.browser;
    const everything = session.host.policy.limitsOrigins || facts.proxyCredentials !== undefined;
    return {
      // Only a request that was paused can have its sign-in answered.
      requests: everything ? 'all' : ownsTabs(facts) ? 'documents' : 'none',
      // Not documents alone: a service worker fetches one as it would any other resource.
      responses: this.rules.size > 0,
      signIns: ownsTabs(facts),
    };
  }

  private listen(cdp: CdpSession): void {
    onPaused(cdp, (paused, stage) => {
      if (this.isByTab && !this.followed.has(cdp)) return;
      if (stage === 'request') this.onRequest(paused);
      else this.onResponse(paused);
    });
    onAuthChallenge(cdp, (challenge) => this.onChallenge(challenge));
  }

  private onRequest(request: PausedRequest): void {
    const { facts, session } = this.browser;
    const { frameId } = request;
    const tab = this.browser.tabOfFrame(frameId);
    // In a person's browser, the tabs that no call has looked into are theirs.
    const theirs =
      !ownsTabs(facts) && !(tab?.frames.main.knownWorld ?? tab?.opener?.frames.main.knownWorld ?? tab?.helper);
    const ours = tab?.helper && request.url === CLIPBOARD_PAGE;
    if (ours && this.isByTab) return request.serveEmpty();
    if (theirs || ours || session.host.policy.allowsUrl(request.url)) return request.resume();
    if (tab && request.isDocument && frameId === tab.targetId)
      (tab.opener && !tab.frames.main.documents ? tab.opener : tab).record({ kind: 'url_blocked', url: request.url });
    request.block();
  }

  /** The tab whose next document this is, if it is one. A service worker's requests come from no frame. */
  private tabAwaiting({ frameId, isDocument, url }: PausedRequest): Tab | undefined {
    const asker = this.browser.tabOfFrame(frameId);
    if (asker) return isDocument ? asker : undefined;
    return [...this.rules.keys(), ...this.browser.tabs].find(({ frames }) =>
      frames.all.some(({ progress, requestedUrl }) => progress !== 'idle' && requestedUrl === url),
    );
  }

  private onResponse(response: PausedRequest): void {
    const tab = this.tabAwaiting(response);
    const rule = tab && (this.rules.get(tab) ?? (tab.opener && this.rules.get(tab.opener)));
    const decision = rule?.(response);
    if (decision === 'drop') response.block();
    else if (decision === 'save') response.save();
    else response.resume();
  }

  private onChallenge(challenge: AuthChallenge): void {
    const { facts } = this.browser;
    const { requestId, frameId } = challenge;
    if (challenge.fromProxy && facts.proxyCredentials) {
      const again = this.triedProxy.delete(requestId);
      if (!again) this.triedProxy.add(requestId);
      return challenge.respond(again ? undefined : facts.proxyCredentials);
    }
    const tab = this.browser.tabOfFrame(frameId);
    if (!tab || tab.helper) return challenge.respond();
    // A listener may answer before addDialog has returned.
    const remove = (): void => tab.removeDialogs((one) => one.showInWindow === showInWindow);
    const showInWindow = (): void => {
      remove();
      challenge.passOn();
    };
    tab.addDialog({
      kind: 'sign_in',
      message: `Sign in to ${challenge.origin}${challenge.realm ? ` (${challenge.realm})` : ''}`,
      url: challenge.origin,
      answer: ({ accept, username, text }) => {
        remove();
        return Promise.resolve(challenge.respond(accept ? { username, password: text } : undefined));
      },
      showInWindow,
    });
  }
}
