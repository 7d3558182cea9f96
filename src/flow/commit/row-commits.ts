// The commits of one row, in order. The writes that follow an input belong to it until the next begins.
import type { Tab } from '../../library/tab.js';
import { Commit, type CommitFacts } from './commit.js';
import type { Step } from '../file/flow.js';
import { SETS_FIELDS } from '../file/tree.js';
import type { CommitEvidence } from './verdict.js';
import { isCaused, writesOf } from './writes.js';

/** For each step, the fewest writes that it has sent in a row that was done. */
export type UsualWrites = Map<Step, number>;

export class RowCommits {
  /** The one whose writes are being collected. */
  current: Commit | undefined;
  private all: { step?: Step; commit: Commit }[] = [];
  private startMark = 0;

  constructor(
    private readonly tab: Tab,
    private readonly usual: UsualWrites = new Map(),
  ) {}

  /** The evidence of the commits that count. An unmarked step counts only if it sent a write. */
  get evidence(): CommitEvidence[] {
    return this.counted.map(({ evidence }) => evidence);
  }

  get wasRedirected(): boolean {
    return this.counted.at(-1)?.wasRedirected === true;
  }

  get areAnswered(): boolean {
    return this.counted.every(({ isAnswered }) => isAnswered);
  }

  private get counted(): Commit[] {
    const lastSave = this.all.findLastIndex(({ commit }) => commit.carriesValues);
    // While it is filled in, a form validates and saves drafts. The write that then holds the values settles those.
    const isSuperseded = (step: Step | undefined, index: number): boolean =>
      step !== undefined && SETS_FIELDS.includes(step.action) && index < lastSave;
    return this.all
      .filter(({ step, commit: { facts, evidence } }, index) => {
        const hasActed = evidence.writes.length > 0 || evidence.doubt !== undefined;
        return facts.isMarked || (hasActed && !isSuperseded(step, index));
      })
      .map(({ commit }) => commit);
  }

  async start(): Promise<number> {
    return (this.startMark = await this.mark());
  }

  async mark(): Promise<number> {
    return (await writesOf(this.tab)).mark;
  }

  /** Whether a step only read in the rows before. */
  isKnownToRead(step: Step): boolean {
    return this.usual.get(step) === 0;
  }

  /** Whether an earlier row has taken it, and was done. */
  isFamiliar(step: Step): boolean {
    return this.usual.has(step);
  }

  isKnownToWrite(step: Step): boolean {
    return (this.usual.get(step) ?? 0) > 0;
  }

  isCurrent(step: Step): boolean {
    return this.current !== undefined && this.all.at(-1)?.step === step;
  }

  /** A person's commit has no step. */
  open(step: Step | undefined, mark: number, facts: Omit<CommitFacts, 'usualWrites'>): Commit {
    const usualWrites = step && this.usual.get(step);
    const commit = new Commit(this.tab, mark, { ...facts, usualWrites });
    this.all.push({ step, commit });
    return (this.current = commit);
  }

  /** Forgets a commit of which nothing was sent. */
  withdraw(withdrawn: Commit): void {
    this.all = this.all.filter(({ commit }) => commit !== withdrawn);
    if (this.current === withdrawn) this.current = undefined;
  }

  async close(waitMs: number): Promise<void> {
    await this.current?.read(this.current.isFinished ? 0 : waitMs);
    this.current = undefined;
  }

  /** An unmarked step has no expect of its own, so it counts as confirmed once the row has got past it. */
  confirmUnmarked(): void {
    for (const { commit } of this.all) if (!commit.facts.isMarked) commit.evidence.sign ??= 'confirmed';
  }

  /** A form that saves each field as it is set may submit none of them. Then those saves were the row's. */
  async doubtLostDrafts(commit: Commit): Promise<void> {
    if (commit.carriesValues || !commit.facts.hasValues) return;
    const { writes } = await writesOf(this.tab, this.startMark);
    const drafts = writes.filter((write) => isCaused(write) && write.carries_input);
    const lost = drafts.find(
      ({ outcome, fingerprint }, index) =>
        outcome !== 'accepted' &&
        !drafts.slice(index + 1).some((later) => later.outcome === 'accepted' && later.fingerprint === fingerprint),
    );
    if (!lost || (lost.outcome === 'unanswered' && !lost.open && drafts.at(-1) !== lost)) return;
    commit.evidence.doubt ??= `The site did not accept ${lost.method} ${lost.url}, which held a value of the row.`;
  }

  /** Remembers how many writes each step of a done row sent. A step that has ever sent one never counts as a read again. */
  learn(): void {
    for (const { step, commit } of this.all) {
      if (!step) continue;
      const before = this.usual.get(step);
      this.usual.set(step, before ? Math.max(1, Math.min(before, commit.count)) : commit.count);
    }
  }
}
