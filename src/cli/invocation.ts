import { existsSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import which from 'which';
import { packageFile } from '../contract/package.js';

export interface Invocation {
  command: string;
  args: string[];
}

/** A folder named after a version, a snap's revision or one shell's session: an upgrade or a logout removes it. */
const SHORT_LIVED = /[\\/](v?\d+([._]\d+)*|[^\\/]*[-@]v?\d+\.\d+\.\d+[^\\/]*)(?=[\\/])/;

export function isShortLived(file: string): boolean {
  return SHORT_LIVED.test(file);
}

/** The path of the running Node, through a link that survives upgrades if there is one. */
export function lastingNodePath(node = process.execPath): string {
  if (!isShortLived(node)) return node;
  const links = [
    ...(which.sync('node', { all: true, nothrow: true }) ?? []),
    node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'),
    node.replace(/^\/snap\/node\/\d+\//, '/snap/node/current/'),
    path.join(process.env.FNM_DIR ?? path.join(os.homedir(), '.fnm'), 'aliases', 'default', 'bin', 'node'),
  ];
  return (
    links.find((link) => !isShortLived(link) && existsSync(link) && realpathSync(link) === realpathSync(node)) ?? node
  );
}

/** Those of these variables that are set. */
export function variablesSet(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

export const OWN_VARIABLES = ['SIDEHAND_HOME', 'SIDEHAND_SOCKET', 'SIDEHAND_BROWSER'];
export const DESKTOP_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
];

/** By full paths, because hosts and service managers have a PATH of their own, often with no Node on it. */
export function invocationOf(...args: string[]): Invocation {
  return { command: lastingNodePath(), args: [packageFile('dist/cli/main.js'), ...args] };
}

/** These are parsed to milliseconds, so they must be converted back when passed on. */
const DURATION_FLAGS = ['--idle-timeout', '--max-wait'];

/** The flags that this command was given, as arguments for another. Paths in them are absolute by now. */
export function flagsToPassOn(command: Command, own: string[]): string[] {
  return command.options.flatMap((option) => {
    const flag = option.long ?? '';
    const value = command.getOptionValue(option.attributeName()) as string | number | boolean | string[] | undefined;
    if (value === undefined || own.includes(flag)) return [];
    if (value === true) return [flag];
    return [value]
      .flat()
      .flatMap((item) => [flag, DURATION_FLAGS.includes(flag) ? `${Number(item) / 1000}s` : String(item)]);
  });
}

/** One argument as a Windows program splits its command line. */
export function windowsArgument(text: string): string {
  return /^[^\s"]+$/.test(text)
    ? text
    : `"${text.replace(/(\\*)("|$)/g, (_all, slashes: string, mark: string) => slashes + slashes + (mark && '\\"'))}"`;
}

/** A line to paste into this system's shell: sh, or PowerShell on Windows. */
export function shellLine(words: string[]): string {
  const isPowerShell = process.platform === 'win32';
  const quoteMark = isPowerShell ? "''" : "'\\''";
  // PowerShell drops a bare -- on its way to a script, as npm's commands are. https://github.com/npm/cli/issues/4903
  const isPlain = (word: string): boolean => /^[\w./:=-]+$/.test(word) && !(isPowerShell && word === '--');
  return words.map((word) => (isPlain(word) ? word : `'${word.replaceAll("'", quoteMark)}'`)).join(' ');
}
