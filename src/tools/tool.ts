import { z } from 'zod';
import { LIMITS } from '../contract/limits.js';
import type { Result } from '../contract/result.js';
import type { Call } from '../session/call.js';
import type { Host } from '../session/host.js';
import type { Access } from '../session/paths.js';
import type { Session } from '../session/session.js';

/**
 * Puts a question to a person, and returns whether they agreed. The signal aborts when the answer no longer matters.
 * With a `url` it is a hand-over: true means that they have done the step there, and undefined that they were only told.
 */
export type Ask = (question: string, signal: AbortSignal, url?: string) => Promise<boolean | undefined>;

export interface CallProgress {
  progress: number;
  total?: number;
  message: string;
}

export function stepProgress(done: number, total: number): CallProgress {
  return { progress: done, total, message: `step ${done} of ${total}` };
}

export interface CallOptions {
  signal?: AbortSignal;
  /** The caller's working folder, where it is not the runtime's. */
  cwd?: string;
  /** Who is asked under `confirm`, and told of a hand-over. Without it, a call that needs consent is refused. */
  ask?: Ask;
  /** Told how far a long call has come. */
  onProgress?: (progress: CallProgress) => void;
  /** From this call on, awaited before any press or key of a person reaches a page of its session. */
  onTakeOver?: () => Promise<void>;
}

/** What it takes to offer tools to a model. */
export interface Toolbox {
  /** Those that this runtime allows. */
  tools(): Tool[];
  listing(tool: Tool): { name: string; description: string; inputSchema: { properties?: Record<string, unknown> } };
  /** The text form of a result. */
  render(tool: string, result: Result): string;
}

export interface ToolContext {
  call: Call;
  host: Host;
  /** The session's label. Reading it, unlike `session`, starts no session. */
  label: string;
  readonly session: Session;
  toolbox: Toolbox;
  /** Shows a hand-over in the caller's host or terminal, if it has one. True: the step is done. False: declined. */
  invite?: Ask;
  /** Another tool, through the whole call path, in this session and under this call's cancellation. */
  invoke: (tool: string, args: unknown) => Promise<Result>;
  /** The same for work that outlives this call: in the session that `args` name, and under the same policy. */
  dispatch: (tool: string, args: unknown, options?: CallOptions) => Promise<Result>;
  /** Puts a question to the person behind this call, if there is one. */
  ask?: Ask;
  progress?: CallOptions['onProgress'];
}

/** Lines of a text form. Those that are not text are left out. */
export type Lines = (string | false | undefined)[];

export interface Tool<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> {
  name: Name;
  /** Every agent reads this in every conversation: keep it short. */
  description: string;
  input: Input;
  /** `input` without the arguments that exist only for compatibility, where it has any. */
  coreInput?: z.ZodObject;
  output: Output;
  /** `read` changes nothing; `action` sends input and returns an `effect`; `control` manages Sidehand's own state. */
  kind: 'read' | 'action' | 'control';
  /** Whether recordings and the session's history keep its calls. Default: true for an action, else false. */
  observed?: boolean;
  /** Whether it can destroy something, for MCP's annotation. Default: true for an action, else false. */
  destructive?: boolean;
  area: 'session' | 'browser' | 'clipboard' | 'native' | 'recording' | 'jobs';
  /** In the default MCP list: always, only where there is a display or a model, or only with `--tools all`. */
  listed: 'always' | 'display' | 'model' | 'all';
  /** The tools that it does the work of. A manifest that denies one denies it, and one that allows all allows it. */
  standsFor?: readonly string[];
  /** The default deadline, where it is not the usual one. */
  timeoutMs?: number;
  /** The same, for arguments that ask for long work. */
  timeoutMsFor?(args: z.output<Input>): number | undefined;
  /** Arguments that hold a path or a list of paths. `run` gets them checked, real and absolute. */
  paths?: Record<string, Access>;
  /** What a person is asked under `--confirm`, as it completes "Allow Sidehand to …?". Undefined asks nothing. */
  consent?(args: z.output<Input>, context: ToolContext): string | undefined | Promise<string | undefined>;
  /** Returns the payload of an `ok`, or throws a SidehandError. `call.report` adds keys to either. */
  run(args: z.output<Input>, context: ToolContext): Promise<z.input<Output>>;
  /**
   * The lines of the text form, after the outcome and the error. Also used for a call that was not `ok`, so any key
   * may be missing. `render` gives the whole text of another tool's result.
   */
  text(result: Partial<z.output<Output>>, render: (tool: string, result: Result) => string): Lines;
}

export function defineTool<const Name extends string, Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Name, Input, Output>,
): Tool<Name, Input, Output> {
  return tool;
}

const sessionArgument = { session: z.string().max(128).optional() };

/** A tool's arguments: these, and `session`. Any other is refused by name. */
export function toolInput<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & typeof sessionArgument, z.core.$strict> {
  return z.strictObject({ ...shape, ...sessionArgument });
}

/** The runtime makes the call's deadline from an argument named `timeout_ms`. */
export const timeoutArgument = z.number().positive().max(LIMITS.maxCallMs).optional();

/** Text to type or copy. */
export const textArgument = z.string().check((context) => {
  if (Buffer.byteLength(context.value) <= LIMITS.textBytes) return;
  context.issues.push({
    code: 'too_big',
    origin: 'string',
    maximum: LIMITS.textBytes,
    input: '',
    message: `at most ${LIMITS.textBytes} bytes of text`,
  });
});
