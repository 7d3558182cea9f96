// Which rows make one job, and what a job is known by from one run to the next.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { columnKey, type Flow } from '../file/flow.js';
import type { Identity } from '../journal/journal.js';
import { CONTENT_COLUMN } from './documents.js';
import { wantedBy } from './read.js';
import type { Row, Table } from '../../documents/sheets/table.js';
import { TextIndex } from './text-index.js';

/** A row, and its place among the rows of its table, counted from 1. */
export type NumberedRow = Row & { number: number };

export function identityOf(flow: Flow, { columns, idColumn }: Table): Identity {
  const key = flow.groupBy ? [flow.groupBy] : flow.key;
  if (key) return { columns: key.map(columnKey), isKey: true };
  if (idColumn) return { columns: [columnKey(idColumn)], isKey: false };
  if (flow.documents) return { columns: [columnKey(CONTENT_COLUMN)], isKey: false };
  const used = wantedBy(flow);
  return { columns: (used.length > 0 ? used : columns.map(columnKey)).toSorted(), isKey: false };
}

/** Makes the id of a row from the cells that it is known by: all of them, without an identity. */
export function hasher(columns: string[], identity: Identity | undefined): (cells: string[]) => string {
  const names = columns.map((name) => columnKey(name));
  const counted = [...names.keys()].filter((index) => identity?.columns.includes(names[index] ?? '') ?? true);
  return (cells) => {
    const content = counted.flatMap((index) => (cells[index] ? [`${names[index]}\0${cells[index]}`] : [])).sort();
    return createHash('sha256').update(JSON.stringify(content)).digest().toString('base64url', 0, 17).slice(0, 22);
  };
}

/** The jobs of a table: one for each row, or for each group of rows. */
export class JobList {
  readonly identity: Identity;
  readonly length: number;
  private readonly indexes: Map<string, number>;
  private readonly hash: (cells: string[]) => string;
  /** The rows of each job, where there are groups. */
  private readonly groups: number[][] | undefined;
  /** Two equal rows are two jobs: the first and the second of their kind. */
  private readonly byContent: TextIndex;

  /** Throws if two rows have one key, or a row belongs to no group. */
  constructor(
    private readonly flow: Flow,
    readonly table: Table,
  ) {
    this.indexes = new Map(table.columns.map((name, index) => [columnKey(name), index]));
    this.identity = identityOf(flow, table);
    this.hash = hasher(table.columns, this.identity);
    this.groups = flow.groupBy ? this.grouped(flow.groupBy) : undefined;
    this.length = this.groups?.length ?? table.rows.length;
    if (flow.key?.some((name) => columnKey(name) !== columnKey(flow.groupBy ?? ''))) this.requireUnique(flow.key);
    this.byContent = this.indexUnder(this.hash);
  }

  rowIndexes(job: number): number[] {
    return this.groups?.[job] ?? [job];
  }

  rowsOf(job: number): NumberedRow[] {
    return this.rowIndexes(job).map((index) => ({ ...(this.table.rows.at(index) as Row), number: index + 1 }));
  }

  idOf(job: number): string {
    return `${this.hash(this.knownCells(job))}.${this.byContent.occurrences[job]}`;
  }

  /** Finds the job that has an id, as a run with this identity made it. Such a run may have had no groups. */
  finder(identity: Identity | undefined): (id: string) => number | undefined {
    const isOwn = isDeepStrictEqual(identity?.columns, this.identity.columns);
    const index = isOwn ? this.byContent : this.indexUnder(hasher(this.table.columns, identity));
    return (id) => {
      const [content = '', occurrence = 1] = id.split('.');
      return index.find(content, Number(occurrence));
    };
  }

  keyOf(job: number): string | undefined {
    return this.identity.isKey ? this.valuesOf(this.firstCells(job), this.identity.columns).join(',') : undefined;
  }

  /** The one row that stands for a job outside `lines` and `each`, with whatever keeps it from being entered. */
  merged(rows: NumberedRow[]): NumberedRow {
    const [first] = rows as [NumberedRow];
    const cells = first.cells.map((_, index) => rows.find((row) => row.cells[index])?.cells[index] ?? '');
    const broken = rows.find(({ problem }) => problem);
    if (broken) return { ...first, cells, problem: (broken === first ? '' : `Line ${broken.line}: `) + broken.problem };
    if (this.identity.isKey && !this.valuesOf(cells, this.identity.columns).some(Boolean)) {
      return { ...first, problem: `Its key, ${this.identity.columns.map(quote).join(', ')}, is empty.` };
    }
    for (const { name } of this.flow.columns.filter(({ perLine }) => !perLine)) {
      const cellIn = (row: string[]): string => this.valuesOf(row, [name])[0] ?? '';
      const other = rows.find((row) => ![cellIn(cells), ''].includes(cellIn(row.cells)));
      if (!other) continue;
      const [its, earlier] = [other.cells, cells].map((row) => quote(cut(cellIn(row), 80)));
      const problem = `At line ${other.line}, ${quote(name)} is ${its}, but ${earlier} earlier in its group. Make them the same.`;
      return { ...first, cells, problem };
    }
    return { ...first, cells };
  }

  valuesOf(cells: string[], columns: string[]): string[] {
    return columns.map((name) => cells[this.indexes.get(columnKey(name)) ?? -1] ?? '');
  }

  private firstCells(job: number): string[] {
    return this.table.rows.at(this.rowIndexes(job)[0] ?? job)?.cells ?? [];
  }

  private knownCells(job: number): string[] {
    return this.table.rows.at(this.rowIndexes(job)[0] ?? job)?.shown ?? this.firstCells(job);
  }

  private indexUnder(hash: (cells: string[]) => string): TextIndex {
    return new TextIndex(this.length, (job) => hash(this.knownCells(job)));
  }

  private grouped(column: string): number[][] {
    const groups = new Map<string | number, number[]>();
    let index = 0;
    for (const { cells, line, problem } of this.table.rows) {
      const [value = ''] = this.valuesOf(cells, [column]);
      // It may be a line of the group above, which must not be entered without it.
      if (!value && !problem) {
        const message = `Line ${line} of the rows has no ${quote(column)}, so it is not known which group it belongs to.`;
        throw invalidArguments(message, 'Fill in that column in every row.');
      }
      const group = groups.get(value || index);
      if (group) group.push(index);
      else groups.set(value || index, [index]);
      index++;
    }
    return [...groups.values()];
  }

  private requireUnique(key: string[]): void {
    const { rows } = this.table;
    const valuesIn = (row: number): string[] => this.valuesOf(rows.at(row)?.cells ?? [], key);
    const index = new TextIndex(rows.length, (row) => valuesIn(row).join('\0'));
    const second = index.occurrences.findIndex((occurrence, row) => occurrence > 1 && valuesIn(row).some(Boolean));
    if (second < 0) return;
    const values = valuesIn(second);
    const lines = [index.find(values.join('\0')) ?? 0, second].map((row) => rows.at(row)?.line);
    const message = `Lines ${lines.join(' and ')} of the rows have the same key, ${values.map(quote).join(', ')}.`;
    throw invalidArguments(message, 'Remove one, add a column to key, or use group_by if they belong together.');
  }
}
