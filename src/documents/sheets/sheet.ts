// One sheet of a workbook, as rows of text.
import { PackedList } from '../packed-list.js';
import { CellFormat, mayBeCut } from './cell-format.js';
import type { Row } from './table.js';
import { positionOf, type Cell, type Sheet, type SheetRow, type Workbook } from './xlsx.js';

export interface GridRow extends Row {
  isHidden?: boolean;
  /** The columns whose formula has no result in the file. */
  uncalculated?: number[];
  /** Those whose formula gives 0, which some programs write in place of a result. */
  zeros?: number[];
  /** The cells that hold other digits than they show. */
  exact?: { column: number; text: string; isRounded: boolean }[];
  /** The columns whose number may have lost its last digits. */
  cut?: number[];
  /** The columns that hold text with a point between digits. */
  texts?: number[];
}

export class Grid implements Iterable<GridRow> {
  private readonly formats = new Map<Cell['format'], CellFormat>();
  private readonly rows = new PackedList<GridRow>();
  /** The cells that are merged down their column, by their first line. */
  private readonly merges = new Map<number, { column: number; lastLine: number }[]>();
  private width = 0;
  private hasResults = false;

  private constructor(private readonly book: Workbook) {}

  static async read(book: Workbook, sheet: Sheet): Promise<Grid> {
    const grid = new Grid(book);
    for (const range of await book.readSheet(sheet, (row) => grid.add(row))) {
      const [top, bottom] = range.split(':').map(positionOf);
      if (!top || !bottom) continue;
      grid.merges.set(top.line, [...(grid.merges.get(top.line) ?? []), { column: top.column, lastLine: bottom.line }]);
    }
    return grid;
  }

  get length(): number {
    return this.rows.length;
  }

  get units(): string[] {
    return [...this.formats.values()].flatMap(({ unit }) => unit || []);
  }

  *[Symbol.iterator](): Iterator<GridRow> {
    const zerosAreResults = this.hasResults || !this.book.awaitsCalculation;
    let spans: { column: number; lastLine: number; text: string; exact: GridRow['exact'] }[] = [];
    for (const { line, cells: own, zeros = [], uncalculated: blank = [], exact: ownExact = [], ...rest } of this.rows) {
      const uncalculated = zerosAreResults ? blank : [...blank, ...zeros];
      const cells = Array.from({ length: this.width }, (_, at) => (uncalculated.includes(at) ? '' : (own[at] ?? '')));
      spans = spans.filter(({ lastLine }) => lastLine >= line);
      for (const { column, text } of spans) cells[column] = text;
      const exact = [...ownExact, ...spans.flatMap((span) => span.exact ?? [])];
      for (const merge of this.merges.get(line) ?? [])
        spans.push({
          ...merge,
          text: cells[merge.column] ?? '',
          exact: exact.filter(({ column }) => column === merge.column),
        });
      yield { ...rest, line, cells, uncalculated, exact };
    }
  }

  private add({ line, isHidden, cells }: SheetRow): void {
    const row: GridRow = { line, cells: [], ...(isHidden && { isHidden }) };
    for (const { column, value, format, isFormula } of cells) {
      if (isFormula && value === undefined) (row.uncalculated ??= []).push(column);
      else if (isFormula && value === 0) (row.zeros ??= []).push(column);
      else if (isFormula && value !== '') this.hasResults = true;
      if (value === undefined || value === '') continue;
      const shape = this.formatOf(format);
      row.cells[column] = shape.textOf(value);
      const exact = typeof value === 'number' && shape.exactOf(value);
      if (typeof value === 'string' && /\d\.\d/.test(value)) (row.texts ??= []).push(column);
      else if (typeof value === 'number' && mayBeCut(value)) (row.cut ??= []).push(column);
      else if (exact) (row.exact ??= []).push({ column, ...exact });
    }
    this.width = Math.max(this.width, row.cells.length);
    if (row.cells.length > 0 || row.uncalculated) this.rows.push(row);
  }

  private formatOf(given: Cell['format']): CellFormat {
    const known = this.formats.get(given) ?? new CellFormat(given, this.book.countsFrom1904);
    this.formats.set(given, known);
    return known;
  }
}
