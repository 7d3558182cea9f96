// The entry among a desktop's applications that opens the app, with no terminal.
import { chmodSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { NOTICES } from '../../language/notices.js';
import { appFolder } from '../../session/settings.js';
import { windowsArgument } from '../invocation.js';
import { run, writeDefinition, type Service } from './manager.js';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><rect width="64" height="64" rx="14" fill="#2f5bd7"/><path d="M18 33l10 10 19-22" fill="none" stroke="#fff" stroke-width="7" stroke-linecap="round" stroke-linejoin="round"/></svg>\n`;

const wordsOf = ({ command, args, env }: Service): string[] => [
  ...(Object.keys(env).length > 0 ? ['/usr/bin/env', ...Object.entries(env).map((pair) => pair.join('='))] : []),
  command,
  ...args,
];

/** Quoted for Exec, then escaped as any string: https://specifications.freedesktop.org/desktop-entry/latest/exec-variables.html */
export function desktopEntry(service: Service, icon: string): string {
  const escaped = (text: string): string => text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  const quoted = (word: string): string => `"${word.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`;
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Sidehand',
    `Comment=${NOTICES.en.launcher}`,
    `Comment[zh_CN]=${NOTICES.zh.launcher}`,
    `Exec=${escaped(wordsOf(service).map(quoted).join(' '))}`,
    `Icon=${escaped(icon)}`,
    'Terminal=false',
    'Categories=Office;',
    '',
  ].join('\n');
}

export function shellScript(service: Service): string {
  return `#!/bin/sh\nexec ${wordsOf(service)
    .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
    .join(' ')}\n`;
}

const INFO_PLIST = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>CFBundleName</key><string>Sidehand</string>
  <key>CFBundleIdentifier</key><string>sidehand.launcher</string>
  <key>CFBundleExecutable</key><string>Sidehand</string>
  <key>CFBundlePackageType</key><string>APPL</string>
  <key>LSUIElement</key><true/>
</dict>
</plist>
`;

/** A shortcut has no variables of its own: it gets the user's. conhost keeps Node's console window from showing. */
export function shortcutScript({ command, args }: Service, file: string): string {
  // PowerShell takes typographic quotes for plain ones.
  const quoted = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return [
    `$link = (New-Object -ComObject WScript.Shell).CreateShortcut(${quoted(file)})`,
    '$link.TargetPath = "$env:SystemRoot\\System32\\conhost.exe"',
    `$link.Arguments = ${quoted(`--headless ${[command, ...args].map(windowsArgument).join(' ')}`)}`,
    `$link.IconLocation = ${quoted(command)}`,
    '$link.Save()',
  ].join('\n');
}

function launcherPath(): string {
  const { APPDATA = path.join(os.homedir(), 'AppData', 'Roaming'), XDG_DATA_HOME } = process.env;
  if (process.platform === 'win32')
    return path.join(APPDATA, 'Microsoft', 'Windows', 'Start Menu', 'Programs', 'Sidehand.lnk');
  if (process.platform === 'darwin') return path.join(os.homedir(), 'Applications', 'Sidehand.app');
  return path.join(XDG_DATA_HOME || path.join(os.homedir(), '.local', 'share'), 'applications', 'sidehand.desktop');
}

export function installLauncher(service: Service): string {
  const file = launcherPath();
  if (process.platform === 'win32') {
    const script = Buffer.from(shortcutScript(service, file), 'utf16le').toString('base64');
    run('powershell', '-NoProfile', '-NonInteractive', '-EncodedCommand', script);
  } else if (process.platform === 'darwin') {
    const program = path.join(file, 'Contents', 'MacOS', 'Sidehand');
    writeDefinition(path.join(file, 'Contents', 'Info.plist'), INFO_PLIST);
    writeDefinition(program, shellScript(service));
    chmodSync(program, 0o700);
  } else {
    const icon = path.join(appFolder(), 'icon.svg');
    writeDefinition(icon, ICON);
    writeDefinition(file, desktopEntry(service, icon));
  }
  return file;
}

export function removeLauncher(): string {
  rmSync(launcherPath(), { recursive: true, force: true });
  return launcherPath();
}
