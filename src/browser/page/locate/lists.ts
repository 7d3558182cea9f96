// How lists are laid out: which elements make up one record, and which records make up its list.
import { ROWS } from '../dom/columns.js';
import { CONTROLS } from '../dom/roles.js';
import { isCaption, fragmentsOf, type Fragment } from './fragments.js';

export const RECORDS = 'tr,li,article,[role=row],[role=listitem],[role=article],[role=option],[role=treeitem]';
/** Anything with more texts is a part of the page's layout. */
export const MOST_FRAGMENTS = 150;
const BARS = '[role=toolbar],[role=contentinfo]';
/** As a share of the viewport. */
const PANE_HEIGHT = 0.75;
const LONG_LIST = 50;
const WINDOWED_ROWS = 200;

/** The cells that `columnOf` found to stand for their grid rows, each with the others of its column. */
const columns = new WeakMap<Element, Element[]>();

/** For a CSS grid that has no elements for its rows: the cells of this one's column that hold the same control. */
export function columnOf(cell: Element): Element[] | undefined {
  const { parentElement: list, localName } = cell;
  if (!list?.children[3] || cell.matches(RECORDS) || !getComputedStyle(list).display.endsWith('grid')) return undefined;
  const fragments = fragmentsOf(cell, MOST_FRAGMENTS);
  if (!cell.matches(CONTROLS) && !cell.querySelector(CONTROLS)) return undefined;
  if (!fragments.every((fragment) => fragment.isValue ?? isCaption(fragment))) return undefined;
  const { left } = cell.getBoundingClientRect();
  const isAlike = (other: Element): boolean =>
    other.localName === localName &&
    other.textContent === cell.textContent &&
    other.getBoundingClientRect().left === left;
  const column = [...list.children].filter(isAlike);
  if (column.length < 2) return undefined;
  for (const one of column) columns.set(one, column);
  return column;
}

/** The cells on one line of such a grid. */
function lineOf(cell: Element): Element[] {
  const { top, bottom } = cell.getBoundingClientRect();
  const beside = (side: 'previousElementSibling' | 'nextElementSibling'): Element[] => {
    const cells: Element[] = [];
    for (let at = cell[side]; at; at = at[side]) {
      const box = at.getBoundingClientRect();
      if (box.height > 0 && (box.top >= bottom - 1 || box.bottom <= top + 1)) break;
      cells.push(at);
    }
    return cells;
  };
  return [...beside('previousElementSibling').reverse(), cell, ...beside('nextElementSibling')];
}

/** A grid with pinned columns draws one row as several, and a table may put a row's actions in the row below. */
function partsOf(item: Element): Element[] {
  if (columns.has(item)) return lineOf(item);
  if (item.localName === 'dd' && item.previousElementSibling?.localName === 'dt')
    return [item.previousElementSibling, item];
  const index = item.getAttribute('aria-rowindex');
  const grid = index && !item.parentElement?.children[WINDOWED_ROWS] && item.closest('[role$=grid],[role=table]');
  if (grid) return [...grid.querySelectorAll(`[aria-rowindex="${CSS.escape(index)}"]:is(${ROWS})`)];
  const above = item.previousElementSibling;
  const isDetail =
    item instanceof HTMLTableRowElement && item.cells.length === 1 && (above?.childElementCount ?? 0) > 1;
  return isDetail && above && fragmentsOf(item, MOST_FRAGMENTS).every(isCaption) ? [above, item] : [item];
}

export function recordFragments(item: Element): Fragment[] {
  const fragments: Fragment[] = [];
  for (const part of partsOf(item)) fragmentsOf(part, MOST_FRAGMENTS, fragments);
  return fragments;
}

/** The records of its list, itself included. A gallery may wrap its cards in up to two levels of rows and columns. */
export function peersOf(item: Element): Element[] {
  const column = columns.get(item);
  if (column) return column;
  if (item instanceof HTMLTableRowElement) return [...(item.closest('table')?.rows ?? [item])];
  let list = item.parentNode;
  let path = ':scope';
  for (let level = 0; level < 2 && list instanceof Element && list.parentElement; level++) {
    if (list.children[LONG_LIST] || list.matches('ul,ol,body,main,[role]')) break;
    path = `${path} > ${CSS.escape(list.localName)}`;
    list = list.parentElement;
  }
  const alike = path === ':scope' ? list?.children : list?.querySelectorAll(`${path} > *`);
  return [...(alike ?? [item])].filter(({ localName }) => localName === item.localName);
}

/** Whether it is a pane of an app, or a part of a toolbar. Those are built alike too, and are no records. */
export function isLayout(element: Element): boolean {
  if (element.matches(RECORDS)) return false;
  if (element.closest(BARS)) return true;
  if (element.clientHeight < innerHeight * PANE_HEIGHT) return false;
  return (
    /absolute|fixed/.test(getComputedStyle(element).position) || element.querySelector('main,[role=main]') !== null
  );
}
