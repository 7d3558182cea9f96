// When the rows of a run are read back, and when a finding is their verdict.
import type { Check } from '../file/flow.js';
import { reachedCommit, type Outcome } from '../journal/journal.js';
import type { Job } from '../journal/run-state.js';
import type { StageState } from '../journal/stage-state.js';
import { withCheck } from '../commit/verdict.js';
import type { RunPlan } from '../plan.js';
import { Finder, type Look } from './finder.js';
import type { Visitor } from './lookup.js';
import { readsIn } from './shape.js';
import { checkIn, Settling, wasSent } from './settling.js';

/** What the checker needs of the run. */
export interface CheckHost {
  /** Rows have further stages, which wait for this check. */
  holdsUpRows: boolean;
  /** Counts the outcome that has been recorded. A later look may bring another. */
  conclude(job: Job): void;
  enterAgain(job: Job): void;
  notePicture(job: Job, visitor: Visitor): Promise<void>;
  /** The site is down. Returns whether to try again after the run's pause. */
  onOutage(retryAfterMs: number | undefined): boolean;
  /** Waits this long, and for any pause. Returns whether the run goes on. */
  rest(ms: number): Promise<boolean>;
  /** Whether the run would stop if these rows went wrong. */
  wouldStop(rows: number, inARow: number): boolean;
}

interface Waiting {
  index: number;
  /** Until then, a record that is not there may still come. */
  finalAt: number;
  looks: number;
  last?: Look;
  isBusy?: boolean;
  isInDoubt?: boolean;
  /** An earlier run entered it. */
  isEarlier?: boolean;
}

const LEAST_TRIES = 3;
/** A look that fails this slowly has waited for its page already. */
const SLOW_LOOK_MS = 8_000;
const POLL_MS = { first: 200, most: 4_000 };
/** A save that left no record may have overwritten another row's. Where each costs a look-up, this many are reviewed. */
const NEIGHBOURS = 20;
/** Older records may have been changed for good reasons. */
const RECENT_MS = 60 * 60_000;

export class Checker {
  /** The rows of earlier runs that are looked for again. */
  readonly resumed: number[] = [];
  private readonly finder: Finder;
  private readonly settling: Settling;
  private readonly waiting = new Map<number, Waiting>();
  /** Rows whose verdict a last look may still change, and when they were looked for. */
  private readonly unsettled = new Map<Waiting, number>();
  private readonly enteredAgain = new Set<number>();
  private readonly startedAt = Date.now();
  private lastEntryAt = 0;
  /** The check has found some row straight after its commit, so it is known to see new records. */
  private hasWitness = false;
  private hasFound = false;
  private doubtsInARow = 0;

  constructor(
    private readonly plan: RunPlan,
    private readonly check: Check,
    private readonly state: StageState,
    private readonly host: CheckHost,
  ) {
    this.finder = new Finder(plan, check, state);
    this.settling = new Settling(plan.flow, check);
    for (const outcome of state.earlierOutcomes()) this.hasWitness ||= outcome.witness === this.settling.id;
    for (let index = 0; index < state.length; index++) {
      const outcome = state.outcomeOf(index);
      this.hasWitness ||= outcome.witness === this.settling.id;
      if (reachedCommit(outcome) || plan.checkOnly) this.finder.twinsOf(state.job(index));
      if (!this.settling.isOpen(outcome)) continue;
      this.resumed.push(index);
      const finalAt = this.settling.finalAt(outcome, this.startedAt);
      this.waiting.set(index, { index, finalAt, looks: 0, isEarlier: true });
    }
  }

  /** The outcome of a row that need not or must not be entered. */
  async before(visitor: Visitor, job: Job): Promise<Outcome | undefined> {
    const { outcome, row } = job;
    if (row.problem) return this.plan.checkOnly ? { status: 'failed', error: row.problem } : undefined;
    const twins = this.finder.twinsOf(job);
    // Read back the rows with the same key first, as this one may overwrite their record.
    await this.drain(visitor, (index) => twins.includes(index));
    const wasAbsent = outcome.check === 'missing' && !this.enteredAgain.has(job.index);
    const isForced = outcome.existed && outcome.status === 'pending';
    if (!this.plan.checkOnly && !wasAbsent && (!this.check.skip_existing || isForced)) return undefined;
    // A record that is there already is not entered, so it has to give what the steps would have read.
    if (!this.plan.checkOnly) job.outcome = { ...outcome, unread: readsIn(this.plan.flow.steps) };
    const isUnsent = !this.plan.checkOnly && !wasSent(outcome);
    const find = (since: number): Promise<Look> => this.finder.find(visitor, job, since, isUnsent);
    let look = await find(twins.length > 0 ? this.lastEntryAt : 0);
    if (look.result === 'unreadable' && !look.isLasting && look.at < this.lastEntryAt) look = await find(Date.now());
    while (look.outage && this.host.onOutage(look.outage.retryAfterMs) && (await this.host.rest(0)))
      look = await find(Date.now());
    if (this.plan.checkOnly) return { ...withCheck({ status: 'done' }, look), ...checkIn(look) };
    return this.settling.beforeEntry(job.outcome, look);
  }

