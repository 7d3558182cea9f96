// Takes one job through the steps of an app's stage.
import { ignore } from '../../contract/debug.js';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { isAbsence } from '../../library/operation.js';
import type { Predicate } from '../../library/predicates.js';
import { wasDeclined } from '../../library/tab-caller.js';
import { readsIn } from '../check/shape.js';
import { DryRunStop } from '../commit/row-guard.js';
import { rowVerdict } from '../commit/verdict.js';
import type { Step, StepOf } from '../file/flow.js';
import type { Stage } from '../file/stages.js';
import { stepTitle } from '../file/step-title.js';
import { hasAction, hasCommit } from '../file/tree.js';
import type { Outcome } from '../journal/journal.js';
import type { RowHooks } from '../row-run.js';
import type { Scope } from '../rows/scope.js';
import { conditionsHold, predicatesOf } from '../steps/conditions.js';
import { explained } from '../steps/explain.js';
import { Failure, StepLog, Unconfirmed } from '../steps/step-log.js';
import type { App } from './app.js';
import { AppCommits, unmet, type CommitRules, type Turn } from './commits.js';
import { AppFields } from './fields.js';
import { settledView, until } from './finding.js';
import { judge, wordsOf } from './reading.js';
import { AppSteps } from './steps.js';

const SETS_VALUE = new Set<Step['action']>(['fill', 'type']);

export class AppRow {
  /** What ended it early. */
  error: unknown;
  readonly fields: AppFields;
  private readonly commits: AppCommits;
  private readonly steps: AppSteps;
  private at: { step?: Step; later: Step[] } = { later: [] };
  private readonly log = new StepLog();
  private hasPerson = false;
  /** A branch was chosen, after a commit, by something that the app showed before it too. */
  private choseByOldText = false;

  constructor(
    private readonly app: App,
    private readonly stage: Stage,
    private readonly scope: Scope,
    private readonly hooks: RowHooks,
    private readonly rules: Omit<CommitRules, 'marksCommits'>,
  ) {
    this.fields = new AppFields(app);
    const marksCommits = hasCommit(stage.steps);
    this.commits = new AppCommits(
      app,
      this.fields,
      { ...rules, marksCommits },
      {
        beforeInput: () => this.noteUnknown(),
        update: () => this.note('The run stopped before the row was finished.'),
      },
    );
    this.steps = new AppSteps(app, this.fields, this.commits, hasAction(stage.whole.steps, 'paste'));
  }

  async run(): Promise<Outcome> {
    try {
      await this.walk(this.stage.steps, this.scope, []);
      this.at = { later: [] };
    } catch (error) {
      if (!(error instanceof DryRunStop)) return this.failure(error);
    }
    this.commits.end(true);
    if (this.rules.dryRun) return { ...this.outcome(), status: 'pending', passed: true };
    return { ...this.outcome(), read_only: this.commits.evidence.length === 0 || undefined };
  }

  /** A person has taken the desktop over in the live view. What they do there cannot be seen. */
  async notePerson(): Promise<void> {
    if (this.hasPerson || !this.at.step) return;
    this.hasPerson = true;
    this.commits.doubtAll(this.at.step, 'A person worked in the app during this row, and may have entered it.');
    await this.noteUnknown();
  }

