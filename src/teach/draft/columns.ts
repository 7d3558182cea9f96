// Puts columns in place of the values that came from the first row.
import path from 'node:path';
import { mapStrings } from '../../contract/text.js';
import { literal } from '../../flow/file/template.js';
import type { SiteNotation } from './formats.js';
import type { Asker } from './questions.js';
import { inOwnRecord, type Located, type Surroundings } from './records.js';
import { firstCell, type Column, type Rows } from './rows.js';
import {
  fieldsOf,
  subjectOf,
  submits,
  type DraftStep,
  type EnteredField,
  type Predicate,
  type Subject,
} from './step.js';
import { isChoice, Ties } from './ties.js';
import { isTelling, standsIn, wholeWords } from './words.js';

const NOT_TEXT = new Set(['role', 'state', 'nth', 'column']);

const isEntered = ({ untouched, secret }: EnteredField): boolean => !untouched && !secret;

/** Whether the field was prefilled with text, as it is when an existing record is edited. */
const heldText = ({ kind, offered = [] }: EnteredField): boolean =>
  kind === 'text' && /\p{L}|[1-9].*\d/u.test(offered.join());

/** The lines of text that appeared on the saved form while it was being filled in. */
function textThatCameUp(steps: DraftStep[]): string[] {
  const sent = steps.findLastIndex(({ commit }) => commit);
  const opened = steps.findLastIndex((step, at) => at < sent && (step.ledTo ?? step.action === 'navigate'));
  const earlier = steps
    .slice(0, opened + 1)
    .flatMap(({ view, shown = [] }) => [view?.text, ...shown.map(({ text }) => text)]);
  const known = earlier.join('\n');
  return known ? (steps[sent]?.textBefore?.split('\n') ?? []).filter((line) => !known.includes(line)) : [];
}

/** Turns steps with values into steps with templates. */
export class Templater {
  readonly ties: Ties;
  /** The column that said which record to open. */
  key: Column | undefined;
  /** The columns of the rows, followed by the values that steps have read so far. */
  private columns: Column[];
  /** A step has opened the row's own record, so later forms edit that record. */
  private isInRecord = false;
  /** A form with a cell in it was submitted. That may have been a search, or the first page of a wizard. */
  private mayBeInRecord = false;
  /** A form with a cell in it led to another page and wrote nothing. */
  private hasSearched = false;
  private hasChangedText = false;
  private editsUnknownRecord = false;
  private readonly loose: [EnteredField, string][] = [];

  constructor(
    private readonly rows: Rows,
    site: SiteNotation,
    private readonly asker: Asker,
  ) {
    this.ties = new Ties(rows, site, asker);
    this.columns = rows.columns;
  }

  /** Whether the job creates records, rather than editing existing ones. */
  get makesRecords(): boolean {
    return !this.isInRecord && !this.hasSearched && !this.hasChangedText;
  }

  /** `url` is where the steps start. */
  apply(steps: DraftStep[], url?: string): DraftStep[] {
    let known = this.columns;
    const columnsAt = steps.map((step) => {
      if (step.action === 'read') known = [...known, { name: step.as, cells: [step.value] }];
      return known;
    });
    this.ties.match(
      steps.flatMap((step, index) =>
        fieldsOf(step)
          .filter(({ secret, kind }) => !secret && kind !== 'secret')
          .map((field): [EnteredField, Column[]] => [field, columnsAt[index] ?? []]),
      ),
    );
    this.isInRecord = url !== undefined && this.url(url) !== literal(url);
    return steps.flatMap((step, index) => {
      const around = this.surroundings(steps, index);
      const templated = this.step(step, around);
      this.hasSearched ||= Boolean(step.ledTo) && !step.wrote && around.earlier.length > 0;
      this.mayBeInRecord ||= submits(step) && around.earlier.length > 0;
      this.columns = columnsAt[index] ?? [];
      return templated;
    });
  }

  /** Asks about the values and columns that were not tied. Call it after `apply`, since any step may use a column. */
  askAboutRest(steps: DraftStep[]): void {
    for (const [field, template] of this.loose) this.ties.askAboutValue(field, template);
    // Answers to these questions may use up a column, so unused columns are asked about after them.
    const isWaiting = this.asker.questions.some(({ kind }) => kind === 'value_source' || kind === 'which_record');
    if (!isWaiting && !this.rows.isListed) this.ties.askAboutUnused(this.editsUnknownRecord, textThatCameUp(steps));
  }

