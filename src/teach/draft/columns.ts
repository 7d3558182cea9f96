// Puts columns in place of the values that came from the first row.
import path from 'node:path';
import { similarity } from '../../contract/similarity.js';
import { mapStrings, quote } from '../../contract/text.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { literal } from '../../flow/file/template.js';
import { answerIn } from '../../language/value.js';
import { conversionOf, type Column, type Conversion } from './formats.js';
import { wholeWords } from './proof.js';
import { fieldsOf, type DraftStep, type EnteredField, type Predicate, type Subject } from './step.js';
import { targetTitle } from './title.js';

export interface Rows {
  columns: Column[];
  notation: NotationOptions;
  /** Where a flow looks for a file that a cell names. */
  folders: string[];
}

export interface Tie {
  field: EnteredField;
  column: string;
  template: string;
}

interface Match {
  field: EnteredField;
  column: Column;
  conversion: Conversion;
  likeness: number;
}

/** How like a field's label a header must be to count as meant for it. */
const ALIKE = 0.5;
/** A shorter cell turns up inside other text by chance. */
const SHORTEST_PART = 3;

const firstCell = ({ cells }: Column): string => cells[0] ?? '';
const placeholder = ({ name }: Column, format?: string): string => `{{${name}${format ? ` | ${format}` : ''}}}`;

function candidatesFor(field: EnteredField, rows: Rows): Match[] {
  return rows.columns.flatMap((column) => {
    const conversion = conversionOf(field, column, rows.notation);
    const likeness = similarity(column.name, field.target.name ?? '');
    // An empty field, or one that was left alone, agrees with a cell by chance.
    const needsName =
      field.untouched ||
      !firstCell(column) ||
      (field.kind === 'checkbox' && !column.cells.every((cell) => answerIn(cell) !== undefined));
    return conversion && (!needsName || likeness >= ALIKE) ? [{ field, column, conversion, likeness }] : [];
  });
}

/** Turns steps with values into steps with templates, and keeps track of the columns that it used. */
export class Templater {
  readonly notation: NotationOptions = {};
  private readonly used = new Set<Column>();
  private readonly matches = new Map<EnteredField, Match>();

  constructor(
    private readonly rows: Rows,
    private readonly doubts: string[],
  ) {}

  apply(steps: DraftStep[]): DraftStep[] {
    this.match(steps.flatMap(fieldsOf).filter(({ secret }) => !secret));
    return steps.flatMap((step) => this.step(step) ?? []);
  }

  get ties(): Tie[] {
    return [...this.matches.values()].map(({ field, column, conversion }) => ({
      field,
      column: column.name,
      template: placeholder(column, conversion.format),
    }));
  }

  get unused(): string[] {
    return this.rows.columns.filter((column) => !this.used.has(column)).map(({ name }) => name);
  }

  /** A URL with columns in place of the parts of its path and query that are cells. */
  url(url: string): string {
    const [, site = '', rest = ''] = /^(\w+:\/\/[^/]*)?(.*)$/s.exec(url) ?? [];
    return (
      site +
      rest.replace(/[^/?&=#]+|./gs, (part, at: number) => {
        const isCell = (column: Column): boolean =>
          [
            encodeURIComponent(firstCell(column)),
            encodeURIComponent(firstCell(column)).replaceAll('%20', '+'),
          ].includes(part);
        const column = rest[at + part.length] === '=' ? undefined : this.rows.columns.find(isCell);
        return column && (part.length >= SHORTEST_PART || !this.used.has(column)) ? this.use(column) : literal(part);
      })
    );
  }

  /** The likeliest pairs go first, and a column serves a second field only where that has no other. */
  private match(fields: EnteredField[]): void {
    const score = ({ likeness, conversion, field }: Match): number =>
      (likeness >= ALIKE ? 10 * likeness : likeness) + conversion.certainty - (field.untouched ? 2 : 0);
    const all = fields.flatMap((field) => candidatesFor(field, this.rows)).sort((a, b) => score(b) - score(a));
    for (const mayShare of [false, true]) {
      for (const match of all) {
        const { field, column, likeness, conversion } = match;
        const isTelling =
          !field.untouched &&
          field.kind !== 'checkbox' &&
          (likeness >= ALIKE || firstCell(column).length >= SHORTEST_PART);
        if (this.matches.has(field) || (this.used.has(column) && !(mayShare && isTelling))) continue;
        this.matches.set(field, match);
        this.used.add(column);
        for (const [key, value] of Object.entries(conversion.notation ?? {}))
          if (value) Object.assign(this.notation, { [key]: value as string });
        const rival = all.find((other) => other.field === field && !this.used.has(other.column));
        const doubt =
          conversion.doubt ??
          (rival && likeness < ALIKE && `${quote(rival.column.name)} has the same value in the first row`);
        if (doubt)
          this.doubts.push(
            `${targetTitle(field.target)} is filled from the column ${quote(column.name)}, but ${doubt}.`,
          );
      }
    }
  }

  private use(column: Column, format?: string): string {
    this.used.add(column);
    return placeholder(column, format);
  }

