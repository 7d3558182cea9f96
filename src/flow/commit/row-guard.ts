// Guards the input of one row, and gathers the evidence for its verdict.
import { quote } from '../../contract/text.js';
import { wasDeclined, type Changes } from '../../library/tab-caller.js';
import type { Tab } from '../../library/tab.js';
import { BY_HAND, isConfirmed, LeftForm, remainderOf } from './by-hand.js';
import type { CommitGate } from './commit-gate.js';
import type { Commit, CommitFacts } from './commit.js';
import { doubtLeftover, requireUndecided, signAfterCommit, signsOf } from './confirmation.js';
import type { Flow, Step, StepOf } from '../file/flow.js';
import { pageText } from '../steps/page-words.js';
import type { LeafStep, Place } from '../steps/performer.js';
import { RowCommits, type UsualWrites } from './row-commits.js';
import { changesIn, type RowFields } from './row-fields.js';
import type { Scope } from '../rows/scope.js';
import { SiteMessages } from './site-messages.js';
import { confirmationsIn, hasAction, hasCommit, MAY_SUBMIT, SETS_FIELDS } from '../file/tree.js';
import { StalePage } from './stale-page.js';
import { writesOf } from './writes.js';

export class DryRunStop extends Error {}

/** What one worker's rows have in common. */
export interface Surroundings {
  gate: CommitGate;
  dryRun: boolean;
  usualWrites?: UsualWrites;
  messages?: SiteMessages;
  /** The row begins on the page that the last one's commit led to. */
  isReused?: boolean;
}

export interface RowJournal {
  /** Resolves once the disk has it that the row may have been submitted. */
  beforeInput(): Promise<void>;
  /** Records what is known now. */
  update(): void;
}

/** A step, as it is about to be taken. */
export interface Turn<Kind extends LeafStep = LeafStep> {
  step: Kind;
  scope: Scope;
  later: Step[];
  timeoutMs: number;
}

/** A marked commit, or a person's, that is not yet confirmed. */
interface OpenCommit {
  commit: Commit;
  confirmations: Step[];
  passedOver: Step[];
}

export class RowGuard {
  readonly commits: RowCommits;
  open: OpenCommit | undefined;
  /** The page before the last commit, and what its validation then had against the form. */
  before: { lines?: string[]; objections?: string } = {};
  /** The mark of the last input that was no commit. */
  lastInput: number | undefined;
  hasPerson = false;
  private readonly marksCommits: boolean;
  /** Only other stages mark a commit, so this one is taken to read, until a step has values to send or is seen to write. */
  private readonly seemsToRead: boolean;
  private readonly messages: SiteMessages;
  private personMark = Number.MAX_VALUE;
  /** A person has the browser, or has had it and nothing is known yet of what they did. */
  isTakenOver = false;
  private readonly stalePage: StalePage | undefined;
  private endReservation: (() => void) | undefined;

  constructor(
    flow: Flow,
    private readonly place: Place & { fields: RowFields },
    private readonly surroundings: Surroundings,
    private readonly journal: RowJournal,
  ) {
    this.commits = new RowCommits(place.tabs[0] as Tab, surroundings.usualWrites);
    this.marksCommits = hasCommit(flow.steps);
    this.seemsToRead = !this.marksCommits && hasCommit(flow.whole?.steps ?? []);
    this.stalePage = surroundings.isReused ? new StalePage(this.tab) : undefined;
    this.messages = surroundings.messages ?? new SiteMessages();
  }

  private get tab(): Tab {
    return this.place.tabs.at(-1) as Tab;
  }

  async start(): Promise<void> {
    const { gate, dryRun } = this.surroundings;
    this.personMark = await this.commits.start();
    gate.takeOvers.length = 0;
    let noted: Promise<void> | undefined;
    gate.onTakeOver = async () => {
      if (dryRun) return;
      if (!this.isTakenOver) noted = this.journal.beforeInput();
      this.isTakenOver = this.hasPerson = true;
      await noted;
    };
  }

