// Keeps a window from taking the focus during an action. No single technique works under every window manager, so
// this combines three: input hints, a key grab, and emulated focus.
import { ignore } from '../../../../contract/debug.js';
import type { Release } from '../../../desktop.js';
import { APP_PATIENCE_MS } from '../frozen.js';
import { ping } from './catch-up.js';
import type { XConnection } from './connection.js';
import type { EmulatedFocus } from './emulated-focus.js';
import { FocusBlocks } from './focus-block.js';
import { FocusGuard } from './focus-guard.js';
import { managerName } from './windows.js';

/** These were seen to refuse the focus to a blocked window. i3 gives it all the same. */
const HONOURS_BLOCKS = /^openbox/i;
/** Long enough for a script's next action to find the hold in place, and too short for a person to notice. */
const LINGER_MS = 20;

interface PageHold {
  ready: Promise<Release>;
  holders: number;
  timer?: NodeJS.Timeout;
}

export class FocusHolds {
  readonly guard: FocusGuard;
  private readonly blocks: FocusBlocks;
  private readonly pages = new Map<number, PageHold>();
  private ending: Promise<unknown> = Promise.resolve();
  private manager: Promise<string> | undefined;

  constructor(
    private readonly x: XConnection,
    private readonly emulatedFocus: EmulatedFocus,
  ) {
    this.blocks = new FocusBlocks(x);
    this.guard = new FocusGuard(x, this.blocks);
  }

  /** Blocks the window, and catches the keys that would reach it if it got the focus even so. */
  async hold(id: number): Promise<Release> {
    const stopCatching = this.guard.catchKeys(id);
    const unblock = await this.blocks.hold(id);
    return () => unblock().finally(stopCatching);
  }

  /** For a browser's window. Its release waits for nothing, and the hold ends a moment later. */
  async holdForPage(id: number): Promise<Release> {
    const hold = this.pages.get(id) ?? { ready: this.holdBrowser(id), holders: 0 };
    this.pages.set(id, hold);
    clearTimeout(hold.timer);
    hold.holders++;
    await hold.ready;
    return () => {
      if (--hold.holders === 0) hold.timer = setTimeout(() => void this.endIdle(), LINGER_MS).unref();
      return Promise.resolve();
    };
  }

  /** Ends the holds that only linger. */
  async endIdle(): Promise<void> {
    for (const [id, { holders, ready, timer }] of this.pages) {
      if (holders > 0) continue;
      clearTimeout(timer);
      this.pages.delete(id);
      this.ending = Promise.allSettled([this.ending, ready.then((release) => release())]).then(() => undefined);
    }
    await this.ending;
  }

  private async holdBrowser(id: number): Promise<Release> {
    const [release, stopEmulating] = await Promise.all([
      this.hold(id),
      this.emulateIfNeeded(id).catch(ignore('emulating the focus')),
    ]);
    return () => release().finally(stopEmulating);
  }

  /** Chromium does not ask for a focus that it believes it has. */
  private async emulateIfNeeded(id: number): Promise<Release | undefined> {
    if (HONOURS_BLOCKS.test(await (this.manager ??= managerName(this.x)))) return undefined;
    const release = await this.emulatedFocus.hold(id);
    await ping(this.x, id, APP_PATIENCE_MS);
    return release;
  }
}
