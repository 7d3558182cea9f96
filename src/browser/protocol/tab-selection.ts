// Chromium selects a tab that a page opens, even if that page's own tab is unselected. This gives the person theirs back.
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../contract/debug.js';
import { readUntil } from '../../contract/poll.js';
import { POPUP_AFTER_INPUT_MS, POPUP_SHOWN_MS, TAB_SELECTION_FRESH_MS } from '../timing.js';
import { isSelected } from './targets.js';
import type { Transport } from './transport.js';

type Places = Protocol.Target.TargetInfo[];

export class TabSelection {
  /** The `tab` targets, which are the places in the tab strips, as they were at the client's latest input. */
  private latest: { places: Promise<Places>; at: number } | undefined;

  constructor(private readonly browser: Transport) {}

  beforeInput(): void {
    const at = performance.now();
    if (!this.latest || at - this.latest.at > TAB_SELECTION_FRESH_MS) this.latest = { places: this.places(), at };
  }

  /** A popup that follows no input of the client's was opened by the person, who wants to see it. */
  async afterPopup(): Promise<void> {
    if (!this.latest || performance.now() - this.latest.at > POPUP_AFTER_INPUT_MS) return;
    const before = await this.latest.places;
    const showsNewTab = (places: Places): boolean =>
      places.some((place) => isSelected(place) && !before.some(({ targetId }) => targetId === place.targetId));
    const now = await readUntil(() => this.places(), showsNewTab, POPUP_SHOWN_MS);
    if (!showsNewTab(now)) return;
    const lost = before
      .filter(isSelected)
      .filter(({ targetId }) => now.some((place) => place.targetId === targetId && !isSelected(place)));
    await Promise.all(lost.map(({ targetId }) => this.browser.send('Target.activateTarget', { targetId })));
  }

  private places(): Promise<Places> {
    return this.browser
      .send('Target.getTargets', { filter: [{ type: 'tab' }] })
      .then((response) => (response as Protocol.Target.GetTargetsResponse).targetInfos, ignore('listing tabs', []));
  }
}