  /** Text with columns in place of the cells that stand in it as whole words. */
  private text(text: string): string {
    const whole = this.rows.columns.find((column) => text !== '' && firstCell(column) === text);
    if (whole) return this.use(whole);
    const longest = this.rows.columns
      .filter(
        (column) =>
          firstCell(column).length >= SHORTEST_PART &&
          text.includes(firstCell(column)) &&
          wholeWords(firstCell(column)).test(text),
      )
      .toSorted((a, b) => firstCell(b).length - firstCell(a).length)[0];
    if (!longest) return literal(text);
    return text
      .split(wholeWords(firstCell(longest)))
      .map((part) => this.text(part))
      .join(this.use(longest));
  }

  private subject<T extends Subject>(subject: T, isField = false): T {
    const { target, withins = [] } = subject;
    const isCell = (text: string): boolean => this.rows.columns.some((column) => firstCell(column) === text);
    const cellInRow = withins
      .filter((text) => isCell(text) && text !== target.name)
      .toSorted((a, b) => b.length - a.length)[0];
    const within = cellInRow ?? target.within;
    // A label or a button that merely has a cell's word in it, such as "Save draft", is the same for every row.
    const isSpecific = (name: string): boolean =>
      this.rows.columns.some(
        (column) =>
          name.includes(firstCell(column)) && (name === firstCell(column) || /[\d\s@]/.test(firstCell(column))),
      );
    const name = target.name && (!isField && isSpecific(target.name) ? this.text(target.name) : literal(target.name));
    const places = mapStrings({ name_contains: target.name_contains, within }, (text) => this.text(text));
    return { ...subject, target: { ...target, name, ...places } };
  }

  private field(field: EnteredField): EnteredField[] {
    const match = this.matches.get(field);
    const named = this.subject(field, true);
    if (field.kind === 'option') {
      const name = match ? placeholder(match.column) : named.target.name;
      return field.untouched && !match ? [] : [{ ...named, target: { ...named.target, name }, values: ['true'] }];
    }
    if (match) return [{ ...named, values: [placeholder(match.column, match.conversion.format)] }];
    if (field.untouched) return [];
    const values = field.values.map((value) =>
      field.kind === 'text' && value.length >= SHORTEST_PART ? this.text(value) : literal(value),
    );
    if (!field.secret && this.rows.columns.length > 0 && !values.some((value) => value.includes('{{'))) {
      this.doubts.push(
        `${targetTitle(field.target)} matches no column, so every row gets ${values.map(quote).join(', ')}.`,
      );
    }
    return [{ ...named, values }];
  }

  /** A cell names a file from a folder that the flow looks in, or else from one that the flow spells out. */
  private file(file: string): { template: string; column?: Column } {
    const ending = (column: Column): string => path.normalize(firstCell(column));
    const column = this.rows.columns.find(
      (one) => firstCell(one) && (file === ending(one) || file.endsWith(path.sep + ending(one))),
    );
    if (!column) return { template: path.join(literal(path.dirname(file)), this.text(path.basename(file))) };
    const isFound = this.rows.folders.some((folder) => path.join(folder, ending(column)) === file);
    const folder = isFound ? '' : file.slice(0, -ending(column).length);
    return { template: literal(folder) + this.use(column), column };
  }

  private predicates(predicates: Predicate[]): Predicate[] {
    return mapStrings(predicates, (text, key) => (/^(role|state|nth|column)$/.test(key) ? text : this.text(text)));
  }

  private step(step: DraftStep): DraftStep | undefined {
    const dialog = typeof step.dialog === 'object' ? { accept: this.text(step.dialog.accept) } : step.dialog;
    switch (step.action) {
      case 'fill': {
        const fields = step.fields.flatMap((field) => this.field(field));
        // A list may have no empty option.
        const lacksChoice = (field: EnteredField): boolean =>
          /^(choice|option)/.test(field.kind) && Boolean(this.matches.get(field)?.column.cells.includes(''));
        const empty = step.fields.some(lacksChoice) ? 'keep' : undefined;
        return fields.length > 0 ? { ...step, dialog, fields, empty } : undefined;
      }
      case 'type':
        return { ...step, dialog, field: this.field(step.field)[0] as EnteredField };
      case 'navigate':
        return { ...step, dialog, to: typeof step.to === 'string' ? this.url(step.to) : step.to };
      case 'expect':
        return { ...step, predicates: this.predicates(step.predicates) };
      case 'ask':
        return { ...step, message: this.text(step.message), until: step.until && this.predicates(step.until) };
      case 'upload': {
        const files = step.files.map((file) => this.file(file));
        const column = files.length === 1 ? files[0]?.column : undefined;
        const empty = column?.cells.includes('') ? 'keep' : undefined;
        return {
          ...step,
          dialog,
          empty,
          on: this.subject(step.on, true),
          files: files.map(({ template }) => template),
        };
      }
      case 'download':
        return { ...step, dialog, on: this.subject(step.on), as: step.as && this.text(step.as) };
      case 'raw':
      case 'close_tab':
        return step;
      default:
        return step.on ? { ...step, dialog, on: this.subject(step.on) } : { ...step, dialog };
    }
  }
}
