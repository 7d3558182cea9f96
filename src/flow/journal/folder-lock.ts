import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';
import { lockFile, type Unlock } from '../../session/process-lock.js';

/** Keeps a second run out of a folder. A killed run holds no lock, so it can be resumed at once. */
export function lockFolder(folder: string): Promise<Unlock> {
  return lockFile(path.join(folder, '.lock'), () =>
    invalidArguments(`Another run is using ${folder}.`, 'Wait for it to end. For more speed, use --workers.'),
  );
}
