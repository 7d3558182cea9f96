import { hasCode, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { isAbsence } from '../library/operation.js';
import type { Changes } from '../library/tab-caller.js';
import type { Tab } from '../library/tab.js';
import type { CommitGate } from './commit-gate.js';
import { conditionHolds } from './conditions.js';
import { awaitConfirmation, Rejection, requireUndecided } from './confirmation.js';
import { explained } from './explain.js';
import type { Flow, Step } from './flow.js';
import type { Outcome, RowStatus } from './journal.js';
import { pageText, pageWords } from './page-words.js';
import type { LeafStep, Place } from './performer.js';
import type { RowRepairs } from './repairs.js';
import type { Scope } from './scope.js';
import { SignedOut } from './signed-out.js';
import { stepTitle } from './step-title.js';
import { perform } from './steps.js';
import { likelyNewName } from './targets.js';
import { confirmationsIn, hasCommit } from './tree.js';

export interface RowHooks {
  record?(outcome: Outcome): void;
  /** Resolves once what was recorded is on the disk. */
  flush?(): Promise<void>;
  repairs?: RowRepairs;
  afterStep?(step: Step, durationMs: number): Promise<void>;
  isSignedOut?(tab: Tab): Promise<boolean>;
}

/** A commit that is under way, or sent and not yet confirmed. */
interface OpenCommit {
  /** The status that the row goes back to if the site rejects it. */
  statusBefore: RowStatus;
  confirmations: Step[];
  linesBefore: string[];
  /** What the browser's own validation had against the form. */
  objections: string;
}

const SIGNED_OUT_MS = 1_000;

class DryRunStop extends Error {}

/** In a flow that marks no commit, a dry run stops before any of these. */
export const MAY_SUBMIT: Step['action'][] = ['click', 'double_click', 'press', 'upload', 'download'];

/** Takes one job, or the setup, through a tree of steps, and knows at each moment what a failure would mean. */
export class RowRun {
  /** What ended it early. */
  error: unknown;
  /** The status that the row has if it goes no further. */
  private status: RowStatus = 'failed';
  private openCommit: OpenCommit | undefined;
  /** The step under way, and the line of the group that it is for. */
  private at: { step?: Step; groupLine?: number } = {};
  /** On a sign-in page, what a step expects is there at once or never. */
  private isSignedOut = false;
  private readonly branches: string[] = [];
  private readonly skipped: string[] = [];

  constructor(
    private readonly flow: Flow,
    private readonly place: Place,
    private readonly gate: CommitGate,
    private readonly hooks: RowHooks,
    private readonly dryRun = false,
  ) {
    place.outputs.onSaved = () => this.note(`The run stopped after line ${this.at.step?.line} had saved its file.`);
  }

  async run(steps: Step[]): Promise<Outcome> {
    try {
      await this.walk(steps, this.place.scope, []);
    } catch (error) {
      if (!(error instanceof DryRunStop)) return this.failure(error);
    }
    return this.dryRun ? { ...this.outcome('pending'), passed: true } : this.outcome('done');
  }

  private get tab(): Tab {
    return this.place.tabs.at(-1) as Tab;
  }

  /** `after`: the steps that follow this list. */
  private async walk(steps: Step[], scope: Scope, after: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      const later = [...steps.slice(index + 1), ...after];
      this.at.step = step;
      if (step.when !== undefined && scope.value(step.when).answer === false) {
        this.skip(step);
      } else if (step.action === 'if') {
        const branch = (await conditionHolds(step.argument, this.tab, scope, this.timeoutOf(step))) ? 'then' : 'else';
        this.branches.push(`${branch} (line ${step.line})`);
        await this.walk(step[branch] ?? [], scope, later);
      } else if (step.action === 'each') {
        for (const [line, own] of scope.lines.entries()) {
          this.at.groupLine = line + 1;
          await this.walk(step.argument, own, []);
        }
        this.at.groupLine = undefined;
      } else {
        await this.repairedLeaf(step, scope, later);
      }
    }
  }

  /** Each repair either gives one more target a new name or throws, so this ends. */
  private async repairedLeaf(step: LeafStep, scope: Scope, later: Step[]): Promise<void> {
    const { repairs } = this.hooks;
    try {
      await this.leaf(step, scope, later);
    } catch (error) {
      const mayRepair = repairs && isAbsence(error) && this.status === 'failed';
      if (!mayRepair || (await this.hooks.isSignedOut?.(this.tab))) throw error;
      await repairs.repair(step, error as SidehandError, this.tab, scope);
      await this.repairedLeaf(step, scope, later);
    }
  }

  private async leaf(step: LeafStep, scope: Scope, later: Step[]): Promise<void> {
    // Before any input, which would otherwise go into the sign-in form.
    this.isSignedOut = (await this.hooks.isSignedOut?.(this.tab)) === true;
    if (this.isSignedOut && step.action !== 'expect') throw new SignedOut();
    const startedAt = performance.now();
    if (step.commit) await this.commit(step, scope, later);
    else if (this.dryRun && MAY_SUBMIT.includes(step.action) && !hasCommit(this.flow.steps)) {
      await this.gate.guard(
        () => Promise.reject(new DryRunStop()),
        () => this.take(step, scope),
      );
    } else await this.take(step, scope);
    if (this.openCommit?.confirmations.includes(step)) {
      [this.status, this.openCommit] = ['incomplete', undefined];
      if (step !== this.flow.steps.at(-1))
        this.note(`The run stopped after the commit was confirmed, at line ${step.line}.`);
    }
    await this.hooks.afterStep?.(step, performance.now() - startedAt);
  }

  private async take(step: LeafStep, scope: Scope): Promise<void> {
    const { tab, openCommit } = this;
    const timeoutMs = this.timeoutOf(step);
    // A dialog may come late, as an alert after a request does, so an answer also holds for the expect after it.
    tab.tools.dialogs = step.dialog ?? (step.action === 'expect' ? tab.tools.dialogs : undefined);
    if (step.action === 'expect' && step.rejected && openCommit) return awaitConfirmation(step, tab, scope, timeoutMs);
    const appearMs = step.optional ? (step.timeout_ms ?? 0) : undefined;
    const keepsEmpty = (step.empty ?? this.flow.empty) === 'keep';
    let result;
    try {
      result = await perform(
        step,
        { ...this.place, scope, repairs: this.hooks.repairs },
        { timeoutMs, appearMs },
        keepsEmpty,
      );
    } catch (error) {
      if (step.optional && isAbsence(error)) return this.skip(step);
      throw error;
    }
    const { dialog, validation = [] } = (result as { changes?: Changes } | undefined)?.changes ?? {};
    if (step.commit && openCommit) {
      openCommit.objections = validation.map(({ name, message }) => `${quote(name)}: ${message}`).join(' ');
    }
    if (!dialog) return;
    throw new SidehandError(
      'browser_dialog_open',
      `The page opened the ${dialog.kind} ${quote(dialog.message)}.`,
      'If it should, add "dialog: accept" or "dialog: dismiss" to the step.',
    );
  }

  private async commit(step: LeafStep, scope: Scope, later: Step[]): Promise<void> {
    const statusBefore = this.status;
    const confirmations = confirmationsIn(later);
    const before = await pageText(this.tab);
    for (const expect of confirmations) await requireUndecided(expect, this.tab, scope, before);
    const beforeInput = async (): Promise<void> => {
      if (this.dryRun) throw new DryRunStop();
      this.hooks.record?.(this.outcome('unknown', `The run stopped during the commit at line ${step.line}.`));
      await this.hooks.flush?.();
      // From here on, whatever else is noted of the row must keep it from being repeated too.
      this.status = 'unknown';
    };
    this.openCommit = { statusBefore, confirmations, linesBefore: before.lines, objections: '' };
    try {
      await this.gate.guard(beforeInput, () => this.take(step, scope));
    } finally {
      if (!this.gate.sent) [this.status, this.openCommit] = [statusBefore, undefined];
    }
    this.note(`The run stopped after the commit at line ${step.line}, before it was confirmed.`);
  }

  private async failure(error: unknown): Promise<Outcome> {
    this.error = error;
    const { openCommit } = this;
    const { step, groupLine } = this.at;
    const isWorthQuoting = openCommit !== undefined || hasCode(error, 'expectation_failed');
    const words = isWorthQuoting && (openCommit?.objections || (await pageWords(this.tab, openCommit?.linesBefore)));
    const forLine = groupLine ? `, for row ${groupLine} of the group` : '';
    if (error instanceof Rejection && openCommit) {
      return this.outcome(openCommit.statusBefore, `The site rejected it${forLine}${words ? `: ${words}` : '.'}`);
    }
    const where = step ? `Line ${step.line} of the flow, ${stepTitle(step)}${forLine}: ` : '';
    const guess = isAbsence(error) && likelyNewName(error as SidehandError, this.flow);
    const notes = [explained(error), guess, words && `The page says: ${words}`];
    return this.outcome(this.status, where + notes.filter(Boolean).join(' '));
  }

  private outcome(status: RowStatus, error?: string): Outcome {
    const { scope, outputs } = this.place;
    const some = (list: string[]): string[] | undefined => (list.length > 0 ? [...list] : undefined);
    return {
      status,
      error,
      read: Object.keys(scope.read).length > 0 ? { ...scope.read } : undefined,
      branches: some(this.branches),
      skipped: some(this.skipped),
      files: some([...new Set([...outputs.earlier, ...outputs.files])]),
    };
  }

  /** If this is lost, the record before it still keeps the row from repeating. */
  private note(error: string): void {
    const outcome = this.status === 'failed' ? this.outcome('pending') : this.outcome(this.status, error);
    try {
      this.hooks.record?.(outcome);
    } catch {
      // The journal keeps its failure, which ends the run after this row.
    }
  }

  private skip(step: Step): void {
    this.skipped.push(`${stepTitle(step)} (line ${step.line})`);
  }

  private timeoutOf(step: Step): number | undefined {
    return this.isSignedOut ? SIGNED_OUT_MS : (step.timeout_ms ?? this.flow.timeoutMs);
  }
}
