// A list in a tab: found again in each document, moved on by a control or a scroll, and waited for.
import { hasCode, messageOf } from '../../contract/errors.js';
import { asksForPage } from '../../contract/page-address.js';
import type { Call } from '../../session/call.js';
import { DocumentGone } from '../errors.js';
import type { ListHandle } from '../page/observe/list-parts.js';
import type { ListState } from '../page/observe/paged-list.js';
import { refusalInBody } from '../requests/answer.js';
import type { TrackedRequest } from '../requests/request.js';
import { hasSignInForm } from '../requests/sign-in-page.js';
import { describeWork, workUnderWay, type Work } from '../tab/activity.js';
import { awaitDocument, timeLeft } from '../tab/loading.js';
import type { Tab } from '../tab/tab.js';
import { Visit, type Page } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { DEBOUNCE_MS, LIST_END_MS, LIST_STEADY_MS, NEXT_PAGE_MS, SIDE_LOAD_MS, SLOW_PAGE_MS } from '../timing.js';

export interface List {
  world: World;
  handle: ListHandle;
}

/** Inputs run as tool calls of their own, so the policy and any consent prompt apply to them. */
export interface Inputs {
  /** False if the page is known to have done nothing. With an `option`, the ref is a `<select>`. */
  press(ref: string, option?: string): Promise<boolean>;
  open(url: string): Promise<void>;
}

/** Why the list was not followed to its end. */
export class Stopped extends Error {}

export const TIME_RAN_OUT = 'The time ran out. Give a longer timeout_ms.';

/** What a click, scroll or load did to the list. `failed`: it is unchanged, and a request for more was refused. */
export type Arrival = 'changed' | 'empty' | 'same' | 'failed';

interface Signs {
  /** By default, any change of the list counts. */
  hasChanged?: (state: ListState) => boolean;
  /** The work that is still under way will bring no records. */
  isUnrelated?: (work: Work[]) => boolean;
}

const MOST_ANSWERS = 4;
/** A virtual list that grows by less than this has only measured its rows again. */
const ROW_PX = 12;

const isData = ({ type, kind }: TrackedRequest): boolean => (type === 'XHR' || type === 'Fetch') && kind !== 'beacon';
const NETWORK_WORK: ReadonlySet<Work['kind']> = new Set(['document', 'frame', 'read', 'write']);
const CALL_ENDING = ['policy_denied', 'browser_consent_required', 'operation_cancelled', 'operation_timeout'] as const;

/** Makes a failed input stop the list with what was read so far, unless it ends the whole call. */
function asStop(error: unknown): never {
  throw hasCode(error, ...CALL_ENDING) ? error : new Stopped(messageOf(error), { cause: error });
}

