// Installed apps, as the freedesktop.org Desktop Entry specification describes them.
import { readdir, readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ignore } from '../../../contract/debug.js';
import type { InstalledApp } from '../../desktop.js';

type Entry = Partial<Record<string, string>>;

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };
/** Programs that start many different apps, and so name none. */
const LAUNCHERS = /^(env|sh|bash|flatpak|snap|gapplication|java|python[\d.]*|wine)$/;

async function readEntry(file: string): Promise<Entry> {
  const text = await readFile(file, 'utf8').catch(ignore('reading a desktop entry', ''));
  const group = text.split(/^\uFEFF?\[/m).find((part) => part.startsWith('Desktop Entry]')) ?? '';
  const unescape = (value: string): string => value.replace(/\\(.)/g, (all, code: string) => ESCAPES[code] ?? all);
  const lines = [...group.matchAll(/^([\w@[\]-]+)[ \t]*=[ \t]*(.*)$/gm)];
  return Object.fromEntries(lines.map(([, key, value]) => [key!, unescape(value!.trimEnd())]));
}

function wordsOf(exec: string): string[] {
  return (exec.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"/g, (_, quoted: string) => quoted.replace(/\\(.)/g, '$1')),
  );
}

export async function installedApps(): Promise<InstalledApp[]> {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  const roots = [
    XDG_DATA_HOME || path.join(os.homedir(), '.local/share'),
    ...(XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':'),
  ];
  // The first folder to have an id decides, even if only to hide it.
  const files = new Map<string, string>();
  for (const folder of roots.map((root) => path.join(root, 'applications'))) {
    for (const file of await readdir(folder, { recursive: true }).catch(ignore('listing desktop entries', []))) {
      const id = file.replaceAll('/', '-');
      if (id.endsWith('.desktop') && !files.has(id)) files.set(id, path.join(folder, file));
    }
  }
  const apps = [...files].map(async ([id, location]) => {
    const { Type, Name, Exec, Hidden, Terminal, NoDisplay, StartupWMClass } = await readEntry(location);
    if (Type !== 'Application' || !Name || !Exec || Hidden === 'true' || Terminal === 'true') return [];
    const program = path.basename(wordsOf(Exec)[0] ?? '');
    // An entry kept out of menus is a handler or a settings page, and must not answer to its program's name.
    const nicknames = NoDisplay === 'true' ? [] : [LAUNCHERS.test(program) ? '' : program, StartupWMClass ?? ''];
    return [{ name: Name, aliases: [id, id.replace(/\.desktop$/, ''), ...nicknames.filter(Boolean)], location }];
  });
  return (await Promise.all(apps)).flat();
}

/** The program and arguments that start an entry, with the files and URLs put where it asks for them. */
export async function commandOf(app: InstalledApp, args: string[], urls: string[]): Promise<string[]> {
  const words = wordsOf((await readEntry(app.location)).Exec ?? '');
  const slot = words.find((word) => /^%[fu]$/i.test(word));
  const opened = urls.map((url) => (/u/i.test(slot ?? '') && path.isAbsolute(url) ? pathToFileURL(url).href : url));
  const command = words.flatMap((word) => {
    if (word === slot) return [...args, ...opened];
    return /^%[a-z]$/i.test(word) ? [] : [word.replace(/%(.)/g, (_, code: string) => (code === '%' ? '%' : ''))];
  });
  return slot ? command : [...command, ...args, ...opened];
}
