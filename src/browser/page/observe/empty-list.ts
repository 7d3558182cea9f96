// A list with no records has nothing that repeats, so the toolbars and menus around it must not be taken for it.
import { foldSpace } from '../../../contract/text.js';
import { positionIn } from '../../../language/list-position.js';
import { hasWord } from '../../../language/words.js';
import { sole } from '../collections.js';
import { bodyOf, headOf, TABLES } from '../dom/columns.js';
import { FIELDS } from '../dom/roles.js';
import { visibleText, visibleTextBut } from '../dom/text.js';
import { contains, descendants, hasArea, isRendered } from '../dom/tree.js';
import { findCards, NAVIGATION, type Cards } from './cards.js';
import { pageRoot } from './list.js';
import { classifyRows } from './row-kinds.js';
import { CLICKABLE, NATIVE, PAGER } from './surroundings.js';
import { rowsIn } from './table.js';

const CONTROLS = `${CLICKABLE},${FIELDS},label`;
const MENUS = `${NAVIGATION},[role=toolbar],[role=search]`;
const SAMPLE = 30;
const LINE_CHARS = 80;

/** How many records each table with column headers has. */
function recordCounts(root: Element): Map<Element, number> {
  const tables = descendants(root, TABLES).filter((table) => isRendered(table) && bodyOf(table) === table);
  const counts = new Map<Element, number>();
  for (const table of root.matches(TABLES) ? [root] : tables) {
    const { headers, records } = classifyRows(rowsIn(table));
    if (headers.length > 0 || headOf(table)) counts.set(table, records.length);
  }
  return counts;
}

const saysOnlyControls = (item: Element): boolean =>
  item.matches(CONTROLS) ||
  (item.querySelector(CONTROLS) !== null && !/[\p{L}\d]/u.test(visibleTextBut(item, (at) => at.matches(CONTROLS))));

/** Whether these are a menu or a toolbar. Links that stand one below another may be records, unless `isAside`. */
function areControls(all: Element[], isAside: boolean): boolean {
  // What repeats may be the label inside each control.
  const items = all.slice(0, SAMPLE).map((item) => item.closest(`${NATIVE},[role=button],label`) ?? item);
  const [first] = items as [Element];
  if (first.closest(MENUS)) return true;
  // A link may be a whole card.
  const isCard = (item: Element): boolean => item.matches('a') && visibleText(item).trim().includes('\n');
  if (items.some(isCard) || items.filter(saysOnlyControls).length * 2 < items.length) return false;
  const { bottom } = first.getBoundingClientRect();
  const areLinks = items.every((item) => item.matches('a[href]') || item.querySelector('a[href]'));
  return isAside || !areLinks || items.every((item) => item.getBoundingClientRect().top < bottom);
}

function isBeside(element: Element, table: Element): boolean {
  const [one, other] = [element.getBoundingClientRect(), table.getBoundingClientRect()];
  return one.left >= other.right || one.right <= other.left;
}

/** A count of none, or such words as "No results". A pager that counts any records outweighs them. */
function statementOfNone(root: Element): string | undefined {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let statement: string | undefined;
  for (let node; (node = texts.nextNode());) {
    const element = node.parentElement;
    if (!element || !node.nodeValue?.trim() || element.textContent.length > LINE_CHARS * 4) continue;
    const pager = element.closest(PAGER);
    if (element.closest(`${CONTROLS},dialog,[role=dialog],[role=listbox]`) || (!pager && element.closest(MENUS)))
      continue;
    const text = isRendered(element) && hasArea(element) ? foldSpace(visibleText(element)) : '';
    if (text === '' || text.length > LINE_CHARS) continue;
    const { count, range } = positionIn(text, 0);
    if (pager && (range?.total ?? count?.value ?? 0) > 0 && !hasWord('page', text)) return undefined;
    const isNone = pager ? /^[^1-9]*0[^1-9]*$/.test(text) : count?.value === 0 && count.isPlain;
    if (isNone || hasWord('noResults', text)) statement ??= text;
  }
  return statement;
}

/** The boxes of a page's layout repeat too, but no two of them start alike. */
function areAlike(cards: Element[]): boolean {
  const startOf = (card: Element): string =>
    [card, card.firstElementChild].map((at) => `${at?.localName}.${at?.classList[0]}`).join();
  return cards.length === 1 || new Set(cards.map(startOf)).size < cards.length;
}

const hasCards = (root: Element): boolean =>
  findCards(root, (cards) => areAlike(cards) && !areControls(cards, true)) !== undefined;

/** What the page says of its empty list. Undefined if it says nothing of that, or shows any records. */
export function wordsOfEmptyList(root = pageRoot()): string | undefined {
  const statement = statementOfNone(root);
  if (statement === undefined || descendants(root, 'input[type=password],iframe').some(hasArea)) return undefined;
  return [...recordCounts(root).values()].every((count) => count === 0) && !hasCards(root) ? statement : undefined;
}

/** The main list of cards in a scope, or its one table if that has a record at most and there are no other records. */
export function findRecords(scope: Element): Cards | Element | undefined {
  const [table, count = 0] = sole([...recordCounts(scope)]) ?? [];
  if (!table || count > 1) return !table && wordsOfEmptyList(scope) !== undefined ? undefined : findCards(scope);
  const mayBeList = (cards: Element[]): boolean =>
    cards.every((card) => contains(scope, card) && !contains(card, table) && !contains(table, card)) &&
    !areControls(cards, isBeside(cards[0] as Element, table)) &&
    areAlike(cards);
  return findCards(scope, mayBeList) ?? table;
}
