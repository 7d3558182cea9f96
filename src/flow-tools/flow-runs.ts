// The flows that a session is running. A run outlives the call that started it, and ends with the session.
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { abortable, within } from '../contract/deadline.js';
import { invalidArguments, messageOf, SidehandError } from '../contract/errors.js';
import { cut, quote } from '../contract/text.js';
import { noCounts } from '../flow/journal/run-state.js';
import { withoutCopy } from '../flow/steps/clipboard.js';
import type { Progress } from '../flow/results/progress.js';
import { runFlow, type RunOptions, type RunSummary } from '../flow/run.js';
import { newHandle } from '../session/handles.js';
import { downloadsFolder } from '../session/paths.js';
import type { Session } from '../session/session.js';
import type { Client } from '../tools/client.js';
import type { Ask, ToolContext } from '../tools/tool.js';
import { RUN_FLOW_ARGUMENTS, type RunFlowArguments, type RunFlowResult } from './run-flow-schema.js';

const PROBLEMS_LISTED = 10;
const RUNS_KEPT = 100;
/** What a call keeps back from its deadline, to return the counts. */
const RETURN_MS = 200;

const runsOf = new WeakMap<Session, Map<string, FlowRun>>();

/** A message of `sidehand run`, with this tool's arguments in place of its flags. */
function forTool(text: string): string {
  return text.replace(
    /(?<!\S)--([a-z-]+)/g,
    (flag, name: string) => RUN_FLOW_ARGUMENTS.find((argument) => argument === name.replaceAll('-', '_')) ?? flag,
  );
}

export function toolError(error: unknown): SidehandError {
  if (!(error instanceof SidehandError)) return invalidArguments(messageOf(error), 'Check the paths.');
  return new SidehandError(error.code, forTool(error.message), forTool(error.hint), error.detail);
}

export class FlowRun {
  readonly result: RunFlowResult;
  /** Never rejects. */
  readonly ended: Promise<unknown>;
  /** It has taken the first of its rows. */
  hasTried = false;
  /** Set once it has ended. */
  ending: { summary: RunSummary } | { error: unknown } | undefined;
  /** It got past its checks, so rows may have been entered. */
  hasStarted = false;
  private readonly events = new EventEmitter();
  /** The call that is waiting for it. Only its caller can be asked for consent, or told of progress. */
  private waiter: ToolContext | undefined;

  /** It starts once `turn` has come. */
  constructor(
    args: RunFlowArguments & { flow: string; out: string },
    context: ToolContext,
    more: Partial<RunOptions> = {},
    turn: Promise<unknown> = Promise.resolve(),
  ) {
    const { flow, rows, inputs, out, resume, workers, retry, encoding, sheet, decimal, numbers, locale } = args;
    const sameNamed = { flow, rows, inputs, out, resume, workers, retry, encoding, sheet, decimal, numbers, locale };
    const { session } = context;
    const counts = noCounts();
    const result: RunFlowResult = { run_id: newHandle('r'), state: 'running', counts, problems: [], warnings: [], out };
    this.result = result;
    const ask: Ask | undefined = context.ask && ((question, signal) => this.askWaiter(question, signal));
    const { dispatch } = context;
    const client = {
      call: (tool: string, given: unknown, options?: object) => dispatch(tool, given, { ask, ...options }),
      close: () => Promise.resolve(),
      activity: context.host.activity,
    } as Client;
    const options: RunOptions = {
      ...sameNamed,
      client,
      ownBrowser: args.own_browser ?? Boolean(context.host.settings.ownBrowser),
      dryRun: args.dry_run,
      acceptChangedFlow: args.accept_changed_flow,
      checkOnly: args.check_only,
      reportOnly: args.report_only,
      markDone: args.mark_done,
      hiddenRows: args.hidden_rows,
      dateOrder: args.date_order,
      signal: session.ended,
      onStart: (before) => {
        this.hasStarted = true;
        result.counts = before;
      },
      onProgress: (progress) => this.onProgress(progress),
      onWarning: (message) => result.warnings.push(forTool(message)),
      onAsk: (message, url) => {
        result.hand_over = { message, url };
        this.events.emit('change');
      },
      ...more,
    };
    this.ended = turn
      .then(() => runFlow(options))
      .then(
        (summary) => (this.ending = { summary }),
        (error: unknown) => (this.ending = { error }),
      )
      .finally(session.hold())
      .finally(() => this.events.emit('change'));
  }

