// Which browser a run's workers get.
import { randomUUID } from 'node:crypto';
import type { BrowserOptions } from '../library/browser.js';
import type { Flow, Step } from './file/flow.js';
import { setupsOf } from './file/stages.js';
import { allSteps } from './file/tree.js';

export interface BrowserChoice {
  /** The name of a browser profile that is kept between runs, with its sign-ins. */
  profile?: string;
  /** Works in new tabs of the browser that the person runs: the one that is found, or the one with this pid. */
  ownBrowser?: boolean | number;
  /** How long a worker waits for its browser, as in a Grid's queue. Default: 30 s. */
  launchTimeoutMs?: number;
  workers?: number;
}

const PASTE_KEY = /\+\s*(v|keyv|insert)$|^paste$/i;

function pastes(step: Step): boolean {
  return (
    step.action === 'paste' ||
    (step.action === 'press' && (PASTE_KEY.test(step.argument.key) || step.argument.key.includes('{{')))
  );
}

/** A browser has one clipboard for all its contexts, so one worker could paste what another has copied. */
function readsClipboard(flow: Flow): boolean {
  return (
    allSteps([...setupsOf(flow), ...flow.steps]).some(pastes) ||
    flow.permissions?.some((name) => name.startsWith('clipboard')) === true
  );
}

export function browserOptions(flow: Flow, choice: BrowserChoice): BrowserOptions {
  const { profile, ownBrowser = false, workers = 1, launchTimeoutMs: timeout_ms } = choice;
  // In a person's browser a permission would hold for every site. What the person has allowed holds there.
  if (ownBrowser) return { timeout_ms, own_browser: true, pid: ownBrowser === true ? undefined : ownBrowser };
  return {
    timeout_ms,
    own_browser: false,
    permissions: flow.permissions,
    profile: profile ? { mode: 'isolated_named', name: profile } : undefined,
    browser_group: workers > 1 && !readsClipboard(flow) ? randomUUID() : undefined,
  };
}
