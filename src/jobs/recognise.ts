// Which rows of a file a job has had before. Cells alone don't say: a spreadsheet writes dates and numbers anew each
// time that it saves, a flow that is edited uses other columns, and a row may have been corrected in the inbox.
import { randomUUID } from 'node:crypto';
import { mapList } from '../documents/packed-list.js';
import type { Row, Table } from '../documents/sheets/table.js';
import { columnKey } from '../flow/file/flow.js';
import { reachedCommit } from '../flow/journal/journal.js';
import { editsIn } from '../flow/rows/changed-rows.js';
import type { Columns } from '../flow/rows/columns.js';
import { isoOf } from '../language/moment.js';
import { parseValue, type Value } from '../language/value.js';
import { ID_COLUMN, type Entry } from './ledger.js';
import type { Layout, RowNote } from './store.js';

interface Past {
  entries: Iterable<Entry>;
  layouts: Layout[];
  notes: Record<string, RowNote>;
}

/** The file that has come now. */
interface Today {
  columns: Columns;
  /** Its place among the job's layouts. */
  layout: number;
  hasKey: boolean;
  /** The columns by which the check finds a record, where the flow has no key and can only add one. */
  foundBy?: string[];
}

/** A recorded row in today's columns. A cell is undefined where its file had no such column. */
interface Known {
  id: string;
  entry: Entry;
  layout: Layout;
  cells: (string | undefined)[];
  /** Before it was corrected. */
  original?: (string | undefined)[];
  /** One of today's rows has been matched with it. */
  isTaken?: boolean;
}

/** A corrected row is a candidate twice: with its cells from before the correction, and from after it. */
type Candidate = [known: Known, cells: Known['cells']];

/** Looking for a correction costs a pass over the new rows for each failed one. */
const MOST_COMPARISONS = 5_000_000;

/** An id begins with the number of the layout in which its row first came. */
export const newRowId = (layout: number): string => `r${layout}-${randomUUID().slice(-17).replace('-', '')}`;
export const layoutOf = (id: string, layouts: Layout[]): Layout | undefined =>
  layouts[Number(/^r(\d+)-/.exec(id)?.[1])];

const withoutTrailingZeros = (digits: string): string => (digits.includes('.') ? digits.replace(/\.?0+$/, '') : digits);
/** 03/04/2027 and 3/4/27 give the same. */
const unpadded = (date: string): string => date.replace(/\d+/g, (part) => String(Number(part) % 100));
/** An ISO date without its century, and without a time of midnight. */
const timeless = (iso: string): string => iso.replace(/T00:00(:00)?$/, '').replace(/^\d\d(?=\d\d-\d\d-)/, '');

/** Two cells are the same value if they have one of these in common. */
function meaningsOf({ text, numbers, moments, answer, unit = '', currency = '' }: Value): string[] {
  return [
    text,
    ...numbers.map((digits) => `#${withoutTrailingZeros(digits).replace(/^0+(?=\d)/, '')}${unit}${currency}`),
    ...moments.map((moment) => `@${timeless(isoOf(moment))}`),
    ...(answer === undefined ? [] : [`?${answer}${text.toLowerCase()}`]),
  ];
}

/** A hash key: all ways of writing one date or number share it, and few other values do. */
function looseKeyOf(text: string): string {
  if (!/\d/.test(text)) return text.toLowerCase();
  const { moments, numbers } = parseValue(text);
  const [{ year = 0, month = 0, day = 0 } = {}] = moments;
  if (numbers.length > 0) return text.replace(/\D/g, '').replace(/^0+|0+$/g, '');
  return day ? [year % 100, month, day].sort().join('@') : text;
}

class Recogniser {
  /** By the index of today's row. */
  readonly found = new Map<number, Candidate>();
  private readonly table: Table;
  private readonly keys: string[];
  private readonly used: number[];
  private readonly known: Known[] = [];
  /** By the columns that they are looked up by. */
  private readonly groups = new Map<string, { columns: number[]; candidates: Candidate[] }>();

