import { SidehandError } from '../contract/errors.js';
import type { Arguments } from '../session/call.js';
import type { Tool, ToolContext } from '../tools/tool.js';
import type { Ask } from './client.js';

/** Under `confirm`, holds a call that needs it until a person agrees. The call's clock stands still meanwhile. */
export async function obtainConsent(tool: Tool, args: Arguments, context: ToolContext, ask?: Ask): Promise<void> {
  const { host, call } = context;
  const what = await tool.consent?.(args, context);
  if (what === undefined) return;
  if (!ask) {
    throw new SidehandError(
      'policy_denied',
      `A person must agree before Sidehand may ${what}, and there is nobody to ask.`,
      'Under --confirm, call from a terminal or from an MCP host that supports elicitation.',
    );
  }
  const question = `Allow Sidehand to ${host.secrets.redact(what)}?`;
  if (await call.deadline.paused(() => ask(question, call.deadline.signal))) return;
  throw new SidehandError(
    'policy_denied',
    `The person did not agree to let Sidehand ${what}.`,
    'Do not try it another way: ask them what they want.',
  );
}
