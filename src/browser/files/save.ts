// Moves a finished download into a folder, under a safe name that nothing else has.
import { createHash, randomUUID } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { copyFile, link, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import sanitize from 'sanitize-filename';
import { mimeTypeOf } from './mime.js';

export interface SavedFile {
  path: string;
  name: string;
  bytes: number;
  sha256: string;
  mime_type: string;
}

const STEM_CHARS = 60;
/** Node retries only a recursive removal. */
const REMOVAL = { force: true, recursive: true, maxRetries: 5 };

/** A name that is one visible file on every system. */
export function safeName(suggested: string): string {
  const name = suggested.replace(/^[.\s]+/, '');
  // `sanitize` would remove a reserved name such as CON entirely.
  const allowed = sanitize(name) ? name : `download${name && '_'}${name}`;
  return sanitize(allowed, { replacement: '_' });
}

/** Makes a file under this name, or else the first free one such as `name (1)`. `create` must not overwrite. */
export async function reserve(
  folder: string,
  name: string,
  create = (file: string): Promise<void> => writeFile(file, '', { flag: 'wx' }),
): Promise<string> {
  const [, stem = name, extension = ''] = /^(.+?)((?:\.tar)?\.\w{1,10})$/.exec(name) ?? [];
  const shortStem = [...stem].slice(0, STEM_CHARS).join('');
  for (let copy = 0; ; copy++) {
    const file = path.join(folder, copy === 0 ? name : `${shortStem} (${copy})${extension}`);
    try {
      await create(file);
      return file;
    } catch (error) {
      if (!['EEXIST', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
}

export async function saveFile(source: string, folder: string, name: string): Promise<SavedFile> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(source, { highWaterMark: 2 ** 20 }), hash);
  const { size } = await stat(source);
  await mkdir(folder, { recursive: true });
  // A copy from another disk takes time, and must not show under the final name meanwhile.
  const part = path.join(folder, `.${randomUUID()}.part`);
  try {
    await rename(source, part).catch(() => copyFile(source, part));
    // A hard link appears atomically and never overwrites. Some file systems, such as FAT, have none.
    const file = await reserve(folder, name, (free) =>
      link(part, free).catch(() => copyFile(part, free, constants.COPYFILE_EXCL)),
    );
    await rm(source, REMOVAL);
    return {
      path: file,
      name: path.basename(file),
      bytes: size,
      sha256: hash.digest('hex'),
      mime_type: (await mimeTypeOf(file)) || 'application/octet-stream',
    };
  } finally {
    await rm(part, REMOVAL);
  }
}
