// Which part of a record is its cell in a named column: in a table, under a line of captions, or on a labelled card.
import { sameName, type Cells } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { memoized, sole } from '../collections.js';
import { cellAround, cellsOf, columnHeaderOf, isHeaderRow, leftOf, ROWS, SORT_MARKS } from '../dom/columns.js';
import { visibleText } from '../dom/text.js';
import { contains, hasArea, isRendered, lineage } from '../dom/tree.js';
import { MOST_FRAGMENTS } from './lists.js';
import { fragmentsOf, type Fragment } from './fragments.js';
import type { Records } from './records.js';

const ACTIONS = 'button,[role=button],[aria-hidden=true]';
/** How many wrappers may lie between a list's records and the line of its captions. */
const WRAPPERS = 4;
const MOST_ROWS_SPANNED = 100;

export const isHeader = (shown: string, header: string): boolean =>
  shown !== '' && sameName(shown.replace(SORT_MARKS, ''), header);

function isUnder(cell: Element, caption: Element): boolean {
  const own = cell.getBoundingClientRect();
  const above = caption.getBoundingClientRect();
  const shared = Math.min(own.right, above.right) - Math.max(own.left, above.left);
  return own.top >= above.bottom - 1 && shared > Math.min(own.width, above.width) / 2;
}

/** The cells of rows above that reach down into this one. */
function spanning(row: Element): Element[] {
  const cells: Element[] = [];
  let above = row.previousElementSibling;
  for (let distance = 1; above && distance < MOST_ROWS_SPANNED; distance++, above = above.previousElementSibling)
    cells.push(...[...above.children].filter((cell) => (cell as HTMLTableCellElement).rowSpan > distance));
  return cells;
}

/** The box of the caption with this text, in a list's first line or in a line just before the list. */
function findCaption(list: Element, header: string): Element | undefined {
  const before = lineage(list)
    .slice(0, WRAPPERS)
    .map((at) => at.previousElementSibling);
  for (const line of [list.firstElementChild, ...before].filter((one) => one !== null)) {
    const fragments = fragmentsOf(line, MOST_FRAGMENTS);
    const holder = fragments.find(({ text }) => isHeader(text, header))?.holder;
    // A text that the next item has too is a card's own label.
    if (!holder || (line.parentElement === list && line.nextElementSibling?.textContent.includes(holder.textContent)))
      continue;
    const hasOthers = (at: Element): boolean =>
      fragments.some((one) => one.holder !== holder && at.contains(one.holder));
    const isBesideOthers = (at: Element): boolean =>
      [at.previousElementSibling, at.nextElementSibling].some(
        (other) => other && hasOthers(other) && Math.abs(leftOf(other) - leftOf(at)) > 1,
      );
    const caption = lineage(holder).find((at) => contains(line, at) && at !== line && isBesideOthers(at));
    if (caption) return caption;
  }
  return undefined;
}

/** `label` is set where the cell holds its own label too, as in "Status: Paid". */
interface Cell {
  element: Element;
  label?: string;
}

/** Finds the cells of records. It caches them, so use it within one call only. */
export class Columns {
  private readonly cellOf = memoized((item: Element) => memoized((header: string) => this.findCell(item, header)));
  private readonly captionOver = memoized((list: Element) => memoized((header: string) => findCaption(list, header)));
  private readonly hasRowSpans = memoized((body: Element | null) => body?.querySelector(':scope > tr > [rowspan]'));

  constructor(private readonly records: Records) {}

  /** The cell of this column that the element is or lies in. */
  cellAround(element: Element, header: string): Element | undefined {
    const cell = this.recordsAround(element).flatMap((item) => this.cellOf(item)(header) ?? [])[0]?.element;
    return cell && contains(cell, element) ? cell : undefined;
  }

