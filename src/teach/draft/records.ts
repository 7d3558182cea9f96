// Turns a click on one record of a list into a target that finds each row's own record by its key.
import { plainText, type Description } from '../../contract/names.js';
import { similarity } from '../../contract/similarity.js';
import { literal } from '../../flow/file/template.js';
import { hasWord } from '../../language/words.js';
import type { Asker } from './questions.js';
import { columnAnswer, columnNamed, firstCell, isUnique, type Column } from './rows.js';
import type { DraftStep, Predicate, Subject } from './step.js';
import { ALIKE } from './ties.js';
import { labelOf } from './title.js';
import { fixedText, isTelling, isUnspaced, standsIn, wholeWords } from './words.js';

/** What is known of the job around a step. */
export interface Surroundings {
  columns: Column[];
  /** The columns that were entered before the step, as in a search, and those entered after it. */
  earlier: Column[];
  later: Column[];
  /** The column that was searched for just before. */
  searched?: Column;
  /** The step that led to its page. */
  previous?: DraftStep;
  asker: Asker;
  use: (column: Column) => string;
  text: (text: string) => string;
  url: (url: string) => string;
}

export interface Located {
  target: Description;
  /** The column that says which record it is. */
  key?: Column;
  /** The address to open in place of a click. */
  url?: string;
  /** An expect that the right record was opened, for a target that could also match another. */
  guard?: Predicate;
}

interface RowMatch {
  column: Column;
  header?: string;
  text: string;
}

const isCell = (text: string, column: Column): boolean =>
  firstCell(column) !== '' && plainText(text) === plainText(firstCell(column));
const withKey = (text: string, column: Column, { use }: Surroundings): string =>
  isCell(text, column)
    ? use(column)
    : text
        .split(wholeWords(firstCell(column)))
        .map(literal)
        .join(use(column));

