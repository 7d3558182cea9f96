import { ignore } from './debug.js';

/** Text, or a function for text that depends on how things stand when it is read. */
export type Description = string | (() => string);

export interface Step {
  /** A `wait` is described in the caller's terms. A `command` is one round trip to the page. */
  kind: 'wait' | 'command' | 'note';
  /** For a wait, it completes "waiting for …". */
  what: string;
  startedAt: number;
  /** Undefined if it had not ended. */
  ms?: number;
}

type Work<T> = Promise<T> | (() => Promise<T>);

const MOST_STEPS = 1_000;

const textOf = (description: Description): string => (typeof description === 'string' ? description : description());

/** What one call did and waited for. */
export class CallLog {
  readonly startedAt = performance.now();
  /** The first thousand, in order. */
  readonly steps: Step[] = [];
  /** Called at a timeout, for a sentence on why the call is stuck. */
  diagnose: (() => string | undefined) | undefined;

  private readonly open = new Map<Step, Description>();
  private readonly waitedMs = new Map<string, number>();

  /** The innermost wait that goes on, or else the latest command. */
  get waitingFor(): string | undefined {
    const open = [...this.open];
    const [, what] = open.findLast(([{ kind }]) => kind === 'wait') ?? open.at(-1) ?? [];
    return what && textOf(what);
  }

  /** The time that each thing was waited for in all, longest first. Waits within waits count for both. */
  get waits(): { what: string; ms: number }[] {
    const totals = new Map(this.waitedMs);
    for (const [{ kind, what, startedAt }] of this.open)
      if (kind === 'wait') totals.set(what, (totals.get(what) ?? 0) + performance.now() - startedAt);
    return [...totals].map(([what, ms]) => ({ what, ms: Math.round(ms) })).sort((one, other) => other.ms - one.ms);
  }

  note(what: string, at = performance.now()): void {
    this.add({ kind: 'note', what, startedAt: at });
  }

  during<T>(what: Description, work: Work<T>): Promise<T> {
    return this.run('wait', textOf(what), what, work);
  }

  /** `name` is for the debug log alone. A timeout says `what`, if no wait says more. */
  command<T>(name: string, what: string, work: Work<T>): Promise<T> {
    return this.run('command', name, what, work);
  }

  /** `work` is a call of its own, within this one. */
  delegate(tool: string, inner: CallLog, work: Promise<unknown>): void {
    const what = (): string => (inner.waitingFor ? `${inner.waitingFor}, in ${tool}` : tool);
    this.run('command', tool, what, work).catch(ignore('logging a step that failed'));
  }

  private add(step: Step): void {
    if (this.steps.length < MOST_STEPS) this.steps.push(step);
  }

  private async run<T>(kind: Step['kind'], name: string, what: Description, work: Work<T>): Promise<T> {
    const step: Step = { kind, what: name, startedAt: performance.now() };
    this.add(step);
    this.open.set(step, what);
    try {
      return await (typeof work === 'function' ? work() : work);
    } finally {
      this.open.delete(step);
      step.ms = performance.now() - step.startedAt;
      if (kind === 'wait') this.waitedMs.set(name, (this.waitedMs.get(name) ?? 0) + step.ms);
    }
  }
}