  /** Takes a step that sends input. Fields that have changed since the row set them are first set again. */
  async input(turn: Turn, work: () => Promise<unknown>): Promise<void> {
    const { step, timeoutMs } = turn;
    const { fields } = this.place;
    for (let round = 0; ; round++) {
      // The engine reads them again just before a click or a key, but before no other input.
      let changes = step.commit && !isClickOrKey(step) ? await fields.changes(this.tab) : [];
      if (changes.length === 0) {
        try {
          return await this.attempt(turn, work);
        } catch (error) {
          changes = changesIn(error) ?? [];
          if (changes.length === 0) throw error;
        }
      }
      await this.surroundings.gate.guard({}, () => fields.restore(changes, round, { timeoutMs }));
    }
  }

  private async attempt(turn: Turn, work: () => Promise<unknown>): Promise<void> {
    const { step } = turn;
    const { gate, dryRun } = this.surroundings;
    const { tab, place } = this;
    const commit = await this.begin(turn);
    const isOwn = commit !== undefined && commit === this.open?.commit;
    const isSuspect = !this.seemsToRead || place.fields.hasValues || this.commits.isKnownToWrite(step);
    const mayBeCommit = !this.marksCommits && isSuspect;
    const stops = dryRun && (step.commit ?? (mayBeCommit && MAY_SUBMIT.includes(step.action)));
    const isJournaled = isOwn || (commit && mayBeCommit && !this.commits.isKnownToRead(step));
    const beforeInput = (): Promise<void> => (stops ? Promise.reject(new DryRunStop()) : this.journal.beforeInput());
    const guard = {
      beforeInput: stops || isJournaled ? beforeInput : undefined,
      isFamiliar: this.commits.isFamiliar(step),
      fields: isClickOrKey(step) ? place.fields.refsIn(tab) : undefined,
    };
    const { navigation } = tab.tools;
    place.fields.beginIn(tab);
    const loadsPages = !this.endReservation && !SETS_FIELDS.includes(step.action);
    let result;
    try {
      result = await gate.guard(guard, loadsPages ? () => this.messages.loading(work) : work);
    } catch (error) {
      // The person declined to confirm the page's dialog. Dismiss it, and see whether anything was sent.
      if (commit && gate.sent && wasDeclined(error))
        await tab.tools.answerDialogs('dismiss').then(() => commit.hasFailed(tab));
      if (commit && (!gate.sent || (wasDeclined(error) && commit.isSilent))) this.withdraw(commit, isJournaled);
      throw error;
    }
    if (commit && !gate.sent) return this.withdraw(commit, false);
    const { validation = [] } = (result as { changes?: Changes } | undefined)?.changes ?? {};
    if (commit) {
      commit.hasNavigated = tab.tools.navigation !== navigation;
      commit.facts.hasValues ||= place.fields.hasValues;
      commit.evidence.invalid = isClickOrKey(step) && validation.length > 0;
      this.before.objections = validation.map(({ name, message }) => `${quote(name)}: ${message}`).join(' ');
      if (!isOwn) await commit.read();
      if (isJournaled || commit.count > 0) this.journal.update();
    }
    this.stalePage?.noteFields(place.fields.refsIn(tab));
    if (isOwn) place.fields.release();
    else if (!SETS_FIELDS.includes(step.action)) await place.fields.follow(tab, result);
  }

