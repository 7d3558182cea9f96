import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { invalidArguments, messageOf } from '../contract/errors.js';

const MAX_BYTES = 1024 * 1024;

/** Loads a parser only for a runtime that is given such a file. A runtime starts synchronously, hence no `import`. */
export const requireParser = createRequire(import.meta.url);

/** The text of a file named at launch. `what` completes "Cannot read the …". */
export function readLaunchFile(file: string, what: string): string {
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error('it is larger than 1 MB');
    const text = legacyHookDecode(readFileSync(file), 'utf-8');
    if (/[\uFFFD\0]/.test(text)) throw new Error('it is not UTF-8 text');
    return text;
  } catch (error) {
    throw invalidArguments(`Cannot read the ${what} ${file}: ${messageOf(error)}.`, 'Check the path and the file.');
  }
}