  private async walk(steps: Step[], scope: Scope, after: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      const later = [...steps.slice(index + 1), ...after];
      this.at = { step, later };
      if (this.hasPerson) throw new Unconfirmed();
      const turn = { step, scope, later, timeoutMs: step.timeout_ms ?? this.stage.timeoutMs ?? LIMITS.callMs };
      if (step.when !== undefined && scope.value(step.when).answer === false) {
        this.log.skip(step);
      } else if (step.action === 'if') {
        const holds = await conditionsHold(step.argument, scope, (written) =>
          this.holdsNow(predicatesOf(written, scope)),
        );
        await this.walk(this.log.branch(step, holds), scope, later);
      } else if (step.action === 'each') {
        const { lines } = scope;
        for (const [line, own] of lines.entries())
          await this.walk(step.argument, own, line < lines.length - 1 ? [step, ...later] : later);
      } else if (step.action === 'fail') {
        throw new Failure(scope.text(step.argument));
      } else {
        const startedAt = performance.now();
        await (step.action === 'expect' ? this.expect({ ...turn, step }) : this.take(turn));
        await this.hooks.afterStep?.(step, performance.now() - startedAt);
      }
    }
  }

  private async take(turn: Turn): Promise<void> {
    const { step, timeoutMs } = turn;
    const keepsEmpty = (step.empty ?? this.stage.empty) === 'keep';
    if (step.optional) await settledView(this.app);
    try {
      await this.steps.take({ ...turn, keepsEmpty, appearMs: step.optional ? (step.timeout_ms ?? 0) : timeoutMs });
    } catch (error) {
      const isMissing = step.action === 'menu' ? hasCode(error, 'target_not_found') : isAbsence(error);
      if (step.optional && isMissing) return this.log.skip(step);
      throw error;
    }
    if ((step.action === 'read' || step.action === 'copy') && !hasCommit(this.stage.steps))
      this.commits.confirmUnmarked();
  }

  private async holdsNow(predicates: Predicate[]): Promise<boolean> {
    const { holds } = judge(await settledView(this.app), predicates);
    const { before } = this.commits.open ?? {};
    this.choseByOldText = before !== undefined && judge(before, predicates).holds === holds;
    if (holds !== undefined) return holds;
    const message = 'The app could not be read well enough to choose a branch.';
    throw new SidehandError('expectation_failed', message, 'Look at the app, or name the control more exactly.');
  }

  private async expect(turn: Turn<StepOf<'expect'>>): Promise<void> {
    const { step, scope, timeoutMs } = turn;
    const { commits } = this;
    if (commits.isJudgedBy(step)) {
      await commits.confirm(turn);
      if (rowVerdict({ commits: commits.evidence }).status !== 'done') throw new Unconfirmed();
      return this.note(`The run stopped after the commit was confirmed, at line ${step.line}.`);
    }
    const predicates = predicatesOf(step.argument, scope);
    const view = await until(this.app, (now) => judge(now, predicates).holds === true, timeoutMs);
    if (!judge(view, predicates).holds) throw unmet(view, predicates);
  }

  private async failure(error: unknown): Promise<Outcome> {
    this.error = error;
    const { commits } = this;
    const { open } = commits;
    const { step } = this.at;
    if (error instanceof Failure && open?.confirmations && !this.choseByOldText)
      Object.assign(open.evidence, { sign: 'rejected', reason: error.message });
    commits.end(false);
    if (error instanceof Failure) return { ...this.outcome(error.message), rejected: true };
    if (error instanceof Unconfirmed)
      return this.outcome(commits.evidence.findLast(({ reason }) => reason)?.reason ?? '');
    const view = await this.app.view().catch(ignore('reading what the app says'));
    const words = view && wordsOf(view, open?.before);
    const where = step ? `Line ${step.line} of the flow, ${stepTitle(step)}: ` : '';
    const outcome = this.outcome(`${where}${explained(error).trim()}${words ? ` The app says: ${words}` : ''}`);
    const isUnfit =
      step !== undefined && SETS_VALUE.has(step.action) && hasCode(error, 'invalid_arguments', 'input_incomplete');
    return {
      ...outcome,
      rejected: outcome.rejected ?? (isUnfit || undefined),
      declined: wasDeclined(error) || undefined,
    };
  }

  private outcome(error?: string): Outcome {
    const { step, later } = this.at;
    return {
      ...rowVerdict({ commits: this.commits.evidence, error }),
      person: this.hasPerson || undefined,
      ...this.log.details(this.scope, readsIn(step ? [step, ...later] : [])),
    };
  }

  private async noteUnknown(): Promise<void> {
    const error = `The run stopped after line ${this.at.step?.line} may have put the row into ${this.app.spec.name}.`;
    this.hooks.record?.({ ...this.outcome(error), status: 'unknown', error });
    await this.hooks.flush?.();
  }

  /** If this is lost, the record before it still keeps the row from repeating. */
  private note(error: string): void {
    const hasSent = this.commits.evidence.length > 0;
    if (hasSent && this.at.later.length === 0) return;
    try {
      this.hooks.record?.(hasSent ? this.outcome(error) : { ...this.outcome(), status: 'pending' });
    } catch (failure) {
      // The journal keeps its failure, which ends the run after this row.
      ignore('noting a row')(failure);
    }
  }
}
