// Where a person's Downloads, Documents and Desktop are: often under OneDrive, or named in their language.
import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { loadAddon } from '../contract/addon.js';

export const FOLDER_NAMES = ['Downloads', 'Documents', 'Desktop'] as const;
type FolderName = (typeof FOLDER_NAMES)[number];

const XDG_KEYS = { Downloads: 'XDG_DOWNLOAD_DIR', Documents: 'XDG_DOCUMENTS_DIR', Desktop: 'XDG_DESKTOP_DIR' };
/** Each KNOWNFOLDERID, in the order of its bytes in memory. */
const FOLDER_IDS = {
  Downloads: '90e24d373f126545916439c4925e467b',
  Documents: 'd09ad3fd8f23af46adb46c85480369c7',
  Desktop: '3accbfb42cdb4c42b0297fe99a87c641',
};
const KF_FLAG_DONT_VERIFY = 0x4000;

interface Koffi {
  load(library: string): { func(name: string, result: string, parameters: string[]): (...args: unknown[]) => number };
  decode(memory: Buffer, type: string): string;
}

function windowsFolder(name: FolderName): string | undefined {
  const koffi = loadAddon<Koffi>('@koromix/koffi', '');
  const find = koffi
    .load('shell32.dll')
    .func('SHGetKnownFolderPath', 'int32_t', ['void *', 'uint32_t', 'intptr_t', 'void *']);
  const free = koffi.load('ole32.dll').func('CoTaskMemFree', 'void', ['uintptr_t']);
  const pointer = Buffer.alloc(8);
  const failed = find(Buffer.from(FOLDER_IDS[name], 'hex'), KF_FLAG_DONT_VERIFY, 0, pointer);
  const folder = failed ? undefined : koffi.decode(pointer, 'const char16_t *');
  free(pointer.readBigUInt64LE());
  return folder;
}

function xdgFolder(name: FolderName): string | undefined {
  const file = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'user-dirs.dirs');
  const folder = new RegExp(`^${XDG_KEYS[name]}="(.*)"`, 'm')
    .exec(readFileSync(file, 'utf8'))?.[1]
    ?.replace(/^\$HOME\b/, () => os.homedir())
    .replace(/\\(.)/g, '$1');
  // The home folder stands for a folder that is turned off.
  return folder && path.isAbsolute(folder) && path.resolve(folder) !== os.homedir() ? folder : undefined;
}

export function knownFolder(name: FolderName): string {
  const usual = path.join(os.homedir(), name);
  try {
    return (process.platform === 'win32' ? windowsFolder(name) : xdgFolder(name)) ?? usual;
  } catch (error) {
    // macOS and most servers have no such file.
    ignore("reading the user's folders")(error);
    return usual;
  }
}
