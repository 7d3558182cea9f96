// Tables and grids as rows of text.
import { isIconText } from '../../../language/icons.js';
import { columnHeaderOf, headerText, headOf, isHeaderRow, ROWS, TABLES } from '../dom/columns.js';
import { CELL_ROLES, isEditorRoot, roleOf } from '../dom/roles.js';
import { shownValueOf } from '../dom/state.js';
import { visibleText } from '../dom/text.js';
import {
  ancestors,
  contains,
  descendants,
  flatClosest,
  isRendered,
  lineage,
  nextFrame,
  parentOf,
  precedes,
  scrollsItself,
} from '../dom/tree.js';
import { isSpacer, windowedIn, type Windowed } from '../dom/windowed.js';
import { saysBusy } from './busy.js';
import { fixedBoxValue, iconValue, ligatureValue, namedValue } from './icon-value.js';
import { sweep } from './sweep.js';

export interface WholeTable {
  rows: string[][];
  /** Why these are not all of its rows. */
  missing?: string;
}

/** With a note on each row, taken while the row was drawn: a virtual grid reuses its elements. */
export interface NotedTable<Note> extends WholeTable {
  notes: Note[];
  /** It was scrolled through, and not to its end. */
  isCut: boolean;
}

/** A row's cells by their column, of which some may not be drawn. */
type Cells = Record<number, string>;

interface Swept<Note> {
  rows: { cells: Cells; note: Note }[];
  complete: boolean;
}

export const VALUE_FIELDS = 'input:not([type=checkbox],[type=radio],[type=hidden]),select,textarea';
const MOST_SPAN = 1000;

export function fieldText(element: Element): string | undefined {
  const isField = element.matches(VALUE_FIELDS) || isEditorRoot(element);
  return isField ? (shownValueOf(element, roleOf(element)) ?? undefined) : undefined;
}

/** A box that selects its row has no header, and no label before it. */
const isHeaded = (cell: Element): boolean =>
  columnHeaderOf(cell) !== '' || (cell.previousElementSibling?.matches('th,[role=rowheader]') ?? false);

/** The names that a page gave to the icons in a cell. */
function iconNames(cell: Element): string {
  const icons = [...cell.querySelectorAll('img,:is(svg,i,[role=img]):is([aria-label],[title]):not(a *,button *)')];
  const names = icons
    .filter(isRendered)
    .map((icon) => icon.getAttribute('alt') ?? icon.ariaLabel ?? icon.getAttribute('title'));
  return names.join(' ').trim();
}

/** The value of a cell that has no text: the state of a disabled checkbox, or its icons. */
function drawnValue(cell: Element, hasCaption: boolean): string {
  const box = fixedBoxValue(cell);
  if (box) return hasCaption || isHeaded(cell) ? box : '';
  const names = iconNames(cell);
  // The name of an action, such as "close", is no answer.
  const drawn = names && namedValue(names) === names ? '' : iconValue(cell);
  return names && drawn ? namedValue(names) : names || drawn;
}

/** `caption` is that of its column, for a cell that is in no table. */
export function cellText(cell: Element, caption = ''): string {
  const isHeader = cell.matches('thead :is(th,td),tr:not(:has(> td)) > th,[role=columnheader]');
  const text = isHeader ? headerText(cell) : visibleText(cell);
  if (cell.childElementCount === 0) return text || isHeader ? text : iconValue(cell);
  const values = [...cell.querySelectorAll(VALUE_FIELDS)].filter(isRendered).map(fieldText);
  const whole = [text, ...values].filter(Boolean).join(' ');
  if (isHeader) return whole || iconNames(cell);
  if (!whole.trim()) return drawnValue(cell, caption !== '') || whole;
  return (whole === text && ligatureValue(cell, text)) || whole;
}

export function rowsIn(table: Element): Element[] {
  if (table.matches(ROWS)) return [table];
  if (table instanceof HTMLTableElement && table.rows.length > 0) return [...table.rows].filter(isRendered);
  return descendants(table, ROWS).filter((row) => isRendered(row) && flatClosest(parentOf(row), TABLES) === table);
}

function cellsIn(row: Element): Element[] {
  const cells =
    row instanceof HTMLTableRowElement
      ? [...row.cells]
      : descendants(row, '[role]').filter(
          (cell) => CELL_ROLES.has(roleOf(cell)) && flatClosest(parentOf(cell), ROWS) === row,
        );
  return cells.filter(isRendered);
}

const spanOf = (cell: Element, name: string): number =>
  Math.min(MOST_SPAN, Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? 1));

