// Follows a person through the tabs and frames of a browser, and ties what the site does to the step that caused it.
import { readFileSync } from 'node:fs';
import { CHANNEL, type Report } from '../../browser/page/demonstration/reports.js';
import type { CdpSession } from '../../browser/protocol/connection.js';
import { callOnNode, listenToPerson, pathOfFile } from '../../browser/protocol/demonstration.js';
import { evaluateHandle } from '../../browser/protocol/runtime.js';
import type { TrackedRequest } from '../../browser/requests/request.js';
import type { Browser } from '../../browser/tab/browser.js';
import type { Dialog } from '../../browser/tab/dialog.js';
import type { Mark } from '../../browser/tab/event-log.js';
import { isDownloadDue } from '../../browser/tab/loading.js';
import type { Tab } from '../../browser/tab/tab.js';
import { DEMONSTRATION_ANSWER_MS } from '../../browser/timing.js';
import { within } from '../../contract/deadline.js';
import { packageFile } from '../../contract/package.js';
import { HTTP_SECRET, type DraftStep, type HttpSignIn } from '../draft/step.js';
import { Notes, type Place } from './notes.js';

/** A history step this soon after a click is the page's own. */
const SCRIPTED_BACK_MS = 500;

export class Demonstration {
  /** Resolves when the person has closed the browser. */
  readonly closed: Promise<void>;

  private httpSignIn: HttpSignIn | undefined;
  private readonly notes: Notes;
  private readonly source = readFileSync(packageFile('dist/demonstration.js'), 'utf8');
  private readonly marks = new Map<Tab, Mark>();
  /** Each with its documents, past ones included. */
  private readonly pages = new Map<CdpSession, number[]>();
  /** The document in each that the person last did something in. */
  private readonly actedIn = new Map<CdpSession, number>();
  private readonly pending: Promise<unknown>[] = [];
  private readonly writes: TrackedRequest[] = [];
  private readonly stop = new AbortController();
  private hasBegun = false;
  private actedAt = -Infinity;

  /** `list` is given each step as it is understood. */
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
    this.closed = browser.changed.until(isOver, ended).then(
      () => undefined,
      () => undefined,
    );
  }

  /** Opens the first page, so that it is heard from its start, and then leaves the browser to the person. */
  async begin(open: () => Promise<unknown>): Promise<void> {
    await Promise.all(this.pending);
    await open();
    this.hasBegun = true;
    this.catchUp();
  }

  /** Gives the site a moment to answer the last step. */
  async finish(): Promise<{ steps: DraftStep[]; doubts: string[] }> {
    const { browser } = this;
    const isAnswered = (): boolean =>
      this.writes.every(({ isOpen, kind }) => !isOpen || kind !== 'write') &&
      browser.tabs.every((tab) => tab.frames.main.progress === 'idle' && !isDownloadDue(tab));
    await browser.changed.until(isAnswered, browser.cdp.ended, DEMONSTRATION_ANSWER_MS).catch(() => undefined);
    for (const [page, contexts] of this.pages)
      for (const context of contexts)
        this.settle(evaluateHandle(page, 'demonstration.flush()', { contextId: context }));
    await within(DEMONSTRATION_ANSWER_MS, Promise.all(this.pending));
    this.catchUp();
    this.stop.abort();
    return { steps: this.notes.finish(), doubts: this.notes.doubts };
  }

  /** A page that has gone by then has nothing more to say. */
  private settle(work: Promise<unknown>): void {
    this.pending.push(work.catch(() => undefined));
  }

  private catchUp(): void {
    for (const tab of this.browser.tabs) {
      for (const page of tab.sessions) if (!this.pages.has(page)) this.listen(tab, page);
      const events = tab.events.since(this.marks.get(tab) ?? tab.events.mark());
      this.marks.set(tab, tab.events.mark());
      if (this.hasBegun && tab.dialog?.showInWindow) this.passOnSignIn(tab, tab.dialog);
      const note = this.notes.latest(tab.id);
      if (!note) continue;
      for (const event of events) {
        const { step } = note;
        if (event.kind === 'navigated' || event.kind === 'url_changed') step.ledTo = event.url;
        else if (event.kind === 'popup_opened') step.openedTabs = [...(step.openedTabs ?? []), event.tabId];
        else if (event.kind === 'download_started' && step.action === 'click' && note === this.notes.latest())
          note.step = { ...step, action: 'download', openedTabs: undefined };
      }
    }
  }

  private passOnSignIn(tab: Tab, dialog: Dialog): void {
    const httpSignIn = (this.httpSignIn = { origin: dialog.url, username: 'YOUR USER NAME', secret: HTTP_SECRET });
    const step = this.notes.latest(tab.id)?.step;
    if (step) step.httpSignIn = httpSignIn;
    dialog.showInWindow?.();
  }

  private listen(tab: Tab, page: CdpSession): void {
    const contexts: number[] = [];
    this.pages.set(page, contexts);
    const place = (frameUrl?: string): Place => ({ tab: tab.id, url: tab.url, frameUrl });
    if (page === tab.cdp) tab.traffic.onPossibleWrite = (write) => this.onWrite(tab, write);
    const listening = listenToPerson(page, CHANNEL, this.source, {
      worldCreated: (context) => void contexts.push(context),
      message: (json, context) => {
        const report = JSON.parse(json) as Report & { frameUrl: string };
        this.catchUp();
        const isAct = report.report !== 'shown';
        if (isAct) this.actedAt = performance.now();
        const where = place(URL.canParse(report.frameUrl) ? report.frameUrl : undefined);
        if (isAct) this.actedIn.set(page, context);
        if (report.report !== 'upload') return this.notes.take(report, where);
        const files = [...report.names];
        this.notes.add({ action: 'upload', on: report.on, files }, where);
        for (const index of files.keys()) {
          this.settle(
            pathOfFile(page, context, `demonstration.chosenFiles[${index}]`).then((file) => (files[index] = file)),
          );
        }
      },
      dialogClosed: (accepted, text) => {
        this.actedAt = performance.now();
        const step = this.notes.latest(tab.id)?.step;
        if (step)
          step.dialog =
            typeof step.dialog === 'object'
              ? step.dialog
              : text !== undefined
                ? { accept: text }
                : accepted
                  ? 'accept'
                  : 'dismiss';
      },
      ownNavigation: (frameId, url) => {
        this.catchUp();
        const isScripted =
          performance.now() - this.actedAt < SCRIPTED_BACK_MS && this.notes.latest()?.step.action === 'click';
        const isFirstOfPopup = tab.opener && tab.frames.main.documents === 0;
        if (frameId !== tab.targetId || isScripted || isFirstOfPopup || !/^https?:/.test(url)) return;
        this.notes.add({ action: 'navigate', to: url }, place());
      },
      signedInAs: (username) => void Object.assign(this.httpSignIn ?? {}, { username }),
      chooserOpened: (node) => {
        const context = this.actedIn.get(page);
        if (context) this.settle(callOnNode(page, context, node, 'function () { demonstration.chooserOpened(this) }'));
      },
    });
    this.settle(listening);
  }

  private onWrite(tab: Tab, write: TrackedRequest): void {
    const note = this.notes.latest(tab.id) ?? this.notes.latest();
    if (!note || performance.now() - this.actedAt > DEMONSTRATION_ANSWER_MS) return this.notes.noteRoutine(write);
    note.writes.push(write);
    this.writes.push(write);
  }
}
