// Tables that are only laid out as one: lines of boxes in the same columns, under a line of captions.
import { foldSpace } from '../../../contract/text.js';
import { headerText, leftOf } from '../dom/columns.js';
import { childElements, isRendered, lineage } from '../dom/tree.js';

const ALIGNED_PX = 12;
const SAMPLED_LINES = 6;
const WRAPPERS = 3;

/** The cells of a line. With `count`, the line has no element of its own, and `line` is its first cell. */
export function cellsOfLine(line: Element, count?: number): Element[] {
  if (count === undefined) return childElements(line).filter(isRendered);
  const cells = [];
  for (let at: Element | null = line; at && cells.length < count; at = at.nextElementSibling)
    if (isRendered(at)) cells.push(at);
  return cells;
}

const captionsOf = (cells: Element[]): string[] => cells.map((cell) => foldSpace(headerText(cell)));
const hasFigure = (cell?: Element): boolean => /\d/.test(cell?.textContent ?? '');

function areAligned(cells: Element[], others: Element[]): boolean {
  const lefts = cells.map(leftOf);
  const isInColumn = (other: Element, at: number): boolean =>
    Math.abs(leftOf(other) - (lefts[at] as number)) < ALIGNED_PX;
  return (
    cells.length > 1 &&
    cells.length === others.length &&
    new Set(lefts).size === lefts.length &&
    others.every(isInColumn)
  );
}

function lookOf(cells: Element[]): string {
  const cell = cells.find(({ textContent }) => textContent.trim()) ?? cells[0];
  if (!cell) return '';
  const { fontWeight, textTransform } = getComputedStyle(cell.querySelector('b,strong') ?? cell);
  return [fontWeight, textTransform, /head|caption/i.test(`${cell.className} ${cell.parentElement?.className}`)].join();
}

/**
 * Whether `head` holds the captions of these lines. Captions are words, and are styled differently or lack the lines'
 * figures.
 */
function isCaptioned(head: Element[], lines: Element[][]): boolean {
  const [first] = lines;
  if (!first || !lines.every((cells) => areAligned(head, cells))) return false;
  const isWorded =
    captionsOf(head).every((text) => !text || /^\p{L}|^[#№%]$/u.test(text)) &&
    head.filter(hasFigure).length * 2 < head.length;
  const isUnlike = lines.every((cells) => lookOf(cells) !== lookOf(head)) && !hasFigure(head[0]);
  const lacksFigures =
    !head.some(hasFigure) &&
    head.some((cell, at) => cell.textContent.trim() && lines.every((cells) => hasFigure(cells[at])));
  return isWorded && (isUnlike || lacksFigures);
}

/** The line of captions is the first of these lines, or stands just before them. */
export function captionsOver(lines: Element[]): string[] | undefined {
  const before = lineage(lines[0] as Element)
    .slice(0, WRAPPERS)
    .map((at) => at.previousElementSibling)
    .find(Boolean);
  const all = lines.slice(0, SAMPLED_LINES).map((line) => cellsOfLine(line));
  // Headings and totals have fewer cells.
  const width = Math.max(...all.map(({ length }) => length));
  const full = all.filter(({ length }) => length === width);
  const above = [before, before?.firstElementChild].flatMap((line) => (line ? [cellsOfLine(line)] : []));
  const head =
    above.find((cells) => isCaptioned(cells, full.slice(0, 3))) ??
    (isCaptioned(full[0] as Element[], full.slice(1, 4)) ? full[0] : undefined);
  return head && captionsOf(head);
}

export const isCaptionLine = (line: Element, captions: string[] | undefined): boolean =>
  captions !== undefined && captionsOf(cellsOfLine(line)).join() === captions.join();

const columnsOf = (grid: Element): number => {
  const { display, gridTemplateColumns } = getComputedStyle(grid);
  return display.includes('grid') ? (gridTemplateColumns.match(/px/g)?.length ?? 0) : 0;
};

/** The first cell of each whole line of a CSS grid, under its captions. */
export function lineStartsIn(grid: Element): Element[] {
  const cells = cellsOfLine(grid);
  const columns = columnsOf(grid);
  const lefts = cells.map(leftOf);
  return cells.filter(
    (_, at) => at >= columns && lefts[at] === lefts[0] && lefts[at + columns - 1] === lefts[columns - 1],
  );
}

export function captionsInGrid(grid: Element): string[] | undefined {
  const columns = columnsOf(grid);
  const head = columns > 1 ? cellsOfLine(grid).slice(0, columns) : [];
  // A child with many parts is a gallery's card, and no caption.
  if (head.length < 2 || head.some((cell) => cell.querySelectorAll('*').length > 3)) return undefined;
  const lines = lineStartsIn(grid)
    .slice(0, 3)
    .map((start) => cellsOfLine(start, columns));
  return isCaptioned(head, lines) && lookOf(head) !== lookOf(lines[0] as Element[]) ? captionsOf(head) : undefined;
}
