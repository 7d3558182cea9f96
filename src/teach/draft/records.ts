// A record that was opened from a list is opened for every row by that row's key, and never by what the first showed.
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
  /** Those that were entered before it, as a search is, and those that are entered after it. */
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
  /** What shows that the right record is open, where the target alone does not make sure. */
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

/** The cells of its row that are the first row's too, the best key first. */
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
      // A value that is entered afterwards may be what the record has anyway.
      const isOnlyKey = !later.includes(column);
      const isSure = wasEntered || isOnlyKey || (isUnique(column) && isTelling(cell));
      const score = 8 * +isUnique(column) + 4 * +wasEntered + 2 * +isOnlyKey + +isNamed;
      return isShown && isSure ? [{ column, header, text, score }] : [];
    }),
  );
  return scored.sort((a, b) => b.score - a.score);
}

/** Whether every row has a control of this name, as with "Edit", and unlike a title. */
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

/** A link whose name or address has the row's own value in it. */
function byName(subject: Subject, step: DraftStep, around: Surroundings): Located | undefined {
  const { target, href, column: header } = subject;
  const { name = '' } = target;
  // The button "Open" is not the status "Open" that is entered elsewhere.
  const isChance = (column: Column): boolean =>
    subject.role === 'link' || subject.role === 'option' || subject.cells
      ? around.later.includes(column) && !around.earlier.includes(column) && !isUnique(column)
      : [...around.earlier, ...around.later].includes(column) && column !== around.searched;
  const exact = around.columns.find((column) => isCell(name, column) && !isChance(column));
  if (exact) return { target: { role: target.role, name: around.use(exact), column: header }, key: exact };
  // A button that merely has a cell's word in it, such as "Save draft", is the same for every row.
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
  // "Bug #12: Toner" has more that varies, and a part of a name also fits "Toner, black".
  const guard = /\d/.test(fixedText(whole)) ? guardFor(key, step, around) : undefined;
  const named = guard ? { role: subject.role, name_contains: around.use(key) } : { role: target.role, name: whole };
  return { target: named, key, guard };
}

/** What is asked if no cell of its row is the first row's. */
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
  // A search that finds several records then fails its row, as the target is no longer one.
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
  // A field that its name singles out needs no help from what the fields beside it hold.
  const isNeeded = ({ text }: RowMatch): boolean => !isField || target.within !== undefined || withins.includes(text);
  const [best, ...others] = rowMatches(subject, around).filter(isNeeded);
  if (named && (!best || isOwn(best))) return named;

  const keepsName = isField || isAction(subject, step, around.previous);
  const asWritten = { role: target.role, name: target.name && literal(target.name), column: target.column };
  const nameless = inRow ? { ...inRow, column: inRow.column && literal(inRow.column) } : { role };
  const isExact = named && !named.url && !named.guard && !/\d/.test(fixedText(named.target.name ?? ''));
  const own = isExact ? named.target : keepsName && !named ? asWritten : nameless;
  if (!best) {
    const isListed = Boolean(cells ?? (withins.length > 0 || undefined));
    return isField || !isListed || step.commit ? undefined : byAnswer(subject, own, step, around);
  }
  // A first name alone may not tell the row.
  const keys = [best, ...(isUnique(best.column) ? [] : others.filter(({ column }) => !column.cells.includes('')))];
  const within = best.header
    ? Object.fromEntries(
        keys.flatMap(({ header, text, column }) => (header ? [[literal(header), withKey(text, column, around)]] : [])),
      )
    : withKey(best.text, best.column, around);
  return { target: { ...own, within }, key: best.column };
}
