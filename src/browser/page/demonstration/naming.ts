// The plainest description by which the locator finds an element, and no other.
import { withoutMarks, type Cells, type Description, type Purpose } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { isIconText, isMark } from '../../../language/icons.js';
import { sole } from '../collections.js';
import { cellAround, cellsOf, columnHeaderOf, isHeaderRow, ROWS } from '../dom/columns.js';
import { givenNameOf, nameOf } from '../dom/names.js';
import { HEADINGS, roleOf } from '../dom/roles.js';
import { contains, descendants, isRendered, lineage, precedes } from '../dom/tree.js';
import { Items } from '../locate/context.js';
import { destinationOf } from '../locate/links.js';
import { Records } from '../locate/records.js';
import { Search } from '../observe/search.js';
import { cellText } from '../observe/table.js';
import type { Subject } from './reports.js';

const MOST_CELLS = 8;
const MOST_HEADINGS = 3;
const LONGEST_WITHIN = 80;
const MOST_COLUMNS = 30;
const ROW_NUMBER = /^#?\d{1,3}\.?$/;

export const matchesOf = (wanted: Description, purpose: Purpose): Element[] =>
  new Search(wanted).best(purpose).map(({ found }) => found.element);

/** The locator counts links to one address as one match. */
function standsFor(match: Element, element: Element): boolean {
  const destination = destinationOf(element);
  return (
    contains(match, element) || contains(element, match) || (!!destination && destination === destinationOf(match))
  );
}

export function singlesOut(wanted: Description, purpose: Purpose, element: Element): boolean {
  const only = sole(matchesOf(wanted, purpose));
  return only !== undefined && standsFor(only, element);
}

/** Whether two buttons submit the same thing, as a Save above a form and another below it do. */
function sendsTheSame(one: Element, other: Element): boolean {
  const parts = (button: Element): unknown[] => {
    const { form, type, name, value } = button as HTMLButtonElement;
    return [form, type, name, value, button.getAttribute('formaction'), button.getAttribute('onclick')];
  };
  const own = parts(one);
  const others = parts(other);
  return Boolean(own[0]) && own[1] === 'submit' && own.every((part, index) => part === others[index]);
}

function byPlace(wanted: Description, purpose: Purpose, element: Element): Pick<Subject, 'target' | 'unsure'> {
  const all = matchesOf(wanted, purpose);
  const index = all.findIndex((match) => standsFor(match, element));
  if (index < 0) return { target: wanted, unsure: true };
  if (all.every((one) => sendsTheSame(one, element))) return { target: { ...wanted, nth: 'first' } };
  return { target: { ...wanted, nth: index + 1 }, unsure: true };
}

export function cellsByHeader(row: Element): Cells {
  const cells = cellsOf(row).filter(isRendered).slice(0, MOST_COLUMNS);
  const pairs = cells.map((cell) => {
    const text = foldSpace(cellText(cell));
    // A row is found by its texts, and not by its icons.
    const isDrawn = isIconText(text) || (isMark(text) && !cell.textContent.includes(text));
    return [columnHeaderOf(cell), isDrawn ? '' : text] as const;
  });
  return Object.fromEntries(pairs.filter(([header, text]) => header && text));
}

/** Its place in a table, by which another row's element of another name can be found. */
function placeInTable(element: Element, role: string, purpose: Purpose): Partial<Subject> {
  const row = cellAround(element)?.closest(ROWS);
  const cells = row && !isHeaderRow(row) ? cellsByHeader(row) : {};
  if (Object.keys(cells).length === 0) return {};
  const column = columnHeaderOf(element) || undefined;
  const within = Object.fromEntries(
    Object.entries(cells)
      .filter(([, text]) => text.length <= LONGEST_WITHIN)
      .slice(0, MOST_CELLS),
  );
  const plainest: Description = { role: role === 'generic' ? undefined : role, column };
  if (purpose === 'fill' || !(plainest.role ?? column)) return { cells, column };
  const all = matchesOf({ ...plainest, within }, purpose);
  const index = all.findIndex((match) => standsFor(match, element));
  return { cells, column, inRow: index < 0 ? undefined : { ...plainest, nth: all.length > 1 ? index + 1 : undefined } };
}

function cellsAround(element: Element): string[] {
  const records = new Records();
  const item = records.around(element);
  const fragments = item ? records.fragmentsOf(item) : [];
  const texts = fragments
    .filter(({ holder, isValue }) => !isValue && !contains(element, holder))
    .map(({ text }) => text);
  // Row numbers go last: they say where a record is today, not which it is.
  return texts.slice(0, MOST_CELLS).sort((a, b) => Number(ROW_NUMBER.test(a)) - Number(ROW_NUMBER.test(b)));
}

function namesAround(element: Element, name: string): string[] {
  const headings = descendants(document.documentElement, `${HEADINGS},summary`).filter(
    (heading) => isRendered(heading) && precedes(heading, element),
  );
  return [
    ...lineage(element).slice(1).map(givenNameOf),
    ...headings
      .slice(-MOST_HEADINGS)
      .reverse()
      .map((heading) => foldSpace(heading.textContent)),
    new Items().around(element, name)?.texts.join(' ') ?? '',
  ];
}

/**
 * Describes an element. `withCells` adds the cells of its row that would tell it apart, as one may match a column of
 * the person's data.
 */
export function subjectOf(element: Element, purpose: Purpose, withCells = true): Subject {
  const role = roleOf(element);
  const shown = /group$/.test(role) ? givenNameOf(element) : nameOf(element, role) || givenNameOf(element);
  const plain: Description[] = [...new Set(shown ? [withoutMarks(shown), shown] : [])].map((name) => ({ name }));
  const exact = { role: role === 'generic' ? 'clickable' : role, name: withoutMarks(shown) || undefined };
  const works = (wanted: Description): boolean => singlesOut(wanted, purpose, element);
  const usable = (texts: string[]): string[] =>
    [...new Set(texts)].filter((text) => text && text.length <= LONGEST_WITHIN);

  const alone = [...plain, exact].find(works);
  if (alone && !withCells) return { target: alone, role };
  const href = destinationOf(element) && (element as HTMLAnchorElement).href;
  const facts = { role, href, ...(withCells && placeInTable(element, role, purpose)) };
  const cells = usable(cellsAround(element));
  if (alone) return { target: alone, ...facts, withins: cells.filter((within) => works({ ...alone, within })) };
  for (const base of [plain[0], exact].filter((one) => one !== undefined)) {
    const withins = cells.filter((within) => works({ ...base, within }));
    const within = withins[0] ?? usable(namesAround(element, shown)).find((text) => works({ ...base, within: text }));
    if (within) return { target: { ...base, within }, ...facts, withins };
  }
  return { ...byPlace(plain[0] ?? exact, purpose, element), ...facts };
}

/** The first of these that can be singled out, or else the first. */
export function bestSubject(
  [first, ...others]: [Element, ...Element[]],
  purpose: Purpose,
  withCells?: boolean,
): Subject {
  const subject = subjectOf(first, purpose, withCells);
  if (!subject.unsure && subject.target.name) return subject;
  for (const other of others) {
    const next = subjectOf(other, purpose, withCells);
    if (!next.unsure && next.target.name) return next;
  }
  return subject;
}
