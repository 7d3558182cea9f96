import { ignore } from '../../contract/debug.js';
import { newHandle } from '../../session/handles.js';
import { Lock } from '../../session/lock.js';
import type { CdpSession } from '../protocol/connection.js';
import { FreezeWatch } from './freeze.js';
import { Traffic } from './traffic.js';
import type { Dialog } from './dialog.js';
import { Frames, type Frame } from './frames.js';
import { pageOf } from '../page/locate/address.js';
import { preloadPageCode } from './page-code.js';
import { PRINT_SCRIPT } from './print.js';
import { runInEachDocument } from '../protocol/print.js';
import { Refs } from './refs.js';
import {
  emulateFocus,
  interceptFileChoosers,
  keepRendering,
  onCrash,
  onDialogs,
  onFileChooser,
  onPopupRequested,
  type ScriptDialog,
  requestClose,
} from '../protocol/page.js';
import { autoAttach, destroyTab, resume, titleOf, type TargetInfo } from '../protocol/targets.js';
import type { Session } from '../../session/session.js';
import type { Condition } from './condition.js';
import { applyEnvironment } from './environment.js';
import { RequestLog } from './request-log.js';
import { EventLog, type Mark, type TabEvent } from './event-log.js';
import { STAY_UNSELECTED_SCRIPT } from './stay-unselected.js';
import { ownsTabs, type BrowserFacts } from './facts.js';
import { FRAME_CHECK_MS, TAB_IDLE_MS } from '../timing.js';

/** Once frames are attached, these start paused as well, until their own session resumes them. A worklet was once `other`. */
const WORKER_TYPES = ['worker', 'worklet', 'other'];

/** A browser, as its tabs know it. */
export interface TabHost {
  readonly cdp: CdpSession;
  readonly session: Session;
  readonly facts: BrowserFacts;
  /** Notified whenever the state of the browser, or of a tab in it, changes. */
  readonly changed: Condition;
  readonly alive: boolean;
  readonly requests: { follow(cdp: CdpSession): void };
  /** The tabs that callers see. */
  readonly tabs: Tab[];
  /** Those that have opened since the caller was last told, closed ones included. */
  readonly newTabs: ReadonlySet<Tab>;
  tabOfFrame(frameId: string): Tab | undefined;
  /** The tabs that opened or closed since this was last called. One that is not `visible` yet stays for later. */
  takeTabChanges(visible: (tab: Tab) => boolean): { opened: Tab[]; closed: Tab[] };
  /** Rejects if calls may no longer use the tab. */
  requireUsable(tab: Tab): Promise<void>;
}

/** What happened in a tab since the caller was last told. */
export interface Unreported {
  /** `page`: a new document. `route`: a new path in the same one. `address`: only the query or the fragment changed. */
  navigation?: 'page' | 'route' | 'address';
  blockedUrl?: string;
}

/** The one owner of a tab's state. Other folders read it, follow its `events`, and change it through its methods. */
export class Tab {
  readonly id = newHandle('t');
  readonly targetId: string;
  readonly lock = new Lock('this tab');
  readonly frames: Frames;
  readonly freeze = new FreezeWatch();
  readonly traffic: Traffic;
  readonly requestLog: RequestLog;
  /** Its events are coming in. */
  readonly ready: Promise<void>;

  private readonly log = new EventLog();
  private reported: Mark = 0;
  private idleTimer: NodeJS.Timeout | undefined;
  private frameCheck: NodeJS.Timeout | undefined;
  private currentRefs = new Refs();
  private openDialogs: Dialog[] = [];
  private readonly is = { helper: false, crashed: false, closing: false, awake: false };

  constructor(
    readonly browser: TabHost,
    readonly cdp: CdpSession,
    info: TargetInfo,
    readonly opener: Tab | undefined,
    isNew: boolean,
  ) {
    const changed = (): void => browser.changed.notify();
    this.targetId = info.targetId;
    this.traffic = new Traffic(info.targetId, browser.session, changed, opener?.traffic);
    this.requestLog = new RequestLog(browser.session.control);
    this.frames = new Frames(info.targetId, cdp, { changed, navigated: (...event) => this.onNavigated(...event) });
    if (!isNew) Object.assign(this.frames.main, { url: info.url, documents: 1 });
    onDialogs(cdp, { opened: (dialog) => this.onDialog(dialog), closed: (accepted) => this.onDialogClosed(accepted) });
    onCrash(cdp, (crashed) => this.onCrashed(crashed));
    this.ready = this.follow(cdp, info);
  }

