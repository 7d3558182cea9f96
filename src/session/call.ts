import type { Deadline } from '../contract/deadline.js';
import type { DeliveryMode, Effect, Route } from '../contract/result.js';

export type Arguments = Record<string, unknown>;

/**
 * Keys that go into a call's result however it ends. Those that are read again during the call have a type, here or
 * in browser/findings.ts.
 */
export interface Findings {
  [key: string]: unknown;
  effect?: Effect;
  route?: Route;
}

/** One call in progress: its deadline, whether it has sent input, and what it has found so far. */
export class Call {
  readonly findings: Findings = {};
  private inputSent = false;

  constructor(readonly deadline: Deadline) {}

  get sent(): boolean {
    return this.inputSent;
  }

  /** Call just before sending input. Throws if time is up. From here on an error is `failed`, not `refused`. */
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

  report(findings: Findings): void {
    Object.assign(this.findings, findings);
  }
}
