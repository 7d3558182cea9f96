import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { invalidArguments, messageOf, SidehandError } from '../contract/errors.js';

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

export function readTextFile(file: string, hint: string, encoding = 'utf-8'): string {
  const bytes = readInputFile(file);
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw invalidArguments(`${file} is not text in the encoding ${encoding} (${messageOf(error)}).`, hint);
  }
}
