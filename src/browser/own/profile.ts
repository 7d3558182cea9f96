// The folder in which a person's browser keeps its profiles, and the little that Sidehand reads there.
import { readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { downloadsFolder } from '../../session/paths.js';

export interface DownloadSettings {
  folder: string;
  /** The browser would ask where to save a file, or would not report where it saved one. */
  mustDivert: boolean;
}

const localState = z.object({ profile: z.object({ last_used: z.string().optional() }).optional() });
const preferences = z.object({
  download: z
    .object({ default_directory: z.string().optional(), prompt_for_download: z.boolean().optional() })
    .optional(),
});

/** See https://chromium.googlesource.com/chromium/src/+/main/docs/user_data_dir.md */
export function usualDataFolders(): string[] {
  const home = os.homedir();
  const { LOCALAPPDATA = path.join(home, 'AppData/Local'), CHROME_CONFIG_HOME, XDG_CONFIG_HOME } = process.env;
  const names = ['Google/Chrome', 'Google/Chrome Beta', 'Chromium', 'BraveSoftware/Brave-Browser'];
  if (process.platform === 'win32')
    return [...names, 'Microsoft/Edge'].map((name) => path.join(LOCALAPPDATA, name, 'User Data'));
  if (process.platform === 'darwin')
    return [...names, 'Microsoft Edge'].map((name) => path.join(home, 'Library/Application Support', name));
  const config = CHROME_CONFIG_HOME || XDG_CONFIG_HOME || path.join(home, '.config');
  const folders = ['google-chrome', 'google-chrome-beta', 'chromium', 'microsoft-edge', 'BraveSoftware/Brave-Browser'];
  return [...folders.map((name) => path.join(config, name)), path.join(home, 'snap/chromium/common/chromium')];
}

/** The data folder of the browser on this port. On Linux, Chromium joins its arguments with spaces, so a path's end is unknown. */
export async function dataFolderOf(commandLine: string[], port: number): Promise<string | undefined> {
  const given = commandLine.flatMap((part) => /--user-data-dir=(.+)/.exec(part)?.[1]?.split(' ') ?? []);
  const readings = given.map((_, last) => given.slice(0, last + 1).join(' '));
  for (const folder of [...readings, ...usualDataFolders()]) {
    const portFile = path.join(folder, 'DevToolsActivePort');
    const announced = await readFile(portFile, 'utf8').catch(ignore("reading a browser's port", ''));
    if (parseInt(announced) === port) return folder;
  }
  return undefined;
}

async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return readFile(file, 'utf8')
    .then((json) => schema.parse(JSON.parse(json)))
    .catch(ignore("reading the browser's settings"));
}

/** Of the profile that was used last, which is where a new tab opens. */
export async function downloadSettings(dataFolder: string | undefined): Promise<DownloadSettings> {
  if (dataFolder === undefined) return { folder: downloadsFolder(), mustDivert: false };
  const profile = (await readJson(path.join(dataFolder, 'Local State'), localState))?.profile?.last_used ?? 'Default';
  const { download } = (await readJson(path.join(dataFolder, profile, 'Preferences'), preferences)) ?? {};
  return {
    folder: download?.default_directory || downloadsFolder(),
    mustDivert: download?.prompt_for_download === true,
  };
}
