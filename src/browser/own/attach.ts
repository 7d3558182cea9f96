// A session's `Browser` for one that the person runs.
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import type { Call } from '../../session/call.js';
import { renamePatiently } from '../../session/rename.js';
import type { Session } from '../../session/session.js';
import type { BrowserDesktop } from '../desktop/desktop.js';
import { Presence } from '../desktop/presence.js';
import { Downloads } from '../files/downloads.js';
import { makeScratchFolder, removeFolder } from '../launch/profile.js';
import { Connection } from '../protocol/connection.js';
import { Browser } from '../tab/browser.js';
import { connectToOwner, type JoinOptions, type Owner } from './endpoint.js';
import { leaveBrowser } from './holder-client.js';

/** The file is in the person's downloads folder. It is renamed at once, as its name may be the one that we save it under. */
async function takeDownload(guid: string, _size: number, filePath = ''): Promise<string> {
  const taken = path.join(path.dirname(filePath), guid);
  await renamePatiently(filePath, taken);
  return taken;
}

export async function ownerOf(session: Session, desktop: BrowserDesktop, pid: number): Promise<Owner> {
  const [executable] = (await desktop.commandLine(pid)) ?? [];
  if (!executable) throw new SidehandError('window_target_not_found', `There is no process ${pid}.`, 'Check the pid.');
  const appName = path.basename(executable);
  const { policy } = session.host;
  if (policy.limitsApps) policy.requireApp({ name: appName, executable }, 'use');
  return { pid, appName };
}

/** Gives the started browser to `use`, and leaves it again if that fails. */
export async function attach<T>(
  session: Session,
  call: Call,
  desktop: BrowserDesktop,
  target: Owner & JoinOptions,
  use: (browser: Browser) => T | Promise<T>,
): Promise<T> {
  const transport = await connectToOwner(desktop, target, call.deadline);
  const connection = new Connection(transport);
  const scratch = await makeScratchFolder().catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const browser = new Browser(connection, session, {
    pid: target.pid,
    headless: false,
    owned: false,
    guest: target.ownTabsOnly,
    scratch,
    async release() {
      await Promise.all([connection.root.ended.aborted || leaveBrowser(transport), removeFolder(scratch)]);
    },
  });
  Downloads.attach(browser, { folder: scratch, fetch: takeDownload });
  try {
    await Presence.attach(browser, desktop);
    await call.deadline.race(browser.start());
    return await use(browser);
  } catch (error) {
    await browser.close();
    throw error;
  }
}
