// Which way a row went through its steps, on a page or in an app.
import type { Step } from '../file/flow.js';
import { stepTitle } from '../file/step-title.js';
import { unlessEmpty, type Outcome } from '../journal/journal.js';
import type { Scope } from '../rows/scope.js';

/** A `fail` step has ended the row, in the flow's own words. */
export class Failure extends Error {}

/** Ends a row whose commit was not confirmed. The commit's evidence says why. */
export class Unconfirmed extends Error {}

export class StepLog {
  private readonly branches: string[] = [];
  private readonly skipped: string[] = [];

  skip(step: Step): void {
    this.skipped.push(`${stepTitle(step)} (line ${step.line})`);
  }

  /** Notes which way an `if` goes, and returns the steps of that branch. */
  branch(step: Step, holds: boolean): Step[] {
    const branch = holds ? 'then' : 'else';
    this.branches.push(`${branch} (line ${step.line})`);
    return step[branch] ?? [];
  }

  /** `reads`: the names that the steps still to come would read. */
  details({ read }: Scope, reads: string[]): Pick<Outcome, 'read' | 'unread' | 'branches' | 'skipped'> {
    return {
      read: unlessEmpty({ ...read }),
      unread: unlessEmpty(reads.filter((name) => !(name in read))),
      branches: unlessEmpty([...this.branches]),
      skipped: unlessEmpty([...this.skipped]),
    };
  }
}
