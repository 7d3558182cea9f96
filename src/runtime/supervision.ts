// Shows calls in the live view, and holds them while a person has paused or taken over their session.
import { bindingsOf } from '../browser/tab/bindings.js';
import type { Result } from '../contract/result.js';
import { cut, quote } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import type { TakeOver } from '../session/control.js';
import type { Session } from '../session/session.js';
import { sessionsOf } from '../session/sessions.js';
import type { CallOptions, Lines, Tool, ToolContext } from '../tools/tool.js';

const SUBJECT_CHARS = 160;

/** Whether a tool reaches a page or a desktop itself. The steps of a batch are calls of their own. */
function drivesUi(tool: Tool): boolean {
  return ['browser', 'clipboard', 'native'].includes(tool.area);
}

/** What a call is about and where. It names fields, and never their values. */
function describeCall(args: Arguments, session?: Session): { subject?: string; view?: string } {
  const targets = (Array.isArray(args.fields) ? args.fields : [args]) as Arguments[];
  const elements = targets.map(({ ref }) =>
    session && typeof ref === 'string' ? bindingsOf(session).describe(ref) : undefined,
  );
  const names = targets
    .map(({ find }, index) => elements[index]?.name ?? (find as Arguments | undefined)?.name ?? find)
    .filter((name) => typeof name === 'string');
  const { url, message, action, history, key, query } = args;
  const { text, name, url_contains } = (args.expect as Arguments[] | undefined)?.[0] ?? {};
  const candidates = [names.join(', '), url, message, action, history, key, query, text, name, url_contains];
  const subject = candidates.find((one): one is string => typeof one === 'string' && one !== '');
  return { subject, view: elements[0]?.tab.id ?? (args.tab_id as string | undefined) };
}

/** Lists a call in the live view, and holds it while a person has its session. Returns what to call at its end. */
export async function admit(
  tool: Tool,
  args: Arguments,
  context: ToolContext,
  { onTakeOver }: CallOptions,
): Promise<() => void> {
  const { host, label, call } = context;
  if (!drivesUi(tool)) return () => undefined;
  const session = sessionsOf(host).find(label) && context.session;
  const { subject, view } = host.secrets.redact(describeCall(args, session));
  host.activity.begin(call, { session: label, tool: tool.name, subject: subject && cut(subject, SUBJECT_CHARS), view });
  if (session && onTakeOver) session.control.onTakeOver = onTakeOver;
  if (!session || tool.name === 'browser_hand_over') return () => undefined;
  return session.control.admit(call, tool.kind !== 'read');
}

/** Adds what a person changed to the first result after they gave the session back. */
export async function withTakeOver(result: Result, tool: Tool, session: Session | undefined): Promise<Result> {
  const taken_over = session && drivesUi(tool) ? await session.control.takeChanges() : undefined;
  return session && taken_over ? { ...result, ...session.host.secrets.redact({ taken_over }) } : result;
}

export function takeOverLines(result: Result): Lines {
  const listed = (label: string, texts?: string[]): string | undefined =>
    texts && `  ${label}: ${texts.map(quote).join(', ')}`;
  return ((result as { taken_over?: TakeOver }).taken_over ?? []).flatMap((changes) => [
    `a person worked in ${changes.tab_id}${changes.url ? `, which is now at ${changes.url}` : ''}`,
    listed('fields changed', changes.fields_changed),
    listed('text appeared', changes.text_appeared),
    listed('text gone', changes.text_gone),
  ]);
}