export class OpenList {
  /** The list as it was when its latest page had come. */
  state: ListState = { fingerprint: '', count: 0, hasBlanks: false };
  /** The shapes of the requests that have brought more records. */
  private readonly shapes = new Set<string>();
  private readonly openedAt = performance.now();
  /** The page has other work that never ends, such as a long poll. */
  private isRestless = false;
  private hasGrownByScroll = false;
  /** When the latest click was sent. Only a click is an action, so only its timers are tracked. */
  private pressedAt: number | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly call: Call,
    private list: List,
    private readonly inputs: Inputs,
  ) {}

  get world(): World {
    return this.list.world;
  }

  /** The requests for records that failed in this document, and were not retried successfully. */
  get failures(): TrackedRequest[] {
    const asked = this.tab.traffic.requestsSince(this.documentSince).filter(isData);
    const isMadeGood = ({ fingerprint, href }: TrackedRequest, index: number): boolean =>
      asked
        .slice(index + 1)
        .some((one) => one.href === href && one.fingerprint === fingerprint && one.outcome === 'accepted');
    return asked.filter((one, index) => one.refusal && this.asksForRecords(one) && !isMadeGood(one, index));
  }

  private get documentSince(): number {
    return this.tab.traffic.requestsSince(0).findLast(({ type }) => type === 'Document')?.startedAt ?? this.openedAt;
  }

  /** Waits until the list is drawn. A page may draw its headers, and put off asking for the records. */
  awaitFirst(): Promise<Arrival> {
    return this.awaitChange(-Infinity, (state) =>
      state?.isBare && (state.quietMs ?? 0) < DEBOUNCE_MS ? DEBOUNCE_MS : 0,
    );
  }

  /** Whether the list has changed by itself, or is about to. */
  awaitOwnChange(): Promise<Arrival> {
    return this.awaitChange(performance.now(), () => 0);
  }

  async press(ref: string, option?: string): Promise<Arrival> {
    const since = performance.now();
    this.pressedAt = since;
    const mayHaveActed = await this.inputs.press(ref, option).catch(asStop);
    const { world } = this;
    return this.awaitChange(since, () => (mayHaveActed && world === this.world ? NEXT_PAGE_MS : 0));
  }

  async open(url: string): Promise<Arrival> {
    const since = performance.now();
    await this.inputs.open(url).catch(asStop);
    return this.awaitChange(since, () => 0);
  }

  async scroll(): Promise<Arrival> {
    const since = performance.now();
    const { height } = this.state;
    const patience = await this.scrollToEnd(true);
    // Any scroll changes the rows of a virtual list, so only a greater height means more records.
    const hasChanged = height === undefined ? undefined : (state: ListState): boolean => (state.height ?? 0) > height;
    const arrival = await this.awaitChange(since, patience, { hasChanged });
    this.hasGrownByScroll ||= arrival === 'changed';
    return arrival;
  }

  /** Whether a scroll brings more records than were read. The page is left scrolled as it was. */
  async tryScroll(): Promise<Arrival> {
    const { isInView, isNearBottom, heightRead } = await this.run((page, handle) => page.listEnd(handle));
    if (isInView && !isNearBottom && this.pendingRequests.length === 0) return 'same';
    const { world, state, tab } = this;
    const hasChanged = ({ count, height = 0 }: ListState): boolean =>
      heightRead === undefined ? count > state.count : height > heightRead + ROW_PX;
    const earlier = await Visit.run(tab, this.call, (visit) => workUnderWay(visit, { world }));
    const since = performance.now();
    const patience = await this.scrollToEnd(isNearBottom && !isInView);
    const dueBy = performance.now() + patience();
    // A page that polls, ticks or always shows a spinner never comes to rest.
    const isUnrelated = (work: Work[]): boolean =>
      performance.now() > dueBy + SIDE_LOAD_MS &&
      tab.traffic.pending(since).every(({ startedAt }) => startedAt > dueBy) &&
      work.every(({ kind, what }) => kind !== 'indicator' || earlier.some((one) => one.what === what));
    const arrival = await this.awaitChange(since, patience, { hasChanged, isUnrelated });
    await this.run((page) => page.scrollBack());
    return arrival;
  }

  run<T>(work: (page: Page, handle: ListHandle, visit: Visit) => Promise<T>): Promise<T> {
    return Visit.run(this.tab, this.call, async (visit) => {
      const done = await this.withList(visit, async (page, handle) => ({ value: await work(page, handle, visit) }));
      if (!done) throw new Stopped('The list left the page.');
      return done.value;
    });
  }

  /** Returns how long an idle page then gets. `mayBePolled`: it may look at its scroll position on a timer. */
  private async scrollToEnd(mayBePolled: boolean): Promise<() => number> {
    const { traffic } = this.tab;
    const since = performance.now();
    const answer = await this.run((page, handle) => page.scrollToListEnd(handle));
    // A page may ask for more over a WebSocket.
    const isSlow = this.hasGrownByScroll || traffic.latest.socketMessage > since;
    return () => {
      if (answer === 'nothing') return 0;
      if (answer === 'timer') return isSlow ? NEXT_PAGE_MS : LIST_END_MS;
      if (isSlow) return LIST_END_MS;
      return mayBePolled || traffic.requestsSince(since).some(isData) ? DEBOUNCE_MS : 0;
    };
  }

  private asksForRecords(request: TrackedRequest): boolean {
    return this.shapes.has(request.shape) || (!request.isCrossSite && asksForPage(request.href));
  }

  /** The unanswered requests that may bring records. An endless list may have sent one before it was scrolled. */
  private get pendingRequests(): TrackedRequest[] {
    return this.tab.traffic
      .requestsSince(this.documentSince)
      .filter(
        (one) => isData(one) && one.endedAt === undefined && (one.cause === 'action' || this.asksForRecords(one)),
      );
  }

  /**
   * Waits until the list has changed and is at rest, or until the page has been idle for `patience` with no change.
   * Requests that may bring records are awaited until the call's deadline, and other work only briefly.
   */
  private awaitChange(
    since: number,
    patience: (state?: ListState) => number,
    { hasChanged, isUnrelated }: Signs = {},
  ): Promise<Arrival> {
    const { traffic } = this.tab;
    const before = this.state;
    let work: Work[] = [];
    const wait = async (visit: Visit): Promise<Arrival> => {
      const startedAt = performance.now();
      let last: string | undefined;
      let busyAt = -Infinity;
      let changedAt = startedAt;
      for (;;) {
        if (timeLeft(visit) === 0) throw new Stopped(TIME_RAN_OUT);
        const state = await this.withList(visit, (page, handle) => page.listState(handle));
        const awaited = this.pendingRequests;
        const from = Math.min(since, ...awaited.map((one) => one.startedAt));
        const awaitsTimers = since === this.pressedAt && (state?.fingerprint === before.fingerprint || !state?.count);
        const timersMs = awaitsTimers ? SLOW_PAGE_MS / 2 : 0;
        work = await workUnderWay(visit, { since: from, world: this.world, timersMs });
        const now = performance.now();
        const isNew = state !== undefined && (hasChanged?.(state) ?? state.fingerprint !== before.fingerprint);
        if (state?.fingerprint !== last) changedAt = now;
        const isSteady = state?.fingerprint === last || (state?.quietMs ?? 0) >= LIST_STEADY_MS;
        const showsLoading = state?.hasBlanks === true || work.some(({ kind }) => kind === 'indicator');
        const isFetching = work.some(({ kind }) => NETWORK_WORK.has(kind));
        const isComing = isFetching && (awaited.length > 0 || (showsLoading && now - startedAt < SLOW_PAGE_MS));
        if (work.length > 0) busyAt = now;

        if (isNew && state.count > 0) {
          // A spinner may stay below a list permanently, so new rows outweigh it.
          const hasGrown = state.count > before.count && before.count > 0 && !isFetching && !state.hasBlanks;
          const isOverdue = this.isRestless || now - changedAt > SIDE_LOAD_MS;
          if (isSteady && !isComing && (work.length === 0 || hasGrown || isOverdue)) {
            this.isRestless ||= isOverdue && work.length > 0;
            return this.arrived(state, since, 'changed');
          }
        } else {
          const hasFailed = this.hasFailed(since, state);
          // A response may be rendered a moment after it arrives, and a page may clear its list before it asks for more.
          const expected = since > 0 && state?.fingerprint !== before.fingerprint ? LIST_END_MS : patience(state);
          const isLeftOver = awaited.length === 0 && isUnrelated?.(work) === true;
          const isIdle = work.length === 0 || isLeftOver || (hasFailed && !isFetching);
          const isOver =
            isIdle && now - startedAt >= expected && (hasFailed || now - busyAt > Math.min(expected, DEBOUNCE_MS));
          if (isLeftOver || (isOver && (isSteady || !state)) || (!isComing && now - startedAt > SLOW_PAGE_MS)) {
            const { status = 200 } = traffic.document;
            if (status >= 400) throw new Stopped(`The site returned HTTP ${status} for the next.`);
            if (!state) throw new Stopped('The page after it does not show the list.');
            if (!isIdle) throw new Stopped(`The page is still waiting for ${describeWork(work)}.`);
            if (hasFailed || (await this.wasTurnedAway(since))) return 'failed';
            return isNew ? this.arrived(state, since, 'empty') : 'same';
          }
        }
        last = state?.fingerprint;
        await visit.until(() => false, LIST_STEADY_MS);
      }
    };
    const what = (): string => (work.length > 0 ? describeWork(work) : "the list's next page");
    return Visit.run(this.tab, this.call, (visit) => visit.waitFor(what, () => wait(visit)));
  }

  /** Whether a request for records failed, which must not be taken for the end of the list. */
  private hasFailed(since: number, state: ListState | undefined): boolean {
    const { traffic } = this.tab;
    if (since < 0) return state?.count === 0 && traffic.failedReadsSince(since).some(isData);
    return traffic.requestsSince(since).some((one) => isData(one) && one.refusal !== undefined);
  }

  /** A server may answer 200 to a request for more, with its sign-in page or an error in place of records. */
  private async wasTurnedAway(since: number): Promise<boolean> {
    const asked = since < 0 ? [] : this.tab.traffic.requestsSince(since).filter(isData).slice(-MOST_ANSWERS);
    const bodies = await Promise.all(asked.map((request) => request.storedBody()));
    return bodies.some((body = '') => hasSignInForm(body) || refusalInBody(body, {}) !== undefined);
  }

  private arrived(state: ListState, since: number, arrival: Arrival): Arrival {
    this.state = state;
    const isSameDocument = this.documentSince < since;
    for (const request of isSameDocument ? this.tab.traffic.requestsSince(since) : []) {
      if (isData(request) && request.outcome === 'accepted') this.shapes.add(request.shape);
    }
    return arrival;
  }

  /** Undefined if the list is not there, as between two pages. */
  private async withList<T>(
    visit: Visit,
    work: (page: Page, handle: ListHandle) => Promise<T>,
  ): Promise<T | undefined> {
    await awaitDocument(visit);
    const { frame } = this.list.world;
    const inWorld = async (world: World): Promise<T | undefined> => {
      const page = visit.page(world);
      const handle = await page.listAgain(this.list.handle, world === this.list.world);
      if (!handle) return undefined;
      this.list = { world, handle };
      return work(page, handle);
    };
    try {
      return await (frame === this.tab.frames.main ? visit.inMain(inWorld) : visit.wait(frame.world()).then(inWorld));
    } catch (error) {
      if (visit.signal.aborted || !(error instanceof DocumentGone || hasCode(error, 'browser_ref_stale'))) throw error;
      return undefined;
    }
  }
}
