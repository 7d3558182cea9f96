import { readFileSync, statSync } from 'node:fs';
import { SidehandError } from '../contract/errors.js';

const MAX_MEGABYTES = 32;

export function readInputFile(file: string): Buffer {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) {
    throw new SidehandError('file_not_found', `There is no file ${file}.`, 'Check the path.');
  }
  if (found.size > MAX_MEGABYTES * 2 ** 20) {
    throw new SidehandError('limit_exceeded', `${file} is over ${MAX_MEGABYTES} MB.`, 'Split it into several files.');
  }
  return readFileSync(file);
}
