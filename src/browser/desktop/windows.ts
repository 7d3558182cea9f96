import { ignore } from '../../contract/debug.js';
import { within, type Deadline } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import type { Browser } from '../tab/browser.js';
import type { Tab } from '../tab/tab.js';
import type { BrowserDesktop, NativeWindow } from './desktop.js';
import { framed, pairWindows, type CdpWindow } from './match.js';
import { WINDOW_QUERY_MS, WINDOW_RESIZE_MS } from '../timing.js';
import { setWindowBounds, windowOf } from '../protocol/browser.js';
import { evaluate } from '../protocol/runtime.js';

type Place = Omit<CdpWindow, 'titles'>;

const OWN_FRAME = '({ left: screenX, top: screenY, width: outerWidth, height: outerHeight })';

/** Which window each of a browser's tabs is in, and which native window that is. */
export class BrowserWindows {
  private readonly homes = new WeakMap<Tab, CdpWindow['id']>();
  /** Tabs that have left the window where they were first seen. */
  private readonly moved = new WeakSet<Tab>();
  /** Tabs that a caller opened for a native window. The browser puts them in the one that was used last. */
  private readonly guests = new WeakMap<Tab, number>();
  /** From CDP's window ids to native ones. A pair holds until one of its windows closes, however they are moved. */
  private readonly natives = new Map<CdpWindow['id'], number>();

  constructor(
    private readonly browser: Browser,
    private readonly desktop: BrowserDesktop,
    private readonly pid: number,
  ) {}

  lastSeenIn(tab: Tab): number | undefined {
    return this.natives.get(this.homes.get(tab) ?? '');
  }

  /** As last seen. */
  isIn(windowId: number, tab: Tab): boolean {
    return this.lastSeenIn(tab) === windowId;
  }

  /** A tab that was opened for the window, or by one of its tabs, counts too, until it is moved. */
  holds(windowId: number, tab: Tab): boolean {
    if (this.isIn(windowId, tab)) return true;
    if (this.moved.has(tab)) return false;
    return this.guests.get(tab) === windowId || (tab.opener !== undefined && this.holds(windowId, tab.opener));
  }

  welcome(tab: Tab, windowId: number): void {
    this.guests.set(tab, windowId);
  }

  /** Whether the tab is in another window than when it was last seen. */
  async hasMoved(tab: Tab): Promise<boolean> {
    const before = this.homes.get(tab);
    const now = await this.locate(tab);
    return before !== undefined && now !== undefined && now.id !== before;
  }

  /** Whether it is a popup in another window than its opener's. */
  async isApart(tab: Tab): Promise<boolean> {
    const { opener } = tab;
    if (!opener) return false;
    const [own, openers] = await Promise.all([this.locate(tab), this.locate(opener)]);
    return own?.id !== (openers?.id ?? this.homes.get(opener)) || this.isApart(opener);
  }

  /** Undefined where it cannot be told from another, or is not on this desktop. */
  async nativeOf(tab: Tab): Promise<number | undefined> {
    const place = await this.locate(tab);
    if (place && !this.natives.has(place.id)) await this.survey();
    return place && this.natives.get(place.id);
  }

  /** Pairs all windows again, and returns those of the browser that are still unpaired. */
  async survey(): Promise<CdpWindow[]> {
    const titleOf = (tab: Tab): Promise<string> => tab.title().catch(ignore("reading a tab's title", ''));
    const [all, ...tabs] = await Promise.all([
      this.desktop.windows(),
      ...this.browser.tabs.map((tab) => Promise.all([this.locate(tab), titleOf(tab)])),
    ]);
    const windows = new Map<CdpWindow['id'], CdpWindow>();
    for (const [place, title] of tabs) {
      if (place) windows.set(place.id, { ...place, titles: [...(windows.get(place.id)?.titles ?? []), title] });
    }
    for (const [own, native] of this.natives) {
      if (!windows.has(own) || !all.some(({ id }) => id === native)) this.natives.delete(own);
    }
    const inGroup = this.browser.facts.group?.pairedWindows;
    const unpaired = (): CdpWindow[] => [...windows.values()].filter(({ id }) => !this.natives.has(id));
    const free = all.filter(
      ({ id, pid, ownerId }) => pid === this.pid && !ownerId && !this.isPaired(id) && !inGroup?.has(id),
    );
    for (const [own, native] of pairWindows(unpaired(), free)) {
      this.natives.set(own, native);
      inGroup?.add(native);
    }
    return unpaired();
  }

  /** Refuses unless it is certain which of the browser's windows this is. */
  async prove(window: NativeWindow, deadline: Deadline): Promise<void> {
    const rivals = (await this.survey()).filter((own) => framed(own, window));
    for (const rival of this.browser.facts.owned ? rivals : []) {
      if (!this.isPaired(window.id)) await this.nudge(rival, deadline);
    }
    if (this.isPaired(window.id)) return;
    if (rivals.length === 0) {
      const message = `Window ${window.id} is none of those that hold the browser's tabs.`;
      const hint = 'Give a window that shows a page, once it has stopped moving.';
      throw new SidehandError('window_target_not_found', message, hint);
    }
    throw new SidehandError(
      'browser_binding_ambiguous',
      'The browser has several windows with this frame and title, and they cannot be told apart.',
      'Move or resize this one with set_window_frame, and bind again.',
    );
  }

  private isPaired(windowId: number): boolean {
    return [...this.natives.values()].includes(windowId);
  }

  /** Briefly narrows a window of Sidehand's own browser, so that its frame differs from the others'. */
  private async nudge({ id: windowId, bounds: { width } }: CdpWindow, deadline: Deadline): Promise<void> {
    if (typeof windowId !== 'number' || width === undefined) return;
    const { cdp } = this.browser;
    try {
      await setWindowBounds(cdp, windowId, { width: width - 8 });
      const isPaired = (): boolean => this.natives.has(windowId);
      await readUntil(() => this.survey(), isPaired, WINDOW_RESIZE_MS, deadline);
    } catch (error) {
      // A maximised window cannot be resized, and stays ambiguous.
      ignore('resizing a window')(error);
    } finally {
      await setWindowBounds(cdp, windowId, { width }).catch(ignore("restoring a window's size"));
    }
  }

  private async locate(tab: Tab): Promise<Place | undefined> {
    const place = await windowOf(this.browser.cdp, tab.targetId).catch(() => this.askPage(tab));
    if (!place) return undefined;
    if ((this.homes.get(tab) ?? place.id) !== place.id) this.moved.add(tab);
    this.homes.set(tab, place.id);
    return place;
  }

  /** Electron does not implement CDP's window commands. There, each page counts as a window. */
  private async askPage(tab: Tab): Promise<Place | undefined> {
    if (typeof this.homes.get(tab) === 'number') return undefined;
    const frame = await within(WINDOW_QUERY_MS, evaluate(tab.cdp, OWN_FRAME)).catch(ignore('asking for a frame'));
    return tab.closed ? undefined : { id: tab.id, bounds: frame ?? {} };
  }
}
