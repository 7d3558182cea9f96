// Ties each field to the column that fills it. Where that is uncertain, it asks.
import { similarity } from '../../contract/similarity.js';
import { literal } from '../../flow/file/template.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { answerIn, parseValue } from '../../language/value.js';
import { conversionOf, formatted, plainConversion, type Conversion, type SiteNotation } from './formats.js';
import { NONE, type Answer, type Asker } from './questions.js';
import { cellIn, columnAnswer, columnNamed, firstCell, today, type Column, type Rows } from './rows.js';
import type { EnteredField } from './step.js';
import { fieldLabel } from './title.js';
import { fixedText, isTelling, standsIn } from './words.js';

export interface Tie {
  field: EnteredField;
  column: string;
  template: string;
}

interface Candidate {
  field: EnteredField;
  column: Column;
  conversion: Conversion;
  likeness: number;
}

/** The least similarity at which a header counts as naming a field. */
export const ALIKE = 0.5;
const CHRISTMAS = parseValue('2027-12-25');

const likenessOf = (field: EnteredField, { name }: Column): number => similarity(name, fieldLabel(field));
const isAnswers = ({ cells }: Column): boolean => cells.every((cell) => answerIn(cell) !== undefined);
export const isChoice = ({ kind }: EnteredField): boolean => kind === 'choice' || kind === 'option';

export class Ties {
  /** Options for reading the rows that were ambiguous, and that the entered values settle. */
  readonly notation: NotationOptions = {};
  readonly used = new Set<Column>();
  private readonly tied = new Map<EnteredField, Tie>();
  private readonly candidates: Candidate[] = [];
  private readonly untouched: EnteredField[] = [];

  constructor(
    private readonly rows: Rows,
    private readonly site: SiteNotation,
    private readonly asker: Asker,
  ) {}

  get all(): Tie[] {
    return [...this.tied.values()];
  }

  get unused(): Column[] {
    return this.rows.columns.filter((column) => !this.used.has(column) && column.cells.some(Boolean));
  }

  of(field: EnteredField): Tie | undefined {
    return this.tied.get(field);
  }

  use(column: Column, format?: string): string {
    this.used.add(column);
    return `{{${column.name}${format ? ` | ${format}` : ''}}}`;
  }

  /** `fields`: each with the columns that were known when it was filled. */
  match(fields: [EnteredField, Column[]][]): void {
    const open = fields.filter(([field, columns]) => !this.takeAnswer(field, columns));
    this.untouched.push(...open.flatMap(([field]) => (field.untouched || !field.values[0] ? field : [])));
    const all = open.flatMap(([field, columns]) => columns.flatMap((column) => this.candidate(field, column) ?? []));
    this.candidates.push(...all);
    all.sort((a, b) => b.likeness - a.likeness || Number(!!a.field.untouched) - Number(!!b.field.untouched));
    const isFree = ({ field, column }: Candidate): boolean => !this.tied.has(field) && !this.used.has(column);

    const named = all.filter(({ likeness }) => likeness >= ALIKE);
    for (const one of named) if (isFree(one) && !one.field.untouched) this.take(one);
    // An untouched field can equal a cell by chance, so it is tied only by name. For a common value such as 1 that
    // happens now, and for any other after the entered fields have had their turn.
    for (const one of named) if (isFree(one) && !isTelling(firstCell(one.column))) this.take(one);
    const entered = all.filter(({ field, column }) => !field.untouched && cellIn(this.rows, column, field.row).text);
    const isTold = ({ field, column }: Candidate): boolean => field.kind !== 'checkbox' && isTelling(firstCell(column));
    for (const one of entered) {
      const rivals = entered.filter((other) => other !== one && isFree(other));
      const isContested = rivals.some(
        ({ field, column }) => field === one.field || (column === one.column && !isTold(one)),
      );
      if (isFree(one) && !isContested) this.take(one);
    }
    for (const one of named) if (isFree(one)) this.take(one);
    // A column may fill a second field if it is named for it, or is that field's only match.
    for (const one of entered) {
      const isOnly = !entered.some((other) => other !== one && other.field === one.field);
      const isMeant = one.likeness >= ALIKE && one.field.kind !== 'checkbox';
      if (!this.tied.has(one.field) && (isMeant || (isOnly && isTold(one)))) this.take(one);
    }
  }

