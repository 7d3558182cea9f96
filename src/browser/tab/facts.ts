import type { Environment } from './environment.js';

export interface BrowserFacts {
  pid?: number;
  /** Of a browser that was launched here. */
  executable?: string;
  headless: boolean;
  /** Sidehand's own. In a person's browser an override lasts one call. */
  owned: boolean;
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
