// One commit: the writes that follow its input, and the wait for those that the page has put off.
import { hasCode } from '../../contract/errors.js';
import type { Write as SeenWrite } from '../../contract/writes.js';
import type { Tab } from '../../library/tab.js';
import type { CommitEvidence, Write } from './verdict.js';
import { isCaused, withoutBlocked, writesOf } from './writes.js';

/** How long a page gets to send a write of which there is no sign, or to repeat one that was refused. */
const PATIENCE_MS = 2_000;
/** Answers after which a server may still be working. */
const NOT_FINAL = new Set([202, 502, 504]);

export interface CommitFacts {
  /** The flow marks it, or a person sent it. Any other step may be one that only reads. */
  isMarked: boolean;
  /** The row had set fields, so one of its writes should hold their values. */
  hasValues: boolean;
  /** The fewest writes that this step sent in an earlier row that was done. */
  usualWrites?: number;
  /** How a person came to send it. In a take-over, the writes before their first are the flow's. */
  by?: 'ask' | 'take-over';
}

function writeOf(seen: SeenWrite): Write {
  const { method, url, outcome, http_status, refused_by, error, message } = seen;
  return {
    request: `${method} ${url}`,
    outcome,
    httpStatus: http_status,
    nothingStored: seen.nothing_stored,
    message: refused_by === 'sign_in' ? 'redirected to a sign-in page' : (message ?? error),
    retryAfterMs: seen.retry_after_ms,
    digest: seen.fingerprint,
    carriesValues: seen.carries_input,
  };
}

export class Commit {
  readonly evidence: CommitEvidence = { writes: [] };
  /** Its input led to another page or view. */
  hasNavigated = false;
  /** Its writes have been waited for. */
  isFinished = false;
  private seen: SeenWrite[] = [];
  /** How many writes the tab has sent since the mark, its own or not. */
  private total = 0;
  private usedSocket = false;
  private isRead = false;

  /** `tab` is the row's first, whose writes include those of its popups. */
  constructor(
    private readonly tab: Tab,
    readonly mark: number,
    readonly facts: CommitFacts,
  ) {}

  get count(): number {
    return this.seen.filter(isCaused).length;
  }

  /** Nothing at all was seen to leave the page. */
  get isSilent(): boolean {
    return this.isRead && this.seen.length === 0 && !this.usedSocket;
  }

  get carriesValues(): boolean {
    return this.seen.some(({ carries_input }) => carries_input);
  }

  get wasRedirected(): boolean {
    return this.seen.some(({ redirected }) => redirected);
  }

  /** None of its writes can still be under way. */
  get isAnswered(): boolean {
    const isFinal = ({ http_status, nothing_stored }: SeenWrite): boolean =>
      nothing_stored ?? (http_status !== undefined && !NOT_FINAL.has(http_status));
    return this.isRead && (this.seen.length > 0 || !this.usedSocket) && this.seen.every(isFinal);
  }

  /** There is reason to think that the write which stores the row has not been sent yet. */
  get lacksWrite(): boolean {
    const { isMarked, hasValues, usualWrites } = this.facts;
    if (usualWrites !== undefined) return this.count < usualWrites;
    if (this.usedSocket || (this.hasNavigated && this.count > 0)) return false;
    return hasValues ? !this.carriesValues : isMarked && this.count === 0;
  }

  /** Takes note of its writes. With `waitMs`, once they are answered and `more` others have been sent. */
  async read(waitMs = 0, more = 0): Promise<void> {
    const { writes, socket_sent } = await writesOf(this.tab, this.mark, waitMs, more && this.total + more);
    const first = this.facts.by === 'take-over' ? writes.findIndex(({ cause }) => cause === 'person') : 0;
    const own = withoutBlocked(writes.slice(Math.max(0, first)), socket_sent);
    // If the input caused no write, count those that the page sent by itself: it may have queued the row and encoded it.
    this.seen = own.some(isCaused) || !this.facts.isMarked ? own.filter(isCaused) : own;
    this.total = writes.length;
    this.usedSocket = socket_sent;
    this.isRead = true;
    this.evidence.writes = this.seen.map(writeOf);
    if (socket_sent) this.evidence.invalid = false;
  }

