import { combine, type Observation } from '../../contract/evidence.js';
import { unlessGone } from '../errors.js';
import type { Patience } from '../page/act/settle.js';
import type { InputReport } from '../page/types.js';
import {
  awaitDocument,
  awaitDownloadStart,
  awaitPopups,
  awaitSideLoads,
  hasSideLoads,
  isDownloadDue,
  timeLeft,
} from '../tab/loading.js';
import type { Mark } from '../tab/event-log.js';
import type { Target } from '../tab/refs.js';
import type { Page, Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { ACTION_PARSE_MS, PATIENCE_MS, SIDE_LOAD_MS } from '../timing.js';
import { Consequences } from './consequences.js';
import { ensureHooks, HOOK_CHANNEL, mayHaveBeenHeard } from './hooks.js';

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

const MOST_ROUNDS = 6;
const NOTHING: InputReport = { received: false, missed: false, evidence: [], doubts: [], unexplained: false };

/** What the document that got the input saw of it, with what the others saw follow. */
function joined(own: InputReport, others: (InputReport | undefined)[]): InputReport {
  const all = [own, ...others.filter((one) => one !== undefined)];
  return {
    ...own,
    evidence: all.flatMap(({ evidence }) => evidence),
    doubts: all.flatMap(({ doubts }) => doubts),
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
  /** Something that it set off had not come when the waiting ended. */
  stillLoading = false;
  heldChooser = false;
  /** Its `changes` hold something that styles alone brought into view. */
  revealed = false;
  /** If a dialog or the tab closing ends it now: judge it by what was seen, doubt it, or (undefined) fail. */
  ifInterrupted: 'judge' | 'doubt' | undefined;

  private readonly watched = new Set<World>();
  private popupsAwaited = 0;

  constructor(
    readonly visit: Visit,
    private readonly options: ActionOptions = {},
  ) {
    const { tab } = visit;
    this.mark = tab.events.mark();
    this.consequences = new Consequences(tab, this.mark, this.startedAt);
    tab.traffic.beginAction();
    for (const world of tab.frames.worlds) this.page(world);
  }

  /** The tab's document was replaced. */
  get leftPage(): boolean {
    return this.consequences.leftPage;
  }

  /** The URL of a navigation that the capability manifest has stopped since it began. */
  get blockedUrl(): string | undefined {
    return this.visit.tab.events.latest(this.mark, 'url_blocked')?.url;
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
      page.begin({ ms: deadline.remaining, channel: HOOK_CHANNEL, continues, ...holds }).catch(() => undefined);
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

  /** Waits until nothing more happens. `patient`: a page that has not reacted gets as long as it may need to. */
  settle(world?: World, patient = false): Promise<Settled> {
    return this.settleWith(world, patient ? 'reaction' : undefined);
  }

  /** Also waits for the checks that the page has put off. For values, ahead of their last reading. */
  settleValues(world?: World): Promise<Settled> {
    return this.settleWith(world, 'checks');
  }

  /** What the input has caused, in the page and in the browser. */
  observation({ evidence, doubts, received, unexplained }: InputReport): Observation {
    const inPage = { evidence, doubts, targetMissed: !received };
    const otherwise = unexplained ? { doubts: ['the page was active, perhaps for another reason'] } : undefined;
    return combine(inPage, otherwise, this.consequences.observation());
  }

  end(): void {
    this.consequences.stop();
    this.visit.tab.traffic.endAction();
    for (const world of this.watched) world.call('end').catch(() => undefined);
  }

  private hasReacted(report: InputReport): boolean {
    const { evidence = [], doubts = [] } = this.observation(report);
    return evidence.length + doubts.length > 0;
  }

  private hasEvidence(report: InputReport): boolean {
    return this.observation(report).evidence?.length !== 0;
  }

  private async settleWith(world: World | undefined, patience: Patience | undefined): Promise<Settled> {
    const { visit } = this;
    const { tab } = visit;
    const { main } = tab.frames;
    let seen = NOTHING;
    let giveUpAt = performance.now() + SIDE_LOAD_MS;
    let mayReactLate = patience === 'reaction';
    for (let round = 0; round < MOST_ROUNDS; round++) {
      if (main.progress !== 'idle' && main.progressSince >= this.startedAt) {
        await awaitDocument(visit, ACTION_PARSE_MS);
        giveUpAt = performance.now() + SIDE_LOAD_MS;
      }
      await awaitDownloadStart(visit);
      const quietSince = performance.now();
      seen = await visit.waitFor('the page to finish what the input set off', this.quiet(world, patience, seen));
      const popups = tab.events.since(this.mark, 'popup_requested').length;
      if (popups > this.popupsAwaited) await awaitPopups(visit, this.mark);
      this.popupsAwaited = popups;
      if (/asked|fetching/.test(main.progress) || main.progressSince > quietSince || isDownloadDue(tab)) continue;
      const wasLoading = tab.traffic.latest.unfollowed > quietSince || hasSideLoads(tab, this.startedAt);
      this.stillLoading = !(await awaitSideLoads(visit, this.startedAt, giveUpAt)) || main.progress === 'parsing';
      if (this.stillLoading) break;
      if (wasLoading) continue;
      if (!mayReactLate || seen.missed || this.hasEvidence(seen)) break;
      mayReactLate = false;
      await this.lateReaction(world);
    }
    this.heldChooser ||= seen.chooser === true;
    if (patience === 'reaction' && !this.hasEvidence(seen)) seen = await this.withOtherActivity(seen, world);
    return { ...seen, reacted: this.hasReacted(seen) };
  }

  private async quiet(
    world: World | undefined,
    patience: Patience | undefined,
    before: InputReport,
  ): Promise<InputReport> {
    const { visit } = this;
    const { main } = visit.tab.frames;
    const settle = (one: World): Promise<InputReport> => this.page(one).settle(patience, timeLeft(visit));
    const own = world && !world.ended.aborted ? settle(world).catch(unlessGone) : undefined;
    const top = own && world?.frame === main ? undefined : visit.inMain(settle);
    const [inner, outer] = await Promise.all([own, top]);
    if (!world?.ended.aborted) return joined(inner ?? outer ?? before, inner ? [outer] : []);
    // Input that takes its document away did arrive.
    const gone = { ...(inner ?? before), received: true, doubts: ['the page has gone'] };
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
    if (!all.unexplained && !this.consequences.unexplained) return all;
    if (!world || all.evidence.length + all.doubts.length > 0) return { ...all, unexplained: true };
    const heard = await visit.wait(mayHaveBeenHeard(world).catch(() => true));
    return { ...all, unexplained: heard };
  }

  private async lateReaction(world: World | undefined): Promise<void> {
    const { visit } = this;
    const ms = timeLeft(visit, PATIENCE_MS);
    const inBrowser = visit.until(() => this.hasReacted(NOTHING), ms);
    await Promise.race([inBrowser, world ? this.page(world).nextMutation(ms).catch(unlessGone) : inBrowser]);
  }
}
