// A file of rows as text. Its encoding cannot be told from its bytes for certain, but a person sees it at once.
import { isUtf8 } from 'node:buffer';
// The full build has the East Asian encodings, whose tables only rows need.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { decodeText } from '../../contract/decode.js';
import { cut, quote } from '../../contract/text.js';
import { ReadingDoubt } from './table.js';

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
const CELL_ENDS = /[,;\t|"\r\n]/;
const NOT_ASCII = /[^\0-\x7f]/;
/** More than this is not needed to rule an encoding out. */
const SAMPLE_BYTES = 2 ** 18;

/** The first cell that is not ASCII, unless the bytes cannot be in this encoding. */
function firstCell(bytes: Buffer, encoding: string): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
    return /[\x80-\x9f]/.test(text) ? undefined : text.split(CELL_ENDS).find((cell) => NOT_ASCII.test(cell));
  } catch {
    // A fatal decoder throws on bytes that its encoding does not have.
    return undefined;
  }
}

/** Of encodings in which the whole file reads alike, the first. Each has cells enough to tell it from the others. */
export function tellingSamples(bytes: Buffer, encodings: string[]): { value: string; sample: string }[] {
  const readings = new Map<string, { value: string; cells: string[] }>();
  for (const value of encodings) {
    const all = new TextDecoder(value).decode(bytes).split(CELL_ENDS);
    const cells = [...new Set(all.filter((cell) => NOT_ASCII.test(cell)))];
    if (!readings.has(cells.join())) readings.set(cells.join(), { value, cells });
  }
  const distinct = [...readings.values()];
  return distinct.map(({ value, cells }) => {
    const places = distinct.map((other) => cells.findIndex((cell, at) => cell !== other.cells[at]));
    const shown = [...new Set([0, ...places])].flatMap((at) => cells[at] ?? []);
    return { value, sample: shown.map((cell) => cut(cell.trim(), 60)).join(' · ') };
  });
}

export function decodeRows(bytes: Buffer, file: string, encoding?: string): string {
  if (encoding || getBOMEncoding(bytes))
    return decodeText(bytes, file, 'Leave out --encoding to see which ones fit.', encoding);
  // Every other byte of a Latin letter is zero in UTF-16.
  const zero = bytes.subarray(0, 2).indexOf(0);
  if (zero >= 0) {
    const value = `utf-16${zero ? 'le' : 'be'}`;
    const sample = new TextDecoder(value).decode(bytes.subarray(0, 80));
    const hint = `If it is text, give --encoding ${value}.`;
    throw new ReadingDoubt(`${file} is not UTF-8 text.`, hint, 'encoding', [{ value, sample }]);
  }
  if (isUtf8(bytes)) return decodeText(bytes, file);
  const lines = bytes.toString('latin1').split(/\r\n?|\n/);
  const first = lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
  const sample = Buffer.from(lines.slice(first).join('\n').slice(0, SAMPLE_BYTES), 'latin1');
  const fitting = Object.entries(USUAL).flatMap(([value, where]) => {
    const cell = firstCell(sample, value);
    return cell ? { value, where, sample: cut(cell.trim(), 40) } : [];
  });
  const choices = fitting.map(
    (one) => `  ${`--encoding ${one.value}`.padEnd(23)}  ${quote(one.sample)} (${one.where})`,
  );
  throw new ReadingDoubt(
    `${file} is not UTF-8 text.`,
    [`Save it as UTF-8, or give the encoding in which line ${first + 1} reads right:`, ...choices].join('\n'),
    'encoding',
    fitting.map(({ where, ...option }) => option),
  );
}
