// The enterprise policies that are set for a browser, and which of them stop Sidehand from working.
// See https://chromeenterprise.google/policies/. Cloud policies cannot be read, so proof.ts also checks each launch.
import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';

type Values = Record<string, unknown>;

interface Brand {
  /** Matches the last parts of its executable's path. */
  sign: RegExp;
  folders: string[];
  registryKey: string;
  bundle: string;
}

const BRANDS: Brand[] = [
  {
    // eslint-disable-next-line local/no-word-lists -- a product's name
    sign: /chromium-\d|for testing|chrome-(linux|win)/i,
    folders: ['/etc/opt/chrome_for_testing'],
    registryKey: 'Google\\Chrome for Testing',
    bundle: 'com.google.chrome.for.testing',
  },
  { sign: /edge/i, folders: ['/etc/opt/edge'], registryKey: 'Microsoft\\Edge', bundle: 'com.microsoft.Edge' },
  {
    sign: /chromium/i,
    folders: ['/etc/chromium', '/etc/chromium-browser'],
    registryKey: 'Chromium',
    bundle: 'org.chromium.Chromium',
  },
  { sign: /chrome/i, folders: ['/etc/opt/chrome'], registryKey: 'Google\\Chrome', bundle: 'com.google.Chrome' },
];

/** What a policy takes away: the given profile, remote control, headless mode, and so on. */
export type Loss = 'profile' | 'control' | 'headless' | 'proxy' | 'fence' | 'feature';

export interface Obstacle {
  policy: string;
  loss: Loss;
  /** Completes "The policy NAME …". */
  effect: string;
}

const isOff = (value: unknown): boolean => value === false || value === 0;
const isOn = (value: unknown): boolean => Boolean(value) && !(Array.isArray(value) && value.length === 0);
const oneOf =
  (...bad: unknown[]) =>
  (value: unknown): boolean =>
    bad.includes(value);
const isSet = (value: unknown): boolean => value !== undefined;

const NO_CONTROL = 'lets no program control a tab';
const OWN_PROXY = 'chooses the proxy, so neither --proxy nor a list of origins can be used';
const NO_WINDOW = 'allows no browser without a window';
const WEBRTC_PASSES = 'lets WebRTC past a list of origins';
const OWN_PROFILE = "would give Sidehand the person's own profile";

const RULES: [policy: string, isInTheWay: (value: unknown) => boolean, loss: Loss, effect: string][] = [
  ['UserDataDir', (value) => isOn(value) && process.platform !== 'linux', 'profile', OWN_PROFILE],
  ['RemoteDebuggingAllowed', isOff, 'control', NO_CONTROL],
  ['DeveloperToolsAvailability', oneOf(2), 'control', NO_CONTROL],
  ['DeveloperToolsDisabled', isOn, 'control', NO_CONTROL],
  ['DeveloperToolsAvailabilityBlocklist', isOn, 'control', 'lets no program control the pages that it lists'],
  ['IncognitoModeAvailability', oneOf(2), 'control', 'allows only private windows'],
  ['InPrivateModeAvailability', oneOf(2), 'control', 'allows only private windows'],
  ['HeadlessMode', oneOf(2), 'headless', NO_WINDOW],
  ['HeadlessModeEnabled', isOff, 'headless', NO_WINDOW],
  ['ProxySettings', isOn, 'proxy', OWN_PROXY],
  ['ProxyMode', isOn, 'proxy', OWN_PROXY],
  ['ProxyServerMode', isSet, 'proxy', OWN_PROXY],
  ['ProxyOverrideRules', isOn, 'proxy', OWN_PROXY],
  ['WebRtcIPHandling', (value) => isOn(value) && value !== 'disable_non_proxied_udp', 'fence', WEBRTC_PASSES],
  ['WebRtcIPHandlingUrl', isOn, 'fence', WEBRTC_PASSES],
  ['BrowserSignin', oneOf(2), 'feature', 'has a person sign in to each new profile before its window opens'],
  ['URLBlocklist', isOn, 'feature', 'blocks the pages that it lists'],
  ['DownloadRestrictions', oneOf(3), 'feature', 'blocks all downloads'],
  ['AllowFileSelectionDialogs', isOff, 'feature', 'blocks file choosers'],
  ['ForceEphemeralProfiles', isOn, 'feature', 'makes a named profile forget its sign-ins'],
  ['ClearBrowsingDataOnExitList', isOn, 'feature', 'can make a named profile forget its sign-ins'],
];

