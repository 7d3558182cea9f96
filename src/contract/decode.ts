import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { invalidArguments } from './errors.js';

/** A user's bytes as text, with \n between its lines. Bytes that don't fit are refused, as a guess would get typed. */
export function decodeText(bytes: Uint8Array, what: string, hint = 'Save it as UTF-8.', encoding = 'UTF-8'): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    const isUnknown = error instanceof RangeError;
    throw invalidArguments(isUnknown ? `There is no encoding ${encoding}.` : `${what} is not ${encoding} text.`, hint);
  }
}