  /** Runs a row's steps. */
  entering<T>(work: () => Promise<T>): Promise<T> {
    return this.finder.entering(work).finally(() => (this.lastEntryAt = Date.now()));
  }

  /** What to record of a row until it has been read back. `isLast`: its steps have ended. */
  held({ outcome: before }: Job, outcome: Outcome, isLast: boolean): Outcome {
    const strayed_at = before.check === 'missing' ? before.entry?.at : before.strayed_at;
    return { ...this.settling.held(outcome, isLast, Date.now()), strayed_at };
  }

  /** Takes a row whose commit may have reached the site, and which has been recorded as `held` gave it. */
  add(job: Job): void {
    const { index, outcome } = job;
    const isInDoubt = outcome.entry?.error !== undefined;
    this.finder.twinsOf(job);
    this.waiting.set(index, { index, finalAt: this.settling.finalAt(outcome, this.startedAt), looks: 0, isInDoubt });
    if (isInDoubt) this.doubtsInARow++;
  }

  /** Between two rows. If the rows in doubt could stop the run, it goes no further until they have their verdicts. */
  async lookAtDue(visitor: Visitor): Promise<void> {
    const free = [...this.waiting.values()].filter(({ isBusy }) => !isBusy);
    const now = Date.now();
    if (!this.finder.isOneList) {
      const due = free.filter(({ looks, finalAt }) => looks === 0 || finalAt <= now);
      await this.look(visitor, due, now);
    } else {
      const fresh = free.filter(({ looks }) => looks === 0).length;
      const isReading = free.length < this.waiting.size;
      const isUrgent =
        this.host.holdsUpRows ||
        this.unsettled.size > 0 ||
        free.some(({ isInDoubt, isEarlier }) => isInDoubt || isEarlier);
      if (!isReading && ((fresh > 0 && !this.hasFound) || this.finder.isListDue(fresh, isUrgent)))
        await this.look(visitor, free, now);
    }
    const doubts = [...this.waiting.values()].filter(({ isInDoubt, isEarlier }) => isInDoubt && !isEarlier);
    if (doubts.length === 0 || !this.host.wouldStop(doubts.length, this.doubtsInARow)) return;
    await this.drain(visitor, () => true);
    this.doubtsInARow = 0;
  }

  /** For a worker with no row left to take, where rows have further stages to go on to. */
  async lookAtNew(visitor: Visitor): Promise<void> {
    const fresh = [...this.waiting.values()].filter(({ isBusy, looks }) => !isBusy && looks === 0);
    await this.look(visitor, fresh, Date.now());
  }

  /** Gives every waiting row its verdict, once no row is under way. */
  async finish(visitor: Visitor): Promise<void> {
    if (this.plan.checkOnly) return;
    if (await this.host.rest(0)) await this.drain(visitor, () => true);
    if (!(await this.host.rest(0))) return this.finishEarly(visitor);
    const again = [...this.unsettled].filter(([, at]) => at < this.lastEntryAt).map(([row]) => row);
    const overAt = again.reduce((last, { finalAt }) => Math.max(last, finalAt), this.lastEntryAt);
    this.unsettled.clear();
    await this.look(visitor, again, Math.min(overAt, Date.now()), true);
    if (this.lastEntryAt > 0 || this.resumed.length > 0) await this.review(visitor);
  }

  /** Gives up on the rows that still wait, for want of a browser. */
  abandon(): void {
    for (const index of this.waiting.keys()) this.host.conclude(this.state.job(index));
    this.waiting.clear();
  }

  /** A run that has been stopped waits for no late record, and looks for no row again that could not be read. */
  private async finishEarly(visitor: Visitor): Promise<void> {
    for (const row of [...this.waiting.values()]) {
      if (row.last && (row.last.result === 'unreadable' || row.last.at >= this.lastEntryAt))
        this.take(this.state.job(row.index), row, row.last, true);
      else if (!row.isEarlier || this.finder.isOneList) await this.look(visitor, [row], this.lastEntryAt, true);
    }
  }

  private async drain(visitor: Visitor, isWanted: (index: number) => boolean): Promise<void> {
    const rows = [...this.waiting.values()].filter(({ index }) => isWanted(index));
    const left = (): Waiting[] => rows.filter((row) => this.waiting.get(row.index) === row);
    for (let pauseMs = POLL_MS.first; left().length > 0; pauseMs = Math.min(2 * pauseMs, POLL_MS.most)) {
      const free = left().filter(({ isBusy }) => !isBusy);
      await this.look(visitor, free, Date.now());
      const nextAt = left().reduce((first, { finalAt }) => Math.min(first, finalAt), Infinity);
      const restMs = Math.min(pauseMs, Math.max(POLL_MS.first, nextAt - Date.now()));
      if (left().length > 0 && !(await this.host.rest(restMs))) return;
    }
  }

