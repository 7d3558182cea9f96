// Follows a person through the tabs and frames of a browser, and ties what the site does to the step that caused it.
import { readFileSync } from 'node:fs';
import { CHANNEL, type PointingReport, type Report } from '../../browser/page/demonstration/reports.js';
import type { CdpSession } from '../../browser/protocol/connection.js';
import { callOnNode, goBackTo, listenToPerson, pathOfFile } from '../../browser/protocol/demonstration.js';
import { evaluateHandle } from '../../browser/protocol/runtime.js';
import type { TrackedRequest } from '../../browser/requests/request.js';
import type { Browser } from '../../browser/tab/browser.js';
import type { Dialog } from '../../browser/tab/dialog.js';
import type { Mark } from '../../browser/tab/event-log.js';
import { isDownloadDue } from '../../browser/tab/loading.js';
import type { Tab } from '../../browser/tab/tab.js';
import { DEMONSTRATION_ANSWER_MS } from '../../browser/timing.js';
import { within } from '../../contract/deadline.js';
import { ignore } from '../../contract/debug.js';
import { packageFile } from '../../contract/package.js';
import { foldSpace } from '../../contract/text.js';
import { HTTP_SECRET, type DraftStep, type HttpSignIn, type Shown } from '../draft/step.js';
import { Notes } from './notes.js';

/** A navigation this soon after a click is taken for the page's `history.back()`, which looks like the Back button. */
const SCRIPTED_BACK_MS = 500;

/** A document of a tab, in which the page code listens. */
export interface Listener {
  tab: Tab;
  page: CdpSession;
  context: number;
}

export class Demonstration {
  /** Resolves when the person has closed the browser. */
  readonly closed: Promise<void>;

  readonly notes: Notes;
  /** Set by the bar. */
  onPointing: ((report: PointingReport, from: Listener) => void) | undefined;
  onDocument: ((listener: Listener) => void) | undefined;
  onReport: (() => void) | undefined;

  private httpSignIn: HttpSignIn | undefined;
  private readonly source = readFileSync(packageFile('dist/demonstration.js'), 'utf8');
  private readonly marks = new Map<Tab, Mark>();
  private readonly pages = new Set<CdpSession>();
  private documents: Listener[] = [];
  /** Tabs that Undo is taking back, whose next navigation is no step. */
  private readonly goingBack = new Set<Tab>();
  /** For each page, the context of the document that the person last acted in. */
  private readonly actedIn = new Map<CdpSession, number>();
  private readonly pending: Promise<unknown>[] = [];
  private readonly writes: TrackedRequest[] = [];
  private readonly stop = new AbortController();
  private hasBegun = false;
  private actedAt = -Infinity;

  /** `list` is called with each step's title as it is recorded. */
  constructor(
    private readonly browser: Browser,
    list: (line: string) => void,
  ) {
    this.notes = new Notes(browser.session.host.secrets, (line) => void (this.hasBegun && list(line)));
    const isOver = (): boolean => {
      this.catchUp();
      return browser.tabs.length === 0;
    };
    const ended = AbortSignal.any([browser.cdp.ended, this.stop.signal]);
    this.closed = browser.changed.until(isOver, ended).then(() => undefined, ignore('following the person'));
  }

  /** Calls `open` to load the first page once the listeners are in place. */
  async begin(open: () => Promise<unknown>): Promise<void> {
    await Promise.all(this.pending);
    await open();
    this.hasBegun = true;
    this.catchUp();
  }

  /** Gives the site a moment to answer the last step. */
  async finish(): Promise<Shown> {
    const { browser } = this;
    const isAnswered = (): boolean =>
      this.writes.every(({ isOpen, kind }) => !isOpen || kind !== 'write') &&
      browser.tabs.every((tab) => tab.frames.main.progress === 'idle' && !isDownloadDue(tab));
    await browser.changed
      .until(isAnswered, browser.cdp.ended, DEMONSTRATION_ANSWER_MS)
      .catch(ignore('the last answer'));
    for (const listener of this.listeners) this.call(listener, 'flush()');
    await within(DEMONSTRATION_ANSWER_MS, Promise.all(this.pending));
    this.catchUp();
    this.stop.abort();
    return { steps: this.notes.finish(), doubts: this.notes.doubts };
  }

  get listeners(): Listener[] {
    return this.documents.filter(({ page }) => !page.ended.aborted);
  }

  /** The top document of the tab that the person last worked in. */
  get inFront(): Listener | undefined {
    const { listeners } = this;
    const tab = this.notes.latest()?.step.tab;
    return listeners.find((one) => one.tab.id === tab) ?? listeners[0];
  }

  /** Calls a method of the page's `DemonstrationApi`. */
  call({ page, context }: Listener, expression: string): void {
    this.settle(evaluateHandle(page, `demonstration.${expression}`, { contextId: context }));
  }

  /** Takes back the last step. If that only opened a page, the tab goes back too. */
  undo(): DraftStep | undefined {
    this.catchUp();
    const step = this.notes.undo();
    const tab = this.browser.tabs.find(({ id }) => id === step?.tab);
    if (step && tab && !step.wrote && step.ledTo === tab.url && step.url !== tab.url) {
      this.goingBack.add(tab);
      this.settle(goBackTo(tab.cdp, step.url).then((isGoing) => isGoing || this.goingBack.delete(tab)));
    }
    return step;
  }

  /** Tracks work for `finish` to wait on. It fails if its page has closed, which is harmless. */
  private settle(work: Promise<unknown>): void {
    this.pending.push(work.catch(ignore('asking a page')));
  }