  /** A URL with columns in place of the parts of its path and query that are cells. */
  url(url: string): string {
    const [, site = '', rest = ''] = /^(\w+:\/\/[^/]*)?(.*)$/s.exec(url) ?? [];
    return (
      site +
      rest.replace(/[^/?&=#]+|./gs, (part, at: number) => {
        const isCell = (column: Column): boolean => {
          const escaped = encodeURIComponent(firstCell(column).toWellFormed());
          return part === escaped || part === escaped.replaceAll('%20', '+') || part === firstCell(column);
        };
        const column = rest[at + part.length] === '=' ? undefined : this.columns.find(isCell);
        // A part can equal a cell by chance, as /new in a form's address and the status "new" do.
        const isSpecific = isTelling(part) && (/[\d%@]/.test(part) || rest[at - 1] === '=');
        const isEnteredToo = this.ties.all.some((tie) => tie.column === column?.name);
        const isMeant = column && (isSpecific || !isEnteredToo || column === this.key);
        return isMeant ? this.ties.use(column) : literal(part);
      })
    );
  }

  /** Replaces cells that occur as whole words by their columns. `takesShort` allows short cells of unused columns. */
  private text(text: string, takesShort = false): string {
    const whole = this.columns.find((column) => text !== '' && firstCell(column) === text);
    if (whole) return this.ties.use(whole);
    const [longest] = this.columns
      .filter((column) => isTelling(firstCell(column)) || (takesShort && !this.ties.used.has(column)))
      .filter((column) => text.includes(firstCell(column)) && standsIn(text, firstCell(column)))
      .toSorted((a, b) => firstCell(b).length - firstCell(a).length);
    if (!longest) return literal(text);
    const placeholder = this.ties.use(longest);
    return text
      .split(wholeWords(firstCell(longest)))
      .map((part) => this.text(part, takesShort))
      .join(placeholder);
  }

  private surroundings(steps: DraftStep[], index: number): Surroundings {
    const columnsOf = (some: DraftStep[]): Column[] => {
      const names = some.flatMap(fieldsOf).map((field) => isEntered(field) && this.ties.of(field)?.column);
      return this.columns.filter(({ name }) => names.includes(name));
    };
    const before = steps.slice(0, index);
    const typed = before.findLastIndex((step) => columnsOf([step]).length > 0);
    const since = before.slice(typed + 1).filter((step) => fieldsOf(step).length === 0);
    // A search is typing followed by at most one click or Enter, since some lists filter as one types.
    const isSearch = typed >= 0 && since.length <= 1 && since.every((step) => !step.commit && !subjectOf(step)?.href);
    return {
      columns: this.columns,
      earlier: columnsOf(before),
      later: columnsOf(steps.slice(index)),
      searched: isSearch ? columnsOf(before.slice(typed, typed + 1))[0] : undefined,
      previous: before.findLast(({ view }) => view),
      asker: this.asker,
      use: (column) => this.ties.use(column),
      text: (text) => this.text(text),
      url: (url) => this.url(url),
    };
  }

  private locate(subject: Subject, step: DraftStep, around: Surroundings, isField = false): Located {
    const located = step.action === 'lines' ? undefined : inOwnRecord(subject, step, around, isField);
    if (located) {
      this.key ??= located.key;
      this.isInRecord = true;
      return located;
    }
    const { name, name_contains, within } = subject.target;
    const parts = mapStrings({ name_contains, within }, (text) => this.text(text));
    return { target: { ...subject.target, name: name && literal(name), ...parts } };
  }

  private values(field: EnteredField): string[] | undefined {
    const tie = this.ties.of(field);
    const answer = this.asker.answers[field.id ?? ''];
    if (tie) return [tie.template];
    if (answer?.kind === 'constant' && answer.value !== undefined) return [literal(answer.value)];
    if (answer?.kind === 'none' || (field.untouched && !answer)) return undefined;
    const values = field.values.map((value) => {
      const isWhole = this.columns.some((column) => firstCell(column) === value);
      return field.kind === 'text' && !isWhole ? this.text(value, /\p{L}/u.test(value)) : literal(value);
    });
    if (!field.secret && !answer) this.loose.push([field, values.join(', ')]);
    return values;
  }

  private field(field: EnteredField, step: DraftStep, around: Surroundings): EnteredField | undefined {
    const values = this.values(field);
    if (!values) return undefined;
    const { target } = this.locate(field, step, around, true);
    // A radio button whose group has no name is itself the target.
    if (field.kind === 'option') return { ...field, target: { ...target, name: values[0] }, values: ['true'] };
    return { ...field, target, values };
  }

  /** Whether an empty cell should leave the field unchanged. Undefined if it makes no difference. */
  private keeps(field: EnteredField, isUpdate: boolean): boolean | undefined {
    const column = this.columns.find(({ name }) => name === this.ties.of(field)?.column);
    if (!column) return undefined;
    // The demonstrated row had an empty cell here, so do what the person did.
    if (!column.cells[field.row ?? 0]) return field.untouched ?? false;
    if (isUpdate) return true;
    // On a new form an empty cell means "no", so a box that is ticked by default must be unticked.
    const wasTicked = field.values[0] === (field.untouched ? 'true' : 'false');
    if (field.kind === 'checkbox') return wasTicked ? false : undefined;
    // A dropdown may have no empty option to choose.
    return this.mayBeInRecord || (isChoice(field) && column.cells.includes('')) || undefined;
  }

