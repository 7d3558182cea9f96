// Joins the pages of a list, and tells which records came twice.
import type { ListPage, ListRecord } from '../page/observe/paged-list.js';

interface Taken {
  cells: string[];
  /** It reads like a record of an earlier page. `marked`: by its links too. `adjacent`: like those that ended that page. */
  repeats?: 'marked' | 'adjacent' | 'far';
}

export interface Records {
  /** One row with a table's headers, or with the names of the cards' fields. None if a table has no headers. */
  headers: string[][];
  rows: string[][];
}

/** What is known of the list as a whole, by which records that are alike are told from one that came twice. */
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

/** A column goes by its lowest header, and where several share that, by those above it too. */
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
  private hasTwins = false;
  /** Marks tell records apart only if no two on one page have the same. */
  private areMarksIds = true;

  constructor(private readonly hasColumns: boolean) {}

  get length(): number {
    return this.taken.length;
  }

  /** Returns the rows that the page adds. `mayOverlap`: it was to add to the last one, and may show part of that again. */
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
    const added = records.map((record, index): Taken => {
      const isRepeat = this.earlier.has(keys[index] as string);
      const kind = this.areMarksIds ? 'marked' : index < moved ? 'adjacent' : 'far';
      return { cells: this.cellsOf(record), repeats: isRepeat ? kind : undefined };
    });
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

  /** `dropped` is how many records came twice, and are there once. */
  finish({ total, isUnchanged }: Knowledge = {}): Records & { dropped: number } {
    const distinct = this.taken.filter(({ repeats }) => !repeats).length;
    const isKept = ({ repeats }: Taken): boolean => {
      if (!repeats || distinct === total) return !repeats;
      if (repeats === 'marked' && !this.hasTwins) return false;
      return (
        this.hasTwins || (isUnchanged === true && this.length === total) || (isUnchanged === true && repeats === 'far')
      );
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