  /** Asks where the value of a field that no column fills comes from. `template` is what the flow has for it. */
  askAboutValue(field: EnteredField, template: string): void {
    const value = field.values.join(', ');
    const fitting = this.candidates.filter((one) => one.field === field).map(({ column }) => column);
    const isTyped = !isChoice(field) && field.kind !== 'checkbox' && field.kind !== 'choices';
    const rest = fixedText(template);
    const longer = this.rows.columns.filter(
      (column) => isTyped && rest === value && firstCell(column).toLowerCase().includes(value.toLowerCase()),
    );
    const spare = this.unused.filter(
      (column) => firstCell(column) && (field.kind !== 'checkbox' || new Set(column.cells).size <= 2),
    );
    // A typed number may have been calculated, or be today's date.
    const mayVary = fitting.length + longer.length + spare.length > 0 || (isTyped && /\d/.test(rest));
    if (!field.id || !mayVary || !/[\p{L}\p{N}]/u.test(rest)) return;
    const byLikeness = (columns: Column[]): Column[] =>
      columns.toSorted((a, b) => likenessOf(field, b) - likenessOf(field, a));
    const likely = [...new Set([...fitting, ...longer, ...byLikeness(spare)])];
    const others = byLikeness(this.rows.columns.filter((column) => !likely.includes(column)));
    const isToday = conversionOf(field, cellIn(this.rows, today()), this.site) !== undefined;
    const answers: Answer[] = [
      ...(isToday ? [{ kind: 'today' } as const] : []),
      ...likely.map(columnAnswer),
      { kind: 'constant' },
      NONE,
      ...others.map(columnAnswer),
    ];
    this.asker.ask({ id: field.id, kind: 'value_source', field: fieldLabel(field), value, answers });
  }

  /**
   * Asks about unused columns. `mayNameRecord`: the job edits a record that no column names. `cameUp`: the text that
   * appeared on the form.
   */
  askAboutUnused(mayNameRecord: boolean, cameUp: string[]): void {
    const free = this.untouched.filter((field) => field.id && !this.tied.has(field));
    for (const column of this.unused) {
      const agrees = (field: EnteredField): boolean =>
        this.candidates.some((one) => one.field === field && one.column === column);
      const score = (field: EnteredField): number => likenessOf(field, column) + (agrees(field) ? ALIKE : 0);
      const fields = free.toSorted((a, b) => score(b) - score(a));
      // The cell showed up on the form, so it may have been picked in a way that was not recorded.
      const gotThere = isTelling(firstCell(column)) && cameUp.some((line) => standsIn(line, firstCell(column)));
      // The person saw the cell and did not enter it, so assume it is not needed. An empty cell shows no such thing.
      const isSpare =
        firstCell(column) && !mayNameRecord && !gotThere && !fields.some((field) => score(field) >= ALIKE);
      const answers = fields.map((field): Answer => ({ kind: 'field', id: field.id ?? '', label: fieldLabel(field) }));
      this.asker.ask({
        id: `column:${column.name}`,
        kind: 'unused_column',
        column: column.name,
        sample: column.cells.find(Boolean) ?? '',
        answers: isSpare ? [NONE, ...answers] : [...answers, NONE],
        assumed: isSpare ? NONE : undefined,
      });
    }
  }

  private candidate(field: EnteredField, column: Column): Candidate | undefined {
    if (field.fits?.includes(column.name) === false) return undefined;
    const likeness = likenessOf(field, column);
    if (field.kind === 'checkbox' && likeness < ALIKE && !isAnswers(column)) return undefined;
    const cell = cellIn(this.rows, column, field.row);
    // The field was left alone because its cell is empty.
    const conversion =
      field.untouched && !cell.text && likeness >= ALIKE
        ? plainConversion(field, cell, this.site)
        : conversionOf(field, cell, this.site);
    return conversion && { field, column, conversion, likeness };
  }

  /** Applies any answer that was given about the field, and returns whether there was one. */
  private takeAnswer(field: EnteredField, columns: Column[]): boolean {
    const { answers } = this.asker;
    const answer = answers[field.id ?? ''];
    const sentHere = columns.find(({ name }) => {
      const given = answers[`column:${name}`];
      return given?.kind === 'field' && given.id === field.id;
    });
    const named = answer?.kind === 'column' ? columnNamed(columns, answer.column) : undefined;
    const answered = answer?.kind === 'today' ? today() : named;
    const column = answer ? answered : sentHere;
    if (!column) return answer !== undefined;
    const cell = cellIn(this.rows, column, field.row);
    const conversion = conversionOf(field, cell, this.site) ?? plainConversion(field, cell, this.site);
    this.take({ field, column, conversion, likeness: 1 });
    return true;
  }

  private take({ field, column, conversion: likeliest }: Candidate): void {
    const { format, before = '', after = '', notation = {} } = this.chosen(field, likeliest);
    for (const [key, value] of Object.entries(notation))
      if (value) Object.assign(this.notation, { [key]: value as string });
    const template = literal(before) + this.use(column, format) + literal(after);
    this.tied.set(field, { field, column: column.name, template });
  }

  private chosen(field: EnteredField, conversion: Conversion): Conversion {
    if (!conversion.rival || !field.id) return conversion;
    const both = [conversion, conversion.rival];
    const answer = this.asker.ask({
      id: `${field.id}:format`,
      kind: 'date_format',
      field: fieldLabel(field),
      value: field.values.join(),
      answers: both.map(({ format = '' }) => ({ kind: 'format', format, sample: formatted(format, CHRISTMAS) })),
    });
    return both.find(({ format }) => answer?.kind === 'format' && format === answer.format) ?? conversion;
  }
}
