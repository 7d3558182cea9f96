// The bar's window. It is a target of its own, at an origin of its own, so no page can see it or reach it.
import { readFileSync } from 'node:fs';
import { setWindowBounds, windowOf } from '../../../browser/protocol/browser.js';
import { callAsPerson, showOwnPage } from '../../../browser/protocol/demonstration.js';
import type { Browser } from '../../../browser/tab/browser.js';
import type { Tab } from '../../../browser/tab/tab.js';
import { ignore } from '../../../contract/debug.js';
import { packageFile } from '../../../contract/package.js';
import { barPage } from './markup.js';
import type { BarMessage, BarState } from './state.js';

/** Served by interception. A picture-in-picture window needs a secure origin, and shows it as its title. */
const ADDRESS = 'http://sidehand.localhost/';
const SIZE = { width: 790, height: 122, row: 54 };
/** The tab strip and the address bar of an ordinary window. */
const BROWSER_FRAME_PX = 130;
const TITLE_PX = 36;
const MARGIN_PX = 16;

export class BarWindow {
  private constructor(
    private readonly browser: Browser,
    private readonly tab: Tab,
    private readonly height: number,
  ) {}

  static async open(browser: Browser, hasRow: boolean, hear: (message: BarMessage) => void): Promise<BarWindow> {
    const tab = await browser.openTab({ newWindow: true, helper: true });
    const window = new BarWindow(browser, tab, SIZE.height + (hasRow ? SIZE.row : 0));
    const html = barPage(readFileSync(packageFile('dist/teach/demonstration/bar/page.js'), 'utf8'));
    browser.requests.leave(tab.cdp);
    await showOwnPage(tab.cdp, ADDRESS, html, 'tellSidehand', (json) => {
      const message = JSON.parse(json) as BarMessage;
      if ('landed' in message) window.land().catch(ignore('bringing the bar back'));
      else hear(message);
    });
    return window;
  }

  /** The browser's language. */
  async language(): Promise<string> {
    return String(await callAsPerson(this.tab.cdp, 'navigator.language'));
  }

  /** Keeps it above other windows. Where the browser can't, it stays a small ordinary window. */
  async float(): Promise<void> {
    const { browser, tab } = this;
    const floats = await callAsPerson(tab.cdp, `bar.float(${SIZE.width}, ${this.height})`).then(
      () => true,
      ignore('floating the bar', false),
    );
    const floating = browser.tabs.find(({ opener }) => opener === tab);
    floating?.markAsHelper();
    if (!floats) return this.land();
    await setWindowBounds(browser.cdp, (await windowOf(browser.cdp, tab.targetId)).id, { windowState: 'minimized' });
    if (floating) await this.fit(floating);
  }

  /** Does nothing if the person has closed the bar. */
  show(state: BarState): void {
    callAsPerson(this.tab.cdp, `bar.show(${JSON.stringify(state)})`).catch(ignore('drawing the bar'));
  }

  close(): void {
    this.tab.destroy();
  }

  /** A browser that was started with --window-size gives that size to a floating window too. */
  private async fit({ targetId }: Tab): Promise<void> {
    const { id, bounds } = await windowOf(this.browser.cdp, targetId);
    const { left = 0, top = 0, width = 0, height = 0 } = bounds;
    const size = { width: SIZE.width, height: this.height + TITLE_PX };
    if (height < 2 * size.height) return;
    const corner = { left: left + width - size.width - MARGIN_PX, top: top + height - size.height - MARGIN_PX };
    await setWindowBounds(this.browser.cdp, id, { ...size, ...corner });
  }

  private async land(): Promise<void> {
    const { cdp } = this.browser;
    const { id } = await windowOf(cdp, this.tab.targetId);
    await setWindowBounds(cdp, id, { windowState: 'normal' });
    await setWindowBounds(cdp, id, { width: SIZE.width, height: this.height + BROWSER_FRAME_PX });
  }
}
