// A table or a list of cards, one page at a time.
import { cut } from '../../../contract/text.js';
import { cellsOf, headOf, isHeaderRow, TABLES } from '../dom/columns.js';
import { mutations } from '../dom/mutations.js';
import { contains, descendants, flatClosest, isRendered, parentOf, parentOfAll } from '../dom/tree.js';
import { isSpacer } from '../dom/windowed.js';
import { elementOf, idOf, nodeOf, placed } from '../locate/registry.js';
import type { OutlineEntry } from '../types.js';
import { cellsOfLine, isCaptionLine } from './box-table.js';
import { byColumn, cardsOf, fieldsOf, type CardShape, type Fields } from './cards.js';
import { describeAlone } from './describe.js';
import { findRecords } from './empty-list.js';
import { END_ITEMS, partsOf, SAMPLED, windowOf, type ListHandle } from './list-parts.js';
import { pageRoot, scopeRoot } from './list.js';
import type { PagerQuery } from './pager-links.js';
import { pagerOf, type Turn, type Pager } from './pager.js';
import { columnCount, isNotice, isRecordRow, classifyRows } from './row-kinds.js';
import { sweep } from './sweep.js';
import { gridOf, isPlaceholder, notedTable, rowsIn, separateHeaders } from './table.js';

export interface ListRecord {
  /** A table's are keyed by their column's number. */
  fields: Fields;
  /** Its links and ids, which may tell it from a record with the same text. */
  marks: string;
}

/** How many items a list had when it was read, and the signatures of the first and the last. */
export interface Extent {
  count: number;
  ends: string;
}

export interface ListPage {
  headers: string[][];
  records: ListRecord[];
  /** These are only the records that were added since the last reading. */
  isAddition: boolean;
  extent: Extent;
  missing?: string;
}

export interface ListState {
  /** Changes whenever the list does. */
  fingerprint: string;
  /** How many of its items are not blank. */
  count: number;
  /** Some of its rows are still blank. */
  hasBlanks: boolean;
  /** It has no records and no notice of that, so a script may be about to fill it. */
  isBare?: boolean;
  /** The height of a list that draws only what is in view. */
  height?: number;
  /** How long the document has not changed at all. */
  quietMs?: number;
}

export type Link = Omit<Turn, 'element'> & { entry: OutlineEntry };

export interface Pagination extends Omit<Pager, 'next' | 'more' | 'back'> {
  next?: Link;
  more?: Link;
  back?: Link;
  address: string;
  heading: string;
  /** The length that a grid states to screen readers. */
  rowCount?: number;
}

const TOGGLE = '[aria-expanded]:not([aria-haspopup],[role=combobox])';

const MARKED = 'a[href]:not([href^="#"],[href^=javascript]),input[type=checkbox][value]';
const MARKS = ['href', 'value', 'data-id', 'data-key', 'data-row-key'];
/** A record's link may carry the number of the page that it is on. */
const PAGE_PARAMETERS = /[?&](_changelist_filters|p|page|offset|next|back\w*|return\w*)=[^&]*/g;

const headersOf = (table: Element): string =>
  classifyRows(rowsIn(table).slice(0, 8))
    .headers.map((row) => row.textContent.replace(/[^\p{L}]/gu, ''))
    .join();
const tablesWith = (headers: string): Element[] =>
  descendants(pageRoot(), TABLES).filter((table) => isRendered(table) && headersOf(table) === headers);

export function tableHandle(id: number): ListHandle {
  const table = flatClosest(elementOf(id), TABLES) ?? elementOf(id);
  const headers = headersOf(table);
  return { id: idOf(table), headers, ordinal: tablesWith(headers).indexOf(table) };
}

/** For a caller that has to choose among several. */
export function describeTable(id: number): { entry: OutlineEntry; start: string } {
  const table = elementOf(id);
  const rows = rowsIn(headOf(table) ?? table).slice(0, 2);
  return {
    entry: describeAlone(table),
    start: cut(rows.map((row) => gridOf(row).flat().filter(Boolean).join(', ')).join(' / '), 80),
  };
}

export const isInColumnHeader = (id: number): boolean =>
  placed(id).closest('thead,[role=columnheader],th[scope=col]') !== null;

