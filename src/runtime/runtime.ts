import { CallLog } from '../contract/call-log.js';
import { ignore, isDebugging } from '../contract/debug.js';
import { Deadline, within } from '../contract/deadline.js';
import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Result } from '../contract/result.js';
import { cut, mapStrings, quote } from '../contract/text.js';
import { noteTurn } from '../recordings/history.js';
import type { Activity } from '../session/activity.js';
import { Call, type Arguments } from '../session/call.js';
import { Host } from '../session/host.js';
import { withoutAppTokens } from '../session/loopback.js';
import { absolutePath } from '../session/real-path.js';
import { secretsNamedIn } from '../session/secrets.js';
import type { Session } from '../session/session.js';
import type { Settings } from '../session/settings.js';
import { sessionsOf } from '../session/sessions.js';
import type { ToolArguments, ToolName, ToolResult } from '../tools/registry.js';
import type { Tool, Toolbox, ToolContext } from '../tools/tool.js';
import { parseArguments } from './arguments.js';
import { allowsTool, authorizeArguments, authorizeTool, checkManifestTools } from './authorize.js';
import type { Ask, CallOptions, Dispatcher } from './client.js';
import { obtainConsent } from './consent.js';
import { debugText } from './debug.js';
import { errorResult } from './outcome.js';
import { findTool, TOOLS } from './registry.js';
import { admit, withTakeOver } from './supervision.js';
import { renderResult } from './text-form.js';
import { listing, type Listing } from './tool-list.js';

/** What may be logged of a call: nothing from a page, and nothing that was typed. */
export interface CallRecord {
  tool: string;
  session?: string;
  status: Result['status'];
  code?: string;
  ms: number;
}

export interface RuntimeHooks {
  /** Who is asked under `confirm`, when the caller brings nobody. */
  ask?: Ask;
  onCall?: (record: CallRecord) => void;
}

interface StepOptions extends CallOptions {
  /** The call that this one is a step of. */
  parent?: Call;
}

/** How long past its deadline a tool may take to report what it saw, before the runtime reports a plain timeout. */
const GRACE_MS = 250;
/** How long an observer may hold a call up, before it and again after it. */
const OBSERVER_MS = 10_000;

function labelOf(args: Arguments): string {
  return (args.session as string | undefined) ?? 'default';
}

/** An observer that breaks or hangs must not change what the caller is told. */
function unfailing<T>(work: Promise<T>): Promise<T | undefined> {
  return within(OBSERVER_MS, work).catch(ignore('recording a call'));
}

/** The one path of every call, whichever way it came in: authorize, parse, ask, run under a deadline, redact, record. */
export class Runtime implements Dispatcher {
  readonly host: Host;
  private flows: Promise<Tool[]> | undefined;
  readonly toolbox: Toolbox = {
    tools: () =>
      TOOLS.filter(
        (tool) => allowsTool(this.host.policy, tool) && (tool.listed !== 'model' || this.host.settings.model),
      ),
    listing,
    render: renderResult,
  };

  /** Throws if the settings, or the files that they name, are not valid. */
  constructor(
    settings: Settings = {},
    private readonly hooks: RuntimeHooks = {},
  ) {
    this.host = new Host(settings);
    checkManifestTools(this.host.policy);
  }

  get activity(): Activity {
    return this.host.activity;
  }

  call<Name extends ToolName>(tool: Name, args: ToolArguments<Name>, options?: CallOptions): Promise<ToolResult<Name>> {
    return this.dispatch(tool, args, options);
  }

  /** `call` for a name and arguments that came from outside. Never throws. */
  async dispatch(name: string, given: unknown, options: StepOptions = {}): Promise<Result> {
    const { policy } = this.host;
    const log = new CallLog();
    let tool = findTool(name);
    let args: Arguments | undefined;
    let result: Result;
    try {
      tool ??= (await this.flowTools()).find((flow) => flow.name === name);
      if (!tool) {
        throw new SidehandError('tool_unsupported', `There is no tool ${quote(cut(name, 80))}.`, 'List the tools.');
      }
      authorizeTool(policy, tool);
      args = authorizeArguments(policy, tool, parseArguments(tool, given), options.cwd);
      result = await this.observed(tool, args, options, log);
      // After the observer, which must not record what a person did.
      result = await withTakeOver(result, tool, sessionsOf(this.host).find(labelOf(args)));
    } catch (error) {
      result = this.sanitized(errorResult(error, tool));
    }
    if (isDebugging()) process.stderr.write(debugText(tool?.name ?? 'unknown', result, log, this.host.secrets));
    this.hooks.onCall?.({
      tool: tool?.name ?? 'unknown',
      session: args && labelOf(args),
      status: result.status,
      code: result.status === 'ok' ? undefined : result.error.code,
      ms: Math.round(performance.now() - log.startedAt),
    });
    return result;
  }

  allowedTools(): Promise<string[]> {
    return Promise.resolve(this.toolbox.tools().map(({ name }) => name));
  }

