import { setMaxListeners } from 'node:events';
import { Semaphore } from 'async-mutex';
import { ignore } from '../../contract/debug.js';
import { abortable, within, type Deadline } from '../../contract/deadline.js';
import type { Call } from '../../session/call.js';
import { type Command, type Params, type Reply, type CdpSession } from '../protocol/connection.js';
import { browserGone, DocumentGone, outsideScope, tabCrashed, tabNotFound, unlessGone } from '../errors.js';
import type { PageApi } from '../page/api.js';
import { dialogOpen, type Dialog } from './dialog.js';
import type { Frame } from './frames.js';
import type { Tab } from './tab.js';
import type { World } from './world.js';
import { FRAME_RESPONSE_MS, SHARED_PROCESS_MS, LAST_PING_MS } from '../timing.js';
import type { Description } from '../../contract/call-log.js';
import { describeNode } from '../protocol/dom.js';
import { ping } from '../protocol/runtime.js';
import { isInput } from '../protocol/input.js';

/** The page's API, as Node calls it. */
export type Page = {
  [Method in keyof PageApi]: (...args: Parameters<PageApi[Method]>) => Promise<Awaited<ReturnType<PageApi[Method]>>>;
};

export interface VisitOptions {
  /** The call is how a crashed tab gets back on its feet. */
  revives?: boolean;
  /** The call is answering this dialog. */
  answering?: Dialog;
}

const FRAMES_STARTED_AT_ONCE = 4;

/** One call's turn at a tab. Whatever it waits for ends at the deadline, or when a dialog opens or the tab goes. */
export class Visit {
  readonly deadline: Deadline;
  private readonly controller = new AbortController();
  private readonly probed = new Set<Dialog>();
  /** The sessions of the documents that it has used. */
  private readonly sessions = new Set<CdpSession>();
  private readonly frameStarts = new Semaphore(FRAMES_STARTED_AT_ONCE);
  private unansweredPings = 0;

  private constructor(
    readonly tab: Tab,
    readonly call: Call,
    private readonly options: VisitOptions,
  ) {
    this.deadline = call.deadline;
    setMaxListeners(0, this.signal);
  }