  /** Until it ends, needs a person, or the call's time is nearly up. */
  async wait(context: ToolContext): Promise<void> {
    const { deadline } = context.call;
    this.waiter = context;
    this.events.emit('waiter');
    const gone = new AbortController();
    const changed = once(this.events, 'change', { signal: gone.signal }).catch(ignore('waiting for a run'));
    try {
      // The deadline stands still while a person is asked.
      while (!this.ending && deadline.remaining > RETURN_MS) {
        if (await abortable(within(deadline.remaining - RETURN_MS, changed), deadline.signal)) break;
      }
    } finally {
      gone.abort();
      if (this.waiter === context) this.waiter = undefined;
    }
  }

  private async askWaiter(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    if (!this.waiter) await once(this.events, 'waiter', { signal });
    return this.waiter?.ask?.(question, signal) ?? false;
  }

  private onProgress({ finished, total, counts, isEarlier, last: { number, place, outcome } }: Progress): void {
    const { result } = this;
    const { status, error, check, files } = outcome;
    const read = withoutCopy(outcome.read);
    this.hasTried ||= number === 1 && !isEarlier;
    Object.assign(result, { counts, hand_over: undefined }, total === 1 && { check, read, files });
    // A later look may give a row another verdict.
    result.problems = result.problems.filter(({ row }) => row !== number);
    if (error && result.problems.length < PROBLEMS_LISTED)
      result.problems.push({ row: number, place, status, check, error: cut(forTool(error), 600) });
    this.waiter?.progress?.({ progress: finished, total, message: `${place}, ${status}` });
  }
}

function start(args: RunFlowArguments, context: ToolContext): FlowRun {
  const { flow } = args;
  if (flow === undefined) throw invalidArguments('Give flow, or the run_id of a run.');
  if (args.resume && args.out === undefined) throw invalidArguments('resume needs the out folder of the run.');
  const name = `${path.parse(flow).name} ${new Date().toISOString().replace(/[:.]/g, '-')}`;
  const out = args.out ?? context.host.policy.paths.resolve(path.join(downloadsFolder(), name), 'write');
  return new FlowRun({ ...args, flow, out }, context);
}

export async function awaitRun(args: RunFlowArguments, context: ToolContext): Promise<RunFlowResult> {
  const { session, call } = context;
  const runs = runsOf.get(session) ?? new Map<string, FlowRun>();
  const run = args.run_id === undefined ? start(args, context) : runs.get(args.run_id);
  if (!run) {
    const message = `There is no run ${quote(cut(args.run_id ?? '', 40))} in this session.`;
    throw invalidArguments(message, 'Use a run_id from an earlier result, or go on with flow, out and resume.');
  }
  const { result } = run;
  runsOf.set(session, runs.set(result.run_id, run));
  if (runs.size > RUNS_KEPT) runs.delete([...runs].find(([, old]) => old.ending)?.[0] ?? '');
  try {
    await run.wait(context);
  } finally {
    if (run.hasStarted || !run.ending) {
      call.markSent();
      call.report(result);
    }
  }
  if (!run.ending) return result;
  result.state = 'finished';
  if ('error' in run.ending) throw toolError(run.ending.error);
  const { counts, passed, ok, stopped, results, retry, report, unwritten = [], ...tally } = run.ending.summary;
  Object.assign(result, { counts, passed, results, retry, report, hand_over: undefined });
  if (tally.notReadBack > 0) result.not_read_back = tally.notReadBack;
  Object.assign(result, { not_compared: tally.notCompared, marked_done: tally.marked });
  Object.assign(result, { saved_files: tally.savedFiles || undefined, skipped_steps: tally.skippedSteps || undefined });
  if (ok) return result;
  call.report(result);
  const causes = [stopped, ...unwritten.map(({ file, cause }) => `${file} could not be written: ${cause}.`)];
  throw new SidehandError(
    'expectation_failed',
    forTool(causes.filter(Boolean).join(' ')) || 'Not every row is done.',
    'Correct the failed rows, and call again with the same out and resume. Unknown, mismatched and incomplete rows are never repeated: look them up, then name them in mark_done or retry.',
  );
}
