import type { Deadline } from '../contract/deadline.js';
import type { DeliveryMode, Route } from '../contract/result.js';

export type Arguments = Record<string, unknown>;

/** One call in progress: its deadline, whether it has sent input, and what it has found so far. */
export class Call {
  /** Keys that go into the result however the call ends. */
  readonly findings: Record<string, unknown> = {};
  private inputSent = false;

  constructor(readonly deadline: Deadline) {}

  get sent(): boolean {
    return this.inputSent;
  }

  /** Goes just before any input. It stops a call that is out of time; after it, an error is `failed`, not `refused`. */
  sending(route: Route, mode: DeliveryMode = 'background'): void {
    this.deadline.check();
    this.markSent();
    this.report({ route, delivery: { mode } });
  }

  /** The only input so far was stopped before anything could act on it. */
  markHeldBack(): void {
    this.inputSent = false;
  }

  markSent(): void {
    this.inputSent = true;
  }

  report(findings: Record<string, unknown>): void {
    Object.assign(this.findings, findings);
  }
}
