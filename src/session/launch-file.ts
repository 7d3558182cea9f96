import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { decodeText } from '../contract/decode.js';
import { invalidArguments, messageOf } from '../contract/errors.js';

const MAX_BYTES = 1024 * 1024;

/** Loads a parser only for a runtime that is given such a file. A runtime starts synchronously, hence no `import`. */
export const requireParser = createRequire(import.meta.url);

/** The text of a file named at launch. `what` completes "Cannot read the …". */
export function readLaunchFile(file: string, what: string): string {
  let bytes;
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error('it is larger than 1 MB');
    bytes = readFileSync(file);
  } catch (error) {
    throw invalidArguments(`Cannot read the ${what} ${file}: ${messageOf(error)}.`, 'Check the path and the file.');
  }
  return decodeText(bytes, `The ${what} ${file}`);
}
