// Virtual lists, grids and code editors draw only the rows near the view. A "sizer", an element whose height a script
// sets, reserves room for the rest.
import { memoized } from '../collections.js';
import type { Box } from './geometry.js';
import { ancestors, childElements, contains, descendants, isRendered, lineage, pageScroller } from './tree.js';

export interface Windowed {
  /** The parent of the rows that are drawn. */
  list: Element;
  /** What holds them, and the room for the others. */
  area: Element;
  scroller: Element;
}

export type Span = Pick<Box, 'top' | 'bottom'>;

const SIZE = /(?:height|padding|margin|basis)[\w-]*:([^;]*)/g;
const FEWEST_ROWS = 4;
const LOWEST_ROW_PX = 12;
const TALL_PX = 100;
const MOST_SIZERS = 40;

function textLength(element: Element): number {
  if (!element.shadowRoot && !(element instanceof HTMLSlotElement)) return element.textContent.trim().length;
  return childElements(element).reduce((sum, child) => sum + textLength(child), element.textContent.trim().length);
}

/** A CSS grid makes room for its rows by their tracks. */
const hasTracks = (element: Element): boolean => /grid-template(-rows)?:/.test(element.getAttribute('style') ?? '');

/** A row with `display: contents` has no box, so its first cell's is used. */
export function boxOf(row: Element): DOMRect {
  const box = row.getBoundingClientRect();
  const hasNone = box.height === 0 && getComputedStyle(row).display === 'contents';
  return hasNone && row.firstElementChild ? boxOf(row.firstElementChild) : box;
}

/** The room that a sizer reserves, which is larger than its box if it scrolls itself. */
function roomOf(sizer: Element): Span {
  const box = sizer.getBoundingClientRect();
  const top = box.top - sizer.scrollTop;
  return hasTracks(sizer) ? { top, bottom: top + sizer.scrollHeight } : box;
}

/** The largest height, padding or margin in its inline style. */
function scriptedSize(element: Element): number {
  if (hasTracks(element)) return element.scrollHeight;
  const values = [...(element.getAttribute('style') ?? '').matchAll(SIZE)].flatMap(
    ([, value = '']) => value.match(/[\d.]+(e\+\d+)?px/g) ?? [],
  );
  return Math.max(0, ...values.map(parseFloat));
}

/** `overflow: hidden` counts too: some lists scroll by script, behind a scroll bar that they draw themselves. */
function scrollerOf(sizer: Element): Element {
  const page = pageScroller();
  const clips = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 1 &&
    at.clientHeight > 0 &&
    /auto|scroll|hidden/.test(getComputedStyle(at).overflowY);
  return (
    lineage(sizer)
      .slice(hasTracks(sizer) ? 0 : 1)
      .find((at) => at === page || clips(at)) ?? page
  );
}

/** The visible part of a scroller. */
export function viewOf(scroller: Element): Span {
  if (scroller === document.scrollingElement) return { top: 0, bottom: innerHeight };
  const { top } = scroller.getBoundingClientRect();
  return { top, bottom: top + scroller.clientHeight };
}

/** An empty box that stands for the rows that are not drawn. */
export function isSpacer(element: Element): boolean {
  return (
    textLength(element) === 0 &&
    element.childElementCount <= 1 &&
    [element, ...element.children].some((box) => scriptedSize(box) > 0) &&
    !element.querySelector('span,br,img,input')
  );
}

export function rowsOf(list: Element): Element[] {
  return childElements(list).filter((child) => boxOf(child).height > 0 && !isSpacer(child));
}

/** Descends into the child with most of the text, until that text is spread over rows. */
function listIn(area: Element): Element | undefined {
  for (let at: Element | undefined = area; at;) {
    const filled: { child: Element; length: number }[] = childElements(at)
      .filter((child) => child.localName !== 'style')
      .map((child) => ({ child, length: textLength(child) }))
      .filter(({ length }) => length > 0)
      .sort((a, b) => b.length - a.length);
    const { child: largest, length: most = 0 } = filled[0] ?? {};
    const all = filled.reduce((sum, { length }) => sum + length, 0);
    const alike = filled.filter(({ child }) => child.localName === largest?.localName).slice(0, 50);
    const tops = new Set(alike.map(({ child }) => boxOf(child).top));
    const holdsRows = largest !== undefined && most > all / 2 && largest.getBoundingClientRect().height > TALL_PX;
    if (tops.size >= FEWEST_ROWS && !holdsRows) return at;
    at = largest;
  }
  return undefined;
}

/** Whether there is room for a row, out of view, where none is drawn. Room that shows is simply empty. */
function hasUndrawnRows({ list, scroller }: Windowed, sizer: Element): boolean {
  const rows = rowsOf(list).map(boxOf);
  const room = roomOf(sizer);
  const height = Math.max(LOWEST_ROW_PX, rows.map((row) => row.height).sort((a, b) => a - b)[rows.length >> 1] ?? 0);
  const view = viewOf(scroller);
  // A list that scrolls natively may also leave out the rows that are beyond the window.
  if (getComputedStyle(scroller).overflowY !== 'hidden')
    Object.assign(view, { top: Math.max(0, view.top), bottom: Math.min(innerHeight, view.bottom) });
  let top = room.top;
  for (const row of [...rows.sort((a, b) => a.top - b.top), { top: room.bottom, bottom: room.bottom }]) {
    const bottom = Math.min(row.top, room.bottom);
    const shown = Math.max(0, Math.min(bottom, view.bottom) - Math.max(top, view.top));
    if (bottom - top - shown >= height * 0.9 && shown < height * 1.5) return true;
    top = Math.max(top, row.bottom);
  }
  return false;
}

/** The windowed lists that any of these elements makes room for. */
export function windowedAmong(styled: Iterable<Element>): Windowed[] {
  const sizers = [...styled]
    .map((sizer) => ({ sizer, size: scriptedSize(sizer) }))
    .filter(
      ({ sizer, size }) =>
        size >= TALL_PX || (size >= LOWEST_ROW_PX && (!sizer.firstChild || sizer.childElementCount > 8)),
    )
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_SIZERS);
  const found = new Map<Element, Windowed>();
  const listOf = memoized(listIn);
  for (const { sizer } of sizers) {
    const scroller = scrollerOf(sizer);
    const room = roomOf(sizer);
    const view = viewOf(scroller);
    if (room.top >= Math.max(0, view.top) && room.bottom <= Math.min(innerHeight, view.bottom)) continue;
    const area = lineage(sizer)
      .slice(0, 3)
      .find((at) => textLength(at) > 0);
    if (!area || area === document.body || !contains(scroller, area) || !isRendered(area)) continue;
    const list = listOf(area);
    // A list that has a scroller of its own does not belong to this sizer.
    if (!list || found.has(list) || (list !== scroller && scrollerOf(list) !== scroller)) continue;
    const windowed = { list, area, scroller };
    if (hasUndrawnRows(windowed, sizer)) found.set(list, windowed);
  }
  return [...found.values()];
}

export const SIZED = '[style*="px"]';

/** The windowed lists at or inside an element. The room for one may be made just outside it. */
export function windowedIn(root: Element): Windowed[] {
  const near = ancestors(root, 4).flatMap((at) => [at, ...(at.childElementCount < 6 ? childElements(at) : [])]);
  const styled = new Set([...[root, ...near].filter((at) => at.matches(SIZED)), ...descendants(root, SIZED)]);
  return windowedAmong(styled).filter(({ list }) => contains(root, list));
}
