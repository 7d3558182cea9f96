// How a record opens from its row of a list, and whether the page that opened is that record's.
import { containsName, type Cells, type Description } from '../../contract/names.js';
import { hasWord, isWord } from '../../language/words.js';
import { isAbsence, type RefEntry } from '../../library/operation.js';
import type { Tab } from '../../library/tab.js';
import { glance } from '../steps/conditions.js';
import { columnOf, type Comparer } from './compare.js';
import { textOf, type Expected, type Wanted } from './expected.js';

export interface Way {
  /** The same for every row that opens in this way. */
  id: string;
  target: Description;
  /** The flow names it, or it is a link on the only value that the record is found by. */
  isLikely?: boolean;
}

export interface ListRow {
  columns: string[];
  cells: string[];
  /** The cells that it was found by. */
  within: Cells;
}

const MOST_LINKS = 12;

async function entryOf(tab: Tab, target: Description): Promise<RefEntry | undefined> {
  try {
    return (await tab.find(target, { appearMs: 0 })).entry;
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

async function* linksIn(tab: Tab, columns: string[], within: Cells): AsyncGenerator<Way> {
  for (const column of columns) {
    const target = { role: 'link', column, within, nth: 'first' };
    const entry = await entryOf(tab, target);
    const isLikely = Object.keys(within).every((key) => key === column);
    if (entry?.name && !isWord('remove', entry.name)) yield { id: `link ${column}`, target, isLikely };
  }
}

/** The row's links whose name, or else whose icon, says this and nothing of deleting. */
async function* linksTo(tab: Tab, purpose: 'viewRecord' | 'editRecord', within: Cells): AsyncGenerator<Way> {
  for (let nth = 1; nth <= MOST_LINKS; nth++) {
    const target = { role: 'link', within, nth };
    const entry = await entryOf(tab, target);
    if (!entry) return;
    const { name, clue = '' } = entry;
    const words = name ? [name, name.split(' ')[0] ?? ''] : clue.split(/\P{L}+/u);
    const isMeant = words.some((word) => isWord(purpose, word));
    if (isMeant && !hasWord('remove', name || words.join(' '))) yield { id: `${purpose} ${nth}`, target };
  }
}

/** The ways that only read, best first. A link on a value may lead to another record, such as the row's country. */
export async function* waysIn(
  tab: Tab,
  row: ListRow,
  { fields }: Expected,
  mayClickCell: boolean,
): AsyncGenerator<Way> {
  const { columns, cells, within } = row;
  const keys = Object.keys(within);
  const values = fields.map(textOf);
  const own = columns.filter(
    (column, at) => column && cells[at] && (values.includes(cells[at]) || (at === 0 && /\d/.test(cells[at]))),
  );
  // A link on an email address may open a mail program.
  const isMail = (column: string): boolean => cells[columnOf(columns, column)]?.includes('@') ?? false;
  const plain = [...new Set([...keys, ...own])].filter((column) => !isMail(column));
  yield* linksIn(tab, plain, within);
  yield* linksTo(tab, 'viewRecord', within);
  yield* linksIn(tab, keys.filter(isMail), within);
  const cell = { column: keys[0], within };
  if (mayClickCell && !(await entryOf(tab, { ...cell, role: 'link', nth: 'first' })))
    yield { id: 'cell', target: cell };
  yield* linksTo(tab, 'editRecord', within);
}

/**
 * Whether the page shows what the record was found by, under its label or in a heading. Elsewhere it counts only after
 * a likely way, as the page of a related record may list this one. Failing that, other values of the row have to show.
 */
export async function isRecordPage(
  tab: Tab,
  { find, fields }: Expected,
  way: Way,
  comparer: Comparer,
): Promise<boolean> {
  const keys = find.filter((key) => textOf(key) !== '');
  const all = [...keys, ...fields.filter((field) => textOf(field) !== '')];
  const { fields: read = [] } = await tab.tools.call('browser_read', { fields: all.map(({ name }) => name) });
  const shownFor = (wanted: Wanted): string | undefined => read[all.indexOf(wanted)]?.value;
  const matching = all.filter((wanted) => comparer.shows(wanted, shownFor(wanted) ?? ''));
  const lacking: Wanted[] = [];
  for (const key of keys) {
    const text = textOf(key);
    const isShown =
      matching.some((wanted) => textOf(wanted) === text) ||
      (await glance(tab, [{ role: 'heading', name_contains: text }])) === true ||
      (way.isLikely && containsName(await tab.text(), text));
    if (!isShown) lacking.push(key);
  }
  if (lacking.length === 0) return true;
  // The key's label is there, with another record's value.
  if (lacking.some((key) => shownFor(key) && comparer.same(key, { value: shownFor(key) ?? '' }) === 'no')) return false;
  const others = matching.filter((wanted) => !keys.some((key) => textOf(key) === textOf(wanted)));
  const telling = others.filter(({ value }) => [value].flat()[0]?.answer === undefined);
  return way.isLikely ? others.length > 0 : new Set(telling.map(textOf)).size > 1;
}