  constructor(
    private readonly today: Today,
    { entries, layouts, notes }: Past,
  ) {
    this.table = today.columns.table;
    this.keys = this.table.columns.map(columnKey);
    const current = layouts[today.layout] as Layout;
    this.used = current.used.map((key) => this.keys.indexOf(key));
    const places = new Map<string[], number[]>();
    const inOurs = (columns: string[], cells: string[]): Known['cells'] => {
      const found = places.get(columns) ?? this.keys.map((key) => columns.map(columnKey).indexOf(key));
      places.set(columns, found);
      return found.map((place) => cells[place]);
    };
    for (const entry of entries) {
      const { original } = notes[entry.id] ?? {};
      for (const [line, cells] of entry.cells.entries()) {
        const id = cells[entry.columns.indexOf(ID_COLUMN)];
        if (!id) continue;
        const known: Known = {
          id,
          entry,
          layout: layoutOf(id, layouts) ?? current,
          cells: inOurs(entry.columns, cells),
        };
        if (original?.cells[line]) known.original = inOurs(original.columns, original.cells[line]);
        this.known.push(known);
      }
    }
    // Of two equal rows, the one that was entered comes first. Candidates are taken from the end.
    const rank = ({ entry }: Known): number => Number(reachedCommit(entry.outcome));
    for (const known of this.known.toReversed().sort((one, other) => rank(one) - rank(other)))
      for (const cells of [known.original, known.cells]) if (cells) this.add([known, cells]);
  }

  /** Matches the rows that are still unmatched. Only rows whose cells have the same `formOf` are compared. */
  match(
    formOf: (cell: string) => string,
    isSame: (row: Row, candidate: Candidate, column: number) => boolean,
    rows = this.table.rows,
  ): void {
    for (const { columns, candidates } of this.groups.values()) {
      if (this.found.size === this.table.rows.length) return;
      const keyOf = (cells: Known['cells']): string => columns.map((column) => formOf(cells[column] ?? '')).join('\0');
      const byKey = new Map<string, Candidate[]>();
      for (const candidate of candidates) {
        if (candidate[0].isTaken) continue;
        const key = keyOf(candidate[1]);
        if (!byKey.has(key)) byKey.set(key, []);
        byKey.get(key)?.push(candidate);
      }
      for (let index = 0; byKey.size > 0 && index < this.table.rows.length; index++) {
        if (this.found.has(index)) continue;
        const row = rows.at(index) as Row;
        const alike = byKey.get(keyOf(row.cells)) ?? [];
        // Also compare the columns that the flow has begun to use since, unless the recorded cell is empty.
        const at = alike.findLastIndex((candidate) => {
          const compared = [...columns, ...this.used.filter((column) => candidate[1][column])];
          return !candidate[0].isTaken && compared.every((column) => isSame(row, candidate, column));
        });
        if (at >= 0) this.take(index, alike.splice(at, 1)[0] as Candidate);
      }
    }
  }

  meansTheSame = ({ cells }: Row, [{ layout }, recorded]: Candidate, column: number): boolean => {
    const now = cells[column] ?? '';
    const then = recorded[column] ?? '';
    if (now === then) return true;
    const own = this.today.columns.parse(this.keys[column] ?? '', now);
    const inItsNotation = parseValue(then, layout);
    const value = inItsNotation.numbers.length + inItsNotation.moments.length > 0 ? inItsNotation : parseValue(then);
    // Two ambiguous dates in one format, such as 03/04 and 04/03, are different days although their meanings overlap.
    const isAmbiguous = [own, value].some(({ moments }) => moments.length > 1);
    if (isAmbiguous && now.replace(/\d/g, '') === then.replace(/\d/g, '')) return unpadded(now) === unpadded(then);
    return meaningsOf(value).some((meaning) => meaningsOf(own).includes(meaning));
  };

  /** Ids by row. If a file comes again without a failed row, a new row with half its cells is its correction. */
  matchCorrections(): Map<number, string> {
    const { rows } = this.table;
    const sources = new Set([...this.found.values()].map(([{ entry }]) => entry.source));
    const gone = this.known.filter(
      ({ isTaken, entry }) => !isTaken && entry.outcome.status === 'failed' && sources.has(entry.source),
    );
    const corrected = new Map<number, string>();
    if (gone.length * (rows.length - this.found.size) > MOST_COMPARISONS) return corrected;
    for (const { id, cells } of gone) {
      let best = { index: -1, equal: this.used.length / 2 - 0.1 };
      for (let index = 0; index < rows.length; index++) {
        if (this.found.has(index) || corrected.has(index)) continue;
        const equal = this.used.filter((column) => rows.at(index)?.cells[column] === cells[column]).length;
        if (equal > best.equal) best = { index, equal };
      }
      if (best.index >= 0) corrected.set(best.index, id);
    }
    return corrected;
  }

