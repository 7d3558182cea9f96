// One stage in one run: takes a row through it, records what became of it there, and has that read back.
import { quote } from '../contract/text.js';
import { Checker, type CheckHost } from './check/checker.js';
import { Finder } from './check/finder.js';
import type { Visitor } from './check/lookup.js';
import { namesIn, readsIn } from './check/shape.js';
import { columnKey } from './file/flow.js';
import type { Stage } from './file/stages.js';
import { stepTitle } from './file/step-title.js';
import { hasAction, hasCommit, SAVES_FILE } from './file/tree.js';
import { reachedCommit, type Outcome } from './journal/journal.js';
import type { RunState } from './journal/run-state.js';
import { StageState, type StageJob } from './journal/stage-state.js';
import type { RunPlan } from './plan.js';
import type { RowHooks } from './row-run.js';
import { Scope } from './rows/scope.js';
import type { Worker } from './worker.js';

/** What a stage needs of the run. */
export interface StageHost extends CheckHost {
  /** The outcome of one try. Returns whether to try again after the run's pause. */
  afterTry(outcome: Outcome): boolean;
  warn(message: string): void;
}

export class StageRun {
  readonly state: StageState;
  readonly checker: Checker | undefined;
  private readonly plan: RunPlan;
  private hasRehearsed = false;

  constructor(
    plan: RunPlan,
    private readonly stage: Stage,
    private readonly run: RunState,
    private readonly host: StageHost,
  ) {
    this.plan = { ...plan, flow: stage };
    this.state = new StageState(run, plan.stages.indexOf(stage));
    this.checker = stage.check && !plan.dryRun ? new Checker(this.plan, stage.check, this.state, host) : undefined;
  }

  /** Where its check looks, in this worker's browser. */
  visitor(worker: Worker): Visitor {
    return worker.site(this.stage.site);
  }

  /** Records the job's outcome. `awaitsCheck`: that is not final until the checker has seen it. */
  async enter(worker: Worker, job: StageJob, given: RowHooks): Promise<{ outcome: Outcome; awaitsCheck: boolean }> {
    const { state, checker } = this;
    const record = (outcome: Outcome): void => state.record(job, checker?.held(job, outcome, false) ?? outcome);
    const hooks = { ...given, record, flush: () => this.run.flush() };
    const known = this.withoutEntering(job) ?? (await checker?.before(this.visitor(worker), job));
    const outcome = known ?? (await this.tryUntilServed(worker, job, hooks));
    state.record(job, known ?? checker?.held(job, outcome, true) ?? outcome);
    await hooks.repairs?.end(outcome);
    return { outcome, awaitsCheck: checker !== undefined && !known && reachedCommit(outcome) };
  }

  /** After the first row of a dry run that has passed. */
  async rehearseCheck(worker: Worker, job: StageJob): Promise<void> {
    const { check } = this.stage;
    if (!check || this.hasRehearsed) return;
    this.hasRehearsed = true;
    const problem = await new Finder(this.plan, check, this.state).rehearse(this.visitor(worker), job);
    if (problem) this.host.warn(`The check at line ${check.line} may not be able to read the rows back. ${problem}`);
  }

  /** The outcome of a job that leaves this stage out, or that cannot begin it. */
  private withoutEntering(job: StageJob): Outcome | undefined {
    const { columns, folders, checkOnly, dryRun } = this.plan;
    const { opening, check, id, url, steps } = this.stage;
    if (checkOnly && !check) return { status: 'done', read_only: true };
    if (!opening || job.row.problem) return undefined;
    const obstacle = dryRun ? this.obstacleToDryRun(job) : undefined;
    if (obstacle) {
      if (!this.hasRehearsed) this.host.warn(`A dry run cannot try the steps in ${id}, as ${obstacle}.`);
      this.hasRehearsed = true;
      return { status: 'pending', passed: true };
    }
    const scope = new Scope(columns, folders, job, job.before.read);
    const used = namesIn([opening, url, steps]).map(columnKey);
    const unread = job.before.unread.find((name) => used.includes(columnKey(name)) && scope.isBlank(`{{${name}}}`));
    if (unread) {
      const error = `It needs ${quote(unread)}, which was not read. Look it up and give it in a column of that name, or do this stage by hand and use --mark-done.`;
      return { ...job.outcome, status: 'failed', error };
    }
    if (opening.when === undefined || scope.value(opening.when).answer !== false) return undefined;
    return { status: 'done', read_only: true, skipped: [`${stepTitle(opening)} (line ${opening.line})`] };
  }

  /** What an earlier stage has left undone, and this one builds on. */
  private obstacleToDryRun({ before }: StageJob): string | undefined {
    const { stage } = this;
    const { stages } = this.plan;
    const earlier = stages.slice(0, stages.indexOf(stage));
    const commit = stage.steps.findIndex((step) => hasCommit([step]));
    const tried = stage.steps.slice(0, commit < 0 ? undefined : commit + 1);
    const used = namesIn([stage.opening, stage.url, tried]).map(columnKey);
    const reads = earlier.flatMap((one) => readsIn(one.steps));
    const unread = reads.find((name) => used.includes(columnKey(name)) && !(name in before.read));
    if (unread) return `${quote(unread)} has not been read`;
    if (stage.site !== undefined && earlier.some(({ site, steps }) => site === stage.site && hasCommit(steps)))
      return 'they follow a commit on that site';
    const saves = earlier.some(({ steps }) => hasAction(steps, ...SAVES_FILE));
    return saves && hasAction(tried, 'upload') ? 'it keeps no file to upload' : undefined;
  }

  /** A row that found the site down, and stored nothing, is tried again after a pause. */
  private async tryUntilServed(worker: Worker, job: StageJob, hooks: RowHooks): Promise<Outcome> {
    for (;;) {
      const enter = (): Promise<Outcome> => worker.enter(this.stage, job, hooks);
      const outcome = await (this.checker?.entering(enter) ?? enter());
      if (!this.host.afterTry(outcome) || worker.stop) return outcome;
      hooks.record?.(outcome);
      await worker.tidy(outcome);
      if (!(await this.host.rest(0))) return outcome;
    }
  }
}