/** The drawn cells of a table or of one row. A cell that spans several rows or columns is repeated in each. */
export const gridOf = (table: Element): string[][] => gridOfRows(rowsIn(table));

function gridOfRows(rows: Element[]): string[][] {
  if (isIndexed(rows)) return asRectangle(byRowIndex(rows).map(cellsByColumn));
  const grid: string[][] = rows.map(() => []);
  let columns = 0;
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of cellsIn(row)) {
      const text = cellText(cell);
      const width = spanOf(cell, 'colspan') || 1;
      while (grid[top]?.[left] !== undefined) left++;
      columns = Math.max(columns, left + 1);
      // A span stops at the end of its row group, and rowspan=0 runs to there:
      // https://html.spec.whatwg.org/multipage/tables.html#attr-tdth-rowspan
      const height = spanOf(cell, 'rowspan') || Infinity;
      for (let down = 0; down < height && rows[top + down]?.parentNode === row.parentNode; down++) {
        for (let across = 0; across < width; across++) (grid[top + down] as string[])[left + across] = text;
      }
      left += width;
    }
  });
  // A span such as colspan=100 means "to the end": no cell starts in the columns that it adds.
  return grid.map((row) => Array.from({ length: columns }, (_, column) => row[column] ?? ''));
}

/** A grid that numbers its rows may draw them in any order, and one row in several parts. */
const isIndexed = (rows: Element[]): boolean =>
  rows.length > 0 &&
  rows.every(
    (row) =>
      row.hasAttribute('aria-rowindex') && !row.querySelector('[rowspan],[aria-rowspan]:not([aria-rowspan="1"])'),
  );

function byRowIndex(rows: Element[]): Element[][] {
  // Headers go first, whatever their numbers.
  const parts = Map.groupBy(rows, (row) => Number(row.getAttribute('aria-rowindex')) - (isHeaderRow(row) ? 1e9 : 0));
  return [...parts].sort(([a], [b]) => a - b).map(([, row]) => row);
}

const inParts = (rows: Element[]): Element[][] => (isIndexed(rows) ? byRowIndex(rows) : rows.map((row) => [row]));

function cellsByColumn(parts: Element[]): Cells {
  const cells: Cells = {};
  let column = 1;
  for (const cell of parts.flatMap(cellsIn)) {
    column = Number(cell.getAttribute('aria-colindex')) || column;
    const text = cellText(cell);
    for (let left = spanOf(cell, 'colspan') || 1; left > 0; left--) cells[column++] = text;
  }
  return cells;
}

function asRectangle(rows: Cells[]): string[][] {
  const columns = [...new Set(rows.flatMap(Object.keys))].map(Number).sort((a, b) => a - b);
  return rows.map((cells) => columns.map((column) => cells[column] ?? ''));
}

/** Whether a row is blank, only says "Loading", or only has icons such as a spinner. */
export const isPlaceholder = (texts: string[]): boolean =>
  texts.every((text) => text.trim() === '' || isIconText(text) || saysBusy(text));

/** All rows, with the columns that are drawn now. */
async function readDown<Note>(
  table: Element,
  windowed: Windowed | undefined,
  until: number,
  noteOf: (row: Element) => Note,
): Promise<Swept<Note>> {
  type Row = Swept<Note>['rows'][number];
  const read = (parts: Element[]): Row => ({ cells: cellsByColumn(parts), note: noteOf(parts[0] as Element) });
  const isPending = ({ cells }: Row): boolean => isPlaceholder(Object.values(cells));
  const grouped = (rows: Element[]): Row[] => inParts(rows).map(read);
  if (!windowed) return { rows: grouped(rowsIn(table)), complete: true };
  const scrolls = (row: Element): boolean =>
    contains(windowed.scroller, row) &&
    !isHeaderRow(row) &&
    row.parentElement?.localName !== 'tfoot' &&
    !isPinned(row, windowed);
  const fixed = rowsIn(table).filter((row) => !scrolls(row));
  const isAbove = (row: Element): boolean => isHeaderRow(row) || precedes(row, windowed.list);
  const head = grouped(fixed.filter(isAbove));
  const foot = grouped(fixed.filter((row) => !isAbove(row)));
  const drawn = (): Element[] =>
    rowsIn(table).filter((row) => scrolls(row) && cellsIn(row).length > 0 && !isSpacer(row));
  const { rows, complete } = await sweep({ ...windowed, drawn, read, isPending, until });
  return { rows: [...head, ...rows, ...(complete ? foot : [])], complete };
}

