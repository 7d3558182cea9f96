// The plainest description by which the locator finds an element, and no other.
import { withoutMarks, type Description, type Purpose } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { givenNameOf, nameOf } from '../dom/names.js';
import { roleOf } from '../dom/roles.js';
import { contains, descendants, isRendered, lineage } from '../dom/tree.js';
import { Items } from '../locate/context.js';
import { Records } from '../locate/records.js';
import { Search } from '../observe/search.js';
import type { Subject } from './reports.js';

const MOST_CELLS = 8;
const MOST_HEADINGS = 3;
const LONGEST_WITHIN = 80;

function singlesOut(wanted: Description, purpose: Purpose, element: Element): boolean {
  const [only, other] = new Search(wanted).best(purpose).map(({ found }) => found.element);
  return only !== undefined && !other && (contains(only, element) || contains(element, only));
}

function cellsAround(element: Element): string[] {
  const records = new Records();
  const item = records.around(element);
  const pieces = item ? records.piecesOf(item) : [];
  const texts = pieces.filter(({ holder, isValue }) => !isValue && !contains(element, holder)).map(({ text }) => text);
  // A row's number says where it is today, not what it is.
  return texts.slice(0, MOST_CELLS).sort((a, b) => Number(/^#?\d{1,3}\.?$/.test(a)) - Number(/^#?\d{1,3}\.?$/.test(b)));
}

function namesAround(element: Element, name: string): string[] {
  const headings = descendants(document.documentElement, 'h1,h2,h3,h4,h5,h6,[role=heading],summary').filter(
    (heading) => isRendered(heading) && heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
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

/** `withCells`: also say which cells of its row would tell it apart, as one of them may be a column's. */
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
  const cells = usable(cellsAround(element));
  if (alone) return { target: alone, role, withins: cells.filter((within) => works({ ...alone, within })) };
  for (const base of [plain[0], exact].filter((one) => one !== undefined)) {
    const withins = cells.filter((within) => works({ ...base, within }));
    const within = withins[0] ?? usable(namesAround(element, shown)).find((text) => works({ ...base, within: text }));
    if (within) return { target: { ...base, within }, role, withins };
  }
  return { target: plain[0] ?? exact, role, unsure: true };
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
