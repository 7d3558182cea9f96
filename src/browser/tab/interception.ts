import type { Tab, TabHost } from './tab.js';
import { intercept, onAuthChallenge, onPaused, type AuthChallenge, type PausedRequest } from '../protocol/fetch.js';

/** The clipboard API needs a secure origin. This one is served by Sidehand, and never asked of the network. */
export const CLIPBOARD_PAGE = 'https://clipboard.sidehand.invalid/';

/** Decides about a tab's document as its response arrives, or fails to. */
export type ResponseRule = (response: PausedRequest) => 'save' | 'drop' | 'show';

/** Stands between a browser and the network: holds it to the allowed origins, asks for sign-ins, and saves documents. */
export class Requests {
  private readonly rules = new Map<Tab, ResponseRule>();
  /** Requests that were given the proxy's password. Being asked again means that it is wrong. */
  private readonly triedProxy = new Set<string>();

  constructor(private readonly browser: TabHost) {
    onPaused(browser.cdp, (paused, stage) => (stage === 'request' ? this.onRequest(paused) : this.onResponse(paused)));
    onAuthChallenge(browser.cdp, (challenge) => this.onChallenge(challenge));
  }

  async start(): Promise<void> {
    const { cdp, facts, session } = this.browser;
    const everything = session.host.policy.limitsOrigins || facts.proxyCredentials !== undefined;
    await intercept(cdp, {
      // Only a request that was paused can have its sign-in answered.
      requests: everything ? 'all' : facts.owned ? 'documents' : 'none',
      // Not documents alone: a service worker fetches one as it would any other resource.
      responses: this.rules.size > 0,
      signIns: facts.owned,
    });
  }

  /** Applies a rule to the documents of a tab and its popups while `work` runs. */
  async withRule<T>(tab: Tab, rule: ResponseRule, work: () => Promise<T>): Promise<T> {
    this.rules.set(tab, rule);
    try {
      await this.start();
      return await work();
    } finally {
      this.rules.delete(tab);
      this.start().catch(() => undefined);
    }
  }

  private onRequest(request: PausedRequest): void {
    const { facts, session } = this.browser;
    const { frameId } = request;
    const tab = this.browser.tabOfFrame(frameId);
    // In a person's browser, the tabs that no call has looked into are theirs.
    const theirs = !facts.owned && !(tab?.frames.main.knownWorld ?? tab?.opener?.frames.main.knownWorld ?? tab?.helper);
    const ours = tab?.helper && request.url === CLIPBOARD_PAGE;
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
