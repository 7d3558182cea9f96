import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { invalidArguments } from '../contract/errors.js';

const MOST_LINKS = 40;

/** As a shell would read it in `folder`, with `~` for the home folder. */
export function absolutePath(given: string, folder: string): string {
  return path.resolve(folder, given.replace(/^~(?=$|[\\/])/, os.homedir));
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    // It does not exist, or a folder above it is a file or cannot be read.
    return false;
  }
}

/** Where a path leads once links are followed, also when its last parts, or a link's target, don't exist yet. */
export function realPath(file: string, linksFollowed = 0): string {
  if (existsSync(file)) return realpathSync.native(file);
  if (path.dirname(file) === file) return file;
  const parent = realPath(path.dirname(file), linksFollowed);
  const entry = path.join(parent, path.basename(file));
  if (!isLink(entry)) return entry;
  if (linksFollowed >= MOST_LINKS) throw invalidArguments(`The links at ${entry} lead in a circle.`);
  return realPath(path.resolve(parent, readlinkSync(entry)), linksFollowed + 1);
}

/** The parts of `file` below `folder`, or undefined if it is not inside. */
export function partsBelow(folder: string, file: string): string[] | undefined {
  const relative = path.relative(folder, file);
  const parts = relative.split(path.sep);
  return parts[0] === '..' || path.isAbsolute(relative) ? undefined : parts;
}
