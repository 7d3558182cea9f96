import type { Host } from '../session/host.js';
import type { Clipboard } from './desktop.js';
import { desktopOf } from './platform.js';

export async function systemClipboard(host: Host): Promise<Clipboard> {
  return (await desktopOf(host)).clipboard;
}
