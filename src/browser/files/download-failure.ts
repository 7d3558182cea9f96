// The browser reports only that a download was cancelled. The cause is inferred from its progress and the free space.
import { statfsSync } from 'node:fs';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { storageCause } from '../../session/storage-error.js';

export interface Failure {
  message: string;
  hint?: string;
}

export interface Transfer {
  /** The most that had arrived: the browser counts from 0 again when it fails. */
  received: number;
  /** Absent or 0 if the server did not say. */
  total?: number;
  /** The free bytes where the browser puts it, at its start. */
  room?: number;
}

/** The browser reports its progress late, and writes its profile to the same disk. */
const ALMOST_FULL_BYTES = 16 * 1024 * 1024;

export function freeBytes(folder: string): number | undefined {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  } catch (error) {
    return ignore('measuring free space')(error);
  }
}

/** `scratch` is the browser's folder, if that is on this machine. */
export function whyCancelled({ received, total, room = Infinity }: Transfer, scratch: string | undefined): Failure {
  const progress = `${received}${total ? ` of ${total}` : ''} bytes`;
  // The browser may have removed the part that filled the disk by now.
  if (scratch && Math.min(room - (total || received), freeBytes(scratch) ?? Infinity) < ALMOST_FULL_BYTES) {
    return {
      message: `The disk that holds ${path.dirname(scratch)} was full after ${progress}.`,
      hint: 'A download arrives there first. Free some space, or start Sidehand with TMPDIR on a larger disk.',
    };
  }
  if (received === 0) return { message: 'The server did not send the file.' };
  return { message: `The transfer broke off after ${progress}.`, hint: 'Check the connection, and download it again.' };
}

export function whyUnsaved(error: unknown, message: string): Failure {
  const cause = storageCause(error);
  if (!cause) return { message: `It could not be saved: ${message}` };
  return { message: `It could not be saved in its folder: ${cause}.`, hint: 'Give another destination_root.' };
}