/** The main list of cards. A table with too few records to repeat is taken over the controls around it. */
export function recordsHandle(scope?: number): ListHandle | undefined {
  const found = findRecords(scopeRoot(scope));
  return found instanceof Element ? tableHandle(idOf(found)) : found && { id: idOf(found.root), cards: found.shape };
}

/** The list as it is now: the page may have drawn it anew, or be another document. */
export function listAgain(handle: ListHandle, isSameDocument: boolean): ListHandle | undefined {
  const node = isSameDocument && nodeOf(handle.id);
  const isThere = node instanceof Element && isRendered(node);
  if (!handle.cards) {
    const table = isThere ? node : tablesWith(handle.headers)[handle.ordinal];
    return table && { ...handle, id: idOf(table) };
  }
  // A gallery that had one line of cards may have several now.
  const root = parentOfAll(cardsOf(isThere ? (parentOf(node) ?? node) : pageRoot(), handle.cards));
  if (isThere && (!root || contains(node, root))) return handle;
  return root && { ...handle, id: idOf(root) };
}

function marksOf(item: Element): string {
  const marks = [];
  for (const element of [item, ...item.querySelectorAll(MARKED)]) {
    for (const name of MARKS) {
      const mark = element.getAttribute(name)?.replace(PAGE_PARAMETERS, '');
      if (mark) marks.push(mark);
    }
  }
  return marks.join(' ');
}

function signatureOf(item: Element | undefined): string {
  if (!item) return '';
  const values = [...item.querySelectorAll('input')].map(({ value }) => value);
  return (item.shadowRoot ?? item).textContent + marksOf(item) + values.join();
}

const isBlank = (item: Element): boolean =>
  !item.shadowRoot &&
  !item.textContent.trim() &&
  !item.querySelector('input:not([type=checkbox]),textarea,slot,img[alt]:not([alt=""])');
const noticesIn = (root: Element): Element[] => rowsIn(root).filter((row) => isNotice(row));
const endsOf = (items: Element[], count: number): string => [items[0], items[count - 1]].map(signatureOf).join('\n');

/** Node polls this, so of a long list only the ends go into the fingerprint. */
export function listState(handle: ListHandle): ListState {
  const root = elementOf(handle.id);
  const all = partsOf(root, handle).records;
  const items = all.filter((item) => !isBlank(item));
  const ends = items.length > SAMPLED ? [...items.slice(0, END_ITEMS), ...items.slice(-SAMPLED)] : items;
  const height = windowOf(root, all)?.scroller.scrollHeight;
  const flatText = handle.cards?.isFlat && root.textContent;
  const fingerprint = JSON.stringify([items.length, height, ends.map(signatureOf), flatText]);
  const hasBlanks = all.slice(-SAMPLED).some((item) => isBlank(item) && cellsOf(item).length > 1);
  const isBare = items.length === 0 && document.scripts.length > 0 && noticesIn(root).length === 0;
  const quietMs = performance.now() - mutations.lastOfAnyAt;
  return { fingerprint, count: items.length, height, hasBlanks, isBare, quietMs };
}

type Content = Pick<ListPage, 'headers' | 'records' | 'missing'>;

async function readCards(
  root: Element,
  handle: ListHandle & { cards: CardShape },
  items: Element[],
  ms: number,
): Promise<Content> {
  const windowed = windowOf(root, items);
  const headers = handle.cards.captions ? [handle.cards.captions] : [];
  const read = (cards: Element[]): ListRecord[] =>
    cards.map((card) => ({ fields: fieldsOf(card, handle.cards), marks: marksOf(card) }));
  if (!windowed) return { headers, records: read(items) };
  const drawn = (): Element[] =>
    cardsOf(root, handle.cards).filter(
      (card) => isRendered(card) && !isSpacer(card) && !isCaptionLine(card, handle.cards.captions),
    );
  const isPending = (line: ListRecord[]): boolean =>
    isPlaceholder(line.flatMap(({ fields }) => fields.map(([, text]) => text)));
  const { rows, complete } = await sweep({ ...windowed, drawn, read, isPending, until: performance.now() + ms });
  const missing = complete ? undefined : 'The list draws only what is in view, and was not read to its end.';
  return { headers, records: rows.flat(), missing };
}

