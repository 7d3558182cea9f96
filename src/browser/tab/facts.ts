import type { Mutex } from 'async-mutex';
import type { Environment } from './environment.js';

/** What the sessions share that each have a context in one browser. */
export interface GroupFacts {
  /** The native windows that any of them has found to be its own. */
  pairedWindows: Set<number>;
  /** Their first windows look alike, so each is found before the next is opened. */
  firstWindows: Mutex;
}

export interface BrowserFacts {
  pid?: number;
  /** Of a browser that was launched here. */
  executable?: string;
  headless: boolean;
  /** Sidehand's own. In a person's browser an override lasts one call. */
  owned: boolean;
  /** A person's browser, of which the session sees only the tabs that it has opened, and their popups. */
  guest?: boolean;
  /** Other sessions have contexts in the same process. */
  group?: GroupFacts;
  /** On another machine, with another disk and clipboard. */
  remote?: boolean;
  /** On this machine, but unable to open most of its files, as a snap is. */
  confined?: boolean;
  /** A private folder for unfinished downloads. */
  scratch: string;
  profile?: string;
  environment?: Environment;
  proxyCredentials?: { username: string; password: string };
  /** Ends what was started for it. */
  release(): Promise<void>;
}

/** Whether every tab that the session sees is its own, to be set up for as long as it is open. */
export function ownsTabs({ owned, guest = false }: BrowserFacts): boolean {
  return owned || guest;
}
