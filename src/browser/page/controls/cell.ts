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

/** A grid may draw the cell, or its whole row, anew for each edit. */
let place: { cell: Element; grid: Element; row: number; column: number; rest: string } | undefined;
let focusBefore: Element | undefined;

const textOf = (cell: Element): string => (canvasBehind(cell) ? cell.textContent : visibleText(cell));
const rowsOf = (grid: Element): Element[] => descendants(grid, 'tr,[role=row]');
const restOf = (cells: Element[], column: number): string =>
  cells.map((cell, index) => (index === column ? '' : textOf(cell))).join('\t');

function currentCell(cell: Element): Element | undefined {
  if (cell.isConnected || place?.cell !== cell) return cell.isConnected ? cell : undefined;
  const row = rowsOf(place.grid)[place.row];
  const cells = row ? descendants(row, CELLS) : [];
  return restOf(cells, place.column) === place.rest ? cells[place.column] : undefined;
}

export const cell: Kind = {
  recognizes: (field, { typing }) => !typing && field.matches(CELLS) && !descendants(field, FIELDS).some(hasArea),
  plan: () => ({}),
  read: (field) => [foldSpace(textOf(field))],
};

/** True if the cell is painted on a canvas, where only the keyboard can tell it from the others. */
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
  busy?: boolean;
}

/** The cell as it is now, and the field that is open in it, over it, or in a pop-up that has come since it was opened. */
export function viewCell(id: number): CellView {
  const now = currentCell(elementOf(id));
  const focused = focusedElement();
  const liesOver = (field: Element): boolean => {
    const [inner, outer] = [field.getBoundingClientRect(), now?.getBoundingClientRect()];
    const reaches =
      outer &&
      inner.left < outer.right &&
      inner.right > outer.left &&
      inner.top < outer.bottom + 8 &&
      inner.bottom > outer.top;
    return reaches === true && hasArea(parentOf(field) ?? field);
  };
  const inside = now ? descendants(now, FIELDS).filter(hasArea) : [];
  const isOpened =
    focused &&
    focused !== focusBefore &&
    (focused.matches(FIELDS) || isEditorsProxy(focused)) &&
    (hasArea(focused) || isEditorsProxy(focused));
  const popup = isOpened && now && isNew(focused) ? layerOf(focused, now) : undefined;
  // A form for the whole record is no editor of the cell, and its first field may be any.
  const isOwn = popup && descendants(popup, FIELDS).filter(hasArea).length <= 1;
  const over = isOpened && (isOwn || liesOver(focused)) ? focused : undefined;
  const editor = inside.find((field) => focused && contains(field, focused)) ?? inside[0] ?? over;
  const confirm = popup && editor === over ? confirmIn([popup]) : undefined;
  return { cell: now && idOf(now), editor: editor && idOf(editor), confirm: confirm && idOf(confirm) };
}
