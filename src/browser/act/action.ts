import { ignore } from '../../contract/debug.js';
import { combine, type Observation } from '../../contract/evidence.js';
import { unlessGone } from '../errors.js';
import type { Patience, SettleRequest } from '../page/act/settle.js';
import type { InputReport } from '../page/types.js';
import { awaitDocument, awaitDownloadStart, awaitPopups, isDownloadDue, timeLeft } from '../tab/loading.js';
import { awaitNetwork, describeWork, networkWork, type Work } from '../tab/activity.js';
import { HOOK_CHANNEL } from '../tab/page-code.js';
import type { Mark } from '../tab/event-log.js';
import type { Target } from '../tab/refs.js';
import type { Page, Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { ACTION_PARSE_MS, OUTCOME_MS, PATIENCE_MS, RECHECK_MS, RESPONSE_BODY_MS, SIDE_LOAD_MS } from '../timing.js';
import { Consequences } from './consequences.js';
import { ensureHooks, mayHaveBeenHeard } from './hooks.js';

export interface ActionOptions {
  /** The page cannot be asked anything before the action: it is blocked, or about to be left. */
  blind?: boolean;
  /** An upload wants the chooser that any other action keeps shut. */
  wantsChooser?: boolean;
  /** It answers a dialog, and so lets the action before it go on. */
  continues?: boolean;
  /** Runs once the target is ready, just before the first input. If it throws, nothing is sent. */
  beforeInput?: (visit: Visit) => Promise<void>;
}

/** The page's report once it has settled. `reacted`: anything at all followed that may be the input's doing. */
export type Settled = InputReport & { reacted: boolean };

const MOST_PAGES = 6;
const NOTHING: InputReport = { received: false, missed: false, evidence: [], doubts: [], unexplained: false };

/** What the document that got the input saw of it, with what the others saw follow. */
function joined(own: InputReport, others: (InputReport | undefined)[]): InputReport {
  const all = [own, ...others.filter((one) => one !== undefined)];
  return {
    ...own,
    evidence: all.flatMap(({ evidence }) => evidence),
    doubts: all.flatMap(({ doubts }) => doubts),
    errors: all.flatMap(({ errors }) => errors ?? []),
    work: all.flatMap(({ work }) => work ?? []),
    missed: all.some(({ missed }) => missed),
    unexplained: all.some(({ unexplained }) => unexplained),
  };
}

/** Watches a tab from just before some input until the page has finished what that set off. */
export class Action {
  readonly startedAt = performance.now();
  /** Where the tab's event log stood before it. */
  readonly mark: Mark;
  /** The elements that were acted on. */
  readonly targets: Target[] = [];
  readonly consequences: Consequences;
  heldChooser = false;
  /** Its `changes` hold something that styles alone brought into view. */
  revealed = false;
  /** If a dialog or the tab closing ends it now: judge it by what was seen, doubt it, or (undefined) fail. */
  ifInterrupted: 'judge' | 'doubt' | undefined;

  private readonly watched = new Set<World>();
  private popupsAwaited = 0;
  /** What its documents had not finished when the waiting ended. */
  private pageWork: Work[] = [];
  private lastSettled: { world?: World; patience?: Patience } = {};

  constructor(
    readonly visit: Visit,
    private readonly options: ActionOptions = {},
  ) {
    const { tab } = visit;
    this.mark = tab.events.mark();
    this.consequences = new Consequences(tab, this.mark, this.startedAt);
    tab.traffic.beginAction();
    // Documents that are about to be left need no watching.
    if (!options.blind || options.continues) for (const world of tab.frames.worlds) this.page(world);
  }

  /** The tab's document was replaced. */
  get leftPage(): boolean {
    return this.consequences.leftPage;
  }

  /** The URL of a navigation that the capability manifest has stopped since it began. */
  get blockedUrl(): string | undefined {
    return this.visit.tab.events.latest(this.mark, 'url_blocked')?.url;
  }

  /** What it set off, and is still under way. */
  get work(): Work[] {
    return [...this.networkWork, ...this.pageWork];
  }

  private get networkWork(): Work[] {
    const { tab } = this.visit;
    const isOwnPage = tab.frames.main.progressSince >= this.startedAt;
    const work = networkWork(tab, this.startedAt, ({ role, carriesInput }) => role !== 'own' || carriesInput);
    return work.filter(({ kind }) => kind !== 'document' || isOwnPage);
  }

  /** A document's API, with the document under watch from now on. */
  page(world: World): Page {
    const page = this.visit.page(world);
    if (!this.watched.has(world)) {
      this.watched.add(world);
      this.consequences.listenTo(world.cdp);
      const { deadline, tab } = this.visit;
      const { blind, wantsChooser = false, continues = false } = this.options;
      const holds = { holdsChoosers: !wantsChooser, holdsMenus: !tab.browser.facts.headless };
      // Commands run in order, so there is no need to wait for this one.
      if (!blind && !this.leftPage) void ensureHooks(world);
      page
        .begin({ ms: deadline.remaining, channel: HOOK_CHANNEL, continues, ...holds })
        .catch(ignore('starting to watch a document'));
    }
    return page;
  }

  /** Input is about to go to one document. The others take none of its keys, and note how they react. */
  async direct(to: World): Promise<void> {
    const { visit } = this;
    this.page(to);
    const others = [...this.watched].filter((world) => world !== to && !world.ended.aborted);
    // Input takes another way into a page than commands do, and may overtake one that nobody waits for.
    await Promise.all([
      visit.wait(ensureHooks(to)),
      ...others.map((world) =>
        visit.inFrame(world.frame, () => Promise.all([ensureHooks(world), this.page(world).standBy()])),
      ),
    ]);
  }

  /** The target is ready, and input comes next. */
  async ready(): Promise<void> {
    if (!this.visit.call.sent) await this.options.beforeInput?.(this.visit);
  }

  /** Also waits for the checks that the page has put off. For values, ahead of their last reading. */
  settleValues(world?: World): Promise<Settled> {
    return this.settle(world, 'checks');
  }

  /** The last wait. Its writes get until the deadline, as their answers decide whether it worked. */
  async finish(): Promise<void> {
    const { visit } = this;
    const isAnswered = (): boolean => this.networkWork.every(({ kind }) => kind !== 'write');
    const { world, patience } = this.lastSettled;
    while (!isAnswered() && timeLeft(visit) > 0) {
      await visit.waitFor(() => describeWork(this.work), awaitNetwork(visit, isAnswered, timeLeft(visit)));
      if (!isAnswered() || visit.tab.frames.main.progress === 'fetching') return;
      // The page shows the answer, or sends its next write, as it does for each file of an upload.
      const request = { patience, mostMs: timeLeft(visit, SIDE_LOAD_MS), isAnswered: true };
      this.pageWork = (await this.quiet(world, request, NOTHING)).work ?? [];
    }
  }

  /** Asks the page again, after a wait in which it may have finished. */
  async reviewWork(): Promise<void> {
    if (this.pageWork.length === 0 || this.visit.tab.frames.main.progress === 'fetching') return;
    const { world, patience } = this.lastSettled;
    this.pageWork = (await this.quiet(world, { patience, mostMs: 0 }, NOTHING)).work ?? [];
  }

  /** What the input has caused, in the page and in the browser. */
  observation({ evidence, doubts, errors, received, unexplained }: InputReport): Observation {
    const inPage = { evidence, doubts, errors, targetMissed: !received };
    const otherwise = unexplained ? { doubts: ['the page was active, perhaps for another reason'] } : undefined;
    return combine(inPage, otherwise, this.consequences.observation());
  }

  end(): void {
    this.consequences.stop();
    this.visit.tab.traffic.endAction();
    for (const world of this.watched) world.call('end').catch(ignore('ending the watch of a document'));
  }

  private hasReacted(report: InputReport): boolean {
    const { evidence = [], doubts = [], errors = [] } = this.observation(report);
    return evidence.length + doubts.length + errors.length > 0;
  }

  private hasEvidence(report: InputReport): boolean {
    return this.observation(report).evidence?.some((one) => one !== 'request_succeeded') === true;
  }

  /** How long some work is waited for, from the input or from the arrival of the page that it led to. */
  private patienceFor({ kind }: Work, seen: InputReport, patience: Patience | undefined): number {
    const isLocal = kind === 'timer' || kind === 'task' || kind === 'transition' || kind === 'indicator';
    if (kind === 'document' || (isLocal && (patience !== 'reaction' || this.leftPage))) return 0;
    if (patience !== 'reaction') return SIDE_LOAD_MS;
    if (kind === 'write') return Infinity;
    // The page has waited for the timers that are near, and a handler that threw leaves its spinner up.
    if (kind === 'timer' || (isLocal && seen.errors?.length)) return 0;
    if (!this.hasEvidence(seen)) return OUTCOME_MS;
    if (kind === 'task') return 0;
    return !isLocal && this.pageWork.some((one) => one.kind === 'indicator') ? OUTCOME_MS : SIDE_LOAD_MS;
  }

  /** Waits until nothing more happens. */
  async settle(world?: World, patience?: Patience): Promise<Settled> {
    const { visit } = this;
    const { tab } = visit;
    const { main } = tab.frames;
    this.lastSettled = { world, patience };
    let seen = NOTHING;
    let since = performance.now();
    let mayReactLate = patience === 'reaction';
    for (let pages = 0, isAnswered = false; pages < MOST_PAGES;) {
      if (main.progress !== 'idle' && main.progressSince >= this.startedAt) {
        await awaitDocument(visit, ACTION_PARSE_MS);
        since = performance.now();
      }
      await awaitDownloadStart(visit);
      const quietSince = performance.now();
      const mostMs = timeLeft(
        visit,
        Math.max(since + SIDE_LOAD_MS - quietSince, isAnswered ? SIDE_LOAD_MS : RESPONSE_BODY_MS),
      );
      seen = await visit.waitFor(
        'the page to finish what the input set off',
        this.quiet(world, { patience, mostMs, isAnswered }, seen),
      );
      this.pageWork = seen.work ?? [];
      const popups = tab.events.since(this.mark, 'popup_requested').length;
      if (popups > this.popupsAwaited) await awaitPopups(visit, this.mark);
      this.popupsAwaited = popups;
      const isLeaving = (): boolean => main.progress === 'asked' || main.progress === 'fetching';
      if (isLeaving() || main.progressSince > quietSince || isDownloadDue(tab)) {
        pages++;
        continue;
      }
      const timeFor = (work: Work[]): number =>
        timeLeft(
          visit,
          since + Math.max(0, ...work.map((one) => this.patienceFor(one, seen, patience))) - performance.now(),
        );
      const isFetched = (): boolean => timeFor(this.networkWork) === 0 || isLeaving();
      if (!isFetched()) {
        await visit.waitFor(() => describeWork(this.work), awaitNetwork(visit, isFetched, timeLeft(visit)));
        isAnswered = this.networkWork.length === 0;
        continue;
      }
      isAnswered = false;
      // The page does not wait for a request that it was not seen to make.
      if (tab.traffic.latest.unfollowed > quietSince && timeLeft(visit, since + SIDE_LOAD_MS - performance.now()) > 0)
        continue;
      if (timeFor(this.pageWork) > 0) {
        const changed = visit.inMain((top) =>
          this.page(world?.ended.aborted === false ? world : top).nextMutation(RECHECK_MS),
        );
        await visit.waitFor(describeWork(this.pageWork), changed).catch(unlessGone);
        continue;
      }
      if (!mayReactLate || seen.missed || this.hasEvidence(seen) || this.work.length > 0) break;
      mayReactLate = false;
      await this.lateReaction(world);
    }
    this.heldChooser ||= seen.chooser === true;
    if (patience === 'reaction' && !this.hasEvidence(seen)) seen = await this.withOtherActivity(seen, world);
    return { ...seen, reacted: this.hasReacted(seen) };
  }

  private async quiet(world: World | undefined, request: SettleRequest, before: InputReport): Promise<InputReport> {
    const { visit } = this;
    const { main } = visit.tab.frames;
    const settle = (one: World): Promise<InputReport> =>
      this.page(one).settle({ ...request, isNew: one.frame === main && this.leftPage });
    const own = world && !world.ended.aborted ? settle(world).catch(unlessGone) : undefined;
    const top = own && world?.frame === main ? undefined : visit.inMain(settle);
    const [inner, outer] = await Promise.all([own, top]);
    if (!world?.ended.aborted) return joined(inner ?? outer ?? before, inner ? [outer] : []);
    // Input that takes its document away did arrive.
    const gone = { ...(inner ?? before), received: true, doubts: ['the page has gone'], errors: [], work: outer?.work };
    return joined(gone, world.frame === main ? [] : [outer]);
  }

  /** Adds what the other frames saw. Whatever else the page did is its own, if none of its scripts heard the input. */
  private async withOtherActivity(seen: InputReport, world: World | undefined): Promise<InputReport> {
    const { visit } = this;
    const others = [...this.watched].filter((one) => one !== world && one.frame.parent && !one.ended.aborted);
    const all = joined(
      seen,
      await Promise.all(others.map((one) => visit.inFrame(one.frame, () => this.page(one).inputReport()))),
    );
    // A frame that is not under watch may have been sent a message.
    const hasUnwatchedFrames = visit.tab.frames.all.some(
      ({ knownWorld }) => !knownWorld || !this.watched.has(knownWorld),
    );
    if (!all.unexplained && !this.consequences.unexplained && !hasUnwatchedFrames) return all;
    if (!world || all.evidence.length + all.doubts.length > 0) return { ...all, unexplained: true };
    const heard = await visit.wait(mayHaveBeenHeard(world).catch(ignore("looking for the page's listeners", true)));
    return { ...all, unexplained: heard };
  }

  private async lateReaction(world: World | undefined): Promise<void> {
    const { visit } = this;
    const ms = timeLeft(visit, PATIENCE_MS);
    const inBrowser = visit.until(() => this.hasReacted(NOTHING), ms);
    await Promise.race([inBrowser, world ? this.page(world).nextMutation(ms).catch(unlessGone) : inBrowser]);
  }
}