/** A row that stays in place, such as one of totals, while the others scroll under it. */
function isPinned(row: Element, { list, scroller }: Windowed): boolean {
  const isSticky = ({ position, top, bottom }: CSSStyleDeclaration): boolean =>
    position === 'sticky' && (top !== 'auto' || bottom !== 'auto');
  const line = lineage(row);
  return line.slice(0, line.indexOf(scroller)).some((at) => !contains(at, list) && isSticky(getComputedStyle(at)));
}

/** The scroller of a grid that draws only the columns near the view. */
function sidewaysScroller(table: Element): Element | undefined {
  const stated = Number(table.getAttribute('aria-colcount'));
  const row = stated === 0 ? undefined : rowsIn(table).at(-1);
  if (!row?.querySelector('[aria-colindex]') || stated <= (gridOf(table)[0]?.length ?? 0)) return undefined;
  return [...lineage(row).filter((at) => contains(table, at)), ...descendants(table, '*'), ...ancestors(table, 3)].find(
    (at) => at.scrollWidth > at.clientWidth + 1 && scrollsItself(at, getComputedStyle(at)),
  );
}

/** Scrolls sideways, and joins the columns that `read` finds at each position. */
async function readAcross<Note>(
  table: Element,
  scroller: Element,
  read: () => Promise<Swept<Note>>,
): Promise<Swept<Note>> {
  const { scrollLeft } = scroller;
  const step = scroller.clientWidth * (getComputedStyle(table).direction === 'rtl' ? -0.6 : 0.6);
  let whole: Swept<Note> | undefined;
  for (let left = 0, last = NaN; whole?.complete !== false; left += step) {
    scroller.scrollTo({ left, behavior: 'instant' });
    if (scroller.scrollLeft === last) break;
    last = scroller.scrollLeft;
    await nextFrame();
    await nextFrame();
    const band = await read();
    const before: Swept<Note>['rows'] = whole?.rows ?? band.rows;
    whole = {
      rows: before.map(({ cells, note }, index) => ({ cells: { ...cells, ...band.rows[index]?.cells }, note })),
      complete: band.complete && band.rows.length === before.length,
    };
  }
  scroller.scrollTo({ left: scrollLeft, behavior: 'instant' });
  return whole ?? read();
}

/** Every row of a table. One that draws only some is scrolled through, for `ms` at most. */
export async function notedTable<Note>(
  table: Element,
  ms: number,
  noteOf: (row: Element) => Note,
): Promise<NotedTable<Note>> {
  const until = performance.now() + ms;
  const windowed = table.matches(ROWS)
    ? undefined
    : windowedIn(table).find(({ list }) => (list.closest(TABLES) ?? table) === table && !list.closest(ROWS));
  const sideways = sidewaysScroller(table);
  const stated = Number(table.getAttribute('aria-rowcount')) || 0;
  const read = (): Promise<Swept<Note>> => readDown(table, windowed, until, noteOf);
  const swept = sideways ? await readAcross(table, sideways, read) : windowed && (await read());
  const drawn = swept ? [] : rowsIn(table);
  const rows = swept ? asRectangle(swept.rows.map(({ cells }) => cells)) : gridOfRows(drawn);
  const notes = swept?.rows.map(({ note }) => note) ?? inParts(drawn).map(([row]) => noteOf(row as Element));
  const share = `${rows.length}${stated > rows.length ? ` of its ${stated}` : ''} rows`;
  if (swept?.complete !== false)
    return { rows, notes, isCut: false, missing: stated > rows.length ? `The page shows ${share}.` : undefined };
  const columns = sideways ? ', not with all columns' : '';
  const hint = performance.now() < until ? 'The page did not draw the rest.' : 'Give a longer timeout_ms for the rest.';
  const missing = `The grid draws only what is in view, and ${share} were read${columns}. ${hint}`;
  return { rows, notes, isCut: true, missing };
}

export const wholeTable = (table: Element, ms: number): Promise<WholeTable> => notedTable(table, ms, () => undefined);

/** The headers that a table has in a table of their own. Those may have one more cell, over the scroll bar. */
export function separateHeaders(table: Element, rows: string[][]): string[][] | undefined {
  const head = headOf(table);
  return head && gridOf(head).map((row) => row.filter((text, column) => text || column < (rows[0] ?? row).length));
}

export async function tableWithHeaders(table: Element, ms: number): Promise<WholeTable> {
  const { rows, missing } = await wholeTable(table, ms);
  const headers = separateHeaders(table, rows);
  return { rows: headers ? [...headers, ...rows.slice(rowsIn(table).filter(isHeaderRow).length)] : rows, missing };
}