  /** The commit that this step is, or is if it sends a write. */
  private async begin({ step, scope, later, timeoutMs }: Turn): Promise<Commit | undefined> {
    const { commits, tab, place } = this;
    if (this.open) return undefined;
    if (step.action === 'navigate') await this.finishCurrent(timeoutMs);
    await commits.close(timeoutMs);
    tab.tools.dialogsSeen.length = 0;
    const mayWrite = step.commit ?? (step.action !== 'download' && (!this.marksCommits || commits.evidence.length > 0));
    const isCommit = mayWrite && !this.surroundings.dryRun;
    if (step.commit ?? (isCommit && !SETS_FIELDS.includes(step.action) && !commits.isKnownToRead(step)))
      this.endReservation ??= await this.messages.reserve();
    const confirmations = step.commit ? confirmationsIn(later) : [];
    if (step.commit) {
      const page = await pageText(tab);
      for (const expect of confirmations)
        await requireUndecided(expect, tab, scope, page, this.stalePage !== undefined);
      this.before = { lines: page.lines };
      tab.tools.dialogsSeen.length = 0;
      tab.tools.closesAlerts = true;
    }
    const mark = await commits.mark();
    this.lastInput = step.commit ? undefined : mark;
    if (!isCommit) return undefined;
    const commit = commits.open(step, mark, { isMarked: step.commit === true, hasValues: place.fields.hasValues });
    if (step.commit) this.open = { commit, confirmations, passedOver: [] };
    else if (this.marksCommits) commits.confirmUnmarked();
    return commit;
  }

  private withdraw(commit: Commit, wasJournaled = false): void {
    this.commits.withdraw(commit);
    if (this.open?.commit === commit) this.open = undefined;
    if (wasJournaled) this.journal.update();
  }

  /** Waits for an expect that follows a commit, and then for the commit's writes. */
  async confirm(
    { step, scope, timeoutMs }: Turn<StepOf<'expect'>>,
    commit: Commit,
    answersAlerts: boolean,
  ): Promise<void> {
    const { tab, messages } = this;
    const { evidence, facts } = commit;
    const { values } = this.place.fields;
    const situation = { tab, commit, values, answersAlerts, before: this.before.lines, stalePage: this.stalePage };
    const sign = await signAfterCommit(step, scope, timeoutMs, situation);
    if (sign === 'confirmed' && !evidence.doubt) await commit.finish(tab, timeoutMs);
    else await commit.read(timeoutMs);
    if (!sign) return;
    if (sign === 'confirmed' && facts.isMarked) await this.commits.doubtLostDrafts(commit);
    const landing = commit.wasRedirected ? tab.tools.navigation?.url : undefined;
    if (landing && messages.mayHaveLeftovers)
      evidence.doubt ??= await doubtLeftover(tab, landing, signsOf(step, scope), sign);
    if (commit.count > 0) messages.mayHaveLeftovers = false;
    messages.landing = landing ?? messages.landing;
    evidence.sign = sign;
    this.commits.confirmUnmarked();
    this.open = undefined;
    this.release();
  }

  /** What a person sends in an `ask` is the commit, unless it is plainly the step that they were asked for. */
  async ask({ step, scope, later }: Turn, work: () => Promise<unknown>): Promise<void> {
    const { commits, place, surroundings } = this;
    this.release();
    const isGuarded = !this.open && !surroundings.dryRun;
    if (!isGuarded) await work();
    else {
      await commits.close(0);
      const commit = commits.open(undefined, await commits.mark(), {
        isMarked: false,
        hasValues: place.fields.hasValues,
      });
      await this.journal.beforeInput();
      await work();
      await commit.read();
      const remainder = remainderOf(later, this.marksCommits);
      const changes = await place.fields.changes(this.tab);
      const isFormIntact = place.fields.hasValues && changes.length === 0;
      const isSave = commit.carriesValues || (commit.count > 0 && !step.until && !isFormIntact);
      if (remainder) commits.withdraw(commit);
      else if (this.marksCommits) commits.confirmUnmarked();
      if (remainder && (isSave || (await isConfirmed(remainder, this.tab, scope)))) {
        await this.adopt(commit.mark, later, 'ask');
      } else if (remainder && !hasAction(remainder.passedOver, ...SETS_FIELDS)) {
        await this.requireForm();
      } else await place.fields.follow(this.tab, undefined);
    }
    this.hasPerson = true;
    this.isTakenOver = false;
    if (isGuarded) this.journal.update();
    surroundings.gate.takeOvers.length = 0;
    this.personMark = await commits.mark();
  }

