// Checks windows and programs against the capability manifest, under every name that it might list them by.
import which from 'which';
import type { Host } from '../../session/host.js';
import type { AppIdentity, AppUse } from '../../session/policy.js';
import type { DesktopWindow, InstalledApp, LaunchTarget } from '../desktop.js';
import { desktopOf } from '../platform/index.js';

export function namesOf(app: InstalledApp): string[] {
  return [app.name, ...app.aliases].map((name) => name.toLowerCase());
}

export async function identitiesOfWindow(host: Host, { pid, appName }: DesktopWindow): Promise<AppIdentity[]> {
  if (!host.policy.limitsApps) return [];
  const { processes } = await desktopOf(host);
  const [installed, command] = await Promise.all([processes.installed(), processes.commandLine(pid)]);
  const executable = (command?.[0] && (await which(command[0], { nothrow: true }))) || undefined;
  const entries = installed.filter((app) => namesOf(app).includes(appName.toLowerCase()));
  return [{ name: appName, executable }, ...entries.flatMap(namesOf).map((name) => ({ name }))];
}

export function identitiesOfTarget(target: LaunchTarget): AppIdentity[] {
  if (target.kind === 'installed') return [target.app.name, ...target.app.aliases].map((name) => ({ name }));
  if (target.kind === 'path') return [{ executable: target.path }];
  return [target.kind === 'default' ? { name: 'the default app' } : { name: target.id, bundleId: target.id }];
}

export function isAllowed({ policy }: Host, identities: AppIdentity[], use: AppUse): boolean {
  return !policy.limitsApps || identities.some((identity) => policy.allowsApp(identity, use));
}

export function requireAllowed(host: Host, identities: AppIdentity[], use: AppUse): void {
  if (!isAllowed(host, identities, use)) host.policy.requireApp(identities[0] ?? {}, use);
}