  /** Messages by row, for new rows that look like an edit of an entered row that is no longer in the file. */
  findEdits(foundBy: string[]): Map<number, string> {
    const places = foundBy.map((name) => this.keys.indexOf(columnKey(name)));
    const nameOf = (cells: Known['cells']): string => places.map((place) => cells[place]?.toLowerCase()).join('\0');
    const gone = this.known.filter(({ isTaken, entry }) => !isTaken && reachedCommit(entry.outcome));
    const byName = new Map(gone.map(({ cells }) => [nameOf(cells), cells]));
    const edits = new Map<number, string>();
    for (let index = 0; byName.size > 0 && index < this.table.rows.length; index++) {
      const [known] = this.found.get(index) ?? [];
      const row = this.table.rows.at(index) as Row;
      const then = known && reachedCommit(known.entry.outcome) ? undefined : byName.get(nameOf(row.cells));
      if (!then) continue;
      const changed = this.used.filter((column) => then[column] !== undefined && then[column] !== row.cells[column]);
      const named = changed.map((column): [number, string] => [column, this.table.columns[column] ?? '']);
      const told = 2 * changed.length <= this.used.length && editsIn([then as string[]], [row.cells], named);
      if (told) edits.set(index, `It was changed after it was done. ${told} Entering it would add a second record.`);
    }
    return edits;
  }

  private take(index: number, candidate: Candidate): void {
    candidate[0].isTaken = true;
    this.found.set(index, candidate);
  }

  /** A row is looked up by the columns that were entered. If the file now lacks one, it is by all that both have. */
  private add(candidate: Candidate): void {
    const [{ layout }, cells] = candidate;
    const entered = layout.used.map((key) => this.keys.indexOf(key));
    const isWhole = entered.every((column) => cells[column] !== undefined);
    const columns = isWhole ? entered : [...cells.keys()].filter((column) => cells[column] !== undefined);
    const name = columns.join();
    if (columns.length === 0) return;
    if (!this.groups.has(name)) this.groups.set(name, { columns, candidates: [] });
    this.groups.get(name)?.candidates.push(candidate);
  }
}

/** Today's table with each row's id, and with the corrections that were made in the inbox. */
export function recognised(today: Today, past: Past): Table {
  const { table } = today.columns;
  const recogniser = new Recogniser(today, past);
  const isEqual = ({ cells }: Row, [, recorded]: Candidate, column: number): boolean =>
    cells[column] === recorded[column];
  recogniser.match(String, isEqual);
  // A workbook's row may have been entered with the digits that its sheet shows.
  const asShown = (row: Row): Row => ({ ...row, cells: row.shown ?? row.cells });
  if (table.numbers === 'typed') recogniser.match(String, isEqual, mapList(table.rows, asShown));
  recogniser.match(looseKeyOf, recogniser.meansTheSame);
  const corrected = today.hasKey ? undefined : recogniser.matchCorrections();
  const edits = today.foundBy && recogniser.findEdits(today.foundBy);
  const ids = Array.from(
    { length: table.rows.length },
    (_, index) => recogniser.found.get(index)?.[0].id ?? corrected?.get(index) ?? newRowId(today.layout),
  );
  const withId = (row: Row, index: number): Row => {
    const id = ids[index] as string;
    const [known, matched] = recogniser.found.get(index) ?? [];
    if (known && matched === known.original) {
      const edited = (cell: string, column: number): string =>
        known.cells[column] === known.original?.[column] ? cell : (known.cells[column] ?? cell);
      return { line: row.line, cells: [...row.cells.map(edited), id] };
    }
    // Keep the recorded text of an equal value. With a key, a run would take other text for an edit of an entered row.
    const isKept = known && today.hasKey && reachedCommit(known.entry.outcome);
    const asRecorded = (cell: string, column: number): string =>
      isKept && recogniser.meansTheSame(row, [known, known.cells], column) ? (known.cells[column] ?? cell) : cell;
    return {
      ...row,
      problem: row.problem ?? edits?.get(index),
      cells: [...row.cells.map(asRecorded), id],
      shown: row.shown && [...row.shown, id],
    };
  };
  return { ...table, columns: [...table.columns, ID_COLUMN], rows: mapList(table.rows, withId), idColumn: ID_COLUMN };
}
