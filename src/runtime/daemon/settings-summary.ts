import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { absolutePath, realPath } from '../../session/real-path.js';
import type { Settings } from '../../session/settings.js';

/** An address may carry a password or a key, so it is shown as its host and a short hash. */
function addressSummary(address: string): string {
  const host = address.replace(/^.*@|^\w+:\/\//, '').replace(/[/?#].*/, '');
  return `${host} (${createHash('sha256').update(address).digest('hex').slice(0, 4)})`;
}

/** The settings that were given, by flag, in a form that is safe to show and the same wherever it means the same. */
export function describeSettings(settings: Settings): Record<string, string> {
  const real = (file: string): string => realPath(absolutePath(file, settings.cwd ?? '.'));
  // With its modification time, because the daemon still runs on what the file said at launch.
  const versioned = (file: string): string =>
    `${real(file)} (${statSync(real(file), { throwIfNoEntry: false })?.mtime.toISOString() ?? 'missing'})`;
  const list = (items?: string[]): string | undefined => items && ([...new Set(items)].sort().join(', ') || undefined);
  const onOrOff = (isOn: boolean): string => (isOn ? 'on' : 'off');
  const described = {
    '--allow-dir': list(settings.allowDirs?.map(real)),
    '--grant': list(settings.grants),
    '--permission-mode': settings.permissionMode,
    '--dangerously-bypass-approvals': settings.dangerouslyBypassApprovals && 'on',
    '--capability-manifest': settings.capabilityManifest && versioned(settings.capabilityManifest),
    '--confirm': settings.confirm && 'on',
    '--secrets': settings.secretsFile && versioned(settings.secretsFile),
    '--history': settings.history && 'on',
    '--browser': settings.browser,
    '--headless': settings.headless !== undefined && onOrOff(settings.headless),
    '--proxy': settings.proxy && addressSummary(settings.proxy),
    '--trust-cert': list(settings.trustCerts?.map(versioned)),
    '--browser-endpoint': settings.browserEndpoint && addressSummary(settings.browserEndpoint),
    '--own-browser': settings.ownBrowser === true ? 'on' : settings.ownBrowser && String(settings.ownBrowser),
    '--grid': settings.grid && addressSummary(settings.grid),
    '--flow': list(settings.flows?.map(versioned)),
    '--model': settings.model,
    '--model-url': settings.modelUrl && addressSummary(settings.modelUrl),
    '--idle-timeout': settings.idleMs !== undefined && `${settings.idleMs / 1000}s`,
  };
  return Object.fromEntries(Object.entries(described).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