  /** Whether a person has worked in the browser since the last call of this. `rest` are the steps not yet taken. */
  async heedPerson(rest: Step[], scope: Scope): Promise<boolean> {
    const { gate, dryRun } = this.surroundings;
    if (gate.takeOvers.length === 0 && !this.isTakenOver) return false;
    const since = this.personMark;
    const { mark, writes } = await writesOf(this.place.tabs[0] as Tab, since);
    const hasMoved = gate.takeOvers.splice(0).some(({ tab_id, url }) => tab_id === this.tab.id && url !== undefined);
    this.personMark = mark;
    this.isTakenOver = false;
    this.hasPerson = true;
    const remainder = remainderOf(rest, this.marksCommits);
    if (this.open || dryRun || (!remainder && this.commits.evidence.length > 0)) return true;
    const hasSent = writes.some(({ cause }) => cause === 'person');
    if (hasSent || (await isConfirmed(remainder, this.tab, scope))) {
      await this.adopt(since, rest, 'take-over');
    } else if (hasMoved && remainder) throw new LeftForm();
    else await this.requireForm();
    this.journal.update();
    return true;
  }

  /** Fields that a person has only changed are set again before the next click. */
  private async requireForm(): Promise<void> {
    const changes = await this.place.fields.changes(this.tab);
    const held = this.place.fields.refsIn(this.tab);
    if (held.length > 0 && changes.filter(({ state }) => state === 'gone').length === held.length) throw new LeftForm();
  }

  private async adopt(mark: number, rest: Step[], by: CommitFacts['by']): Promise<void> {
    const { commits, place } = this;
    const commit = commits.open(undefined, mark, { isMarked: true, hasValues: place.fields.hasValues, by });
    const { confirmations = [], passedOver = [] } = remainderOf(rest, this.marksCommits) ?? {};
    this.open = { commit, confirmations, passedOver };
    await commit.read();
    commit.hasNavigated = true;
    if (commit.isSilent) commit.evidence.doubt = BY_HAND;
    place.fields.release();
  }

  private async finishCurrent(timeoutMs: number): Promise<void> {
    const { current } = this.commits;
    if (current && !current.isFinished && !current.evidence.doubt) await current.finish(this.tab, timeoutMs);
  }

  /** After the last step, waits for writes that the page has queued, which leaving it would lose. */
  async finish(timeoutMs: number): Promise<void> {
    const { commits } = this;
    await this.finishCurrent(timeoutMs);
    commits.confirmUnmarked();
    const last = commits.current;
    if (last?.lacksWrite && (last.facts.isMarked || last.facts.hasValues)) await last.leave(this.tab, timeoutMs);
    await commits.close(timeoutMs);
  }

  /** After an error, finds out what was sent all the same. Returns the commit that was under way. */
  async salvage(rest: Step[], timeoutMs: number): Promise<Commit | undefined> {
    const { commits } = this;
    const last = commits.current;
    try {
      await commits.close(timeoutMs);
      await this.heedPerson(rest, this.place.scope);
    } catch (error) {
      if (error instanceof LeftForm) return last;
      // The browser no longer answers, so assume that the input was sent.
      if (this.isTakenOver) commits.open(undefined, 0, { isMarked: true, hasValues: false }).evidence.doubt = BY_HAND;
      else if (last && !last.isFinished && this.surroundings.gate.sent)
        last.evidence.doubt ??= 'What the page sent could not be seen.';
    }
    return last;
  }

  /** Cleans up, however the row has ended. */
  end(): void {
    this.surroundings.gate.onTakeOver = undefined;
    if (this.commits.evidence.some(({ sign, writes }) => !sign && writes.length > 0))
      this.messages.mayHaveLeftovers = true;
    this.release();
  }

  private release(): void {
    this.endReservation?.();
    this.endReservation = undefined;
  }
}

const isClickOrKey = ({ action }: Step): boolean => MAY_SUBMIT.includes(action) && action !== 'upload';
