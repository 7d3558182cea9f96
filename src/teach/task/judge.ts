// Decides whether a task succeeded by what the page or window shows, never by what the model says.
import type { Result } from '../../contract/result.js';
import { foldSpace, quote } from '../../contract/text.js';
import type { Arguments } from '../../session/call.js';

export type Invoke = (tool: string, args: Arguments) => Promise<Result>;

/** How long a text that is there at the start gets to go away, and one that is expected to come. */
const ABSENCE_MS = 500;
const APPEARANCE_MS = 5_000;

/** The text proves something only if it was missing at some time during the task. */
export class Judge {
  private wasMissing = false;
  private window: Arguments | undefined;
  private tab: string | undefined;

  constructor(
    private readonly expected: string,
    private readonly invoke: Invoke,
  ) {}

  /** Notes where the task is now, and whether the text is missing there. */
  async follow(result: Result): Promise<void> {
    const { tab_id: tab, pid, window_id, tree_markdown: tree } = result as Arguments;
    if (typeof tree === 'string') {
      const isOther = this.window?.window_id !== window_id;
      this.window = { pid, window_id };
      this.wasMissing = (this.wasMissing && !isOther) || !this.isIn(result);
    } else if (typeof tab === 'string') this.turnTo(tab);
    if (!this.wasMissing && !this.window && this.tab) this.wasMissing = await this.holdsInPage(true, ABSENCE_MS);
  }

  /** The task has moved to this tab. */
  turnTo(tab: string): void {
    this.tab = tab;
    this.window = undefined;
  }

  /** Why the task is not verified, if it is not. */
  async objection(): Promise<string | undefined> {
    const place = this.window ? 'window' : 'page';
    const text = quote(this.expected);
    const holds = this.window
      ? this.isIn(await this.invoke('get_window_state', { ...this.window, include_screenshot: false }))
      : await this.holdsInPage(false, APPEARANCE_MS);
    if (!holds) return `The ${place} does not show ${text}.`;
    return this.wasMissing ? undefined : `The ${place} showed ${text} from the start, so that proves nothing.`;
  }

  private isIn(state: Result): boolean {
    const { elements = [] } = state as { elements?: { label?: string; value?: string }[] };
    return elements.some(({ label, value }) =>
      [label, value].some((text) => foldSpace(text ?? '').includes(foldSpace(this.expected))),
    );
  }

  private async holdsInPage(absent: boolean, timeout_ms: number): Promise<boolean> {
    const verify = (tab_id?: string): Promise<Result> =>
      this.invoke('browser_verify', { expect: [{ text: this.expected, absent }], tab_id, timeout_ms });
    const result = await verify(this.tab);
    // A window that closed itself leaves its result in the page that opened it.
    const isGone = result.status !== 'ok' && result.error.code === 'browser_tab_not_found';
    return (isGone ? await verify() : result).status === 'ok';
  }
}
