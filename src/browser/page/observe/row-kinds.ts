// Which rows of a list are no records: headers, headings, totals, placeholders, and rows that hold the pager.
import { foldSpace } from '../../../contract/text.js';
import { hasWord, isWord } from '../../../language/words.js';
import { countsOf } from '../collections.js';
import { cellsOf, isHeaderRow, ROWS } from '../dom/columns.js';
import { FIELDS } from '../dom/roles.js';
import { isRendered, queryWithSelf } from '../dom/tree.js';
import { saysBusy } from './busy.js';
import { directionOfCode, directionOfName } from './pager-control.js';
import { CLICKABLE, PAGER } from './surroundings.js';

const SHORT_CHARS = 120;
const END_ROWS = 3;
const TOTAL_CLASS = /(^|[-_ ])((sub|grand)?totals?|sum|summary|footer)($|[-_ ])/i;
const HEADING_CLASS = /(^|[-_ ])(group|grouping|group-header|section|heading)($| )|row-group($| )/i;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*(\p{L}{1,3}\.?)?$|^\p{Lu}{1,3}[^\p{L}]*\d[^\p{L}]*$/u;

/** The cells of a row, or of a line of boxes. */
const partsOf = (row: Element): Element[] => (row.matches(ROWS) ? cellsOf(row) : [...row.children]);
const spanOf = (cell: Element): number =>
  Number(cell.getAttribute('colspan') ?? cell.getAttribute('aria-colspan')) || 1;
const textOf = (element: Element): string => foldSpace((element.shadowRoot ?? element).textContent);
const isFilled = (cell: Element): boolean => textOf(cell) !== '' || cell.querySelector(`${FIELDS},img`) !== null;

function holdsPager(item: Element, text: string): boolean {
  if (item.matches(PAGER) || item.querySelector(`:scope > * > :is(${PAGER}):only-child`)) return true;
  const control = item.matches(CLICKABLE) ? item : item.querySelector(CLICKABLE);
  return !!control && textOf(control) === text && directionOfName(text) !== undefined;
}

/** A table's only row, whose plain text spans its columns. It says that there are no records, in whatever words. */
function standsForNone(row: Element, text: string): boolean {
  const [cell, other] = row instanceof HTMLTableRowElement ? row.cells : [];
  if (!cell || other || cell.childElementCount > 0 || isHeaderRow(row) || row.closest('[aria-expanded]')) return false;
  const rows = [...(row.closest('table')?.rows ?? [])];
  const isOnly = rows.every((one) => one === row || isHeaderRow(one) || one.closest('tfoot') || !isRendered(one));
  const leadsOn =
    row.matches(CLICKABLE) || cell.matches(CLICKABLE) || directionOfName(text) || directionOfCode(cell, row);
  return isOnly && !leadsOn && (spanOf(cell) > 1 || spansColumns(row, columnCount(rows)));
}

/** An item that only says "No results" or "Loading". It is no control, even where every row has a pointer cursor. */
export function isNotice(item: Element, text = textOf(item)): boolean {
  if (standsForNone(item, text)) return true;
  if (text.length > SHORT_CHARS || [...item.children].filter(isFilled).length > 1) return false;
  if (saysBusy(text)) return true;
  const before = item.previousElementSibling;
  const isUnlike =
    !before || before.className !== item.className || before.childElementCount !== item.childElementCount;
  const isOnly = !item.nextElementSibling && (isUnlike || isHeaderRow(before));
  return isOnly && queryWithSelf(item, CLICKABLE).length === 0 && hasWord('noResults', text);
}

/** An item that only holds a pager or "Load more", separates others, or is a notice. */
export function isFiller(item: Element): boolean {
  const text = textOf(item);
  const isShort = text.length <= SHORT_CHARS;
  return (
    (isShort && (item.matches('[role=separator],[role=heading]') || holdsPager(item, text))) || isNotice(item, text)
  );
}

/** Whether the row is a heading or a note, whose text spans columns in which records have separate cells. */
function spansColumns(row: Element, columns: number): boolean {
  const cells = partsOf(row);
  const isMarked = HEADING_CLASS.test(row.getAttribute('class') ?? '');
  if (cells.length === 0 || (cells.length >= columns && !isMarked)) return false;
  const filled = cells.filter((cell) => textOf(cell) !== '');
  if ((filled.length > 0 ? filled : cells.slice(-1)).every((cell) => spanOf(cell) > 1)) return true;
  if (filled.length <= 1 && isMarked && columns > 1) return true;
  // A record may have one cell too: where a grid draws each row in several parts, or cells above span down into it.
  const isLone = cells.length === 1 && columns > 2 && !row.hasAttribute('aria-rowindex');
  return isLone && !row.parentElement?.querySelector('[rowspan]');
}

/** The label of a row that is a label and one cell across the other columns. */
function labelOfWide(row: Element, columns: number): Element | undefined {
  const cells = row.childElementCount < columns ? partsOf(row) : [];
  const [label, ...others] = cells.slice(0, -1).filter((cell) => textOf(cell) !== '');
  return others.length === 0 && label && spanOf(cells.at(-1) as Element) > 1 ? label : undefined;
}

/**
 * Drops the rows that give details of the record above them. Their label is a row header where records have none, or is
 * repeated under most records.
 */
