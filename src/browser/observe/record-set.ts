// Joins the pages of a list, and tells which records came twice.
import type { ListPage, ListRecord } from '../page/observe/paged-list.js';

interface Taken {
  cells: string[];
  /** It equals an earlier record. `marked`: in its links too. `adjacent`: at the join of two pages. `far`: elsewhere. */
  repeats?: 'marked' | 'adjacent' | 'far';
}

export interface Records {
  /** One row with a table's headers, or with the names of the cards' fields. None if a table has no headers. */
  headers: string[][];
  rows: string[][];
}

/** Facts about the whole list, which tell two equal records from one record that was read twice. */
export interface Knowledge {
  total?: number;
  /** Its pages were looked at again, and had not changed. */
  isUnchanged?: boolean;
}

const hasText = ({ fields }: ListRecord): boolean => fields.some(([, text]) => text);
const keyOf = ({ fields, marks }: ListRecord): string => JSON.stringify([fields, marks]);

/** How many keys at the end of `before` are also the start of `after`. */
function overlap(before: string[], after: string[]): number {
  for (let start = Math.max(0, before.length - after.length); start < before.length; start++) {
    if (before[start] === after[0] && before.slice(start).every((key, index) => key === after[index])) {
      return before.length - start;
    }
  }
  return 0;
}

/** Names each column by its lowest header, and by those above it too where several columns share that name. */
function inOneRow(headers: string[][]): string[][] {
  const [first] = headers;
  if (!first || headers.length === 1) return headers;
  const stacks = first.map((_, at) => [...new Set(headers.map((row) => row[at] ?? '').filter(Boolean))]);
  const isShared = (name?: string): boolean => stacks.filter((stack) => stack.at(-1) === name).length > 1;
  return [stacks.map((stack) => (isShared(stack.at(-1)) ? stack.join(' ') : (stack.at(-1) ?? '')))];
}

export class RecordSet {
  private headers: string[][] = [];
  private readonly columns: string[] = [];
  private readonly taken: Taken[] = [];
  private readonly keys: string[] = [];
  private readonly earlier = new Set<string>();
  /** One page had two equal records, so equal records are normal in this list. */
  private hasTwins = false;
  /** A record's marks, such as its links, identify it only if no two on one page have the same. */
  private areMarksIds = true;

  constructor(private readonly hasColumns: boolean) {}

  get length(): number {
    return this.taken.length;
  }

  /** Returns the new rows. `mayOverlap`: the page extends the last one, and may show some of its records again. */
  add({ headers, records: all, isAddition }: ListPage, mayOverlap: boolean): string[][] {
    if (this.headers.length === 0) this.headers = inOneRow(headers);
    let records = all.filter(hasText);
    let keys = records.map(keyOf);
    // A table with no header cells may have its headers in its first row, on every page.
    const repeatsHeader =
      this.hasColumns && headers.length === 0 && !isAddition && !mayOverlap && keys[0] === this.keys[0];
    const shown = isAddition ? 0 : overlap(this.keys, keys);
    const known = shown > 0 && (mayOverlap || shown === this.keys.length) ? shown : Number(repeatsHeader);
    records = records.slice(known);
    keys = keys.slice(known);
    if (keys.length === 0) return [];

    this.hasTwins ||= new Set(keys).size < keys.length;
    this.areMarksIds &&=
      records.every(({ marks }) => marks) && new Set(records.map(({ marks }) => marks)).size === keys.length;
    const moved = overlap(this.keys.slice(-keys.length), keys);
    const repeatAt = (index: number): Taken['repeats'] => {
      if (!this.earlier.has(keys[index] as string)) return undefined;
      if (this.areMarksIds) return 'marked';
      return index < moved ? 'adjacent' : 'far';
    };
    const added = records.map((record, index) => ({ cells: this.cellsOf(record), repeats: repeatAt(index) }));
    for (const [index, key] of keys.entries()) {
      this.keys.push(key);
      this.earlier.add(key);
      this.taken.push(added[index] as Taken);
    }
    return added.map(({ cells }) => cells);
  }

  /** A page's rows, in the columns of those that were added. */
  rowsOf({ records }: ListPage): string[][] {
    return records.filter(hasText).map((record) => this.cellsOf(record));
  }

  /** `dropped` counts the records that were read twice and kept once. */
  finish({ total, isUnchanged }: Knowledge = {}): Records & { dropped: number } {
    const distinct = this.taken.filter(({ repeats }) => !repeats).length;
    const isKept = ({ repeats }: Taken): boolean => {
      if (!repeats || distinct === total) return !repeats;
      if (this.hasTwins) return true;
      return repeats !== 'marked' && isUnchanged === true && (this.length === total || repeats === 'far');
    };
    const kept = this.taken.filter(isKept);
    const width = kept.reduce((most, { cells }) => Math.max(most, cells.length), this.headers[0]?.length ?? 0);
    const headers = this.hasColumns ? this.headers : [this.columns];
    // A column of checkboxes has neither a name nor any text.
    const columns = [...Array(width).keys()].filter(
      (at) => headers.some((row) => row[at]) || kept.some(({ cells }) => cells[at]),
    );
    const project = (cells: string[]): string[] => columns.map((at) => cells[at] ?? '');
    return {
      headers: headers.map(project),
      rows: kept.map(({ cells }) => project(cells)),
      dropped: this.length - kept.length,
    };
  }

  private cellsOf({ fields }: ListRecord): string[] {
    if (this.hasColumns) return fields.map(([, text]) => text);
    const cells: string[] = [];
    for (const [key, text] of fields) {
      if (!this.columns.includes(key)) this.columns.push(key);
      cells[this.columns.indexOf(key)] = text;
    }
    return cells;
  }
}
