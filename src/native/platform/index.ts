import type { Clipboard } from '../../contract/clipboard.js';
import { unsupported } from '../../contract/errors.js';
import type { Host } from '../../session/host.js';
import type { Resource } from '../../session/scope.js';
import type { Desktop } from '../desktop.js';

/** Loaded on first use, so that a session of page tools alone pays for none of them. */
const BACK_ENDS: Partial<Record<NodeJS.Platform, () => Promise<{ createDesktop(): Desktop }>>> = {
  linux: () => import('./linux/index.js'),
  win32: () => import('./windows/index.js'),
  darwin: () => import('./macos/index.js'),
};

export async function openDesktop(): Promise<Desktop> {
  const load = BACK_ENDS[process.platform];
  if (load) return (await load()).createDesktop();
  throw unsupported(`There are no native tools for ${process.platform}.`, 'Use the page tools.');
}

const desktopResource: Resource<Promise<Desktop>, Host> = {
  create: openDesktop,
  release: async (desktop) => (await desktop).close(),
};

/** The runtime's one desktop. */
export function desktopOf(host: Host): Promise<Desktop> {
  return host.use(desktopResource);
}

/** The same, but only if something has asked for it before. */
export function startedDesktop(host: Host): Promise<Desktop> | undefined {
  return host.peek(desktopResource);
}

export async function systemClipboard(host: Host): Promise<Clipboard> {
  return (await desktopOf(host)).clipboard;
}
