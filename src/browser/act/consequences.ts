// What an action has caused outside its documents: pages, dialogs, tabs, downloads and requests. The browser says that
// they happened, and only the page can say that the action was behind them.
import type { Observation } from '../../contract/evidence.js';
import type { Evidence } from '../../contract/result.js';
import { hasWord, isWord } from '../../language/words.js';
import type { PageSignal } from '../page/types.js';
import type { CdpSession } from '../protocol/connection.js';
import { onSignal } from '../protocol/signals.js';
import type { EventKind, Mark } from '../tab/event-log.js';
import { timeLeft } from '../tab/loading.js';
import type { Target } from '../tab/refs.js';
import type { Tab } from '../tab/tab.js';
import type { Visit } from '../tab/visit.js';
import { SIDE_LOAD_MS } from '../timing.js';

const MOST_NAMED = 3;

export class Consequences {
  private readonly claims = new Set<string>();
  private readonly listening = new Map<CdpSession, () => void>();

  constructor(
    private readonly tab: Tab,
    private readonly mark: Mark,
    private readonly startedAt: number,
  ) {}

  /** The tab's document was replaced. */
  get leftPage(): boolean {
    return this.tab.events.since(this.mark, 'navigated').some(({ newDocument }) => newDocument);
  }

  /** The action's writes that the site refused or has not answered. They keep it from being confirmed. */
  get objections(): string[] {
    const writes = this.tab.traffic
      .writesSince(this.startedAt)
      .filter(({ role, isRoutine, carriesInput }) => role !== 'late' && !isRoutine && (role !== 'own' || carriesInput));
    const objections = writes.flatMap((write, index) => {
      const later = writes.slice(index + 1);
      // A page tries again after renewing its token, and drops a request that a newer one makes needless.
      const wasRepeated = later.some((one) => one.fingerprint === write.fingerprint && one.outcome === 'accepted');
      const wasReplaced = !write.isOpen && later.some(({ shape }) => shape === write.shape);
      if (write.outcome === 'accepted' || wasRepeated) return [];
      if (write.outcome === 'refused') return `the site refused ${write.endpoint}`;
      // A page that shows a dialog does not hand over the body of an answer that has come.
      const isHeldUp = this.tab.dialog !== undefined && write.status !== undefined;
      return wasReplaced || isHeldUp ? [] : `the site has not answered ${write.endpoint}`;
    });
    return [...new Set(objections)].slice(0, MOST_NAMED);
  }

  /** The page made a request that is not known to be the action's. */
  get unexplained(): boolean {
    return this.tab.traffic.latest.unexplained >= this.startedAt;
  }

  listenTo(cdp: CdpSession): void {
    if (!this.listening.has(cdp))
      this.listening.set(
        cdp,
        onSignal<PageSignal>(cdp, ({ type }) => this.claims.add(type)),
      );
  }

  /** Waits for the bodies of answers that have come, as they may hold a refusal. */
  async answered(visit: Visit, targets: (Target & { name?: string })[]): Promise<void> {
    const { traffic } = this.tab;
    try {
      if (traffic.isReadingAnswers) await visit.until(() => !traffic.isReadingAnswers, timeLeft(visit, SIDE_LOAD_MS));
    } catch (error) {
      // After a dialog the action is judged all the same, with its write unanswered.
      if (error !== visit.signal.reason) throw error;
    }
    const writes = traffic.writesSince(this.startedAt).filter(({ refusal }) => refusal?.by === 'sign_in');
    if (writes.length > 0 && targets.some(({ name = '' }) => isWord('signOut', name) || hasWord('signIn', name)))
      for (const write of writes) write.expectSignIn();
  }

  stop(): void {
    for (const stopListening of this.listening.values()) stopListening();
  }

  observation(): Observation {
    const { tab, startedAt, claims } = this;
    const leaving = claims.has('leaving');
    const dialogIsOwn = ['beforeunload', 'sign_in'].includes(tab.dialog?.kind ?? '') ? leaving : claims.has('dialog');
    const logged = (kind: EventKind): boolean => tab.events.latest(this.mark, kind) !== undefined;
    const succeeded = tab.traffic
      .requestsSince(startedAt)
      .filter(({ role, kind, status, refusal }) => role === 'evidence' && kind !== 'beacon' && status && !refusal);
    const happenings: [Evidence, happened: boolean, isOwn: boolean][] = [
      ['navigated', this.leftPage || (logged('frame_navigated') && leaving), leaving],
      ['dialog_opened', logged('dialog_opened'), dialogIsOwn],
      ['dialog_opened', logged('file_chooser'), claims.has('dialog')],
      ['tab_opened', logged('popup_requested'), leaving],
      ['download_started', logged('download_started'), leaving],
      ['state_changed', tab.closed, leaving],
      ['request_succeeded', succeeded.length > 0, true],
    ];
    const seen = happenings.filter(([, happened]) => happened);
    const isFetching = tab.frames.main.progress === 'fetching';
    return {
      evidence: seen.flatMap(([evidence, , isOwn]) => (isOwn ? evidence : [])),
      doubts: [
        ...seen.flatMap(([evidence, , isOwn]) =>
          isOwn ? [] : `${evidence.replace('_', ' ')}, perhaps for another reason`,
        ),
        ...succeeded.slice(0, MOST_NAMED).map(({ endpoint }) => `the page made a request: ${endpoint}`),
        ...(leaving && (isFetching || tab.frames.main.progressSince > startedAt)
          ? ['the tab began to load a page']
          : []),
      ],
    };
  }
}
