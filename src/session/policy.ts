import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { Lifetime } from './lifetime.js';
import { withoutAppTokens } from './loopback.js';
import { readManifest, type Manifest } from './manifest.js';
import { isWithin } from './origins.js';
import { PathPolicy } from './paths.js';
import { absolutePath, realPath } from './real-path.js';
import { PERMISSION_MODES, type Grant, type PermissionMode, type Settings } from './settings.js';

/** As much as is known of an application. */
export interface AppIdentity {
  name?: string;
  executable?: string;
  bundleId?: string;
}

export type AppUse = 'launch' | 'use' | 'terminate';

export interface ProfileChoice {
  mode: 'isolated_new' | 'isolated_named' | 'existing_profile';
  name?: string;
}

interface BrowserRequest {
  own_browser?: boolean;
  profile?: { name?: string };
  strategy?: object;
  window_id?: number;
  pid?: number;
}

function modeOf({ permissionMode, dangerouslyBypassApprovals: bypass }: Settings, manifest?: Manifest): PermissionMode {
  const mode = permissionMode ?? manifest?.mode ?? (bypass ? 'unrestricted' : 'standard');
  const refuse = (message: string): Error => invalidArguments(message, 'See docs/security.md for the modes.');
  if (!PERMISSION_MODES.includes(mode)) throw refuse(`There is no permission mode ${quote(mode)}.`);
  if (manifest?.mode && mode !== manifest.mode) throw refuse(`The manifest is for bounded mode, not ${mode}.`);
  if (mode === 'unrestricted' && !bypass) throw refuse('Unrestricted mode needs --dangerously-bypass-approvals.');
  if (mode !== 'unrestricted' && bypass) throw refuse(`--dangerously-bypass-approvals does not go with ${mode} mode.`);
  if (mode === 'bounded' && !manifest?.allow)
    throw refuse('Bounded mode needs a --capability-manifest with allow.tools.');
  return mode;
}

export function deniedByManifest(what: string, key: string): SidehandError {
  return new SidehandError(
    'policy_denied',
    `The capability manifest does not allow ${what}.`,
    `Work within it, or ask the person to change its ${key} and start Sidehand again.`,
  );
}

/** What callers may do, fixed at launch. The mode sets the limits, and a manifest can only narrow them. */
export class Policy {
  readonly mode: PermissionMode;
  readonly manifest: Manifest | undefined;
  readonly paths: PathPolicy;
  readonly lifetime: Lifetime;
  /** In bounded mode a kind of resource that is not mentioned is closed. In the others it is left as it was. */
  private readonly resources: Manifest['resources'];

  constructor(private readonly settings: Settings) {
    const file = settings.capabilityManifest;
    this.manifest = file === undefined ? undefined : readManifest(absolutePath(file, settings.cwd ?? '.'));
    this.mode = modeOf(settings, this.manifest);
    const listed = this.manifest?.resources ?? {};
    const closed = { apps: [], files: { read: [], write: [] }, desktop: { display: false } };
    const browser = { origins: [], profiles: [{ kind: 'isolated_new' as const }], ...listed.browser };
    this.resources = this.mode === 'bounded' ? { ...closed, ...listed, browser } : listed;
    if (this.limitsOrigins && settings.proxy) {
      throw invalidArguments(
        'A limit on origins does not go with --proxy: through it, sockets could reach any site.',
        'Leave --proxy out, or let the proxy limit the sites in place of the manifest.',
      );
    }
    const forLaunches = settings.proxy ?? settings.trustCerts?.[0] ?? settings.browserEndpoint ?? settings.grid;
    if (settings.ownBrowser && forLaunches) {
      throw invalidArguments(
        'Your own browser keeps its own proxy and certificates, and is not a remote one.',
        'With --own-browser, leave out --proxy, --trust-cert, --browser-endpoint and --grid.',
      );
    }
    this.paths = new PathPolicy(settings, { confined: this.mode !== 'unrestricted', listed: this.resources.files });
    this.lifetime = new Lifetime(this.manifest?.expires_after, this.manifest?.idle_timeout);
  }

