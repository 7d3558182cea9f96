import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { messageOf, SidehandError } from '../../contract/errors.js';
import { saveFile, type SavedFile } from './save.js';

/** Has `write` make a file in a temporary folder, and then moves it into `folder` under a free name. */
export async function saveNew(
  folder: string,
  name: string,
  write: (file: string) => Promise<void>,
): Promise<SavedFile> {
  let scratch: string | undefined;
  try {
    scratch = await mkdtemp(path.join(os.tmpdir(), 'sidehand-save-'));
    await write(path.join(scratch, 'file'));
    return await saveFile(path.join(scratch, 'file'), folder, name);
  } catch (error) {
    if (error instanceof SidehandError) throw error;
    const message = `${name} could not be saved: ${messageOf(error)}`;
    const hint = 'Check that the folder can be written, and that its disk has room.';
    throw new SidehandError('browser_download_failed', message, hint);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}
