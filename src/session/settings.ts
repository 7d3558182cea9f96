import envPaths from 'env-paths';

export type Grant = 'existing-profile';

/** What is fixed when a runtime starts. No tool argument can change it. */
export interface Settings {
  /** Folders that tools may read and write, beyond the default ones. */
  allowDirs?: string[];
  grants?: Grant[];
  /** The browser's executable. Default: SIDEHAND_BROWSER, else the first one found. */
  browser?: string;
  /** The default of browser_prepare's `headless`. Default: true where there is no display. */
  headless?: boolean;
  /** A proxy for launched browsers, as [scheme://][user:password@]host:port. */
  proxy?: string;
  /** A remote browser's CDP URL, used instead of launching one. */
  browserEndpoint?: string;
  /** A Selenium Grid to take browsers from. */
  grid?: string;
  /** Ends a session after this long without a call. Default: never. */
  idleMs?: number;
  /** What relative paths mean, and an allowed folder. Default: the process's working folder. */
  cwd?: string;
}

/** Where Sidehand keeps profiles, its socket and its token. */
export function stateFolder(): string {
  return process.env.SIDEHAND_HOME || envPaths('sidehand', { suffix: '' }).data;
}