async function readRows(root: Element, parts: ReturnType<typeof classifyRows>, ms: number): Promise<Content> {
  const isWindowed = windowOf(root, parts.records) !== undefined;
  const columns = isWindowed ? columnCount(rowsIn(root)) : 0;
  const items = new Set(parts.records);
  const heads = new Set(parts.headers);
  const { rows, notes, isCut, missing } = await notedTable(root, ms, (row) => ({
    // A grid that scrolls draws its rows anew, and reuses their elements.
    isHeader: heads.has(row) || (isWindowed && !items.has(row) && isHeaderRow(row) && cellsOf(row).length > 1),
    isRecord: isWindowed ? isRecordRow(row, columns) : items.has(row),
    expanded: (row.matches(TOGGLE) ? row : row.querySelector(TOGGLE))?.ariaExpanded,
    marks: marksOf(row),
  }));
  const groups = notes.flatMap(({ isRecord, isHeader, expanded }, at) =>
    expanded && !isRecord && !isHeader ? at : [],
  );
  // A last row by itself may hold a pager's menu.
  const isFolded = groups.some(
    (at) => notes[at]?.expanded === 'false' && !notes[at + 1]?.isRecord && (at < notes.length - 1 || groups.length > 1),
  );
  const folded = isFolded ? 'A group of the list is folded, so its records were not read.' : undefined;
  return {
    headers: separateHeaders(root, rows) ?? rows.filter((_, at) => notes[at]?.isHeader),
    records: notes.flatMap(({ isRecord, marks }, at) => (isRecord ? { fields: byColumn(rows[at] ?? []), marks } : [])),
    // Rows that `aria-rowcount` states beyond a complete read are on other pages, and not missing from this one.
    missing: isCut ? missing : folded,
  };
}

/** Reads the list. If it has only grown since the `known` extent, reads just the new records. */
export async function readList(handle: ListHandle, known: Extent | undefined, sweepMs: number): Promise<ListPage> {
  const root = elementOf(handle.id);
  const parts = partsOf(root, handle);
  const items = parts.records;
  const count = items.findLastIndex((item) => !isBlank(item)) + 1;
  const extent = { count, ends: endsOf(items, count) };
  const hasGrown = known && known.count > 0 && count > known.count && endsOf(items, known.count) === known.ends;
  if (
    !hasGrown ||
    windowOf(root, items) ||
    root.querySelector('[rowspan]:not([rowspan="1"],thead *),[aria-rowindex]')
  ) {
    const content = handle.cards ? readCards(root, handle, items, sweepMs) : readRows(root, parts, sweepMs);
    return { ...(await content), extent, isAddition: false };
  }
  const records = items.slice(known.count).map((item) => ({
    fields: handle.cards ? fieldsOf(item, handle.cards) : byColumn(gridOf(item)[0] ?? []),
    marks: marksOf(item),
  }));
  return { headers: [], records, extent, isAddition: true };
}

/** How many rows are no records. One that is drawn in several parts counts once. */
function countOtherRows(table: Element, records: Set<Element>): number {
  const others = rowsIn(table).filter((row) => !records.has(row));
  return new Set(others.map((row) => row.ariaRowIndex ?? row)).size;
}

/** `shown` is how many records the page was found to have, where it may not draw them all. */
export function paginationOf(handle: ListHandle, query: PagerQuery, shown?: number): Pagination {
  const root = elementOf(handle.id);
  const { headers, records: items } = partsOf(root, handle);
  const head = handle.cards ? undefined : headOf(root);
  const last = handle.cards?.isFlat && items.at(-1);
  const own = last ? [...items, ...cellsOfLine(last, handle.cards?.captions?.length)] : items;
  const notices = items.length > 0 ? [] : noticesIn(root);
  const list = {
    root,
    items: own,
    headers: head ? [head, ...headers] : headers,
    notices,
    shown: shown ?? items.length,
  };
  const { next, more, back, ...pager } = pagerOf(list, query);
  const linkOf = (turn: Turn | undefined): Link | undefined => {
    if (!turn) return undefined;
    const { element, ...link } = turn;
    return { ...link, entry: describeAlone(element) };
  };
  const stated = Number(root.getAttribute('aria-rowcount'));
  const rowCount = stated > 0 ? stated - countOtherRows(root, new Set(items)) : 0;
  return {
    ...pager,
    next: linkOf(next),
    more: linkOf(more),
    back: linkOf(back),
    address: location.href,
    heading: document.querySelector('h1')?.textContent ?? '',
    rowCount: rowCount > 0 ? rowCount : undefined,
  };
}
