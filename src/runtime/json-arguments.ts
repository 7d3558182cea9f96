import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { invalidArguments, messageOf } from '../contract/errors.js';

/** Arguments from a request's body, a pipe or a command line. Nothing at all means no arguments. */
export function parseJsonArguments(given: Uint8Array | string, hint = 'Send one JSON object.'): unknown {
  const text = typeof given === 'string' ? given : legacyHookDecode(given, 'utf-8');
  // Typing a replacement character where the caller meant "é" would be confirmed, and wrong.
  if (typeof given !== 'string' && text.includes('\uFFFD') && !Buffer.from(given).includes('\uFFFD')) {
    throw invalidArguments('The arguments are not UTF-8.', 'Send them as UTF-8, or write \\u escapes.');
  }
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    throw invalidArguments(`The arguments are not valid JSON: ${messageOf(error)}.`, hint);
  }
}
