// The header of the column that an element stands in.
import { foldSpace } from '../../../contract/text.js';
import { isOrnament } from './icons.js';
import { FIELDS } from './roles.js';
import { visibleTextBut } from './text.js';
import { flatClosest, lineage } from './tree.js';

export const TABLES = 'table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]';
export const ROWS = 'tr,[role=row]';
export const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';

/** Sortable columns show an arrow, which may be a glyph of an icon font. */
export const SORT_MARKS = /[▲▼△▽▴▾↑↓↕⇅⇵⬆⬇\p{Co}]/gu;

const COLUMN_HEADERS = 'th:not([scope^=row]),[role=columnheader]';
const HEADER_ROWS = 4;
const WRAPPERS = 4;
const ALIGNED_PX = 20;
const FLAT_PX = 4;

export const leftOf = (element: Element): number => element.getBoundingClientRect().left;

export const cellsOf = (row: Element): Element[] => [
  ...(row instanceof HTMLTableRowElement ? row.cells : row.querySelectorAll(CELLS)),
];

export function isHeaderRow(row: Element): boolean {
  if (row.parentElement?.localName === 'thead') return true;
  if (!row.querySelector(COLUMN_HEADERS)) return false;
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean => cell.matches(COLUMN_HEADERS);
  const isBlank = (cell: Element): boolean => !cell.textContent.trim() && !cell.querySelector(FIELDS);
  return cells.some(isHeader) && cells.every((cell) => isHeader(cell) || isBlank(cell));
}

/** The rows one at a time. This is asked for each cell, so listing them all would be quadratic. */
function* eachRow(table: Element): Generator<Element> {
  if (table instanceof HTMLTableElement) return yield* table.rows;
  const walker = document.createTreeWalker(table, NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode() as Element | null);) if (node.matches(ROWS)) yield node;
}

function headerRowsOf(table: Element): Element[] {
  const headers: Element[] = [];
  for (const row of eachRow(table)) {
    if (headers.length === HEADER_ROWS || !isHeaderRow(row)) break;
    headers.push(row);
  }
  return headers;
}

/** The nearest table before or after this one, if it is in the same columns. */
function tableBeside(table: Element, side: 'previousElementSibling' | 'nextElementSibling'): Element | undefined {
  const others = lineage(table)
    .slice(0, WRAPPERS)
    .map((at) => (at[side]?.matches('table') ? at[side] : at[side]?.querySelector('table')));
  const other = others.find(Boolean) ?? undefined;
  return other && Math.abs(leftOf(other) - leftOf(table)) < ALIGNED_PX ? other : undefined;
}

/** Some grids keep a zero-height copy of the headers in the body's table, to size its columns. */
const showsHeaders = (table: Element): boolean => headerRowsOf(table).some((row) => row.clientHeight > FLAT_PX);
const hasOnlyHeaders = (table: Element): boolean => showsHeaders(table) && !table.querySelector('tbody td');

/** A table whose body scrolls often keeps its headers in a table of their own, just before it. */
export function headOf(body: Element): Element | undefined {
  const before = showsHeaders(body) ? undefined : tableBeside(body, 'previousElementSibling');
  return before && hasOnlyHeaders(before) ? before : undefined;
}

/** The table that has the rows under these headers: this one, or the next. */
export function bodyOf(table: Element): Element {
  const after = hasOnlyHeaders(table) ? tableBeside(table, 'nextElementSibling') : undefined;
  return after && headOf(after) === table ? after : table;
}

/** The header that is above `cell` on screen. Going by position avoids counting spans and hidden cells. */
function headerOver(cell: Element, headers: Element[]): Element | undefined {
  const index = cell.getAttribute('aria-colindex');
  const indexed = index && headers.find((header) => header.getAttribute('aria-colindex') === index);
  if (indexed) return indexed;
  const { left, width } = cell.getBoundingClientRect();
  return headers.find((header) => {
    const box = header.getBoundingClientRect();
    const shared = Math.min(box.right, left + width) - Math.max(box.left, left);
    return shared > Math.max(box.width, width) * 0.6;
  });
}

/** A header's text, without the arrow and the sort order number that a sorted column shows. */
export function headerText(header: Element): string {
  const read = (element: Element): string => visibleTextBut(element, isOrnament);
  const bare = read(header);
  const link = [...header.querySelectorAll('a,button,[role=button]')].map(read).find((name) => /\p{L}/u.test(name));
  const isRanked =
    link !== undefined && bare.includes(link) && /^[^\p{L}\d%(]*\d?[^\p{L}\d%(]*$/u.test(bare.replace(link, ''));
  return (isRanked ? link : bare).replace(SORT_MARKS, '').trim();
}

function titleOf(header: Element | undefined): string {
  // The label of a "select all" checkbox does not describe the checkbox of one row.
  if (!header || header.querySelector('input[type=checkbox],[role=checkbox]')) return '';
  return (
    foldSpace(headerText(header)) ||
    foldSpace(header.textContent) ||
    foldSpace(header.getAttribute('aria-label') ?? header.getAttribute('title') ?? '')
  );
}

export const cellAround = (element: Element): Element | undefined => flatClosest(element, CELLS);

/** The text of the header that a table or grid has over an element. */
export function columnHeaderOf(element: Element): string {
  const cell = cellAround(element);
  const table = cell?.closest(`table,${TABLES}`);
  if (!cell || !table) return '';
  // One header over several cells is the table's title.
  const isTitle = (row: Element): boolean => cellsOf(row).length === 1 && cell.parentElement?.childElementCount !== 1;
  const rows = headerRowsOf(headOf(table) ?? table).filter((row) => !isTitle(row));
  return rows.map((row) => titleOf(headerOver(cell, cellsOf(row)))).findLast(Boolean) ?? '';
}

/** Like `columnHeaderOf`, for rows of plain boxes that are laid out as a table. */
export function captionAbove(field: Element): string {
  const line = lineage(field).slice(0, WRAPPERS + 1);
  for (const [index, cell] of line.entries()) {
    const row = line[index + 1];
    if (!row || row.matches('form,body')) break;
    if (row.childElementCount < 2 || row.querySelectorAll(FIELDS).length < 2) continue;
    let above = row.previousElementSibling;
    while (above?.querySelector(FIELDS)) above = above.previousElementSibling;
    above ??= row.parentElement?.previousElementSibling ?? null;
    if (!above || above.querySelector(FIELDS) || Math.abs(above.childElementCount - row.childElementCount) > 1)
      continue;
    const title = above.childElementCount > 1 && titleOf(headerOver(cell, [...above.children]));
    if (title) return title;
  }
  return '';
}
