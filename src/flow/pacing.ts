// When a run pauses for its site, and when it gives up.
import { counted, duration, timeOfDay } from '../recordings/report.js';
import { reachedCommit, type Outcome } from './journal/journal.js';

export interface PacingOptions {
  /** Takes no more rows once this many have gone wrong. Default: five in a row, not counting the site's rejections. */
  stopAfter?: number;
}

const MOST_IN_A_ROW = 5;
/** The pauses of one outage, where the site names none. */
const BACK_OFF_MS = [1_000, 2_000, 4_000, 8_000, 15_000, 30_000];
/** How long a run waits in all for a site that asks it to. */
const MOST_WAIT_MS = 15 * 60_000;
/** The same, where each further try may leave another row unknown. */
const MOST_WAIT_IN_DOUBT_MS = 60_000;

/** Learns the outcome of every try. Times are those of `Date.now()`. */
export class Pacing {
  /** No worker starts a row before this. */
  resumeAt = 0;
  /** Why no more rows should be taken. */
  stop: string | undefined;
  /** How many rows have gone wrong. */
  troubled = 0;
  /** By their place in the run, the rows that went wrong, and whether each tells of the site or the flow. */
  private readonly wrong = new Map<number, 'telling' | 'neutral' | 'rejected'>();
  private turns = 0;
  private outage = { pauses: 0, waitedMs: 0 };
  private hasAnswered = false;

  /** `settlesDoubts`: the flow reads its records back. */
  constructor(
    private readonly options: PacingOptions,
    private readonly settlesDoubts: boolean,
  ) {}

  /** Pauses if the site was down. Returns whether the row should be tried again after that pause. */
  afterTry(outcome: Outcome, now: number): boolean {
    const askedMs = outcome.retry_after_ms;
    if (!outcome.site_down) {
      this.hasAnswered = true;
      if (now >= this.resumeAt) this.outage = { pauses: 0, waitedMs: 0 };
      return false;
    }
    const isSafe = !reachedCommit(outcome);
    // Workers that meet one outage together share its pause.
    if (now < this.resumeAt && now + (askedMs ?? 0) <= this.resumeAt) return isSafe;
    // A site that has never answered is more likely a wrong address.
    const ownMs = this.hasAnswered ? BACK_OFF_MS[this.outage.pauses] : undefined;
    if (askedMs === undefined && ownMs === undefined) return false;
    const pauseMs = askedMs === undefined ? (ownMs ?? 0) : Math.max(askedMs, BACK_OFF_MS[this.outage.pauses] ?? 30_000);
    const waitedMs = this.outage.waitedMs + now + pauseMs - Math.max(now, this.resumeAt);
    if (askedMs !== undefined && waitedMs > (isSafe || this.settlesDoubts ? MOST_WAIT_MS : MOST_WAIT_IN_DOUBT_MS)) {
      const until = timeOfDay(new Date(now + askedMs));
      this.stop ??= `The site is unavailable, and asks for a pause of ${duration(askedMs)}. Resume after ${until}.`;
      return false;
    }
    this.outage = { pauses: this.outage.pauses + 1, waitedMs };
    this.resumeAt = now + pauseMs;
    return isSafe;
  }

  /** Whether this many more rows that go wrong, of which some are in a row, would stop the run. */
  wouldStop(rows: number, inARow: number): boolean {
    const { stopAfter } = this.options;
    return stopAfter === undefined ? inARow >= MOST_IN_A_ROW : this.troubled + rows >= stopAfter;
  }

  /**
   * Takes a row's verdict. `isNeutral`: the row sent nothing, and says nothing of the next. A check gives its verdicts
   * late, and may give another, so `turn` is the row's place in the run.
   */
  afterRow({ error, rejected, declined }: Outcome, isNeutral: boolean, turn = this.turns++): void {
    if (error === undefined) this.wrong.delete(turn);
    else this.wrong.set(turn, rejected ? 'rejected' : isNeutral || declined ? 'neutral' : 'telling');
    this.troubled = this.wrong.size;
    const { stopAfter } = this.options;
    if (stopAfter !== undefined && this.troubled >= stopAfter) {
      this.stop ??= `The run stopped after ${counted(this.troubled, 'row')} went wrong.`;
    } else if (stopAfter === undefined && this.inARow(turn) >= MOST_IN_A_ROW) {
      this.stop ??= `The run stopped after ${MOST_IN_A_ROW} rows in a row went wrong. --stop-after sets another limit.`;
    }
  }

  private inARow(turn: number): number {
    if (this.wrong.get(turn) !== 'telling') return 0;
    let count = 1;
    for (const step of [-1, 1]) {
      for (let at = turn + step; (this.wrong.get(at) ?? 'rejected') !== 'rejected'; at += step)
        if (this.wrong.get(at) === 'telling') count++;
    }
    return count;
  }
}
