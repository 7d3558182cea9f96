import { Deadline, within } from '../contract/deadline.js';
import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Result } from '../contract/result.js';
import { mapStrings, quote } from '../contract/text.js';
import { Call } from '../session/call.js';
import { Host } from '../session/host.js';
import type { Settings } from '../session/settings.js';
import { findTool, type ToolArguments, type ToolName, type ToolResult } from '../tools/registry.js';
import type { Tool, ToolContext } from '../tools/tool.js';
import { parseArguments } from './arguments.js';
import type { CallOptions, Dispatcher } from './client.js';
import { errorResult } from './outcome.js';

type Arguments = Record<string, unknown>;

interface StepOptions extends CallOptions {
  /** The call that this one is a step of. */
  parent?: Call;
}

/** How long after its deadline a tool may take to say what it last saw, before the runtime answers for it. */
const LAST_WORD_MS = 250;

/** The one path of every call, whichever way it came in. */
export class Runtime implements Dispatcher {
  readonly host: Host;

  constructor(settings: Settings = {}) {
    this.host = new Host(settings);
  }

  call<Name extends ToolName>(tool: Name, args: ToolArguments<Name>, options?: CallOptions): Promise<ToolResult<Name>> {
    return this.dispatch(tool, args, options) as Promise<ToolResult<Name>>;
  }

  /** `call` for a name and arguments that came from outside. Never throws. */
  async dispatch(name: string, given: unknown, options: StepOptions = {}): Promise<Result> {
    const tool = findTool(name);
    try {
      if (!tool) throw new SidehandError('tool_unsupported', `There is no tool ${quote(name)}.`, 'List the tools.');
      return await this.observed(tool, this.withCheckedPaths(tool, parseArguments(tool, given)), options);
    } catch (error) {
      return errorResult(error, tool);
    }
  }

  close(): Promise<void> {
    return this.host.close();
  }

  private withCheckedPaths(tool: Tool, args: Arguments): Arguments {
    for (const [key, access] of Object.entries(tool.paths ?? {})) {
      const given = args[key] as string | string[] | undefined;
      if (given) args[key] = mapStrings(given, (file) => this.host.policy.paths.resolve(file, access));
    }
    return args;
  }

  private async observed(tool: Tool, args: Arguments, options: CallOptions): Promise<Result> {
    const label = (args.session as string | undefined) ?? 'default';
    const observer = tool.kind === 'action' ? this.host.sessions.find(label)?.observer : undefined;
    const tellResult = await observer?.(tool.name, args);
    const result = mapStrings(await this.run(tool, args, label, options), (text) => text.toWellFormed());
    await tellResult?.(result);
    return result;
  }

  private async run(tool: Tool, args: Arguments, label: string, options: StepOptions): Promise<Result> {
    const { host } = this;
    const timeoutMs = (args.timeout_ms as number | undefined) ?? tool.timeoutMs ?? LIMITS.callMs;
    const deadline = new Deadline(timeoutMs, options.signal);
    const call = new Call(deadline);
    const cleanUps = [() => deadline.dispose()];
    let opened: ToolContext['session'] | undefined;
    const context: ToolContext = {
      call,
      host,
      label,
      get session() {
        if (opened) return opened;
        const session = (opened = host.sessions.open(label));
        const onEnd = (): void => deadline.cancel(session.ended.reason);
        session.ended.addEventListener('abort', onEnd);
        cleanUps.push(session.hold(), () => session.ended.removeEventListener('abort', onEnd));
        return session;
      },
      invoke: (name, inner) =>
        this.dispatch(
          name,
          { ...(inner as Arguments), session: label },
          { ...options, signal: deadline.signal, parent: call },
        ),
    };
    try {
      deadline.check();
      const work = tool.run(args, context);
      const payload = await deadline.race(work).catch(async (error: unknown) => {
        const lastWord = deadline.signal.aborted ? await within(LAST_WORD_MS, work) : undefined;
        if (lastWord) return lastWord;
        throw error;
      });
      return { status: 'ok', ...call.findings, ...payload };
    } catch (error) {
      return errorResult(error, tool, call);
    } finally {
      if (call.sent) options.parent?.markSent();
      for (const cleanUp of cleanUps) cleanUp();
    }
  }
}
