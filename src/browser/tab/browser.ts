import { ignore } from '../../contract/debug.js';
import type { Session } from '../../session/session.js';
import type { CdpSession, Connection } from '../protocol/connection.js';
import { Requests } from './interception.js';
import { Condition } from './condition.js';
import { Tab, type TabHost } from './tab.js';
import { tabNotFound } from '../errors.js';
import { autoAttach, createTab, resume, type AttachedTarget, activateTab } from '../protocol/targets.js';
import type { BrowserFacts } from './facts.js';

/** Edge shows its list of downloads as a page. */
const NOT_A_TAB = /^(devtools:|chrome-extension:|edge:\/\/downloads-hub\b)/;

/** What a folder above this one adds to a browser's life. */
export interface BrowserHooks {
  start?(): Promise<void>;
  /** Rejects if calls may no longer use the tab. */
  requireUsable?(tab: Tab): Promise<void>;
  beforeClose?(): Promise<void>;
}

export interface TabOptions {
  newWindow?: boolean;
  /** It is for Sidehand's own use, and no caller hears of it. */
  helper?: boolean;
  /** Work that needs only the browser's process, done while the tab's own starts. */
  meanwhile?: (tab: Tab) => Promise<unknown>;
}

/** One connected browser, which belongs to one session. */
export class Browser implements TabHost {
  readonly cdp: CdpSession;
  readonly changed = new Condition();
  readonly requests: Requests;

  private readonly hooks: BrowserHooks[] = [];
  private readonly unreported = { opened: new Set<Tab>(), closed: new Set<Tab>() };
  private lastSelected: Tab | undefined;
  private readonly byTarget = new Map<string, Tab>();
  /** Tabs that may turn out to be ones that Sidehand itself is opening. */
  private readonly unclaimed = new Set<Tab>();
  private opening = 0;
  private popupAt = -Infinity;
  private closing: Promise<void> | undefined;

  constructor(
    readonly connection: Connection,
    readonly session: Session,
    readonly facts: BrowserFacts,
  ) {
    this.cdp = connection.root;
    this.requests = new Requests(this);
    this.cdp.ended.addEventListener('abort', () => void this.close().catch(ignore('closing a browser that has gone')));
  }

  get alive(): boolean {
    return !this.cdp.ended.aborted;
  }

  get tabs(): Tab[] {
    return [...this.byTarget.values()].filter((tab) => !tab.helper && !this.unclaimed.has(tab));
  }

  get newTabs(): ReadonlySet<Tab> {
    return this.unreported.opened;
  }

  /** The tab that a call last brought to the front. */
  get selected(): Tab | undefined {
    return this.lastSelected;
  }

  get msSincePopup(): number {
    return performance.now() - this.popupAt;
  }

  addHooks(hooks: BrowserHooks): void {
    this.hooks.push(hooks);
  }

  async start(): Promise<void> {
    await Promise.all([
      ...this.hooks.map(async (one) => one.start?.()),
      this.requests.start(),
      autoAttach(this.cdp, ['page'], (target) => this.onAttached(target)),
    ]);
    this.unreported.opened.clear();
  }

  tabOfFrame(frameId: string): Tab | undefined {
    return this.byTarget.get(frameId) ?? [...this.byTarget.values()].find((tab) => tab.frames.has(frameId));
  }

  async requireUsable(tab: Tab): Promise<void> {
    for (const one of this.hooks) await one.requireUsable?.(tab);
  }

  takeTabChanges(visible: (tab: Tab) => boolean): { opened: Tab[]; closed: Tab[] } {
    const opened = [...this.unreported.opened].filter((tab) => visible(tab) || (tab.closed && tab.opener));
    const closed = [...this.unreported.closed];
    this.markReported([...opened, ...closed]);
    this.unreported.closed.clear();
    return { opened, closed };
  }

  /** The caller knows that these tabs have opened. */
  markReported(tabs: Tab[]): void {
    for (const tab of tabs) this.unreported.opened.delete(tab);
  }

  select(tab: Tab): Promise<void> {
    this.lastSelected = tab;
    return activateTab(this.cdp, tab.targetId);
  }

  /** A blank tab in the background. */
  async openTab({
    newWindow = this.byTarget.size === 0 && !this.facts.guest,
    helper,
    meanwhile,
  }: TabOptions = {}): Promise<Tab> {
    this.opening++;
    try {
      const targetId = await createTab(this.cdp, newWindow);
      const tab = this.byTarget.get(targetId);
      if (!tab) throw tabNotFound('The new tab closed at once.');
      if (helper) tab.markAsHelper();
      this.unreported.opened.delete(tab);
      this.unclaimed.delete(tab);
      await Promise.all([tab.ready, meanwhile?.(tab)]);
      return tab;
    } finally {
      if (--this.opening === 0) this.unclaimed.clear();
    }
  }

  close(): Promise<void> {
    // Deferred, because closing the connection calls this again.
    return (this.closing ??= Promise.resolve().then(async () => {
      for (const one of this.hooks) await one.beforeClose?.();
      await this.facts.release();
      await this.connection.close();
    }));
  }

  private onAttached({ cdp, info: targetInfo, paused }: AttachedTarget): void {
    if (targetInfo.subtype || NOT_A_TAB.test(targetInfo.url) || this.byTarget.has(targetInfo.targetId)) {
      return resume(cdp);
    }
    const opener = this.byTarget.get(targetInfo.openerId ?? '');
    const tab = new Tab(this, cdp, targetInfo, opener, paused);
    this.byTarget.set(targetInfo.targetId, tab);
    this.unreported.opened.add(tab);
    if (opener) this.popupAt = performance.now();
    opener?.record({ kind: 'popup_opened', tabId: tab.id });
    if (this.opening > 0 && !opener) this.unclaimed.add(tab);
    cdp.ended.addEventListener('abort', () => {
      this.byTarget.delete(targetInfo.targetId);
      // A tab that opened only to start a download is not worth reporting.
      const fleeting = tab.frames.main.documents === 0 && this.unreported.opened.delete(tab);
      if (!fleeting && !tab.helper) this.unreported.closed.add(tab);
      this.changed.notify();
    });
    this.changed.notify();
  }
}
