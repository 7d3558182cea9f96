import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Arguments } from '../session/call.js';
import type { Tool, ToolContext } from '../tools/tool.js';
import type { Ask } from './client.js';

/** Asks in the live view too. Whichever is answered first counts, and the other is taken back. */
async function firstAnswer(
  question: string,
  { host, call, label }: ToolContext,
  ask?: Ask,
): Promise<boolean | undefined> {
  const settled = new AbortController();
  const timer = setTimeout(() => settled.abort(), LIMITS.maxCallMs);
  const withdrawn = AbortSignal.any([call.deadline.signal, settled.signal]);
  try {
    return await Promise.race([
      host.activity.ask(label, question, withdrawn),
      ...(ask ? [ask(question, withdrawn)] : []),
    ]);
  } finally {
    clearTimeout(timer);
    settled.abort();
  }
}

/** Under `confirm`, holds a call that needs it until a person agrees. The call's clock stands still meanwhile. */
export async function obtainConsent(tool: Tool, args: Arguments, context: ToolContext, ask?: Ask): Promise<void> {
  const { host, call } = context;
  const what = await tool.consent?.(args, context);
  if (what === undefined) return;
  // Nothing would withdraw the question of a call that has ended while its target was looked up.
  call.deadline.check();
  if (!ask && !host.activity.isAttended) {
    throw new SidehandError(
      'policy_denied',
      `A person must agree before Sidehand may ${what}, and there is nobody to ask.`,
      'Under --confirm, call from a terminal or from an MCP host that supports elicitation, or have the person run sidehand watch.',
    );
  }
  const question = `Allow Sidehand to ${host.secrets.redact(what)}?`;
  if (await call.deadline.paused(() => firstAnswer(question, context, ask))) return;
  throw new SidehandError(
    'policy_denied',
    `The person did not agree to let Sidehand ${what}.`,
    'Do not try it another way: ask them what they want.',
    { declined: true },
  );
}
