import type { Command } from 'commander';
import { packageFile } from '../contract/package.js';

export interface Invocation {
  command: string;
  args: string[];
}

/** By full paths, because hosts and service managers have a PATH of their own, often with no Node on it. */
export function invocationOf(...args: string[]): Invocation {
  return { command: process.execPath, args: [packageFile('dist/cli/main.js'), ...args] };
}

/** The flags that this command was given, as arguments for another. Paths in them are absolute by now. */
export function flagsToPassOn(command: Command, own: string[]): string[] {
  return command.options.flatMap((option) => {
    const flag = option.long ?? '';
    const value = command.getOptionValue(option.attributeName()) as string | number | boolean | string[] | undefined;
    if (value === undefined || own.includes(flag)) return [];
    if (value === true) return [flag];
    return [value]
      .flat()
      .flatMap((item) => [flag, flag === '--idle-timeout' ? `${Number(item) / 1000}s` : String(item)]);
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
  const quoteMark = process.platform === 'win32' ? "''" : "'\\''";
  return words.map((word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", quoteMark)}'`)).join(' ');
}