  /** Whether it has gone wrong for good, so that no confirmation need be waited for. */
  async hasFailed(shown: Tab): Promise<boolean> {
    const seemsSo = (): boolean =>
      this.seen.length === 0 ? this.evidence.invalid === true : this.isRefused && !this.seen.some(({ open }) => open);
    await this.read();
    if (!seemsSo()) return false;
    await awaitTimers(shown, PATIENCE_MS);
    await this.read();
    return seemsSo();
  }

  /** Whether the site has answered, and the page has made of that all that it will. */
  async hasEndedIn(shown: Tab, objectionIn: () => Promise<CommitEvidence['objection']>): Promise<boolean> {
    const seemsSo = async (): Promise<CommitEvidence['objection']> =>
      this.isAnswered && this.count > 0 && !this.lacksWrite && !this.usedSocket ? objectionIn() : undefined;
    if (!(await seemsSo())) return false;
    await awaitTimers(shown, PATIENCE_MS);
    await this.read();
    this.evidence.objection = await seemsSo();
    return this.evidence.objection !== undefined;
  }

  /** Waits for its writes, also for those that the page has queued. `shown` is the tab that got its input. */
  async finish(shown: Tab, timeoutMs: number): Promise<void> {
    const { isMarked, hasValues, usualWrites } = this.facts;
    const endAt = performance.now() + timeoutMs;
    const left = (most = Infinity): number => Math.max(1, Math.min(most, endAt - performance.now()));
    await this.read(timeoutMs);
    const isUsual = usualWrites ? this.count >= usualWrites : this.hasNavigated && this.count > 0;
    const mayQueue = this.usedSocket ? this.count > 0 : isMarked || hasValues || !this.hasNavigated;
    if (this.isRefused || (!isUsual && mayQueue)) {
      const isOverdue = isMarked && this.lacksWrite;
      if (isOverdue) await this.read(left(usualWrites && this.count === 0 ? timeoutMs : PATIENCE_MS), 1);
      // A toast has a timer too, so a long one is waited for only while a write is missing.
      await awaitTimers(shown, left(isOverdue && this.lacksWrite ? timeoutMs : PATIENCE_MS));
      await this.read(timeoutMs);
    }
    this.isFinished = true;
  }

  /**
   * Leaves a page that may still have the row in a queue. It then sends that, or asks to stay until it has:
   * https://developer.mozilla.org/docs/Web/API/Window/beforeunload_event
   */
  async leave(shown: Tab, timeoutMs: number): Promise<void> {
    const endAt = performance.now() + timeoutMs;
    let isHeld = await asksToStay(shown);
    while (isHeld && performance.now() < endAt) {
      await this.read(Math.min(PATIENCE_MS, timeoutMs), 1);
      isHeld = await asksToStay(shown);
    }
    await this.read(timeoutMs);
    if (this.seen.length > 0) return;
    if (isHeld) this.evidence.doubt ??= 'The page sent nothing to the site, and warns that it has unsaved changes.';
    else if (this.facts.isMarked && this.facts.usualWrites)
      this.evidence.doubt ??= 'The page sent nothing to the site, though it did for earlier rows.';
  }

  private get isRefused(): boolean {
    return this.seen.some(({ outcome }) => outcome === 'refused');
  }
}

/** Waits for the page's timers. It is no error if the page never comes to rest. */
async function awaitTimers(tab: Tab, ms: number): Promise<void> {
  await tab.tools
    .call('browser_settle', { timers_ms: ms, timeout_ms: ms + PATIENCE_MS / 2 })
    .catch((error: unknown) => {
      if (!hasCode(error, 'operation_timeout', 'browser_tab_not_found')) throw error;
    });
}

async function asksToStay(tab: Tab): Promise<boolean> {
  const before = tab.tools.dialogsSeen.length;
  await tab.goto('about:blank', { dialog: 'dismiss' });
  return tab.tools.dialogsSeen.slice(before).some(({ kind }) => kind === 'beforeunload');
}
