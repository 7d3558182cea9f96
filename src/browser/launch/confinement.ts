// A confined browser, such as Ubuntu's Chromium, has a /tmp of its own and sees only part of the home folder.
import { createReadStream, realpathSync, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { partsBelow, realPath } from '../../session/real-path.js';
import { stateFolder } from '../../session/settings.js';

const WRAPPER_BYTES = 4096;
const SNAP_COMMAND = /\/snap\/bin\/([a-z\d-]+)/;

/** The executables that turned out to have a /tmp of their own. */
const apart = new Set<string>();

/** Ubuntu's chromium-browser is a script that starts the snap. */
async function snapNameOf(executable: string): Promise<string | undefined> {
  if (path.basename(realpathSync(executable)) === 'snap') return path.basename(executable).split('.')[0];
  const script = await text(createReadStream(executable, { end: WRAPPER_BYTES })).catch(
    ignore('reading a wrapper script'),
  );
  return (SNAP_COMMAND.exec(executable) ?? (script?.startsWith('#!') ? SNAP_COMMAND.exec(script) : null))?.[1];
}

/** A folder that both Sidehand and a confined browser can reach. Undefined for a browser that is not confined. */
export async function sharedFolderFor(executable: string, namedProfile?: string): Promise<string | undefined> {
  if (process.platform !== 'linux') return undefined;
  const snap = await snapNameOf(executable);
  if (!snap) return apart.has(executable) ? path.join(stateFolder(), 'scratch') : undefined;
  const shared = path.join(os.homedir(), 'snap', snap, 'common');
  const [top] = (namedProfile && partsBelow(realPath(os.homedir()), realPath(namedProfile))) || [];
  if (!namedProfile || (top && !top.startsWith('.'))) return shared;
  throw new SidehandError(
    'browser_requires_setup',
    `${executable} is a snap, which cannot open a named profile in ${stateFolder()}.`,
    `Set SIDEHAND_HOME to ${path.join(shared, 'sidehand')}, or install Chrome or Edge from its .deb.`,
  );
}

/** Whether the running browser cannot see this folder. If so, its later launches get a shared one. */
export async function turnsOutConfined(executable: string, pid: number | undefined, folder: string): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const find = (file: string): Promise<Stats | undefined> => stat(file).catch(ignore('looking for a file'));
  const itsRoot = `/proc/${pid}/root`;
  const [root, ours, its] = await Promise.all([`${itsRoot}/`, folder, itsRoot + realPath(folder)].map(find));
  const lacksIt = root !== undefined && (its?.dev !== ours?.dev || its?.ino !== ours?.ino);
  if (lacksIt) apart.add(executable);
  return lacksIt;
}
