import { quote } from '../contract/text.js';
import { Evidence, parseValue, type Value } from '../language/value.js';
import { columnKey } from './flow.js';
import type { Table } from './rows/table.js';
import { Notation, type NotationOptions } from './values/notation.js';

/** What the rows of a run have in common. */
export class Columns {
  private readonly indexes: Map<string, number>;
  private readonly notations = new Map<number | undefined, Notation>();
  private readonly shown = new Map<number | undefined, Evidence['notation']>();
  private readonly warnedOf = new Set<Notation>();

  constructor(
    readonly table: Table,
    private readonly options: NotationOptions & { onWarning?: (message: string) => void },
  ) {
    this.indexes = new Map(table.columns.map((name, index) => [columnKey(name), index]));
  }

  indexOf(name: string): number | undefined {
    return this.indexes.get(columnKey(name));
  }

  *valuesOf(name: string): Generator<string> {
    const index = this.indexOf(name);
    if (index !== undefined) for (const { cells } of this.table.rows) yield cells[index] ?? '';
  }

  parse(name: string, text: string): Value {
    const index = this.indexOf(name);
    const shown = this.shown.get(index) ?? new Evidence(this.valuesOf(name)).notation;
    this.shown.set(index, shown);
    const { dateOrder = shown.dateOrder, decimal = shown.decimal } = this.options;
    const isPlain = this.table.numbers !== 'unsure' && !decimal && /^-?\d+\.\d+$/.test(text);
    return parseValue(text, { ...shown, dateOrder, decimal: isPlain ? 'point' : decimal });
  }

  notationOf(name = ''): Notation {
    const index = this.indexOf(name);
    let notation = this.notations.get(index);
    if (!notation) {
      notation = new Notation(this.options, this.valuesOf(name), this.table);
      this.notations.set(index, notation);
    }
    return notation;
  }

  /** A cell as this kind of field takes it. Only the page can tell the kind, so this is where a doubt about dates shows. */
  forField(name: string | undefined, text: string, kind: string): string {
    const warning = this.dateWarning(name, kind);
    if (warning) this.options.onWarning?.(warning);
    return this.notationOf(name).forField(text, kind);
  }

  /** Once for each column whose dates this kind of field could take for other days. */
  dateWarning(name: string | undefined, kind: string): string | undefined {
    const notation = this.notationOf(name);
    const date = notation.ambiguousDate;
    if (!date || !kind.startsWith('text') || notation.convertsDate(date, kind) || this.warnedOf.has(notation)) return;
    this.warnedOf.add(notation);
    const remedy =
      kind === 'text'
        ? `--date-order alone cannot change that, as the field's format is not known: write it in the flow, such as {{${name} | mm/dd/yyyy}}.`
        : 'Give --date-order dmy or --date-order mdy.';
    return `Dates in ${quote(name ?? '')}, such as ${date}, are typed as they are, and the site may swap day and month. ${remedy}`;
  }
}
