import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { ignore } from '../../../contract/debug.js';
import type { InstalledApp } from '../../desktop.js';
import { packagedApp } from './launch.js';

/** Known to scripts by their programs' names, whatever the language of the Start menu. */
const ACCESSORIES = { notepad: 'Notepad', calc: 'Calculator', mspaint: 'Paint', charmap: 'Character Map' };

const LIST_PACKAGED =
  '[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); Get-StartApps | ForEach-Object { $_.Name + [char]9 + $_.AppID }';

function systemFile(...parts: string[]): string {
  return path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...parts);
}

function accessories(): InstalledApp[] {
  return Object.entries(ACCESSORIES)
    .map(([program, name]) => ({ name, aliases: [program, `${program}.exe`], location: systemFile(`${program}.exe`) }))
    .filter((app) => existsSync(app.location));
}

async function shortcutsUnder(root: string | undefined): Promise<InstalledApp[]> {
  if (!root) return [];
  const folder = path.join(root, 'Microsoft', 'Windows', 'Start Menu', 'Programs');
  return (await readdir(folder, { recursive: true }).catch(ignore('listing shortcuts', [])))
    .filter((file) => /\.lnk$/i.test(file))
    .map((file) => ({ name: path.parse(file).name, aliases: [], location: path.join(folder, file) }));
}

/** Store apps have no shortcut file. Some editions of Windows have neither them nor the command that lists them. */
async function packagedApps(): Promise<InstalledApp[]> {
  const { stdout } = await promisify(execFile)(
    systemFile('WindowsPowerShell', 'v1.0', 'powershell.exe'),
    ['-NoProfile', '-NonInteractive', '-Command', LIST_PACKAGED],
    { windowsHide: true, timeout: 8_000 },
  ).catch(ignore('listing Store apps', { stdout: '' }));
  return [...stdout.matchAll(/^(.+)\t(.+!.+)$/gm)].map(([, name = '', aumid = '']) => ({
    name,
    aliases: [aumid],
    location: packagedApp(aumid),
  }));
}

/** Of several apps with one name the first is kept, with the aliases of all. */
export async function installedApps(): Promise<InstalledApp[]> {
  // An MCP host passes on few environment variables, and ProgramData may not be one.
  const { APPDATA, ProgramData = path.join(path.parse(systemFile()).root, 'ProgramData') } = process.env;
  const found = await Promise.all([shortcutsUnder(APPDATA), shortcutsUnder(ProgramData), packagedApps()]);
  const byName = new Map<string, InstalledApp>();
  for (const app of [...accessories(), ...found.flat()]) {
    const first = byName.get(app.name.toLowerCase());
    if (first) first.aliases.push(...app.aliases);
    else byName.set(app.name.toLowerCase(), app);
  }
  return [...byName.values()];
}
