// Line items: several lines of one form that came from several rows become `group_by`, with `lines` or `each`.
import { hasWord } from '../../language/words.js';
import { conversionOf, type SiteNotation } from './formats.js';
import { NONE, type Asker } from './questions.js';
import { cellIn, columnAnswer, columnNamed, firstCell, type Column, type Rows } from './rows.js';
import {
  entriesOf,
  fieldsOf,
  sameTarget,
  subjectOf,
  type Block,
  type DraftStep,
  type EnteredField,
  type Subject,
} from './step.js';

export interface Grouped {
  steps: DraftStep[];
  groupBy?: Column;
}

/** What was entered for each line, in order. */
type Lines = EnteredField[][];

const EACH: Block = { each: true };

const plainEntries = (step: DraftStep): EnteredField[] => entriesOf(step).filter(({ secret }) => !secret);
const isSameStep = (one?: DraftStep, other?: DraftStep): boolean =>
  !!one && one.action === other?.action && sameTarget(subjectOf(one)?.target, subjectOf(other)?.target);
const rowsWithFirst = ({ cells }: Column): number[] => [...cells.keys()].filter((row) => cells[row] === cells[0]);

export class LineItems {
  constructor(
    private readonly rows: Rows,
    private readonly site: SiteNotation,
    private readonly asker: Asker,
    private readonly doubts: string[],
  ) {}

  fold(steps: DraftStep[]): Grouped {
    return this.ofTable(steps) ?? this.ofRounds(steps) ?? { steps };
  }

  private fits(field: EnteredField, column: Column, row: number): boolean {
    return conversionOf(field, cellIn(this.rows, column, row), this.site) !== undefined;
  }

  private score(line: EnteredField[], row: number): number {
    return line.filter((field) => this.rows.columns.some((column) => this.fits(field, column, row))).length;
  }

  /** The row that each line came from. Undefined unless every line has a different row. */
  private rowsOf(lines: Lines): number[] | undefined {
    const all = [...(this.rows.columns[0]?.cells.keys() ?? [])];
    // A record's lines are usually consecutive rows. Also consider rows that share a cell with the first.
    const related = all.filter((row) => this.rows.columns.some(({ cells }) => cells[0] && cells[row] === cells[0]));
    const near = [...new Set([...all.slice(0, lines.length), ...related.slice(0, 200)])];
    const shared = (row: number): number => this.rows.columns.filter(({ cells }) => cells[row] === cells[0]).length;
    const taken = [0];
    for (const line of lines.slice(1)) {
      const [best] = near
        .filter((row) => !taken.includes(row))
        .map((row) => ({ row, score: this.score(line, row) }))
        .sort((a, b) => b.score - a.score || shared(b.row) - shared(a.row));
      if (!best?.score || best.score < this.score(line, 0)) return undefined;
      taken.push(best.row);
    }
    return taken;
  }

  /** The `group_by` column. Null if each row is a record of its own. `others` are the fields outside the lines. */
  private groupColumn(lines: Lines, rows: number[], others: EnteredField[]): Column | null | undefined {
    const isIn = (fields: EnteredField[], column: Column): boolean => fields.some((one) => this.fits(one, column, 0));
    const outside = this.rows.columns.filter((column) => isIn(others, column));
    const isWhole = (group: Column): boolean =>
      outside.every(({ cells }) =>
        cells.every((cell, row) => ['', cells[group.cells.indexOf(group.cells[row] ?? '')]].includes(cell)),
      );
    const groups = ({ cells }: Column): number => new Set(cells).size;
    const candidates = this.rows.columns
      .filter((column) => firstCell(column) && rows.every((row) => column.cells[row] === firstCell(column)))
      .filter((column) => outside.includes(column) || !isIn(lines[0] ?? [], column))
      .filter((column) => lines.length > 1 || (groups(column) < column.cells.length && isWhole(column)))
      // Prefer the finest grouping, which can't put a line on the wrong record, then a column that no field uses.
      .sort((a, b) => groups(b) - groups(a) || Number(outside.includes(a)) - Number(outside.includes(b)));
    const [best, next] = candidates;
    if (!best && lines.length === 1) return null;
    const isSure = best && lines.length > 1 && (!next || outside.includes(next) || groups(next) < groups(best));
    const answers = (best ? candidates : this.rows.columns).map(columnAnswer);
    if (lines.length === 1) answers.push(NONE);
    const answer =
      isSure && !this.asker.answers.group
        ? columnAnswer(best)
        : this.asker.ask({ id: 'group', kind: 'group_column', answers });
    if (answer?.kind === 'none') return null;
    const column = answer?.kind === 'column' ? columnNamed(this.rows.columns, answer.column) : best;
    if (column && rowsWithFirst(column).length > lines.length) {
      const counts = `${rowsWithFirst(column).length} rows, and ${lines.length} of them were entered`;
      this.doubts.push(`The first record has ${counts}. Add the other lines on the site yourself.`);
    }
    return column;
  }

