// A model in the loop: look, decide, act, check.
import { Deadline } from '../../contract/deadline.js';
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import type { Result } from '../../contract/result.js';
import { cut, quote } from '../../contract/text.js';
import { Conversation, type View } from '../model/conversation.js';
import type { Model, Reply, ToolCall } from '../model/model.js';
import { historyOf } from '../../recordings/history.js';
import type { Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import type { Tool, Toolbox } from '../../tools/tool.js';
import { Circles } from './circles.js';
import { describeCall, mayCommit } from './describe.js';
import { Judge, type Invoke } from './judge.js';
import { offerOf, suitsTask, viewOf } from './offer.js';
import { GOING_IN_CIRCLES, PLAN_AGREED, SYSTEM_PROMPT, taskPrompt } from './prompt.js';

export const TASK_DEFAULTS = { maxSteps: 40, maxTokens: 500_000, timeoutMs: 600_000 };

export interface TaskOptions extends Partial<typeof TASK_DEFAULTS> {
  task: string;
  url?: string;
  /** Text that the page shows once the task is done. */
  expect?: string;
  row?: Record<string, string>;
  model: Model;
  session: Session;
  toolbox: Toolbox;
  /** Calls a tool in that session. */
  invoke: Invoke;
  signal?: AbortSignal;
  /** Asked about the plan, and before each step that may commit. Without it, nobody is. */
  ask?: (question: string, signal: AbortSignal) => Promise<boolean | undefined>;
  onSaid?: (text: string) => void;
  onStep?: (line: string) => void;
}

export interface TaskReport {
  verdict: 'verified' | 'unverified' | 'failed';
  /** Why the model was stopped, or why the result is not verified. */
  problem?: SidehandError;
  /** The model's last words, which prove nothing. */
  answer?: string;
  steps: string[];
}

/** Replies in a row that cannot be used, and calls with the same result. */
const MOST_MALFORMED = 3;
const MOST_REPEATS = 4;

class TaskRun {
  readonly steps: string[] = [];
  private readonly conversation = new Conversation();
  private readonly circles = new Circles();
  private readonly tools: Tool[];
  private readonly withDesktop: boolean;
  private isAgreed: boolean;
  private malformed = 0;

  constructor(
    private readonly options: TaskOptions & typeof TASK_DEFAULTS,
    private readonly deadline: Deadline,
    private readonly judge: Judge | undefined,
  ) {
    const { settings } = options.session.host;
    this.withDesktop = settings.permissionMode === 'unrestricted' || Boolean(settings.grants?.includes('desktop'));
    this.tools = options.toolbox.tools().filter((tool) => suitsTask(tool, this.withDesktop));
    this.isAgreed = !options.ask;
  }

  /** Shows the model its task and the page. */
  async begin(): Promise<void> {
    const { session, toolbox, task, row, expect } = this.options;
    const { secrets } = session.host;
    const prompt = secrets.redact(taskPrompt({ task, row, expect, secrets: secrets.names, planFirst: !this.isAgreed }));
    const first = await this.firstLook();
    if (first) await this.judge?.follow(first.result);
    this.conversation.say(prompt, first && viewOf(toolbox, first.tool, {}, first.result));
  }

  /** Returns the model's last words. */
  async loop(): Promise<string> {
    for (;;) {
      const reply = await this.nextReply();
      const { text, calls, cutShort } = reply;
      if (calls.length === 0 && (!text || cutShort)) {
        this.noteMalformed(cutShort ? 'Your reply was too long.' : 'Your reply was empty.');
        this.conversation.say('Call a tool, or say in a sentence what happened.');
        continue;
      }
      if (calls.length === 0 && this.isAgreed) return text;
      this.conversation.hear(reply);
      if (text) this.options.onSaid?.(text);
      if (calls.length > 0) await this.carryOut(calls, Boolean(text));
      else {
        await this.agreeOnPlan();
        this.conversation.say(PLAN_AGREED);
      }
    }
  }

  private async firstLook(): Promise<{ tool: string; result: Result } | undefined> {
    const { invoke, url } = this.options;
    const listed = await invoke('browser_tabs', { action: 'list' });
    const tab_id = (listed as { tabs?: { tab_id: string; active: boolean }[] }).tabs?.find(
      ({ active }) => active,
    )?.tab_id;
    if (!url && listed.status !== 'ok') {
      if (this.withDesktop) return undefined;
      throw invalidArguments(
        'The task has no page to start on.',
        'Give a url. For a task in another app, start with --grant desktop.',
      );
    }
    const [tool, args] = firstCall(listed.status === 'ok', url, tab_id);
    const result = await invoke(tool, args);
    if (result.status !== 'ok') throw SidehandError.from(result.error);
    return { tool, result: { tab_id, ...result } };
  }

  private async nextReply(): Promise<Reply> {
    const { model, toolbox, maxTokens } = this.options;
    if (model.spent >= maxTokens) {
      throw new SidehandError(
        'limit_exceeded',
        `The model has used up its ${maxTokens} tokens.`,
        'Allow more with --max-tokens, or give a smaller task.',
      );
    }
    const request = {
      system: SYSTEM_PROMPT,
      conversation: this.conversation,
      tools: this.tools.map((tool) => offerOf(toolbox, tool)),
      signal: this.deadline.signal,
    };
    return this.deadline.waitFor("the model's reply", model.reply(request));
  }

  private noteMalformed(problem: string): string {
    if (++this.malformed < MOST_MALFORMED) return problem;
    throw new SidehandError(
      'model_failed',
      `The model gave ${MOST_MALFORMED} unusable replies in a row. The last: ${problem}`,
      'Use a model that can call tools.',
    );
  }

  private async agree(question: string, refusal: string): Promise<void> {
    const { ask } = this.options;
    if (!ask || (await this.deadline.paused(() => ask(question, this.deadline.signal)))) return;
    throw new SidehandError('policy_denied', refusal, 'Answer y at the question, or give --yes to be asked nothing.');
  }

  private async agreeOnPlan(): Promise<void> {
    await this.agree('Go ahead?', 'The plan was not agreed to, so nothing was done.');
    this.isAgreed = true;
  }

  /** Runs the calls in order, and skips those after a failure, since they assume that it succeeded. */
  private async carryOut(calls: ToolCall[], hasPlan: boolean): Promise<void> {
    const results: [ToolCall, View][] = [];
    let isOk = true;
    for (const call of calls) {
      const views: View[] = [];
      for (const { tool, args } of partsOf(call)) {
        const taken: { view: View; ok: boolean } = isOk
          ? await this.take(tool, args, hasPlan)
          : { view: { text: 'Not run, as a call before it was not ok.' }, ok: false };
        isOk = taken.ok;
        views.push(taken.view);
      }
      results.push([call, joined(views)]);
    }
    this.conversation.report(results);
  }

  private async take(
    name: string,
    args: Arguments | undefined,
    hasPlan: boolean,
  ): Promise<{ view: View; ok: boolean }> {
    const { session, toolbox, invoke, maxSteps, onSaid, onStep } = this.options;
    const tool = this.tools.find((one) => one.name === name && name !== 'batch');
    if (!tool || !args) {
      const problem =
        tool || name === 'batch'
          ? `The arguments of ${name} are malformed.`
          : `There is no tool ${quote(cut(name, 60))}.`;
      return { view: { text: `refused: ${this.noteMalformed(problem)}` }, ok: false };
    }
    if (this.steps.length >= maxSteps) {
      throw new SidehandError(
        'limit_exceeded',
        `The model has used up its ${maxSteps} steps.`,
        'Allow more with --max-steps, or give a smaller task.',
      );
    }
    const title = session.host.secrets.redact(describeCall(session, name, args));
    if (!this.isAgreed && tool.kind !== 'read') {
      if (!hasPlan) onSaid?.(`The model gave no plan. It starts with: ${title}`);
      await this.agreeOnPlan();
    }
    if (mayCommit(session, tool, args))
      await this.agree(`This may submit or change something: ${title}. Do it?`, `${title} was not agreed to.`);
    this.deadline.check();

    const history = historyOf(session);
    const earlier = history.turns.at(-1);
    const result = await invoke(name, args);
    const view = viewOf(toolbox, name, args, result);
    const line = `${this.steps.length + 1}. ${title}: ${cut(view.text.split('\n')[0] ?? '', 200)}`;
    this.steps.push(line);
    onStep?.(line);
    const turn = history.turns.at(-1) === earlier ? undefined : history.turns.at(-1);
    if (turn?.page) this.judge?.turnTo(turn.result?.changes?.tabs_opened?.at(-1)?.tab_id ?? turn.page.tab_id);
    await this.judge?.follow(result);

    if (result.status !== 'ok' && result.error.code === 'invalid_arguments') this.noteMalformed(result.error.message);
    else this.malformed = 0;
    // Any window may show a page that was given a secret, and only the pictures of pages are masked.
    if (!args.include_screenshot || (tool.area === 'native' && session.secretEntered)) view.images = undefined;
    const times = this.circles.timesSeen(name, args, view.text);
    if (times >= MOST_REPEATS)
      throw new SidehandError(
        'model_failed',
        `The model was going round in circles, at ${title}.`,
        'Describe the task in more detail, or use another model.',
      );
    if (times > 1) view.text += `\n${GOING_IN_CIRCLES}`;
    return { view, ok: result.status === 'ok' };
  }
}

/** The call that shows the model its first page. */
function firstCall(hasBrowser: boolean, url?: string, tab_id?: string): [tool: string, args: Arguments] {
  if (!hasBrowser) return ['browser_prepare', { url, allow_launch: true }];
  return url ? ['browser_navigate', { url, tab_id, include_snapshot: true }] : ['get_browser_state', { tab_id }];
}

/** A batch is taken step by step, so that each is asked about and counted. */
function partsOf({ tool, args }: ToolCall): Pick<ToolCall, 'tool' | 'args'>[] {
  if (tool !== 'batch' || !Array.isArray(args?.steps) || args.steps.length === 0) return [{ tool, args }];
  return (args.steps as ({ tool?: unknown; arguments?: unknown } | null)[]).map((step) => {
    const given = step?.arguments ?? {};
    return { tool: String(step?.tool), args: typeof given === 'object' ? (given as Arguments) : undefined };
  });
}

function joined(views: View[]): View {
  if (views.length === 1) return views[0] as View;
  const numbered = (textOf: (view: View) => string): string =>
    views.map((view, index) => `${index + 1}. ${textOf(view)}`).join('\n');
  return {
    text: numbered(({ text }) => text),
    summary: numbered(({ summary, text }) => summary ?? text),
    replaces: views.some(({ replaces }) => replaces),
    images: views.flatMap(({ images = [] }) => images),
  };
}

/** Throws only for what is wrong before the model is first asked. */
export async function runTask(given: TaskOptions): Promise<TaskReport> {
  const {
    maxSteps = TASK_DEFAULTS.maxSteps,
    maxTokens = TASK_DEFAULTS.maxTokens,
    timeoutMs = TASK_DEFAULTS.timeoutMs,
  } = given;
  if (!given.task.trim()) throw invalidArguments('The task is empty.', 'Say what is to be done.');
  if (given.expect?.trim() === '')
    throw invalidArguments('The expected text is empty.', 'Give text that the page shows once the task is done.');
  const deadline = new Deadline(timeoutMs, given.signal);
  const judge = given.expect === undefined ? undefined : new Judge(given.expect, given.invoke);
  const run = new TaskRun({ ...given, maxSteps, maxTokens, timeoutMs }, deadline, judge);
  let answer: string | undefined;
  let problem: SidehandError | undefined;
  try {
    await run.begin();
    answer = await run.loop().catch((error: unknown) => {
      if (!(error instanceof SidehandError)) throw error;
      problem = error;
      return undefined;
    });
  } finally {
    deadline.dispose();
  }
  const { steps } = run;
  if (!judge || hasCode(problem, 'policy_denied', 'operation_cancelled'))
    return { verdict: problem ? 'failed' : 'unverified', problem, answer, steps };
  const objection = await judge.objection();
  if (!objection) return { verdict: 'verified', problem, answer, steps };
  problem ??= new SidehandError(
    'expectation_failed',
    objection,
    'Look at the site before you try again: a part may have been done.',
  );
  return { verdict: 'failed', problem, answer, steps };
}
