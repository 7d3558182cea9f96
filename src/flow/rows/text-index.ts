import { crc32 } from 'node:zlib';

const checksumOf = (entry: bigint): number => Number(entry >> 32n);
const itemOf = (entry: bigint): number => Number(entry & 0xffff_ffffn);

/** Finds numbered items by their text, in 12 bytes each. A Map of a million strings would take 100 MB. */
export class TextIndex {
  /** For each item, which one it is of those that have its text, counted from 1. */
  readonly occurrences: Uint32Array;
  /** A checksum and then an item's number, in order. */
  private readonly entries: BigUint64Array;

  constructor(
    length: number,
    private readonly textOf: (item: number) => string,
  ) {
    const entries = new BigUint64Array(length);
    for (let item = 0; item < length; item++) entries[item] = (BigInt(crc32(textOf(item))) << 32n) | BigInt(item);
    this.entries = entries.sort();
    this.occurrences = new Uint32Array(length).fill(1);
    for (let start = 0; start < length;) {
      const alike = this.itemsFrom(start, checksumOf(entries[start] ?? 0n));
      start += alike.length;
      if (alike.length > 1) this.count(alike);
    }
  }

  find(text: string, occurrence = 1): number | undefined {
    const checksum = crc32(text);
    let low = 0;
    let high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (checksumOf(this.entries[middle] ?? 0n) < checksum) low = middle + 1;
      else high = middle;
    }
    return this.itemsFrom(low, checksum).find(
      (item) => this.occurrences[item] === occurrence && this.textOf(item) === text,
    );
  }

  private itemsFrom(start: number, checksum: number): number[] {
    const items: number[] = [];
    for (const entry of this.entries.subarray(start)) {
      if (checksumOf(entry) !== checksum) break;
      items.push(itemOf(entry));
    }
    return items;
  }

  private count(items: number[]): void {
    const seen = new Map<string, number>();
    for (const item of items) {
      const text = this.textOf(item);
      const occurrence = (seen.get(text) ?? 0) + 1;
      seen.set(text, occurrence);
      this.occurrences[item] = occurrence;
    }
  }
}
