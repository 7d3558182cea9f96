// What is going on in a runtime, as the live view shows it. Every list is bounded, and holds no typed text.
import { EventEmitter, once } from 'node:events';
import type { Result } from '../contract/result.js';
import { cut } from '../contract/text.js';
import type { Call } from './call.js';

export interface Mark {
  x: number;
  y: number;
}

export interface CallEntry {
  id: number;
  session: string;
  tool: string;
  /** The element, address or key that it is about. */
  subject?: string;
  /** The tab or desktop that it works in. */
  view?: string;
  /** Where its input landed. */
  marks: Mark[];
  startedAt: number;
  /** Undefined while it runs. */
  outcome?: {
    status: Result['status'];
    ms: number;
    effect?: string;
    evidence?: string[];
    error?: string;
    code?: string;
  };
}

/** A row that is not done, and why. */
export interface RowProblem {
  place: string;
  status: string;
  error?: string;
}

export interface RunEntry {
  name: string;
  startedAt: number;
  /** The sessions of its workers. */
  sessions: string[];
  /** By session: the place of the row that it is entering. */
  rows: Record<string, string>;
  finished: number;
  total: number;
  troubled: number;
  /** The first of the rows that are not done. */
  problems: RowProblem[];
  /** How it ended, once it has. */
  ending?: string;
}

export interface OpenQuestion {
  id: number;
  session: string;
  text: string;
  answer(agreed: boolean): void;
}

const CALLS_KEPT = 500;
const RUNS_KEPT = 10;
const PROBLEMS_KEPT = 200;
const MARKS_KEPT = 20;
const ERROR_CHARS = 300;
/** How long questions still wait for a person who was given the link, or has reloaded the page. */
const EXPECTED_MS = 120_000;

export class Activity {
  readonly calls: CallEntry[] = [];
  runs: RunEntry[] = [];
  readonly questions = new Set<OpenQuestion>();
  /** Live views that are open with the owner's link. */
  private owners = 0;
  private expectedUntil = 0;
  private nextId = 1;
  private readonly entries = new WeakMap<Call, CallEntry>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  /** Somebody is looking, or is about to, who may answer questions. */
  get isAttended(): boolean {
    return this.owners > 0 || Date.now() < this.expectedUntil;
  }

  expectOwner(): void {
    this.expectedUntil = Date.now() + EXPECTED_MS;
  }

  /** Counts an open page until the returned function is called. */
  attend(): () => void {
    this.owners++;
    return () => {
      this.owners--;
      this.expectOwner();
    };
  }

  changed(): void {
    this.events.emit('change');
  }

  /** Returns the function that stops listening. */
  onChange(listener: () => void): () => void {
    this.events.on('change', listener);
    return () => void this.events.off('change', listener);
  }

  /** Rejects if the signal aborts first. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    while (!holds()) await once(this.events, 'change', { signal });
  }

  begin(call: Call, facts: Pick<CallEntry, 'session' | 'tool' | 'subject' | 'view'>): void {
    const entry = { id: this.nextId++, marks: [], startedAt: Date.now(), ...facts };
    this.entries.set(call, entry);
    if (this.calls.push(entry) > CALLS_KEPT) this.calls.shift();
    this.changed();
  }

  mark(call: Call, view: string, { x, y }: Mark): void {
    const entry = this.entries.get(call);
    if (!entry || entry.marks.length >= MARKS_KEPT || entry.marks.some((one) => one.x === x && one.y === y)) return;
    entry.view = view;
    entry.marks.push({ x, y });
    this.changed();
  }

  finish(call: Call, result: Result): void {
    const entry = this.entries.get(call);
    if (!entry) return;
    const { effect, evidence, tab_id } = result as { effect?: string; evidence?: string[]; tab_id?: string };
    const error = result.status === 'ok' ? undefined : cut(result.error.message, ERROR_CHARS);
    const code = result.status === 'ok' ? undefined : result.error.code;
    entry.outcome = { status: result.status, ms: Date.now() - entry.startedAt, effect, evidence, error, code };
    entry.view ??= tab_id;
    this.changed();
  }

  /** The caller keeps the entry up to date, and calls `changed`. */
  addRun(run: RunEntry): void {
    const ended = this.runs.filter(({ ending }) => ending !== undefined).slice(0, -RUNS_KEPT);
    this.runs = [...this.runs.filter((one) => !ended.includes(one)), run];
    this.changed();
  }

  /** A row may get a second verdict, which replaces its first. */
  noteRow(run: RunEntry, { place, status, error }: RowProblem): void {
    run.problems = run.problems.filter((one) => one.place !== place);
    if (status !== 'done' && error !== undefined && run.problems.length < PROBLEMS_KEPT)
      run.problems.push({ place, status, error: cut(error, 2 * ERROR_CHARS) });
  }

  /** Puts a question on the owner's page. It counts as a no once the signal aborts. */
  ask(session: string, text: string, withdrawn: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const answer = (agreed: boolean): void => {
        this.questions.delete(question);
        this.changed();
        resolve(agreed);
      };
      const question = { id: this.nextId++, session, text, answer };
      withdrawn.addEventListener('abort', () => answer(false), { once: true });
      this.questions.add(question);
      this.changed();
    });
  }
}
