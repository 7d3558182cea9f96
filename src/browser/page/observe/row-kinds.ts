// Which rows of a list are no records: headers, headings, totals, placeholders, and rows that hold the pager.
import { foldSpace } from '../../../contract/text.js';
import { hasWord, isWord } from '../../../language/words.js';
import { cellsOf, isHeaderRow } from '../dom/columns.js';
import { FIELDS } from '../dom/roles.js';
import { saysBusy } from './busy.js';
import { directionOfName } from './pager-control.js';
import { CLICKABLE, PAGER } from './surroundings.js';

const SHORT_CHARS = 120;
const END_ROWS = 3;
const TOTAL_CLASS = /(^|[-_ ])((sub|grand)?totals?|sum|summary|footer)($|[-_ ])/i;
const HEADING_CLASS = /(^|[-_ ])(group|grouping|group-header|section|heading)($| )|row-group($| )/i;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*(\p{L}{1,3}\.?)?$|^\p{Lu}{1,3}[^\p{L}]*\d[^\p{L}]*$/u;

const spanOf = (cell: Element): number =>
  Number(cell.getAttribute('colspan') ?? cell.getAttribute('aria-colspan')) || 1;
const textOf = (element: Element): string => foldSpace((element.shadowRoot ?? element).textContent);
const isFilled = (cell: Element): boolean => textOf(cell) !== '' || cell.querySelector(`${FIELDS},img`) !== null;

/** An item that only holds a way to more, or says that there is nothing, or nothing yet. */
export function isFiller(item: Element): boolean {
  const text = textOf(item);
  if (text.length > SHORT_CHARS) return false;
  if (
    item.matches(`${PAGER},[role=separator],[role=heading]`) ||
    item.querySelector(`:scope > * > :is(${PAGER}):only-child`)
  )
    return true;
  const control = item.matches(CLICKABLE) ? item : item.querySelector(CLICKABLE);
  if (control && textOf(control) === text && directionOfName(text)) return true;
  const isAlone = [...item.children].filter(isFilled).length <= 1;
  const before = item.previousElementSibling;
  const isUnlike =
    !before || before.className !== item.className || before.childElementCount !== item.childElementCount;
  const isOnly = !control && !item.nextElementSibling && (isUnlike || isHeaderRow(before));
  return isAlone && (saysBusy(text) || (isOnly && hasWord('noResults', text)));
}

/** A heading, a total or a note: its first words run across columns in which records have cells of their own. */
export function spansColumns(row: Element, columns: number): boolean {
  const cells = cellsOf(row);
  if (cells.length >= columns || cells.length === 0) return false;
  const filled = cells.filter((cell) => textOf(cell) !== '');
  const [first = cells.find((cell) => spanOf(cell) > 1), ...rest] = filled;
  if (first && spanOf(first) > 1) return rest.every((cell) => FIGURE.test(textOf(cell)) || spanOf(cell) > 1);
  return rest.length === 0 && HEADING_CLASS.test(row.getAttribute('class') ?? '');
}

/** Whether each figure is the sum of its column in the rows above it, back to some row. */
function addsUp(figures: Element[], cells: Element[], above: Element[]): boolean {
  const valueOf = (cell?: Element): number =>
    Number((cell ? textOf(cell) : '').replace('−', '-').replace(/[^\d-]/g, ''));
  return figures.some((cell) => {
    const values = above.map((row) => valueOf(cellsOf(row)[cells.indexOf(cell)]));
    return values.length > 1 && valueOf(cell) !== 0 && values.reduce((sum, value) => sum + value, 0) === valueOf(cell);
  });
}

/** A label and figures, with two of three signs: its word, a look of its own, and figures that add up. */
function isTotal(row: Element, above: Element[]): boolean {
  const [record] = above;
  const hasClass = TOTAL_CLASS.test(row.getAttribute('class') ?? '') && row.className !== record?.className;
  if (!record) return false;
  const cells = cellsOf(row);
  const [label, ...figures] = cells.filter((cell) => textOf(cell) !== '');
  if (!label || figures.length === 0 || !figures.every((cell) => FIGURE.test(textOf(cell)))) return false;
  const weightOf = (cell?: Element): string =>
    cell ? getComputedStyle(cell.querySelector('b,strong') ?? cell).fontWeight : '';
  const standsOut = hasClass || weightOf(label) !== weightOf(cellsOf(record)[cells.indexOf(label)]);
  const isNamed = isWord('totalRow', textOf(label)) || (standsOut && hasWord('totalRow', textOf(label)));
  const isSum = !/\d/.test(textOf(label)) && addsUp(figures, cells, above);
  return [standsOut, isNamed, isSum].filter(Boolean).length >= 2;
}

/** How many cells a record has. */
export const columnCount = (rows: Element[]): number =>
  [...rows.slice(0, 20), ...rows.slice(-5)].reduce((most, row) => Math.max(most, cellsOf(row).length), 0);

export const isRecordRow = (row: Element, columns: number): boolean =>
  row.parentElement?.localName !== 'tfoot' && !isHeaderRow(row) && !spansColumns(row, columns);

/** Not a title, the heading of a group, a pager or a row of filters. */
function namesColumns(row: Element, columns: number): boolean {
  const isAcross = cellsOf(row).length === 1 && columns > 1;
  const hasFilters =
    row.querySelector('input:not([type=checkbox],[type=hidden]),select') &&
    !row.querySelector('th,[role=columnheader]');
  return !isAcross && !hasFilters && !row.querySelector(`table,${PAGER}`);
}

/** The rows of a table that are its header, and those that are records. */
export function sortRows(rows: Element[]): { headers: Element[]; records: Element[] } {
  const columns = columnCount(rows);
  const headers: Element[] = [];
  const records: Element[] = [];
  let sinceTotal = 0;
  for (const [index, row] of rows.entries()) {
    // Only the ends of a list hold fillers, and a long one is not looked through for them.
    const isNearEnd = index < END_ROWS || index >= rows.length - END_ROWS;
    const isLast = index >= rows.length - END_ROWS && !rows.slice(index + 1).some((one) => isRecordRow(one, columns));
    if (records.length === 0 && isHeaderRow(row) && namesColumns(row, columns)) headers.push(row);
    if (!isRecordRow(row, columns) || (isNearEnd && isFiller(row))) continue;
    const mayBeTotal = isLast || TOTAL_CLASS.test(row.className);
    if (mayBeTotal && isTotal(row, records.slice(sinceTotal))) sinceTotal = records.length;
    else records.push(row);
  }
  return { headers, records };
}
