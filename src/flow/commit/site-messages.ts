// A server keeps its messages, such as "Saved", in the session, and shows them on whichever page is loaded next.
import { Semaphore } from 'async-mutex';
import { hasCode } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { Tab } from '../../library/tab.js';
import { pageText } from '../steps/page-words.js';

const MOST_LOADS = 3;

/** Keeps the messages of one session with the rows that they are about. Workers that share a sign-in share this. */
export class SiteMessages {
  /** The page that the site sent the last commit on to. */
  landing: string | undefined;
  private readonly turns = new Semaphore(LIMITS.sessions);

  /** `mayHaveLeftovers`: a commit has ended without its message, which may still be waiting to be shown. */
  constructor(public mayHaveLeftovers = false) {}

  /** For what loads a page, and would so take the message of another worker's commit. */
  loading<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.runExclusive(work);
  }

  /** Keeps the other workers from loading pages, until the function that it returns is called. */
  async reserve(): Promise<() => void> {
    const [, release] = await this.turns.acquire(LIMITS.sessions);
    return release;
  }

  /** Has the site show what is left over, before a row starts at `url`. */
  async discardLeftovers(url: string, open: (url: string) => Promise<Tab>): Promise<void> {
    let before: string | undefined;
    for (let loads = 0; this.mayHaveLeftovers && loads < MOST_LOADS; loads++) {
      const tab = await open(this.landing ?? url).catch((error: unknown) => {
        if (!hasCode(error, 'browser_navigation_failed')) throw error;
        return undefined;
      });
      const shown = tab && (await pageText(tab)).lines.join('\n');
      if (shown === before || !this.landing) return;
      before = shown;
    }
  }
}
