// Does recorded actions again, with this session's handles in place of those that are long gone.
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { bestNamed, type Description, type Purpose } from '../contract/names.js';
import { keepLooking } from '../contract/poll.js';
import type { Result } from '../contract/result.js';
import { quote } from '../contract/text.js';
import type { Arguments } from '../session/call.js';
import type { Turn } from './trajectory.js';

/** The parts of the tools' results that a replay reads. */
interface Answer {
  tab_id?: string;
  tabs?: { tab_id: string }[];
  changes?: { tabs_opened?: { tab_id: string }[] };
  found?: { ref: string }[];
  windows?: { pid: number; window_id: number; app_name: string; title: string }[];
  elements?: { element_token: string; role: string; label: string }[];
}

/** Arguments whose values mean nothing in another session. */
const HANDLES = new Set(
  'session target_id tab_id dialog_id pid window_id element_token element_index snapshot_id capture_id'.split(' '),
);
const DESCRIPTION_KEYS = { ref: 'find', destination_ref: 'destination' };

/** Waits for `look` to find exactly one match. */
async function theOne<T>(what: string, look: () => Promise<T[]>): Promise<T> {
  const hint = 'Bring the page or the app to where the recording had it.';
  const found = await keepLooking(LIMITS.callMs, async () => {
    const matches = await look();
    if (matches.length < 2) return matches[0];
    throw new SidehandError('target_ambiguous', `There are ${matches.length} of the ${what}.`, hint);
  });
  if (found === undefined) throw new SidehandError('target_not_found', `There is no ${what}.`, hint);
  return found;
}

function descriptionOf({ elements }: Turn, ref: unknown): Description & { purpose: Purpose } {
  const element = elements[String(ref)];
  if (!element) throw invalidArguments('The recording does not say what a ref stood for.', 'Record it again.');
  return { role: element.role, name: element.name, within: element.context, purpose: 'told' };
}

/** The arguments with a description in place of each ref, unless the caller had given one. */
function byDescription(recorded: Arguments, turn: Turn): Arguments {
  const args = { ...recorded };
  for (const [refKey, key] of Object.entries(DESCRIPTION_KEYS)) {
    if (args[refKey] === undefined) continue;
    args[key] ??= descriptionOf(turn, args[refKey]);
    delete args[refKey];
  }
  return args;
}

export class Replayer {
  /** From the recording's tabs to this session's. */
  private readonly tabs = new Map<string, string>();
  /** Tabs that pages opened, in the recording and now, in the order that they did. */
  private readonly opened = { before: [] as string[], now: [] as string[] };

  constructor(
    private readonly invoke: (tool: string, args: Arguments) => Promise<Result>,
    private readonly firstTab?: string,
  ) {}

  async repeat(turn: Turn): Promise<void> {
    const { tool, page, result } = turn;
    const args = Object.fromEntries(Object.entries(turn.arguments).filter(([key]) => !HANDLES.has(key)));
    if (tool === 'browser_tabs' && !page && (await this.liveTabs()).length === 0)
      await this.call('browser_prepare', {});
    const answer = await this.call(tool, await (page ? this.onPage(turn, page, args) : this.onDesktop(turn, args)));
    if (result?.tab_id && answer.tab_id) this.tabs.set(result.tab_id, answer.tab_id);
    this.opened.before.push(...(result?.changes?.tabs_opened ?? []).map(({ tab_id }) => tab_id));
    for (const expect of turn.verified ?? []) {
      if (page) await this.call('browser_verify', await this.onPage(turn, page, { expect }));
    }
  }

  private async call(tool: string, args: Arguments): Promise<Answer> {
    const result = await this.invoke(tool, args);
    if (result.status !== 'ok') throw SidehandError.from(result.error);
    const answer = result as Answer;
    this.opened.now.push(...(answer.changes?.tabs_opened ?? []).map(({ tab_id }) => tab_id));
    return answer;
  }

  private async liveTabs(): Promise<NonNullable<Answer['tabs']>> {
    return ((await this.invoke('browser_tabs', { action: 'list' })) as Answer).tabs ?? [];
  }

  private async onPage(turn: Turn, page: NonNullable<Turn['page']>, args: Arguments): Promise<Arguments> {
    const tab_id = this.tabs.get(page.tab_id) ?? (await this.tabFor(page));
    this.tabs.set(page.tab_id, tab_id);
    const named = byDescription(args, turn);
    if (named.fields) named.fields = (named.fields as Arguments[]).map((field) => byDescription(field, turn));
    if (named.expect)
      named.expect = await Promise.all((named.expect as Arguments[]).map((one) => this.predicate(one, turn, tab_id)));
    return { ...named, ...((turn.tool.startsWith('browser_') || 'find' in named) && { tab_id }) };
  }

  /** A predicate on a ref is about that one element, and not about any of its name. */
  private async predicate(recorded: Arguments, turn: Turn, tab_id: string): Promise<Arguments> {
    if (recorded.ref === undefined) return recorded;
    const { found } = await this.call('get_browser_state', { tab_id, locate: [descriptionOf(turn, recorded.ref)] });
    return { ...recorded, ref: found?.[0]?.ref };
  }

  private async tabFor({ tab_id, url }: NonNullable<Turn['page']>): Promise<string> {
    const popup = this.opened.now[this.opened.before.indexOf(tab_id)];
    if (popup) return popup;
    if (this.tabs.size === 0) {
      if (this.firstTab) return this.firstTab;
      const [only, other] = await this.liveTabs();
      if (!only) return String((await this.call('browser_prepare', { url })).tab_id);
      if (!other) return this.call('browser_navigate', { url }).then(() => only.tab_id);
    }
    return String((await this.call('browser_tabs', { action: 'open', url })).tab_id);
  }

  private async onDesktop(
    { window, elements: { element }, arguments: recorded }: Turn,
    args: Arguments,
  ): Promise<Arguments> {
    if (args.scope === 'desktop') await this.call('get_desktop_state', {});
    if (!window) {
      // Without its window, input would go to whichever one the tool takes by default.
      if (Object.keys(recorded).every((key) => key in args || key === 'session' || key === 'target_id')) return args;
      throw invalidArguments('The recording does not say what the action was aimed at.', 'Record it again.');
    }
    const { pid, window_id } = await theOne(`window ${quote(window.title)} of ${window.app_name}`, async () => {
      const { windows = [] } = await this.call('list_windows', {});
      return windows.filter(({ app_name, title }) => app_name === window.app_name && title === window.title);
    });
    if (!element) {
      if ((args.x ?? args.from_x) !== undefined)
        await this.call('get_window_state', { pid, window_id, include_screenshot: true });
      return { ...args, pid, window_id };
    }
    const { element_token } = await theOne(`${element.role} ${quote(element.name)}`, async () => {
      const { elements = [] } = await this.call('get_window_state', { pid, window_id, max_elements: LIMITS.maxNodes });
      return bestNamed(
        elements.filter(({ role }) => role === element.role),
        element.name,
        ({ label }) => label,
      );
    });
    return { ...args, element_token };
  }
}
