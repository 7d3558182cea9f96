import { existsSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { stateFolder, type Settings } from './settings.js';

export type Access = 'read' | 'write';

export function downloadsFolder(): string {
  return path.join(os.homedir(), 'Downloads');
}

/** Where a path leads once links are followed, also when its last parts don't exist yet. */
export function realPath(file: string): string {
  const parent = path.dirname(file);
  if (existsSync(file)) return realpathSync.native(file);
  return parent === file ? file : path.join(realPath(parent), path.basename(file));
}

/** The parts of `file` below `folder`, or undefined if it is not inside. */
export function partsBelow(folder: string, file: string): string[] | undefined {
  const relative = path.relative(folder, file);
  const parts = relative.split(path.sep);
  return parts[0] === '..' || path.isAbsolute(relative) ? undefined : parts;
}

/** Confines the files that tools read and write. */
export class PathPolicy {
  private readonly cwd: string;
  private readonly folders: string[];

  constructor(settings: Settings) {
    this.cwd = realPath(path.resolve(settings.cwd ?? '.'));
    const home = realPath(os.homedir());
    const cwdCounts = this.cwd !== home && this.cwd !== path.parse(this.cwd).root;
    this.folders = [
      ...(cwdCounts ? [this.cwd] : []),
      os.tmpdir(),
      ...['Downloads', 'Documents', 'Desktop'].map((name) => path.join(home, name)),
      ...(settings.allowDirs ?? []),
    ].map((folder) => realPath(path.resolve(this.cwd, folder)));
  }

  /** The real, absolute path, or a refusal. */
  resolve(given: string, access: Access): string {
    if (given.includes('\0')) throw invalidArguments('A path cannot contain a NUL character.');
    const file = realPath(path.resolve(this.cwd, given.replace(/^~(?=$|[\\/])/, os.homedir())));
    const reason = this.objectionTo(file);
    if (!reason) return file;
    throw new SidehandError(
      'path_not_allowed',
      `Cannot ${access} ${quote(given)}: ${reason}.`,
      `Use a path under ${this.folders.join(', ')}, or start Sidehand with --allow-dir.`,
    );
  }

  private objectionTo(file: string): string | undefined {
    if (partsBelow(realPath(path.resolve(stateFolder())), file)) return "it is in Sidehand's own state";
    const routes = this.folders.map((folder) => partsBelow(folder, file)).filter((parts) => parts !== undefined);
    if (routes.length === 0) return 'it leads outside the allowed folders';
    return routes.every((parts) => parts.some((part) => part.startsWith('.'))) ? 'it is hidden' : undefined;
  }
}
