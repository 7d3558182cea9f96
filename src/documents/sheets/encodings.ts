// A file of rows as text. Its encoding cannot be told from its bytes for certain, but a person sees it at once.
import { isUtf8 } from 'node:buffer';
// The full build has the East Asian encodings, whose tables only rows need.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { decodeText } from '../../contract/decode.js';
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';

/** Those in which spreadsheets save a CSV file, by where they do. */
const USUAL = {
  'windows-1252': 'Western Europe and the Americas',
  macintosh: 'an older Mac',
  'windows-1250': 'Central Europe',
  'windows-1251': 'Cyrillic',
  'windows-1254': 'Turkish',
  gbk: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
};
const NOT_ASCII = /[^\0-\x7f]/;
/** More than this is not needed to rule an encoding out. */
const SAMPLE_BYTES = 2 ** 18;

/** The first cell that is not ASCII, unless the bytes cannot be in this encoding. */
function firstCell(bytes: Buffer, encoding: string): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
    return /[\x80-\x9f]/.test(text) ? undefined : text.split(/[,;\t|"\r\n]/).find((cell) => NOT_ASCII.test(cell));
  } catch {
    return undefined;
  }
}

export function decodeRows(bytes: Buffer, file: string, encoding?: string): string {
  if (encoding || getBOMEncoding(bytes))
    return decodeText(bytes, file, 'Leave out --encoding to see which ones fit.', encoding);
  // Every other byte of a Latin letter is zero in UTF-16.
  const zero = bytes.subarray(0, 2).indexOf(0);
  if (zero >= 0)
    throw invalidArguments(`${file} is not UTF-8 text.`, `If it is text, give --encoding utf-16${zero ? 'le' : 'be'}.`);
  if (isUtf8(bytes)) return decodeText(bytes, file);
  const lines = bytes.toString('latin1').split(/\r\n?|\n/);
  const first = lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
  const sample = Buffer.from(lines.slice(first).join('\n').slice(0, SAMPLE_BYTES), 'latin1');
  const choices = Object.entries(USUAL).flatMap(([name, where]) => {
    const cell = firstCell(sample, name);
    return cell ? `  ${`--encoding ${name}`.padEnd(23)}  ${quote(cut(cell.trim(), 40))} (${where})` : [];
  });
  throw invalidArguments(
    `${file} is not UTF-8 text.`,
    [`Save it as UTF-8, or give the encoding in which line ${first + 1} reads right:`, ...choices].join('\n'),
  );
}
