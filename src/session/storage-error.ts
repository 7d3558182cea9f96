import { accessSync, constants, existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { SidehandError } from '../contract/errors.js';
import { partsBelow } from './real-path.js';
import { stateFolder } from './settings.js';

const CAUSES: Record<string, string | undefined> = {
  ENOSPC: 'the disk is full',
  EDQUOT: "the user's disk quota is used up",
  EROFS: 'it is on a read-only disk',
  EACCES: 'this user lacks the permission',
  EPERM: 'this user lacks the permission',
};

function whyUnwritable(folder: string): string | undefined {
  if (!existsSync(folder) && path.dirname(folder) !== folder) return whyUnwritable(path.dirname(folder));
  try {
    return void accessSync(folder, constants.W_OK);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

/** In words, why the disk would not take or give a file. Undefined for any other error. */
export function storageCause(thrown: unknown): string | undefined {
  const { code = '', path: file, syscall = '' } = (thrown ?? {}) as NodeJS.ErrnoException;
  if (syscall.startsWith('spawn') || (!file && CAUSES[code] === CAUSES.EACCES)) return undefined;
  // Node's recursive mkdir reports a read-only disk as a missing folder.
  return CAUSES[code === 'ENOENT' && syscall === 'mkdir' && file ? (whyUnwritable(file) ?? '') : code];
}

function variableThatMoves(file: string): string | undefined {
  if (partsBelow(stateFolder(), file) ?? partsBelow(file, stateFolder())) return 'SIDEHAND_HOME';
  return partsBelow(os.tmpdir(), file)?.[0]?.startsWith('.sidehand') ? 'TMPDIR' : undefined;
}

/** A file system error that a person can fix, with a hint. Undefined for any other error. */
export function storageError(thrown: unknown): SidehandError | undefined {
  const cause = storageCause(thrown);
  if (!cause) return undefined;
  const { code, path: file } = thrown as NodeJS.ErrnoException;
  const isFull = code === 'ENOSPC' || code === 'EDQUOT';
  const setting = file && variableThatMoves(file);
  const otherwise = setting ? `set ${setting} to a folder that Sidehand can write to` : 'use another folder';
  const hint = `${isFull ? 'Free some space' : 'Make it writable'}, or ${otherwise}.`;
  return new SidehandError('storage_unavailable', `Cannot use ${file ?? 'a file'}: ${cause}.`, hint);
}