  /** The nearest record around the element that has these columns, if it has these values in them. */
  recordWith(element: Element, values: Cells): { item: Element; isExact: boolean } | undefined {
    const pairs = Object.entries(values);
    const item = this.recordsAround(element).find((at) => pairs.every(([header]) => this.cellOf(at)(header)));
    if (!item || isHeaderRow(item)) return undefined;
    const matches = pairs.map(([header, value]) => {
      const readings = this.readingsOf(this.cellOf(item)(header) as Cell);
      return { holds: readings.some((text) => sameName(text, value)), isExact: readings[0] === foldSpace(value) };
    });
    return matches.every(({ holds }) => holds) ? { item, isExact: matches.every(({ isExact }) => isExact) } : undefined;
  }

  /** Nearest first. */
  private recordsAround(element: Element): Element[] {
    const item = this.records.around(element);
    const outer = item && !item.matches(ROWS) ? this.records.outside(item) : undefined;
    return lineage(element).filter((at) => at === item || at === outer || at.matches(ROWS));
  }

  /** The ways to read a cell: whole, without its buttons, and as its first line alone, since a remark may follow. */
  private readingsOf({ element, label = '' }: Cell): string[] {
    const fragments = fragmentsOf(element, MOST_FRAGMENTS).filter(({ holder }) => isRendered(holder));
    const text = visibleText(element).trim().slice(label.length).trim();
    const values = fragments.filter(({ isValue }) => isValue).map((fragment) => fragment.text);
    const isAction = ({ holder }: Fragment): boolean => element.contains(holder.closest(ACTIONS));
    const plain = fragments.filter((fragment) => !isAction(fragment)).map((fragment) => fragment.text);
    return [
      [text, ...values].join(' '),
      ...(plain.length > 0 ? [plain.join(' ')] : []),
      ...(text.match(/.+/) ?? []),
    ].map(foldSpace);
  }

  private findCell(item: Element, header: string): Cell | undefined {
    const isRow = item.matches(ROWS);
    const element = (isRow ? this.tableCell(item, header) : undefined) ?? this.cellUnderCaption(item, header);
    if (element) return { element };
    return isRow ? undefined : this.labelledCell(item, header);
  }

  private tableCell(row: Element, header: string): Element | undefined {
    const isInColumn = (cell: Element): boolean => isHeader(columnHeaderOf(cell), header) && isRendered(cell);
    // A grid with pinned columns draws one row as several.
    const pinned = (): Element[] =>
      this.records.fragmentsOf(row).flatMap(({ holder }) => (contains(row, holder) ? [] : (cellAround(holder) ?? [])));
    const fromAbove = (): Element[] => (this.hasRowSpans(row.parentElement) ? spanning(row) : []);
    return cellsOf(row).find(isInColumn) ?? [...pinned(), ...fromAbove()].find(isInColumn);
  }

  /** A list may have its captions in an ordinary first row, or in a line before it. */
  private cellUnderCaption(item: Element, header: string): Element | undefined {
    const caption = item.parentElement && this.captionOver(item.parentElement)(header);
    if (!caption || contains(item, caption)) return undefined;
    let parts = [...item.children].filter(hasArea);
    while (parts.length === 1) parts = [...(parts[0] as Element).children].filter(hasArea);
    return sole(parts.filter((part) => isUnder(part, caption)));
  }

  private labelledCell(item: Element, header: string): Cell | undefined {
    const fragments = this.records.fragmentsOf(item).filter(({ holder }) => isRendered(holder));
    for (const [index, { text, holder }] of fragments.entries()) {
      const label = /^[^:：]+[:：]/.exec(text)?.[0] ?? text;
      if (!isHeader(label, header)) continue;
      const next = label === text ? fragments[index + 1]?.holder : holder;
      if (!next) return undefined;
      if (contains(next, holder))
        return visibleText(next).trim().startsWith(label) ? { element: next, label } : undefined;
      return { element: lineage(next).findLast((at) => !contains(at, holder)) ?? next };
    }
    return undefined;
  }
}
