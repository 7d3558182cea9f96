// How Cua Driver's arguments and result keys are laid over a tool, whose own definition knows nothing of them.
import type { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import type { Arguments } from '../../session/call.js';
import type { Tool, ToolContext } from '../tool.js';

type Keys = Record<string, unknown>;

export interface Extension<Args = Arguments, Output = Keys, Added = z.ZodRawShape> {
  /** Accepted beside the tool's own, and listed only with `--tools all`. */
  arguments?: Added;
  timeoutMs?: number;
  /** Rewrites the arguments before a person is asked about them, and before they are recorded. */
  translate?(args: Args): Args;
  consent?(args: Args, context: ToolContext): string | undefined;
  run?(args: Args, context: ToolContext, core: (args: Args & Arguments) => Promise<Output>): Promise<Keys>;
  /** Keys to add to the result. A call that was not `ok` may lack any of its own. */
  keys?(result: Partial<Output>, args: Args, context: ToolContext): Keys | Promise<Keys>;
  /** Removes added keys that would only lengthen the text form. */
  forText?(result: Keys): Keys;
}

export type NamedExtension = readonly [tool: string, Extension];

/** An extension of this tool, typed by the tool's schemas and the added arguments. */
export function extension<
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  Added extends z.ZodRawShape = Record<never, never>,
>(
  tool: { name: string; input: Input; output: Output },
  parts: Extension<z.output<Input> & { [Key in keyof Added]?: z.output<Added[Key]> }, z.output<Output>, Added>,
): NamedExtension {
  return [tool.name, parts];
}

export function extend(tool: Tool, parts: Extension): Tool {
  const input = parts.arguments ? tool.input.safeExtend(parts.arguments) : tool.input;
  return {
    ...tool,
    timeoutMs: parts.timeoutMs ?? tool.timeoutMs,
    coreInput: tool.coreInput ?? tool.input,
    input: parts.translate ? input.overwrite((args) => parts.translate!(args)) : input,
    consent: (args, context) => parts.consent?.(args, context) ?? tool.consent?.(args, context),
    async run(args, context) {
      const { call } = context;
      const core = (given: Arguments): Promise<Keys> => tool.run(given, context);
      const keysOf = async (payload?: Keys): Promise<Keys> =>
        (await parts.keys?.({ ...call.findings, ...payload }, args, context)) ?? {};
      let payload: Keys;
      try {
        payload = await (parts.run ? parts.run(args, context, core) : core(args));
      } catch (error) {
        call.report(await keysOf().catch(ignore('adding keys to an error', {})));
        throw error;
      }
      return { ...payload, ...(await keysOf(payload)) };
    },
    text: (result, render) => tool.text(parts.forText?.(result) ?? result, render),
  };
}

/** Calls another tool in this session. Returns its payload, or throws its error. */
export async function passOn({ call, invoke }: ToolContext, tool: string, args: Arguments): Promise<Arguments> {
  const { status, error, ...payload } = (await invoke(tool, args)) as Arguments;
  if (status === 'ok') return payload;
  if (status === 'failed') call.report(payload);
  throw SidehandError.from(error as SidehandError);
}

export function without(result: Keys, names: string[]): Keys {
  return Object.fromEntries(Object.entries(result).filter(([name]) => !names.includes(name)));
}

export const PLATFORM = { win32: 'windows', darwin: 'macos' }[process.platform as string] ?? process.platform;
