// The jobs of a run as one of its stages sees them, each with the outcome of that stage alone.
import { unlessEmpty, type Outcome } from './journal.js';
import type { Job, RunState } from './run-state.js';
import { joinStages, stagesIn, yieldOf } from './stage-outcomes.js';

export interface StageJob extends Job {
  /** What the stages before this one have read and saved. */
  before: ReturnType<typeof yieldOf>;
}

export class StageState {
  constructor(
    private readonly run: RunState,
    private readonly index: number,
  ) {}

  get length(): number {
    return this.run.jobs.length;
  }

  /** Of the jobs of earlier runs that are not among these rows. */
  *earlierOutcomes(): Generator<Outcome> {
    for (const { outcome } of this.run.earlier.values()) yield this.ownIn(outcome);
  }

  outcomeOf(job: number): Outcome {
    return this.ownIn(this.run.outcomeOf(job));
  }

  job(index: number): StageJob {
    const job = this.run.job(index);
    const stages = stagesIn(job.outcome, this.run.stageIds) ?? [];
    return { ...job, outcome: this.ownIn(job.outcome), before: yieldOf(stages.slice(0, this.index)) };
  }

  record(job: Job, outcome: Outcome): void {
    const { run, index } = this;
    job.outcome = outcome;
    const stages = run.stageIds.length > 1 ? stagesIn(run.outcomeOf(job.index), run.stageIds) : undefined;
    if (!stages) return run.record(job, outcome);
    // Each stage keeps only what it has read itself, as an earlier one may read its values again.
    const known = yieldOf(stages.slice(0, index)).read;
    const own = Object.entries(outcome.read ?? {}).filter(([name, value]) => known[name] !== value);
    const read = unlessEmpty(Object.fromEntries(own));
    run.record({ ...job }, joinStages(stages.with(index, { ...outcome, read }), run.stageIds));
  }

  private ownIn(outcome: Outcome): Outcome {
    const { stageIds } = this.run;
    if (stageIds.length === 1 && !outcome.stages) return outcome;
    const stages = stagesIn(outcome, stageIds);
    const own = stages?.[this.index];
    if (stages && own) return { ...own, read: yieldOf(stages.slice(0, this.index + 1)).read };
    // It was entered in other stages than the flow has now, so none of these can check or continue it.
    return { status: outcome.status === 'failed' || outcome.status === 'pending' ? 'pending' : 'done' };
  }
}
