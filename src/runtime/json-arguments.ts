import { decodeText } from '../contract/decode.js';
import { invalidArguments, messageOf } from '../contract/errors.js';

/** JSON from a request's body, a pipe, a file or a command line. Nothing at all means no arguments. */
export function parseJsonArguments(
  given: Uint8Array | string,
  hint = 'Send one JSON object.',
  what = 'The input',
): unknown {
  const text = typeof given === 'string' ? given : decodeText(given, what, 'Give it as UTF-8, or write \\u escapes.');
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    throw invalidArguments(`${what} is not valid JSON: ${messageOf(error)}.`, hint);
  }
}