  private async look(visitor: Visitor, rows: Waiting[], since: number, isLast = false): Promise<void> {
    for (const row of rows) row.isBusy = true;
    try {
      for (const row of rows) {
        const job = this.state.job(row.index);
        const look = await this.finder.find(visitor, job, since);
        // These rows are looked for again after the pause.
        if (look.outage && !isLast && this.host.onOutage(look.outage.retryAfterMs)) return;
        const isNewTrouble = look.result !== 'matches' && look.result !== row.last?.result;
        if (look.result === 'missing' ? look.at >= row.finalAt : isNewTrouble)
          await this.host.notePicture(job, visitor);
        this.take(job, row, look, isLast);
        if (!this.finder.isOneList && rows.length > 1 && !(await this.host.rest(0))) return;
      }
    } finally {
      for (const row of rows) row.isBusy = false;
    }
  }

  private take(job: Job, row: Waiting, look: Look, isLast: boolean): void {
    const isFirstLook = row.looks++ === 0 && !row.isEarlier;
    const isMatch = look.result === 'matches';
    const isWitness = isMatch && isFirstLook && this.settling.isStraightAfter(job.outcome, look.at);
    this.hasFound ||= isMatch && !row.isEarlier;
    this.hasWitness ||= isWitness;
    if (isFirstLook) this.doubtsInARow = isMatch ? 0 : this.doubtsInARow + Number(!row.isInDoubt);
    row.isInDoubt = !isMatch;
    row.last = look;
    const isOver = look.at >= row.finalAt;
    const isSlow = look.result === 'unreadable' && Date.now() - look.at > SLOW_LOOK_MS;
    const mayChange =
      look.result === 'unreadable' ? !look.isLasting && !isSlow && (!isOver || row.looks < LEAST_TRIES) : !isOver;
    if (!isMatch && look.result !== 'duplicate' && mayChange && !isLast) return;

    const before = job.outcome;
    const outcome = this.settling.settled(before, look, { isOver, hasWitness: this.hasWitness });
    const isNews = this.waiting.delete(row.index) || outcome.status !== before.status || outcome.check !== before.check;
    const isHopeless = isSlow && !this.hasFound;
    if (outcome.status !== 'failed' && !isMatch && !isLast && !isHopeless)
      this.unsettled.set(row, this.hasWitness ? look.at : 0);
    if (!isNews) return;
    this.state.record(job, isWitness ? { ...outcome, witness: this.settling.id } : outcome);
    // A row that went wrong in this run would only go wrong again, unless the site was down.
    if (outcome.status === 'failed' && (row.isEarlier || outcome.site_down) && !this.enteredAgain.has(row.index)) {
      this.enteredAgain.add(row.index);
      this.host.enterAgain(job);
    } else this.host.conclude(job);
  }

  /** A later save may have overwritten or doubled a record that was right when it was read. */
  private async review(visitor: Visitor): Promise<void> {
    const { finder, state } = this;
    const recently = this.startedAt - RECENT_MS;
    const rows: { index: number; at: number; isDone: boolean }[] = [];
    for (let index = 0; index < state.length; index++) {
      const { status, check, entry, strayed_at: strayedAt = 0 } = state.outcomeOf(index);
      if (strayedAt >= recently) rows.push({ index, at: strayedAt, isDone: false });
      if (entry && entry.at >= recently && check && check !== 'unreadable')
        rows.push({ index, at: entry.at, isDone: status === 'done' });
    }
    rows.sort((a, b) => a.at - b.at);
    const isCheap = finder.isOneList && !this.check.open;
    const hasStrays = rows.some(({ isDone }) => !isDone);
    let seesOlder = !isCheap;
    for (const [place, { index, at, isDone }] of rows.entries()) {
      const isNear = (): boolean => rows.slice(place + 1, place + 1 + NEIGHBOURS).some((later) => !later.isDone);
      if (!isDone || !(isCheap ? hasStrays || at >= this.startedAt : isNear())) continue;
      const job = state.job(index);
      if (finder.twinsOf(job).length > 0) continue;
      if (!isCheap && !(await this.host.rest(0))) return;
      const look = await finder.find(visitor, job, this.lastEntryAt);
      // A list may keep only its newest records.
      const isGone = look.result === 'missing' && seesOlder;
      seesOlder ||= look.result === 'matches';
      if (!isGone && look.result !== 'differs' && look.result !== 'duplicate') continue;
      const message = `It was right when it was first read back. ${look.message}`;
      state.record(job, { ...job.outcome, ...withCheck({ status: 'done' }, { ...look, message }), ...checkIn(look) });
      this.host.conclude(job);
    }
  }
}
