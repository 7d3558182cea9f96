// A page whose script never ends cannot be left: the next page waits for it, and so seems not to come.
import type { CdpSession } from '../protocol/connection.js';
import { ping, terminateScript } from '../protocol/runtime.js';
import { FROZEN_MS } from '../timing.js';

export class FreezeWatch {
  private unanswered = 0;

  /** The page that is being left has not responded since it was told to go. */
  get isFrozen(): boolean {
    return this.unanswered > 0;
  }

  /**
   * Goes ahead of a navigation, as the browser holds back later commands until that ends. `mayEnd`: the script is ended
   * if it runs on. In a person's browser it may be that of another tab, which shares the process.
   */
  beforeLeaving(cdp: CdpSession, mayEnd: () => boolean): void {
    this.unanswered++;
    const timer = setTimeout(() => mayEnd() && terminateScript(cdp), FROZEN_MS).unref();
    const responded = (): void => {
      this.unanswered--;
      clearTimeout(timer);
    };
    ping(cdp).then(responded, responded);
  }
}