  /** The only origins that browsers may reach, where they are limited. */
  get origins(): readonly string[] | undefined {
    return this.resources.browser?.origins;
  }

  /** Whether browsers must check each request with `allowsUrl`. */
  get limitsOrigins(): boolean {
    return this.origins !== undefined;
  }

  allowsUrl(url: string): boolean {
    if (withoutAppTokens(url) !== url) return false;
    if (!this.origins) return URL.canParse(url);
    return /^about:(blank|srcdoc)($|[?#])/.test(url) || isWithin(this.origins, url);
  }

  requireProfile({ mode, name }: ProfileChoice): void {
    const allowed = this.resources.browser?.profiles?.some(
      (entry) =>
        (entry.kind === mode || (entry.kind === 'isolated' && mode !== 'existing_profile')) &&
        (entry.name === undefined || entry.name === name),
    );
    if (allowed !== false) return;
    throw deniedByManifest(`the profile ${mode}${name ? ` ${quote(name)}` : ''}`, 'resources.browser.profiles');
  }

  requireGrant(grant: Grant): void {
    this.requireProfile({ mode: 'existing_profile' });
    if (this.mode === 'unrestricted' || this.settings.grants?.includes(grant)) return;
    throw new SidehandError(
      'browser_consent_required',
      'Attaching to a browser that the person runs needs their consent.',
      `The person can start Sidehand with --grant ${grant}. Or launch a separate browser with browser_prepare.`,
    );
  }

  /** Whether browser_prepare with these arguments is to open new tabs in the person's browser. */
  usesOwnBrowser(request: BrowserRequest): boolean {
    const { ownBrowser, grants } = this.settings;
    const namesAnother = (request.profile?.name ?? request.window_id ?? request.pid) !== undefined;
    const asksForAll = request.strategy !== undefined && grants?.includes('existing-profile') === true;
    return request.own_browser ?? (Boolean(ownBrowser) && !namesAnother && !asksForAll);
  }

  /** `--own-browser` is consent to new tabs in the person's browser, and to none that they have open. */
  requireOwnBrowser(pid: number | undefined): void {
    const { ownBrowser } = this.settings;
    const isNamed = ownBrowser === true || (Boolean(ownBrowser) && (pid ?? ownBrowser) === ownBrowser);
    if (isNamed) this.requireProfile({ mode: 'existing_profile' });
    else this.requireGrant('existing-profile');
  }

  get limitsApps(): boolean {
    return this.resources.apps !== undefined;
  }

  allowsApp(app: AppIdentity, use: AppUse = 'use'): boolean {
    const matches = this.resources.apps?.filter(
      (entry) =>
        (entry.name !== undefined && entry.name.toLowerCase() === app.name?.toLowerCase()) ||
        (entry.bundle_id !== undefined && entry.bundle_id === app.bundleId) ||
        (app.executable !== undefined && entry.executable === realPath(app.executable)),
    );
    const permits = (entry: { launch: boolean; terminate: string }): boolean =>
      use === 'use' || (use === 'launch' ? entry.launch : entry.terminate === 'driver_launched');
    return matches?.some(permits) ?? true;
  }

  requireApp(app: AppIdentity, use: AppUse): void {
    if (this.allowsApp(app, use)) return;
    throw deniedByManifest(`Sidehand to ${use} ${quote(app.name ?? app.executable ?? 'this app')}`, 'resources.apps');
  }

  /** The whole screen shows and reaches every app, so a list of apps closes it unless the manifest says otherwise. */
  requireDesktop(): void {
    if (this.resources.desktop?.display ?? !this.limitsApps) return;
    throw deniedByManifest('the whole screen', 'resources.desktop.display');
  }
}