  static run<T>(tab: Tab, call: Call, work: (visit: Visit) => Promise<T>, options: VisitOptions = {}): Promise<T> {
    return tab.lock.run(call.deadline, async () => {
      const visit = new Visit(tab, call, options);
      const { signal } = call.deadline;
      const onDeadline = (): void => visit.controller.abort(signal.reason);
      signal.addEventListener('abort', onDeadline);
      // It rejects as the visit ends, which is no error.
      void Promise.allSettled([tab.browser.changed.until(() => visit.isInterrupted(), visit.signal)]);
      const { log, remaining } = call.deadline;
      const mark = tab.events.mark();
      const lastPing = setTimeout(() => visit.ping(), Math.max(remaining / 2, remaining - LAST_PING_MS));
      log.diagnose = () => visit.obstacle;
      try {
        visit.signal.throwIfAborted();
        await visit.wait(tab.browser.requireUsable(tab));
        tab.wake();
        return await log.command('the turn at the tab', 'the page', () => work(visit));
      } finally {
        clearTimeout(lastPing);
        log.diagnose = undefined;
        for (const { kind, at } of tab.events.since(mark)) log.note(`event: ${kind}`, at);
        signal.removeEventListener('abort', onDeadline);
        visit.controller.abort(new DocumentGone());
        tab.rest();
      }
    });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  private get obstacle(): string | undefined {
    if (this.tab.freeze.isFrozen)
      return "The page's script is busy or frozen, so the tab cannot leave it. Close the tab.";
    // Until its next document arrives, a tab responds to nothing.
    if (this.tab.frames.main.progress === 'fetching') return "The server has not sent the tab's next page.";
    return this.unansweredPings > 0 ? "The page's script is busy or frozen." : undefined;
  }

  /** `wait`, as a step of the call log. `what` completes "waiting for …" in a timeout's message. */
  waitFor<T>(what: Description, work: Promise<T> | (() => Promise<T>)): Promise<T> {
    return this.wait(this.deadline.log.during(what, work));
  }

  wait<T>(work: Promise<T>): Promise<T> {
    return abortable(work, this.signal);
  }

  /** Whether something about the browser came true, within `ms` if that is given. */
  until(holds: () => boolean, ms?: number): Promise<boolean> {
    return this.tab.browser.changed.until(holds, this.signal, ms);
  }

  async send<Method extends Command>(method: Method, ...params: Params<Method>): Promise<Reply<Method>> {
    this.signal.throwIfAborted();
    const what = isInput(method) ? 'the page to take the input' : 'the page';
    return this.wait(this.deadline.log.command(method, what, this.tab.cdp.send(method, ...params)));
  }

  page(world: World): Page {
    const call = world.call.bind(world) as (method: string | symbol, ...args: unknown[]) => Promise<unknown>;
    return new Proxy({} as Page, {
      get:
        (_, method) =>
        async (...args: unknown[]) => {
          this.signal.throwIfAborted();
          this.sessions.add(world.cdp);
          return this.wait(this.deadline.log.command(`page.${String(method)}`, 'the page', call(method, ...args)));
        },
    });
  }

  /** Works on the tab's document, and starts again if that is replaced meanwhile. */
  async inMain<T>(work: (world: World) => Promise<T>): Promise<T> {
    const { main } = this.tab.frames;
    for (;;) {
      const { documents } = main;
      try {
        const world = await this.wait(main.world());
        this.requireInScope();
        return await work(world);
      } catch (error) {
        if (
          !(error instanceof DocumentGone) ||
          !(await this.until(() => main.documents > documents, FRAME_RESPONSE_MS))
        )
          throw error;
      }
    }
  }

  /** Works on a frame's document. Undefined if that is frozen or goes away. */
  async inFrame<T>(frame: Frame, work: (world: World) => Promise<T>): Promise<T | undefined> {
    if (frame.stuck) return undefined;
    // The tab's own frames share a thread. If all were started at once, the last would seem frozen while they queue.
    const queues = !frame.knownWorld && frame.cdp === this.tab.cdp;
    const [, endTurn] = queues ? await this.wait(this.frameStarts.acquire()) : [];
    const response = frame
      .world()
      .finally(endTurn)
      .then(async (world) => ({ value: await work(world) }));
    const responded = await this.wait(
      within(
        Math.min(FRAME_RESPONSE_MS, this.deadline.remaining / 2),
        response.catch((error: unknown) => ({ value: unlessGone(error) })),
      ),
    );
    if (responded) return responded.value;
    endTurn?.();
    if (frame.cdp !== this.tab.cdp) this.sessions.delete(frame.cdp);
    this.deadline.log.note('went on without a frame that did not respond');
    frame.stuck = true;
    const recover = (): void => void (frame.stuck = false);
    ping(frame.cdp).then(recover, recover);
    return undefined;
  }

  /** The frame that an iframe element holds. */
  async frameIn(world: World, id: number): Promise<Frame | undefined> {
    const node = await this.wait(world.handleOf(id).then((objectId) => describeNode(world, objectId)));
    return node.frameId === undefined ? undefined : this.tab.frames.ensure(node.frameId, world.cdp, world.frame.id);
  }

  private ping(): void {
    for (const cdp of this.sessions.add(this.tab.cdp)) {
      this.unansweredPings++;
      const responded = (): void => void this.unansweredPings--;
      ping(cdp).then(responded, responded);
    }
  }

  /** A person's browser may have been on another site already. */
  private requireInScope(): void {
    const { browser, url } = this.tab;
    if (!browser.facts.owned && !browser.session.host.policy.allowsUrl(url)) throw outsideScope(url);
  }

  private isInterrupted(): boolean {
    const { tab, options } = this;
    const dialog = tab.dialogs.find((one) => one !== options.answering);
    if (!tab.browser.alive) this.controller.abort(browserGone());
    else if (tab.closed) this.controller.abort(tabNotFound('The tab has closed.'));
    else if (tab.crashed && !options.revives) this.controller.abort(tabCrashed());
    else if (dialog && !(options.answering && tab.dialogs.includes(options.answering)))
      this.controller.abort(dialogOpen(dialog));
    else for (const other of tab.browser.tabs) if (other !== tab) this.probeFor(other);
    return this.signal.aborted;
  }

  private probeFor({ dialog, id }: Tab): void {
    if (!dialog || dialog.kind === 'sign_in' || this.probed.has(dialog) || this.tab.frames.main.progress === 'fetching')
      return;
    this.probed.add(dialog);
    within(SHARED_PROCESS_MS, ping(this.tab.cdp)).then(
      (response) => void (response ?? this.controller.abort(dialogOpen(dialog, id))),
      ignore('pinging a tab'),
    );
  }
}