  get url(): string {
    return this.frames.main.url || 'about:blank';
  }

  get closed(): boolean {
    return this.cdp.ended.aborted;
  }

  /** For Sidehand's own use: no caller hears of it. */
  get helper(): boolean {
    return this.is.helper;
  }

  get crashed(): boolean {
    return this.is.crashed;
  }

  /** It was asked to close, and may be asking the person first. */
  get closing(): boolean {
    return this.is.closing;
  }

  get events(): Omit<EventLog, 'add'> {
    return this.log;
  }

  get unreported(): Unreported {
    const { log, reported } = this;
    const moves = log.since(reported, 'navigated');
    const within = moves.length > 0 ? 'route' : log.latest(reported, 'url_changed') && 'address';
    return {
      navigation: moves.some(({ newDocument }) => newDocument) ? 'page' : within,
      blockedUrl: log.latest(reported, 'url_blocked')?.url,
    };
  }

  /** The refs of the current snapshot. */
  get refs(): Refs {
    return this.currentRefs;
  }

  /** In the order that they must be answered. */
  get dialogs(): readonly Dialog[] {
    return this.openDialogs;
  }

  get dialog(): Dialog | undefined {
    return this.openDialogs[0];
  }

  get sessions(): CdpSession[] {
    return [...new Set(this.frames.all.map((frame) => frame.cdp))];
  }

  /** From the browser's process, so it works while the page is frozen. */
  title(): Promise<string> {
    return titleOf(this.browser.cdp, this.targetId);
  }

  record(event: TabEvent): void {
    this.log.add(event);
    if (event.kind === 'download_started') this.traffic.unshownSince = undefined;
    this.browser.changed.notify();
  }

  markReported(): void {
    this.reported = this.log.mark();
  }

  markAsHelper(): void {
    this.is.helper = true;
  }

  /** Makes the older refs stale. */
  startSnapshot(): void {
    this.currentRefs = new Refs();
  }

  /** A navigation is about to be sent. From now the tab counts as loading, before the browser says so. */
  expectNavigation(): void {
    const { browser } = this;
    const mayEnd = (): boolean => browser.facts.owned && browser.tabs.every(({ dialog }) => !dialog);
    const { progress } = this.frames.main;
    if ((progress === 'idle' || progress === 'parsing') && !this.crashed) this.freeze.beforeLeaving(this.cdp, mayEnd);
    this.frames.main.advance('idle');
    this.frames.main.advance('asked');
  }

  /** A navigation that a dialog held up counts as beginning now. */
  resumeNavigation(): void {
    const { main } = this.frames;
    if (main.progress !== 'idle') main.progressSince = performance.now();
  }

  /** Closes it as a person would: its page may ask first. */
  requestClose(): void {
    this.is.closing = true;
    requestClose(this.cdp);
  }

  /** Closes it without asking its page. */
  destroy(): void {
    destroyTab(this.browser.cdp, this.targetId);
  }

  /** A tab that is unselected or out of sight draws no frames and drops input. This keeps it going as if it were in front. */
  wake(): void {
    const { facts, tabs } = this.browser;
    if (this.is.awake) return;
    if (!facts.owned || tabs.length > 1 || tabs[0] !== this) return this.keepDrawing();
    // That costs a copy of every frame, so a browser's only tab gets it only once its window is seen to have stopped.
    if (!facts.headless) this.frameCheck = setTimeout(() => void this.checkFrames(), FRAME_CHECK_MS);
  }

  /** After a call: a person's tab is left as it was found. */
  rest(): void {
    for (const world of this.frames.worlds) world.releaseHandles();
    this.refs.prune();
    clearTimeout(this.idleTimer);
    clearTimeout(this.frameCheck);
    if (ownsTabs(this.browser.facts)) {
      this.idleTimer = setTimeout(() => this.onIdle(), TAB_IDLE_MS).unref();
      return;
    }
    this.is.awake = false;
    emulateFocus(this.cdp, false);
    keepRendering(this.cdp, false);
  }

  addDialog(dialog: Omit<Dialog, 'id'>): Dialog {
    const added = { ...dialog, id: newHandle('d') };
    this.openDialogs.push(added);
    this.record({ kind: 'dialog_opened', dialog: added });
    return added;
  }

