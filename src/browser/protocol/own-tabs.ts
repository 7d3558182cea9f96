// A person's browser as one client may see it: the tabs that it opened, their popups, and nothing else.
import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { within } from '../../contract/deadline.js';
import { ignore } from '../../contract/debug.js';
import { REMOTE_CLOSE_MS } from '../timing.js';
import { TabSelection } from './tab-selection.js';
import { letGo } from './targets.js';
import type { CdpEvent, Transport } from './transport.js';

type Attached = Protocol.Target.AttachedToTargetEvent;

/** The commands to the browser as a whole that cannot reach the person's tabs, cookies or process. */
const HARMLESS: ReadonlySet<string> = new Set([
  'Browser.getVersion',
  'Browser.setPermission',
  'Target.detachFromTarget',
  'Target.setAutoAttach',
]);

export class OwnTabs extends EventEmitter implements Transport {
  /** The open tabs' target ids, by session. */
  private readonly tabs = new Map<string, string>();
  private readonly frames = new Map<string, string>();
  /** Tabs that attached while `createTarget` was pending. The browser announces a tab before it returns its id. */
  private undecided: Attached[] = [];
  private readonly opening = new Set<Promise<unknown>>();
  /** The windows that the client opened, which it may size. */
  private readonly windows = new Set<unknown>();
  private readonly selection: TabSelection;

  constructor(private readonly browser: Transport) {
    super();
    this.selection = new TabSelection(browser);
    browser.on('disconnect', () => this.emit('disconnect'));
    browser.on('event', (event: CdpEvent) => this.onEvent(event));
  }

  hasFrame(frameId: string): boolean {
    return this.hasTab(frameId) || this.frames.has(frameId);
  }

  async send(method: string, params: object, sessionId?: string): Promise<unknown> {
    if (method.startsWith('Input.')) this.selection.beforeInput();
    if (sessionId !== undefined || HARMLESS.has(method)) return this.browser.send(method, params, sessionId);
    if (method === 'Target.createTarget') return this.open(params);
    if (method === 'Target.getTargets') return this.list(params);
    const { targetId, windowId } = params as { targetId?: string; windowId?: number };
    if (this.hasTab(targetId) || this.windows.has(windowId)) return this.browser.send(method, params);
    throw new Error(`${method} would reach beyond this session's tabs.`);
  }

  /** Closes its tabs, also when its client was killed. */
  async close(): Promise<void> {
    const closeAll = async (): Promise<unknown> => {
      await Promise.allSettled(this.opening);
      const closing = [...this.tabs.values()].map((targetId) => this.browser.send('Target.closeTarget', { targetId }));
      return Promise.allSettled(closing);
    };
    await within(REMOTE_CLOSE_MS, closeAll());
    await this.browser.close();
  }

  private hasTab(targetId: string | undefined): boolean {
    return [...this.tabs.values()].some((id) => id === targetId);
  }

  private async open(params: object): Promise<unknown> {
    const creating = this.browser.send('Target.createTarget', params);
    this.opening.add(creating);
    let targetId: string | undefined;
    try {
      ({ targetId } = (await creating) as Protocol.Target.CreateTargetResponse);
      if ((params as Protocol.Target.CreateTargetRequest).newWindow) await this.noteWindowOf(targetId);
      return { targetId };
    } finally {
      this.opening.delete(creating);
      for (const tab of this.undecided.splice(0)) this.onTab(tab, tab.targetInfo.targetId === targetId);
    }
  }

  private async noteWindowOf(targetId: string): Promise<void> {
    const window = await this.browser.send('Browser.getWindowForTarget', { targetId });
    this.windows.add((window as Protocol.Browser.GetWindowForTargetResponse).windowId);
  }

  private async list(params: object): Promise<Protocol.Target.GetTargetsResponse> {
    const all = await this.browser.send('Target.getTargets', params);
    const { targetInfos } = all as Protocol.Target.GetTargetsResponse;
    const pages = targetInfos.filter(({ targetId }) => this.hasTab(targetId));
    // A `tab` target shares no id with its page, so ours are matched by URL. The person's lose their URL and title.
    const places = targetInfos
      .filter(({ type }) => type === 'tab')
      .map((place) => (pages.some(({ url }) => url === place.url) ? place : { ...place, url: '', title: '' }));
    return { targetInfos: [...pages, ...places] };
  }

  private onTab(attached: Attached, isOurs: boolean): void {
    const { sessionId, targetInfo } = attached;
    if (isOurs) {
      this.tabs.set(sessionId, targetInfo.targetId);
      this.emit('event', { method: 'Target.attachedToTarget', params: attached });
    } else if (this.opening.size > 0) this.undecided.push(attached);
    else letGo(this.browser, sessionId);
  }

  private onEvent(event: CdpEvent): void {
    const { method, params, sessionId } = event;
    if (sessionId !== undefined) {
      this.followFrames(event, sessionId);
      this.emit('event', event);
    } else if (method === 'Target.attachedToTarget') {
      const isPopup = this.hasTab((params as Attached).targetInfo.openerId);
      if (isPopup) this.selection.afterPopup().catch(ignore("giving the person's tab back"));
      // A second session with a tab of ours is one that the client has asked for.
      this.onTab(params as Attached, isPopup || this.hasTab((params as Attached).targetInfo.targetId));
    } else if (method === 'Target.detachedFromTarget') {
      const gone = (params as Protocol.Target.DetachedFromTargetEvent).sessionId;
      this.undecided = this.undecided.filter((tab) => tab.sessionId !== gone);
      if (this.tabs.delete(gone)) this.emit('event', event);
      for (const [frameId, owner] of this.frames) if (owner === gone) this.frames.delete(frameId);
    }
  }

  private followFrames({ method, params }: CdpEvent, sessionId: string): void {
    const { frameId, reason } = params as Protocol.Page.FrameDetachedEvent;
    if (method === 'Page.frameAttached') this.frames.set(frameId, sessionId);
    else if (method === 'Page.frameDetached' && reason === 'remove') this.frames.delete(frameId);
  }
}
