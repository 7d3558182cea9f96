// Writes a zip archive as a stream. yauzl, which reads them, does not write.
// The layout is that of https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT, section 4.3.
import { constants, crc32, deflateRawSync } from 'node:zlib';

const SIGNATURE = { file: 0x04034b50, descriptor: 0x08074b50, directory: 0x02014b50, end: 0x06054b50 };
const VERSION = 20;
/** The checksum and sizes follow the data, and the name is UTF-8. */
const FLAGS = 0x0808;
const DEFLATE = 8;
const JANUARY_1_1980 = 0x21;
/** Z_SYNC_FLUSH ends a chunk on a byte boundary without ending the deflate stream, so chunks can be concatenated. */
const CHUNK = { level: 1, finishFlush: constants.Z_SYNC_FLUSH };

const shorts = (...values: number[]): Buffer => integers(2, values);
const longs = (...values: number[]): Buffer => integers(4, values);

/** Throws for a value that is too large, as the sizes of an archive over 4 GB are. */
function integers(width: number, values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * width, width);
  return bytes;
}

export function* zipOf(files: Iterable<[name: string, chunks: Iterable<string>]>): Generator<Uint8Array> {
  const directory: Buffer[] = [];
  let offset = 0;
  const counted = (...parts: Buffer[]): Buffer => {
    const bytes = Buffer.concat(parts);
    offset += bytes.length;
    return bytes;
  };
  for (const [title, chunks] of files) {
    const name = Buffer.from(title);
    const format = shorts(VERSION, FLAGS, DEFLATE, 0, JANUARY_1_1980);
    const headerAt = offset;
    yield counted(longs(SIGNATURE.file), format, longs(0, 0, 0), shorts(name.length, 0), name);
    const dataAt = offset;
    let checksum = 0;
    let size = 0;
    for (const chunk of chunks) {
      const bytes = Buffer.from(chunk);
      checksum = crc32(bytes, checksum);
      size += bytes.length;
      yield counted(deflateRawSync(bytes, CHUNK));
    }
    yield counted(deflateRawSync(''));
    const totals = longs(checksum, offset - dataAt, size);
    yield counted(longs(SIGNATURE.descriptor), totals);
    const rest = [shorts(name.length, 0, 0, 0, 0), longs(0, headerAt), name];
    directory.push(Buffer.concat([longs(SIGNATURE.directory), shorts(VERSION), format, totals, ...rest]));
  }
  const listing = Buffer.concat(directory);
  const count = directory.length;
  yield Buffer.concat([
    listing,
    longs(SIGNATURE.end),
    shorts(0, 0, count, count),
    longs(listing.length, offset),
    shorts(0),
  ]);
}
