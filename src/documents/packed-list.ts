/** What an array and a packed list have in common. */
export interface List<T> extends Iterable<T> {
  readonly length: number;
  at(index: number): T | undefined;
}

/** A view that makes each item when it is asked for. */
export function mapList<From, To>(list: List<From>, change: (item: From, index: number) => To): List<To> {
  const at = (index: number): To | undefined => {
    const item = list.at(index);
    return item === undefined ? undefined : change(item, index);
  };
  return {
    length: list.length,
    at,
    *[Symbol.iterator]() {
      for (let index = 0; index < list.length; index++) yield at(index) as To;
    },
  };
}

const ITEMS_IN_BLOCK = 64;

/** A list that is kept as JSON bytes. A million rows as objects would take ten times the memory of their file. */
export class PackedList<T> implements List<T> {
  private readonly blocks: Buffer[] = [];
  private tail: T[] = [];
  private unpacked: { block: number; items: T[] } | undefined;

  get length(): number {
    return this.blocks.length * ITEMS_IN_BLOCK + this.tail.length;
  }

  /** Returns the item's index. */
  push(item: T): number {
    if (this.tail.push(item) === ITEMS_IN_BLOCK) {
      this.blocks.push(Buffer.from(JSON.stringify(this.tail)));
      this.tail = [];
    }
    return this.length - 1;
  }

  at(index: number): T | undefined {
    if (index < 0 || index >= this.length) return undefined;
    const block = Math.floor(index / ITEMS_IN_BLOCK);
    const bytes = this.blocks[block];
    if (bytes && this.unpacked?.block !== block) this.unpacked = { block, items: JSON.parse(bytes.toString()) as T[] };
    return (bytes ? this.unpacked?.items : this.tail)?.[index % ITEMS_IN_BLOCK];
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as T;
  }
}
