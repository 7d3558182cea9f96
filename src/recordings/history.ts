// What a session has done in pages and windows, in memory, so that save_flow needs no recording.
import { bindingsOf } from '../browser/tab/bindings.js';
import type { Tab } from '../browser/tab/tab.js';
import { ignore } from '../contract/debug.js';
import type { Result } from '../contract/result.js';
import { describeLastAction, noteAction } from '../native/action/last-action.js';
import type { Arguments } from '../session/call.js';
import type { Resource } from '../session/scope.js';
import type { Session } from '../session/session.js';
import { withoutPasswords } from './passwords.js';
import { RECORDING_VERSION, type Turn } from './trajectory.js';

export interface History {
  turns: Turn[];
  /** How many older turns were dropped. */
  dropped: number;
}

const MOST_TURNS = 200;
/** Longer arguments are not kept: they don't belong in a flow, and the history must stay small. */
const MOST_ARGUMENT_CHARS = 100_000;

const HISTORY: Resource<History, Session> = { create: () => ({ turns: [], dropped: 0 }) };

export const isPageTool = (tool: string): boolean => tool.startsWith('browser_') || tool.startsWith('clipboard_');

export function historyOf(session: Session): History {
  return session.use(HISTORY);
}

function refsIn(args: Arguments): string[] {
  const holders = [args, args.fields, args.expect, args.until].flat() as (Arguments | undefined)[];
  return [...holders.map((holder) => holder?.ref), args.destination_ref].filter((ref) => typeof ref === 'string');
}

/** The tab that a call is meant for, and what each of its refs stands for. Throws if there is no such tab. */
export function aimOf(session: Session, tool: string, args: Arguments): { tab: Tab; elements: Turn['elements'] } {
  const bindings = bindingsOf(session);
  const elements: Turn['elements'] = {};
  let tab = tool === 'browser_dialog' && !args.tab_id ? bindings.tabs().find(({ dialog }) => dialog) : undefined;
  for (const ref of refsIn(args)) {
    const described = bindings.describe(ref);
    if (!described) continue;
    const { role, name, context, password } = described;
    elements[ref] = {
      role,
      name,
      context,
      password: password || undefined,
      namesakes: described.tab.refs.namesakesOf(ref),
    };
    tab ??= described.tab;
  }
  return { tab: tab ?? bindings.tab(args), elements };
}

/** Watches a tab during an action. The returned function ends that, and says what a flow needs to know. */
export function watchOutcome(tab: Tab): () => Pick<Turn, 'wrote' | 'led_to'> {
  const startedAt = performance.now();
  const mark = tab.events.mark();
  return () => {
    const moved = tab.events.latest(mark, 'navigated', 'url_changed');
    return { wrote: tab.traffic.writesSince(startedAt).some(({ isRoutine }) => !isRoutine), led_to: moved && tab.url };
  };
}

/** The parts of a result that a flow is drafted from. */
function essence(result: Result): Turn['result'] {
  const { status, effect, value, found, fields, changes, outline, tab_id, pid } = result;
  const brief = { outline, ...(changes as Arguments), refs: undefined, content_refs: undefined, elements: undefined };
  return { status, effect, value, found, fields, tab_id, pid, changes: brief } as Turn['result'];
}

/** Call it before an action or a browser_verify, and what it returns with the result. */
export function noteTurn(session: Session, tool: string, args: Arguments): ((result: Result) => void) | undefined {
  if (args.action === 'list' || args.action === 'inspect') return undefined;
  const history = historyOf(session);
  const turn: Turn = { version: RECORDING_VERSION, tool, arguments: {}, elements: {}, start_ms: 0, duration_ms: 0 };
  let outcome: ReturnType<typeof watchOutcome> | undefined;
  const isOnPage = isPageTool(tool);
  if (JSON.stringify(args).length <= MOST_ARGUMENT_CHARS) turn.arguments = args;
  noteAction(session, undefined);
  if (isOnPage && turn.arguments === args) {
    try {
      const { tab, elements } = aimOf(session, tool, args);
      Object.assign(turn, { page: { tab_id: tab.id, url: tab.url, title: '' }, elements });
      outcome = watchOutcome(tab);
    } catch (error) {
      // Either the call needs no tab, or it is about to report the same error.
      ignore("finding an action's tab")(error);
    }
  }
  return (result) => {
    if (result.status === 'refused') return;
    const native = isOnPage ? undefined : describeLastAction(session, tool);
    const ended = { ...turn, ...outcome?.(), native, result: essence(result) };
    history.turns.push(withoutPasswords(session.host.secrets.redact(ended)));
    if (history.turns.length > MOST_TURNS) history.dropped += history.turns.splice(0, 1).length;
  };
}
