import { ignore } from '../contract/debug.js';
import { hasCode, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { isAbsence } from '../library/operation.js';
import { wasDeclined } from '../library/tab-caller.js';
import type { Tab } from '../library/tab.js';
import { readsIn } from './check/shape.js';
import type { CommitGate } from './commit/commit-gate.js';
import { conditionHolds } from './steps/conditions.js';
import { explained } from './steps/explain.js';
import { isUnfitValue } from './steps/filling.js';
import { outageOf } from './steps/finished-page.js';
import type { Flow, Step } from './file/flow.js';
import { unlessEmpty, type Outcome } from './journal/journal.js';
import { pageWords } from './steps/page-words.js';
import type { LeafStep, Place } from './steps/performer.js';
import type { RowRepairs } from './steps/repairs.js';
import { RowFields } from './commit/row-fields.js';
import { DryRunStop, RowGuard, type Surroundings, type Turn } from './commit/row-guard.js';
import type { Scope } from './rows/scope.js';
import { SignedOut } from './sign-in/signed-out.js';
import { stepTitle } from './file/step-title.js';
import { Failure, StepLog, Unconfirmed } from './steps/step-log.js';
import { SKIPPED, takeStep } from './steps/steps.js';
import { likelyNewName } from './steps/targets.js';
import { allSteps, beginsStage, hasAction, hasCommit, MAY_SUBMIT, SETS_FIELDS } from './file/tree.js';
import { rowVerdict, type RowEvidence } from './commit/verdict.js';

export interface RowHooks extends Pick<Surroundings, 'usualWrites' | 'messages' | 'isReused'> {
  record?(outcome: Outcome): void;
  /** Resolves once what was recorded is on the disk. */
  flush?(): Promise<void>;
  repairs?: RowRepairs;
  afterStep?(step: Step, durationMs: number): Promise<void>;
  /** A step is about to wait for a person. */
  onAsk?(): void;
  isSignedOut?(tab: Tab): Promise<boolean>;
}

const SIGNED_OUT_MS = 1_000;
const SENDS_INPUT = new Set<Step['action']>([...MAY_SUBMIT, ...SETS_FIELDS, 'navigate']);
const KEEPS_CONTENT = new Set<Step['action']>(['read', 'copy', 'table', 'pdf', 'screenshot', 'download']);
const ONLY_JUDGES = new Set<Step['action']>(['expect', 'if', 'each', 'fail']);

/** Takes one job through a tree of steps. Other steps than the flow's own, such as its setup, run unguarded. */
export class RowRun {
  /** What ended it early. */
  error: unknown;
  private readonly fields = new RowFields();
  private guard: RowGuard | undefined;
  /** The step under way, those after it in its list, and the line of the group that it is for. */
  private at: { step?: Step; later: Step[]; groupLine?: number } = { later: [] };
  /** Inside an `each`: what follows this line of it. */
  private beyond: Step[] = [];
  /** On a sign-in page, what a step expects is there at once or never. */
  private isSignedOut = false;
  /** A step that reads or saves something, and was left out because a person submitted the row first. */
  private missed: Step | undefined;
  private readonly log = new StepLog();

  constructor(
    private readonly flow: Flow,
    private readonly place: Place,
    private readonly gate: CommitGate,
    private readonly hooks: RowHooks,
    private readonly dryRun = false,
  ) {
    place.outputs.onSaved = () => this.note(`The run stopped after line ${this.at.step?.line} had saved its file.`);
  }

  /** Whether the site has sent its commit on to another page. */
  get wasRedirected(): boolean {
    return this.guard?.commits.wasRedirected === true;
  }

  async run(steps: Step[]): Promise<Outcome> {
    const guard = (this.guard = steps === this.flow.steps ? this.newGuard() : undefined);
    this.tab.tools.dialogsSeen.length = 0;
    try {
      await guard?.start();
      await this.walk(steps, this.place.scope, []);
      this.at = { later: [] };
      await guard?.finish(this.flow.timeoutMs ?? LIMITS.callMs);
      await guard?.heedPerson([], this.place.scope);
    } catch (error) {
      if (!(error instanceof DryRunStop)) return await this.failure(error);
    } finally {
      guard?.end();
      for (const { tools } of this.place.tabs) tools.closesAlerts = false;
    }
    if (this.dryRun) return { ...this.outcome({}), status: 'pending', passed: true };
    const error = this.missed && `A person submitted it before line ${this.missed.line} of the flow had run.`;
    const outcome = this.finalOutcome({ error, unfinished: this.missed && true });
    if (outcome.status === 'done') guard?.commits.learn();
    return outcome;
  }

  private newGuard(): RowGuard {
    const { gate, dryRun, hooks } = this;
    const { usualWrites, messages, isReused } = hooks;
    const surroundings = { gate, dryRun, usualWrites, messages, isReused };
    return new RowGuard(this.flow, { ...this.place, fields: this.fields }, surroundings, {
      beforeInput: async () => {
        const error = `The run stopped during the commit at line ${this.at.step?.line}.`;
        hooks.record?.({ ...this.outcome({ error }), status: 'unknown', error, unfinished: this.isUnfinished });
        await hooks.flush?.();
      },
      update: () =>
        this.note(`The run stopped after the commit at line ${this.at.step?.line}, before it was confirmed.`),
    });
  }

  private get tab(): Tab {
    return this.place.tabs.at(-1) as Tab;
  }

  /** The steps that would still be undone if the check found the record. */
  private get stepsLeft(): Step[] {
    const { step, later } = this.at;
    const rest = allSteps([...(step ? [step] : []), ...later, ...this.beyond]);
    const confirmations = this.guard?.open?.confirmations ?? [];
    const start = Math.max(
      rest.findIndex((one) => confirmations.includes(one)),
      step && this.guard?.commits.isCurrent(step) ? 1 : 0,
    );
    return [
      ...(this.missed ? [this.missed] : []),
      ...rest.slice(start).filter(({ action }) => !ONLY_JUDGES.has(action)),
    ];
  }

  private get isUnfinished(): true | undefined {
    return this.stepsLeft.length > 0 || undefined;
  }

  /** Whether the steps that are left, and the one that failed, only read or save something. */
  private get isInputDone(): true | undefined {
    const { step } = this.at;
    const left = [...this.stepsLeft, ...(this.error !== undefined && step ? [step] : [])];
    return (left.length > 0 && left.every(({ action, commit }) => KEEPS_CONTENT.has(action) && !commit)) || undefined;
  }

  /** `after`: the steps that follow this list. */
  private async walk(steps: Step[], scope: Scope, after: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      const later = [...steps.slice(index + 1), ...after];
      this.at = { ...this.at, step, later };
      await this.guard?.heedPerson([step, ...later, ...this.beyond], scope);
      if (this.passesOver(step)) continue;
      if (step.when !== undefined && scope.value(step.when).answer === false) {
        this.log.skip(step);
      } else if (step.action === 'if') {
        const inRow = await this.place.listed?.holder(step, this.tab);
        const options = { timeoutMs: this.timeoutOf(step), since: this.guard?.lastInput, inRow };
        const holds = await conditionHolds(step.argument, this.tab, scope, options);
        await this.walk(this.log.branch(step, holds), scope, later);
      } else if (step.action === 'each') {
        const { lines } = scope;
        for (const [line, own] of lines.entries()) {
          this.at.groupLine = line + 1;
          this.beyond = line < lines.length - 1 ? [step, ...later] : later;
          await this.walk(step.argument, own, []);
        }
        this.beyond = [];
        this.at.groupLine = undefined;
      } else if (!beginsStage(step)) {
        await this.retriedLeaf(step, scope, later);
      }
    }
  }

  /** Whether a person has done this step, by submitting the row. */
  private passesOver(step: Step): boolean {
    const { passedOver = [], confirmations = [] } = this.guard?.open ?? {};
    if (!passedOver.includes(step)) return false;
    if (confirmations.length === 0) throw new SidehandError('session_paused', 'A person has submitted it.', '');
    this.missed ??= allSteps([step]).find(({ action, commit }) => KEEPS_CONTENT.has(action) && !commit);
    return true;
  }

  /** Tries a step again after a repair or a person's work. The recursion ends, as each repair renames a target or throws. */
  private async retriedLeaf(step: LeafStep, scope: Scope, later: Step[]): Promise<void> {
    const { guard, gate } = this;
    const { repairs } = this.hooks;
    try {
      return await this.leaf(step, scope, later);
    } catch (error) {
      const wasSent = (gate.sent && SENDS_INPUT.has(step.action)) || step.action === 'ask';
      if (error instanceof Unconfirmed || error instanceof Failure || wasDeclined(error)) throw error;
      if (await guard?.heedPerson([step, ...later, ...this.beyond], scope)) {
        if (this.passesOver(step)) return;
        if (wasSent) throw error;
      } else {
        const mayRepair = repairs && isAbsence(error) && !guard?.commits.evidence.length;
        if (!mayRepair || (await this.hooks.isSignedOut?.(this.tab))) throw error;
        await repairs.repair(step, error as SidehandError, this.tab, scope);
      }
    }
    await this.retriedLeaf(step, scope, later);
  }

  private async leaf(step: LeafStep, scope: Scope, later: Step[]): Promise<void> {
    const { guard, tab } = this;
    this.gate.sent = false;
    // Before any input, which would otherwise go into the sign-in form.
    this.isSignedOut = (await this.hooks.isSignedOut?.(tab)) === true;
    if (this.isSignedOut && step.action !== 'expect') throw new SignedOut();
    const startedAt = performance.now();
    const turn = { step, scope, later, timeoutMs: this.timeoutOf(step) ?? LIMITS.callMs };
    const work = (): Promise<unknown> => this.take(step, scope);
    // A dialog may come late, as an alert after a request does, so an answer also holds for the steps that judge it.
    tab.tools.dialogs = step.dialog ?? (step.action === 'expect' ? tab.tools.dialogs : undefined);
    tab.tools.closesAlerts = guard?.open !== undefined;
    if (step.action === 'ask') this.hooks.onAsk?.();
    if (!guard) await work();
    else if (step.action === 'expect') await this.expect(guard, { ...turn, step }, work);
    else if (step.action === 'ask') await guard.ask(turn, work);
    else if (SENDS_INPUT.has(step.action)) await guard.input(turn, work);
    else await work();
    if (step.action === 'read' && guard?.commits.current?.isFinished && !guard.commits.current.lacksWrite)
      this.note(`The run stopped after line ${step.line} had read its value.`);
    await this.hooks.afterStep?.(step, performance.now() - startedAt);
  }

  private async expect(
    guard: RowGuard,
    turn: Parameters<RowGuard['confirm']>[0],
    work: () => Promise<unknown>,
  ): Promise<void> {
    const { open, commits } = guard;
    const unconfirmed = commits.current?.evidence.sign ? undefined : commits.current;
    const commit = open ? open.confirmations.includes(turn.step) && open.commit : unconfirmed;
    if (!commit) {
      await work();
      return;
    }
    await guard.confirm(turn, commit, this.tab.tools.dialogs !== undefined);
    const { status } = rowVerdict({ commits: commits.evidence });
    // A check may yet settle a doubt, and need what the later steps read. But no further commit builds on one.
    const mayGoOn = status === 'done' || (status === 'unknown' && !this.maySubmit(turn));
    if (!mayGoOn || commit.evidence.sign !== 'confirmed') throw new Unconfirmed();
    if (this.isUnfinished && !commit.lacksWrite)
      this.note(`The run stopped after the commit was confirmed, at line ${turn.step.line}.`);
  }

  private maySubmit({ later }: Turn): boolean {
    const rest = [...later, ...this.beyond];
    return hasCommit(this.flow.steps) ? hasCommit(rest) : hasAction(rest, ...MAY_SUBMIT);
  }

  private async take(step: LeafStep, scope: Scope): Promise<unknown> {
    const { flow, fields } = this;
    const place = { ...this.place, scope, fields, repairs: this.hooks.repairs, since: this.guard?.lastInput };
    const result = await takeStep(step, place, flow, this.timeoutOf(step));
    return result === SKIPPED ? this.log.skip(step) : result;
  }

  private async failure(error: unknown): Promise<Outcome> {
    this.error = error;
    const { guard } = this;
    const { step, later, groupLine } = this.at;
    const last = await guard?.salvage(step ? [step, ...later] : [], this.flow.timeoutMs ?? LIMITS.callMs);
    const isJudged = last !== undefined && guard?.commits.evidence.includes(last.evidence) === true;
    const isAtCommit = isJudged && (error instanceof Unconfirmed || !last.evidence.sign);
    const { lines, objections } = (isAtCommit && guard?.before) || {};
    const isWorthQuoting = !(error instanceof Failure) && (isAtCommit || hasCode(error, 'expectation_failed'));
    const words = isWorthQuoting && (objections || (await pageWords(this.tab, lines)));
    const part = groupLine ? `row ${groupLine} of the group` : undefined;
    if (last) Object.assign(last.evidence, { words: words || undefined, part });
    if (error instanceof Failure) {
      if (guard?.open) Object.assign(guard.open.commit.evidence, { sign: 'rejected', reason: error.message });
      return { ...this.finalOutcome({ error: error.message, unfinished: true }), rejected: true };
    }
    const where = step ? `Line ${step.line} of the flow, ${stepTitle(step)}${part ? `, for ${part}` : ''}: ` : '';
    const guess = isAbsence(error) && likelyNewName(error as SidehandError, this.flow);
    const notes = [
      !(error instanceof Unconfirmed) && where + explained(error).trim(),
      guess,
      words && `The page says: ${words}`,
    ];
    const evidence = { error: notes.filter(Boolean).join(' '), unfinished: this.isUnfinished, outage: outageOf(error) };
    const outcome = this.finalOutcome(evidence);
    const isUnfit = step !== undefined && SETS_FIELDS.includes(step.action) && isUnfitValue(error);
    return {
      ...outcome,
      rejected: outcome.rejected ?? (isUnfit || undefined),
      declined: wasDeclined(error) || undefined,
    };
  }

  private outcome(evidence: Omit<RowEvidence, 'commits'>): Outcome {
    const { scope, outputs } = this.place;
    const { step, later } = this.at;
    const rest = this.missed ? this.flow.steps : [...(step ? [step] : []), ...later, ...this.beyond];
    return {
      ...rowVerdict({ ...evidence, commits: this.guard?.commits.evidence ?? [] }),
      person: this.guard?.hasPerson || undefined,
      ...this.log.details(scope, readsIn(rest)),
      input_done: this.isInputDone,
      files: unlessEmpty([...new Set([...outputs.earlier, ...outputs.files])]),
      file_rows: outputs.rows,
    };
  }

  private finalOutcome(evidence: Omit<RowEvidence, 'commits'>): Outcome {
    const outcome = this.outcome(evidence);
    const { commits } = this.guard ?? {};
    if (outcome.status === 'unknown') return { ...outcome, answered: commits?.areAnswered || undefined };
    return outcome.status === 'done' && commits?.evidence.length === 0 ? { ...outcome, read_only: true } : outcome;
  }

  /** Journals the row's progress, with no flush: if this is lost, the record before it still keeps the row from repeating. */
  private note(error: string): void {
    // Until it is known what a person has done, the journal keeps that they may have submitted it.
    if (this.guard?.isTakenOver) return;
    const outcome = this.outcome({ error, unfinished: this.isUnfinished });
    // Until the row has ended, a page may send again what the site has refused.
    const hasSent = Boolean(this.guard?.commits.evidence.length);
    const status = outcome.status !== 'failed' ? outcome.status : hasSent ? 'unknown' : 'pending';
    try {
      this.hooks.record?.({ ...outcome, status, error: hasSent ? outcome.error : undefined });
    } catch (failure) {
      // The journal keeps its failure, which ends the run after this row.
      ignore('noting a row')(failure);
    }
  }

  private timeoutOf(step: Step): number | undefined {
    return this.isSignedOut ? SIGNED_OUT_MS : (step.timeout_ms ?? this.flow.timeoutMs);
  }
}