/** Empty if it fails, as it does where there are no policies. */
function outputOf(program: string, ...args: string[]): Promise<string> {
  const running = promisify(execFile)(program, args, { windowsHide: true, timeout: LIMITS.callMs });
  return running.then(({ stdout }) => stdout, ignore("reading the browser's policies", ''));
}

/** The browser takes comments and trailing commas, and skips a file that it cannot parse. */
async function parseJson(text: string): Promise<Values> {
  const { parse } = await import('jsonc-parser');
  const errors: Parameters<typeof parse>[1] = [];
  const values = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true }) as Values;
  return errors.length > 0 ? {} : values;
}

/** What `reg query` prints. A policy that is a list is a key of its own. */
function parseRegistry(text: string, key: string): Values {
  const values = [...text.matchAll(/^ +(\S+) +REG_(\w+) +(.*?)\r?$/gm)].map(([, name, type, data]) => [
    name,
    type === 'DWORD' ? Number(data) : data,
  ]);
  const keys = text.split(/\r?\n/).filter((line) => line.toLowerCase().includes(`${key.toLowerCase()}\\`));
  return Object.fromEntries([...values, ...keys.map((line) => [path.win32.basename(line.trim()), true])]) as Values;
}

/** Where a policy is set twice, the later one counts. */
async function sourcesOf({ folders, registryKey, bundle }: Brand): Promise<Values[]> {
  if (process.platform === 'win32') {
    const reg = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
    const query = (hive: string): Promise<string> =>
      outputOf(reg, 'query', `${hive}\\SOFTWARE\\Policies\\${registryKey}`);
    return (await Promise.all(['HKCU', 'HKLM'].map(query))).map((text) => parseRegistry(text, registryKey));
  }
  if (process.platform === 'darwin') {
    const files = [os.userInfo().username, ''].map((user) =>
      path.join('/Library/Managed Preferences', user, `${bundle}.plist`),
    );
    const read = (file: string): Promise<Values> =>
      outputOf('/usr/bin/plutil', '-convert', 'json', '-o', '-', file).then(parseJson);
    return Promise.all(files.filter((file) => existsSync(file)).map(read));
  }
  const managed = folders.map((folder) => path.join(folder, 'policies', 'managed'));
  const sources: Values[] = [];
  for (const folder of managed.filter((one) => existsSync(one))) {
    for (const name of (await readdir(folder).catch(ignore('listing policy files', []))).sort())
      sources.push(
        await readFile(path.join(folder, name), 'utf8').then(parseJson, ignore('reading a policy file', {})),
      );
  }
  return sources;
}

export async function obstaclesOf(executable: string): Promise<Obstacle[]> {
  // A snap's command is a link to snap itself.
  const names = [realpathSync(executable), executable].map((file) => file.split(/[\\/]/).slice(-3).join('/'));
  const brand = names.flatMap((name) => BRANDS.filter(({ sign }) => sign.test(name)))[0];
  const values = Object.assign({}, ...(brand ? await sourcesOf(brand) : [])) as Values;
  return RULES.flatMap(([policy, isInTheWay, loss, effect]) =>
    isInTheWay(values[policy]) ? [{ policy, loss, effect }] : [],
  );
}

export const ASK_ADMINISTRATOR =
  "Ask your administrator to change it, or use another browser: `sidehand install` downloads one. The browser's chrome://policy page lists its policies.";

/** A policy keeps this browser from doing what was asked. Another browser may still work. */
export class ManagedBrowserError extends SidehandError {
  constructor(executable: string, cause: string, hint = ASK_ADMINISTRATOR) {
    super('browser_requires_setup', `${executable} cannot be used: ${cause}.`, hint);
  }
}

/** Throws if one of these policies causes one of these losses. */
export function refuseLosses(executable: string, obstacles: Obstacle[], losses: (Loss | false)[]): void {
  const found = obstacles.filter(({ loss }) => losses.includes(loss));
  if (found.length === 0) return;
  const causes = found.map(({ policy, effect }) => `the policy ${policy} ${effect}`).join(', and ');
  const needsWindow = found.every(({ loss }) => loss === 'headless');
  const hint = needsWindow ? `Give headless:false. Or: ${ASK_ADMINISTRATOR}` : undefined;
  throw new ManagedBrowserError(executable, causes, hint);
}
