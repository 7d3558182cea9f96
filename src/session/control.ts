// Who drives a session: its caller, nobody, or a person in the live view.
import { ignore } from '../contract/debug.js';
import { within, type Deadline } from '../contract/deadline.js';
import { SidehandError } from '../contract/errors.js';
import type { Activity } from './activity.js';
import type { Call } from './call.js';
import type { LiveView, PersonChanges } from './live-view.js';

export type Driver = 'agent' | 'paused' | 'person';

/** A caller's request that a person do a step. */
export interface HandOver {
  message: string;
  view: string;
  /** The caller's host or terminal has shown it. */
  announced?: boolean;
  answer?: 'done' | 'declined';
  /** The person has said Done to the same request, before the page showed it. */
  isRepeated?: boolean;
}

export type TakeOver = (PersonChanges & { tab_id: string })[];

/** How long a page gets to say what it holds. One that is frozen costs only the list of changes. */
const READ_MS = 2_000;

function paused(message: string, hint: string, driver: Driver = 'agent'): SidehandError {
  return new SidehandError('session_paused', message, hint, { driver });
}

export class Control {
  driver: Driver = 'agent';
  /** Kept after it is answered, until the caller has fetched the answer or has made another action. */
  handOver: HandOver | undefined;

  /** The message of the last hand-over, if a person ended it before its `until` held. */
  unmet: string | undefined;

  /** Lets a flow note in its journal that a person may submit the row. */
  onTakeOver: (() => Promise<void>) | undefined;

  private actionsRunning = 0;
  private inputs = 0;
  /** The views that the person has worked in since the caller last heard. */
  private readonly touched = new Map<string, Promise<(() => Promise<PersonChanges>) | undefined>>();

  constructor(private readonly activity: Activity) {}

  get openHandOver(): HandOver | undefined {
    return this.handOver?.answer ? undefined : this.handOver;
  }

  /** An action that began earlier is still under way, so a person has to wait. */
  get isActing(): boolean {
    return this.actionsRunning > 0;
  }

  /** A person has worked in the session, and its caller has not been told yet. */
  get isTouched(): boolean {
    return this.touched.size > 0;
  }

  get takesInput(): boolean {
    return !this.isActing && (this.driver === 'person' || this.openHandOver !== undefined);
  }

  setDriver(driver: Driver): void {
    this.driver = driver;
    this.activity.changed();
  }

  setHandOver(handOver: HandOver | undefined): void {
    this.handOver = handOver;
    this.activity.changed();
  }

  /** Gives the session back to its caller. */
  answerHandOver(answer: 'done' | 'declined'): void {
    if (!this.openHandOver) return;
    this.openHandOver.answer = answer;
    this.setDriver('agent');
  }

  /** The caller waits for this one no longer. */
  endHandOver(handOver: HandOver): void {
    if (this.handOver !== handOver) return;
    if (!handOver.answer && this.driver === 'person') this.driver = 'agent';
    this.setHandOver(undefined);
  }

  /** Call just before each click or key of a person. In a hand-over, the first one takes the session over. */
  async noteInput(view: LiveView): Promise<void> {
    this.inputs++;
    if (this.driver !== 'person') this.setDriver('person');
    if (!this.touched.has(view.id)) {
      const remembering = view.remember?.().catch(ignore('noting a view before a take-over'));
      this.touched.set(view.id, within(READ_MS, Promise.resolve(remembering)));
    }
    await Promise.all([this.touched.get(view.id), this.onTakeOver?.()]);
  }

  /**
   * While a person has the session, holds a call for up to its timeout, with its deadline paused.
   * Returns the function to call when the call ends.
   */
  async admit({ deadline }: Call, acts: boolean): Promise<() => void> {
    if (this.driver !== 'agent') await this.awaitTurn(deadline, acts);
    if (!acts) return () => undefined;
    if (this.handOver) this.setHandOver(undefined);
    this.actionsRunning++;
    return () => void this.actionsRunning--;
  }

  /** What a person has changed. It is returned once, after they have given the session back. */
  async takeChanges(): Promise<TakeOver | undefined> {
    if (this.driver !== 'agent' || this.touched.size === 0) return undefined;
    const touched = [...this.touched];
    this.touched.clear();
    return Promise.all(
      touched.map(async ([tab_id, remembering]) => {
        const comparing = remembering
          .then((compare) => compare?.())
          .catch(ignore('comparing a view after a take-over'));
        return { tab_id, ...(await within(READ_MS, comparing)) };
      }),
    );
  }

  private async awaitTurn(deadline: Deadline, acts: boolean): Promise<void> {
    const { inputs } = this;
    const timeout = AbortSignal.timeout(Math.ceil(deadline.remaining));
    await deadline.paused(() =>
      this.activity.until(() => this.driver === 'agent', timeout).catch(ignore('waiting for a person')),
    );
    if (this.driver !== 'agent') {
      throw paused(
        this.driver === 'person' ? 'A person has taken this session over.' : 'A person has paused this session.',
        this.openHandOver ? 'Call browser_hand_over again, to wait for them.' : 'Call again to go on waiting.',
        this.driver,
      );
    }
    if (acts && this.inputs > inputs)
      throw paused('A person used the session while this call waited.', 'Look at the page, then decide again.');
  }
}
