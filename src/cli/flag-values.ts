// Parsers for the values of flags.
import { InvalidArgumentError } from 'commander';
import { parseDuration } from '../session/duration.js';
import { absolutePath } from '../session/real-path.js';

export const absolute = (file: string): string => absolutePath(file, '.');

/** For a flag that may be repeated. */
export const collect = (given: string, earlier: string[] = []): string[] => [...earlier, given];
export const collectPaths = (given: string, earlier?: string[]): string[] => collect(absolute(given), earlier);

export function count(given: string): number {
  if (!/^[1-9]\d*$/.test(given)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(given);
}

/** In milliseconds, and more than 0. */
export function duration(given: string): number {
  const ms = parseDuration(given);
  if (!ms) throw new InvalidArgumentError('Give seconds, or a time such as 90s or 5m.');
  return ms;
}
