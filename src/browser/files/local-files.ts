// The files that a caller has named for an upload: some files, or all that are in one folder.
import { constants } from 'node:fs';
import { access, copyFile, mkdir, mkdtemp, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import type { PathPolicy } from '../../session/paths.js';

export interface LocalFile {
  path: string;
  name: string;
  size: number;
  /** In a folder: from the folder's own name on, with slashes. */
  relativePath?: string;
}

export interface Folder {
  path: string;
  name: string;
  /** Hidden files and folders, which tools may not read. */
  leftOut: string[];
  hasLinks: boolean;
}

export interface LocalFiles {
  files: LocalFile[];
  folder?: Folder;
}

/** Undefined for a folder. The browser would hand a missing file to the page as an empty one. */
async function sizeOf(file: string): Promise<number | undefined> {
  const found = await access(file, constants.R_OK).then(() => stat(file), ignore('opening a file to upload'));
  if (!found) throw new SidehandError('file_not_found', `There is no readable file ${quote(file)}.`, 'Check the path.');
  if (found.isDirectory()) return undefined;
  if (!found.isFile()) throw invalidArguments(`${quote(file)} is not a plain file.`, 'Give the paths of files.');
  return found.size;
}

/** The policy may allow a folder and not everything in it, so each entry is checked as if it had been named. */
async function filesUnder(root: string, paths: PathPolicy): Promise<LocalFiles> {
  const folder: Folder = { path: root, name: path.basename(root), leftOut: [], hasLinks: false };
  const files: LocalFile[] = [];
  const walk = async (at: string, relative: string, above: string[]): Promise<void> => {
    if (above.includes(at)) throw invalidArguments(`${quote(relative)} is a link to a folder that holds it.`);
    for (const entry of await readdir(at, { withFileTypes: true })) {
      const { name } = entry;
      const relativePath = `${relative}/${name}`;
      let real: string;
      try {
        real = paths.resolve(path.join(at, name), 'read', root);
      } catch (error) {
        if (!name.startsWith('.') || !hasCode(error, 'path_not_allowed')) throw error;
        folder.leftOut.push(relativePath);
        continue;
      }
      folder.hasLinks ||= entry.isSymbolicLink();
      const size = await sizeOf(real);
      if (size === undefined) await walk(real, relativePath, [...above, at]);
      else files.push({ path: real, name, size, relativePath });
      if (files.length > LIMITS.filesInFolder) {
        const message = `${quote(root)} holds more than ${LIMITS.filesInFolder} files.`;
        throw new SidehandError('limit_exceeded', message, 'Give its folders one at a time.');
      }
    }
  };
  await walk(root, folder.name, []);
  if (files.length === 0) throw invalidArguments(`The folder ${quote(root)} holds no file.`, 'Check the path.');
  return { files, folder };
}

/** Without `paths`, no folder is taken. */
export async function findFiles(given: string[], paths?: PathPolicy): Promise<LocalFiles> {
  const sizes = await Promise.all(given.map(sizeOf));
  const folder = given[sizes.indexOf(undefined)];
  if (folder === undefined)
    return { files: given.map((file, index) => ({ path: file, name: path.basename(file), size: sizes[index] ?? 0 })) };
  if (!paths) throw invalidArguments(`${quote(folder)} is a folder.`, 'Give the paths of files.');
  if (given.length > 1)
    throw invalidArguments(`${quote(folder)} is a folder.`, 'Give the paths of files, or of one folder alone.');
  return filesUnder(folder, paths);
}

/** The browser lists a folder itself, so one with hidden files or symbolic links is first copied under `scratch`. */
export async function folderToGive(folder: Folder, files: LocalFile[], scratch: string): Promise<string> {
  if (folder.leftOut.length === 0 && !folder.hasLinks) return folder.path;
  const parent = await mkdtemp(path.join(scratch, 'upload-'));
  for (const file of files) {
    const copy = path.join(parent, file.relativePath ?? '');
    await mkdir(path.dirname(copy), { recursive: true });
    await copyFile(file.path, copy, constants.COPYFILE_FICLONE);
  }
  return path.join(parent, folder.name);
}
