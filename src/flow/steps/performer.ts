// What a step is given to do its work with.
import type { Description } from '../../contract/names.js';
import { timeLeftOf } from '../../library/tab-caller.js';
import type { ActOptions, Tab } from '../../library/tab.js';
import type { Step, StepOf } from '../file/flow.js';
import type { Outputs } from '../results/outputs.js';
import type { RowFields } from '../commit/row-fields.js';
import type { ActionName } from '../file/schema.js';
import type { Scope } from '../rows/scope.js';

/** Narrows a `within` that names the job's row to that row of the list. */
export type InRow = <Written extends Pick<Description, 'within'>>(written: Written) => Written;

/** Where the steps of a row stand. */
export interface Place {
  /** The first tab, then each one that a `tab` step went on to. */
  tabs: Tab[];
  scope: Scope;
  /** What relative URLs are relative to. */
  base: string;
  outputs: Outputs;
  /** The row of the site's list that the job came from. */
  listed?: { holder(step: Step, tab: Tab): Promise<InRow | undefined> };
  /** The target that a repair has put in place of this one. */
  repairs?: { targetFor(step: LeafStep, written: Description): Description };
}

/** The steps that do something themselves. `if` and `each` only hold others, and `site` and `app` begin a stage. */
export type LeafName = Exclude<ActionName, 'if' | 'each' | 'site' | 'app'>;
export type LeafStep = Extract<Step, { action: LeafName }>;

/** Where one step stands. */
export interface StepPlace extends Place {
  fields: RowFields;
  inRow?: InRow;
  /** The mark of the last input, whose requests the page needed. */
  since?: number;
}

export interface StepContext extends StepPlace {
  step: LeafStep;
  tab: Tab;
  options: ActOptions;
  /** A target of the step, with the row's values in it. */
  target: (written: Description) => Description;
  /** An empty cell leaves its field alone. */
  keepsEmpty: boolean;
  /** The flow has a paste step. */
  pastes: boolean;
}

/** The options for the next call of a step, with what is left of its time. */
export type Clock = () => ActOptions;

export function oneDeadline(options: ActOptions): Clock {
  const { timeoutMs } = options;
  const startedAt = performance.now();
  return () => ({ ...options, timeoutMs: timeLeftOf(timeoutMs, startedAt) });
}

export type Performer<Name extends LeafName> = (
  argument: StepOf<Name>['argument'],
  context: StepContext,
) => Promise<unknown>;
