import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { absolutePath, realPath } from '../../session/real-path.js';
import type { Settings } from '../../session/settings.js';

/** An address may carry a password or a key, so it is shown as its host and a mark that tells two apart. */
function addressSummary(address: string): string {
  const host = address.replace(/^.*@|^\w+:\/\//, '').replace(/[/?#].*/, '');
  return `${host} (${createHash('sha256').update(address).digest('hex').slice(0, 4)})`;
}

/** The settings that were given, by flag, in a form that is safe to show and the same wherever it means the same. */
export function describeSettings(settings: Settings): Record<string, string> {
  const real = (file: string): string => realPath(absolutePath(file, settings.cwd ?? '.'));
  // A file that has changed since the daemon read it is another policy.
  const edition = (file: string): string =>
    `${real(file)} (${statSync(real(file), { throwIfNoEntry: false })?.mtime.toISOString() ?? 'missing'})`;
  const list = (items?: string[]): string | undefined => items && ([...new Set(items)].sort().join(', ') || undefined);
  const described = {
    '--allow-dir': list(settings.allowDirs?.map(real)),
    '--grant': list(settings.grants),
    '--permission-mode': settings.permissionMode,
    '--dangerously-bypass-approvals': settings.dangerouslyBypassApprovals ? 'on' : undefined,
    '--capability-manifest': settings.capabilityManifest && edition(settings.capabilityManifest),
    '--confirm': settings.confirm ? 'on' : undefined,
    '--secrets': settings.secretsFile && edition(settings.secretsFile),
    '--history': settings.history ? 'on' : undefined,
    '--browser': settings.browser,
    '--headless': settings.headless === undefined ? undefined : settings.headless ? 'on' : 'off',
    '--proxy': settings.proxy && addressSummary(settings.proxy),
    '--trust-cert': list(settings.trustCerts?.map(edition)),
    '--browser-endpoint': settings.browserEndpoint && addressSummary(settings.browserEndpoint),
    '--own-browser':
      settings.ownBrowser === true ? 'on' : settings.ownBrowser ? String(settings.ownBrowser) : undefined,
    '--grid': settings.grid && addressSummary(settings.grid),
    '--flow': list(settings.flows?.map(edition)),
    '--model': settings.model,
    '--model-url': settings.modelUrl && addressSummary(settings.modelUrl),
    '--idle-timeout': settings.idleMs === undefined ? undefined : `${settings.idleMs / 1000}s`,
  };
  return Object.fromEntries(Object.entries(described).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
