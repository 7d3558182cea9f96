import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDuration } from '../session/duration.js';
import { GRANTS, PERMISSION_MODES, type Grant, type PermissionMode, type Settings } from '../session/settings.js';
import { absolute, collectPaths } from './flag-values.js';

/** What `addLaunchFlags` adds to a command's options. */
export interface LaunchFlags {
  allowDir?: string[];
  grant?: Grant[];
  browser?: string;
  headless?: boolean;
  headed?: boolean;
  proxy?: string;
  trustCert?: string[];
  browserEndpoint?: string;
  grid?: string;
  ownBrowser?: boolean | number;
  idleTimeout?: number;
  permissionMode?: PermissionMode;
  dangerouslyBypassApprovals?: boolean;
  capabilityManifest?: string;
  confirm?: boolean;
  secrets?: string;
  history?: boolean;
  /** Only of the commands that serve. */
  flow?: string[];
  model?: string;
  modelUrl?: string;
}

/** A bare name is left to be looked up on the PATH. */
const program = (file: string): string => (/[\\/]/.test(file) ? absolute(file) : file);

function addGrant(given: string, earlier: Grant[] = []): Grant[] {
  const grant = GRANTS.find((known) => known === given);
  if (!grant) throw new InvalidArgumentError(`Allowed choices are ${GRANTS.join(', ')}.`);
  return [...earlier, grant];
}

function durationOrZero(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Give seconds, or a time such as 90s, 5m or 8h (24d at most).');
  return ms;
}

function pidOrAny(given: string): number | true {
  if (given === '') return true;
  if (!/^[1-9]\d*$/.test(given)) throw new InvalidArgumentError("Give the browser's process id, or nothing.");
  return Number(given);
}

export function browserOption(): Option {
  const description = "the browser's executable (default: SIDEHAND_BROWSER, else the first found)";
  return new Option('--browser <file>', description).argParser(program);
}

function browserOptions(): Option[] {
  return [
    browserOption(),
    new Option('--headless', 'launch browsers without a window (default where there is no display)'),
    new Option('--headed', 'launch browsers with a window').conflicts('headless'),
    new Option('--proxy <url>', 'a proxy for launched browsers: [scheme://][user:password@]host:port'),
    new Option('--trust-cert <file>', 'one more certificate or authority for browsers to trust').argParser(
      collectPaths,
    ),
    new Option('--browser-endpoint <url>', "a remote browser's CDP URL, used instead of launching one"),
    new Option('--grid <url>', 'a Selenium Grid to take browsers from').conflicts('browserEndpoint'),
    new Option('--own-browser [pid]', 'work in new tabs of the Chrome or Edge that you are signed in to')
      .argParser(pidOrAny)
      .conflicts(['profile', 'headless', 'browser']),
    new Option('--idle-timeout <time>', 'end a session left idle this long; 0 is never (daemon: 5m)').argParser(
      durationOrZero,
    ),
  ];
}

function policyOptions(): Option[] {
  return [
    new Option('--allow-dir <folder>', 'one more folder that tools may read and write').argParser(collectPaths),
    new Option(
      '--grant <name>',
      'existing-profile: attach to a browser that you run; desktop: let --model use other apps',
    ).argParser(addGrant),
    new Option('--permission-mode <mode>', 'default: standard').choices(PERMISSION_MODES),
    new Option('--dangerously-bypass-approvals', 'unrestricted mode: no limits on paths, and no grants needed'),
    new Option('--capability-manifest <file>', 'YAML that narrows tools, origins, files and apps').argParser(absolute),
    new Option('--confirm', 'ask a person before each click, Enter, dialog accept, upload, launch and kill'),
    new Option('--experimental-history, --history', "keep a week of each action's time, tool, app and outcome"),
    new Option('--secrets <file>', 'a dotenv file of values that can be typed and are never shown').argParser(absolute),
  ];
}

function modelOptions(): Option[] {
  return [
    new Option(
      '--model <provider:name>',
      'for do, run_task and --repair: anthropic, openai, google or openai-compatible',
    ),
    new Option('--model-url <url>', "the base URL of the model's API"),
  ];
}

/** Adds the flags that are fixed when a runtime starts. One that the command already has keeps its own meaning. */
export function addLaunchFlags(command: Command): Command {
  const groups = { 'Browsers and sessions:': browserOptions(), 'Policy:': policyOptions(), 'Model:': modelOptions() };
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) {
      if (!command.options.some(({ long }) => long === option.long)) command.addOption(option.helpGroup(heading));
    }
  }
  return command.hook('preAction', async () => {
    if (!command.opts<LaunchFlags>().ownBrowser || !process.stderr.isTTY) return;
    const { askHolder } = await import('../browser/own/holder-client.js');
    if (!(await askHolder('status'))) console.error('When your browser asks about remote debugging, choose Allow.');
  });
}

/** Holds only what was given, with paths made absolute. */
export function settingsFrom(flags: LaunchFlags): Settings {
  const settings: Settings = {
    allowDirs: flags.allowDir,
    grants: flags.grant,
    browser: flags.browser,
    headless: flags.headed ? false : flags.headless,
    proxy: flags.proxy,
    trustCerts: flags.trustCert,
    browserEndpoint: flags.browserEndpoint,
    grid: flags.grid,
    ownBrowser: flags.ownBrowser,
    idleMs: flags.idleTimeout,
    permissionMode: flags.permissionMode,
    dangerouslyBypassApprovals: flags.dangerouslyBypassApprovals,
    capabilityManifest: flags.capabilityManifest,
    confirm: flags.confirm,
    secretsFile: flags.secrets,
    history: flags.history,
    flows: flags.flow,
    model: flags.model,
    modelUrl: flags.modelUrl,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