  private catchUp(): void {
    for (const tab of this.browser.tabs.filter(({ opener }) => !opener?.helper)) {
      for (const page of tab.sessions) if (!this.pages.has(page)) this.listen(tab, page);
      const events = tab.events.since(this.marks.get(tab) ?? tab.events.mark());
      this.marks.set(tab, tab.events.mark());
      if (this.hasBegun && tab.dialog?.showInWindow) this.passOnSignIn(tab, tab.dialog);
      const moves = events.filter((event) => event.kind === 'navigated' || event.kind === 'url_changed');
      if (moves.some((event) => event.kind === 'navigated' && event.newDocument)) this.notes.forgetViews(tab.id);
      // A tab that is opened at an address starts loading before it is listened to, so add that navigation here.
      if (this.hasBegun && !tab.opener && !this.notes.latest(tab.id) && moves.length > 0 && /^https?:/.test(tab.url))
        this.notes.add({ action: 'navigate', to: tab.url }, { tab: tab.id, url: tab.url });
      const note = this.notes.latest(tab.id);
      if ((moves.length > 0 && this.goingBack.delete(tab)) || !note) continue;
      for (const event of events) {
        const { step } = note;
        if (event.kind === 'navigated' || event.kind === 'url_changed') step.ledTo = event.url;
        else if (event.kind === 'popup_opened') step.openedTabs = [...(step.openedTabs ?? []), event.tabId];
        else if (event.kind === 'dialog_opened' && event.dialog.kind === 'alert')
          this.notes.shown([{ text: foldSpace(event.dialog.message), notice: true }], tab.id);
        else if (event.kind === 'download_started' && step.action === 'click' && note === this.notes.latest())
          note.step = { ...step, action: 'download', openedTabs: undefined };
      }
    }
  }

  private passOnSignIn(tab: Tab, dialog: Dialog): void {
    // The user name is filled in when a request goes out with it.
    this.httpSignIn = { origin: dialog.url, secret: HTTP_SECRET };
    const step = this.notes.latest(tab.id)?.step;
    if (step) step.httpSignIn = this.httpSignIn;
    dialog.showInWindow?.();
  }

  private listen(tab: Tab, page: CdpSession): void {
    this.pages.add(page);
    if (page === tab.cdp) tab.traffic.onPossibleWrite = (write) => this.onWrite(tab, write);
    const listening = listenToPerson(page, CHANNEL, this.source, {
      worldCreated: (context) => {
        const listener = { tab, page, context };
        this.documents.push(listener);
        this.onDocument?.(listener);
      },
      worldsGone: (context) => {
        this.documents = this.documents.filter((one) => one.page !== page || (context ?? one.context) !== one.context);
      },
      message: (json, context) => this.onMessage(json, { tab, page, context }),
      dialogClosed: (accepted, text) => {
        this.actedAt = performance.now();
        const step = this.notes.latest(tab.id)?.step;
        // The text that was given to a prompt outlasts a confirm that follows it.
        if (!step || typeof step.dialog === 'object') return;
        if (text !== undefined) step.dialog = { accept: text };
        else step.dialog = accepted ? 'accept' : 'dismiss';
      },
      ownNavigation: (frameId, url) => {
        this.catchUp();
        const isScripted =
          performance.now() - this.actedAt < SCRIPTED_BACK_MS && this.notes.latest()?.step.action === 'click';
        const isFirstOfPopup = tab.opener && tab.frames.main.documents === 0;
        if (frameId !== tab.targetId || isScripted || isFirstOfPopup || !/^https?:/.test(url)) return;
        if (!this.goingBack.has(tab)) this.notes.add({ action: 'navigate', to: url }, { tab: tab.id, url: tab.url });
      },
      signedInAs: (username) => {
        if (this.httpSignIn) this.httpSignIn.username = username;
      },
      chooserOpened: (node) => {
        const context = this.actedIn.get(page);
        if (context) this.settle(callOnNode(page, context, node, 'function () { demonstration.chooserOpened(this) }'));
      },
    });
    this.settle(listening);
  }

  private onMessage(json: string, from: Listener): void {
    const { tab, page, context } = from;
    const report = JSON.parse(json) as (Report | PointingReport) & { frameUrl: string };
    this.catchUp();
    if (report.report === 'command' || report.report === 'pointing' || report.report === 'pointed')
      return this.onPointing?.(report, from);
    if (report.report !== 'shown' && report.report !== 'view') {
      this.actedAt = performance.now();
      this.actedIn.set(page, context);
    }
    if (report.report === 'field' && report.field.kind !== 'secret') tab.traffic.noteEntered(report.field.values);
    const where = { tab: tab.id, url: tab.url, frameUrl: URL.canParse(report.frameUrl) ? report.frameUrl : undefined };
    queueMicrotask(() => this.onReport?.());
    if (report.report !== 'upload') return this.notes.take(report, where);
    // A page knows only the names of its files. Their paths take their places as the browser gives them.
    const files = [...report.names];
    this.notes.add({ action: 'upload', on: report.on, files }, where);
    for (const index of files.keys()) {
      const asked = pathOfFile(page, context, `demonstration.chosenFiles[${index}]`);
      this.settle(asked.then((file) => (files[index] = file)));
    }
  }

  private onWrite(tab: Tab, write: TrackedRequest): void {
    const note = this.notes.latest(tab.id) ?? this.notes.latest();
    if (!note || performance.now() - this.actedAt > DEMONSTRATION_ANSWER_MS) return this.notes.noteRoutine(write);
    note.writes.push(write);
    this.writes.push(write);
  }
}
