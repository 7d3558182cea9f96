// The browser's own UI that a page can raise: permission bubbles, sign-in prompts and file choosers.
import { ignore } from '../../contract/debug.js';
import { within } from '../../contract/deadline.js';
import { readUntil } from '../../contract/poll.js';
import { cut } from '../../contract/text.js';
import { watchPromise } from '../page/act/promises.js';
import { ownsTabs } from '../tab/facts.js';
import { HOOK_CHANNEL } from '../tab/page-code.js';
import type { Tab } from '../tab/tab.js';
import type { Visit } from '../tab/visit.js';
import { takeAsked, watchAsking } from './asking.js';
import type { BrowserDesktop, NativeWindow } from './desktop.js';
import { NATIVE_CHOOSER_MS, PROMPT_QUERY_MS } from '../timing.js';
import { reportFileChoosers } from '../protocol/page.js';
import { evaluate, runInEveryDocument } from '../protocol/runtime.js';
import type { Mark } from '../tab/event-log.js';

export const BROWSER_UI_KINDS = ['permission', 'sign_in', 'file_chooser', 'dialog'] as const;

export interface BrowserUi {
  kind: (typeof BROWSER_UI_KINDS)[number];
  /** The permission, or the window's title. */
  name?: string;
  /** The window to give to get_window_state. */
  pid: number;
  window_id?: number;
}

const CHANNEL = JSON.stringify(`${HOOK_CHANNEL}-asking`);
const WATCH = `(${String(watchAsking)})(${CHANNEL}, ${String(watchPromise)})`;

export class Prompts {
  /** For each watched tab, the function that stops the watch. */
  private readonly watches = new WeakMap<Tab, () => void>();
  private readonly reportedLoads = new WeakSet<object>();
  private reported = new Set<number>();
  /** The windows that there were at the last search for dialogs. */
  private searched = new Set<number>();

  constructor(
    private readonly desktop: BrowserDesktop,
    private readonly pid: number,
  ) {}

  /** Call before an action. CDP commands run in order, so nothing is awaited. */
  watch(tab: Tab): void {
    if (this.watches.has(tab)) return;
    reportFileChoosers(tab.cdp);
    this.watches.set(tab, runInEveryDocument(tab.cdp, WATCH));
  }

  /** Call after the action. `uploading`: the action has answered its own file chooser. */
  async take(visit: Visit, mark: Mark, windowId: number | undefined, uploading: boolean): Promise<BrowserUi[]> {
    const { tab, deadline } = visit;
    const [asked, open] = await Promise.all([this.asked(tab), this.newDialogs()]);
    const choosing =
      !uploading &&
      (asked.includes('file-chooser') || tab.events.latest(mark, 'file_chooser')?.backendNodeId !== undefined);
    const patience = Math.min(NATIVE_CHOOSER_MS, deadline.remaining / 2);
    // In a person's browser, any dialog but the chooser that the page asked for is the person's own.
    let dialogs = tab.browser.facts.guest && !choosing ? [] : open;
    if (choosing && dialogs.length === 0)
      dialogs = await readUntil(
        () => this.newDialogs(),
        ({ length }) => length > 0,
        patience,
        deadline,
      );
    const here = { pid: this.pid, window_id: windowId };
    // In a browser of Sidehand's own, a sign-in is a dialog of the tab instead.
    const { document } = tab.traffic;
    const signingIn = !ownsTabs(tab.browser.facts) && document.challenged && !this.reportedLoads.has(document);
    this.reportedLoads.add(document);
    const shown: BrowserUi[] = [];
    for (const name of asked) if (name !== 'file-chooser') shown.push({ kind: 'permission', name, ...here });
    if (signingIn) shown.push({ kind: 'sign_in', ...here });
    for (const { id, pid, title } of dialogs)
      shown.push({ kind: choosing ? 'file_chooser' : 'dialog', name: cut(title, 200), pid, window_id: id });
    return shown;
  }

  /** In a person's browser, the watch ends here. */
  private async asked(tab: Tab): Promise<string[]> {
    const leave = !ownsTabs(tab.browser.facts);
    if (leave) {
      this.watches.get(tab)?.();
      this.watches.delete(tab);
    }
    const blocked = tab.dialog !== undefined || tab.frames.main.progress === 'fetching';
    if (blocked && !leave) return [];
    const expression = `(${String(takeAsked)})(${CHANNEL}, ${leave})`;
    const asking = within(blocked ? 0 : PROMPT_QUERY_MS, evaluate(tab.cdp, expression));
    const answer = await asking.catch(ignore('asking a page for its prompts'));
    // This ran among the page's scripts, so only what looks like a permission's name is passed on.
    const names = Array.isArray(answer) ? (answer as unknown[]).slice(0, 8) : [];
    return names.filter((name): name is string => typeof name === 'string' && /^[a-z-]{3,16}$/.test(name));
  }

  private async newDialogs(): Promise<NativeWindow[]> {
    const ids = await this.desktop.windowIds();
    if (ids?.length === this.searched.size && ids.every((id) => this.searched.has(id))) return [];
    const windows = await this.desktop.windows();
    this.searched = new Set(windows.map(({ id }) => id));
    const dialogs = windows.filter(({ ownerId }) => windows.some(({ id, pid }) => id === ownerId && pid === this.pid));
    const unreported = dialogs.filter(({ id }) => !this.reported.has(id));
    this.reported = new Set(dialogs.map(({ id }) => id));
    return unreported;
  }
}
