import { SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { CallError } from '../library/caller.js';
import type { Changes } from '../library/tab-caller.js';
import type { Tab } from '../library/tab.js';
import { confirms } from './check.js';
import type { CommitGate } from './commit-gate.js';
import { explained } from './explain.js';
import type { Flow, Step } from './flow.js';
import type { Outcome, RowStatus } from './journal.js';
import { requireUnproven } from './proof.js';
import { perform, stepTitle, type Place } from './steps.js';
import { saysNo } from './values/yes-no.js';

export interface RowHooks {
  /** Resolves once the outcome is on the disk. */
  record(outcome: Outcome): Promise<void>;
  afterStep?(step: Step, durationMs: number): Promise<void>;
}

class DryRunStop extends Error {}

function isAbsence(error: unknown): boolean {
  return error instanceof SidehandError && !(error instanceof CallError) && error.code === 'target_not_found';
}

/** Takes one row, or the setup, through a list of steps, and knows at each moment what a failure would mean. */
export class RowRun {
  /** The status that the row has if it goes no further. */
  private status: RowStatus = 'failed';
  private objections = '';

  constructor(
    private readonly flow: Flow,
    private readonly place: Place,
    private readonly gate: CommitGate,
    private readonly hooks: RowHooks,
    private readonly dryRun = false,
  ) {}

  async run(steps: Step[]): Promise<Outcome> {
    for (const [index, step] of steps.entries()) {
      const startedAt = performance.now();
      try {
        if (step.when !== undefined && saysNo(this.place.scope.text(step.when))) continue;
        if (step.commit) await this.commit(step, steps.slice(index + 1));
        else await this.take(step);
      } catch (error) {
        if (error instanceof DryRunStop) return this.outcome('pending');
        const where = `Line ${step.line} of the flow, ${stepTitle(step)}`;
        return this.outcome(this.status, `${where}: ${explained(error)}${this.objections}`);
      }
      if (this.status === 'unknown' && confirms(step)) {
        [this.status, this.objections] = ['incomplete', ''];
        if (index < steps.length - 1)
          this.note(`The run stopped after the commit was confirmed, at line ${step.line}.`);
      }
      await this.hooks.afterStep?.(step, performance.now() - startedAt);
    }
    return this.outcome(this.dryRun ? 'pending' : 'done');
  }

  private get tab(): Tab {
    return this.place.tabs.at(-1) as Tab;
  }

  private outcome(status: RowStatus, error?: string): Outcome {
    const { read } = this.place.scope;
    return { status, error, read: Object.keys(read).length > 0 ? { ...read } : undefined };
  }

  /** The row need not wait for this flush: if it is lost, the entry before it still keeps the row from repeating. */
  private note(error: string): void {
    this.hooks.record(this.outcome(this.status, error)).catch(() => undefined);
  }

  private async take(step: Step): Promise<void> {
    const { tab } = this;
    const timeoutMs = step.timeout_ms ?? this.flow.timeoutMs;
    // A dialog may come late, as an alert after a request does, so an answer also holds for the expect after it.
    tab.tools.dialogs = step.dialog ?? (step.action === 'expect' ? tab.tools.dialogs : undefined);
    const appearMs = step.optional ? (step.timeout_ms ?? 0) : undefined;
    let result;
    try {
      result = await perform(step, this.place, { timeoutMs, appearMs });
    } catch (error) {
      if (step.optional && isAbsence(error)) return;
      throw error;
    }
    const { dialog, validation = [] } = (result as { changes?: Changes } | undefined)?.changes ?? {};
    if (step.commit) this.objections = validation.map(({ name, message }) => ` ${quote(name)}: ${message}`).join('');
    if (!dialog) return;
    throw new SidehandError(
      'browser_dialog_open',
      `The page opened the ${dialog.kind} ${quote(dialog.message)}.`,
      'If it should, add "dialog: accept" or "dialog: dismiss" to the step.',
    );
  }

  private async commit(step: Step, later: Step[]): Promise<void> {
    const before = this.status;
    const beforeInput = async (): Promise<void> => {
      if (this.dryRun) throw new DryRunStop();
      await this.hooks.record(this.outcome('unknown', `The run stopped during the commit at line ${step.line}.`));
    };
    const proof = later.find(confirms);
    if (proof) await requireUnproven(proof, this.tab, this.place.scope);
    try {
      await this.gate.guard(beforeInput, () => this.take(step));
    } finally {
      this.status = this.gate.sent ? 'unknown' : before;
    }
    this.note(`The run stopped after the commit at line ${step.line}, before it was confirmed.`);
  }
}