/** The cells of the element's table row that equal a cell of the first row, the best key first. */
function rowMatches({ cells = {}, withins = [] }: Subject, { columns, earlier, later }: Surroundings): RowMatch[] {
  const headed = Object.entries(cells).map(([header, text]) => ({ header, text }));
  const texts: Omit<RowMatch, 'column'>[] = [...headed, ...withins.map((text) => ({ text }))];
  const scored = texts.flatMap(({ header, text }) =>
    columns.flatMap((column) => {
      const cell = firstCell(column);
      // A list may show 12 as #12.
      const isShown = isCell(text, column) || (standsIn(text, cell) && /^[#№\s]*$/.test(text.replace(cell, '')));
      const isNamed = similarity(header ?? '', column.name) >= ALIKE;
      const wasEntered = earlier.includes(column);
      // A column that is entered later may equal the record's old value by chance.
      const isOnlyKey = !later.includes(column);
      const isSure = wasEntered || isOnlyKey || (isUnique(column) && isTelling(cell));
      const score = 8 * +isUnique(column) + 4 * +wasEntered + 2 * +isOnlyKey + +isNamed;
      return isShown && isSure ? [{ column, header, text, score }] : [];
    }),
  );
  return scored.sort((a, b) => b.score - a.score);
}

/** Whether the control has the same name in every table row, as "Edit" has and a record's title has not. */
function isAction({ target, role, cells = {}, column = '' }: Subject, step: DraftStep, previous?: DraftStep): boolean {
  const { name = '' } = target;
  if (role === 'button' || step.wrote || step.dialog || (hasWord('commitVerb', name) && name.length < 12)) return true;
  if (Object.keys(cells).length > 0 && plainText(cells[column] ?? '') !== plainText(name)) return true;
  const table = previous?.view?.tables.find(({ columns }) => columns.includes(column));
  const others = table?.rows.map((row) => row[table.columns.indexOf(column)]) ?? [];
  return others.length > 1 ? others.filter((text) => text === name).length * 2 > others.length : !!target.within;
}

function guardFor(column: Column, { view, shown = [] }: DraftStep, { use }: Surroundings): Predicate | undefined {
  const field = view?.values.find(({ value, inField }) => inField && isCell(value, column));
  if (field) return { name: literal(field.label), value: use(column) };
  const lines = [...(view?.text.split(/[\n\t]/) ?? []), ...shown.map(({ text }) => text)];
  return lines.some((line) => isCell(line, column)) ? { text_is: use(column) } : undefined;
}

/** Locates an element whose name or address contains one of the row's cells. */
function byName(subject: Subject, step: DraftStep, around: Surroundings): Located | undefined {
  const { target, href, column: header } = subject;
  const { name = '' } = target;
  // A name can equal a cell by chance, as the button "Open" and the status "Open" do.
  const isChance = (column: Column): boolean =>
    subject.role === 'link' || subject.role === 'option' || subject.cells
      ? around.later.includes(column) && !around.earlier.includes(column) && !isUnique(column)
      : [...around.earlier, ...around.later].includes(column) && column !== around.searched;
  const exact = around.columns.find((column) => isCell(name, column) && !isChance(column));
  if (exact) return { target: { role: target.role, name: around.use(exact), column: header }, key: exact };
  // An ordinary word in a name, as in "Save draft", says nothing about the row.
  const isSpecific = (column: Column): boolean =>
    column === around.searched ||
    (isTelling(firstCell(column)) && /[\d\s@]/.test(firstCell(column))) ||
    (isUnspaced(firstCell(column)) && subject.role === 'link' && firstCell(column).length > 2);
  const key = around.columns.find((column) => isSpecific(column) && standsIn(name, firstCell(column)));
  if (!key) return undefined;
  if (href && href === step.ledTo && !step.wrote && href.split(/[/?&=#]/).includes(firstCell(key))) {
    const url = around.url(href);
    if (!/\d/.test(fixedText(url.slice(new URL(href).origin.length)))) return { target, key, url };
  }
  const whole = isTelling(firstCell(key)) ? around.text(name) : withKey(name, key, around);
  // In "Bug #12: Toner" the number varies too. Match a part of the name, and guard against "Toner, black".
  const guard = /\d/.test(fixedText(whole)) ? guardFor(key, step, around) : undefined;
  const named = guard ? { role: subject.role, name_contains: around.use(key) } : { role: target.role, name: whole };
  return { target: named, key, guard };
}

/** Asks which column names the record, when no cell of its table row equals one of the first row. */
function byAnswer(subject: Subject, own: Description, step: DraftStep, around: Surroundings): Located | undefined {
  const { searched, columns, earlier, later } = around;
  const guard = searched && guardFor(searched, step, around);
  if (guard) return { target: own, key: searched, guard };
  const spare = columns.filter((column) => firstCell(column) && ![...earlier, ...later].includes(column));
  if (!searched && !(subject.cells && spare.length > 0)) return undefined;
  const answer = around.asker.ask({
    id: `${step.id}:record`,
    kind: 'which_record',
    link: labelOf(subject.target),
    answers: [...[...(searched ? [searched] : []), ...spare].map(columnAnswer), { kind: 'constant' }],
  });
  if (answer?.kind !== 'column') return undefined;
  const key = columnNamed(columns, answer.column);
  // If the search finds several records, the target is ambiguous and the row fails.
  return { target: key === searched ? own : { ...own, within: around.use(key) }, key };
}

/** The target that finds each row's own record. Undefined if the element is the same for every row. */
export function inOwnRecord(
  subject: Subject,
  step: DraftStep,
  around: Surroundings,
  isField = false,
): Located | undefined {
  const { target, inRow, role, cells, withins = [] } = subject;
  const named = isField ? undefined : byName(subject, step, around);
  const isOwn = ({ text }: RowMatch): boolean => !isField && plainText(text) === plainText(target.name ?? '');
  // A field with a unique name needs no `within`.
  const isNeeded = ({ text }: RowMatch): boolean => !isField || target.within !== undefined || withins.includes(text);
  const [best, ...others] = rowMatches(subject, around).filter(isNeeded);
  if (named && (!best || isOwn(best))) return named;

  const keepsName = isField || isAction(subject, step, around.previous);
  const asWritten = { role: target.role, name: target.name && literal(target.name), column: target.column };
  const nameless = inRow ? { ...inRow, column: inRow.column && literal(inRow.column) } : { role };
  const isExact = named && !named.url && !named.guard && !/\d/.test(fixedText(named.target.name ?? ''));
  const fallback = keepsName && !named ? asWritten : nameless;
  const own = isExact ? named.target : fallback;
  if (!best) {
    const isListed = Boolean(cells) || withins.length > 0;
    return isField || !isListed || step.commit ? undefined : byAnswer(subject, own, step, around);
  }
  // If the best column repeats, as first names do, add the others.
  const keys = [best, ...(isUnique(best.column) ? [] : others.filter(({ column }) => !column.cells.includes('')))];
  const within = best.header
    ? Object.fromEntries(
        keys.flatMap(({ header, text, column }) => (header ? [[literal(header), withKey(text, column, around)]] : [])),
      )
    : withKey(best.text, best.column, around);
  return { target: { ...own, within }, key: best.column };
}
