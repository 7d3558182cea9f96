// What a run needs of something that finds a step's element when its name no longer does.
import type { SidehandError } from '../../contract/errors.js';
import type { Description } from '../../contract/names.js';
import type { Tab } from '../../library/tab.js';
import type { Flow } from '../file/flow.js';
import type { Outcome } from '../journal/journal.js';
import type { LeafStep } from './performer.js';
import type { Scope } from '../rows/scope.js';

/** The repairs as one row sees them: those that were kept, and those that it is trying. */
export interface RowRepairs {
  targetFor(step: LeafStep, written: Description): Description;
  /** Resolves once the step is worth trying again, and rejects with the error that the row is to fail with. */
  repair(step: LeafStep, error: SidehandError, tab: Tab, scope: Scope): Promise<void>;
  end(outcome: Outcome): Promise<void>;
}

export interface RepairSummary {
  /** The changed copy of the flow. */
  file: string;
  changes: { line: number; before: string; after: string }[];
}

export interface Repairs {
  forRow(flow: Flow): RowRepairs;
  /** Undefined while none has been kept. */
  readonly summary: RepairSummary | undefined;
}