function withoutDetails(rows: Element[], columns: number): Element[] {
  const labels = rows.map((row) => labelOfWide(row, columns));
  const full = rows.filter((_, at) => !labels[at]);
  const hasRowHeaders = full[0]?.querySelector(':scope > th,[role=rowheader]') !== null;
  const counts = countsOf(labels.filter((label) => label !== undefined).map(textOf));
  const isDetail = (label: Element): boolean =>
    (label.matches('th,[role=rowheader]') && !hasRowHeaders) ||
    (counts.get(textOf(label)) ?? 0) >= Math.max(2, full.length / 2);
  return rows.filter((_, at) => at === 0 || !labels[at] || !isDetail(labels[at]));
}

/** Whether a figure is the sum of its column in these rows. Columns count from the end, as a label may span some. */
function addsUp(figures: Element[], cells: Element[], rows: Element[]): boolean {
  const valueOf = (cell?: Element): number =>
    Number((cell ? textOf(cell) : '').replace('−', '-').replace(/[^\d-]/g, ''));
  return figures.some((cell) => {
    const values = rows.map((row) => valueOf(partsOf(row).at(cells.indexOf(cell) - cells.length)));
    return values.length > 1 && valueOf(cell) !== 0 && values.reduce((sum, value) => sum + value, 0) === valueOf(cell);
  });
}

/**
 * Whether the row is a label and figures with two signs of a total: a word such as "Total", a style of its own, a label
 * that spans columns, or figures that add up.
 */
function isTotal(row: Element, above: Element[], groupStart: number): boolean {
  const cells = partsOf(row);
  const filled = cells.filter((cell) => textOf(cell) !== '');
  const [label, ...figures] = filled;
  if (!label || !figures.every((cell) => FIGURE.test(textOf(cell)))) return false;
  const [record] = above;
  const hasClass = TOTAL_CLASS.test(row.className) && row.className !== record?.className;
  if (figures.length === 0 || FIGURE.test(textOf(label))) return hasClass && !!record && filled.length < cells.length;
  const isBold = (cell?: Element): boolean =>
    !!cell && Number(getComputedStyle(cell.querySelector('b,strong') ?? cell).fontWeight) > 500;
  const standsOut = hasClass || (isBold(label) && !(record && isBold(partsOf(record)[cells.indexOf(label)])));
  const spans = spanOf(label) > 1 && (!record || cells.length < partsOf(record).length);
  if (!record) return spans && standsOut;
  const isNamed = (standsOut || spans ? hasWord : isWord)('totalRow', textOf(label));
  const signs = [standsOut, spans, isNamed].filter(Boolean).length;
  // Adding up reads every row above, so it is done only where it decides.
  if (signs !== 1) return signs > 1;
  return !/\d/.test(textOf(label)) && [above.slice(groupStart), above].some((rows) => addsUp(figures, cells, rows));
}

/** How many cells a record has. */
export const columnCount = (rows: Element[]): number =>
  [...rows.slice(0, 20), ...rows.slice(-5)].reduce((most, row) => Math.max(most, partsOf(row).length), 0);

export const isRecordRow = (row: Element, columns: number): boolean =>
  row.parentElement?.localName !== 'tfoot' && !isHeaderRow(row) && !spansColumns(row, columns);

/** Whether a header row names the columns, and is not a title, a group's heading, a pager or a row of filters. */
function namesColumns(row: Element, columns: number): boolean {
  const isTitle = cellsOf(row).length === 1 && columns > 1;
  const hasFilters =
    row.querySelector('input:not([type=checkbox],[type=hidden]),select') &&
    !row.querySelector('th,[role=columnheader]');
  return !isTitle && !hasFilters && !row.querySelector(`table,${PAGER}`);
}

/** The rows of a table that are its header, and those that are records. */
export function classifyRows(rows: Element[]): { headers: Element[]; records: Element[] } {
  const columns = columnCount(rows);
  const headers: Element[] = [];
  const records: Element[] = [];
  const arePlain = rows.map((row) => isRecordRow(row, columns));
  let groupStart = 0;
  for (const [index, row] of rows.entries()) {
    if (records.length === 0 && !arePlain[index] && isHeaderRow(row) && namesColumns(row, columns)) headers.push(row);
    // Only the ends of a list hold fillers, and a long one is not looked through for them.
    const isNearEnd = index >= rows.length - END_ROWS;
    const mayBeTotal =
      isNearEnd || !arePlain[index + 1] || TOTAL_CLASS.test(row.className) || row.childElementCount < columns;
    const isAside =
      !arePlain[index] ||
      ((isNearEnd || index < END_ROWS) && isFiller(row)) ||
      (mayBeTotal && isTotal(row, records, groupStart));
    if (isAside) groupStart = records.length;
    else records.push(row);
  }
  if (records.length > 0) return { headers, records: withoutDetails(records, columns) };
  // If every row spans the columns, those rows are the records.
  const wide = rows.filter(
    (row) =>
      row.matches('tbody > *') &&
      !isHeaderRow(row) &&
      textOf(row) &&
      !isFiller(row) &&
      !row.querySelector('table,[aria-expanded]'),
  );
  return { headers, records: wide.length > 2 ? wide : [] };
}