  /** A form with a line for each item. */
  private ofTable(steps: DraftStep[]): Grouped | undefined {
    const group = steps.flatMap(plainEntries).find(({ line }) => line)?.line?.group;
    const isLine = ({ line }: EnteredField): boolean => group !== undefined && line?.group === group;
    const entered = steps.flatMap(plainEntries).filter(isLine);
    const indexes = [...new Set(entered.map(({ line }) => line?.index))];
    const lines = indexes.map((index) => entered.filter(({ line }) => line?.index === index));
    // If the field's table row shows a cell of ours, it is an existing record in an editable grid, and no line item.
    const isOwnRow = ({ withins = [] }: EnteredField): boolean =>
      withins.some((text) => this.rows.columns.some((column) => firstCell(column) === text));
    const rows = lines.length > 0 && !entered.some(isOwnRow) ? this.rowsOf(lines) : undefined;
    const others = steps.flatMap(plainEntries).filter((field) => !isLine(field));
    const groupBy = rows && this.groupColumn(lines, rows, others);
    if (!rows || groupBy === null) return undefined;

    const offered = steps.flatMap(fieldsOf).filter((one) => isLine(one) && one.line?.index === indexes[0]);
    const names = [...new Set([...entered, ...offered].map(({ line }) => line?.name))];
    const fields = names.map((name): EnteredField => {
      const samples = lines.flatMap((line, at) =>
        line.filter((one) => one.line?.name === name).map((field) => ({ field, row: rows[at] ?? 0 })),
      );
      const fits = this.rows.columns.filter((column) =>
        samples.every(({ field, row }) => this.fits(field, column, row)),
      );
      const { field, row } = samples[0] ?? { field: offered.find(({ line }) => line?.name === name) as EnteredField };
      return { ...field, target: { name }, row, fits: fits.map((column) => column.name) };
    });
    const hasLines = (step: DraftStep): boolean => plainEntries(step).some(isLine);
    const first = steps.findIndex(hasLines);
    const adding = this.addingClick(steps, first, steps.findLastIndex(hasLines), entered[0]?.line?.add);
    const add = (adding && subjectOf(adding)) ?? entered[0]?.line?.add;
    if (!add) this.doubts.push('No line was added, so a record can have only as many lines as the form comes with.');
    return {
      groupBy,
      steps: steps.flatMap((step, index): DraftStep[] => {
        if (isSameStep(step, adding)) return [];
        if (step.action !== 'fill') return [step];
        const rest = step.fields.filter((field) => !isLine(field));
        const kept = rest.length > 0 ? [{ ...step, fields: rest }] : [];
        return index === first ? [...kept, { ...step, id: `${step.id}:lines`, action: 'lines', fields, add }] : kept;
      }),
    };
  }

  /** The click that adds a line. It stays on the page, and comes between two lines or just before the first. */
  private addingClick(steps: DraftStep[], first: number, last: number, seen?: Subject): DraftStep | undefined {
    const stays = (step: DraftStep): boolean =>
      step.action === 'click' && (step.ledTo ?? step.url).split('#')[0] === step.url.split('#')[0];
    const between = steps.slice(first, last).findLast(stays);
    const before = steps.slice(0, first).findLast((step) => plainEntries(step).length > 0 || step.action !== 'fill');
    const target = before && stays(before) ? subjectOf(before)?.target : undefined;
    const isRepeated = steps.filter((step) => isSameStep(step, before)).length > 1;
    const adds = target && (isRepeated || sameTarget(target, seen?.target) || hasWord('commitVerb', target.name ?? ''));
    return between ?? (adds ? before : undefined);
  }

  /** The same fields, filled and added for one item after another, as in a dialog. */
  private ofRounds(steps: DraftStep[]): Grouped | undefined {
    for (const [start, step] of steps.entries()) {
      const [lead] = plainEntries(step);
      const starts = [...steps.keys()].filter(
        (index) =>
          lead && plainEntries(steps[index] as DraftStep).some(({ target }) => sameTarget(target, lead.target)),
      );
      const [, second] = starts;
      if (starts[0] !== start || second === undefined) continue;
      // Count the steps that precede the fields in every round, such as a click that opens the dialog.
      let opening = 0;
      while (start + opening + 2 < second && isSameStep(steps[start - opening - 1], steps[second - opening - 1]))
        opening++;
      const body = steps.slice(start - opening, second - opening);
      const lastStart = starts.at(-1) as number;
      const closing = body.slice(opening).filter((one) => fieldsOf(one).length === 0);
      let end = lastStart + 1;
      for (const one of closing) end = steps.findIndex((other, at) => at >= end && isSameStep(one, other)) + 1 || end;
      const lines = starts.map((at, index) => steps.slice(at, starts[index + 1] ?? end).flatMap(plainEntries));
      const others = [...steps.slice(0, start), ...steps.slice(end)].flatMap(plainEntries);
      // With no fields outside the rounds, each round is a whole job and not a line.
      const rows = others.length > 0 ? this.rowsOf(lines) : undefined;
      const shares = (row: number): boolean =>
        others.every((field) => this.score([field], row) >= this.score([field], 0));
      const hasGroup = rows && this.rows.columns.some(({ cells }) => rows.every((row) => cells[row] === cells[0]));
      if (!rows || !(hasGroup || rows.every(shares))) continue;
      const groupBy = this.groupColumn(lines, rows, others) ?? undefined;
      const each = body.map((one) => ({ ...one, block: EACH }));
      return { groupBy, steps: [...steps.slice(0, start - opening), ...each, ...steps.slice(end)] };
    }
    return undefined;
  }
}
