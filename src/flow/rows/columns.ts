import { plainText, type DateOrder, type DecimalMark } from '../../language/locale.js';
import { Evidence, notationOfLocale, parseValue, type Notation, type Value } from '../../language/value.js';
import { columnKey } from '../file/flow.js';
import type { Row, Table } from '../../documents/sheets/table.js';

export interface NotationOptions {
  /** What 03/04/2027 means, whatever the rows show. */
  dateOrder?: DateOrder;
  /** What 1,234 and 1.234 mean, whatever the rows show. */
  decimal?: DecimalMark;
  /** Such as de-DE: how the rows and the formats in templates are written, where they don't show it themselves. */
  locale?: string;
}

const PLAIN_FRACTION = /^-?\d+\.\d+(e[+-]?\d+)?$/i;

/** What the rows of a run have in common, and what their cells mean. */
export class Columns {
  private readonly indexes: Map<string, number>;
  private ofFile: Evidence | undefined;

  constructor(
    readonly table: Table,
    readonly options: NotationOptions,
    private readonly evidence = new Map<number, Evidence>(),
  ) {
    this.indexes = new Map(table.columns.map((name, index) => [columnKey(name), index]));
  }

  /** The columns as these rows see them. */
  seenBy(rows: Row[]): Columns {
    return this.table.isMixed ? new Columns({ ...this.table, rows, isMixed: false }, this.options) : this;
  }

  /** The same rows under other options, without another pass over them. */
  under(options: NotationOptions): Columns {
    return new Columns(this.table, options, this.evidence);
  }

  indexOf(name: string): number | undefined {
    return this.indexes.get(columnKey(name));
  }

  *valuesOf(name: string): Generator<string> {
    const index = this.indexOf(name);
    if (index !== undefined) for (const { cells } of this.table.rows) yield cells[index] ?? '';
  }

  /** A cell's notation is that of the options, else of its column, else of the other columns, else of the locale. */
  parse(name: string, text: string): Value {
    const index = this.indexOf(name);
    if (index === undefined) return this.parseOther(text);
    // Most cells mean the same in any notation, and spare a pass over the rows.
    if (/^\d*$|^\d{4}-\d\d-\d\d\b/.test(text) || !/\p{Nd}|^[xｘ]$/iu.test(text)) return parseValue(text);
    const own = this.evidenceOf(index);
    const inNotation = (usual?: Notation): Value => {
      const shown = own.notation(usual);
      const { dateOrder = shown.dateOrder, decimal = shown.decimal } = this.options;
      return parseValue(text, { ...shown, dateOrder, decimal: this.isTyped(index, text) ? 'point' : decimal });
    };
    let value = inNotation();
    const isOpen =
      value.numbers.length > 1 || value.moments.length > 1 || value.moments.some(({ year = 100 }) => year < 100);
    if (isOpen) value = inNotation(this.notationOfFile(text));
    if (this.table.units?.some((unit) => text.endsWith(unit))) value.unit = undefined;
    return own.mixesCurrencies ? { ...value, amongCurrencies: true } : value;
  }

  /** A text that is no cell: one that a page showed, or that the flow's author wrote. */
  parseOther(text: string, isAuthors = false): Value {
    const { locale, dateOrder, decimal } = this.options;
    const shown = new Evidence([text]).notation({
      ...(locale && notationOfLocale(locale)),
      ...(dateOrder && { dateOrder }),
      ...(decimal && { decimal }),
    });
    return parseValue(text, isAuthors && PLAIN_FRACTION.test(text) ? { decimal: 'point' } : shown);
  }

  /** Whether the file holds the cell as a number, which is then written here with a point. */
  private isTyped(index: number, text: string): boolean {
    const { numbers, columns, textNumbers } = this.table;
    return (
      numbers === 'typed' &&
      /^-?\d+\.\d+(\D*|e[+-]?\d+)$/i.test(text) &&
      !textNumbers?.get(columnKey(columns[index] ?? ''))?.has(text)
    );
  }

  private *written(indexes: number[]): Generator<string> {
    for (const { cells } of this.table.rows)
      for (const index of indexes) if (cells[index] && !this.isTyped(index, cells[index])) yield cells[index];
  }

  /** What a column's cells show of their notation. */
  evidenceOf(index: number): Evidence {
    const known = this.evidence.get(index) ?? new Evidence(this.written([index]));
    this.evidence.set(index, known);
    return known;
  }

  private notationOfFile(text: string): Notation {
    const { table, options } = this;
    const file = (this.ofFile ??= new Evidence(this.written([...table.columns.keys()])));
    // A run's own file may lack the rows that showed another notation than the locale's.
    const usual = options.locale && table.enteredBefore === undefined ? notationOfLocale(options.locale) : {};
    if (table.numbers === 'point-unless-shown' && PLAIN_FRACTION.test(plainText(text)) && !file.hasDottedDates)
      usual.decimal ??= 'point';
    const notation = file.notation(usual);
    const ofSeparator = table.numbers === 'point-unless-shown' ? 'point' : 'comma';
    const isTooSlight = file.decimals.size > 0 && file.isSlight && notation.decimal !== (usual.decimal ?? ofSeparator);
    return isTooSlight ? { ...notation, decimal: undefined } : notation;
  }
}
