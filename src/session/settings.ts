import path from 'node:path';
import envPaths from 'env-paths';

export const GRANTS = ['existing-profile', 'desktop'] as const;
export type Grant = (typeof GRANTS)[number];

export const PERMISSION_MODES = ['standard', 'bounded', 'unrestricted'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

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
  /** Files of certificates or authorities that browsers are to trust too. */
  trustCerts?: string[];
  /** A remote browser's CDP URL, used instead of launching one. */
  browserEndpoint?: string;
  /** Sessions work in new tabs of the browser that the person runs: the one that is found, or the one with this pid. */
  ownBrowser?: boolean | number;
  /** A Selenium Grid to take browsers from. */
  grid?: string;
  /** Ends a session after this long without a call. Default: never. */
  idleMs?: number;
  /** What relative paths mean, and an allowed folder. Default: the process's working folder. */
  cwd?: string;
  /** `bounded` needs a manifest, and `unrestricted` needs `dangerouslyBypassApprovals`. Default: `standard`. */
  permissionMode?: PermissionMode;
  dangerouslyBypassApprovals?: boolean;
  /** A YAML file that narrows what callers may do. */
  capabilityManifest?: string;
  /** Holds each click, Enter, dialog accept, upload, launch and kill until a person agrees. */
  confirm?: boolean;
  /** Keeps a week of each action's time, tool, app and outcome, for history_query. */
  history?: boolean;
  /** A dotenv file of secrets, each with the origins that it may enter in NAME_ORIGINS. */
  secretsFile?: string;
  /** Flows that are offered as tools of their own. */
  flows?: string[];
  /** PROVIDER:NAME of the model that run_task uses. */
  model?: string;
  /** The base URL of that model's API. */
  modelUrl?: string;
  /** Set by Sidehand itself, for the run of a saved job. */
  job?: JobAccess;
}

/** What a saved job has beyond, or in place of, what any caller has. */
export interface JobAccess {
  /** Its own folders, which lie in Sidehand's state, and single files that were given to it. */
  places: string[];
  /** It reaches nothing else but `allowDirs`. */
  isConfined: boolean;
  /** From the keychain. */
  secrets: Record<string, { value: string; origins: string[] }>;
}

/** Where Sidehand keeps profiles, its socket and its token. */
export function stateFolder(): string {
  return path.resolve(process.env.SIDEHAND_HOME || envPaths('sidehand', { suffix: '' }).data);
}

/** Holds what opens the app. No tool reaches it, in any mode. */
export function appFolder(): string {
  return path.join(stateFolder(), 'app');
}

/** Holds the journal, the results and the files of a flow that is offered as a tool. */
export function callsFolderOf(flow: string): string {
  const { dir, name } = path.parse(flow);
  return path.join(dir, `${name}-calls`);
}

/** Where Node keeps the command's compiled code. */
export function cacheFolder(): string {
  return envPaths('sidehand', { suffix: '' }).cache;
}

export function hasDisplay(env = process.env): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