  /** The flows that are offered as tools, as far as the policy allows. They are read once. */
  async flowTools(): Promise<Tool[]> {
    const { flows = [], cwd = '.' } = this.host.settings;
    if (flows.length === 0) return [];
    const files = flows.map((file) => absolutePath(file, cwd));
    this.flows ??= import('../flow-tools/flow-tools.js').then(({ flowTools }) =>
      flowTools(files, (name) => findTool(name) !== undefined),
    );
    return (await this.flows).filter((tool) => allowsTool(this.host.policy, tool));
  }

  async listFlows(): Promise<Listing[]> {
    return (await this.flowTools()).map(listing);
  }

  async close(): Promise<void> {
    await sessionsOf(this.host).close();
    await this.host.release();
  }

  /** Masks secrets and the app's link, and repairs lone surrogates, which strict JSON parsers reject. */
  private sanitized(result: Result): Result {
    return this.host.secrets.redact(mapStrings(result, (text) => withoutAppTokens(text.toWellFormed())));
  }

  /** Runs a tool, and notes it in the session's recording and history if it is one that they keep. */
  private async observed(tool: Tool, args: Arguments, options: StepOptions, log: CallLog): Promise<Result> {
    // An observed tool always needs its session, unless the call is cancelled already: then none must be started.
    const isObserved = (tool.observed ?? tool.kind === 'action') && !options.signal?.aborted;
    const session = isObserved ? sessionsOf(this.host).open(labelOf(args)) : undefined;
    if (session && secretsNamedIn(args).length > 0) session.secretEntered = true;
    const release = session?.hold();
    try {
      const record =
        session?.observer && (await unfailing(session.observer(tool.name, this.host.secrets.redact(args))));
      const remember = session && noteTurn(session, tool.name, args);
      const timeoutMs =
        (args.timeout_ms as number | undefined) ?? tool.timeoutMsFor?.(args) ?? tool.timeoutMs ?? LIMITS.callMs;
      const call = new Call(new Deadline(timeoutMs, options.signal, log));
      const result = this.sanitized(await this.run(tool, args, call, options));
      this.host.activity.finish(call, result);
      remember?.(result);
      if (record) await unfailing(record(result));
      return result;
    } finally {
      release?.();
    }
  }

  private async run(tool: Tool, args: Arguments, call: Call, options: StepOptions): Promise<Result> {
    const { deadline } = call;
    const cleanUps = [() => deadline.dispose(), this.host.policy.lifetime.use()];
    const context = this.contextFor(call, labelOf(args), options, cleanUps);
    try {
      deadline.check();
      if (this.host.settings.confirm) {
        await deadline.race(obtainConsent(tool, args, context, options.ask ?? this.hooks.ask));
        authorizeTool(this.host.policy, tool);
      }
      // Only for actions: a batch's arguments name secrets too, but its steps reserve their own codes.
      if (tool.kind === 'action') await this.host.secrets.reserveCodes(args, call);
      cleanUps.push(await admit(tool, args, context, options));
      const work = tool.run(args, context);
      options.parent?.deadline.log.delegate(tool.name, deadline.log, work);
      const payload = await deadline.race(work).catch(async (error: unknown) => {
        const late = deadline.signal.aborted ? await within(GRACE_MS, work) : undefined;
        if (late) return late;
        throw error;
      });
      return { status: 'ok', ...call.findings, ...payload };
    } catch (error) {
      return errorResult(error, tool, call);
    } finally {
      this.host.secrets.releaseCodes(call);
      if (call.sent) options.parent?.markSent();
      for (const cleanUp of cleanUps) cleanUp();
    }
  }

  private contextFor(call: Call, label: string, options: CallOptions, cleanUps: (() => void)[]): ToolContext {
    const { host } = this;
    const { deadline } = call;
    const asker = options.ask ?? this.hooks.ask;
    // While a person is asked about a step, the deadline of the enclosing call is paused too.
    const ask: Ask | undefined = asker && ((...question) => deadline.paused(() => asker(...question)));
    let opened: Session | undefined;
    return {
      call,
      host,
      label,
      invite: options.ask && ask,
      toolbox: this.toolbox,
      get session() {
        if (opened) return opened;
        // Work that outlives its call must not start a session that nothing will release.
        deadline.check();
        const session = sessionsOf(host).open(label);
        opened = session;
        const onEnd = (): void => deadline.cancel(session.ended.reason);
        session.ended.addEventListener('abort', onEnd);
        cleanUps.push(session.hold(), () => session.ended.removeEventListener('abort', onEnd));
        return session;
      },
      ask,
      progress: options.onProgress,
      dispatch: (name, args, own) => this.dispatch(name, args, { cwd: options.cwd, ...own }),
      invoke: (name, args) =>
        this.dispatch(
          name,
          { ...(args as Arguments), session: label },
          { cwd: options.cwd, ask, signal: deadline.signal, parent: call },
        ),
    };
  }
}