  removeDialogs(which: (dialog: Dialog) => boolean): void {
    this.openDialogs = this.openDialogs.filter((dialog) => !which(dialog));
    this.browser.changed.notify();
  }

  /** A new target stays paused until it is followed, so that nothing it does is missed. */
  private async follow(cdp: CdpSession, info: TargetInfo): Promise<void> {
    const { facts } = this.browser;
    onPopupRequested(cdp, () => this.record({ kind: 'popup_requested' }));
    onFileChooser(cdp, (frameId, backendNodeId) =>
      this.record({ kind: 'file_chooser', frame: this.frames.ensure(frameId, cdp), backendNodeId }),
    );
    const following = this.frames.follow(cdp, info.targetId, info.parentFrameId);
    this.traffic.follow(cdp);
    this.requestLog.follow(cdp);
    if (facts.environment) applyEnvironment(cdp, facts.environment, cdp === this.cdp);
    autoAttach(cdp, ['iframe', ...WORKER_TYPES], (child) => {
      if (child.info.type === 'iframe') return void this.follow(child.cdp, child.info);
      if (child.info.type === 'worker') this.traffic.follow(child.cdp, true);
      resume(child.cdp);
    }).catch(ignore('setting up a tab'));
    if (facts.headless) interceptFileChoosers(cdp, true);
    if (ownsTabs(facts)) emulateFocus(cdp, true);
    if (ownsTabs(facts)) runInEachDocument(cdp, PRINT_SCRIPT);
    if (facts.guest) runInEachDocument(cdp, STAY_UNSELECTED_SCRIPT);
    this.browser.requests.follow(cdp);
    resume(cdp);
    if (ownsTabs(facts) && cdp === this.cdp) preloadPageCode(cdp, info.targetId);
    await following.catch(ignore('following a tab'));
  }

  private keepDrawing(): void {
    this.is.awake = true;
    emulateFocus(this.cdp, true);
    keepRendering(this.cdp, true);
  }

  private async checkFrames(): Promise<void> {
    const world = this.frames.main.knownWorld;
    if ((await world?.call('drawsFrames').catch(ignore('asking whether a page draws'))) === false) this.keepDrawing();
    else if (this.lock.isHeld) this.frameCheck?.refresh();
  }

  private onIdle(): void {
    if (this.lock.isHeld || this.closed) return;
    for (const world of this.frames.worlds)
      world.call('hideValidationBubble').catch(ignore('hiding a validation bubble'));
  }

  private onNavigated(frame: Frame, sameDocument: boolean, previousUrl: string): void {
    const { url } = frame;
    if (frame !== this.frames.main) {
      if (sameDocument) return;
      this.refs.noteReloaded(frame);
      this.record({ kind: 'frame_navigated', frame });
    } else if (!sameDocument || pageOf(url) !== pageOf(previousUrl)) {
      // Within one document, the page judges each ref by whether its view is as it was.
      if (!sameDocument) this.startSnapshot();
      // Made while the document is parsed, the world is ready when the call that is waiting needs it.
      if (this.lock.isHeld) frame.world().catch(ignore("starting a document's world"));
      if (!sameDocument) this.openDialogs = this.openDialogs.filter(({ kind }) => kind !== 'sign_in');
      this.record({ kind: 'navigated', url, newDocument: !sameDocument });
    } else if (url !== previousUrl) this.record({ kind: 'url_changed', url });
  }

  private onDialog(dialog: ScriptDialog): void {
    const { kind, message, url } = dialog;
    this.addDialog({
      kind,
      message: kind === 'beforeunload' ? 'Leave the page? Changes may not be saved.' : message,
      url,
      answer: ({ accept, text }) => dialog.answer(accept, text),
    });
  }

  private onDialogClosed(accepted: boolean): void {
    const closed = this.openDialogs.find(({ kind }) => kind !== 'sign_in');
    if (closed?.kind === 'beforeunload') {
      this.is.closing &&= accepted;
      if (!this.is.closing)
        this.frames.main.advance(
          accepted ? (this.frames.main.progress === 'idle' ? 'asked' : this.frames.main.progress) : 'idle',
        );
    }
    this.removeDialogs((dialog) => dialog === closed);
  }

  private onCrashed(crashed: boolean): void {
    this.is.crashed = crashed;
    if (crashed) {
      this.openDialogs = [];
      this.is.awake = false;
      this.frames.main.advance('idle');
    }
    this.browser.changed.notify();
    if (crashed) for (const frame of this.frames.all) frame.endDocument();
  }
}
