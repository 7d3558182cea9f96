// A grid's cell that shows a field when it is double-clicked.
import { foldSpace } from '../../../contract/text.js';
import { isEditorsProxy } from '../dom/proxy.js';
import { canvasBehind, FIELDS } from '../dom/roles.js';
import { visibleText } from '../dom/text.js';
import { contains, descendants, focusedElement, hasArea, parentOf } from '../dom/tree.js';
import { elementOf, idOf } from '../locate/registry.js';
import type { Kind } from './kind.js';
import { confirmIn, isNew, layerOf, notePopups } from './popup.js';

const CELLS = 'td,[role=gridcell],[role=cell]';

/** Where the cell is, to find it again: a grid may render it, or its whole row, again for each edit. `rest` is the row's other text. */
let place: { cell: Element; grid: Element; row: number; column: number; rest: string } | undefined;
let focusBefore: Element | undefined;

const textOf = (cell: Element): string => (canvasBehind(cell) ? cell.textContent : visibleText(cell));
const rowsOf = (grid: Element): Element[] => descendants(grid, 'tr,[role=row]');
const restOf = (cells: Element[], column: number): string =>
  cells.map((cell, index) => (index === column ? '' : textOf(cell))).join('\t');

function currentCell(cell: Element): Element | undefined {
  if (cell.isConnected) return cell;
  if (place?.cell !== cell) return undefined;
  const row = rowsOf(place.grid)[place.row];
  const cells = row ? descendants(row, CELLS) : [];
  return restOf(cells, place.column) === place.rest ? cells[place.column] : undefined;
}

export const cell: Kind = {
  recognizes: (field, { typing }) => !typing && field.matches(CELLS) && !descendants(field, FIELDS).some(hasArea),
  plan: () => ({}),
  read: (field) => [foldSpace(textOf(field))],
};

/** Call before opening the cell. True if it is painted on a canvas, where it can be reached only by the keyboard. */
export function beginCell(id: number): boolean {
  const element = elementOf(id);
  const row = element.closest('tr,[role=row]');
  const grid = element.closest('table,[role=grid],[role=treegrid],[role=table]');
  const cells = row ? descendants(row, CELLS) : [];
  const column = cells.indexOf(element);
  focusBefore = focusedElement();
  notePopups(element);
  place =
    row && grid
      ? { cell: element, grid, row: rowsOf(grid).indexOf(row), column, rest: restOf(cells, column) }
      : undefined;
  return canvasBehind(element) !== undefined;
}

export interface CellView {
  cell?: number;
  editor?: number;
  /** The button of a pop-up editor that commits it. */
  confirm?: number;
}

/** The cell as it is now, and the field that is open in it, over it, or in a pop-up that has come since it was opened. */
export function viewCell(id: number): CellView {
  const now = currentCell(elementOf(id));
  const focused = focusedElement();
  const liesOver = (field: Element): boolean => {
    if (!now) return false;
    const inner = field.getBoundingClientRect();
    const { left, right, top, bottom } = now.getBoundingClientRect();
    const overlaps = inner.left < right && inner.right > left && inner.top < bottom + 8 && inner.bottom > top;
    return overlaps && hasArea(parentOf(field) ?? field);
  };
  const inside = now ? descendants(now, FIELDS).filter(hasArea) : [];
  const isOpened =
    focused &&
    focused !== focusBefore &&
    (focused.matches(FIELDS) || isEditorsProxy(focused)) &&
    (hasArea(focused) || isEditorsProxy(focused));
  const popup = isOpened && now && isNew(focused) ? layerOf(focused, now) : undefined;
  // A pop-up with several fields edits the whole record, and its first field need not be this cell's.
  const isOwn = popup && descendants(popup, FIELDS).filter(hasArea).length <= 1;
  const over = isOpened && (isOwn || liesOver(focused)) ? focused : undefined;
  const editor = inside.find((field) => focused && contains(field, focused)) ?? inside[0] ?? over;
  const confirm = popup && editor === over ? confirmIn([popup]) : undefined;
  return { cell: now && idOf(now), editor: editor && idOf(editor), confirm: confirm && idOf(confirm) };
}