  /** Templates a fill. `empty: keep` applies to a whole step, so the step is split where its fields differ in that. */
  private filling(step: DraftStep & { fields: EnteredField[] }, around: Surroundings): DraftStep[] {
    const templated = step.fields.map((field) => this.field(field, step, around));
    const changesText = step.fields.some((field) => this.ties.of(field) && heldText(field));
    this.hasChangedText ||= changesText;
    this.editsUnknownRecord ||= changesText && !this.isInRecord && !this.mayBeInRecord;
    const runs: { keeps?: boolean; fields: EnteredField[] }[] = [];
    for (const [index, field] of step.fields.entries()) {
      const own = templated[index];
      if (!own) continue;
      const keeps = this.keeps(field, this.isInRecord || changesText);
      const last = runs.at(-1);
      if (last && (step.action === 'lines' || (keeps ?? last.keeps) === (last.keeps ?? keeps))) {
        last.fields.push(own);
        last.keeps ??= keeps;
      } else runs.push({ keeps, fields: [own] });
    }
    return runs.map(({ keeps, fields }, index) => ({
      ...step,
      ...(index < runs.length - 1 && { commit: undefined, dialog: undefined }),
      fields,
      empty: keeps ? 'keep' : undefined,
    }));
  }

  /** The template for an uploaded file. It spells out the folder unless a run would look there anyway. */
  private file(file: string): { template: string; column?: Column } {
    const { folders, flowFolder } = this.rows;
    const fromFlow = (folder: string): string => {
      const relative = flowFolder && path.isAbsolute(folder) ? path.relative(flowFolder, folder) : folder;
      return relative === '' || relative === '.' ? '' : literal(`${relative.split(path.sep).join('/')}/`);
    };
    const ending = (column: Column): string => path.normalize(firstCell(column));
    const column = this.columns.find(
      (one) => firstCell(one) && (file === ending(one) || file.endsWith(path.sep + ending(one))),
    );
    if (!column) return { template: fromFlow(path.dirname(file)) + this.text(path.basename(file)) };
    const isFound = file === ending(column) || folders.some((folder) => path.join(folder, ending(column)) === file);
    const folder = isFound ? '' : fromFlow(file.slice(0, -ending(column).length - 1));
    return { template: folder + this.ties.use(column), column };
  }

  private predicates(predicates: Predicate[]): Predicate[] {
    return mapStrings(predicates, (text, key) => (NOT_TEXT.has(key) ? text : this.text(text)));
  }

  private step(given: DraftStep, around: Surroundings): DraftStep[] {
    const dialog = typeof given.dialog === 'object' ? { accept: this.text(given.dialog.accept) } : given.dialog;
    const step = { ...given, dialog };
    const at = (on: Subject, isField?: boolean): Subject => ({
      ...on,
      target: this.locate(on, step, around, isField).target,
    });
    switch (step.action) {
      case 'fill':
      case 'lines':
        return this.filling(step, around);
      case 'type': {
        const field = this.field(step.field, step, around);
        return field ? [{ ...step, field, empty: this.keeps(step.field, this.isInRecord) ? 'keep' : undefined }] : [];
      }
      case 'navigate': {
        const to = typeof step.to === 'string' ? this.url(step.to) : step.to;
        this.isInRecord ||= to !== step.to;
        return [{ ...step, to }];
      }
      case 'expect':
        return [{ ...step, predicates: this.predicates(step.predicates) }];
      case 'ask':
        return [{ ...step, message: this.text(step.message), until: step.until && this.predicates(step.until) }];
      case 'upload': {
        const files = step.files.map((file) => this.file(file));
        const empty = files.length === 1 && files[0]?.column?.cells.includes('') ? 'keep' : undefined;
        return [{ ...step, empty, on: at(step.on, true), files: files.map(({ template }) => template) }];
      }
      case 'download':
        return [{ ...step, on: at(step.on), as: step.as && this.text(step.as) }];
      case 'press':
        // Add the role, since a link may have the same name as the field.
        return [
          { ...step, on: step.on && at({ ...step.on, target: { role: step.on.role, ...step.on.target } }, true) },
        ];
      case 'click': {
        const { target, url, guard } = this.locate(step.on, step, around);
        if (url) return [{ ...step, action: 'navigate', to: url }];
        const { tab, ledTo = step.url, openedTabs, block } = step;
        const guards: DraftStep[] = guard
          ? [{ action: 'expect', predicates: [guard], tab: openedTabs?.[0] ?? tab, url: ledTo, block }]
          : [];
        return [{ ...step, on: { ...step.on, target } }, ...guards];
      }
      default:
        return ['on' in step && step.on ? { ...step, on: at(step.on, step.action === 'read') } : step];
    }
  }
}
